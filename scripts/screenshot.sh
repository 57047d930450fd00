#!/usr/bin/env bash
# Makes docs/screenshot.svg from a real terminal's screen. Needs tmux.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/offline.sh

mkdir "$scratch/bin"
go build -o "$scratch/bin/ccctl" .
GOBIN=$scratch/bin go install github.com/charmbracelet/freeze@v0.2.2
export PATH=$scratch/bin:$PATH CCCTL_SANDBOX=1 LANG=C.UTF-8
unset NO_COLOR

cat >"$scratch/logs.yaml" <<'YAML'
Type: AWS::Logs::LogGroup
Properties:
  LogGroupName: audit
  RetentionDays: 14
  Tags: [{Key: env, Value: dev}]
YAML
cat >"$scratch/demo.sh" <<'DEMO'
run() { printf '\033[1m$ %s\033[0m\n' "$1"; eval "$1"; echo; }
run 'ccctl create -f logs.yaml'
run 'sed -i s/Days/InDays/ logs.yaml; ccctl create -f logs.yaml'
run "sed -i 's/14/90/; s/dev/prod/' logs.yaml; ccctl diff -f logs.yaml"
tmux wait-for -S shown
sleep 60
DEMO

screen() { tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }
screen new-session -d -x 90 -y 40 -c "$scratch" 'bash demo.sh'
screen wait-for shown
text=$(screen capture-pane -e -p)
screen kill-server
# freeze does not know the code for the default colour.
printf '%s\n' "${text//\[39m/[0m}" | freeze --language ansi --window --font.family 'DejaVu Sans Mono, Menlo, Consolas, monospace' -o docs/screenshot.svg
