package sandbox

import (
	"cmp"
	"strconv"
	"strings"

	"ccctl/internal/document"
)

const parameterType = "AWS::SSM::Parameter"

type parameter struct {
	Name, Type, Value string
	Version           int
}

// getParameter is SSM's. It finds a parameter by name or ARN, with or without a version.
func getParameter(st *state, c *Call) (any, error) {
	var in struct {
		Name           string
		WithDecryption bool
	}
	if err := c.decodeBody(&in); err != nil {
		return nil, err
	}
	name := in.Name
	if _, rest, isARN := strings.Cut(name, ":parameter/"); isARN {
		name = rest
		if st.resource(parameterType, strings.Split(rest, ":")[0]) == nil {
			name = "/" + rest
		}
	}
	name, selector, _ := strings.Cut(name, ":")
	out := parameter{Name: name, Type: "String"}
	versions := st.parameterVersions(name)
	if len(versions) == 0 {
		return nil, exception("ParameterNotFound", "Parameter %s not found.", name)
	}
	out.Version = len(versions)
	if selector != "" {
		out.Version, _ = strconv.Atoi(selector) // a label names no version here
	}
	if out.Version < 1 || out.Version > len(versions) {
		return nil, exception("ParameterVersionNotFound", "Version %s of parameter %s not found.", selector, name)
	}
	out.Type = cmp.Or(st.resource(parameterType, name).properties().Get("Type").Scalar(), out.Type)
	out.Value = string(versions[out.Version-1])
	if out.Type == "SecureString" && !in.WithDecryption {
		out.Value = digest(name, out.Value)
	}
	return struct{ Parameter parameter }{out}, nil
}

// parameterVersions is empty for a parameter that does not exist.
func (st *state) parameterVersions(name string) [][]byte {
	r := st.resource(parameterType, name)
	if r != nil {
		return withVersion(r.Versions, r.Properties.Get("Value")) // an earlier release kept no versions
	}
	if value, ok := publicParameter(st.region, name); ok {
		return [][]byte{[]byte(value)}
	}
	return nil
}

// publicParameter makes up a value for a name that AWS or the CDK would have put in an account.
func publicParameter(region, name string) (value string, ok bool) {
	if strings.HasPrefix(name, "/cdk-bootstrap/") && strings.HasSuffix(name, "/version") {
		return "30", true
	}
	if !strings.HasPrefix(name, "/aws/service/") {
		return "", false
	}
	imageID := "ami-0" + digest(region, name)[:16]
	if strings.HasSuffix(name, "/recommended") {
		return document.NewObject(document.Field{Key: "image_id", Value: document.NewString(imageID)}).JSON(), true
	}
	return imageID, true
}
