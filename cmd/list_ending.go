package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/inventory"
)

// listEnding is what is left to say once a listing has been printed.
type listEnding struct {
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

func judgeListing(report inventory.Report, s selection, withRegion bool) listEnding {
	end := listEnding{skipped: s.unlistable, sources: len(report.Outcomes), limited: report.Limited, cutOff: map[string]bool{}}
	if !slices.ContainsFunc(report.Outcomes, reached) && end.sources > 0 {
		end.only = report.Outcomes[0].Errors[0]
		return end
	}
	for _, o := range report.Outcomes {
		name := sourceName(o.Source, withRegion)
		end.kept += o.Kept
		end.filtered = end.filtered || o.Kept < o.Listed
		switch {
		case o.Failures == 0 && o.Done && o.Listed == 0:
			end.empty++
		case o.Failures == 0:
		case o.Listed == 0 && !s.named[o.Type.Name] && notOffered(o.Errors[0]):
			end.skipped = append(end.skipped, name)
		case o.Listed == 0 && o.Failures == 1 && end.sources == 1 && !s.glob:
			end.only = explainListing(o.Errors[0])
		default:
			end.addFailures(o, name, withRegion)
		}
	}
	return end
}

func reached(o inventory.Outcome) bool {
	return o.Listed > 0 || o.Failures == 0 || !cloud.IsRegionWide(o.Errors[0])
}

func (end *listEnding) addFailures(o inventory.Outcome, name string, withRegion bool) {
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
		if withRegion {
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

// endListing names what was denied or failed apart from what was empty, and
// gives the exit code. stopped is the error that cut the listing short, if any.
func (e *env) endListing(end listEnding, stopped error) error {
	for _, err := range end.failures {
		e.out.Report(err)
	}
	switch {
	case stopped != nil:
		return stopped
	case end.only != nil:
		return end.only
	case end.empty > 0 && end.empty == end.sources:
		e.out.Notef("no resources found")
	case end.empty > 0:
		e.out.Notef("empty: %d of %d listings", end.empty, end.sources)
	}
	if end.kept == 0 && end.filtered {
		e.out.Notef("no resource matches")
	}
	if len(end.skipped) > 0 {
		e.out.Notef("skipped, having no list handler: %s", diag.Some(diag.Distinct(end.skipped), 20))
	}
	if end.limited {
		e.out.Notef("stopped at the limit of %s; there may be more", diag.Count(end.kept, "resource"))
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
