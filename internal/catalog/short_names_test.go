package catalog

import "testing"

func TestShortNamesResolve(t *testing.T) {
	c, err := Open(Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{
		"policies": "AWS::IAM::ManagedPolicy", "keys": "AWS::KMS::Key", "eventbuses": "AWS::Events::EventBus",
		"Log-Groups": "AWS::Logs::LogGroup",
	}
	for short, typeName := range shortNames() {
		want[short] = typeName
		want[plural(short)] = typeName
	}
	for name, typeName := range want {
		if got, err := c.Resolve(name); got != typeName {
			t.Errorf("%s gives %q and %v, want %s", name, got, err, typeName)
		}
	}
}
