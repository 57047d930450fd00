package main

import (
	"archive/zip"
	"crypto/rand"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ccctl/internal/record/s3store/s3test"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

// functionExample is the example in a served sandbox, with its record on disk and S3 at another address.
func functionExample(t *testing.T, s3URL string) sharedRecord {
	s := newSharedRecord(t, s3URL, "", sandbox.Options{})
	s.state = "record.json"
	if err := os.CopyFS(s.dir, os.DirFS("examples")); err != nil {
		t.Fatal(err)
	}
	return s
}

func callS3(t *testing.T, method, url string) string {
	t.Helper()
	request, _ := http.NewRequest(method, url, nil)
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/s3/aws4_request")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s, %v", method, url, reply.Status, err)
	}
	return string(body)
}

func deployFunctionTwice(t *testing.T, s3URL, bucket string) {
	s := functionExample(t, s3URL)
	file := " -f function-stack.yaml --s3-bucket " + bucket + "/code"
	keys := func() []string {
		return regexp.MustCompile(`code/\w+\.zip`).FindAllString(callS3(t, http.MethodGet, s3URL+"/"+bucket), -1)
	}
	s.exits(3, "diff"+file, "greeter is sent as s3://"+bucket+"/code/")
	s.exits(0, "apply --dry-run"+file, "3 to create")
	s.exits(2, "apply"+file, "--yes")
	s.exits(2, "apply --yes -f function-stack.yaml --s3-bucket no-such-bucket", "no-such-bucket does not exist")
	if made, _ := s.account.Resources(sandbox.DefaultRegion, "AWS::IAM::Role"); len(keys())+len(made) > 0 {
		t.Fatalf("before any apply there are %q and %v", keys(), made)
	}

	s.exits(0, "apply --yes"+file, "uploaded greeter")
	object := callS3(t, http.MethodGet, s3URL+"/"+bucket+"/"+keys()[0])
	archive, err := zip.NewReader(strings.NewReader(object), int64(len(object)))
	if err != nil {
		t.Fatal(err)
	}
	if code, _ := fs.ReadFile(archive, "index.py"); string(code) != testenv.File(t, "examples/greeter/index.py") {
		t.Errorf("the zip's index.py is %q", code)
	}
	s.exits(0, "diff"+file, "3 unchanged")
	if code, said := s.run("apply --yes --state second.json" + file); code != 0 || strings.Contains(said, "uploaded") {
		t.Errorf("a second deployment of the same code exited %d:\n%s", code, said)
	}

	if err := os.WriteFile(filepath.Join(s.dir, "greeter", "more.py"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s.exits(0, "apply --yes"+file, "0 created, 1 updated")
	if len(keys()) != 2 {
		t.Errorf("the bucket has %q", keys())
	}
}

func TestAFolderIsUploadedOnceAndOnlyByAnApply(t *testing.T) {
	deployFunctionTwice(t, s3test.New(t).URL, s3test.Bucket)
}

func TestUploadsOnMoto(t *testing.T) {
	moto, bucket := testenv.Moto(t), strings.ToLower(rand.Text())
	callS3(t, http.MethodPut, moto+"/"+bucket)
	deployFunctionTwice(t, moto, bucket)
}

func TestAnUploadNeedsNoRightToLookAndStopsAtADenial(t *testing.T) {
	bucket := s3test.New(t)
	deny := func(denied string) {
		bucket.Intercept(func(w http.ResponseWriter, r *http.Request, service http.Handler) {
			if r.Method == denied {
				s3test.Refuse(w, http.StatusForbidden, "AccessDenied")
				return
			}
			service.ServeHTTP(w, r)
		})
	}
	s := functionExample(t, bucket.URL)
	const apply = "apply --yes -f function-stack.yaml --s3-bucket team"
	s.exits(0, apply+" --sandbox --state sandbox.json", "uploaded greeter")
	deny(http.MethodPut)
	s.exits(5, apply, "upload s3://team/")
	if made, _ := s.account.Resources(sandbox.DefaultRegion, "AWS::IAM::Role"); len(made)+len(bucket.Keys()) > 0 {
		t.Fatalf("there are %v and %q", made, bucket.Keys())
	}
	deny(http.MethodHead)
	s.exits(0, apply, "3 created")
	s.exits(0, apply+" --state second.json", "3 created")
}
