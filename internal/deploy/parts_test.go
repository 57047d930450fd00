package deploy_test

import (
	"strings"
	"testing"

	"ccctl/internal/engine/enginetest"
)

const roleWithPolicy = `Resources:
  Role: {Type: AWS::IAM::Role, Properties: {RoleName: app, Path: /one/, AssumeRolePolicyDocument: {}}}
  Policy: {Type: AWS::IAM::RolePolicy, Properties: {RoleName: !Ref Role, PolicyName: read, PolicyDocument: {}}}`

func TestAPartIsReplacedWithAParentThatKeepsItsName(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"replaced": {strings.Replace(roleWithPolicy, "/one/", "/two/", 1), "Role:replace Policy:replace"},
		"renamed": {
			strings.NewReplacer("  Role:", "  App:", "Ref Role", "Ref App").Replace(roleWithPolicy),
			"App:create Policy:replace Role:delete",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				setFault(w, "in-use")
				w.Apply(roleWithPolicy, "Role:create Policy:create")
				w.Args.AllowDelete, w.Args.AllowReplace = true, true
				w.Fails(strings.Replace(c.text, "RolePolicy,", "RolePolicy, UpdateReplacePolicy: Retain,", 1), "is to be retained")
				w.Apply(c.text, c.want)
				w.WantWrites("DeleteResource read|app", "DeleteResource app", `"Path"`, `"PolicyName"`)
			})
		})
	}
}
