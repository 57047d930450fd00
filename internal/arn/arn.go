// Package arn takes Amazon Resource Names apart. What their parts mean is left to the callers.
package arn

import "strings"

// ARN is an Amazon Resource Name. Any part may be empty.
type ARN struct {
	Partition, Service, Region, Account, Resource string
}

// Is reports whether text is meant as an ARN, well formed or not.
func Is(text string) bool { return strings.HasPrefix(text, "arn:") }

// Parse splits text into its parts. It checks none of them, so it also reads patterns and ARN templates.
func Parse(text string) (ARN, bool) {
	const count = 6 // arn:partition:service:region:account:resource
	if !Is(text) {
		return ARN{}, false
	}
	parts := strings.SplitN(text, ":", count)
	if len(parts) < count {
		return ARN{}, false
	}
	return ARN{Partition: parts[1], Service: parts[2], Region: parts[3], Account: parts[4], Resource: parts[5]}, true
}
