// Package s3store keeps a record in S3, where a team can share it. Every write is
// conditional, and a second object locks other runs out.
package s3store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/resource"
)

// Store is the record at one URL. It is not safe for concurrent use.
type Store struct {
	// ctx ends at a signal, which stops reads but not the saves that must follow it.
	ctx             context.Context
	bucketName, key string
	connect         resource.Connector

	// client and bucket are set on first use.
	client *resource.Client
	bucket *cloud.Bucket

	// etag is that of the record as it was last read or written, or "" if there was none.
	etag string
	// unconfirmed has the checksums of the saves since then that failed, and yet may have arrived.
	unconfirmed map[[sha256.Size]byte]bool
	// lock is the content of this run's lock object.
	lock []byte
	// lost is set once the record is no longer this run's to write.
	lost error
	// journalLines counts the objects of this run's journal.
	journalLines int
}

var (
	_ record.JournalStore = (*Store)(nil)
	_ record.RemoteStore  = (*Store)(nil)
)

var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[Ss]3://([A-Za-z0-9][A-Za-z0-9._-]{1,254})/([^\pC]+)$`)
})

// ParseURL reads s3://BUCKET/KEY. As in the AWS CLI, the key is taken as it is written.
func ParseURL(url string) (bucket, key string, err error) {
	parts := urlPattern().FindStringSubmatch(url)
	if parts == nil || strings.HasSuffix(url, "/") {
		return "", "", fail.Invalidf("%q is not the address of a record in S3", url).
			WithHint("write it as s3://BUCKET/KEY, such as s3://my-bucket/web/prod.json")
	}
	return parts[1], parts[2], nil
}

// New returns the store at s3://BUCKET/KEY, and makes no call.
func New(ctx context.Context, url string, connect resource.Connector) (*Store, error) {
	bucket, key, err := ParseURL(url)
	if err != nil {
		return nil, err
	}
	return &Store{
		ctx: ctx, bucketName: bucket, key: key, connect: connect,
		unconfirmed: map[[sha256.Size]byte]bool{},
	}, nil
}

func (s *Store) open() (err error) {
	if s.bucket != nil {
		return nil
	}
	s.client, err = s.connect()
	if err != nil {
		return err
	}
	s.bucket, err = s.client.Cloud.Bucket(s.bucketName)
	return err
}

func (s *Store) uninterrupted() context.Context { return context.WithoutCancel(s.ctx) }

// Location is the record's URL.
func (s *Store) Location() string { return "s3://" + s.bucketName + "/" + s.key }

// Load reads the record. Only S3's own NoSuchKey means that there is none.
func (s *Store) Load() ([]byte, error) {
	if err := s.open(); err != nil {
		return nil, err
	}
	object, err := s.bucket.Get(s.ctx, s.key)
	if isMissing(err) {
		return nil, fs.ErrNotExist
	}
	if err != nil {
		return nil, s.explain(err)
	}
	s.etag = object.ETag
	return object.Data, nil
}

// Save replaces the record, if this run still has the lock and nobody else has written it.
func (s *Store) Save(data []byte) error {
	if err := s.checkLock(); err != nil {
		return err
	}
	s.unconfirmed[sha256.Sum256(data)] = true
	etag, err := s.put(s.uninterrupted(), cloud.Object{Key: s.key, ETag: s.etag, Data: data})
	if conflict, ok := errors.AsType[*conflictError](err); ok && s.unconfirmed[sha256.Sum256(conflict.found.Data)] {
		etag, err = s.put(s.uninterrupted(), cloud.Object{Key: s.key, ETag: conflict.found.ETag, Data: data})
	}
	if _, ok := errors.AsType[*conflictError](err); ok {
		return s.lose("it was changed by someone else during this run")
	}
	if err != nil {
		return s.explain(err)
	}
	s.etag = etag
	clear(s.unconfirmed)
	return nil
}

// conflictError is a write whose condition did not hold.
type conflictError struct {
	// found is what the bucket has instead. It has no ETag if that is nothing.
	found cloud.Object
}

func (e *conflictError) Error() string { return e.found.Key + " was changed by someone else" }

// put is Bucket.Put, but for a write that arrived although its answer did not, which counts as done.
func (s *Store) put(ctx context.Context, object cloud.Object) (etag string, err error) {
	etag, err = s.bucket.Put(ctx, object)
	if cloud.CodeOf(err) != cloud.CodePreconditionFailed && !isMissing(err) {
		return etag, err
	}
	found, err := s.bucket.Get(ctx, object.Key)
	switch {
	case err != nil && !isMissing(err):
		return "", err
	case !bytes.Equal(found.Data, object.Data):
		return "", &conflictError{found}
	}
	return found.ETag, nil
}

func isMissing(err error) bool { return cloud.CodeOf(err) == cloud.CodeNoSuchKey }

// explain adds the next step. It drops the cause, which callers would take for Cloud Control's answer.
func (s *Store) explain(err error) error {
	explained := &fail.Error{Kind: fail.KindOf(err), Message: err.Error(), Hint: fail.HintOf(err)}
	switch cloud.CodeOf(err) {
	case "AccessDenied":
		return explained.WithHint("allow s3:GetObject, s3:PutObject and s3:DeleteObject on %s*, "+
			"and s3:ListBucket on the bucket\n"+
			"without s3:ListBucket, S3 answers this for an object that does not exist yet", s.Location())
	case cloud.CodeNoSuchBucket:
		return explained.WithHint("correct the bucket's name, or create it; ccctl does not")
	}
	return explained
}
