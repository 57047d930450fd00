package cmd

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"ccctl/internal/apply"
	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/record"
	"ccctl/internal/render"
	"ccctl/internal/schema"
	"ccctl/internal/template"
)

// deploymentRequest is a command's wish for a plan.
type deploymentRequest struct {
	deploymentFlags
	planFlags
	path string
	file inputFile
	// options holds the command's own; prepareDeployment adds the rest.
	options  apply.Options
	teardown bool
	timeout  positiveDuration
}

// deployment is a plan, with the record that stays locked until it is closed.
type deployment struct {
	*apply.Deployment
	client *cloud.Client
	record *record.Record
	single bool
}

// prepareDeployment checks a file, opens its record and plans. Faults in the file come before any need for credentials.
func (e *env) prepareDeployment(r deploymentRequest) (d deployment, err error) {
	opts := r.options
	opts.Report, opts.ShowSecrets, opts.Concurrency = e.out, e.out.ShowSecrets(), e.flags.concurrency
	opts.Timeout, opts.Forget = time.Duration(r.timeout), r.forget
	opts.Prune, opts.SkipChecks = r.prune, e.flags.noValidate
	if opts.Adopt, err = adoptions(r.adopt); err != nil {
		return d, err
	}
	bind, err := e.readDesired(r, opts)
	if err != nil {
		return d, err
	}
	if d.record, err = e.openRecord(r); err != nil {
		return d, err
	}
	defer func() {
		if err != nil {
			d.record.Close()
		}
	}()
	inputs, err := e.bindRecord(d.record, r.deploymentFlags, r.path)
	if err != nil {
		return d, err
	}
	desired, err := bind(inputs)
	if err != nil {
		return d, err
	}
	d.client, _ = e.client() // bindRecord has connected
	if d.single = r.file.Template == nil; d.single && len(r.forget) == 0 {
		if err = e.checkSameResource(d.record, r.file.Resources[0]); err != nil {
			return d, err
		}
	}
	if opts.Ignore == nil {
		if opts.Ignore, err = r.ignored(e, desired.Types()...); err != nil {
			return d, err
		}
	}
	opts.Client, opts.Record, opts.Account = d.client, d.record, inputs.Account
	opts.Type = func(name string) (*schema.Type, error) { return e.inputType(name, true) }
	opts.Command = func(name string, args ...string) string { return e.commandLine(d.client, name, args...) }
	opts.Send = func(label string, t *schema.Type, w cloud.Write) (cloud.Request, error) {
		return e.send(d.client, t, label, w)
	}
	prepare := apply.PrepareDelete
	if !r.teardown {
		prepare = apply.Prepare
		if !d.record.Found && d.record.Location() != "" && e.showsPlan() {
			e.out.Message("No record found at " + render.Escape(d.record.Location()) + ", so this is a first deployment.\n")
		}
	}
	line := e.out.Activity("read the resources")
	defer line.Clear()
	d.Deployment, err = prepare(e.ctx, desired, opts)
	return d, e.explainApply(d.client, err)
}

// binder finishes reading a file, once the account is known.
type binder func(template.Inputs) (apply.Desired, error)

// readDesired checks all that can be checked with no account.
func (e *env) readDesired(r deploymentRequest, opts apply.Options) (binder, error) {
	if r.file.Template != nil {
		return e.readTemplate(r, opts)
	}
	in, err := r.file.single("apply")
	if err != nil {
		return nil, err
	}
	if len(r.params)+len(r.paramFiles) > 0 {
		return nil, fail.Invalidf("%s is a single resource, which has no parameters", r.path).WithHint("leave out --param, or make it a template")
	}
	in.Schema.HideSecrets(in.Properties)
	if err := e.events().Report(in.Schema.MissingHandlers(in.TypeAt, schema.Read)); err != nil {
		return nil, err
	}
	desired := apply.FromResource(in.Resource, in.Schema)
	var faults diag.List
	if !r.teardown && !cameFromGet(in) {
		faults = desired.Check(opts)
	}
	return func(place template.Inputs) (apply.Desired, error) {
		if in.Region != "" && in.Region != place.Region {
			return desired, fail.Invalidf("the resource is in %s, and this command works in %s", in.Region, place.Region).
				WithHint("add --region %s, or take Region out of the file", in.Region)
		}
		return desired, nil
	}, faults.Err()
}

func (e *env) readTemplate(r deploymentRequest, opts apply.Options) (binder, error) {
	parameters, err := e.parameters(r.deploymentFlags)
	if err != nil {
		return nil, err
	}
	lookup, err := e.templateTypes(r.file.Template, opts.SkipChecks)
	if err != nil {
		return nil, err
	}
	t, findings := template.Read(r.file.Template, lookup)
	bind := func(in template.Inputs) (apply.Desired, error) {
		in.Parameters, in.Partial = parameters, r.teardown
		bound, problems := t.Bind(in)
		e.out.Hide(bound.Secrets()...)
		desired := apply.FromTemplate(bound)
		if !r.teardown {
			problems = append(problems, desired.Check(opts)...)
		}
		return desired, template.Tidy(slices.Concat(findings, problems)).Err()
	}
	if _, err := bind(template.Inputs{}); err != nil {
		return nil, err
	}
	if !r.teardown {
		e.out.Findings(findings)
	}
	findings = nil
	return bind, nil
}

// templateTypes refreshes a template's schemas, a few at a time since the registry throttles bursts.
func (e *env) templateTypes(doc *document.Node, skipChecks bool) (template.Lookup, error) {
	uses := template.Types(doc)
	types, unknown := make([]*schema.Type, len(uses)), make([]*catalog.UnknownError, len(uses))
	var group errgroup.Group
	group.SetLimit(min(4, max(e.flags.concurrency, 1)))
	for i, use := range uses {
		group.Go(guard.Func(func() (err error) {
			if types[i], err = e.inputType(use.Name, skipChecks); errors.As(err, &unknown[i]) {
				return nil
			}
			return err
		}))
	}
	return func(name string, at diag.Range) (*schema.Type, diag.List) {
		i := slices.IndexFunc(uses, func(use template.TypeUse) bool { return use.Name == name })
		if unknown[i] != nil {
			return nil, diag.List{unknown[i].Finding(at)}
		}
		return types[i], nil
	}, group.Wait()
}

// parameters never quotes an argument, which may be a secret.
func (e *env) parameters(f deploymentFlags) (map[string]string, error) {
	values := map[string]string{}
	for i, arg := range slices.Concat(f.params, f.paramFiles) {
		key, value, found := strings.Cut(arg, "=")
		if !found || key == "" {
			return nil, fail.Invalidf("--param takes KEY=VALUE, and --param-file takes KEY=FILE")
		}
		if _, repeated := values[key]; repeated {
			return nil, fail.Invalidf("the parameter %s is given twice", key)
		}
		if i >= len(f.params) {
			data, err := e.files.ReadWhole(e.ctx, value)
			if err != nil {
				return nil, err
			}
			value = strings.TrimSuffix(strings.TrimSuffix(string(data), "\n"), "\r")
		}
		if !utf8.ValidString(value) {
			return nil, fail.Invalidf("the value of the parameter %s is not UTF-8 text", key)
		}
		values[key] = value
	}
	return values, nil
}

// explainApply gives the errors of package apply their exit codes and hints.
func (e *env) explainApply(client *cloud.Client, err error) error {
	if _, explained := err.(*fail.Error); explained {
		return err
	}
	return e.explainRequest(client, err)
}
