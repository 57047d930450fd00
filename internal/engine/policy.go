package engine

import (
	"context"
	"slices"

	"ccctl/internal/artifact"
	"ccctl/internal/catalog"
	"ccctl/internal/export"
	"ccctl/internal/fail"
	"ccctl/internal/iampolicy"
	"ccctl/internal/inventory"
	"ccctl/internal/quirks"
	"ccctl/internal/record"
	"ccctl/internal/record/s3store"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// Policy is the arguments of policy.
type Policy struct {
	// Types are names and globs, and Paths are files and folders.
	Types, Paths []string
	// Operations is nil for all of them.
	Operations []schema.Operation
	// State and S3Bucket are the --state and --s3-bucket of the runs to allow, or "".
	State, S3Bucket string
	// Imports are their --import.
	Imports []string
	// Cascade adds the types that delete --cascade takes along.
	Cascade bool
}

// Policy returns the IAM policy for every call that the commands for some operations make. It makes none itself.
func (e Engine) Policy(ctx context.Context, p Policy) (iampolicy.Document, error) {
	usage, err := e.usage(ctx, p)
	if err != nil {
		return iampolicy.Document{}, err
	}
	types := usage.Types
	if p.Cascade {
		types = slices.Concat(types, e.relatedTypes(ctx, types, quirks.AttachedTypes))
	}
	if err := e.Loader.Events.Report(iampolicy.Gaps(types, p.Operations)); err != nil {
		return iampolicy.Document{}, err
	}
	if p.Operations == nil {
		p.Operations = schema.AllOperations()
	}
	other, err := p.otherCalls(usage)
	if err != nil {
		return iampolicy.Document{}, err
	}
	fromSnapshot := func(t *schema.Type) bool { return t.Origin == schema.Snapshot && t.HandlersKnown() }
	if slices.ContainsFunc(types, fromSnapshot) {
		e.Loader.Events.Notef("handlers may need more than the built-in schemas say; " +
			"ccctl schema update brings today's permissions")
	}
	return iampolicy.For(iampolicy.Needs{
		Types: types, Operations: p.Operations, Parents: e.parents(), Other: other,
		Spares: e.relatedTypes(ctx, types, export.SpareTypes),
	}), nil
}

// relatedTypes loads the types that namesFor gives for each, and leaves out one that it cannot load.
func (e Engine) relatedTypes(ctx context.Context, types []*schema.Type, namesFor func(string) []string) []*schema.Type {
	var related []*schema.Type
	for _, t := range types {
		for _, name := range namesFor(t.Name) {
			if other, err := e.Loader.Types.Get(ctx, name, catalog.Cached); err == nil {
				related = append(related, other)
			}
		}
	}
	return related
}

// otherCalls allows the calls that go to services other than Cloud Control.
func (p Policy) otherCalls(usage source.Usage) ([]iampolicy.Statement, error) {
	statements := []iampolicy.Statement{iampolicy.Lookups(usage.Outside, p.Operations)}
	for i, location := range p.Imports {
		if !record.IsURL(location) {
			continue
		}
		bucket, key, err := s3store.ParseURL(location)
		if err != nil {
			return nil, err
		}
		statements = append(statements, iampolicy.Import(i+1, bucket, key)...)
	}
	if record.IsURL(p.State) {
		bucket, key, err := s3store.ParseURL(p.State)
		if err != nil {
			return nil, err
		}
		statements = append(statements, iampolicy.Record(bucket, key, p.Operations)...)
	}
	if p.S3Bucket != "" {
		target, err := artifact.ParseTarget(p.S3Bucket)
		if err != nil {
			return nil, err
		}
		if iampolicy.Writes(p.Operations) {
			statements = append(statements, iampolicy.Uploads(target.Bucket, target.Prefix))
		}
	}
	return statements, nil
}

// parents gives the types that list goes through to reach a type, the nearest first.
func (e Engine) parents() func(*schema.Type) []*schema.Type {
	siblings := e.siblings()
	return func(t *schema.Type) []*schema.Type {
		var types []*schema.Type
		parent, _ := inventory.FindParent(t, nil, siblings) // with none to be found, the user gives --model
		for ; parent != nil; parent = parent.Parent {
			types = append(types, parent.Type)
		}
		return types
	}
}

// usage is what the files use, with the types that are named.
func (e Engine) usage(ctx context.Context, p Policy) (source.Usage, error) {
	var types []*schema.Type
	for _, arg := range p.Types {
		found, err := e.supportedTypes(ctx, arg)
		if err != nil {
			return source.Usage{}, err
		}
		types = append(types, found...)
	}
	var bare *schema.Type // one TYPE also covers bare properties
	folders := e.Loader
	if len(types) == 1 {
		bare = types[0]
		folders.TypeName = bare.Name
	}
	files, err := folders.ParseAll(ctx, p.Paths)
	if err != nil {
		return source.Usage{}, err
	}
	used, err := e.Loader.UsageOf(ctx, files, bare)
	used.Types = append(types, used.Types...)
	return used, err
}

// supportedTypes loads the type that is named, or every supported one that a glob covers.
func (e Engine) supportedTypes(ctx context.Context, arg string) ([]*schema.Type, error) {
	if !catalog.IsGlob(arg) {
		t, err := e.Loader.Types.Get(ctx, arg, catalog.Cached)
		return []*schema.Type{t}, err
	}
	matches, err := e.Loader.Types.Matching(arg)
	if err == nil && len(matches) == 0 {
		return nil, fail.Invalidf("no type matches %q", arg)
	}
	return slices.DeleteFunc(matches, (*schema.Type).Unsupported), err
}
