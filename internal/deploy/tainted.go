package deploy

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/lastapplied"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/secret"
)

// failureOf is what the record keeps of any failed create.
func failureOf(request cloud.Request) *record.Failure {
	return &record.Failure{
		RequestToken: request.RequestToken,
		Code:         cmp.Or(request.ErrorCode, string(request.Status)),
		NameTaken:    saysNameTaken(request.ErrorCode, request.Message),
	}
}

func saysNameTaken(code, message string) bool {
	return code == cloud.CodeAlreadyExists || strings.Contains(strings.ToLower(message), "already exist")
}

// ownFailure adds the service's message, which may quote the request and so is kept only when its secrets are known.
func (r *instance) ownFailure(sent sentRequest) *record.Failure {
	failure := failureOf(sent.Request)
	if !sent.otherBody {
		var redactor secret.Redactor
		redactor.Add(r.request.Secrets()...)
		redactor.Add(r.d.secrets()...)
		failure.Message = redactor.Redact(sent.Message)
	}
	return failure
}

func (r *instance) recallFailure() string {
	failure := r.Entry.Failure
	text := "its create failed with " + failure.Code
	if failure.Message != "" {
		text += ": " + failure.Message
	}
	return text + " (request " + failure.RequestToken + ")"
}

// refuseTainted stops at what a failed create left, which is neither healthy nor known to be ours.
func (r *draft) refuseTainted() *fail.Error {
	target := r.d.client.Target
	hints := []string{
		"look at it with: " + target.Command("get", r.schema.Name, r.Identifier),
		"keep it with --adopt " + r.name + ", or make it again with --replace " + r.name +
			"; if it is someone else's, leave it with --forget " + r.recordedName() + " and choose another name",
	}
	return fail.Errorf(fail.NotAllowed, "%s: %s %s may be half made, or someone else's, as %s",
		r, r.schema.Name, r.Identifier, r.recallFailure()).WithHint("%s", strings.Join(hints, "\n"))
}

// mayBeAnothers reports whether what a failed create left looks like a resource
// that was already there: the file chose its name, and it is not as it was sent.
func (r *instance) mayBeAnothers(ctx context.Context) bool {
	sent := lastapplied.Unmask(r.Entry.Sent.Properties)
	if len(keysOf(r.schema, r.nameIn(sent), sent)) == 0 {
		return false
	}
	in := r.input(ctx)
	in.Desired = sent
	in.Prune = false
	in.Shared = nil
	differs := slices.ContainsFunc(plan.Compute(in).Changes, func(c plan.Change) bool { return !c.Unknown })
	return differs || r.Entry.Failure.NameTaken
}
