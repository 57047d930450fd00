package record

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"ccctl/internal/fail"
	"ccctl/internal/testenv"
)

const fixture = "testdata/version2.json"

func place() Place { return Place{Name: "web", Account: "123456789012", Region: "us-east-1"} }

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "record.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// fresh is an empty record with a salt of its own.
func fresh() *Record {
	r, _ := Read(nil)
	return r
}

func open(t *testing.T, path string) *Record {
	t.Helper()
	r, err := Open(File(path))
	if err == nil {
		err = r.Bind(place())
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// The fixtures hold the same deployment. Their hash was made by Python's hashlib.
func TestEachVersionOpensWholeAndIsSavedAsTheNewest(t *testing.T) {
	for _, stored := range []string{"testdata/version1.json", fixture} {
		path := write(t, testenv.File(t, stored))
		r := open(t, path)
		defer r.Close()
		hash := r.Entry("Db").Sent.Hashes["/MasterUserPassword"]
		if hash != r.Hash(`"hunter22"`) || hash == fresh().Hash(`"hunter22"`) {
			t.Errorf("the hash %q is not that of the password under this record's salt alone", hash)
		}
		if err := r.Save(); err != nil || testenv.File(t, path) != testenv.File(t, stored) {
			t.Errorf("%s was rewritten with no change: %v", stored, err)
		}
		for _, retain := range []bool{false, true} {
			entry := r.Entry("Db")
			entry.Retain = retain
			r.Put("Db", entry)
			if err := r.Save(); err != nil {
				t.Fatal(err)
			}
			if same := testenv.File(t, path) == testenv.File(t, fixture); same != retain {
				t.Errorf("with Retain %v, %s was saved as\n%s", retain, stored, testenv.File(t, path))
			}
		}
	}
}

func TestUnusableRecordIsLeftAlone(t *testing.T) {
	good := testenv.File(t, fixture)
	for text, want := range map[string]string{
		"":                 "damaged",
		"{}":               "no Version",
		good[:len(good)/2]: "damaged",
		strings.Replace(good, `"Version": 2`, `"Version": 3, "New": 1`, 1): "newer ccctl",
		strings.Replace(good, `"Identifier": "orders",`, "", 1):            `entry for "Db"`,
		strings.Replace(good, `"Resources"`, `"Resource"`, 1):              "unknown field",
		strings.Replace(good, `"Network"`, `"Db"`, 1):                      "damaged",
		strings.Replace(good, "100000", "100000000000", 1):                 "Hashing",
	} {
		path := write(t, text)
		_, err := Open(File(path))
		if fail.KindOf(err) != fail.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if files, _ := os.ReadDir(filepath.Dir(path)); testenv.File(t, path) != text || len(files) != 1 {
			t.Errorf("%q: the folder was changed", want)
		}
	}
}

func TestBindRefusesAnotherPlace(t *testing.T) {
	for want, change := range map[string]func(*Place){
		"account 123456789012": func(p *Place) { p.Account = "999999999999" },
		"region us-east-1":     func(p *Place) { p.Region = "eu-west-1" },
		"endpoint AWS":         func(p *Place) { p.Endpoint = "sandbox" },
		"name web":             func(p *Place) { p.Name = "other" },
	} {
		r, err := Read(File(fixture))
		if err != nil {
			t.Fatal(err)
		}
		p := place()
		change(&p)
		if err := r.Bind(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record.json")
	first := open(t, path)
	if _, err := Open(File(path)); err == nil || !strings.Contains(err.Error(), "locked") {
		t.Errorf("a second run got %v", err)
	}
	first.Close()
	open(t, path).Close()
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 0 {
		t.Errorf("left behind: %v", files)
	}
}

func TestSaveMeansOnDisk(t *testing.T) {
	r := open(t, filepath.Join(t.TempDir(), "record.json"))
	defer r.Close()
	var group sync.WaitGroup
	for i := range 40 {
		group.Go(func() {
			name := fmt.Sprint("R", i)
			r.Put(name, Entry{Type: "AWS::S3::Bucket", Identifier: name})
			saveErr := r.Save()
			if onDisk, err := Read(File(r.Location())); saveErr != nil || err != nil || onDisk.Entry(name).Identifier != name {
				t.Errorf("%s is not on disk: %v, %v", name, saveErr, err)
			}
		})
	}
	group.Wait()
}

func BenchmarkHash(b *testing.B) {
	for b.Loop() {
		fresh().Hash("hunter22")
	}
}

func TestNamesOfFollowsEachChange(t *testing.T) {
	r, err := Read(File(fixture))
	if err != nil {
		t.Fatal(err)
	}
	want := func(id, names string) {
		t.Helper()
		if got := strings.Join(r.NamesOf("AWS::RDS::DBInstance", id), " "); got != names {
			t.Errorf("%s is held by %q, want %q", id, got, names)
		}
	}
	entry := r.Entry("Db")
	r.Put("Copy", entry)
	want("orders", "Copy Db")
	want("web", "")
	entry.Identifier = "renamed"
	r.Put("Db", entry)
	r.Remove("Copy")
	want("orders", "")
	want("renamed", "Db")
}
