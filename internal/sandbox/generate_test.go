package sandbox_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/invent"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func TestServicesOfOneClusterHaveTheirOwnARNs(t *testing.T) {
	const (
		service = "AWS::ECS::Service"
		ecs     = "arn:aws:ecs:us-east-1:123456789012:"
	)
	c := connect(t, service, sandbox.Options{})
	wantEqual(t, c.make(service, `{"ServiceName":"a","Cluster":"shop"}`), ecs+"service/shop/a|shop")
	wantEqual(t, c.make(service, `{"ServiceName":"b","Cluster":"shop"}`), ecs+"service/shop/b|shop")
	const sameByARN = `{"ServiceName":"a","Cluster":"` + ecs + `cluster/shop"}`
	wantPrefix(t, c.tryCreate(service, sameByARN), "FAILED AlreadyExists")
	c.mustSucceed(c.delete(ecs + "service/shop/a|shop"))
	c.make(service, sameByARN)
}

func TestRevisionsCountUpAndAreNotUsedAgain(t *testing.T) {
	const (
		definition = "AWS::ECS::TaskDefinition"
		prefix     = "arn:aws:ecs:us-east-1:123456789012:task-definition/"
	)
	c := connect(t, definition, sandbox.Options{})
	c.mustSucceed(c.delete(c.make(definition, `{"Family":"web"}`)))
	c.seed(prefix+"web:3", `{}`)
	wantEqual(t, c.make(definition, `{"Family":"web"}`), prefix+"web:2")
	wantEqual(t, c.make(definition, `{"Family":"jobs"}`), prefix+"jobs:1")
	wantEqual(t, c.make(definition, `{"Family":"web"}`), prefix+"web:4")

	c.make("AWS::Lambda::Version", `{"FunctionName":"f"}`)
	id := c.make("AWS::Lambda::Version", `{"FunctionName":"arn:aws:lambda:us-east-1:123456789012:function:f"}`)
	wantEqual(t, id+c.property("AWS::Lambda::Version", id, "Version"), `arn:aws:lambda:us-east-1:123456789012:function:f:2"2"`)
}

// TestResourcesThatDifferGetTheirOwnARNs seeds each type with one resource, and then with others that
// differ from it in a single name or part of the identifier. None may get an identifier or an ARN that is taken.
func TestResourcesThatDifferGetTheirOwnARNs(t *testing.T) {
	types := testenv.AWSTypes(t)
	server := sandbox.New(sandbox.Options{Schemas: schemasFrom(types)})
	for _, name := range slices.Sorted(maps.Keys(types)) {
		typ := types[name]
		generator := invent.New(typ)
		variants := variantsOf(typ, generator)
		if typ.Lacks(schema.Create) || len(variants) < 2 {
			continue
		}
		c := connect(t, name, sandbox.Options{})
		c.server = server
		for _, properties := range variants {
			c.seed("", properties.JSON())
		}
		made, _ := server.Resources(region, name)
		arns := map[string]bool{}
		for _, r := range made {
			if arn := generator.ARN(r.Properties); arn != "" && arns[arn] {
				t.Errorf("%s: two have the ARN %s", name, arn)
			} else {
				arns[arn] = true
			}
		}
		if len(made) != len(variants) {
			t.Errorf("%s: %d resources got %d identifiers", name, len(variants), len(made))
		}
	}
}

// variantsOf gives a resource, and one more for each input that identifies it, with only that one changed.
func variantsOf(typ *schema.Type, generator *invent.Generator) []*document.Node {
	var inputs []string
	generated := false
	for _, p := range typ.Identifier {
		generated = generated || typ.ReadOnly.Covers(p)
		if len(p) == 1 && !typ.ReadOnly.Has(p) {
			inputs = append(inputs, p[0])
		}
	}
	for _, name := range generator.Own("name") {
		takesAnyValue := !slices.ContainsFunc(typ.Identifier, func(p document.Path) bool {
			return len(typ.Root().At(p).Enum()) > 0 || strings.HasSuffix(p[0], "AccountId")
		})
		if generated && takesAnyValue && !typ.ReadOnly.Has(document.Path{name}) && !slices.Contains(inputs, name) {
			inputs = append(inputs, name)
		}
	}
	first := document.NewObject()
	for _, name := range inputs {
		first.Set(name, document.NewString("first"))
	}
	variants := []*document.Node{first}
	for _, name := range inputs {
		other := first.Clone()
		other.Set(name, document.NewString("other"))
		variants = append(variants, other)
	}
	return variants
}
