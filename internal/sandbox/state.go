package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/store"
)

// The tables of a region. Their names, keys and JSON are a stored format: see store.Version.
const (
	resourcesPrefix = "resources/" // + type; identifier -> storedResource
	requestsTable   = "requests"   // request token -> request
	newestTable     = "newest"     // descending serial number -> request token
	dueTable        = "due"        // time/request token -> "finish" or "forget"; time/timer -> "expire"
	clientsTable    = "clients"    // client token -> request token
	busyTable       = "busy"       // type/identifier -> token of the running request
	arnsTable       = "arns"       // digest of an ARN -> type/identifier
	templatesTable  = "templates"  // name of an uploaded object -> the template in it
	countersTable   = "counters"   // name -> number
)

const (
	clientTokenTTL = 36 * time.Hour
	requestTTL     = 7 * 24 * time.Hour
)

// The statuses of a request.
const (
	pending          = "PENDING"
	inProgress       = "IN_PROGRESS"
	success          = "SUCCESS"
	failed           = "FAILED"
	cancelInProgress = "CANCEL_IN_PROGRESS"
	cancelComplete   = "CANCEL_COMPLETE"
)

// storedResource is a resource as its table holds it. Its Properties have no write-only value.
type storedResource struct {
	Properties *document.Node
	Versions   [][]byte          `json:",omitempty"` // the values of an SSM parameter or a secret, oldest first
	Parents    map[string]string `json:",omitempty"` // digests of write-only values that listing filters by
	Lag        int               `json:",omitempty"` // how many more reads will not find it
	Events     []stackEvent      `json:",omitempty"` // of a stack, newest first
}

// properties is nil for a resource that is not there.
func (r *storedResource) properties() *document.Node {
	if r == nil {
		return nil
	}
	return r.Properties
}

// request is the stored record of a create, update or delete. Its outcome is decided when it is
// accepted, and applied by the region's first transaction after Due, in whichever process.
type request struct {
	Token, Operation, Type, Identifier string

	Status       string
	Started, Due time.Time
	Order        string // its key in newestTable

	ClientToken string `json:",omitempty"`
	Digest      string // of the call, to tell a retry from another write

	Unnamed    bool          `json:",omitempty"` // the identifier is not to be shown
	RetryAfter time.Duration `json:",omitempty"`
	ErrorCode  string        `json:",omitempty"`
	Message    string        `json:",omitempty"`
	Hook       string        `json:",omitempty"` // the hook that failed it

	Effect bool            `json:",omitempty"` // finishing will store Result, or delete the resource if that is nil
	Result *storedResource `json:",omitempty"`

	Siblings []siblingChange `json:",omitempty"` // part of the Effect of an update
	ARN      string          `json:",omitempty"` // of what is created or deleted
}

func (r *request) running() bool {
	return r.Status == pending || r.Status == inProgress || r.Status == cancelInProgress
}

// state is one region during one transaction.
type state struct {
	tx     store.Tx
	region string
	now    time.Time
	err    error // from encoding or decoding a value; it fails the transaction
}

// transact runs a region's due tasks and then change, in one transaction. The
// transaction is committed even when change returns an error.
func (s *Server) transact(region string, change func(*state) error) error {
	var changeErr error
	err := s.store.Update(region, func(tx store.Tx) error {
		st := &state{tx: tx, region: region, now: s.opts.Now().UTC()}
		st.runDueTasks()
		changeErr = change(st)
		return st.err
	})
	if err != nil {
		return err
	}
	return changeErr
}

