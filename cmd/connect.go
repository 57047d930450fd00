package cmd

import (
	"os"
	"strconv"

	"ccctl/internal/cloud"
	"ccctl/internal/resource"
	"ccctl/internal/sandbox"
	"ccctl/internal/shell"
)

func (e *env) connect() (*cloud.Client, error) {
	opts := cloud.Options{
		Region: e.flags.region, Profile: e.flags.profile, Endpoint: e.flags.endpoint,
		RoleARN: e.flags.roleARN, TypeVersion: e.flags.typeVersion, Account: e.flags.account,
		DefaultRegion: e.defaultRegion,
		CallTimeout:   e.flags.callTimeout,
		HintFlags:     e.hintFlags(),
		MFACode:       func() (string, error) { return e.ask("MFA code: ") },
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
	client, err := cloud.Connect(e.ctx, opts)
	if err != nil {
		return nil, err
	}
	return client, e.checkRegion(client.Region())
}

// checkRegion refuses a name that cannot be a region's, or that the sandbox does not have.
func (e *env) checkRegion(name string) error {
	if !e.flags.sandbox {
		return cloud.CheckRegion(name)
	}
	dir, err := sandboxDir()
	if err != nil {
		return err
	}
	return sandbox.New(sandbox.Options{Dir: dir}).CheckRegion(name)
}

func (e *env) resourceClient() (*resource.Client, error) {
	client, err := e.client()
	if err != nil {
		return nil, err
	}
	return &resource.Client{
		Cloud: client, Events: e.out.Handle, Target: client.Target(),
		ShowSecrets: e.out.ShowSecrets(), Concurrency: e.flags.concurrency,
	}, nil
}

// hintFlags are what a suggested command needs of this one's flags, beside those that the client knows.
func (e *env) hintFlags() shell.Target {
	flags := shell.Target{}.With("--schema-dir", e.flags.schemaDir)
	if overridden, _ := strconv.ParseBool(os.Getenv("CCCTL_SANDBOX")); overridden && !e.flags.sandbox {
		flags = append(flags, "--sandbox=false")
	}
	return flags
}
