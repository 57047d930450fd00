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

// maxNames is how many types a summary names.
const maxNames = 5

// Ending is what is left to say once a listing has been shown.
type Ending struct {
	events  event.Sink
	types   selectedTypes
	regions []string // those that were named

	byTags bool

	// stopped is the error that cut the listing short.
	stopped error
	// only is the error of a listing of one type that gave nothing. It is the
	// command's own error, with its own exit code.
	only error

	failures                     []error
	denied, failed               []string
	skipped, needModel, hideTags []string
	sources, empty, kept         int
	cutOff                       map[string]bool // regions whose one error stands for all of their types
	limited, filtered            bool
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
	offered := map[string]bool{} // the types that some region lists
	for _, o := range report.Outcomes {
		offered[o.Type.Name] = offered[o.Type.Name] || o.Failures == 0
	}
	for _, o := range report.Outcomes {
		named := end.types.named[o.Type.Name]
		maySkip := !named || isAll(end.regions) && offered[o.Type.Name]
		if end.byTags && o.Kept < o.Listed && inventory.HidesTags(o.Type) {
			end.hideTags = append(end.hideTags, o.Type.Name)
		}
		end.kept += o.Kept
		end.filtered = end.filtered || o.Kept < o.Listed
		switch {
		case o.Failures == 0 && o.Done && o.Listed == 0:
			end.empty++
		case o.Failures == 0:
		case o.Listed == 0 && maySkip && notOffered(o.Errors[0]):
			end.skipped = append(end.skipped, sourceName(o.Source, end.regions))
		case o.Listed == 0 && !named && needsModel(o.Errors[0]):
			end.needModel = append(end.needModel, o.Type.Name)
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

func needsModel(err error) bool {
	_, needs := errors.AsType[*inventory.NeedsModelError](err)
	return needs
}

func explainListing(err error) error {
	if needs, ok := errors.AsType[*inventory.NeedsModelError](err); ok {
		return fail.Invalidf("%w", err).WithHint("for example, add %s", needs.Flags())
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
	case end.empty == 0, isAll(end.regions): // most regions are expected to be empty
	case len(end.regions) == end.sources:
		end.events.Notef("no resources in %d of %d regions", end.empty, end.sources)
	case len(end.regions) > 1:
		end.events.Notef("%d of %d pairs of type and region have no resources", end.empty, end.sources)
	default:
		end.events.Notef("%d of %d types have no resources", end.empty, end.sources)
	}
	if end.kept == 0 && end.filtered {
		end.events.Notef("no resource matches")
	}
	if len(end.skipped) > 0 {
		end.events.Notef("skipped, having no list handler: %s", diag.Some(diag.Distinct(end.skipped), maxNames))
	}
	if len(end.hideTags) > 0 {
		end.events.Warnf("left out, since their tags cannot be read: resources of %s",
			diag.Some(diag.Distinct(end.hideTags), maxNames))
	}
	if end.limited {
		end.events.Notef("stopped at the limit of %s; there may be more", diag.Count(end.kept, "resource"))
	}
	return end.incomplete()
}

// incomplete names what is missing from the listing, or is nil.
func (end *Ending) incomplete() error {
	if len(end.failures) == 0 && len(end.needModel) == 0 {
		return nil
	}
	message := "the listing is incomplete"
	if len(end.denied) > 0 {
		message += "\ndenied: " + strings.Join(end.denied, ", ")
	}
	if len(end.failed) > 0 {
		message += "\nfailed: " + strings.Join(end.failed, ", ")
	}
	types := diag.Distinct(end.needModel)
	if len(types) == 0 {
		return fail.Errorf(fail.Partial, "%s", message)
	}
	return fail.Errorf(fail.Partial, "%s\n%s cannot be listed without --model: %s",
		message, diag.Count(len(types), "type"), diag.Some(types, maxNames)).
		WithHint("list one by name to see the keys that it needs")
}

// Stop is Report for a listing that could not be shown, with that error.
func (end *Ending) Stop(err error) error {
	end.stopped = cmp.Or(end.stopped, err)
	return end.Report()
}
