package sandbox

import (
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/invent"
)

// generateValues returns a copy of desired with the values that the service would choose, and its identifier.
// It tries again while the identifier or the ARN is in use, until a try gives the same one.
func (st *state) generateValues(t *resourceType, desired *document.Node) (id string, properties *document.Node) {
	const tries = 500 // enough to count past seeded revisions
	var arn string
	for try := range tries {
		previousID, previousARN := id, arn
		opts := st.generatorOptions()
		opts.Retry = try > 0
		properties = desired.Clone()
		id = t.generator.Complete(properties, opts)
		arn = t.generator.ARN(properties)
		idTaken, arnTaken := st.isTaken(t.Name, id), st.isARNTaken(arn)
		switch {
		case !idTaken && !arnTaken, idTaken && id == previousID, arnTaken && arn == previousARN:
			return id, properties
		}
	}
	return id, properties
}

// generatorOptions seeds the generator from a counter, so that the same writes in the same
// order get the same identifiers.
func (st *state) generatorOptions() invent.Options {
	return invent.Options{
		Partition: partition(st.region), Region: st.region, Account: DefaultAccount,
		Now: st.now, Serial: st.increment("inventions"),
		NextRevision: func(family string) int64 { return st.increment(digest("revisions", family)) },
	}
}

// isTaken reports whether a resource exists, or may be about to.
func (st *state) isTaken(typeName, id string) bool {
	return st.tx.Get(resourcesPrefix+typeName, id) != nil || st.runningRequest(typeName, id) != ""
}

func (st *state) isARNTaken(arn string) bool {
	typeName, id, claimed := strings.Cut(string(st.tx.Get(arnsTable, digest(arn))), "/")
	return claimed && st.isTaken(typeName, id)
}

// claimARN keeps other creates from a resource's ARN, if it has one.
func (st *state) claimARN(arn, typeName, id string) {
	if arn != "" {
		st.tx.Put(arnsTable, digest(arn), []byte(typeName+"/"+id))
	}
}

// releaseARN drops the claim once a request has left no resource.
func (st *state) releaseARN(r *request) {
	if r.ARN != "" && !st.isARNTaken(r.ARN) {
		st.tx.Delete(arnsTable, digest(r.ARN))
	}
}
