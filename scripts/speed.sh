#!/usr/bin/env bash
# Times whole processes side by side, on loopback, and prints their ratios.
# Needs hyperfine, jq, GNU time, aws and cfn-lint on PATH, and CCCTL_CORPUS.
# An argument names an earlier ccctl binary, to be timed beside this one.
set -euo pipefail
earlier=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
corpus=$(cd "${CCCTL_CORPUS:?name the folder that holds corpus/valid.jsonl}" && pwd)
. scripts/offline.sh

mkdir "$scratch/bin" "$scratch/empty"
export PATH=$scratch/bin:$PATH CGO_ENABLED=0
go build -trimpath -ldflags='-s -w' -o "$scratch/bin/ccctl" .
printf 'package main\n\nfunc main() {}\n' >"$scratch/empty/main.go"
go build -trimpath -ldflags='-s -w' -o "$scratch/bin/empty" "$scratch/empty/main.go"
type=AWS::KinesisAnalyticsV2::Application
cp examples/app.yaml "$scratch"
cd "$scratch"

CCCTL_SANDBOX_DIR=$scratch/sandbox CCCTL_SANDBOX_DELAY=3s ccctl sandbox serve --listen 127.0.0.1:0 >url 2>/dev/null &
server=$!
trap 'kill $server; wait $server; rm -rf "$scratch"' EXIT
until [ -s url ]; do kill -0 $server && sleep 0.1; done
AWS_ENDPOINT_URL=$(head -n 1 url)
ccctl create $type -f app.yaml -q >/dev/null

# Both tools get the same templates, each of one resource from the corpus.
{ printf 'Resources:\n  App:\n    Type: %s\n    Properties:\n' $type; sed 's/^/      /' app.yaml; } >one.yaml
jq -sc '. as $all | range(1000) | $all[. * ($all | length) / 1000 | floor]
  | {Resources: {R: {Type: .type, Properties: .desired}}}' "$corpus/corpus/valid.jsonl" >templates.jsonl
mkdir 1000 10000
split -l 1 -a 4 --additional-suffix=.json templates.jsonl 1000/
for copy in $(seq 10); do cp -r 1000 "10000/$copy"; done
sync # or the first timings share the machine with these writes

# median RUNS COMMAND [HYPERFINE FLAGS] prints seconds.
median() {
  hyperfine -N --style none --warmup "$(($1 > 3 ? 2 : 0))" --runs "$1" --export-json times.json "${@:3}" "$2" 2>/dev/null
  jq -e '.results[0].median' times.json
}
# cpu RUNS COMMAND [HYPERFINE FLAGS] prints the mean of user and system seconds.
cpu() {
  median "$@" >/dev/null
  jq -e '.results[0] | .user + .system' times.json
}
# row WORK OURS PEER THEIRS
row() {
  awk -v work="$1" -v ours="$2" -v peer="$3" -v theirs="$4" 'BEGIN {
    printf "%-26s %9.1f ms   %-22s %9.1f ms   %6.1f times %s\n", work, ours * 1000, peer, theirs * 1000,
      (theirs > ours ? theirs / ours : ours / theirs), (theirs > ours ? "faster" : "as long") }'
}

# in_turns WORK RUNS OURS PEER RUNS THEIRS [HYPERFINE FLAGS] prints the middle one of five rounds, by ratio.
# A shared machine's speed drifts, so each round times both.
in_turns() {
  for _ in 1 2 3 4 5; do
    echo "$(median "$2" "$3" "${@:7}") $(median "$5" "$6" "${@:7}")"
  done | awk '{ print $2 / $1, $1, $2 }' | sort -g | sed -n 3p >round
  read -r _ ours theirs <round
  row "$1" "$ours" "$4" "$theirs"
}

in_turns get 100 "ccctl get $type clickstream" \
  "AWS CLI" 5 "aws cloudcontrol get-resource --type-name $type --identifier clickstream"
