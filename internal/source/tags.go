package source

import (
	"maps"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
)

// ParseTags reads the arguments of --tag.
func ParseTags(args []string) (map[string]string, error) {
	var tags map[string]string
	for _, arg := range args {
		key, value, found := strings.Cut(arg, "=")
		earlier, repeated := tags[key]
		switch {
		case !found || key == "":
			return nil, fail.Invalidf("--tag takes KEY=VALUE, not %q", arg)
		case strings.HasPrefix(strings.ToLower(key), "aws:"):
			return nil, fail.Invalidf("--tag %s: a key that starts with aws: belongs to AWS", key)
		case repeated && earlier != value:
			return nil, fail.Invalidf("--tag gives %s twice", key)
		case tags == nil:
			tags = map[string]string{}
		}
		tags[key] = value
	}
	return tags, nil
}

// TagsIn gives a resource's own tags, whether its type keeps a list or a map.
func TagsIn(t *schema.Type, properties *document.Node) map[string]string {
	tags := map[string]string{}
	path := t.OwnTagPath()
	if path == nil {
		return tags
	}
	key, value := t.Root().At(path).TagMembers()
	for _, item := range properties.Find(path).Elements() {
		tags[item.Get(key).Scalar()] = item.Get(value).Scalar()
	}
	for _, f := range properties.Find(path).Members() {
		tags[f.Key] = f.Value.Scalar()
	}
	return tags
}

// WithTags returns the resource with those of the tags that it does not set itself, if it can be tagged.
func (r Resource) WithTags(tags map[string]string) Resource {
	path := r.Type.OwnTagPath()
	if len(tags) == 0 || path == nil {
		return r
	}
	own := TagsIn(r.Type, r.Properties)
	shape := r.Type.Root().At(path)
	r.Properties = r.Properties.Clone()
	holder := r.Properties.Find(path)
	if holder == nil || holder.Is(document.Null) {
		holder = document.NewObject()
		if shape.Wants("array") {
			holder = document.NewList()
		}
		r.Properties.SetAt(path, holder)
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		_, overridden := own[key]
		switch {
		case overridden:
		case holder.Is(document.Object):
			holder.Set(key, document.NewString(tags[key]))
		case holder.Is(document.List):
			holder.Items = append(holder.Items, tagItem(shape, key, tags[key]))
		}
	}
	return r
}

func tagItem(list *schema.Shape, key, value string) *document.Node {
	keyName, valueName := list.TagMembers()
	item := document.NewObject()
	item.Set(keyName, document.NewString(key))
	item.Set(valueName, document.NewString(value))
	// CloudFormation passes a stack's tags on to what an Auto Scaling group launches.
	const propagate = "PropagateAtLaunch"
	if list.Item().Requires(propagate) {
		item.Set(propagate, document.NewBool(true))
	}
	return item
}
