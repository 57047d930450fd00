// Command gen builds the embedded snapshot from a list of sources, given as
// arguments or in CCCTL_SCHEMA_SOURCES. The default is AWS's published zip.
// With -spec it builds spec.pack instead. The same sources always give the same bytes.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccctl/internal/schema"
	"ccctl/internal/schemasrc"
	"ccctl/schemas/pack"
)

func main() {
	log.SetFlags(0)
	output := flag.String("o", "snapshot.pack", "the file to write")
	date := flag.String("date", os.Getenv("CCCTL_SCHEMA_DATE"),
		"the schemas' date, YYYY-MM-DD (default: the first source's newest file)")
	label := flag.String("label", os.Getenv("CCCTL_SCHEMA_LABEL"), "what ccctl version calls the sources")
	specPath := flag.String("spec", "", "write the facts of this "+specFile+" in place of a snapshot")
	flag.Parse()
	if *specPath != "" {
		if err := writeFacts(*specPath, *output, *label); err != nil {
			log.Fatal(err)
		}
		return
	}
	sources := flag.Args()
	if len(sources) == 0 {
		sources = strings.Fields(os.Getenv("CCCTL_SCHEMA_SOURCES"))
	}
	if len(sources) == 0 {
		sources = []string{schemasrc.PublishedURL("us-east-1"), *output}
		*label = "AWS, us-east-1"
	}
	data, err := generate(sources, *date, *label)
	if err == nil {
		err = os.WriteFile(*output, data, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func writeFacts(specPath, output, label string) error {
	db, err := readSpecDB(specPath)
	if err != nil {
		return err
	}
	data, err := db.factsPack(label)
	if err != nil {
		return err
	}
	return os.WriteFile(output, data, 0o644)
}

func generate(sources []string, date, label string) ([]byte, error) {
	var sets []*schemasrc.Set
	for _, source := range sources {
		set, err := read(source)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	snapshot, err := merge(sets)
	if err != nil {
		return nil, err
	}
	if date != "" {
		snapshot.Date, err = time.Parse(time.DateOnly, date)
		if err != nil {
			return nil, fmt.Errorf("-date: %w", err)
		}
	}
	return snapshot.Pack(label)
}

func read(source string) (*schemasrc.Set, error) {
	switch {
	case isCfnLint(source):
		return readCfnLint(os.DirFS(source))
	case filepath.Base(source) == specFile:
		db, err := readSpecDB(source)
		if err != nil {
			return nil, err
		}
		return db.schemas()
	case filepath.Ext(source) == ".pack":
		return readSpecOnly(source)
	}
	return schemasrc.Read(context.Background(), source, nil)
}

// readSpecOnly takes from an earlier snapshot the types that only the spec
// knows, so that a rebuild from AWS keeps them without fetching the spec.
func readSpecOnly(path string) (*schemasrc.Set, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	snapshot, err := pack.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	set := &schemasrc.Set{}
	for _, entry := range snapshot.Entries {
		text, err := snapshot.Read(entry)
		if err != nil {
			return nil, err
		}
		t, err := schema.Parse(text, schema.Snapshot)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
		if t.SpecOnly {
			set.Types = append(set.Types, t)
		}
	}
	return set, nil
}

// merge takes each type from the first set that has it, and its handlers from
// the first set that has those.
func merge(sets []*schemasrc.Set) (*schemasrc.Set, error) {
	var order []*schema.Type
	byName := map[string]*schema.Type{}
	for _, set := range sets {
		for _, t := range set.Types {
			first, seen := byName[strings.ToLower(t.Name)]
			handlers := t.Document.Get("handlers")
			if !seen {
				byName[strings.ToLower(t.Name)] = t
				order = append(order, t)
			} else if handlers != nil && first.Document.Get("handlers") == nil {
				first.Document.Set("handlers", handlers)
			}
		}
	}
	if err := checkNothingLost(sets, byName); err != nil {
		return nil, err
	}
	merged := &schemasrc.Set{Date: sets[0].Date}
	for _, t := range order {
		if err := correct(t); err != nil {
			return nil, err
		}
		keepFacts(t.Document)
		facts, err := schema.Parse(t.Document.JSON(), schema.Snapshot)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Name, err)
		}
		merged.Types = append(merged.Types, facts)
	}
	return merged, nil
}

// checkNothingLost fails if the chosen schema of a type lacks a property that two other sources have.
// One source alone may be older or newer; an older and a newer one agree only if it was cut out.
func checkNothingLost(sets []*schemasrc.Set, chosen map[string]*schema.Type) error {
	seen := map[string]bool{}
	for _, set := range sets {
		for _, t := range set.Types {
			kept := chosen[strings.ToLower(t.Name)].Document.Get("properties")
			for _, name := range t.Document.Get("properties").Keys() {
				key := t.Name + " " + name
				if seen[key] && kept.Get(name) == nil {
					return fmt.Errorf("%s would lack %s, which two other sources have", t.Name, name)
				}
				seen[key] = true
			}
		}
	}
	return nil
}
