package artifact

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folderOf takes names and texts in turn.
func folderOf(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, pair[0])
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(pair[1]), 0o600))
	}
	return dir
}

func pack(t *testing.T, dir, typeName, properties string) (*document.Node, Set) {
	doc := testenv.Doc(t, properties)
	p := Packer{Dir: dir, Target: Target{Bucket: "team", Prefix: "ci/", Partition: "aws-cn", Host: "s3.example"}}
	return doc, p.Resource(t.Context(), "AWS::"+typeName, doc)
}

func packCode(t *testing.T, dir, path string) *Artifact {
	t.Helper()
	_, set := pack(t, dir, "Lambda::Function", "Code: "+path)
	must(t, set.Findings().Err())
	return set[0]
}

func objectOf(t *testing.T, a *Artifact) string {
	t.Helper()
	var out bytes.Buffer
	must(t, a.Write(t.Context(), &out))
	return out.String()
}

func entriesOf(t *testing.T, a *Artifact) string {
	t.Helper()
	data := objectOf(t, a)
	r, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	must(t, err)
	var entries []string
	for _, f := range r.File {
		entries = append(entries, fmt.Sprintf("%s:%o:%d", f.Name, f.Mode(), f.UncompressedSize64))
	}
	return strings.Join(entries, " ")
}

func TestEachPlaceIsAPropertyThatTakesItsAddress(t *testing.T) {
	checked := 0
	for name, entries := range places() {
		if strings.Contains(name, "::Serverless::") {
			continue // SAM has no schemas
		}
		root := testenv.Type(t, name).Root()
		for _, entry := range entries {
			value := entry.value(object{"b", "k", "v"}, Target{})
			for _, path := range entry.paths() {
				checked++
				shape := root.At(path)
				if shape == nil || value.IsScalar() != shape.Wants("string") {
					t.Errorf("%s %s does not take %s", name, path, value.JSON())
				}
				for _, member := range value.Keys() {
					if shape.Declared(member) == nil {
						t.Errorf("%s %s has no %s", name, path, member)
					}
				}
			}
		}
	}
	if checked == 0 {
		t.Error("places.yaml is empty")
	}
}

func TestAPathBecomesTheAddressThatItsPropertyTakes(t *testing.T) {
	const sum = "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881" // of "x"
	dir := folderOf(t, "x.py", "x")
	flink := "ApplicationConfiguration: {ApplicationCodeConfiguration: {CodeContent: {S3ContentLocation: x.py}}}"
	for _, c := range []struct{ typeName, properties, want string }{
		{"Glue::Job", "Command: {ScriptLocation: x.py}", `"s3://team/ci/` + sum + `.py"`},
		{"ApiGateway::RestApi", "BodyS3Location: ./x.py", `{"Bucket":"team","Key":"ci/` + sum + `.py"}`},
		{"KinesisAnalyticsV2::Application", flink, `{"BucketARN":"arn:aws-cn:s3:::team","FileKey":"ci/`},
		{"Lambda::Function", "Code: !If [Big, x.py, {ZipFile: x.py}]", `.zip"},{"ZipFile":"x.py"}]`},
		{"Lambda::Function", "Code: s3://b/a/c.zip?versionId=7",
			`{"S3Bucket":"b","S3Key":"a/c.zip","S3ObjectVersion":"7"}`},
		{"Glue::Job", "Command: {ScriptLocation: s3://b/x.py}", `"s3://b/x.py"`},
		{"Glue::Job", "Command: {ScriptLocation: !Sub x.py}", `{"Fn::Sub":"x.py"}`},
		{"Glue::Job", "Command: {ScriptLocation: '{{resolve:ssm:x}}'}", `"{{resolve:ssm:x}}"`},
	} {
		doc, set := pack(t, dir, c.typeName, c.properties)
		if !strings.Contains(doc.JSON(), c.want) || set.Findings() != nil {
			t.Errorf("%s gave %s, %v", c.properties, doc.JSON(), set.Findings())
		}
	}
}

func TestOnlyNamesBytesAndTheExecutableBitDecideAZip(t *testing.T) {
	first := packCode(t, folderOf(t, "src/a", "1", "src/lib/b", "22"), "src")
	dir := folderOf(t, "app/lib/b", "22", "app/a", "1", "app/.git/HEAD", "main")
	must(t, os.Chtimes(filepath.Join(dir, "app/a"), time.Time{}, time.Unix(1e9, 0)))
	must(t, os.Chmod(filepath.Join(dir, "app/a"), 0o664))
	if same := packCode(t, dir, "app/"); same.Key != first.Key || objectOf(t, same) != objectOf(t, first) {
		t.Errorf("equal folders gave %s and %s", entriesOf(t, first), entriesOf(t, same))
	}
	for _, files := range [][]string{{"src/a", "2", "src/lib/b", "22"}, {"src/a", "1", "src/b", "22"}, {"src/a", "1"}} {
		if packCode(t, folderOf(t, files...), "src").Key == first.Key {
			t.Errorf("%q has the key of another folder", files)
		}
	}
	if runtime.GOOS == "windows" {
		return
	}
	must(t, os.Chmod(filepath.Join(dir, "app/a"), 0o700))
	if packCode(t, dir, "app").Key == first.Key {
		t.Error("the executable bit is not in the key")
	}
	must(t, os.Symlink("lib", filepath.Join(dir, "app/link")))
	if got := entriesOf(t, packCode(t, dir, "app")); got != "a:755:1 lib/b:644:2 link/b:644:2" {
		t.Error(got)
	}
	must(t, os.Symlink("..", filepath.Join(dir, "app/lib/up")))
	if _, set := pack(t, dir, "Lambda::Function", "Code: app"); set.Findings() == nil {
		t.Error("a loop of links was accepted")
	}
}

