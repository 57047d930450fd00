package arn

import "testing"

func TestParse(t *testing.T) {
	tests := map[string]ARN{
		"arn:aws:logs:eu-west-1:123456789012:log-group:a:*": {"aws", "logs", "eu-west-1", "123456789012", "log-group:a:*"},
		"arn:${Partition}:s3:::${Bucket}":                   {"${Partition}", "s3", "", "", "${Bucket}"},
		"arn:aws:s3::bucket":                                {},
		"urn:aws:s3:::bucket":                               {},
		"":                                                  {},
	}
	for text, want := range tests {
		got, ok := Parse(text)
		if got != want || ok != (want != ARN{}) {
			t.Errorf("Parse(%q) = %+v, %t; want %+v", text, got, ok, want)
		}
	}
}
