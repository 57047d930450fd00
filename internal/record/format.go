// Package record keeps the file in which apply remembers a deployment.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Version is the newest format that this build reads, and the one it writes.
// Version 2 only adds optional fields, so a record of version 1 is read as it is.
const Version = 2

// Place is where a deployment lives. A record is good for only one.
type Place struct {
	Name, Account, Region string
	// Endpoint is "" for AWS itself.
	Endpoint string
}

// Entry is what is remembered of one resource. The record shares its slices,
// maps and pointers with callers, so replace them and do not change them.
type Entry struct {
	Type string
	// Holds is the resource's type in the template, when Type is that of a stack that only holds it.
	Holds string `json:",omitempty"`
	// Identifier is "" until a create has been seen to end.
	Identifier string `json:",omitempty"`
	// Needs orders deletes, when the template no longer can.
	Needs  []string `json:",omitempty"`
	Retain bool     `json:",omitempty"`

	Sent Sent `json:",omitzero"`
	// Read is the resource as the last apply read it, masked as Sent is.
	Read      *document.Node `json:",omitempty"`
	Respelled []Respelling   `json:",omitempty"`
	Pending   *Pending       `json:",omitempty"`
	// Failure is set while the resource is what a failed create left.
	Failure *Failure `json:",omitempty"`
	// Adopted means that it existed before it joined the record, so Sent may not be all that it was given.
	Adopted bool `json:",omitempty"`
	// Snapshot means that its DeletionPolicy is Snapshot.
	Snapshot bool `json:",omitempty"`
	// Outside holds the values from outside the template that it was given, by name. Secrets are never there.
	Outside map[string]string `json:",omitempty"`
	// Secrets says, by pointer, which secure dynamic references it was given.
	Secrets map[string]SentSecret `json:",omitempty"`
	// NoEcho has, by property, a hash of the NoEcho values that it was given and that cannot be changed in place.
	NoEcho map[string]string `json:",omitempty"`
	// Replaced is set on a resource that waits to be deleted, as another takes its place.
	Replaced *Replaced `json:",omitempty"`
}

// SentSecret tells a rotated secret from an edited reference. It holds nothing of the secret's value.
type SentSecret struct {
	// Reference is the hash of the value that holds the secret, with its references unresolved.
	Reference string
	Version   string
}

// Replaced says whose place a resource had.
type Replaced struct {
	Name string
	// Retain means that its UpdateReplacePolicy keeps it.
	Retain bool `json:",omitempty"`
}

// Failure is how a create failed.
type Failure struct {
	RequestToken, Code string
	// Message is the service's, with secrets masked. It is "" if they were not known.
	Message string `json:",omitempty"`
	// NameTaken means that the message spoke of something that already exists.
	NameTaken bool `json:",omitempty"`
}

// Sent is a desired state, with the mask in place of each write-only or NoEcho value.
type Sent struct {
	Properties *document.Node `json:",omitempty"`
	// Hashes has the hash of each write-only value by its pointer, or "" where
	// it is not known which value AWS holds.
	Hashes map[string]string `json:",omitempty"`
}

// Respelling is a value that AWS gave back in another form than it was sent in.
// Sent and Read are JSON text, or "" for no value. Hash stands for both when they are secret.
type Respelling struct {
	Path       string
	Sent, Read string `json:",omitempty"`
	Hash       string `json:",omitempty"`
	// Doubted means that it may be someone else's change. It counts only once a write has failed to undo it.
	Doubted bool `json:",omitempty"`
}

// Pending is a write whose end has not been seen. It is saved before it is sent.
type Pending struct {
	Operation    string
	ClientToken  string
	RequestToken string `json:",omitempty"`
	Started      time.Time
	Sent         Sent `json:",omitzero"`
	// Before is what an update found, masked as Sent is.
	// A value that still reads so afterwards was not applied.
	Before *document.Node `json:",omitempty"`
}

type header struct {
	Version int
	Place
	Hashing   hashing
	LastApply LastApply `json:",omitzero"`
	// Digests spare an unchanged run from working out each of the entries' hashes.
	Digests []string `json:",omitempty"`
	// Journal is the ID of the journal that holds the later changes, while a run has one.
	Journal string `json:",omitempty"`
}

type contents struct {
	header
	Resources map[string]Entry

	storedVersion int
}

func newContents() contents {
	return contents{header: header{Version: Version, Hashing: newHashing()}, Resources: map[string]Entry{}}
}

var errNewer = errors.New("was written by a newer ccctl")

func decode(data []byte) (contents, error) {
	var c contents
	if !jsontext.Value(data).IsValid() { // which also refuses a repeated key, as a merge may leave
		return c, errors.New("it is not valid JSON")
	}
	var versioned struct{ Version int }
	if err := json.Unmarshal(data, &versioned); err != nil || versioned.Version < 1 {
		return c, errors.New("it has no Version, so it may not be a record at all")
	}
	if versioned.Version > Version {
		return c, fmt.Errorf("%w: it has version %d, and this one reads up to %d", errNewer, versioned.Version, Version)
	}
	if err := decodeStrictly(data, &c); err != nil {
		return c, err
	}
	c.storedVersion = c.Version
	c.Version = Version
	return c, c.check()
}

func decodeStrictly[T any](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (c contents) encode() ([]byte, error) {
	data, err := json.MarshalIndent(c, "", "  ")
	return append(data, '\n'), err
}

func (c contents) check() error {
	switch {
	case c.Resources == nil || c.Name == "" || c.Region == "":
		return errors.New("it lacks its Name, Region or Resources")
	case !c.Hashing.valid():
		return errors.New("its Hashing is not usable")
	}
	for name, e := range c.Resources {
		if !e.valid() {
			return fmt.Errorf("its entry for %q is incomplete", name)
		}
	}
	return nil
}

func (e Entry) valid() bool {
	p := e.Pending
	switch {
	case !schema.IsTypeName(e.Type), e.Sent.Properties != nil && !e.Sent.Properties.Is(document.Object):
		return false
	case p == nil:
		return e.Identifier != ""
	case p.ClientToken == "" || p.Started.IsZero():
		return false
	case p.Operation == "DELETE":
		return e.Identifier != ""
	case !p.Sent.Properties.Is(document.Object):
		return false
	case p.Operation == "UPDATE":
		return e.Identifier != "" && p.Before.Is(document.Object)
	}
	return p.Operation == "CREATE"
}
