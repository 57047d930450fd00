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

//go:embed spec.pack
var spec string

// Snapshot opens the embedded schemas on first use.
var Snapshot = sync.OnceValues(func() (*pack.Pack, error) {
	return pack.Open(strings.NewReader(snapshot), int64(len(snapshot)))
})

// Spec opens the facts from the service spec on first use. Package spec reads them.
var Spec = sync.OnceValues(func() (*pack.Pack, error) {
	return pack.Open(strings.NewReader(spec), int64(len(spec)))
})
