package engine

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/source"
)

// checkPlanTarget lets a plan take the place of an earlier one, and of nothing else: not the template or
// its record, nor a device or a link, which the rename that saves it would replace.
func checkPlanTarget(path string) error {
	info, err := os.Lstat(path)
	if path == source.Stdin || (err == nil && !info.Mode().IsRegular()) {
		return fail.Invalidf("--out %s: a plan is saved only in a regular file", path).
			WithHint("name a file; to print the plan, use -o json")
	}
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(path))
	}
	if err != nil {
		return fail.Invalidf("--out %s: %w", path, err)
	}
	if info == nil || info.Size() == 0 {
		return nil
	}
	old, _ := os.ReadFile(path) // what cannot be read is not known to be a plan
	if doc, _ := document.ParseJSON(string(old)); doc.Get("Plans") == nil {
		return fail.Invalidf("--out %s: the file exists, and is not a saved plan", path).WithHint("name another file")
	}
	return nil
}

func savePlan(planned deploy.Planned, path string) error {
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
