// Package schemas embeds the snapshot of AWS's resource schemas. See README.md for its sources.
package schemas

import (
	_ "embed"
	"strings"
	"sync"

	"ccctl/schemas/pack"
)

//go:generate go run ./gen -o snapshot.pack

//go:embed snapshot.pack
var snapshot string

// Snapshot opens the embedded schemas on first use.
var Snapshot = sync.OnceValues(func() (*pack.Pack, error) {
	return pack.Open(strings.NewReader(snapshot), int64(len(snapshot)))
})
