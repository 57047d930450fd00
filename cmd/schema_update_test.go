package cmd

import (
	"io"
	"testing"

	"ccctl/internal/schemasrc"
	"ccctl/internal/testenv"
)

// Only the address is worked out here: nothing is downloaded.
func TestThePublishedSchemasNeedNoCredentialsOrRegion(t *testing.T) {
	for region, want := range map[string]string{"": "us-east-1", "cn-north-1": "cn-north-1"} {
		testenv.SetOffline(t)
		for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_DEFAULT_REGION"} {
			t.Setenv(name, "")
		}
		t.Setenv("AWS_REGION", region)
		got, err := publishedSchemas(newEnv(t.Context(), nil, io.Discard, io.Discard))
		if err != nil || got != schemasrc.PublishedURL(want) {
			t.Errorf("region %q gave %q, %v", region, got, err)
		}
	}
}
