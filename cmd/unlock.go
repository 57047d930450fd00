package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/record/s3store"
)

func newUnlock(e *env) *cobra.Command {
	var state oneValue
	c := &cobra.Command{
		Use:   "unlock --state URL",
		Short: "Remove the lock that a killed run left on a record in S3",
		Long: `Show who holds the lock of a record in S3, ask, and remove it. The next run goes
on from where the killed one stopped. If the holder is still running, it stops
at its next save, and cannot overwrite the record.`,
		Example: `  ccctl unlock --state s3://my-bucket/web/prod.json`,
		Args:    takes(0, 0),
		RunE:    func(*cobra.Command, []string) error { return runUnlock(e, string(state)) },
	}
	c.Flags().Var(&state, "state", "`URL` of the record, as s3://BUCKET/KEY")
	e.accountFlag(c)
	e.yesFlag(c)
	return c
}

func runUnlock(e *env, url string) error {
	switch {
	case url == "":
		return fail.Invalidf("unlock needs a record").WithHint("usage: ccctl unlock --state s3://BUCKET/KEY")
	case !record.IsURL(url):
		return fail.Invalidf("%s is a file, whose lock ends with the process that holds it", url).
			WithHint("wait for that run to end, or end it")
	}
	store, err := e.s3Store(url)
	if err != nil {
		return err
	}
	lock, err := store.FindLock()
	if err != nil {
		return err
	}
	if lock == nil {
		e.out.Notef("%s is not locked", url)
		return nil
	}
	e.events().Warnf("%s is locked by %s\nmake sure that this run has ended", url, lock)
	if err := e.confirm("remove the lock"); err != nil {
		return err
	}
	if err := store.Break(lock); err != nil {
		return err
	}
	e.out.Notef("removed the lock")
	return nil
}

func (e *env) s3Store(url string) (*s3store.Store, error) {
	store, err := s3store.New(e.ctx, url, e.resources)
	if err == nil && e.flags.sandbox {
		return nil, fail.Invalidf("the sandbox never reaches S3, so it cannot use the record %s", url).
			WithHint("name a local file instead, or run without --sandbox and CCCTL_SANDBOX")
	}
	return store, err
}

// remoteRecord is the record.Remote of every command.
func (e *env) remoteRecord(url string) (record.Store, error) {
	store, err := e.s3Store(url)
	if err != nil {
		return nil, err
	}
	return store, nil
}
