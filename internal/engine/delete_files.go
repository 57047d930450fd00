package engine

import (
	"cmp"
	"context"
	"slices"

	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// DeleteFiles is the arguments of delete -f.
type DeleteFiles struct {
	// Paths are files or folders.
	Paths []string
	deploy.Options
	Write resource.WriteOptions
	// OnlyThisRegion means that --region was given, so a resource of another region is a mistake.
	OnlyThisRegion bool
	// Cascade takes along what is attached to resources that have no record.
	Cascade bool
}

// Teardown is what delete -f comes to: the deployments of Set if any file goes by a record, and else Deletions.
type Teardown struct {
	deploy.Set
	Deletions []resource.Deletion
}

// PlanDeleteFiles plans the deletion of what some files describe.
func (e Engine) PlanDeleteFiles(ctx context.Context, args DeleteFiles) (Teardown, error) {
	args.Goal = source.Deleted
	fromPipe := slices.Equal(args.Paths, []string{source.Stdin}) && args.Location.State == ""
	if fromPipe && e.Loader.Files.StdinIsEmpty(ctx) {
		return Teardown{}, nil // a listing that found nothing
	}
	files, err := e.loadIdentified(ctx, args.Paths, locate.ToWrite)
	if err != nil {
		return Teardown{}, err
	}
	if !mayBeACopy(files) || !args.OnlyThisRegion {
		bindToWhereRead(files)
	}
	recorded, err := anyUsesRecord(files, args.Options)
	if err != nil {
		return Teardown{}, err
	}
	if args.Cascade && (recorded || args.Write.NoWait) {
		return Teardown{}, fail.Invalidf("--cascade is for resources that have no record, and cannot go with --no-wait")
	}
	// A record keeps the tokens of its own writes, and waits for their end.
	untracked := args.Write.NoWait || args.Write.ClientToken != ""
	onlyForgets := files[0].Template == nil && len(args.Forget) > 0 && len(args.Adopt) == 0
	if recorded && (!untracked || onlyForgets) {
		set, err := e.planSet(ctx, files, args.Options)
		return Teardown{Set: set}, err
	}
	if recorded {
		if err := e.identifyByRecord(ctx, files, args.Options); err != nil {
			return Teardown{}, err
		}
	}
	deletions, err := e.planUnrecorded(ctx, files, args)
	return Teardown{Deletions: deletions}, err
}

// planUnrecorded plans the deletes that go by the files alone.
func (e Engine) planUnrecorded(ctx context.Context, files []source.File, args DeleteFiles) ([]resource.Deletion, error) {
	described, err := e.deletionsInFiles(files, args.OnlyThisRegion || mayBeACopy(files))
	if err != nil {
		return nil, err
	}
	client, err := e.Connect()
	if err != nil {
		return nil, err
	}
	deletions := slices.Clone(described)
	if err := client.ReadProperties(ctx, deletions); err != nil { // a listing may hold only identifiers
		return nil, err
	}
	if err := checkSamePlaces(described, deletions, client.Cloud.Region()); err != nil {
		if !mayBeACopy(files) {
			return nil, err
		}
		e.Loader.Events.Warnf("%v", err)
	}
	if args.Cascade {
		attached, err := e.attachedTo(ctx, deletions)
		if err != nil {
			return nil, err
		}
		deletions = append(deletions, attached...)
	}
	if !args.Write.NoWait {
		deploy.OrderDeletions(deletions)
	}
	return deletions, nil
}

// mayBeACopy is true of a named file of one resource, which may have been read in one region and created in another.
func mayBeACopy(files []source.File) bool {
	return isOneResource(files) && files[0].Path != source.Stdin
}

func isOneResource(files []source.File) bool { return len(files) == 1 && len(files[0].Resources) == 1 }

func bindToWhereRead(files []source.File) {
	for _, file := range files {
		for i, r := range file.Resources {
			file.Resources[i].Region = cmp.Or(r.Region, r.ReadIn)
		}
	}
}

func anyUsesRecord(files []source.File, opts deploy.Options) (bool, error) {
	for i, own := range optionsForEach(files, opts) {
		if recorded, err := deploy.UsesRecord(files[i], own); recorded || err != nil {
			return recorded, err
		}
	}
	return false, nil
}

// identifyByRecord gives a single resource its recorded identifier, for a delete
// that leaves the record alone. The next run finds the resource gone.
func (e Engine) identifyByRecord(ctx context.Context, files []source.File, opts deploy.Options) error {
	if !isOneResource(files) {
		return fail.Invalidf("--no-wait and --client-token do not apply to a template, or to several resources that " +
			"apply made, whose deletes wait for each other and keep their tokens in the record")
	}
	for name, id := range opts.Adopt {
		if name != source.SingleName || id != "" || len(opts.Forget) > 0 {
			const message = "--no-wait and --client-token do not keep the record, " +
				"so they cannot go with --adopt NAME=ID"
			command := e.target().Command("delete", files[0].Resources[0].Type.Name, "ID")
			return fail.Invalidf(message).WithHint("delete it by its identifier: %s", command)
		}
	}
	r := &files[0].Resources[0]
	opts.Location.File = files[0].Path
	if err := deploy.CheckNamesRecorded(opts.Location, *r); err != nil {
		return err
	}
	id, err := deploy.RecordedIdentifier(ctx, e.Connect, opts.Location, *r)
	if id != "" {
		r.Identifier = id
	}
	return err
}

// deletionsInFiles lists the resources whose identifiers their files determine, each once.
func (e Engine) deletionsInFiles(files []source.File, onlyThisRegion bool) ([]resource.Deletion, error) {
	var deletions []resource.Deletion
	var findings diag.List
	client, connectErr := e.Connect() // told later, as a fault in a file comes first
	for _, file := range files {
		for _, r := range file.Resources {
			findings = append(findings, e.checkDeletable(r)...)
			d := resource.Deletion{Type: r.Type, Identifier: r.NamedIdentifier(), Properties: r.Properties}
			if connectErr == nil && r.Region != client.Cloud.Region() {
				d.Region = r.Region
			}
			if connectErr == nil && onlyThisRegion {
				findings = append(findings, r.CheckRegion(client.Cloud.Region())...)
			}
			deletions = append(deletions, d)
		}
	}
	return diag.DistinctBy(deletions, resource.Deletion.String), e.Loader.Events.Report(findings)
}

func (e Engine) checkDeletable(r source.Resource) diag.List {
	findings := r.Type.MissingHandlers(r.TypeAt, schema.Delete)
	if faults := e.Loader.CheckUnread(r); faults.Err() != nil && !r.CameFromGet() {
		findings = append(findings, faults...)
	}
	if r.NamedIdentifier() == "" {
		const message = "the file does not determine the identifier, and apply has no record of it"
		findings = append(findings, diag.Errorf(r.At, message).
			WithHint("add Identifier to the file, or use: %s", e.target().Command("delete", r.Type.Name, "ID")))
	}
	return findings
}

// checkSamePlaces finds the first resource whose ARN in the input is of another region or account.
func checkSamePlaces(described, read []resource.Deletion, ownRegion string) error {
	for i, d := range described {
		err := locate.CheckSamePlace(d.Type, d.Identifier, d.Properties, read[i].Properties)
		if unread := read[i].Properties == d.Properties; unread {
			err = locate.CheckRegion(d.Type, d.Properties, cmp.Or(d.Region, ownRegion))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
