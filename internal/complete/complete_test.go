package complete

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func TestTypesFollowTheUsersSpelling(t *testing.T) {
	names := []string{"AWS::S3::Bucket", "AWS::SQS::Queue", "Acme::Shop::Widget"}
	for typed, want := range map[string]string{
		"AWS::S": "AWS::S3::Bucket AWS::SQS::Queue", "AWS::S3:": "AWS::S3::Bucket", "aws::s3::b": "aws::s3::bucket",
		"s3/": "s3/bucket", "sq": "sqs/queue", "S3.B": "S3.Bucket", "Ac": "Acme::Shop::Widget", "x": "",
	} {
		if got := strings.Join(Types(names, typed), " "); got != want {
			t.Errorf("%s gave %q, want %q", typed, got, want)
		}
	}
}

func TestAssignmentsGoOneLevelAtATime(t *testing.T) {
	bucket := testenv.Type(t, "AWS::S3::Bucket")
	for typed, want := range map[string]string{
		"Vers":                                    "VersioningConfiguration.",
		"VersioningConfiguration.":                "VersioningConfiguration.Status=",
		"VersioningConfiguration.Status=S":        "VersioningConfiguration.Status=Suspended",
		"ObjectLockEnabled=t":                     "ObjectLockEnabled=true",
		"LifecycleConfiguration.R":                "LifecycleConfiguration.Rules[0].",
		"LifecycleConfiguration.Rules[Id=a].Stat": "LifecycleConfiguration.Rules[Id=a].Status=",
		"Tags":  "Tags.",
		"Arn":   "",
		"Nope.": "",
		"[.":    "",
	} {
		if got := bare(Assignments(bucket, typed)); got != want {
			t.Errorf("%s gave %q, want %q", typed, got, want)
		}
	}
}

func TestCachedKeepsWholeAnswersBriefly(t *testing.T) {
	dir, calls := t.TempDir(), 0
	get := func(key string, err error) string {
		return strings.Join(Cached(dir, []string{key}, func() ([]string, error) {
			calls++
			return []string{"a b", "bad\x1b"}, err
		}), ",")
	}
	get("k", errors.New("cut short"))
	get("k", nil)
	if got := get("k", nil); got != "a b" || calls != 2 {
		t.Errorf("got %q after %d calls", got, calls)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	if err := os.Chtimes(files[0], time.Time{}, time.Now().Add(-Lifetime)); err != nil {
		t.Fatal(err)
	}
	get("k", nil)
	get("other", nil)
	if calls != 4 {
		t.Errorf("%d calls, want 4", calls)
	}
}

func bare(completions []string) string {
	var words []string
	for _, completion := range completions {
		words = append(words, Word(completion))
	}
	return strings.Join(words, " ")
}

func TestADescriptionStaysOnItsLine(t *testing.T) {
	widget := testenv.Schema(t, `{"typeName": "Test::Shop::Widget",
		"properties": {"Size": {"description": "How\tbig\u001b it is. More.\nAnd more."}}}`, schema.Folder)
	for want, got := range map[string][]string{
		"Size":     Paths(widget, "S"),
		"Size=":    Assignments(widget, "S"),
		"Arn,Size": Columns(widget, "Arn,S"),
	} {
		if len(got) != 1 || got[0] != want+"\tHow big it is." {
			t.Errorf("%s: %q", want, got)
		}
	}
}
