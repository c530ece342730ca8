package accp

// #include "host.h"
import "C"

import (
	"runtime"
	"runtime/cgo"
	"slices"
)

// A Session keeps a conversation's messages, named values, checkpoints and audit log.
//
// Goroutines may share it: its calls take turns, and each takes effect whole or not at all. What a call
// returns is the caller's to keep. A hook runs within a call, so a call that the hook makes on the
// session gets [ErrOutOfOrder]. A hook's panic reaches the caller when the call has ended.
type Session struct {
	state *sessionState
	// batch is nil unless Batch has lent this Session.
	batch *batch
}

// sessionState is apart from the Session, so that the library's hold on it does not keep the Session alive.
type sessionState struct {
	gate
	options SessionOptions
	native  *C.accp_session
	handles []cgo.Handle
}

// NewSession returns a session in memory.
func NewSession(options SessionOptions) (*Session, error) {
	return openSession("", options)
}

// OpenSession returns a durable session, which has each call on disk when it returns. It creates the file
// if there is none. A store that is in use ([ErrLocked]), newer or damaged ([ErrFile]) is left untouched.
func OpenSession(path string, options SessionOptions) (*Session, error) {
	if path == "" {
		return nil, invalidArgument("the store's path is empty")
	}
	return openSession(path, options)
}

func openSession(path string, options SessionOptions) (*Session, error) {
	state := &sessionState{options: options}
	if err := state.open(path); err != nil {
		state.releaseHandles()
		return nil, err
	}
	session := &Session{state: state}
	runtime.AddCleanup(session, func(state *sessionState) { go state.end(false) }, state)
	return session, nil
}

// Close waits for a call that is running, brings the sidecar up to date and releases the store.
// Later calls get [ErrClosed], but closing again does nothing.
func (s *Session) Close() error {
	if s.batch != nil {
		return errInBatch
	}
	if err := s.state.end(false); err != ErrClosed {
		return err
	}
	return nil
}

// Delete is like Close, and removes the store and its sidecar. On a closed session it is [ErrClosed].
func (s *Session) Delete() error {
	if s.batch != nil {
		return errInBatch
	}
	defer runtime.KeepAlive(s)
	return s.state.end(true)
}

// Publish replaces the sidecar now, if the session has one.
func (s *Session) Publish() error {
	return s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		return C.accp_session_publish(session, failure)
	})
}

// A Flag is a choice for one message.
type Flag uint32

// FlagPin keeps the message in the context until [Session.Unpin].
const FlagPin Flag = C.ACCP_FLAG_PIN

func joinFlags(flags []Flag) (joined C.accp_flags) {
	for _, flag := range flags {
		joined |= C.accp_flags(flag)
	}
	return joined
}

// Encode records a message and returns its frame, with no line break. The session gives the frame a new
// id, sequence and timestamp, and keeps the rest of the message's envelope.
func (s *Session) Encode(message *Message, flags ...Flag) (frame []byte, err error) {
	if message == nil {
		return nil, invalidArgument("the message is nil")
	}
	codec := s.state.options.Codec
	err = withScript(codec, message, s.enter, func(steps C.accp_go_script, failure *C.accp_error) C.accp_status {
		var text C.accp_str
		status := C.accp_go_session_encode(s.state.native, steps, codec.form(), joinFlags(flags), &text, failure)
		frame = slices.Clone(borrowBytes(text))
		return status
	})
	return frame, err
}

// EncodeJSON is like Encode, for a message in the JSON form that [FromJSON] takes.
func (s *Session) EncodeJSON(json []byte, flags ...Flag) (frame []byte, err error) {
	err = s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		var text C.accp_str
		form := s.state.options.Codec.form()
		status := C.accp_session_encode_json(session, lendBytes(json), nil, form, joinFlags(flags), &text, failure)
		frame = slices.Clone(borrowBytes(text))
		return status
	})
	return frame, err
}

// A Gap is a run of sequence numbers that a sender skipped: its frames were lost, or are late.
type Gap struct {
	First uint64
	// Count is 0 if there is no gap.
	Count uint64
}

func gapOf(gap C.accp_gap) Gap {
	return Gap{uint64(gap.first), uint64(gap.count)}
}

// Received is a message that a session has accepted.
type Received struct {
	// Frame is the message, as the policies left it and with its references resolved.
	Frame *View
	// Gap is what its sender skipped just before it.
	Gap Gap
}

// Decode checks a frame's envelope, runs the policies, resolves its references and records it.
// A refused frame changes nothing but the audit log.
func (s *Session) Decode(frame []byte, flags ...Flag) (received Received, err error) {
	err = s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		var document C.accp_document
		var gap C.accp_gap
		status := C.accp_session_decode(session, lendBytes(frame), joinFlags(flags), &document, &gap, failure)
		if status == C.ACCP_OK {
			received = Received{copyDocument(s.state.options.Codec, &document, shapeFrame), gapOf(gap)}
		}
		return status
	})
	return received, err
}

// enter runs body while the session is open and no other call is running.
func (s *Session) enter(body func() error) error {
	defer runtime.KeepAlive(s)
	ifOpen := func() error {
		switch {
		case s.batch != nil && s.batch.hasEnded:
			return errBatchHasEnded
		case s.state.native == nil:
			return ErrClosed
		}
		return body()
	}
	if s.batch != nil {
		return s.state.runInTurn(ifOpen)
	}
	return s.state.run(ifOpen)
}

// call is for one call of the library. What that gives lives only until the next, so body copies it.
func (s *Session) call(body func(session *C.accp_session, failure *C.accp_error) C.accp_status) error {
	return s.enter(func() error {
		return check(func(failure *C.accp_error) C.accp_status { return body(s.state.native, failure) })
	})
}

func (s *sessionState) end(deletes bool) error {
	return s.run(func() error {
		session := s.native
		if session == nil {
			return ErrClosed
		}
		s.native = nil
		defer s.releaseHandles()
		return check(func(failure *C.accp_error) C.accp_status {
			if deletes {
				return C.accp_session_delete(session, failure)
			}
			return C.accp_session_close(session, failure)
		})
	})
}

// handleOf returns a callback's context, which holds until the session ends.
func (s *sessionState) handleOf(value any) C.uintptr_t {
	s.handles = append(s.handles, cgo.NewHandle(value))
	return C.uintptr_t(s.handles[len(s.handles)-1])
}

func (s *sessionState) releaseHandles() {
	for _, handle := range s.handles {
		handle.Delete()
	}
	s.handles = nil
}
