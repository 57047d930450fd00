package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/testenv"
)

func bucket(id string) Entry { return Entry{Type: "AWS::S3::Bucket", Identifier: id} }

func save(t *testing.T, r *Record, name string, e Entry) {
	t.Helper()
	r.Put(name, e)
	if err := r.Save(); err != nil {
		t.Fatal(err)
	}
}

// large returns a record that is too large to be rewritten for each change.
func large(t *testing.T, store Store) *Record {
	t.Helper()
	r, err := Open(store)
	if err == nil {
		err = r.Bind(place())
	}
	if err != nil {
		t.Fatal(err)
	}
	padding := bucket("padding")
	padding.Sent.Properties = document.NewObject()
	padding.Sent.Properties.Set("Text", document.NewString(strings.Repeat("x", 40_000)))
	save(t, r, "Padding", padding)
	return r
}

// killedRun leaves a record that holds Padding and A, and a journal that removes A and adds B and C.
func killedRun(t *testing.T) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "record.json")
	r := large(t, File(path))
	save(t, r, "A", bucket("a"))
	save(t, r, "B", bucket("b"))
	save(t, r, "A", Entry{})
	save(t, r, "C", bucket("c"))
	r.store.Unlock()
	return path
}

func wantNames(t *testing.T, path, want string) {
	t.Helper()
	r, err := Read(File(path))
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(r.Names(), " "); got != want {
		t.Fatalf("the record has %q, want %q", got, want)
	}
}

func wantOneFile(t *testing.T, path string) {
	t.Helper()
	files, _ := os.ReadDir(filepath.Dir(path))
	if len(files) != 1 || strings.Contains(testenv.File(t, path), "Journal") {
		t.Fatalf("the folder has %v, or the record names a journal", files)
	}
}

func edit(t *testing.T, path string, change func(string) string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(change(testenv.File(t, path))), 0o600); err != nil {
		t.Fatal(err)
	}
}

func replacing(old, replacement string) func(string) string {
	return func(text string) string { return strings.Replace(text, old, replacement, 1) }
}

func TestAKilledRunsJournalIsReadAndThenFoldedIn(t *testing.T) {
	path := killedRun(t)
	before := testenv.File(t, path)
	wantNames(t, path, "B C Padding")
	if strings.Contains(before, `"B"`) || testenv.File(t, path) != before {
		t.Fatal("the record was rewritten for a change, or by a read")
	}
	link := filepath.Join(t.TempDir(), "link.json")
	if os.Symlink(path, link) == nil {
		wantNames(t, link, "B C Padding")
	}
	open(t, path).Close()
	wantOneFile(t, path)
	wantNames(t, path, "B C Padding")
}

func TestASaveThatWasCutShortDoesNotCount(t *testing.T) {
	path := killedRun(t)
	edit(t, path+journalSuffix, func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") })
	wantNames(t, path, "B C Padding")
	edit(t, path+journalSuffix, func(text string) string { return text[:len(text)-10] })
	wantNames(t, path, "B Padding")
}

func TestAJournalThatIsLostOrOutOfPlaceIsRefused(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(record, journal string)
	}{
		{"journal is missing", func(_, journal string) { os.Remove(journal) }},
		{"line 2 is not valid", func(_, journal string) { edit(t, journal, replacing(`"B"`, "B")) }},
		{`entry for "B"`, func(_, journal string) { edit(t, journal, replacing(`"b"`, `""`)) }},
		{"another run", func(_, journal string) { edit(t, journal, replacing(`":"`, `":"X`)) }},
		{"is not the one", func(record, _ string) { os.Remove(record) }},
		{"is not the one", func(record, _ string) {
			edit(t, record, func(string) string { return testenv.File(t, fixture) })
		}},
	} {
		path := killedRun(t)
		c.spoil(path, path+journalSuffix)
		for _, read := range []func(Store) (*Record, error){Read, Open} {
			if _, err := read(File(path)); fail.KindOf(err) != fail.Invalid || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		}
	}
}

func TestTheHintForALostJournalWorks(t *testing.T) {
	path := killedRun(t)
	os.Remove(path + journalSuffix)
	edit(t, path, func(text string) string {
		namesJournal := func(line string) bool { return strings.Contains(line, `"Journal"`) }
		return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), namesJournal), "\n")
	})
	wantNames(t, path, "A Padding")
}

// hookedStore calls a hook before each write, and before a journal is read. An error stops that step.
type hookedStore struct {
	JournalStore
	hook func() error
}

func hooked(path string, hook func() error) hookedStore {
	return hookedStore{File(path).(JournalStore), hook}
}

func (s hookedStore) do(step func() error) error {
	if err := s.hook(); err != nil {
		return err
	}
	return step()
}

func (s hookedStore) Save(data []byte) error {
	return s.do(func() error { return s.JournalStore.Save(data) })
}

func (s hookedStore) LoadJournal(id string) ([]byte, error) {
	if err := s.hook(); err != nil {
		return nil, err
	}
	return s.JournalStore.LoadJournal(id)
}

func (s hookedStore) StartJournal(id string, line []byte) error {
	return s.do(func() error { return s.JournalStore.StartJournal(id, line) })
}

func (s hookedStore) AppendJournal(id string, line []byte) error {
	return s.do(func() error { return s.JournalStore.AppendJournal(id, line) })
}

func (s hookedStore) RemoveJournal(id string) error {
	return s.do(func() error { return s.JournalStore.RemoveJournal(id) })
}

// Each step of the store fails in turn: once, as a full disk might, and for good, as in a crash.
func TestNoSavedChangeIsLostWhicheverStepFails(t *testing.T) {
	const setUpSteps, steps = 2, 12
	for failing := setUpSteps + 1; failing <= setUpSteps+steps; failing++ {
		for _, lastFailing := range []int{failing, 100} {
			path := filepath.Join(t.TempDir(), "record.json")
			step := 0
			r := large(t, hooked(path, func() error {
				step++
				if step >= failing && step <= lastFailing {
					return errors.New("broken")
				}
				return nil
			}))
			var saved []string
			for i, save := range []func() error{r.Save, r.Save, r.Flush, r.Save, r.Save, r.Flush} {
				name := fmt.Sprint("R", i)
				r.Put(name, bucket(name))
				if save() == nil {
					saved = append(saved, name)
				}
			}
			r.Close()
			if step < failing {
				t.Fatalf("there are only %d steps", step)
			}

			next := open(t, path)
			next.Close()
			wantOneFile(t, path)
			for _, name := range saved {
				if next.Entry(name).Identifier != name {
					t.Errorf("steps %d to %d failed, and %s was lost", failing, lastFailing, name)
				}
			}
		}
	}
}

func TestAReaderOutlivesTheEndOfARun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record.json")
	writer := large(t, File(path))
	save(t, writer, "A", bucket("a"))
	save(t, writer, "B", bucket("b"))
	reader, err := Read(hooked(path, func() error {
		writer.Close()
		return nil
	}))
	if err != nil || reader.Entry("B").Identifier != "b" {
		t.Fatalf("the reader missed B: %v", err)
	}
}
