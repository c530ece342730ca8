package accp

// #include "host.h"
import "C"

import (
	"math"
	"runtime"
	"runtime/cgo"
	"slices"
	"time"

	"accp/internal/outbox"
)

// AdapterOptions set up an [Adapter]. A field that is zero takes its default.
type AdapterOptions struct {
	// Session records every message, and stays yours to use and to close. Without one, the adapter keeps
	// only envelopes: the last 256 of each of 16 senders.
	Session *Session
	// Codec gives the schemas and limits. Leave it nil with a Session, which has its own.
	Codec *Codec
	// SessionID is given to every frame that has none of its own.
	SessionID string
	// Now gives the time, instead of the session's clock or the system's. It runs as a session's hooks do.
	Now func() time.Time

	// RememberedCalls is how many of the last answered tool calls get their answer again when repeated: 64.
	RememberedCalls uint
	// MaxOpenCalls is how many tool calls may wait for their answer: 256. One more is refused with E1901.
	MaxOpenCalls uint
	// MaxStreams is how many streams may be unfinished: 256. One more makes the adapter give up the oldest.
	MaxStreams uint
	// MaxHeldBytes is what unfinished streams may take, and remembered answers likewise: 64 MiB.
	MaxHeldBytes uint
	// StreamTimeout is how long a stream may be silent before it is given up: five minutes. Negative means for ever.
	StreamTimeout time.Duration
	// DeliversChunks delivers each chunk as it comes, rather than joining them.
	DeliversChunks bool
	// AssumesSameRegistry takes a peer that has sent no handshake to have the schemas that you added.
	AssumesSameRegistry bool
}

// A link is the library's adapter. Its callbacks only queue, so that the harness runs outside the library.
type link struct {
	gate   *gate
	codec  *Codec
	now    func() time.Time
	native *C.accp_adapter
	handle cgo.Handle
	events []event
	outbox *outbox.Outbox
}

// An event is a message, a tool call, or else a refusal.
type event struct {
	message *Incoming
	callID  C.uint64_t
	err     error
	raw     []byte
}

func openLink(agentID string, options AdapterOptions) (*link, error) {
	defer runtime.KeepAlive(options)
	l := &link{gate: new(gate), codec: options.Codec, now: options.Now, outbox: outbox.New()}
	native := C.accp_adapter_options{
		struct_size:           C.sizeof_accp_adapter_options,
		agent_id:              lendString(agentID),
		session_id:            lendString(options.SessionID),
		codec:                 options.Codec.pointer(),
		remembered_calls:      C.size_t(options.RememberedCalls),
		max_open_calls:        C.size_t(options.MaxOpenCalls),
		max_streams:           C.size_t(options.MaxStreams),
		max_held_bytes:        C.size_t(options.MaxHeldBytes),
		stream_timeout:        math.MaxUint32,
		delivers_chunks:       C.bool(options.DeliversChunks),
		assumes_same_registry: C.bool(options.AssumesSameRegistry),
	}
	if options.StreamTimeout >= 0 {
		native.stream_timeout = C.uint32_t(min(wholeSeconds(options.StreamTimeout), math.MaxUint32))
	}
	l.handle = cgo.NewHandle(l)
	open := func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		var opened *C.accp_adapter
		status := C.accp_go_adapter_open(native, C.uintptr_t(l.handle), l.now != nil, session, &opened, failure)
		l.native = opened
		return status
	}
	var err error
	if session := options.Session; session != nil {
		l.gate = &session.state.gate
		l.codec = session.state.options.Codec
		if l.now == nil {
			l.now = session.state.options.Now
		}
		err = session.call(open)
	} else {
		err = check(func(failure *C.accp_error) C.accp_status { return open(nil, failure) })
	}
	if err != nil {
		l.handle.Delete()
	}
	return l, err
}

func (l *link) close() error {
	return l.gate.run(func() error {
		if l.native == nil {
			return nil
		}
		err := check(func(failure *C.accp_error) C.accp_status { return C.accp_adapter_close(l.native, failure) })
		if err == nil {
			l.native = nil
			l.handle.Delete()
		}
		return err
	})
}

func linkOf(handle C.uintptr_t) *link {
	return cgo.Handle(handle).Value().(*link)
}

//export accpGoMessageOut
func accpGoMessageOut(handle C.uintptr_t, frame C.accp_str) {
	linkOf(handle).outbox.Add(slices.Clone(borrowBytes(frame)))
}

//export accpGoMessageIn
func accpGoMessageIn(handle C.uintptr_t, incoming *C.accp_incoming) {
	l := linkOf(handle)
	l.events = append(l.events, event{callID: incoming.call_id, message: &Incoming{
		Received:  Received{copyDocument(l.codec, incoming.document, shapeFrame), gapOf(incoming.gap)},
		Raw:       slices.Clone(borrowBytes(incoming.raw)),
		Stream:    copyString(incoming.stream),
		HasStream: bool(incoming.has_stream),
	}})
}

//export accpGoError
func accpGoError(handle C.uintptr_t, failure *C.accp_error, raw C.accp_str) {
	l := linkOf(handle)
	err := l.gate.withDenial(newError(failure))
	l.events = append(l.events, event{err: err, raw: slices.Clone(borrowBytes(raw))})
}

//export accpGoLinkNow
func accpGoLinkNow(handle C.uintptr_t) (seconds C.uint64_t) {
	l := linkOf(handle)
	l.gate.hook(func() { seconds = unixSeconds(l.now()) })
	return seconds
}
