package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// The operations that the sandbox serves.
const (
	OpCreate       = "CreateResource"
	OpGet          = "GetResource"
	OpUpdate       = "UpdateResource"
	OpDelete       = "DeleteResource"
	OpList         = "ListResources"
	OpStatus       = "GetResourceRequestStatus"
	OpCancel       = "CancelResourceRequest"
	OpRequests     = "ListResourceRequests"
	OpDescribeType = "DescribeType"
	OpIdentity     = "GetCallerIdentity"
)

func cloudControlOperations() []string {
	return []string{OpCreate, OpGet, OpUpdate, OpDelete, OpList, OpStatus, OpCancel, OpRequests}
}

func isCloudControl(operation string) bool {
	return slices.Contains(cloudControlOperations(), operation)
}

const (
	maxDocument   = 262144
	maxIdentifier = 1024
)

// Call is one call as it came over the wire. A field that was not sent is empty.
type Call struct {
	Operation string `json:"-"`
	Region    string `json:"-"`

	TypeName, TypeVersionID, RoleARN string
	Identifier                       string
	DesiredState, PatchDocument      string
	ClientToken, RequestToken        string
	ResourceModel, NextToken         string
	MaxResults                       *int
	Filter                           RequestFilter `json:"ResourceRequestStatusFilter"`

	query bool            // the call uses the query protocol, as STS and CloudFormation do
	sent  map[string]bool // the members that were given, even as ""

	// These are set for a call to another service, which lookups lists.
	lookup lookup
	form   url.Values // its input in the query protocol
	body   []byte     // its input in the JSON protocol
}

// RequestFilter is the filter of ListResourceRequests.
type RequestFilter struct{ Operations, OperationStatuses []string }

func (c *Call) readJSON(body []byte) error {
	var members map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal(body, &members), json.Unmarshal(body, c)); err != nil {
		return exception("SerializationException", "The request body is not the JSON of a %s request", c.Operation)
	}
	c.sent = map[string]bool{}
	for name, value := range members {
		c.sent[name] = string(value) != "null"
	}
	return nil
}

// member holds one string member of a call, with the service model's constraints on it.
type member struct {
	name, value          string
	minLength, maxLength int
	pattern              string
	requiredBy           []string // operations
}

const (
	tokenPattern   = `[-A-Za-z0-9+/=]+`
	typePattern    = `[A-Za-z0-9]{2,64}::[A-Za-z0-9]{2,64}::[A-Za-z0-9]{2,64}`
	versionPattern = `[A-Za-z0-9-]+`
	rolePattern    = `arn:.+:iam::[0-9]{12}:role/.+`
	linePattern    = `.+`
)

var memberPatterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	all := map[string]*regexp.Regexp{}
	for _, p := range []string{tokenPattern, typePattern, versionPattern, rolePattern, linePattern} {
		all[p] = regexp.MustCompile("^" + p + "$")
	}
	return all
})

func (c *Call) members() []member {
	nextToken := member{"NextToken", c.NextToken, 1, 4096, linePattern, nil}
	if c.Operation == OpRequests {
		nextToken.maxLength = 2048
		nextToken.pattern = tokenPattern
	}
	return []member{
		{"TypeName", c.TypeName, 10, 196, typePattern, []string{OpCreate, OpGet, OpUpdate, OpDelete, OpList}},
		{"TypeVersionId", c.TypeVersionID, 1, 128, versionPattern, nil},
		{"RoleArn", c.RoleARN, 20, 2048, rolePattern, nil},
		{"Identifier", c.Identifier, 1, maxIdentifier, linePattern, []string{OpGet, OpUpdate, OpDelete}},
		{"DesiredState", c.DesiredState, 1, maxDocument, "", []string{OpCreate}},
		{"PatchDocument", c.PatchDocument, 1, maxDocument, "", []string{OpUpdate}},
		{"ResourceModel", c.ResourceModel, 1, maxDocument, "", nil},
		{"ClientToken", c.ClientToken, 1, 128, tokenPattern, nil},
		{"RequestToken", c.RequestToken, 1, 128, tokenPattern, []string{OpStatus, OpCancel}},
		nextToken,
	}
}

// violatedConstraint names the constraint that the member does not meet, or is empty.
func (m member) violatedConstraint() string {
	switch length := utf8.RuneCountInString(m.value); {
	case length < m.minLength:
		return fmt.Sprint("have length greater than or equal to ", m.minLength)
	case length > m.maxLength:
		return fmt.Sprint("have length less than or equal to ", m.maxLength)
	case m.pattern != "" && !memberPatterns()[m.pattern].MatchString(m.value):
		return "satisfy regular expression pattern: " + m.pattern
	}
	return ""
}

// check applies the service model's constraints, which the SDK does not.
func (c *Call) check() error {
	if !isCloudControl(c.Operation) {
		return nil
	}
	var problems []string
	report := func(name, constraint string) {
		problems = append(problems, fmt.Sprintf("Value at '%s' failed to satisfy constraint: Member must %s",
			strings.ToLower(name[:1])+name[1:], constraint))
	}
	for _, m := range c.members() {
		if !c.sent[m.name] && slices.Contains(m.requiredBy, c.Operation) {
			report(m.name, "not be null")
		} else if constraint := m.violatedConstraint(); c.sent[m.name] && constraint != "" {
			report(m.name, constraint)
		}
	}
	if c.MaxResults != nil && (*c.MaxResults < 1 || *c.MaxResults > 100) {
		report("MaxResults", "have value between 1 and 100")
	}
	checkEnum := func(name string, given []string, allowed ...string) {
		if slices.ContainsFunc(given, func(v string) bool { return !slices.Contains(allowed, v) }) {
			report("ResourceRequestStatusFilter."+name, "satisfy enum value set: ["+strings.Join(allowed, ", ")+"]")
		}
	}
	checkEnum("operations", c.Filter.Operations, "CREATE", "DELETE", "UPDATE")
	checkEnum("operationStatuses", c.Filter.OperationStatuses,
		pending, inProgress, success, failed, cancelInProgress, cancelComplete)
	switch len(problems) {
	case 0:
		return nil
	case 1:
		return invalid("1 validation error detected: %s", problems[0])
	}
	return invalid("%d validation errors detected: %s", len(problems), strings.Join(problems, "; "))
}
