package main

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ccctl/internal/record/s3store/s3test"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

const vpcAndSubnet = `Resources:
  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
  Subnet: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.0.0/24}}
`

// sharedRecord is a deployment in a served sandbox, whose record is in S3.
type sharedRecord struct {
	t          *testing.T
	account    *sandbox.Server
	dir, state string
	env        []string
}

func newSharedRecord(t *testing.T, s3URL, bucket string, opts sandbox.Options) sharedRecord {
	s := sharedRecord{t: t, account: sandbox.New(opts), dir: t.TempDir(), state: "s3://" + bucket + "/web.json"}
	server := httptest.NewServer(s.account)
	t.Cleanup(server.Close)
	s.env = append(offline(t.TempDir()), "AWS_ENDPOINT_URL="+server.URL, "AWS_ENDPOINT_URL_S3="+s3URL)
	if err := os.WriteFile(filepath.Join(s.dir, "stack.yaml"), []byte(vpcAndSubnet), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

// run gives a command line the --state, unless it has one.
func (s sharedRecord) run(line string) (code int, output string) {
	if !strings.Contains(line, "--state") {
		line += " --state " + s.state
	}
	c := exec.Command("ccctl", strings.Fields(line)...)
	c.Dir = s.dir
	c.Env = s.env
	said, _ := c.CombinedOutput()
	return c.ProcessState.ExitCode(), string(said)
}

func (s sharedRecord) exits(want int, line, text string) {
	s.t.Helper()
	if code, output := s.run(line); code != want || !strings.Contains(output, text) {
		s.t.Fatalf("%s: exit code %d, want %d and %q in:\n%s", line, code, want, text, output)
	}
}

func (s sharedRecord) wantSets(want int) {
	s.t.Helper()
	for _, typeName := range []string{"AWS::EC2::VPC", "AWS::EC2::Subnet"} {
		if all, _ := s.account.Resources(sandbox.DefaultRegion, typeName); len(all) != want {
			s.t.Fatalf("there are %d of %s, want %d", len(all), typeName, want)
		}
	}
}

func (s sharedRecord) localCopy() string {
	s.t.Helper()
	copies, _ := filepath.Glob(filepath.Join(s.dir, "unsaved-*"))
	if len(copies) != 1 {
		s.t.Fatalf("the local copies are %q", copies)
	}
	return testenv.File(s.t, copies[0])
}

// raceEightRuns wants one set of resources, all in the record, from runs that start together.
func (s sharedRecord) raceEightRuns() {
	var codes [8]int
	var running sync.WaitGroup
	for i := range codes {
		running.Go(func() {
			var output string
			codes[i], output = s.run("apply -f stack.yaml --yes")
			lockedOut := codes[i] == 2 && strings.Contains(output, "is locked by")
			// moto checks a condition and writes in two steps, so two runs may both get the lock.
			overtaken := codes[i] == 1 && strings.Contains(output, "lost its lock to")
			if codes[i] != 0 && !lockedOut && !overtaken {
				s.t.Errorf("exit code %d:\n%s", codes[i], output)
			}
		})
	}
	running.Wait()
	if !slices.Contains(codes[:], 0) || !slices.Contains(codes[:], 2) {
		s.t.Errorf("the exit codes are %v: no run won, or none met the lock", codes)
	}
	s.wantSets(1)
	s.exits(0, "diff -f stack.yaml", "")
}

// racing makes the first run last until the others have started.
var racing = sandbox.Options{Delay: 300 * time.Millisecond}

func TestEightRunsAtOnce(t *testing.T) {
	newSharedRecord(t, s3test.New(t).URL, s3test.Bucket, racing).raceEightRuns()
}

func TestEightRunsAtOnceOnMoto(t *testing.T) {
	moto := testenv.Moto(t)
	for range 20 {
		bucket := strings.ToLower(rand.Text())
		create, _ := http.NewRequest(http.MethodPut, moto+"/"+bucket, nil)
		reply, err := http.DefaultClient.Do(create)
		if err != nil || reply.StatusCode != http.StatusOK {
			t.Fatalf("cannot create a bucket: %v, %v", reply, err)
		}
		reply.Body.Close()
		newSharedRecord(t, moto, bucket, racing).raceEightRuns()
	}
}

func TestALocalRecordMovesToS3AndIsUnlocked(t *testing.T) {
	bucket := s3test.New(t)
	s := newSharedRecord(t, bucket.URL, s3test.Bucket, sandbox.Options{})
	s.exits(4, "delete -f stack.yaml --yes", "no record found at s3://team/web.json")
	s.exits(2, "apply -f stack.yaml --yes --state s3://other/web.json", "NoSuchBucket")
	s.exits(2, "apply -f stack.yaml --yes --sandbox", "the sandbox never reaches S3")
	s.exits(2, "unlock --yes --sandbox", "the sandbox never reaches S3")
	s.exits(2, "unlock --state local.json", "is a file")

	s.exits(0, "apply -f stack.yaml --yes --state local.json", "")
	bucket.Put("web.json", testenv.File(t, filepath.Join(s.dir, "local.json")))
	bucket.Put("web.json.lock", `{"Holder": "ci@runner\u001b[2J", "Process": 7, "Since": "2026-08-01T12:00:00Z"}`)
	s.exits(0, "diff -f stack.yaml", "no changes: 2 unchanged")
	s.exits(2, "apply -f stack.yaml --yes", `[2J (process 7) since 2026-08-01T12:00:00Z`)
	if code, output := s.run("unlock"); code != 2 || !strings.Contains(output, "--yes") || strings.Contains(output, "\x1b") {
		t.Fatalf("with nobody to ask, unlock exited %d: %q", code, output)
	}
	s.exits(0, "unlock --yes", "removed the lock")
	s.exits(0, "unlock --yes", "is not locked")
	s.exits(0, "delete -f stack.yaml --yes", "")
	s.wantSets(0)
	if keys := bucket.Keys(); len(keys) != 1 {
		t.Errorf("the bucket has %q", keys)
	}
}

// onFirstCreate is a sandbox that calls a function when its first create arrives.
func onFirstCreate(do func()) sandbox.Options {
	once := sync.OnceFunc(do)
	return sandbox.Options{OnCall: func(c sandbox.Call) {
		if c.Operation == sandbox.OpCreate {
			once()
		}
	}}
}

func TestARecordThatCannotBeSavedIsKeptLocally(t *testing.T) {
	for _, wayOn := range []string{"run again", "upload"} {
		bucket := s3test.New(t)
		s := newSharedRecord(t, bucket.URL, s3test.Bucket, onFirstCreate(func() {
			bucket.Intercept(func(w http.ResponseWriter, r *http.Request, service http.Handler) {
				if r.Method == http.MethodPut {
					s3test.Refuse(w, http.StatusInsufficientStorage, "StorageFull")
				} else {
					service.ServeHTTP(w, r)
				}
			})
		}))
		s.env = append(s.env, "AWS_MAX_ATTEMPTS=1")
		s.exits(1, "apply -f stack.yaml --yes", "upload the copy: aws s3 cp ./unsaved-")
		if kept := s.localCopy(); !strings.Contains(kept, `"Identifier": "vpc-`) {
			t.Fatalf("the copy lacks the VPC:\n%s", kept)
		}
		bucket.Intercept(nil)
		if wayOn == "upload" {
			bucket.Put("web.json", s.localCopy())
		}
		s.exits(0, "apply -f stack.yaml --yes", "")
		s.wantSets(1)
	}
}

func TestARunThatLosesItsLockStops(t *testing.T) {
	bucket := s3test.New(t)
	s := newSharedRecord(t, bucket.URL, s3test.Bucket, onFirstCreate(func() { bucket.Delete("web.json.lock") }))
	s.exits(1, "apply -f stack.yaml --yes", "do not upload it")
	if creates := s.account.Calls()[sandbox.OpCreate]; creates != 1 || s.localCopy() == bucket.Get("web.json") {
		t.Fatalf("after losing its lock, the run went on to %d creates or saved the record", creates)
	}
	s.exits(0, "apply -f stack.yaml --yes", "")
	s.wantSets(1)
}
