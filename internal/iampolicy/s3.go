package iampolicy

import (
	"strings"

	"ccctl/internal/schema"
)

// Record allows the use of a record in S3, with the lock and journal whose keys start with its own.
func Record(bucket, key string, operations []schema.Operation) []Statement {
	actions := []string{"s3:GetObject"}
	if Writes(operations) {
		actions = append(actions, "s3:PutObject", "s3:DeleteObject")
	}
	// Without this, S3 also calls a missing record denied.
	listing := Allow("RecordBucket", "s3:ListBucket")
	listing.Resource = bucketARN(bucket)
	return []Statement{onKeys(Allow("Record", actions...), bucket, key), listing}
}

// Uploads allows local files to be put under a prefix, unless they are there already.
func Uploads(bucket, prefix string) Statement {
	return onKeys(Allow("Uploads", "s3:GetObject", "s3:PutObject"), bucket, prefix)
}

func onKeys(s Statement, bucket, prefix string) Statement {
	literal := strings.NewReplacer("*", "${*}", "?", "${?}", "$", "${$}")
	s.Resource = bucketARN(bucket) + "/" + literal.Replace(prefix) + "*"
	return s
}

// bucketARN fits every partition, as a policy is made with no account at hand.
func bucketARN(bucket string) string { return "arn:*:s3:::" + bucket }
