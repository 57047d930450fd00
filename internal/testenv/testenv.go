// Package testenv gives tests their outside data and keeps them off the network.
package testenv

import (
	"context"
	"encoding/json"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/schemasrc"
	"ccctl/schemas"
)

// Offline is the environment that keeps the AWS SDK and CLI on loopback, with
// dummy credentials and home as the only place for files.
func Offline(home string) []string {
	return []string{
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=http://127.0.0.1:9", "AWS_ENDPOINT_URL_S3=",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_SESSION_TOKEN=", "AWS_PROFILE=",
		"AWS_REGION=us-east-1", "AWS_DEFAULT_REGION=us-east-1", "AWS_PAGER=", "AWS_CA_BUNDLE=",
		"AWS_CONFIG_FILE=" + filepath.Join(home, ".aws", "config"),
		"AWS_SHARED_CREDENTIALS_FILE=" + filepath.Join(home, ".aws", "credentials"),
		// Anything that is still aimed elsewhere ends at a closed port.
		"HTTP_PROXY=http://127.0.0.1:9", "HTTPS_PROXY=http://127.0.0.1:9", "NO_PROXY=127.0.0.1,localhost",
		"http_proxy=", "https_proxy=", "no_proxy=",
		"HOME=" + home, "USERPROFILE=" + home, "LocalAppData=" + home,
		"XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "XDG_STATE_HOME=",
		"CCCTL_SANDBOX=", "CCCTL_SANDBOX_DIR=", "CCCTL_SCHEMA_DIR=", "CCCTL_CACHE_DIR=",
	}
}

// SetOffline gives one test an Offline environment of its own, to change as it likes.
func SetOffline(tb testing.TB) {
	tb.Helper()
	setOffline(tb.TempDir(), tb.Setenv)
}

// RunOffline is the TestMain of a package whose tests start the SDK. It puts the
// whole process in the Offline environment, so that no test can forget to.
func RunOffline(m *testing.M) {
	home, err := os.MkdirTemp("", "ccctl-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	setOffline(home, func(name, value string) { os.Setenv(name, value) })
	m.Run()
}

func setOffline(home string, set func(name, value string)) {
	for _, pair := range Offline(home) {
		name, value, _ := strings.Cut(pair, "=")
		set(name, value)
		if value == "" {
			os.Unsetenv(name)
		}
	}
}

// Corpus returns a path inside the folder named by CCCTL_CORPUS, and skips the test when there is none.
func Corpus(tb testing.TB, name string) string {
	tb.Helper()
	folder := os.Getenv("CCCTL_CORPUS")
	if folder == "" {
		tb.Skip("set CCCTL_CORPUS to the folder of third-party schemas, corpus and recordings")
	}
	return filepath.Join(folder, name)
}

// Rows reads a file of the corpus that holds one JSON value a line.
func Rows[T any](tb testing.TB, name string) []T {
	tb.Helper()
	var rows []T
	for line := range strings.Lines(File(tb, Corpus(tb, name))) {
		var row T
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			tb.Fatalf("%s: %v", name, err)
		}
		rows = append(rows, row)
	}
	return rows
}

var awsTypes = sync.OnceValues(func() (map[string]*schema.Type, error) {
	set, err := schemasrc.Read(context.Background(),
		filepath.Join(os.Getenv("CCCTL_CORPUS"), "CloudformationSchema.zip"), nil)
	if err != nil {
		return nil, err
	}
	types := map[string]*schema.Type{}
	for _, t := range set.Types {
		types[t.Name] = t
	}
	return types, nil
})

// AWSTypes returns AWS's own schemas from the corpus, by name.
func AWSTypes(tb testing.TB) map[string]*schema.Type {
	tb.Helper()
	Corpus(tb, "")
	types, err := awsTypes()
	if err != nil {
		tb.Fatal(err)
	}
	return types
}

// Type returns a type of the embedded snapshot.
func Type(tb testing.TB, name string) *schema.Type {
	tb.Helper()
	snapshot, err := schemas.Snapshot()
	if err != nil {
		tb.Fatal(err)
	}
	entry, ok := snapshot.Find(name)
	if !ok {
		tb.Fatalf("the snapshot has no %s", name)
	}
	text, err := snapshot.Read(entry)
	if err != nil {
		tb.Fatal(err)
	}
	return Schema(tb, text, schema.Snapshot)
}

// Schema parses a resource schema.
func Schema(tb testing.TB, text string, origin schema.Origin) *schema.Type {
	tb.Helper()
	t, err := schema.Parse(text, origin)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

// File returns the text of a file.
func File(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// ReadJSON decodes a file.
func ReadJSON(tb testing.TB, path string, into any) {
	tb.Helper()
	if err := json.Unmarshal([]byte(File(tb, path)), into); err != nil {
		tb.Fatalf("%s: %v", path, err)
	}
}

// Doc parses one YAML or JSON document, as the file test.yaml.
func Doc(tb testing.TB, text string) *document.Node {
	tb.Helper()
	docs, problems := document.Parse("test.yaml", []byte(text))
	if problems != nil {
		tb.Fatal(problems)
	}
	return docs[0]
}

// EveryType returns the snapshot's types and, when there is a corpus, AWS's own too.
func EveryType(tb testing.TB) []*schema.Type {
	tb.Helper()
	snapshot, err := schemas.Snapshot()
	if err != nil {
		tb.Fatal(err)
	}
	var types []*schema.Type
	for _, entry := range snapshot.Entries {
		types = append(types, Type(tb, entry.Name))
	}
	if os.Getenv("CCCTL_CORPUS") != "" {
		types = slices.AppendSeq(types, maps.Values(AWSTypes(tb)))
	}
	return types
}
