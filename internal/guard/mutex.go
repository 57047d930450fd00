package guard

import "sync"

// Mutex is a lock to hold across a call or a pause. Under testing/synctest the clock stands still
// while anyone waits for a sync.Mutex, so its holder would never wake. The zero value is unlocked.
type Mutex struct {
	once sync.Once
	held chan struct{}
}

// Lock waits until the lock is free, and takes it.
func (m *Mutex) Lock() {
	m.once.Do(func() { m.held = make(chan struct{}, 1) })
	m.held <- struct{}{}
}

// Unlock frees the lock.
func (m *Mutex) Unlock() { <-m.held }
