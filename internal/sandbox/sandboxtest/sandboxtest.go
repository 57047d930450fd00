// Package sandboxtest sets up sandboxes for tests.
package sandboxtest

import (
	"fmt"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
)

// SeedLogGroups puts n log groups in the default region, named g000000, g000001 and so on.
func SeedLogGroups(tb testing.TB, s *sandbox.Server, n int) {
	tb.Helper()
	groups := make([]sandbox.Resource, n)
	for i := range groups {
		name := document.Field{Key: "LogGroupName", Value: document.NewString(fmt.Sprintf("g%06d", i))}
		groups[i] = sandbox.Resource{Type: "AWS::Logs::LogGroup", Properties: document.NewObject(name)}
	}
	if err := s.Seed(sandbox.DefaultRegion, groups...); err != nil {
		tb.Fatal(err)
	}
}

// Inject replaces the sandbox's faults with these, each written as for --fault.
func Inject(tb testing.TB, s *sandbox.Server, faults ...string) {
	tb.Helper()
	parsed := make([]sandbox.Fault, len(faults))
	for i, text := range faults {
		var err error
		parsed[i], err = sandbox.ParseFault(text)
		if err != nil {
			tb.Fatal(err)
		}
	}
	s.SetFaults(parsed...)
}

// TotalCalls counts the calls of every operation.
func TotalCalls(s *sandbox.Server) int {
	total := 0
	for _, n := range s.Calls() {
		total += n
	}
	return total
}
