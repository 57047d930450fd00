package sandbox

import (
	"strings"
	"time"
)

// timersTable holds the states that pass by themselves, such as a role that cannot yet be used.
const timersTable = "timers" // a digest of the timer's name -> timer

type timer struct {
	Until time.Time
	Note  string `json:",omitempty"`
}

// timerKey names a timer. It is a digest because the parts may be of any length.
func timerKey(kind string, parts ...string) string { return digest(kind, strings.Join(parts, "\n")) }

// startTimer starts a timer, or makes it run longer.
func (st *state) startTimer(key string, t timer) {
	if running := st.timer(key); running != nil && running.Until.After(t.Until) {
		return
	}
	st.put(timersTable, key, t)
	st.schedule(t.Until, key, "expire")
}

// timer returns nil unless the timer is running.
func (st *state) timer(key string) *timer {
	var t timer
	if !st.decode(st.tx.Get(timersTable, key), &t) || !t.Until.After(st.now) {
		return nil
	}
	return &t
}

func (st *state) expireTimer(key string) {
	if st.timer(key) == nil {
		st.tx.Delete(timersTable, key)
	}
}
