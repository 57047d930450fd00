package plan

import (
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/testenv"
)

const (
	keyARN   = "arn:aws:kms:us-east-1:123456789012:key/1b2c3d4e-5f60-4718-8293-a4b5c6d7e8f9"
	flinkApp = "AWS::KinesisAnalyticsV2::Application"
)

func flinkKey(key string) string {
	return "{ApplicationConfiguration: {ApplicationEncryptionConfiguration: {KeyId: '" + key + "'}}}"
}

// TestEditsAreChanges takes a type, a live state, the file as it was last sent, the file now, and the action.
// With no edit, each file is the same as its live state.
func TestEditsAreChanges(t *testing.T) {
	const (
		files    = "AWS::EFS::FileSystem"
		database = "AWS::RDS::DBInstance"
		endpoint = "AWS::DMS::Endpoint"
		function = "AWS::Lambda::Function"
		liveKey  = "{KmsKeyId: '" + keyARN + "'}"
	)
	subnets := func(ids string) string { return "{VpcConfig: {SubnetIds: [" + ids + "]}}" }
	for _, c := range [][5]string{
		{flinkApp, flinkKey(keyARN), flinkKey(keyARN), flinkKey("alias/new"), "update"},
		{flinkApp, flinkKey(keyARN), flinkKey("alias/old"), flinkKey("alias/new"), "update"},
		{flinkApp, flinkKey(keyARN), "{}", flinkKey("alias/new"), "update"},
		{flinkApp, flinkKey(keyARN), flinkKey("alias/old"), flinkKey(keyARN), "none"},
		{files, liveKey, "{KmsKeyId: alias/old}", "{KmsKeyId: alias/new}", "replace"},
		{endpoint, "{ExtraConnectionAttributes: a=1;b=2}", "{ExtraConnectionAttributes: a=1;b=2}",
			"{ExtraConnectionAttributes: a=1}", "update"},
		{database, "{EngineVersion: '16.4'}", "{EngineVersion: '16.4'}", "{EngineVersion: '16'}", "update"},
		{"AWS::ECS::Service", "{PlatformVersion: 1.4.0}", "{PlatformVersion: 1.4.0}", "{PlatformVersion: LATEST}",
			"update"},
		{"AWS::Config::ConfigRule", "{InputParameters: {a: 7}}", "{InputParameters: {a: 7}}",
			"{InputParameters: {a: '7'}}", "update"},
		{function, subnets("a, b"), subnets("a, b"), subnets("b, a"), "update"},
		{function, subnets("a, b"), subnets("b, a"), subnets("a, b"), "none"},

		// Only the layout of JSON has changed.
		{"AWS::StepFunctions::StateMachine", `{DefinitionString: '{"a":1}'}`, `{DefinitionString: '{"a":1}'}`,
			`{DefinitionString: '{ "a": 1 }'}`, "none"},
		// Another spelling of one value replaces nothing.
		{database, "{DBInstanceIdentifier: ledger}", "{DBInstanceIdentifier: ledger}",
			"{DBInstanceIdentifier: Ledger}", "none"},
		{"AWS::Route53::HostedZone", "{Name: a.example.}", "{Name: a.example.}", "{Name: a.example}", "none"},
		{files, liveKey, liveKey, "{KmsKeyId: 1b2c3d4e-5f60-4718-8293-a4b5c6d7e8f9}", "none"},
	} {
		in := testInput(snapshotType(t, c[0]), testenv.Doc(t, c[1]), testenv.Doc(t, c[3]))
		in.Tracked = true
		in.Previous = in.Desired.Clone()
		unedited := Compute(in)
		expect(t, c[3]+" as it was", string(unedited.Action)+pointersOf(unedited.NotCompared), "none")
		in.Previous = testenv.Doc(t, c[2])
		expect(t, c[2]+" to "+c[3], string(Compute(in).Action), c[4])
	}
}

func TestAMatchThatCannotBeProvedIsNotCompared(t *testing.T) {
	const pointer = "/ApplicationConfiguration/ApplicationEncryptionConfiguration/KeyId"
	in := testInput(snapshotType(t, flinkApp), testenv.Doc(t, flinkKey(keyARN)), testenv.Doc(t, flinkKey("alias/a")))
	outcome := func(in Input) string {
		p := Compute(in)
		return string(p.Action) + " " + pointersOf(p.NotCompared)
	}
	expect(t, "no record", outcome(in), "none "+pointer)

	masked := in
	masked.Tracked, masked.Previous = true, testenv.Doc(t, flinkKey("old"))
	path, _ := document.ParsePointer(pointer)
	*masked.Previous.Find(path) = document.Node{Kind: document.Unknown}
	expect(t, "a secret in the record", outcome(masked), "none "+pointer)

	set := in
	set.Changed = []document.Path{path}
	expect(t, "--set", outcome(set), "update ")
	in.Resend = true
	expect(t, "--resend", outcome(in), "update ")

	cluster := snapshotType(t, "AWS::MemoryDB::Cluster")
	in = testInput(cluster, testenv.Doc(t, "{KmsKeyId: '"+keyARN+"'}"), testenv.Doc(t, "{KmsKeyId: alias/a}"))
	in.Resend = true
	expect(t, "any create-only key", outcome(in), "none /KmsKeyId")
}
