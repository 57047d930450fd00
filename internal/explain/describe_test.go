package explain

import (
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func TestMostTopLevelPropertiesAreDescribedOffline(t *testing.T) {
	var all, explained, inEditor int
	for _, typ := range testenv.EveryType(t) {
		if typ.Origin != schema.Snapshot {
			continue
		}
		editor := EditorSchema(typ).Get("definitions").Get("ccctlProperties").Get("properties")
		described := withDescriptions(typ).Get("properties")
		for _, name := range editor.Keys() {
			all++
			if Summary(typ, document.Path{name}) != "" {
				explained++
			}
			if described.Get(name).Get("description") != nil {
				inEditor++
			}
		}
	}
	t.Logf("of %d properties, %d are described, and %d in an editor", all, explained, inEditor)
	if min(explained, inEditor)*100 < all*90 {
		t.Error("that is under 90%")
	}
}

func TestTheSpecFillsInBesideAnySchema(t *testing.T) {
	function := testenv.Schema(t, `{"typeName": "AWS::Lambda::Function",
		"definitions": {"Vpc": {"properties": {"SubnetIds": {"type": "array", "items": {"type": "string"}}}}},
		"properties": {"Role": {"description": "Its own."}, "VpcConfig": {"$ref": "#/definitions/Vpc"}}}`, schema.Folder)
	e, err := Explain(function, nil, true)
	if err != nil {
		t.Fatal(err)
	}
	role := e.Fields[0]
	if role.Description != "Its own." || !slices.Contains(role.RefersTo, Reference{"AWS::IAM::Role", "Arn"}) {
		t.Errorf("%+v", role)
	}
	if subnets := e.Fields[1].Fields[0]; !strings.Contains(subnets.Description, "subnet") {
		t.Errorf("%+v", subnets)
	}
	editor := EditorSchema(function)
	nested := editor.Find(document.Path{"definitions", "Vpc", "properties", "SubnetIds", "description"}).Scalar()
	own := editor.Find(document.Path{"properties", "Role", "description"}).Scalar()
	if !strings.Contains(nested, "subnet") || own != "Its own." {
		t.Errorf("an editor gets %q and %q", nested, own)
	}
}