func (st *state) decode(data []byte, into any) bool {
	if data == nil {
		return false
	}
	err := json.Unmarshal(data, into)
	if err != nil {
		st.err = fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	return err == nil
}

func (st *state) put(table, key string, value any) {
	data, err := json.Marshal(value)
	st.err = errors.Join(st.err, err)
	st.tx.Put(table, key, data)
}

// increment adds one to a counter and returns its new value, which is 1 the first time.
func (st *state) increment(counter string) int64 {
	var n int64
	st.decode(st.tx.Get(countersTable, counter), &n)
	st.put(countersTable, counter, n+1)
	return n + 1
}

func (st *state) resource(typeName, id string) *storedResource {
	var r storedResource
	if !st.decode(st.tx.Get(resourcesPrefix+typeName, id), &r) {
		return nil
	}
	return &r
}

// putResource stores a resource, or deletes it if r is nil.
func (st *state) putResource(typeName, id string, r *storedResource) {
	st.reindex(typeName, id, r)
	if r == nil {
		st.tx.Delete(resourcesPrefix+typeName, id)
		return
	}
	st.put(resourcesPrefix+typeName, id, r)
}

func (st *state) eachResource(typeName, from string, visit func(id string, r *storedResource) bool) {
	st.tx.Scan(resourcesPrefix+typeName, from, func(id string, data []byte) bool {
		var r storedResource
		return st.decode(data, &r) && visit(id, &r)
	})
}

func (st *state) request(token string) *request {
	var r request
	if !st.decode(st.tx.Get(requestsTable, token), &r) {
		return nil
	}
	return &r
}

// requestByClientToken returns nil if the token is unknown or has expired.
func (st *state) requestByClientToken(clientToken string) *request {
	r := st.request(string(st.tx.Get(clientsTable, clientToken)))
	if r == nil || st.now.Sub(r.Started) >= clientTokenTTL {
		return nil
	}
	return r
}

// runningRequest is the token of the request that is running on a resource, or "".
func (st *state) runningRequest(typeName, id string) string {
	return string(st.tx.Get(busyTable, typeName+"/"+id))
}

// addRequest stores and indexes a new request, and schedules its end and its expiry.
func (st *state) addRequest(r *request) {
	r.Order = fmt.Sprintf("%019d", math.MaxInt64-st.increment("requests"))
	st.put(requestsTable, r.Token, r)
	st.tx.Put(newestTable, r.Order, []byte(r.Token))
	st.tx.Put(busyTable, r.Type+"/"+r.Identifier, []byte(r.Token))
	if r.Result != nil {
		st.claimARN(r.ARN, r.Type, r.Identifier)
	}
	if r.ClientToken != "" {
		st.tx.Put(clientsTable, r.ClientToken, []byte(r.Token))
	}
	if r.Status != pending {
		st.schedule(r.Due, r.Token, "finish")
	}
	st.schedule(r.Started.Add(requestTTL), r.Token, "forget")
}

func (st *state) schedule(at time.Time, token, action string) {
	st.tx.Put(dueTable, fmt.Sprintf("%019d/%s", at.UnixNano(), token), []byte(action))
}

// runDueTasks runs the scheduled tasks whose time has come, oldest first.
func (st *state) runDueTasks() {
	type task struct{ key, token, action string }
	var tasks []task
	st.tx.Scan(dueTable, "", func(key string, action []byte) bool {
		nanos, token, _ := strings.Cut(key, "/")
		if at, _ := strconv.ParseInt(nanos, 10, 64); at > st.now.UnixNano() {
			return false
		}
		tasks = append(tasks, task{key, token, string(action)})
		return true
	})
	for _, t := range tasks {
		st.tx.Delete(dueTable, t.key)
		switch r := st.request(t.token); {
		case t.action == "expire":
			st.expireTimer(t.token)
		case r != nil && t.action == "forget":
			st.forget(r)
		case r != nil && r.running():
			st.finish(r)
		}
	}
}

func (st *state) finish(r *request) {
	if r.Effect {
		st.putResource(r.Type, r.Identifier, r.Result)
	}
	for _, change := range r.Siblings {
		st.changeSibling(change)
	}
	switch {
	case r.Status == cancelInProgress:
		r.Status = cancelComplete
		r.ErrorCode, r.Message, r.Hook = "", "", ""
	case r.ErrorCode != "":
		r.Status = failed
	default:
		r.Status = success
	}
	r.Unnamed = r.Unnamed && !r.Effect
	r.Effect = false
	r.Result = nil
	r.Siblings = nil
	st.put(requestsTable, r.Token, r)
	st.release(busyTable, r.Type+"/"+r.Identifier, r)
	st.releaseARN(r)
}

func (st *state) forget(r *request) {
	st.tx.Delete(requestsTable, r.Token)
	st.tx.Delete(newestTable, r.Order)
	st.release(busyTable, r.Type+"/"+r.Identifier, r)
	st.release(clientsTable, r.ClientToken, r)
}

// release removes a key unless a later request has taken it.
func (st *state) release(table, key string, r *request) {
	if string(st.tx.Get(table, key)) == r.Token {
		st.tx.Delete(table, key)
	}
}
