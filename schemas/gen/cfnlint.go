package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/schemasrc"
)

// cfnLintIndex maps type names to files in cfn-lint's data/schemas folder.
const cfnLintIndex = "providers/us_east_1.py"

func isCfnLint(source string) bool {
	_, err := os.Stat(filepath.Join(source, cfnLintIndex))
	return err == nil
}

func readCfnLint(files fs.FS) (*schemasrc.Set, error) {
	index, err := fs.ReadFile(files, cfnLintIndex)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, match := range regexp.MustCompile(`"\w+::\w+::\w+": "(\w+)"`).FindAllSubmatch(index, -1) {
		names = append(names, "resources/"+string(match[1])+".json")
	}
	set, err := schemasrc.ReadFiles(files, names)
	if err != nil {
		return nil, err
	}
	// This patch cuts a type down to what a template may say, and does not record
	// what it took out. Such a type is left to the next source.
	set.Types = slices.DeleteFunc(set.Types, func(t *schema.Type) bool {
		_, err := fs.Stat(files, patchFolder("providers", t)+"/ccapi.json")
		return err == nil
	})
	for _, t := range set.Types {
		for _, kind := range []string{"extensions", "providers"} { // the reverse of cfn-lint's order
			if err := undoPatches(files, patchFolder(kind, t), t.Document); err != nil {
				return nil, err
			}
		}
	}
	return set, nil
}

func patchFolder(kind string, t *schema.Type) string {
	return "patches/" + kind + "/all/" + strings.ToLower(strings.ReplaceAll(t.Name, "::", "_"))
}

// undoPatches takes cfn-lint's own edits out of a schema, as far as its patch
// files tell what was there. They add limits that Cloud Control does not check.
func undoPatches(files fs.FS, folder string, doc *document.Node) error {
	names, err := fs.Glob(files, folder+"/*.json")
	if err != nil {
		return err
	}
	for _, name := range slices.Backward(names) {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		patch, err := document.ParseJSON(string(text))
		if err != nil {
			return err
		}
		for i := range slices.Backward(patch.Items) {
			undo(doc, patch.Items[i], patch.Items[:i])
		}
	}
	return nil
}

func undo(doc, op *document.Node, earlier []*document.Node) {
	p, err := document.ParsePointer(op.Get("path").Scalar())
	if err != nil || len(p) == 0 {
		return
	}
	if op.Get("op").Scalar() == "remove" {
		restoreMember(doc, p)
		return
	}
	parent := doc.Find(p[:len(p)-1])
	key := p[len(p)-1]
	if !parent.Is(document.Object) || !document.Equal(parent.Get(key), op.Get("value")) {
		return // the patch did not apply
	}
	// A test of the same place holds the value that the operation replaced.
	tested := slices.IndexFunc(earlier, func(e *document.Node) bool {
		return e.Get("op").Scalar() == "test" && document.Equal(e.Get("path"), op.Get("path"))
	})
	switch action := op.Get("op").Scalar(); {
	case action != "test" && tested >= 0:
		parent.Set(key, earlier[tested].Get("value"))
	case action == "add" && isLimit(key):
		parent.Delete(key)
	}
}

// restoreMember puts back a property that a patch removed from a definition. The patch does
// not say what it held, so it gets the definition of the same name, or else allows anything.
func restoreMember(doc *document.Node, p document.Path) {
	if len(p) != 4 || p[0] != "definitions" || p[2] != "properties" {
		return
	}
	members := doc.Find(p[:3])
	name := p[3]
	if !members.Is(document.Object) || members.Get(name) != nil {
		return
	}
	member := document.NewObject()
	if doc.Get("definitions").Get(name) != nil {
		member.Set("$ref", document.NewString("#/definitions/"+name))
	}
	members.Set(name, member)
}

func isLimit(keyword string) bool {
	return slices.Contains(strings.Fields(`enum pattern format minLength maxLength minimum maximum
		minItems maxItems uniqueItems dependencies allOf anyOf oneOf`), keyword)
}
