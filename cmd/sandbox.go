package cmd

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/sandbox"
)

// defaultSandboxDelay is long enough for progress to show.
const defaultSandboxDelay = 600 * time.Millisecond

func newSandbox(e *env) *cobra.Command {
	c := group("sandbox", "Run, fill or empty the local Cloud Control endpoint")
	c.Long = `The sandbox stands in for AWS, so that you can try ccctl and test scripts with
no account. Any command uses it with --sandbox or CCCTL_SANDBOX=1, and other
tools reach it through sandbox serve.

  CCCTL_SANDBOX_DIR     where its state is kept (~/.local/state/ccctl/sandbox)
  CCCTL_SANDBOX_DELAY   how long a write runs (` + defaultSandboxDelay.String() + `)
  CCCTL_SANDBOX_FAULTS  faults as for sandbox serve --fault, joined by ;`
	c.Example = `  ccctl create logs/loggroup --set LogGroupName=audit --sandbox
  ccctl sandbox serve --listen 127.0.0.1:4566
  ccctl sandbox reset`
	c.AddCommand(newSandboxServe(e), newSandboxSeed(e), newSandboxReset(e))
	return c
}

func newSandboxReset(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "reset",
		Short: "Forget the sandbox's resources and requests",
		Long: `Forget the sandbox's resources and requests, in every region unless --region
names one. A running sandbox serve sees this at once. AWS is never touched.`,
		Example: `  ccctl sandbox reset
  ccctl sandbox reset --region eu-west-1`,
		Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error { return runSandboxReset(e) },
	}
}

func runSandboxReset(e *env) error {
	dir, err := sandboxDir()
	if err != nil {
		return err
	}
	var regions []string
	if e.flags.region != "" {
		if err := cloud.CheckRegion(e.flags.region); err != nil {
			return err
		}
		regions = []string{e.flags.region}
	}
	emptied, err := sandbox.Reset(dir, regions...)
	switch {
	case err != nil:
		return err
	case len(emptied) == 0:
		e.out.Notef("the sandbox holds nothing to forget")
	default:
		const mostNamed = 4
		e.out.Notef("emptied the sandbox in %s", diag.Some(emptied, mostNamed))
	}
	return nil
}

// localSandbox opens the state that --sandbox works on.
func (e *env) localSandbox() (*sandbox.Server, error) {
	opts, err := e.sandboxOptions()
	if err != nil {
		return nil, err
	}
	opts.Dir, err = sandboxDir()
	if err != nil {
		return nil, err
	}
	return sandbox.New(opts), nil
}

// sandboxOptions reads the environment's settings, but for the folder.
func (e *env) sandboxOptions() (sandbox.Options, error) {
	types, err := e.openCatalog(nil)
	if err != nil {
		return sandbox.Options{}, err
	}
	opts := sandbox.Options{Schemas: types.Load, Delay: defaultSandboxDelay}
	if text := os.Getenv("CCCTL_SANDBOX_DELAY"); text != "" {
		opts.Delay, err = time.ParseDuration(text)
		if err != nil || opts.Delay < 0 {
			return opts, fail.Invalidf("CCCTL_SANDBOX_DELAY must be a duration such as 0s or 2s, not %q", text)
		}
	}
	for text := range strings.SplitSeq(os.Getenv("CCCTL_SANDBOX_FAULTS"), ";") {
		if strings.TrimSpace(text) == "" {
			continue
		}
		fault, err := sandbox.ParseFault(text)
		if err != nil {
			return opts, fail.Invalidf("CCCTL_SANDBOX_FAULTS: %w", err).WithHint("see ccctl sandbox serve --help")
		}
		opts.Faults = append(opts.Faults, fault)
	}
	return opts, nil
}

func sandboxDir() (string, error) {
	if dir := os.Getenv("CCCTL_SANDBOX_DIR"); dir != "" {
		return dir, nil
	}
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "ccctl", "sandbox"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fail.Invalidf("the sandbox has nowhere to keep its state: %w", err).
			WithHint("set CCCTL_SANDBOX_DIR to a folder")
	}
	return filepath.Join(home, ".local", "state", "ccctl", "sandbox"), nil
}