func TestCodeIsZippedUnlessItIsAnArchive(t *testing.T) {
	script := packCode(t, folderOf(t, "src/index.py", "pass"), "src/index.py")
	if got := entriesOf(t, script); got != "index.py:644:4" {
		t.Error(got)
	}
	jar := packCode(t, folderOf(t, "app.jar", objectOf(t, script)), "app.jar")
	if objectOf(t, jar) != objectOf(t, script) || !strings.HasSuffix(jar.Key, ".jar") {
		t.Errorf("the jar became %s, with %s", jar.Key, entriesOf(t, jar))
	}
}

func TestAFileThatChangedAfterThePlanIsNotWritten(t *testing.T) {
	dir := folderOf(t, "src/a", "1")
	a := packCode(t, dir, "src")
	must(t, os.WriteFile(filepath.Join(dir, "src/a"), []byte("2"), 0o600))
	if err := a.Write(t.Context(), &bytes.Buffer{}); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Error(err)
	}
}

func TestANestedTemplateIsPackedInTurn(t *testing.T) {
	const child = "\ufeffResources:\r\n" + `
  F: {Type: AWS::Lambda::Function, Properties: {Code: src, Role: !GetAtt R.Outputs.Arn, A: 1.10, B: yes, C: 'no', D: 7}}
  Fn::Transform: {Name: AWS::Include, Parameters: {Location: more.yaml}}`
	packChild := func(code string) (*document.Node, Set) {
		dir := folderOf(t, "child/t.yaml", child, "child/src/a", code, "child/more.yaml", "{}")
		return pack(t, dir, "CloudFormation::Stack", "TemplateURL: child/t.yaml")
	}
	doc, set := packChild("1")
	must(t, set.Findings().Err())
	objects := set.Objects()
	if len(objects) != 3 || doc.Get("TemplateURL").Text != "https://s3.example/team/"+objects[2].Key {
		t.Fatalf("%d objects for %s", len(objects), doc.JSON())
	}
	want := `{"Resources":{"F":{"Type":"AWS::Lambda::Function","Properties":{"Code":{"S3Bucket":"team","S3Key":"` +
		objects[0].Key + `"},"Role":{"Fn::GetAtt":["R","Outputs.Arn"]},"A":"1.10","B":true,"C":"no","D":7}},` +
		`"Fn::Transform":{"Name":"AWS::Include","Parameters":{"Location":"s3://team/` + objects[1].Key + `"}}}}`
	if got := objectOf(t, objects[2]); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if _, changed := packChild("2"); changed[0].Key == set[0].Key {
		t.Error("new code in the child left the child's key as it was")
	}
}

func TestWhatCannotBeUploadedIsNamed(t *testing.T) {
	dir := folderOf(t, "cut.jar", "PK", "hollow/.git/HEAD", "", "list.yaml", "[]", "broken.yaml", "a: [",
		"loop.yaml", "Resources: {S: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: loop.yaml}}}")
	for _, c := range []struct{ typeName, properties, want string }{
		{"Lambda::Function", "Code: missing", "cannot read " + filepath.Join(dir, "missing")},
		{"Lambda::Function", "Code: cut.jar", "is damaged"},
		{"Lambda::Function", "Code: hollow", "holds no file"},
		{"ApiGateway::RestApi", "BodyS3Location: hollow", "is a folder"},
		{"CloudFormation::Stack", "TemplateURL: list.yaml", "is not a template"},
		{"CloudFormation::Stack", "TemplateURL: broken.yaml", "broken.yaml:"},
		{"CloudFormation::Stack", "TemplateURL: loop.yaml", "is nested in itself"},
	} {
		_, set := pack(t, dir, c.typeName, c.properties)
		if err := set.Findings().Err(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.properties, err)
		}
	}
}

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{"team": "s3://team/k", "s3://team/a/b/": "s3://team/a/b/k"} {
		if target, err := ParseTarget(text); err != nil || target.URL(target.Prefix+"k") != want {
			t.Errorf("%s: %v, %v", text, target, err)
		}
	}
	for _, text := range []string{"Team", "a", "arn:aws:s3:::team", "team//a", "team/../a", "team/a b"} {
		if _, err := ParseTarget(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
