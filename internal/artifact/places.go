package artifact

import (
	_ "embed"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"ccctl/internal/document"
)

//go:embed places.yaml
var placesData []byte

// contentKind says what is made of a path. places.yaml describes each.
type contentKind string

const (
	plainFile      contentKind = "file"
	bundle         contentKind = "bundle"
	zipped         contentKind = "zip"
	nestedTemplate contentKind = "template"
)

// place is an entry of places.yaml.
type place struct {
	Type, Paths string
	Content     contentKind
	Text        string
	Fields      struct {
		Bucket, Key, Version string
		BucketARN            string `yaml:"bucketARN"`
	}
}

// places is parsed on first use, and keyed by the full type name. A test keeps the file valid.
var places = sync.OnceValue(func() map[string][]place {
	var groups []struct{ Places []place }
	if err := yaml.Unmarshal(placesData, &groups); err != nil {
		panic(err)
	}
	byType := map[string][]place{}
	for _, group := range groups {
		for _, p := range group.Places {
			byType["AWS::"+p.Type] = append(byType["AWS::"+p.Type], p)
		}
	}
	return byType
})

func (p place) paths() []document.Path {
	var paths []document.Path
	for dotted := range strings.FieldsSeq(p.Paths) {
		paths = append(paths, strings.Split(dotted, "."))
	}
	return paths
}

// object is an address in S3.
type object struct{ bucket, key, version string }

// value is how the property names an object.
func (p place) value(o object, target Target) *document.Node {
	switch p.Text {
	case "s3":
		return document.NewString("s3://" + o.bucket + "/" + o.key)
	case "https":
		return document.NewString("https://" + target.Host + "/" + o.bucket + "/" + o.key)
	}
	value := document.NewObject()
	set := func(member, text string) {
		if member != "" && text != "" {
			value.Set(member, document.NewString(text))
		}
	}
	set(p.Fields.Bucket, o.bucket)
	set(p.Fields.BucketARN, "arn:"+target.Partition+":s3:::"+o.bucket)
	set(p.Fields.Key, o.key)
	set(p.Fields.Version, o.version)
	return value
}

// textsAt lists the texts that are written at a path, in both branches of each Fn::If on the way.
func textsAt(n *document.Node, path document.Path) []*document.Node {
	if name, arg, ok := n.Function(); ok && name == "Fn::If" && len(arg.Elements()) == 3 {
		return append(textsAt(arg.Items[1], path), textsAt(arg.Items[2], path)...)
	}
	switch {
	case n == nil:
		return nil
	case len(path) > 0:
		return textsAt(n.Get(path[0]), path[1:])
	case n.Is(document.String):
		return []*document.Node{n}
	}
	return nil
}
