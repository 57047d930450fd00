package enginetest

import (
	"fmt"
	"strings"
)

// Thing is a type whose identifier AWS invents.
const Thing = "Test::Shop::Thing"

const thingSchema = `{
  "typeName": "Test::Shop::Thing",
  "properties": {
    "Id": {"type": "string"}, "LatestVersion": {"type": "string"}, "Parent": {"type": "string"},
    "Note": {"type": "string", "maxLength": 60}, "Size": {"type": "integer"},
    "Password": {"type": "string"}, "Seed": {"type": "string"},
    "Settings": {"type": "array", "items": {"type": "object",
      "properties": {"Name": {"type": "string"}, "Value": {"type": "string"}}}}
  },
  "additionalProperties": false,
  "primaryIdentifier": ["/properties/Id"],
  "readOnlyProperties": ["/properties/Id", "/properties/LatestVersion"],
  "createOnlyProperties": ["/properties/Parent", "/properties/Seed"],
  "writeOnlyProperties": ["/properties/Password", "/properties/Seed"],
  "handlers": {"create": {}, "read": {}, "update": {}, "delete": {}, "list": {}}
}`

// Things writes a template of things, each given as "Name: {properties}".
func Things(resources ...string) string {
	text := "Parameters: {Secret: {Type: String, NoEcho: true, Default: unset-secret}}\nResources:\n"
	for _, r := range resources {
		name, properties, _ := strings.Cut(r, ": ")
		text += fmt.Sprintf("  %s: {Type: Test::Shop::Thing, Properties: %s}\n", name, properties)
	}
	if len(resources) == 0 {
		text += "  {}"
	}
	return text
}
