package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ccctl/internal/schema"
	"ccctl/internal/schemasrc"
)

const logGroup = "AWS::Logs::LogGroup"

func schemaText(name, description string) string {
	return fmt.Sprintf(`{"typeName": %q, "description": %q, "properties": {}}`, name, description)
}

// fakeRegistry describes every type, with its account as the description.
type fakeRegistry struct {
	scope   Scope
	account string
	private bool
	err     error
	calls   int
}

func (r *fakeRegistry) Scope() (Scope, bool)                    { return r.scope, true }
func (r *fakeRegistry) Account(context.Context) (string, error) { return r.account, nil }

func (r *fakeRegistry) Describe(_ context.Context, name string) ([]byte, bool, error) {
	r.calls++
	return []byte(schemaText(name, cmp.Or(r.account, "described"))), r.private, r.err
}

// run is one process's catalog.
func run(t *testing.T, opts Options, r *fakeRegistry) *Catalog {
	t.Helper()
	opts.Registry = r
	c, err := Open(opts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func setAge(t *testing.T, file string, age time.Duration) {
	t.Helper()
	if err := os.Chtimes(file, time.Time{}, time.Now().Add(-age)); err != nil {
		t.Fatal(err)
	}
}

func TestNamesAreLooseButNeverGuessed(t *testing.T) {
	c := run(t, Options{}, &fakeRegistry{})
	for _, name := range []string{"s3/bucket", "S3.Bucket", "aws::s3::BUCKET", "S3::Bucket", "aws/s3/bucket"} {
		if got, err := c.Resolve(name); got != "AWS::S3::Bucket" {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
	for name, want := range map[string]string{
		"s3/buckit": "AWS::S3::Bucket", "AWS::Log::LogGroup": logGroup, "aws_s3_bucket": "AWS::S3::Bucket", "AWS:S3:Bucket": "AWS::S3::Bucket",
		"logstream": "AWS::Logs::LogStream", "AWS::CloudWatch::LogGroup": logGroup, "AWS::EC2::Zebra": "", "../../etc": "", "": "",
	} {
		_, err := c.Resolve(name)
		if unknown, ok := errors.AsType[*UnknownError](err); !ok || unknown.Suggestion != want {
			t.Errorf("%q gave %#v, want the suggestion %q", name, err, want)
		}
	}
}

func TestRefreshAsksOnlyWhenTheCopyIsMissingOldOrDamaged(t *testing.T) {
	opts, r := Options{CacheDir: t.TempDir()}, &fakeRegistry{scope: Scope{Region: "eu-west-1"}}
	file := filepath.Join(opts.CacheDir, "described-1", "aws", "eu-west-1", "public", "aws-logs-loggroup.json")
	for _, step := range []struct {
		name   string
		before func()
		calls  int
	}{
		{"missing", func() {}, 1},
		{"fresh", func() { setAge(t, file, 23*time.Hour) }, 0},
		{"old", func() { setAge(t, file, 25*time.Hour) }, 1},
		{"damaged", func() { must(0, os.WriteFile(file, []byte(`{"typeN`), 0o600)) }, 1},
		{"another region", func() { r.scope.Region = "eu-west-2" }, 1},
		{"another endpoint", func() { r.scope.Endpoint = "http://127.0.0.1:1" }, 1},
	} {
		step.before()
		r.calls = 0
		typ := must(run(t, opts, r).refresh(t.Context(), "logs/loggroup"))
		if r.calls != step.calls || typ.Origin != schema.Described {
			t.Errorf("%s: %d calls, from %s", step.name, r.calls, typ.Origin)
		}
	}
}

func TestAnEmulatorsSchemaIsNeverUsedAgainstAWS(t *testing.T) {
	opts, r := Options{CacheDir: t.TempDir()}, &fakeRegistry{scope: Scope{Endpoint: "http://127.0.0.1:1", Region: "us-east-1"}}
	must(run(t, opts, r).refresh(t.Context(), logGroup))
	r.scope.Endpoint = ""
	if typ := must(run(t, opts, r).Load(logGroup)); typ.Origin != schema.Snapshot {
		t.Errorf("it came from %s", typ.Origin)
	}
}

func TestAPrivateTypeBelongsToItsAccount(t *testing.T) {
	opts, r := Options{CacheDir: t.TempDir()}, &fakeRegistry{scope: Scope{Region: "us-east-1"}, private: true}
	for _, r.account = range []string{"111111111111", "222222222222", "111111111111"} {
		if typ := must(run(t, opts, r).refresh(t.Context(), "Acme::Shop::Widget")); typ.Description != r.account {
			t.Errorf("account %s got the schema of %s", r.account, typ.Description)
		}
	}
	c := run(t, opts, r)
	if name := must(c.Resolve("acme/shop/widget")); r.calls != 2 || !slices.Contains(c.Names(), name) {
		t.Errorf("%d calls; offline the type is %q", r.calls, name)
	}
}

func TestAFailedRefreshNeverBorrowsAnotherAccountsType(t *testing.T) {
	const widget = "Acme::Shop::Widget"
	opts, r := Options{CacheDir: t.TempDir()}, &fakeRegistry{scope: Scope{Region: "us-east-1"}, private: true, account: "111111111111"}
	must(run(t, opts, r).refresh(t.Context(), widget))
	must(run(t, opts, r).fallback(t.Context(), widget))
	r.account = "222222222222"
	_, err := run(t, opts, r).fallback(t.Context(), widget)
	if unknown, ok := errors.AsType[*UnknownError](err); !ok || unknown.Suggestion != "" {
		t.Errorf("got %#v", err)
	}
}

func TestTheRegistryIsAskedForTheLikeliestSpelling(t *testing.T) {
	for name, want := range map[string]string{
		"ec2/zebra": "AWS::EC2::Zebra", "aws::brandnew::Thing": "AWS::Brandnew::Thing", "acme/shop/widget": "acme::shop::widget",
		"S3/Buckets": "AWS::S3::Buckets", "s3/buckit": "", "logstream": "",
	} {
		r := &fakeRegistry{}
		typ, err := run(t, Options{}, r).refresh(t.Context(), name)
		if want == "" && (err == nil || r.calls > 0) || want != "" && (err != nil || typ.Name != want) {
			t.Errorf("%s gave %v, %v after %d calls; want %q", name, typ, err, r.calls, want)
		}
	}
}

func TestTheFolderWinsAndThenTheNewest(t *testing.T) {
	opts, r := Options{CacheDir: t.TempDir()}, &fakeRegistry{scope: Scope{Region: "us-east-1"}}
	want := func(origin schema.Origin) {
		t.Helper()
		c := run(t, opts, r)
		if got := must(c.Load(logGroup)).Origin; got != origin || c.Sources()[0].Origin != origin {
			t.Errorf("it came from %s, and the sources are %+v; want %s", got, c.Sources(), origin)
		}
	}
	want(schema.Snapshot)

	downloaded := must(schema.Parse(schemaText(logGroup, ""), schema.Download))
	must(0, run(t, opts, r).Save(&schemasrc.Set{Types: []*schema.Type{downloaded}}, "test"))
	pack := filepath.Join(opts.CacheDir, downloadFile)
	want(schema.Download)
	setAge(t, pack, 20*365*24*time.Hour)
	want(schema.Snapshot)
	must(0, os.WriteFile(pack, []byte("damaged"), 0o600))
	want(schema.Snapshot)

	must(run(t, opts, r).refresh(t.Context(), logGroup))
	want(schema.Described)

	opts.SchemaDir, r.err = t.TempDir(), errors.New("must not be asked")
	must(0, os.WriteFile(filepath.Join(opts.SchemaDir, "any name.json"), []byte(schemaText(logGroup, "")), 0o600))
	want(schema.Folder)
	if typ, err := run(t, opts, r).refresh(t.Context(), logGroup); err != nil || typ.Origin != schema.Folder {
		t.Errorf("refresh: %v", err)
	}
}

func TestATypeThatOnlyTheSpecKnowsGivesWayToAWS(t *testing.T) {
	const name = "AWS::KinesisAnalyticsV2::Snapshot"
	if !must(run(t, Options{}, &fakeRegistry{}).Load(name)).SpecOnly {
		t.Skip("the snapshot was rebuilt, and has AWS's own schema")
	}
	if !must(run(t, Options{}, &fakeRegistry{err: errors.New("down")}).Get(t.Context(), name, Available)).SpecOnly {
		t.Error("a read does not fall back on the spec")
	}
	opts := Options{CacheDir: t.TempDir()}
	if must(run(t, opts, &fakeRegistry{}).Get(t.Context(), name, Available)).SpecOnly {
		t.Error("the registry was not asked")
	}
	opts = Options{CacheDir: t.TempDir()}
	set := &schemasrc.Set{Types: []*schema.Type{must(schema.Parse(schemaText(name, "old"), schema.Download))}}
	if err := run(t, opts, &fakeRegistry{}).Save(set, "test"); err != nil {
		t.Fatal(err)
	}
	setAge(t, filepath.Join(opts.CacheDir, downloadFile), 10*365*24*time.Hour)
	if must(run(t, opts, &fakeRegistry{}).Load(name)).SpecOnly {
		t.Error("an old schema lost to the spec")
	}
}

func TestAPathMayFollowATypeInAnySpelling(t *testing.T) {
	c := run(t, Options{}, &fakeRegistry{})
	for arg, want := range map[string]string{
		"s3/bucket.Tags.Key":   "s3/bucket Tags.Key",
		"AWS::S3::Bucket.Tags": "AWS::S3::Bucket Tags",
		"S3.Bucket.Tags":       "S3.Bucket Tags",
		"AWS.S3.Bucket":        "AWS.S3.Bucket ",
		"s3/buckit.Tags":       "s3/buckit Tags",
		"files/bucket.yaml":    "files/bucket.yaml ",
	} {
		if typeName, path := c.CutPath(arg); typeName+" "+path != want {
			t.Errorf("%s gave %q and %q", arg, typeName, path)
		}
	}
}
