#!/usr/bin/env bash
# Run by GoReleaser before it builds: writes the manual pages and the licence
# notices to build/. With --refresh it first rebuilds the snapshot from AWS.
set -euo pipefail
cd "$(dirname "$0")/.."
export AWS_EC2_METADATA_DISABLED=true

if [ "${1:-}" = --refresh ]; then
  go generate ./schemas
fi

rm -rf build
go run ./internal/gendocs -man build/man
gzip -9n build/man/*.1

notice() { printf '\n\n===== %s =====\n\n' "$1"; cat "$2"; }
{
  echo "ccctl includes the following software and data."
  notice "The embedded schemas" schemas/NOTICE
  notice "Go" "$(go env GOROOT)/LICENSE"
  for system in linux darwin windows; do
    GOOS=$system go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' .
  done | sort -u | while read -r path version dir; do
    files=$(find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort)
    [ -n "$files" ] || { echo "$path has no licence file" >&2; exit 1; }
    while read -r file; do notice "$path $version" "$file"; done <<<"$files"
  done
} >build/THIRD_PARTY_NOTICES
