package cmd

import (
	"context"
	"io"
	"sync"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/engine"
	"ccctl/internal/event"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/source"
)

// env is what commands share. Clients and schemas are made on first use, and
// its methods are safe for concurrent use.
type env struct {
	ctx            context.Context // ended by a signal
	flags          sharedFlags
	stdin          io.Reader
	stdout, stderr io.Writer
	out            *render.Printer
	files          *source.Files

	// client connects to AWS, or to the sandbox. It makes no call.
	client func() (*cloud.Client, error)
	// resources is client for the engine.
	resources resource.Connector
	catalog   func() (*catalog.Catalog, error)

	// defaultRegion is used when the user has set none. It must be set before the first connection.
	defaultRegion string
	named         engine.Named // what find was asked for

	started   bool // the flags and arguments were accepted
	validates bool // the command checks properties, so --no-validate is worth naming
}

func newEnv(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *env {
	e := &env{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr, files: &source.Files{Stdin: stdin}}
	e.flags.concurrency = defaultConcurrency
	e.out, _ = render.New(stdout, stderr, render.Options{}) // for errors in the flags; no option, so no error
	e.useClient(e.connect)
	return e
}

// useClient sets how the client is made, and so all that depends on its region.
func (e *env) useClient(connect func() (*cloud.Client, error)) {
	e.client = sync.OnceValues(connect)
	e.resources = sync.OnceValues(e.resourceClient)
	e.catalog = sync.OnceValues(func() (*catalog.Catalog, error) {
		return e.openCatalog(catalog.CloudRegistry{
			Connect: e.client, OnlyAccount: e.flags.account,
			Uncached: e.flags.sandbox || e.flags.typeVersion != "",
		})
	})
}

func (e *env) events() event.Sink { return e.out.Handle }

// offlineLoader reads input with the cached schemas. typeArg is the command line's TYPE, or "".
func (e *env) offlineLoader(typeArg string) (source.Loader, error) {
	types, err := e.catalog()
	return source.Loader{
		Files: e.files, Types: types, Events: e.out.Handle,
		TypeName: typeArg, Freshness: catalog.Cached, Offline: true,
		ShowSecrets: e.out.ShowSecrets(), Concurrency: e.flags.concurrency,
	}, err
}

// engine plans against the service, with current schemas.
func (e *env) engine(typeArg string) (engine.Engine, error) {
	loader, err := e.offlineLoader(typeArg)
	loader.Offline = e.flags.sandbox // whose registry has only the cached schemas
	loader.SkipChecks = e.flags.noValidate
	loader.Freshness = catalog.Current
	if e.flags.noValidate {
		loader.Freshness = catalog.CurrentOrBlank
	}
	eng := engine.Engine{Loader: loader, Connect: e.resources, Sandbox: e.flags.sandbox, CheckRegion: e.checkRegion}
	if err != nil || e.flags.s3Bucket == "" {
		return eng, err
	}
	return eng.UploadingTo(e.ctx, e.flags.s3Bucket)
}