in_turns "validate, one file" 100 "ccctl validate -f one.yaml" cfn-lint 3 "cfn-lint one.yaml" --ignore-failure
# Both tools flag a few of the corpus's documents, so these exit with a failure.
in_turns "validate, 1,000 files" 15 "ccctl validate -f 1000" cfn-lint 1 "cfn-lint $(echo 1000/*)" --ignore-failure

thousand=$(median 30 "ccctl validate -f 1000" --ignore-failure)
ours=$(median 5 "ccctl validate -f 10000" --ignore-failure)
row "validate, 10,000 files" "$ours" "ccctl, 1,000 files" "$thousand"

in_turns "complete a type name" 100 "ccctl __complete get AWS::Kinesis" "an empty Go program" 100 empty

for rules in 50 500; do
  jq -n --argjson rules $rules '{SampledRequestsEnabled: true, CloudWatchMetricsEnabled: true, MetricName: "m"} as $seen
    | {Scope: "REGIONAL", DefaultAction: {Allow: {}}, VisibilityConfig: $seen, Rules: [range($rules)
    | {Name: "r\(.)", Priority: ., Action: {Block: {}}, VisibilityConfig: $seen, Statement: {ByteMatchStatement:
      {SerchString: "x", PositionalConstraint: "CONTAINS", FieldToMatch: {UriPath: {}},
       TextTransformations: [{Priority: 0, Type: "NONE"}]}}}]}' >acl$rules.json
done
ours=$(cpu 10 "ccctl validate AWS::WAFv2::WebACL -f acl500.json" --ignore-failure)
theirs=$(cpu 10 "ccctl validate AWS::WAFv2::WebACL -f acl50.json" --ignore-failure)
row "validate, 500 wrong rules" "$ours" "50 wrong rules, CPU" "$theirs"

# diff_cpu BINARY NAME applies 500 resources to a sandbox of their own, and times a diff of them.
diff_cpu() {
  export CCCTL_SANDBOX=1 CCCTL_SANDBOX_DIR=$scratch/$2 CCCTL_SANDBOX_DELAY=0s
  "$1" apply -f large.json --name "$2" --yes -q >/dev/null 2>&1
  sync
  cpu 30 "$1 diff -f large.json --name $2"
}
if [ -n "$earlier" ]; then
  jq -n '{Resources: [range(250) | {"G\(.)": {Type: "AWS::Logs::LogGroup", Properties: {RetentionInDays: 7}},
    "Q\(.)": {Type: "AWS::SQS::Queue", Properties: {Tags: [{Key: "logs", Value: {Ref: "G\(.)"}}]}}}] | add}' >large.json
  row "diff, 500 resources, CPU" "$(diff_cpu ccctl now)" "the earlier ccctl" "$(diff_cpu "$earlier" earlier)"
  for work in "get $type clickstream" "validate -f one.yaml" "__complete get AWS::Kinesis"; do
    row "${work%% *}" "$(median 200 "ccctl $work")" "the earlier ccctl" "$(median 200 "$earlier $work")"
  done
fi

cat >aws-create.sh <<'SCRIPT'
token=$(aws cloudcontrol create-resource --type-name AWS::Logs::LogGroup --desired-state '{}' --query ProgressEvent.RequestToken --output text) &&
  aws cloudcontrol wait resource-request-success --request-token "$token"
SCRIPT
ours=$(median 5 "ccctl create AWS::Logs::LogGroup")
theirs=$(median 3 "sh aws-create.sh")
row "create, a 3 s operation" "$ours" "AWS CLI create and wait" "$theirs"

env time -f %M -o memory ccctl validate -f 10000 >/dev/null 2>&1 || true
echo "peak memory for 10,000 files: $(($(tail -n 1 memory) / 1000)) MB"
echo "stripped binary: $(($(wc -c <bin/ccctl) / 1000)) kB"
