#!/usr/bin/env bash
# Makes the records in this folder, and the sandbox state that goes with them.
# Usage: make.sh PATH-OF-CCCTL, which must be the build of commit c00d875.
set -euo pipefail
ccctl=$(realpath "$1")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export HOME=$work AWS_REGION=us-east-1 CCCTL_SANDBOX=1 CCCTL_SANDBOX_DIR=$work/state CCCTL_SANDBOX_DELAY=0s
rm -f ./*.record.json

# run COMMAND NAME FLAGS... works on the deployment NAME of stack.yaml.
run() {
  timeout --signal KILL "${limit:-60}" \
    "$ccctl" "$1" -f stack.yaml --name "$2" --state "$2.record.json" --param Password=correct-horse --yes "${@:3}"
}
killed() { ! limit=2 CCCTL_SANDBOX_DELAY=1m run "$@"; }
unanswered() { ! CCCTL_SANDBOX_FAULTS=lost-reply run "$@"; }

# While the first reads fail, the queue is given other spellings, one of them of a secret.
CCCTL_SANDBOX_FAULTS=error,code=ServiceInternalError,op=get,type=AWS::SQS::Queue,count=5 run apply settled &
until "$ccctl" list sqs/queue --details -o json | grep -q Alias; do sleep 0.05; done
"$ccctl" list sqs/queue --details -o json | sed 's/Alias/alias/; s/correct-horse/CORRECT-HORSE/' |
  "$ccctl" sandbox seed -f -
wait

killed apply creating
unanswered apply create-unanswered

for name in updating update-unanswered; do run apply $name --param Stage=old; done
killed apply updating
unanswered apply update-unanswered

for name in deleting delete-unanswered; do run apply $name; done
killed delete deleting
unanswered delete delete-unanswered

rm -f ./*.lock
gzip -9n < "$work/state/us-east-1.sandbox" > us-east-1.sandbox.gz
