package cloud

import (
	"cmp"
	"os"

	"ccctl/internal/shell"
)

// Target is the flags that reach the same place as this client does, in the same way, even from another shell.
func (c *Client) Target() shell.Target {
	target := shell.Target{"--region", c.region}
	if c.opts.Transport != nil {
		target = append(target, "--sandbox")
	} else {
		target = target.With("--profile", c.opts.profile()).With("--endpoint-url", c.Endpoint())
	}
	target = target.With("--account", c.opts.Account)
	target = target.With("--role-arn", c.opts.RoleARN).With("--type-version-id", c.opts.TypeVersion)
	return append(target, c.opts.HintFlags...)
}

// profile is the one that credentials come from, or "". Keys in the environment
// win over AWS_PROFILE, but not over Options.Profile.
func (o Options) profile() string {
	if os.Getenv("AWS_ACCESS_KEY_ID") != "" {
		return o.Profile
	}
	return cmp.Or(o.Profile, os.Getenv("AWS_PROFILE"), os.Getenv("AWS_DEFAULT_PROFILE"))
}

func ssoLogin(profile string) string {
	return shell.Target{}.With("--profile", profile).AWS("sso", "login")
}
