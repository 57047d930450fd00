package artifact

import (
	"regexp"
	"strings"
	"sync"

	"ccctl/internal/fail"
)

// Target is where uploads go. With no Bucket, files are looked for and not read.
type Target struct {
	Bucket string
	// Prefix is "" or ends in a slash.
	Prefix string
	// Partition and Host, which is S3's, are those of the deployment's region.
	Partition, Host string
}

var targetForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/[\w-][\w.-]*)*$`)
})

// ParseTarget reads the argument of --s3-bucket: a bucket, which a prefix for the keys may follow.
func ParseTarget(text string) (Target, error) {
	location := strings.TrimSuffix(strings.TrimPrefix(text, "s3://"), "/")
	if !targetForm().MatchString(location) {
		return Target{}, fail.Invalidf("--s3-bucket %q is not a bucket's name", text).
			WithHint("give BUCKET or BUCKET/PREFIX; a prefix may hold letters, digits, dots, - and _")
	}
	bucket, prefix, _ := strings.Cut(location+"/", "/")
	return Target{Bucket: bucket, Prefix: prefix}, nil
}

// URL is the s3:// address of a key in the bucket.
func (t Target) URL(key string) string { return "s3://" + t.Bucket + "/" + key }
