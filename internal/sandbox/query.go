package sandbox

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// readQuery reads a call to CloudFormation, EC2 or STS, which is a form.
func (c *Call) readQuery(text string) error {
	form, _ := url.ParseQuery(text) // what does not parse is missed below
	c.Operation, c.TypeName = form.Get("Action"), form.Get("TypeName")
	if l, ok := lookups()[c.Operation]; ok && l.usesQuery() {
		c.lookup = l
		c.form = form
		return nil
	}
	switch {
	case c.Operation == OpIdentity:
		return nil
	case c.Operation != OpDescribeType:
		return exception("InvalidAction",
			"This is the ccctl sandbox. It serves Cloud Control, DescribeType, GetCallerIdentity, %s, not %q",
			strings.Join(lookupOperations(), ", "), c.Operation)
	}
	if _, name, found := strings.Cut(form.Get("Arn"), ":type/resource/"); found {
		name, _, _ = strings.Cut(name, "/")
		c.TypeName = strings.ReplaceAll(name, "-", "::")
	} else if form.Get("Type") != "RESOURCE" || c.TypeName == "" {
		return exception("CFNRegistryException", "Give either Arn, or Type RESOURCE and TypeName")
	}
	return nil
}

func queryBody(c *Call, requestID string, result any, e *apiError) []byte {
	operation := c.Operation
	var b bytes.Buffer
	element := func(name string, value any) {
		// Plain structs cannot fail.
		_ = xml.NewEncoder(&b).EncodeElement(value, xml.StartElement{Name: xml.Name{Local: name}})
	}
	if c.lookup.service == ec2Service { // its dialect has no element around the result, and another for errors
		if e == nil {
			element(operation+"Response", result)
			return b.Bytes()
		}
		element("Response", struct {
			Code    string `xml:"Errors>Error>Code"`
			Message string `xml:"Errors>Error>Message"`
		}{e.code, e.message})
		return b.Bytes()
	}
	if e != nil {
		type detail struct{ Type, Code, Message string }
		errorType := "Sender"
		if e.status >= http.StatusInternalServerError {
			errorType = "Receiver"
		}
		element("ErrorResponse", struct {
			Error     detail
			RequestID string `xml:"RequestId"`
		}{detail{errorType, e.code, e.message}, requestID})
		return b.Bytes()
	}
	namespace := "http://cloudformation.amazonaws.com/doc/2010-05-15/"
	if operation == OpIdentity || c.lookup.service == stsService {
		namespace = "https://sts.amazonaws.com/doc/2011-06-15/"
	}
	fmt.Fprintf(&b, "<%sResponse xmlns=%q>", operation, namespace)
	element(operation+"Result", result)
	fmt.Fprintf(&b, "<ResponseMetadata><RequestId>%s</RequestId></ResponseMetadata></%sResponse>", requestID, operation)
	return b.Bytes()
}

type identity struct {
	Arn, Account string
	UserID       string `xml:"UserId"`
}

func callerIdentity(c *Call) identity {
	return identity{Arn: callerARN(c.Region), Account: DefaultAccount, UserID: "sandbox"}
}

func callerARN(region string) string {
	return fmt.Sprintf("arn:%s:iam::%s:user/sandbox", partition(region), DefaultAccount)
}

func cloudFormationARN(region, account, resource string) string {
	return fmt.Sprintf("arn:%s:cloudformation:%s:%s:%s", partition(region), region, account, resource)
}

type typeDescription struct {
	Arn, Type, TypeName, Schema                    string
	Description                                    string `xml:",omitempty"`
	ProvisioningType, DeprecatedStatus, Visibility string
	IsDefaultVersion                               bool
}

func (s *Server) describeType(c *Call) (*typeDescription, error) {
	t, err := s.lookUp(c.TypeName)
	if err != nil {
		return nil, &apiError{err.code, err.message, http.StatusNotFound}
	}
	d := &typeDescription{
		Type:             "RESOURCE",
		TypeName:         t.Name,
		Schema:           t.registrySchema().JSON(),
		Description:      t.Description,
		ProvisioningType: "FULLY_MUTABLE",
		DeprecatedStatus: "LIVE",
		Visibility:       "PUBLIC",
		IsDefaultVersion: true,
	}
	owner := ""
	if !strings.HasPrefix(t.Name, "AWS::") {
		owner = DefaultAccount
		d.Visibility = "PRIVATE"
	}
	d.Arn = cloudFormationARN(c.Region, owner, "type/resource/"+strings.ReplaceAll(t.Name, "::", "-"))
	if t.Lacks(schema.Create) || t.Lacks(schema.Read) || t.Lacks(schema.Delete) {
		d.ProvisioningType = "NON_PROVISIONABLE"
	} else if t.Lacks(schema.Update) {
		d.ProvisioningType = "IMMUTABLE"
	}
	return d, nil
}

// registrySchema is the schema as the registry gives it. Where the handlers are not
// known it has all five, since a client reads none as "unsupported".
func (t *resourceType) registrySchema() *document.Node {
	if t.HandlersKnown() {
		return t.Document
	}
	handlers := document.NewObject()
	for _, op := range schema.AllOperations() {
		handlers.Set(string(op), document.NewObject(document.Field{Key: "permissions", Value: document.NewList()}))
	}
	doc := document.NewObject(slices.Clone(t.Document.Fields)...)
	doc.Set("handlers", handlers)
	return doc
}
