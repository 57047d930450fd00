package validate

import (
	"errors"
	"net/url"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"ccctl/internal/document"
	"ccctl/internal/javaregex"
)

// patterns is the extension that implements pattern and patternProperties, since
// the library reads them as Go's dialect and they are written in Java's.
type patterns struct {
	checker *checker
	sub     *document.Node
}

func (p patterns) Validate(ctx jsonschema.ValidationContext, v any) error {
	switch v := v.(type) {
	case string:
		pattern := p.sub.Get("pattern")
		if pattern == nil {
			return nil
		}
		found, err := p.find(pattern.Text, v)
		if err != nil {
			return ctx.Error(notChecked, "%v", err)
		}
		if !found {
			return ctx.Error("pattern", "no match")
		}
	case map[string]any:
		if p.sub.Get("patternProperties") == nil {
			return nil
		}
		var errs []error
		for key, value := range v {
			errs = append(errs, p.member(ctx, key, value)...)
		}
		if errs != nil {
			return jsonschema.ValidationError{}.Group(ctx.Error("", ""), errs...)
		}
	}
	return nil
}

func (p patterns) member(ctx jsonschema.ValidationContext, key string, value any) (errs []error) {
	check := func(s *jsonschema.Schema) {
		location := url.PathEscape(document.Path{key}.Pointer()[1:])
		if err := ctx.Validate(s, "", value, location); err != nil {
			errs = append(errs, err)
		}
	}
	known := p.sub.Get("properties").Get(key) != nil
	for _, f := range p.sub.Get("patternProperties").Fields {
		found, err := p.find(f.Key, unescapeKey(key))
		if err != nil {
			errs = append(errs, ctx.Error(notChecked, "%v", err))
		} else if found {
			check(p.checker.link(f.Value))
		}
		known = known || found || err != nil
	}
	others := p.checker.additionalMembers(p.sub)
	if !known && others != nil {
		check(others)
	}
	return errs
}

// find gives a pattern only one chance to time out, so that a long list cannot multiply the wait.
func (p patterns) find(pattern, text string) (bool, error) {
	if p.checker.timedOut[pattern] {
		return false, javaregex.ErrTimeout
	}
	found, err := javaregex.Find(pattern, text)
	if errors.Is(err, javaregex.ErrTimeout) {
		p.checker.timedOut[pattern] = true
	}
	return found, err
}
