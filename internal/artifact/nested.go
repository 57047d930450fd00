package artifact

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccctl/internal/document"
)

// maxTemplateSize is the most that CloudFormation reads from S3.
const maxTemplateSize = 1 << 20

// jsonText is a nested template. It is sent as JSON, because Cloud Control reads a stack's template back as that.
type jsonText string

func (t jsonText) name() string { return fmt.Sprintf("%x.json", sha256.Sum256([]byte(t))) }

func (t jsonText) write(_ context.Context, w io.Writer) error {
	_, err := io.WriteString(w, string(t))
	return err
}

// loadTemplate rewrites a nested template's own paths first, so that its key changes with any file that it names.
func (p *Packer) loadTemplate(ctx context.Context, a *Artifact, path string, info fs.FileInfo) error {
	if isAmong(info, p.parents) {
		return fmt.Errorf("%s is nested in itself", path)
	}
	doc, err := readTemplate(path, info)
	if err != nil {
		return err
	}
	child := Packer{Target: p.Target, Dir: filepath.Dir(path), Skip: p.Skip}
	child.parents = append(slices.Clip(p.parents), info)
	a.Nested = append(child.Template(ctx, doc), child.includes(ctx, doc)...)
	keepMeaningInJSON(doc)
	text := doc.JSON()
	if len(text) > maxTemplateSize {
		return fmt.Errorf("%s is over CloudFormation's limit of 1 MiB", path)
	}
	a.content = jsonText(text)
	return nil
}

func readTemplate(path string, info fs.FileInfo) (*document.Node, error) {
	if info.Size() > document.MaxFileSize {
		return nil, fmt.Errorf("%s is over CloudFormation's limit of 1 MiB", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	docs, findings := document.Parse(path, data)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	if len(docs) != 1 || !docs[0].Get("Resources").Is(document.Object) {
		return nil, fmt.Errorf("%s is not a template with Resources", path)
	}
	return docs[0], nil
}

// includes rewrites the Location of each AWS::Include, which CloudFormation expands in a nested template.
func (p *Packer) includes(ctx context.Context, doc *document.Node) Set {
	var set Set
	location := document.Path{"Parameters", "Location"}
	doc.Walk(func(_ document.Path, n *document.Node) bool {
		if call := n.Get("Fn::Transform"); call.Get("Name").Scalar() == "AWS::Include" {
			for _, text := range textsAt(call, location) {
				set = append(set, p.rewrite(ctx, place{Content: plainFile, Text: "s3"}, location, text)...)
			}
		}
		return true
	})
	return set
}

// keepMeaningInJSON changes, in place, what CloudFormation would read otherwise in JSON than it does in YAML 1.1.
func keepMeaningInJSON(doc *document.Node) {
	doc.Walk(func(_ document.Path, n *document.Node) bool {
		attribute := n.Get("Fn::GetAtt")
		resource, name, dotted := strings.Cut(attribute.Scalar(), ".")
		switch {
		case dotted:
			*attribute = *document.NewList(document.NewString(resource), document.NewString(name))
		case n.Is(document.Number) && n.Raw != "" && n.Raw != document.CanonicalNumber(n.Text):
			*n = *document.NewString(n.Raw) // a version such as 1.10, or an account that starts with 0
		case slices.Contains([]string{"yes", "Yes", "YES", "on", "On", "ON"}, n.Raw):
			*n = *document.NewBool(true)
		case slices.Contains([]string{"no", "No", "NO", "off", "Off", "OFF"}, n.Raw):
			*n = *document.NewBool(false)
		}
		return true
	})
}
