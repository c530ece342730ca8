package accp

// #include "host.h"
import "C"

import (
	"errors"
	"fmt"
)

// A batch is what the Session that [Session.Batch] lends has beyond any other.
type batch struct {
	// lender would close the store if it were collected.
	lender *Session
	// hasEnded is guarded by the session's gate.
	hasEnded bool
}

var (
	errBatchHasEnded = fmt.Errorf("%w: the batch has ended", ErrOutOfOrder)
	errInBatch       = fmt.Errorf("%w: a batch cannot begin another, or close its session", ErrOutOfOrder)
)

// Batch runs calls, and stores all that they did in one commit, such as a turn with parallel tool calls.
// If calls returns an error or panics, or the commit fails, none of it has taken effect. So hold their frames
// back until Batch has returned nil.
//
// Make the calls on the Session that calls is given, from any goroutine. Calls on s and its adapters wait until
// the batch has ended, or get [ErrOutOfOrder] if they come from the goroutine that is running it.
func (s *Session) Batch(calls func(batch *Session) error) error {
	if s.batch != nil {
		return errInBatch
	}
	lent := &Session{state: s.state, batch: &batch{lender: s}}
	return s.state.runBatch(func() (err error) {
		if err := lent.call(beginBatch); err != nil {
			return err
		}
		hasSucceeded := false
		defer func() {
			if failure := lent.endBatch(hasSucceeded); failure != nil {
				err = errors.Join(err, failure)
			}
		}()
		err = calls(lent)
		hasSucceeded = err == nil
		return err
	})
}

func beginBatch(session *C.accp_session, failure *C.accp_error) C.accp_status {
	return C.accp_session_begin_batch(session, failure)
}

func (s *Session) endBatch(commits bool) error {
	return s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		s.batch.hasEnded = true
		if commits {
			return C.accp_session_commit_batch(session, failure)
		}
		return C.accp_session_abandon_batch(session, failure)
	})
}
