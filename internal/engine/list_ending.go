package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/inventory"
)

// Ending is what is left to say once a listing has been shown.
type Ending struct {
	events  event.Sink
	types   selectedTypes
	regions []string // those that were named

	// stopped is the error that cut the listing short.
	stopped error
	// only is the error of a listing of one type that gave nothing. It is the
	// command's own error, with its own exit code.
	only error

	failures             []error
	denied, failed       []string
	skipped              []string
	sources, empty, kept int
	cutOff               map[string]bool // regions whose one error stands for all of their types
	limited, filtered    bool
}

// Failed reports whether the listing failed as a whole, so that having no
// resources does not mean that there are none.
func (end *Ending) Failed() bool { return end.stopped != nil || end.only != nil }

func (end *Ending) add(report inventory.Report) {
	end.skipped = end.types.unlistable
	end.sources = len(report.Outcomes)
	end.limited = report.Limited
	end.cutOff = map[string]bool{}
	if !slices.ContainsFunc(report.Outcomes, reached) && end.sources > 0 {
		end.only = report.Outcomes[0].Errors[0]
		return
	}
	for _, o := range report.Outcomes {
		end.kept += o.Kept
		end.filtered = end.filtered || o.Kept < o.Listed
		switch {
		case o.Failures == 0 && o.Done && o.Listed == 0:
			end.empty++
		case o.Failures == 0:
		case o.Listed == 0 && !end.types.named[o.Type.Name] && notOffered(o.Errors[0]):
			end.skipped = append(end.skipped, sourceName(o.Source, end.regions))
		case o.Listed == 0 && o.Failures == 1 && end.sources == 1 && !end.types.glob:
			end.only = explainListing(o.Errors[0])
		default:
			end.addFailures(o)
		}
	}
}

func reached(o inventory.Outcome) bool {
	return o.Listed > 0 || o.Failures == 0 || !cloud.IsRegionWide(o.Errors[0])
}

func (end *Ending) addFailures(o inventory.Outcome) {
	name := sourceName(o.Source, end.regions)
	errs := o.Errors
	if more := o.Failures - len(errs); more > 0 {
		errs = append(errs, fmt.Errorf("%d more calls for %s failed", more, o.Type.Name))
	}
	for _, err := range errs {
		if region := o.API.Region(); cloud.IsRegionWide(err) {
			if end.cutOff[region] {
				continue
			}
			end.cutOff[region] = true
		}
		if len(end.regions) > 0 {
			err = fmt.Errorf("%s: %w", o.API.Region(), err)
		}
		end.failures = append(end.failures, explainListing(err))
	}
	if slices.ContainsFunc(o.Errors, func(err error) bool { return cloud.KindOf(err) != fail.Denied }) {
		end.failed = append(end.failed, name)
	} else {
		end.denied = append(end.denied, name)
	}
}

// notOffered reports whether the service says that it cannot list a type at all
// in a region, which for a glob is the same as having no list handler.
func notOffered(err error) bool {
	code := cloud.CodeOf(err)
	return code == cloud.CodeUnsupported || code == cloud.CodeTypeNotFound
}

func explainListing(err error) error {
	if needs, ok := errors.AsType[*inventory.NeedsModelError](err); ok {
		return fail.Invalidf("%w", err).WithHint("give %s", needs.Flags())
	}
	return err
}

// Report names what was denied or failed apart from what was empty, and
// returns the command's error.
func (end *Ending) Report() error {
	for _, err := range end.failures {
		end.events.Fail(err)
	}
	switch {
	case end.stopped != nil:
		return end.stopped
	case end.only != nil:
		return end.only
	case end.empty > 0 && end.empty == end.sources:
		end.events.Notef("no resources found")
	case end.empty > 0:
		end.events.Notef("empty: %d of %d listings", end.empty, end.sources)
	}
	if end.kept == 0 && end.filtered {
		end.events.Notef("no resource matches")
	}
	if len(end.skipped) > 0 {
		end.events.Notef("skipped, having no list handler: %s", diag.Some(diag.Distinct(end.skipped), 20))
	}
	if end.limited {
		end.events.Notef("stopped at the limit of %s; there may be more", diag.Count(end.kept, "resource"))
	}
	if len(end.failures) == 0 {
		return nil
	}
	message := "the listing is incomplete"
	if len(end.denied) > 0 {
		message += "\ndenied: " + strings.Join(end.denied, ", ")
	}
	if len(end.failed) > 0 {
		message += "\nfailed: " + strings.Join(end.failed, ", ")
	}
	return fail.Errorf(fail.Partial, "%s", message)
}

// Stop is Report for a listing that could not be shown, with that error.
func (end *Ending) Stop(err error) error {
	end.stopped = cmp.Or(end.stopped, err)
	return end.Report()
}
