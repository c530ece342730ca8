package accp

import (
	"fmt"
	"runtime"
	"sync"

	"accp/internal/thread"
)

// A gate lets one call at a time into a session and its adapters, and stands between the library and Go's hooks.
type gate struct {
	// turn is held for a call or for a whole batch, and mutex for each call, a batch's too.
	turn  sync.Mutex
	mutex sync.Mutex
	// batchThread is marked while a batch is running.
	batchThread thread.Mark
	// hookThread is marked while a hook is running, so a call from that thread comes from the hook.
	hookThread thread.Mark
	// What the current call's hooks have left for its caller.
	panicked any
	denial   error
}

// Calls that would wait for themselves.
var (
	errCalledByHook  = fmt.Errorf("%w: a hook cannot call its own session or adapter", ErrOutOfOrder)
	errCalledByBatch = fmt.Errorf("%w: within a batch, use the session that it lends", ErrOutOfOrder)
)

func (g *gate) takeTurn() error {
	switch {
	case g.hookThread.IsCurrent():
		return errCalledByHook
	case g.batchThread.IsCurrent():
		return errCalledByBatch
	}
	g.turn.Lock()
	return nil
}

// run makes one call.
func (g *gate) run(call func() error) error {
	if err := g.takeTurn(); err != nil {
		return err
	}
	defer g.turn.Unlock()
	return g.runInTurn(call)
}

// runBatch keeps the turn for all of body, whose calls go through runInTurn.
func (g *gate) runBatch(body func() error) error {
	if err := g.takeTurn(); err != nil {
		return err
	}
	defer g.turn.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	g.batchThread.Set()
	defer g.batchThread.Clear()
	return body()
}

func (g *gate) runInTurn(call func() error) error {
	if g.hookThread.IsCurrent() {
		return errCalledByHook
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.panicked = nil
	g.denial = nil
	err := call()
	if g.panicked != nil {
		panic(g.panicked)
	}
	return g.withDenial(err)
}

// withDenial lets errors.Is and errors.As find the error with which a policy denied a message.
func (g *gate) withDenial(err error) error {
	if known, ok := err.(*Error); ok && known.Code == ErrPolicyDenied && g.denial != nil {
		known.message = known.Code.Error() + ": denied by a policy: " + g.denial.Error()
		known.cause = g.denial
		g.denial = nil
	}
	return err
}

// hook runs the user's code. A panic must not unwind through the library, so it waits until that has returned.
func (g *gate) hook(body func()) {
	g.hookThread.Set()
	defer func() {
		g.hookThread.Clear()
		if cause := recover(); cause != nil && g.panicked == nil {
			g.panicked = cause
		}
	}()
	body()
}
