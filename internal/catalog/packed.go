package catalog

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"ccctl/internal/schema"
	"ccctl/internal/schemasrc"
	"ccctl/schemas/pack"
)

// packed is the snapshot, or what schema update saved. A nil packed holds nothing.
type packed struct {
	*pack.Pack
	origin  schema.Origin
	fetched time.Time
}

const downloadFile = "schemas.pack"

func openDownload(cacheDir string) *packed {
	if cacheDir == "" {
		return nil
	}
	path := filepath.Join(cacheDir, downloadFile)
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	// Read whole, so that no open file blocks the next update's swap on Windows.
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	p, err := pack.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil
	}
	return &packed{p, schema.Download, info.ModTime()}
}

// Save makes a set the last schema update, in one step: a failure leaves the previous one.
func (c *Catalog) Save(set *schemasrc.Set, source string) error {
	if c.opts.CacheDir == "" {
		return errors.New("there is no cache folder: set HOME or CCCTL_CACHE_DIR")
	}
	data, err := set.Pack(source)
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(c.opts.CacheDir, downloadFile), data)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

func (p *packed) find(name string) []candidate {
	if p == nil {
		return nil
	}
	entry, ok := p.Find(name)
	if !ok {
		return nil
	}
	return []candidate{{entry.Name, p.fetched, func() (*schema.Type, error) { return p.load(entry) }}}
}

func (p *packed) load(entry pack.Entry) (*schema.Type, error) {
	text, err := p.Read(entry)
	if err != nil {
		return nil, err
	}
	return parseNamed(text, entry.Name, p.origin)
}

func (p *packed) types() []Info {
	if p == nil {
		return nil
	}
	infos := make([]Info, len(p.Entries))
	for i, e := range p.Entries {
		infos[i].Type = e.Name
		if p.origin != schema.Snapshot {
			infos[i].Operations = []schema.Operation{}
		}
		for op := range strings.FieldsFuncSeq(e.Operations, func(r rune) bool { return r == ',' }) {
			infos[i].Operations = append(infos[i].Operations, schema.Operation(op))
		}
	}
	return infos
}

// Embedded returns the snapshot's schemas, without those that were written from the service spec.
func (c *Catalog) Embedded() ([]*schema.Type, error) {
	types, err := c.snapshot.all()
	return slices.DeleteFunc(types, func(t *schema.Type) bool { return t.SpecOnly }), err
}

// Downloaded returns every type of the last schema update, or none.
func (c *Catalog) Downloaded() ([]*schema.Type, error) { return c.download().all() }

func (p *packed) all() ([]*schema.Type, error) {
	if p == nil {
		return nil, nil
	}
	types := make([]*schema.Type, len(p.Entries))
	for i, entry := range p.Entries {
		t, err := p.load(entry)
		if err != nil {
			return nil, err
		}
		types[i] = t
	}
	return types, nil
}
