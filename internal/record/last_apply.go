package record

import (
	"encoding/json"

	"ccctl/internal/document"
	"ccctl/internal/fail"
)

// LastApply is what the record keeps of the last apply as a whole.
type LastApply struct {
	// Parameters are those that were given. Of a NoEcho one only the name is kept, in SecretParameters.
	Parameters       map[string]string `json:",omitempty"`
	SecretParameters []string          `json:",omitempty"`
	// Tags are those of --tag.
	Tags map[string]string `json:",omitempty"`
	// Zones holds what Fn::GetAZs first gave for each region, so that a new zone moves nothing.
	Zones map[string][]string `json:",omitempty"`
	// Outside has the SSM parameters and imports that the last apply to finish read, by their names in messages.
	Outside map[string]string `json:",omitempty"`

	// Order lists the resources as the file does.
	Order []string `json:",omitempty"`
	// Outputs are masked, and are those of the last apply that finished.
	Outputs *document.Node `json:",omitempty"`
	// Exports names the output of each export.
	Exports map[string]string `json:",omitempty"`
	// Unfinished means that a run began to write, and did not get to its end.
	Unfinished bool `json:",omitempty"`
}

// LastApply is zero for a new record, and for one of version 1.
func (r *Record) LastApply() LastApply {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.contents.LastApply
}

// StoredVersion is the format that the record was read in, or 0 for a new one.
func (r *Record) StoredVersion() int { return r.contents.storedVersion }

// SetLastApply changes the record in memory.
func (r *Record) SetLastApply(last LastApply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before, _ := json.Marshal(r.contents.LastApply)
	after, _ := json.Marshal(last)
	if string(before) != string(after) {
		r.contents.LastApply = last
		r.headerChanged()
	}
}

// Place is where the deployment lives.
func (r *Record) Place() Place { return r.contents.Place }

// FindByName returns the one record in the working folder whose deployment is called l.Name.
func (l Location) FindByName() (*Record, error) {
	var found *Record
	for _, r := range l.InFolder(".") {
		if r.contents.Name != l.Name {
			continue
		}
		if found != nil {
			return nil, fail.Invalidf("both %s and %s are of a deployment called %s",
				found.Location(), r.Location(), l.Name).
				WithHint("say which with -f or --state")
		}
		found = r
	}
	if found == nil {
		return nil, fail.Errorf(fail.NotFound, "no record in this folder is of a deployment called %s", l.Name).
			WithHint("name its template with -f, or the record with --state")
	}
	return found, nil
}
