// Package pack is the one-file format of a set of schemas: a text index, then
// each schema compressed alone, so that one opens without touching the rest.
//
//	ccctl-schemas 1 <bytes of index>
//	<date>	<source>
//	<type>	<operations>	<bytes of data>     one line a type, sorted without case
//	<deflate streams, in the same order>
package pack

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Version is the format that this package reads and writes.
const Version = 1

// MaxSchemaSize is the most that DescribeType returns for one type.
const MaxSchemaSize = 16 << 20

// Entry is one type in a pack's index.
type Entry struct {
	Name       string
	Operations string // the handlers' names, joined by commas

	offset, length int64
}

// Pack is an open set of schemas. It is safe for concurrent use.
type Pack struct {
	Date    string // of the schemas, as YYYY-MM-DD
	Source  string
	Entries []Entry

	data io.ReaderAt
}

var errDamaged = errors.New("the schema pack is damaged")

// Open reads the index of a pack of the given size.
func Open(data io.ReaderAt, size int64) (*Pack, error) {
	head := make([]byte, min(size, 64))
	if _, err := data.ReadAt(head, 0); err != nil {
		return nil, errDamaged
	}
	first, _, _ := strings.Cut(string(head), "\n")
	var version, indexSize int64
	_, err := fmt.Sscanf(first, "ccctl-schemas %d %d", &version, &indexSize)
	if err != nil || indexSize < 0 || indexSize > size {
		return nil, errDamaged
	}
	if version != Version {
		return nil, fmt.Errorf("the schema pack has format %d, and this ccctl reads %d", version, Version)
	}
	index := make([]byte, indexSize)
	if _, err := data.ReadAt(index, int64(len(first))+1); err != nil {
		return nil, errDamaged
	}
	about, lines, _ := strings.Cut(string(index), "\n")
	p := &Pack{data: data, Entries: make([]Entry, 0, strings.Count(lines, "\n"))}
	p.Date, p.Source, _ = strings.Cut(about, "\t")
	offset := int64(len(first)) + 1 + indexSize
	for line := range strings.Lines(lines) {
		name, rest, _ := strings.Cut(line, "\t")
		operations, digits, _ := strings.Cut(rest, "\t")
		length, err := strconv.ParseUint(strings.TrimSuffix(digits, "\n"), 10, 31)
		if err != nil {
			return nil, errDamaged
		}
		p.Entries = append(p.Entries, Entry{name, operations, offset, int64(length)})
		offset += int64(length)
	}
	if offset != size {
		return nil, errDamaged
	}
	return p, nil
}

// Find returns a type's entry, whatever the letter case of name.
func (p *Pack) Find(name string) (Entry, bool) {
	i, ok := slices.BinarySearchFunc(p.Entries, name, func(e Entry, name string) int { return compare(e.Name, name) })
	if !ok {
		return Entry{}, false
	}
	return p.Entries[i], true
}

// inflater is reused, since its buffers are several times the size of most schemas.
type inflater struct {
	stream io.Reader
	text   bytes.Buffer
}

var inflaters = sync.Pool{New: func() any { return &inflater{stream: flate.NewReader(nil)} }}

// Read returns the JSON text of one schema.
func (p *Pack) Read(e Entry) (string, error) {
	in := inflaters.Get().(*inflater)
	defer inflaters.Put(in)
	in.text.Reset()
	err := in.stream.(flate.Resetter).Reset(io.NewSectionReader(p.data, e.offset, e.length), nil)
	if err == nil {
		_, err = in.text.ReadFrom(io.LimitReader(in.stream, MaxSchemaSize))
	}
	if err != nil {
		return "", fmt.Errorf("%w at %s", errDamaged, e.Name)
	}
	return in.text.String(), nil
}

// Schema is one type to write.
type Schema struct {
	Name, Operations, Text string
}

// Build writes a pack. The same schemas always give the same bytes.
func Build(date, source string, schemas []Schema) ([]byte, error) {
	var index, data bytes.Buffer
	fmt.Fprintf(&index, "%s\t%s\n", date, strings.Join(strings.Fields(source), " "))
	stream, err := flate.NewWriter(&data, flate.BestCompression)
	if err != nil {
		return nil, err
	}
	sorted := slices.SortedFunc(slices.Values(schemas), func(a, b Schema) int { return compare(a.Name, b.Name) })
	for _, s := range sorted {
		start := data.Len()
		stream.Reset(&data)
		_, err := io.WriteString(stream, s.Text)
		if err := errors.Join(err, stream.Close()); err != nil {
			return nil, err
		}
		fmt.Fprintf(&index, "%s\t%s\t%d\n", s.Name, s.Operations, data.Len()-start)
	}
	header := fmt.Appendf(nil, "ccctl-schemas %d %d\n", Version, index.Len())
	return slices.Concat(header, index.Bytes(), data.Bytes()), nil
}

func compare(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
