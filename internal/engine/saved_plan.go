package engine

import (
	"bytes"
	"context"
	"errors"
	"os"

	"github.com/natefinch/atomic"

	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
)

// savePlan writes over an earlier plan, but never over another file, such as the template or its record.
func savePlan(planned Planned, path string) error {
	if old, err := os.ReadFile(path); err == nil && len(old) > 0 {
		if doc, _ := document.ParseJSON(string(old)); doc.Get("Plans") == nil {
			return fail.Invalidf("--out %s: the file exists, and is not a saved plan", path).WithHint("name another file")
		}
	}
	data, err := planned.Save(planned.Changes)
	if err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fail.Invalidf("cannot save the plan as %s: %w", path, err)
	}
	return nil
}

// ReadSavedPlan reads the file of apply --plan.
func (e Engine) ReadSavedPlan(ctx context.Context, path string) (*deploy.SavedPlan, error) {
	docs, err := e.Loader.Files.Documents(ctx, path)
	if _, unparsed := errors.AsType[diag.List](err); unparsed {
		return deploy.ParseSavedPlan(path, nil)
	}
	if err != nil {
		return nil, err
	}
	return deploy.ParseSavedPlan(path, docs[0])
}
