package cmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/engine"
	"ccctl/internal/event"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/sandbox"
	"ccctl/internal/shell"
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

	started   bool // the flags and arguments were accepted
	validates bool // the command checks properties, so --no-validate is worth naming
}

type sharedFlags struct {
	region, profile, endpoint, schemaDir string
	sandbox, debug                       bool
	output                               render.Options

	roleARN, typeVersion, account string
	concurrency                   int
	callTimeout                   time.Duration
	yes, noValidate               bool
}

const defaultConcurrency, maxConcurrency = 16, 10000

func newEnv(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *env {
	e := &env{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr, files: &source.Files{Stdin: stdin}}
	e.flags.concurrency = defaultConcurrency
	e.out, _ = render.New(stdout, stderr, render.Options{}) // for errors in the flags; no option, so no error
	e.client = sync.OnceValues(e.connect)
	e.resources = sync.OnceValues(e.resourceClient)
	e.catalog = sync.OnceValues(func() (*catalog.Catalog, error) { return e.openCatalog(e.registry()) })
	return e
}

func (e *env) events() event.Sink { return e.out.Handle }

// serviceFlags adds the flags of every command that calls the service.
func (e *env) serviceFlags(c *cobra.Command) {
	f := c.Flags()
	f.StringVar(&e.flags.roleARN, "role-arn", "", "`ARN` of the role that Cloud Control acts as")
	f.StringVar(&e.flags.typeVersion, "type-version-id", "", "`version` of a private type")
	f.StringVar(&e.flags.account, "account", "", "refuse to go on in any account but this `ID`")
	f.IntVar(&e.flags.concurrency, "concurrency", defaultConcurrency, "most calls or requests at once")
}

// yesFlag adds the flag that skips confirm.
func (e *env) yesFlag(c *cobra.Command) {
	c.Flags().BoolVarP(&e.flags.yes, "yes", "y", false, "do not ask first")
}

func (e *env) noValidateFlag(c *cobra.Command) {
	c.Flags().BoolVar(&e.flags.noValidate, "no-validate", false, "skip the local checks, but still type scalars")
}

func (e *env) connect() (*cloud.Client, error) {
	opts := cloud.Options{
		Region: e.flags.region, Profile: e.flags.profile, Endpoint: e.flags.endpoint,
		RoleARN: e.flags.roleARN, TypeVersion: e.flags.typeVersion, Account: e.flags.account, CallTimeout: e.flags.callTimeout,
		MFACode: func() (string, error) { return e.ask("MFA code: ") },
	}
	if e.flags.debug {
		opts.Debug = e.out.Debug
	}
	if e.flags.sandbox {
		server, err := e.localSandbox()
		if err != nil {
			return nil, err
		}
		opts.Transport = server.Transport()
	}
	return cloud.Connect(e.ctx, opts)
}

func (e *env) resourceClient() (*resource.Client, error) {
	client, err := e.client()
	if err != nil {
		return nil, err
	}
	return &resource.Client{
		Cloud: client, Events: e.out.Handle, Target: e.target(client),
		ShowSecrets: e.out.ShowSecrets(), Concurrency: e.flags.concurrency,
	}, nil
}

// target is the flags that reach the same place as this command did, even from another shell.
func (e *env) target(client *cloud.Client) shell.Target {
	flags := shell.Target{"--region", client.Region()}
	add := func(flag, value string) {
		if value != "" {
			flags = append(flags, flag, value)
		}
	}
	if e.flags.sandbox {
		flags = append(flags, "--sandbox")
	} else {
		// Keys in the environment win over AWS_PROFILE, but not over --profile.
		if profile := e.flags.profile; profile != "" || os.Getenv("AWS_ACCESS_KEY_ID") == "" {
			add("--profile", cmp.Or(profile, os.Getenv("AWS_PROFILE")))
		}
		add("--endpoint-url", client.Endpoint())
	}
	add("--account", e.flags.account)
	return flags
}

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
	return engine.Engine{Loader: loader, Connect: e.resources, Sandbox: e.flags.sandbox}, err
}

// where names the account and region that a write would go to. It fails when no
// write could go there, so that nobody is asked a question in vain.
func (e *env) where() (string, error) {
	client, err := e.client()
	if err != nil {
		return "", err
	}
	identity, err := client.Identity(e.ctx)
	place := "account " + identity.Account
	switch {
	case cloud.IsFatal(err):
		return "", err
	case e.flags.sandbox:
		return "sandbox, " + client.Region(), nil
	case err != nil:
		place = "an account that could not be identified"
	case identity.Account == sandbox.DefaultAccount && strings.HasSuffix(identity.ARN, ":user/sandbox"):
		place = "sandbox"
	}
	if client.Endpoint() != "" {
		return fmt.Sprintf("%s, %s, at %s", place, client.Region(), client.Endpoint()), nil
	}
	return place + ", " + client.Region(), nil
}
