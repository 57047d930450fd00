package sandbox

import (
	"cmp"

	"ccctl/internal/document"
)

const attachmentType = "AWS::SecretsManager::SecretTargetAttachment"

// managedSecret stands in for the secret that RDS makes under ManageMasterUserPassword. It is nil for any other ARN.
func (st *state) managedSecret(arn string) *storedResource {
	var found *storedResource
	for _, typeName := range []string{"AWS::RDS::DBCluster", "AWS::RDS::DBInstance"} {
		st.eachResource(typeName, "", func(_ string, r *storedResource) bool {
			if r.Properties.Get("MasterUserSecret").Get("SecretArn").Scalar() == arn {
				value := document.NewObject()
				value.Set("username", document.NewString(r.Properties.Get("MasterUsername").Scalar()))
				value.Set("password", document.NewString(digest("password", arn)[:28]))
				found = &storedResource{Versions: [][]byte{[]byte(value.JSON())}}
			}
			return found == nil
		})
	}
	return found
}

// withConnection adds to a secret's JSON what an attachment to a database would have.
func (st *state) withConnection(arn, text string) string {
	attachment := st.resource(attachmentType, arn).properties()
	value, err := document.ParseJSON(text)
	if attachment == nil || err != nil || !value.Is(document.Object) {
		return text
	}
	target := st.resource(attachment.Get("TargetType").Scalar(), attachment.Get("TargetId").Scalar()).properties()
	for key, n := range map[string]*document.Node{
		"engine": target.Get("Engine"),
		"host":   target.Get("Endpoint").Get("Address"),
		"port":   target.Get("Endpoint").Get("Port"),
		"dbname": cmp.Or(target.Get("DBName"), target.Get("DatabaseName")),
	} {
		if n != nil {
			value.Set(key, n)
		}
	}
	return value.Canonical()
}
