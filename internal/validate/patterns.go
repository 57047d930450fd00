package validate

import (
	"errors"
	"net/url"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"ccctl/internal/document"
	"ccctl/internal/javaregex"
)

// patterns is the extension that serves pattern and patternProperties, since
// the library reads them as Go's dialect and they are written in Java's.
type patterns struct {
	checker *checker
	place   *document.Node
}

func (p patterns) Validate(ctx jsonschema.ValidationContext, v any) error {
	switch v := v.(type) {
	case string:
		if pattern := p.place.Get("pattern"); pattern != nil {
			if found, err := p.find(pattern.Text, v); err != nil {
				return ctx.Error(notChecked, "%v", err)
			} else if !found {
				return ctx.Error("pattern", "no match")
			}
		}
	case map[string]any:
		if p.place.Get("patternProperties") == nil {
			return nil
		}
		var faults []error
		for key, value := range v {
			faults = append(faults, p.member(ctx, key, value)...)
		}
		if faults != nil {
			return jsonschema.ValidationError{}.Group(ctx.Error("", ""), faults...)
		}
	}
	return nil
}

func (p patterns) member(ctx jsonschema.ValidationContext, key string, value any) (faults []error) {
	check := func(s *jsonschema.Schema) {
		if err := ctx.Validate(s, "", value, url.PathEscape(document.Path{key}.Pointer()[1:])); err != nil {
			faults = append(faults, err)
		}
	}
	known := p.place.Get("properties").Get(key) != nil
	for _, f := range p.place.Get("patternProperties").Fields {
		found, err := p.find(f.Key, realKey(key))
		if err != nil {
			faults = append(faults, ctx.Error(notChecked, "%v", err))
		} else if found {
			check(p.checker.link(f.Value))
		}
		known = known || found || err != nil
	}
	if others := p.checker.otherMembers(p.place); !known && others != nil {
		check(others)
	}
	return faults
}

// find gives a pattern only one chance to time out, so that a long list cannot multiply the wait.
func (p patterns) find(pattern, text string) (bool, error) {
	if p.checker.slow[pattern] {
		return false, javaregex.ErrTimeout
	}
	found, err := javaregex.Find(pattern, text)
	if errors.Is(err, javaregex.ErrTimeout) {
		p.checker.slow[pattern] = true
	}
	return found, err
}
