package manifest

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// add reads one resource document, and keeps it unless it has an error.
func (m *Manifest) add(doc *document.Node, given *schema.Type) diag.List {
	problems := unknownKeys(doc)
	r := Resource{Name: doc.Get("Name").Scalar(), Region: doc.Get("Region").Scalar(), ReadIn: doc.Get("ReadIn").Scalar()}
	problems = append(problems, r.readType(doc.Get("Type"), given)...)
	problems = append(problems, r.readIdentifier(doc.Get("Identifier"))...)
	switch f := doc.Field("Properties"); {
	case f == nil:
		if !slices.ContainsFunc(problems, func(f diag.Finding) bool { return f.Suggestion == "Properties" }) {
			problems = diag.List{diag.Errorf(doc.At, "the resource has a Type but no Properties").
				WithHint("put its properties under Properties, or write Properties: {} for none")}
		}
	case !f.Value.Is(document.Object):
		problem := diag.Errorf(f.Value.At, "Properties is %s, and must be an object", describe(f.Value)).
			WithHint("indent the properties under it, or write Properties: {} for none")
		problems = append(problems, problem)
	default:
		r.Properties = f.Value
		r.At = f.At
	}
	if problems.Err() == nil {
		m.Resources = append(m.Resources, r)
	}
	return problems
}

func unknownKeys(doc *document.Node) diag.List {
	known := []string{"Type", "Properties", "Identifier", "Region", "ReadIn", "Name"}
	unused := slices.DeleteFunc(slices.Clone(known), func(key string) bool { return doc.Field(key) != nil })
	var problems diag.List
	for _, f := range doc.Fields {
		if slices.Contains(known, f.Key) {
			continue
		}
		problem := diag.Errorf(f.At, "unknown key %q: a resource has Type, Properties and Identifier", f.Key)
		if near, ok := diag.Nearest(f.Key, unused); ok {
			problem = problem.WithSuggestion(near)
		} else if slices.Contains(Attributes(), f.Key) {
			problem = problem.WithHint("%s only works in a template: put the resource under Resources", f.Key)
		} else {
			problem = problem.WithHint("if it is a property, indent it under Properties")
		}
		problems = append(problems, problem)
	}
	return problems
}

// Attributes lists the keys that a resource may have in a template.
func Attributes() []string {
	return []string{
		"Type", "Properties", "Condition", "DependsOn", "Metadata",
		"DeletionPolicy", "UpdateReplacePolicy", "CreationPolicy", "UpdatePolicy",
	}
}

func (r *Resource) readType(n *document.Node, given *schema.Type) diag.List {
	r.Type = n.Scalar()
	r.TypeAt = n.At
	switch {
	case !schema.IsTypeName(r.Type):
		problem := diag.Errorf(n.At, "Type must be a three-part type name such as AWS::S3::Bucket")
		if given != nil {
			problem = problem.WithSuggestion(given.Name)
		} else if full := "AWS::" + r.Type; schema.IsTypeName(full) {
			problem = problem.WithSuggestion(full)
		}
		return diag.List{problem}
	case given == nil:
	case strings.EqualFold(r.Type, given.Name):
		r.Type = given.Name
	default:
		return diag.List{diag.Errorf(n.At, "the file is for %s, but the command line says %s", r.Type, given.Name).
			WithHint("leave out TYPE, or correct one of the two")}
	}
	return nil
}

func (r *Resource) readIdentifier(n *document.Node) diag.List {
	if n == nil {
		return nil
	}
	name, _, isFunction := n.Function()
	switch {
	case isFunction:
		return diag.List{diag.Errorf(n.At, "%s is a CloudFormation function, which only works in a template", name)}
	case len(n.Members()) > 0:
		r.Identifier = n.JSON()
	case n.IsScalar() && n.Raw != "":
		r.Identifier = n.Raw
	case n.Scalar() != "":
		r.Identifier = n.Text
	case !n.Is(document.Null) || n.Blank:
		return diag.List{diag.Errorf(n.At, "Identifier must be text such as a|b, or an object of its parts").
			WithHint("give it a value, or remove the line")}
	}
	return nil
}
