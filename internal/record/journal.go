package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
)

// journalLine is one line of a journal. The first has only the journal's ID, and each of the others one save.
type journalLine struct {
	Journal string `json:",omitempty"`
	// Resources has nil for an entry that was removed.
	Resources map[string]*Entry `json:",omitempty"`
}

func (l journalLine) encode() ([]byte, error) {
	data, err := json.Marshal(l)
	return append(data, '\n'), err
}

// decodeJournal sums a journal up as one line.
func decodeJournal(data []byte) (journalLine, error) {
	sum := journalLine{Resources: map[string]*Entry{}}
	number := 0
	for text := range bytes.Lines(data) {
		number++
		if !json.Valid(text) {
			if bytes.HasSuffix(text, []byte("\n")) {
				return sum, fmt.Errorf("line %d is not valid JSON", number)
			}
			break // a save that was cut short never returned, so nothing relies on it
		}
		var line journalLine
		if err := decodeStrictly(text, &line); err != nil {
			return sum, fmt.Errorf("line %d: %w", number, err)
		}
		if number == 1 {
			sum.Journal = line.Journal
		}
		maps.Copy(sum.Resources, line.Resources)
	}
	return sum, nil
}

func (l journalLine) applyTo(resources map[string]Entry) {
	for name, e := range l.Resources {
		if e == nil {
			delete(resources, name)
		} else {
			resources[name] = *e
		}
	}
}

// isIn reports whether resources already have all of the line's changes.
func (l journalLine) isIn(resources map[string]Entry) bool {
	changed, _ := journalLine{Resources: l.Resources}.encode()
	held := journalLine{Resources: map[string]*Entry{}}
	for name := range l.Resources {
		held.add(name, resources)
	}
	same, _ := held.encode()
	return bytes.Equal(changed, same)
}

// add puts in the line what resources hold under a name.
func (l journalLine) add(name string, resources map[string]Entry) {
	l.Resources[name] = nil
	if e, ok := resources[name]; ok {
		l.Resources[name] = &e
	}
}
