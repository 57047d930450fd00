package engine

import (
	"context"
	"maps"

	"ccctl/internal/deploy"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// identifierFor gives the identifier that an ARN in a file or a flag stands for. Such an ARN cannot
// change the region, which is "" for the client's. Any other text, and an ARN that nothing has, stay as they are.
func (e Engine) identifierFor(
	ctx context.Context, t *schema.Type, text, region string, purpose locate.Purpose,
) (string, error) {
	a, isARN := locate.AsARN(text)
	if !isARN {
		return text, nil
	}
	client, err := e.Connect()
	if err != nil {
		return "", err
	}
	finder := locate.Finder{
		Client: client.InRegion(region), Types: e.Loader.Types, Siblings: e.siblings(), FixedRegion: true,
		Purpose: purpose,
	}
	found, err := finder.ByTypeAndARN(ctx, t, a)
	if fail.KindOf(err) == fail.NotFound {
		return text, nil
	}
	return found.Identifier, err
}

// loadIdentified is loadAll for a command that heeds each resource's Identifier, which may be an ARN.
func (e Engine) loadIdentified(ctx context.Context, paths []string, purpose locate.Purpose) ([]source.File, error) {
	files, err := e.loadAll(ctx, paths)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		for i, r := range file.Resources {
			file.Resources[i].Identifier, err = e.identifierFor(ctx, r.Type, r.Identifier, r.Region, purpose)
			if err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// open is deploy.Open for options in which --adopt may give ARNs.
func (e Engine) open(ctx context.Context, file source.File, opts deploy.Options) (*deploy.Deployment, error) {
	opts.Adopt = maps.Clone(opts.Adopt)
	for name, id := range opts.Adopt {
		typeName := file.Template.Get("Resources").Get(name).Get("Type").Scalar()
		if len(file.Resources) == 1 {
			typeName = file.Resources[0].Type.Name
		}
		t, err := e.Loader.Types.Load(typeName)
		if err != nil {
			continue // opening the deployment says what is wrong with the name or the type
		}
		opts.Adopt[name], err = e.identifierFor(ctx, t, id, "", locate.ToWrite)
		if err != nil {
			return nil, err
		}
	}
	return deploy.Open(ctx, e.Loader, e.Connect, file, opts)
}
