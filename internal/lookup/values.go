package lookup

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/template"
)

// readWithRetry calls read, and again for a few seconds while it misses a value that was only just written.
func readWithRetry[V any](ctx context.Context, f *Fetcher, read func() (V, error)) (V, error) {
	const firstPause, lastPause = 250 * time.Millisecond, 2 * time.Second
	for pause := firstPause; ; pause *= 2 {
		value, err := read()
		if !f.afterWrite || !cloud.IsNotFound(err) || pause > lastPause || !cloud.Sleep(ctx, pause) {
			return value, err
		}
	}
}

func (f *Fetcher) notFound(q template.Query) template.Answer {
	answer := template.Answer{
		Fault: fmt.Sprintf("%s was not found in %s", q, f.Place.Region),
		Hint:  "check its name and the region",
	}
	if q.Stage != "" || q.Version != "" {
		answer.Fault = fmt.Sprintf("version %s%s of %s", q.Stage, q.Version, answer.Fault)
	}
	if q.Dynamic {
		answer.Hint += "; if this template makes it, add it to the resource's DependsOn"
	}
	return answer
}

func (f *Fetcher) parameter(ctx context.Context, q template.Query) (template.Answer, error) {
	query := cloud.ParameterQuery{Name: q.Name, Decrypt: q.IsSecure()}
	p, err := f.parameters.do(query, func() (cloud.Parameter, error) {
		return readWithRetry(ctx, f, func() (cloud.Parameter, error) { return f.Cloud.Parameter(ctx, query) })
	})
	switch {
	case cloud.IsNotFound(err):
		return f.notFound(q), nil
	case err != nil:
		return template.Answer{}, err
	case p.IsSecure() && !q.IsSecure():
		return template.Answer{
			Fault: q.String() + " is a SecureString, which only a secure dynamic reference may read",
			Hint:  "write {{resolve:ssm-secure:" + q.Name + "}} in the property that needs it",
		}, nil
	case q.IsSecure():
		f.addSecret(p.Value)
	}
	return template.Answer{Value: p.Value, Version: strconv.Itoa(p.Version)}, nil
}

func (f *Fetcher) secret(ctx context.Context, q template.Query) (template.Answer, error) {
	query := cloud.SecretQuery{ID: q.Name, Stage: q.Stage, Version: q.Version}
	secret, err := f.secrets.do(query, func() (cloud.Secret, error) {
		return readWithRetry(ctx, f, func() (cloud.Secret, error) { return f.Cloud.Secret(ctx, query) })
	})
	if cloud.IsNotFound(err) {
		return f.notFound(q), nil
	}
	if err != nil {
		return template.Answer{}, err
	}
	text := secret.Text
	if q.Key != "" {
		members, _ := document.ParseJSON(secret.Text) // its error might quote the secret
		member := members.Get(q.Key)
		switch {
		case !members.Is(document.Object):
			return template.Answer{Fault: fmt.Sprintf("%s is not a JSON object, so it has no key %q", q, q.Key)}, nil
		case member == nil || member.Is(document.Null):
			return template.Answer{Fault: fmt.Sprintf("%s has no key %q", q, q.Key)}, nil
		case member.IsScalar():
			text = member.Text
		default:
			text = member.JSON()
		}
	}
	f.addSecret(text)
	return template.Answer{Value: text, Version: secret.Version}, nil
}
