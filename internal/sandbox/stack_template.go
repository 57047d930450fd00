package sandbox

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccctl/internal/document"
)

const (
	maxTemplateBody     = 51200
	maxUploadedTemplate = 1 << 20
	hiddenParameter     = "****"
)

// keepTemplate remembers an uploaded object if it is a template, for a stack whose TemplateURL ends in its name.
func (s *Server) keepTemplate(region, key string, data []byte) error {
	docs, _ := document.Parse("", data) // most uploads are archives
	if len(docs) != 1 || docs[0].Get("Resources") == nil || !s.hasRegion(region) {
		return nil
	}
	return s.transact(region, func(st *state) error {
		st.put(templatesTable, digest(path.Base(key)), docs[0])
		return nil
	})
}

// uploadedTemplate is empty for a URL whose object the sandbox has not seen.
func (st *state) uploadedTemplate(url string) *document.Node {
	template := document.NewObject()
	st.decode(st.tx.Get(templatesTable, digest(path.Base(url))), template)
	return template
}

// templateURL is write-only, so only the call itself has it.
func (w *submission) templateURL() string {
	sent, _ := document.ParseJSON(cmp.Or(w.call.DesiredState, w.call.PatchDocument)) // it has been checked
	for _, op := range sent.Elements() {
		if op.Get("path").Scalar() == "/TemplateURL" {
			return op.Get("value").Scalar()
		}
	}
	return sent.Get("TemplateURL").Scalar()
}

// readTemplate leaves an object in TemplateBody, which wins over TemplateURL.
func (w *submission) readTemplate() refusal {
	stack := w.Result.Properties
	body := stack.Get("TemplateBody")
	if body == nil {
		stack.Set("TemplateBody", w.st.uploadedTemplate(w.templateURL()))
		return refusal{}
	}
	if size := len(cmp.Or(body.Scalar(), body.JSON())); size > maxTemplateBody {
		return invalidStack("Value at 'templateBody' must have length less than or equal to %d", maxTemplateBody)
	}
	if body.IsScalar() {
		docs, _ := document.Parse("", []byte(body.Text))
		if len(docs) != 1 || !docs[0].Is(document.Object) {
			return invalidStack("Template format error: unsupported structure.")
		}
		stack.Set("TemplateBody", docs[0])
	}
	return refusal{}
}

// checkTemplate finds what CloudFormation refuses before it starts. An empty template is one that was not seen.
func checkTemplate(stack *document.Node) refusal {
	body, given := stack.Get("TemplateBody"), stack.Get("Parameters")
	if len(body.Members()) == 0 {
		return refusal{}
	}
	for _, name := range given.Keys() {
		if body.Get("Parameters").Get(name) == nil {
			return invalidStack("Parameters: [%s] do not exist in the template", name)
		}
	}
	for _, p := range body.Get("Parameters").Members() {
		if given.Get(p.Key) == nil && p.Value.Get("Default") == nil {
			return invalidStack("Parameters: [%s] must have values", p.Key)
		}
	}
	allowsIAM := slices.ContainsFunc(stack.Get("Capabilities").Texts(), func(capability string) bool {
		return strings.HasSuffix(capability, "_IAM")
	})
	for _, r := range body.Get("Resources").Members() {
		if strings.HasPrefix(r.Value.Get("Type").Scalar(), "AWS::IAM::") && !allowsIAM {
			return invalidStack("Requires capabilities : [CAPABILITY_IAM]")
		}
	}
	return refusal{}
}

// fillParameters adds the defaults, and hides the NoEcho values.
func fillParameters(stack *document.Node) {
	for _, p := range stack.Get("TemplateBody").Get("Parameters").Members() {
		path := document.Path{"Parameters", p.Key}
		switch {
		case p.Value.Get("NoEcho").Scalar() == "true":
			stack.SetAt(path, document.NewString(hiddenParameter))
		case stack.Find(path) == nil:
			stack.SetAt(path, document.NewString(p.Value.Get("Default").Scalar()))
		}
	}
}
