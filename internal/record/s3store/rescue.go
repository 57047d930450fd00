package s3store

import (
	"errors"
	"os"

	"ccctl/internal/fail"
)

// Rescue keeps the record in a new file in the working folder, or failing that in the temporary one.
func (s *Store) Rescue(data []byte, saveErr error) error {
	kind := fail.KindOf(saveErr)
	path, err := writeCopy(".", data)
	if err != nil {
		path, err = writeCopy(os.TempDir(), data)
	}
	if err != nil {
		return fail.Errorf(kind, "%w\nno local copy could be kept either (%v), so here it is:\n%s", saveErr, err, data)
	}
	rescued := fail.Errorf(kind, "%w\nthe record as this run left it is in %s", saveErr, path)
	if s.lost != nil {
		return rescued.WithHint("do not upload it, as another run may have changed the record\n" +
			"when that run has ended, run diff, and use --adopt NAME=ID for any resource that only the copy has")
	}
	return rescued.WithHint("once S3 can be written, run the same command again: "+
		"the record there has the token of each write, so nothing is made twice\n"+
		"or, if no other run has used it since, upload the copy: %s",
		s.client.Target.AWS("s3", "cp", path, s.Location()))
}

func writeCopy(folder string, data []byte) (path string, err error) {
	f, err := os.CreateTemp(folder, "unsaved-*.ccctl.json")
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		os.Remove(f.Name())
		return "", err
	}
	return f.Name(), nil
}
