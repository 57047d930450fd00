package plan

import (
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// widget is a made-up schema with one property of each kind that the planner tells apart.
const widget = `
typeName: AWS::Test::Widget
definitions:
  Text: &text {type: string}
  Texts: &texts {type: array, items: *text}
properties:
  Arn: *text
  Name: *text
  Zone: *text
  Class: *text
  Note: *text
  Role: *text
  Domain: *text
  Key: *text
  Broken: *text
  Password: *text
  Seed: *text
  Hint: *text
  Size: {type: integer}
  Mode: {type: string, enum: [FAST, SLOW]}
  Layers: *texts
  Peers: {type: array, insertionOrder: false, minItems: 1, items: *text}
  Labels: {type: object, additionalProperties: *text}
  Marker: {type: object, additionalProperties: false}
  Body: {type: [object, string]}
  Part: {type: object, properties: {Id: *text, Made: *text, Size: {type: integer}, Token: *text}}
  Rules:
    type: array
    items: {type: object, properties: {Id: *text, Days: {type: integer}, State: *text, Secret: *text}}
  Grants:
    type: array
    insertionOrder: false
    items: {type: object, properties: {Who: *text, Read: {type: boolean}, Write: {type: boolean}}}
  Steps:
    type: array
    items: {type: object, properties: {Run: *text, Retries: {type: integer}}}
  Settings:
    type: array
    arrayType: AttributeList
    items: &pair {type: object, properties: {Key: *text, Value: *text}}
  Source:
    type: object
    properties: {Bucket: *text, Url: *text, Depth: {type: integer}}
    oneOf: [{required: [Bucket]}, {required: [Url]}]
  Extra: {type: object, properties: {Tags: {type: object}}}
  Tags: {type: array, items: *pair}
primaryIdentifier: [/properties/Name]
readOnlyProperties: [/properties/Arn, /properties/Part/Made]
createOnlyProperties: [/properties/Name, /properties/Zone, /properties/Seed, /properties/Part/Id]
conditionalCreateOnlyProperties: [/properties/Class, /properties/Hint]
writeOnlyProperties: [/properties/Password, /properties/Seed, /properties/Hint, /properties/Part/Token, /properties/Rules/*/Secret]
propertyTransform:
  /properties/Domain: '$lowercase(Domain) $OR $join([Domain, "."])'
  /properties/Key: '$join(["arn:aws[-a-z]*:key/", Key])'
  /properties/Broken: '$nonsense(Broken'
handlers: {create: {}, read: {}, update: {}, delete: {}}
`

func widgetType(t *testing.T, origin schema.Origin, edits ...string) *schema.Type {
	t.Helper()
	return testenv.Schema(t, testenv.Doc(t, strings.NewReplacer(edits...).Replace(widget)).JSON(), origin)
}

// widgetInput reads two YAML objects without their braces. The text UNKNOWN is a value not yet known.
func widgetInput(t *testing.T, live, desired string) Input {
	t.Helper()
	typ := widgetType(t, schema.Folder)
	in := testInput(typ, testenv.Doc(t, "{"+live+"}"), typed(typ, testenv.Doc(t, "{"+desired+"}")))
	for _, n := range scalars(in.Desired) {
		if n.Text == "UNKNOWN" {
			*n = document.Node{Kind: document.Unknown}
		}
	}
	return in
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s\n got %s\nwant %s", what, got, want)
	}
}

func bare(text string) string { return strings.ReplaceAll(text, `"`, "") }
