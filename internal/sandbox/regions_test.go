package sandbox_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ccctl/internal/cloud"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
)

func TestAMadeUpRegionWorksIfTheStateHoldsSomethingInIt(t *testing.T) {
	dir := t.TempDir()
	server := sandbox.New(sandbox.Options{Dir: dir})
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	sandboxtest.SeedLogGroups(t, server, 1)
	_, err := server.Resources("eu-west-1", "AWS::Logs::LogGroup") // which leaves a file that holds nothing
	must(err)
	for from, to := range map[string]string{sandbox.DefaultRegion: "local", "eu-west-1": "eu-wets-1"} {
		must(os.Rename(filepath.Join(dir, from+".sandbox"), filepath.Join(dir, to+".sandbox")))
	}

	must(server.CheckRegion("local"))
	if server.CheckRegion("eu-wets-1") == nil {
		t.Error("a misspelt region that holds nothing is accepted")
	}
	client, err := cloud.Connect(t.Context(), cloud.Options{Region: "local", Transport: server.Transport()})
	must(err)
	enabled, err := client.EnabledRegions(t.Context())
	must(err)
	if !slices.Contains(enabled, "local") || slices.Contains(enabled, "eu-wets-1") {
		t.Errorf("the enabled regions are %v", enabled)
	}
}
