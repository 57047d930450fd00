package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each place is a file with a secret's value at %s. Most have a slip of their own.
var secretPlaces = []string{
	"Type: AWS::RDS::DBInstance\nProperties:\n  MasterUserPassword: %s\n",
	"Type: AWS::RDS::DBInstance\nProperties:\n  Password: %s\n",
	"Type: AWS::RDS::DBInstance\nProperties:\nMasterUserPassword: %s\n",
	"Type: AWS::RDS::DBInstanc\nProperties:\n  MasterUserPassword: %s\n",
	"{Type: AWS::RDS::DBInstance, Properties: {Nope: 1, MasterUserPassword: %s}}",
	"{Type: AWS::RDS::DBInstanc, Properties: {MasterUserPassword: %s}}",
	"{Type: RDS::DBInstance, Properties: {MasterUserPassword: %s}}",
	"{Type: AWS::RDS::DBInstance, Propertes: {MasterUserPassword: %s}}",
	"MasterUserPassword: %s\n",
	"Resources:\n  Db:\n    Type: AWS::RDS::DBInstance\n    Properties:\n      MasterUserPassword: %s\n",
	"Resources:\n  Db:\n    Type: AWS::RDS::DBInstance\n    MasterUserPassword: %s\n",
	"Resources:\n  Db:\n    Type: AWS::RDS::DBInstance\n  MasterUserPassword: %s\n",
	"Resources: {Db: {Type: AWS::RDS::DBInstanc, Properties: {MasterUserPassword: %s}}}",
	"Resources: {Db: {Type: AWS::RDS::DBInstance, Propertes: {MasterUserPassword: %s}}}",
	"Resources: {Db: {Properties: {MasterUserPassword: %s}}}",
	"Parameters:\n  Pw:\n    Type: Number\n    NoEcho: true\n    Default: %s\nResources: {Q: {Type: AWS::SQS::Queue}}",
	"Parameters:\n  Pw:\n    Type: String\n    NoEcho: true\n    Defalt: %s\nResources: {}",
	"Parameters: {Pw: {Type: String, NoEco: true, Default: %s}}\nResources: {}",
}

// Unquoted, a password may hold any of YAML's own characters.
var secretSpellings = []string{
	"S3cret", `"S3cret"`, `"S3cret`, "'S3cret", "!S3cret", "!!S3cret", "!a S3cret", "&S3cret", "*S3cret", "#S3cret",
	"a #S3cret", "|S3cret", ">S3cret", "@S3cret", "%S3cret", "`S3cret", "{S3cret}", "{S3cret", "[S3cret]", "[S3cret",
	"S3cret: x", "x: S3cret", "- S3cret", "? S3cret", `"S3cret\q"`, "“S3cret”",
}

func TestNoSlipInAFileShowsASecret(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	args := []string{"validate"}
	for i, place := range secretPlaces {
		for k, spelling := range secretSpellings {
			path := filepath.Join(dir, fmt.Sprintf("place%d-spelling%d.yaml", i, k))
			if err := os.WriteFile(path, fmt.Appendf(nil, place, spelling), 0o600); err != nil {
				t.Fatal(err)
			}
			args = append(args, "-f", path)
		}
	}
	shown, _ := offlineCommand(t, append(args, "--show-secrets")...).CombinedOutput()
	if n := strings.Count(string(shown), "S3cret"); n < len(secretPlaces)*len(secretSpellings)/2 {
		t.Fatalf("only %d findings reach a secret:\n%s", n, shown)
	}
	for _, format := range []string{"", "jsonl"} {
		output, _ := offlineCommand(t, append(args, "--output="+format)...).CombinedOutput()
		lines := strings.Split(string(output), "\n")
		for i, line := range lines {
			if strings.Contains(line, "S3cret") {
				t.Errorf("%s\n%s", lines[max(i-1, 0)], line)
			}
		}
	}
}

func TestNoSlipInAFlagShowsASecret(t *testing.T) {
	t.Parallel()
	const stack = "Parameters: {Pw: {Type: String, NoEcho: true}}\nResources: {}"
	for _, args := range [][]string{
		{"create", "rds/dbinstance", "--set", "MasterUserPassword:S3cret"},
		{"create", "rds/dbinstance", "--set", "MasterUserPassword: S3cret"},
		{"create", "rds/dbinstance", "--set", "MasterUserPassword S3cret"},
		{"create", "rds/dbinstance", "--set", "MasterUserPassword:S3cret=="},
		{"create", "rds/dbinstance", "--set", "MasterUserPassword=", "S3cret"},
		{"create", "iam/user", "--set", "LoginProfile.Password:S3cret=="},
		{"apply", "-f", "-", "--param", "Pw:S3cret"},
		{"apply", "-f", "-", "--param", "Pw:S3cret=="},
	} {
		c := offlineCommand(t, append(args, "--sandbox", "--dry-run")...)
		c.Stdin = strings.NewReader(stack)
		output, _ := c.CombinedOutput()
		if c.ProcessState.ExitCode() != 2 || strings.Contains(string(output), "S3cret") {
			t.Errorf("%q exits with %d:\n%s", args, c.ProcessState.ExitCode(), output)
		}
	}
}
