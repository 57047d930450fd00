# Sourced by the other scripts: dummy credentials, a loopback endpoint, and a
# temporary home in $scratch, which is removed on exit. Go keeps its caches.
GOCACHE=$(go env GOCACHE) GOMODCACHE=$(go env GOMODCACHE) GOENV=$(go env GOENV)
export GOCACHE GOMODCACHE GOENV
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for name in $(compgen -e | grep -E '^(AWS_|XDG_|CCCTL_(SANDBOX|SCHEMA_DIR|CACHE_DIR))'); do unset "$name"; done
export HOME=$scratch/home AWS_EC2_METADATA_DISABLED=true AWS_ENDPOINT_URL=http://127.0.0.1:9
export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_REGION=us-east-1 AWS_DEFAULT_REGION=us-east-1 AWS_PAGER=
mkdir "$HOME"
