package cloud

import (
	"context"
	"net/url"
	"strings"

	"ccctl/internal/fail"
)

// TypeSchema is the registry's entry for a type.
type TypeSchema struct {
	Schema []byte
	// Private is set for a type that only this account has in this form.
	Private bool
}

// DescribeType fetches a type's schema; the name must be spelt exactly. A type
// that the registry lacks gives CodeTypeNotFound. It gives up quickly, and once
// the registry has proved unusable it fails without another call.
func (c *Client) DescribeType(ctx context.Context, typeName string) (TypeSchema, error) {
	if down := c.registryDown.Load(); down != nil {
		return TypeSchema{}, down.clone()
	}
	spec := callSpec{name: "DescribeType", verb: "describe", typeName: typeName, policy: optionalPolicy}
	params := url.Values{"Type": {"RESOURCE"}, "TypeName": {typeName}, "VersionId": {c.opts.TypeVersion}}
	var out struct {
		Schema     string `xml:"DescribeTypeResult>Schema"`
		Visibility string `xml:"DescribeTypeResult>Visibility"`
	}
	e := c.callCloudFormation(ctx, spec, params, &out)
	if e == nil && out.Schema == "" {
		e = &Error{Kind: fail.Failed, Action: spec.action(), Message: "the answer holds no schema"}
	}
	if e == nil {
		private := out.Visibility == "PRIVATE" || !strings.HasPrefix(typeName, "AWS::")
		return TypeSchema{Schema: []byte(out.Schema), Private: private}, nil
	}
	if e.Code == "AccessDenied" {
		e.Hint = "allow cloudformation:DescribeType, or give schemas with --schema-dir"
	}
	aboutThisType := e.Code == CodeTypeNotFound || e.Code == "CFNRegistry" || e.Code == "ValidationError"
	if !aboutThisType && e.class != throttled && ctx.Err() == nil {
		c.registryDown.Store(e.clone())
	}
	return TypeSchema{}, e
}
