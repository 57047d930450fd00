// Package engine holds what each command means: which file, record and resource
// it is about, and what it plans. It prints nothing and asks nothing.
package engine

import (
	"context"

	"ccctl/internal/deploy"
	"ccctl/internal/locate"
	"ccctl/internal/resource"
	"ccctl/internal/shell"
	"ccctl/internal/source"
)

// Engine plans under one command's flags.
type Engine struct {
	Loader source.Loader
	// Connect is called only when AWS is needed, so that faults in the input come first.
	Connect resource.Connector
	Sandbox bool
	// CheckRegion judges a region's name. Nil stands for cloud.CheckRegion.
	CheckRegion func(name string) error
}

// Apply is the arguments of apply.
type Apply struct {
	deploy.Options
	// IgnorePaths are the arguments of --ignore.
	IgnorePaths []string
}

func (args *Apply) parseIgnore(ctx context.Context, loader source.Loader, files ...source.File) error {
	ignored, err := loader.ParseIgnore(ctx, args.IgnorePaths, files...)
	args.Ignore, args.IgnoreByName = ignored.Everywhere, ignored.ByName
	return err
}

// PlanApply plans files and folders, each file with its own record.
func (e Engine) PlanApply(ctx context.Context, paths []string, args Apply) (deploy.Set, error) {
	files, err := e.loadIdentified(ctx, paths, locate.ToWrite)
	if err != nil {
		return deploy.Set{}, err
	}
	if err := args.parseIgnore(ctx, e.Loader, files...); err != nil {
		return deploy.Set{}, err
	}
	return e.planSet(ctx, files, args.Options)
}

func (e Engine) planDeployment(ctx context.Context, file source.File, opts deploy.Options) (deploy.Planned, error) {
	d, err := e.open(ctx, file, opts)
	if err != nil {
		return deploy.Planned{}, err
	}
	members := []deploy.Planned{{Deployment: d}}
	if err := e.planMembers(ctx, members); err != nil {
		d.Close()
		return deploy.Planned{}, err
	}
	return members[0], nil
}

// read reads the resource that a file is about.
func (e Engine) read(ctx context.Context, r source.Resource, id string) (*resource.Client, resource.Resource, error) {
	client, err := e.Connect()
	if err != nil {
		return nil, resource.Resource{}, err
	}
	if err := r.CheckRegion(client.Cloud.Region()).Err(); err != nil {
		return nil, resource.Resource{}, err
	}
	live, err := client.Read(ctx, r.Type, id)
	return client, live, err
}

// target is for a hint about a fault in the input, which is told even if nothing can be reached.
func (e Engine) target() shell.Target {
	client, err := e.Connect()
	if err != nil {
		return nil
	}
	return client.Target
}
