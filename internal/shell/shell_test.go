package shell

import "testing"

func TestEachCommandGetsTheFlagsThatItTakes(t *testing.T) {
	target := Target{"--region", "eu-west-1", "--sandbox"}.With("--role-arn", "r").With("--account", "")
	target = target.With("--profile", "my team")
	for _, c := range []struct{ got, want string }{
		{target.Without("--role-arn").Command("get", "a|b"), "ccctl get 'a|b' --region eu-west-1 --sandbox --profile 'my team'"},
		{target[:2].Command("get", "-x", "it's"), `ccctl get --region eu-west-1 -- -x 'it'\''s'`},
		{target.AWS("s3", "cp", "=a"), "aws s3 cp '=a' --region eu-west-1 --profile 'my team'"},
	} {
		if c.got != c.want {
			t.Errorf("got  %s\nwant %s", c.got, c.want)
		}
	}
}
