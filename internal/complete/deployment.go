package complete

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/record"
	"ccctl/internal/source"
)

// Deployment is what a half-written command line says of one. File is nil if it could not be read.
type Deployment struct {
	File     *document.Node
	Location record.Location
}

// Parameters completes KEY=, and then the values that the template allows.
func (d Deployment) Parameters(typed string) []string {
	parameters := d.File.Get("Parameters")
	key, _, hasValue := strings.Cut(typed, "=")
	var words []string
	if !hasValue {
		for _, name := range parameters.Keys() {
			words = append(words, name+"=")
		}
	} else if noEcho := parameters.Get(key).Get("NoEcho"); noEcho == nil || noEcho.Scalar() == "false" {
		for _, value := range parameters.Get(key).Get("AllowedValues").Texts() {
			words = append(words, key+"="+value)
		}
	}
	return Words(words, typed)
}

// Resources completes the names of the file's resources.
func (d Deployment) Resources(typed string) []string {
	if d.File.Get("Type") != nil {
		return Words([]string{source.SingleName}, typed)
	}
	return Words(d.File.Get("Resources").Keys(), typed)
}

// Recorded completes the names in the record. One in S3 is not fetched.
func (d Deployment) Recorded(typed string) []string {
	if strings.HasPrefix(d.Location.State, "s3://") {
		return d.Resources(typed)
	}
	store, err := d.Location.Store()
	if err != nil {
		return nil
	}
	rec, err := record.Read(store)
	if err != nil {
		return nil
	}
	return Words(rec.Names(), typed)
}

// Names completes the names of the deployments whose records lie beside the file, or in the working folder.
func (d Deployment) Names(typed string) []string {
	file := d.Location.File
	var names []string
	for _, rec := range d.Location.InFolder(filepath.Dir(cmp.Or(file, "."))) {
		if file == "" || strings.HasPrefix(filepath.Base(rec.Location()), filepath.Base(file)+".") {
			names = append(names, rec.Place().Name)
		}
	}
	slices.Sort(names)
	return Words(slices.Compact(names), typed)
}
