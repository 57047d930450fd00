package cmd

import (
	"cmp"
	"os"

	"ccctl/internal/cloud"
	"ccctl/internal/resource"
	"ccctl/internal/shell"
)

func (e *env) connect() (*cloud.Client, error) {
	opts := cloud.Options{
		Region: e.flags.region, Profile: e.flags.profile, Endpoint: e.flags.endpoint,
		RoleARN: e.flags.roleARN, TypeVersion: e.flags.typeVersion, Account: e.flags.account,
		CallTimeout: e.flags.callTimeout,
		MFACode:     func() (string, error) { return e.ask("MFA code: ") },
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
		if e.flags.profile != "" || os.Getenv("AWS_ACCESS_KEY_ID") == "" {
			add("--profile", cmp.Or(e.flags.profile, os.Getenv("AWS_PROFILE")))
		}
		add("--endpoint-url", client.Endpoint())
	}
	add("--account", e.flags.account)
	return flags
}
