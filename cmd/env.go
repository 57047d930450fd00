package cmd

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/render"
	"ccctl/internal/sandbox"
)

// env is what commands share. Clients and schemas are made on first use, and
// its methods are safe for concurrent use.
type env struct {
	ctx            context.Context // ended by a signal
	flags          sharedFlags
	stdin          io.Reader
	stdout, stderr io.Writer
	out            *render.Printer

	// client connects to AWS, or to the sandbox. It makes no call.
	client  func() (*cloud.Client, error)
	catalog func() (*catalog.Catalog, error)

	started     bool // the flags and arguments were accepted
	validates   bool // the command checks properties, so --no-validate is worth naming
	stdinIsData bool // so a question must go to the terminal itself
	warnStale   sync.Once
}

type sharedFlags struct {
	region, profile, endpoint, schemaDir string
	sandbox, debug                       bool
	output                               render.Options

	roleARN, typeVersion, account string
	concurrency                   int
	patience                      time.Duration
	yes                           bool
}

const defaultConcurrency, maxConcurrency = 16, 10000

func newEnv(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *env {
	e := &env{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr}
	e.flags.concurrency = defaultConcurrency
	e.out, _ = render.New(stdout, stderr, render.Options{}) // for errors in the flags; no option, so no error
	e.client = sync.OnceValues(e.connect)
	e.catalog = sync.OnceValues(func() (*catalog.Catalog, error) { return e.openCatalog(e.registry()) })
	return e
}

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

func (e *env) connect() (*cloud.Client, error) {
	opts := cloud.Options{
		Region: e.flags.region, Profile: e.flags.profile, Endpoint: e.flags.endpoint,
		RoleARN: e.flags.roleARN, TypeVersion: e.flags.typeVersion, Account: e.flags.account, Patience: e.flags.patience,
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

// where names the account and region that a write would go to. It fails when no
// write could go there, so that nobody is asked a question in vain.
func (e *env) where(client *cloud.Client) (string, error) {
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
