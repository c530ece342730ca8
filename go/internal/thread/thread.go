// Package thread tells whether a call comes from inside the user's code that an earlier call is running.
// Go has no name for a goroutine, but one that is in a callback from C, or is locked, has its thread to itself.
package thread

/*
#include <stdint.h>

// A number that no other living thread has.
static uintptr_t accp_go_thread(void) {
    static _Thread_local char marker;
    return (uintptr_t)&marker;
}
*/
import "C"

import "sync/atomic"

// A Mark remembers one thread. The zero Mark has none.
type Mark struct {
	thread atomic.Uintptr
}

// Set marks the current thread, which the goroutine must keep until it calls Clear.
func (m *Mark) Set() {
	m.thread.Store(uintptr(C.accp_go_thread()))
}

// Clear forgets the thread.
func (m *Mark) Clear() {
	m.thread.Store(0)
}

// IsCurrent reports whether the caller is the goroutine that set the mark.
func (m *Mark) IsCurrent() bool {
	thread := m.thread.Load()
	return thread != 0 && thread == uintptr(C.accp_go_thread())
}
