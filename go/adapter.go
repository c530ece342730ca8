package accp

// #include "host.h"
import "C"

import (
	"bytes"
	"cmp"
	"runtime"
	"sync/atomic"
)

// An Adapter is one end of a link to one peer. It does the handshake, answers pings, joins streams, sends
// error frames and keeps a repeated tool call from running twice. It does no I/O and starts no goroutine.
//
// Goroutines may share it, as long as one at a time gives it the peer's bytes. A call fails only where
// this side has: its storage, its link, or a message that cannot be written.
type Adapter struct {
	harness Harness
	agentID string
	session *Session
	link    *link
	// isMidLine says that the last byte from the peer was no line break.
	isMidLine atomic.Bool
}

// NewAdapter returns an adapter that sends as agentID.
func NewAdapter(agentID string, harness Harness, options AdapterOptions) (*Adapter, error) {
	if harness == nil {
		return nil, invalidArgument("the harness is nil")
	}
	opened, err := openLink(agentID, options)
	if err != nil {
		return nil, err
	}
	adapter := &Adapter{harness: harness, agentID: agentID, session: options.Session, link: opened}
	runtime.AddCleanup(adapter, func(opened *link) { go opened.close() }, opened)
	return adapter, nil
}

// OnSessionStart sends sync:registry. Messages may follow at once.
func (a *Adapter) OnSessionStart() error {
	return a.call(func(adapter *C.accp_adapter, failure *C.accp_error) C.accp_status {
		return C.accp_adapter_on_session_start(adapter, failure)
	})
}

// Receive takes bytes from the peer, in pieces of any size, and acts on each frame that they complete.
// It takes them all, also after an error. With no bytes, it only gives up the streams that have stalled.
func (a *Adapter) Receive(data []byte) (err error) {
	for {
		// A line at a time, so that the harness has acted on one frame before the next is judged.
		end := cmp.Or(bytes.IndexByte(data, '\n')+1, len(data))
		line := data[:end]
		if end > 0 {
			a.isMidLine.Store(line[end-1] != '\n')
		}
		failed := a.call(func(adapter *C.accp_adapter, failure *C.accp_error) C.accp_status {
			return C.accp_adapter_receive(adapter, lendBytes(line), failure)
		})
		err = firstError(err, failed)
		data = data[end:]
		if len(data) == 0 {
			return err
		}
	}
}

// Write is Receive as an io.Writer, for io.Copy from a connection.
func (a *Adapter) Write(data []byte) (int, error) {
	return len(data), a.Receive(data)
}

// Send stamps and sends a profile, a type of your own that knows its route, or a *[Message], whose AgentID
// may be empty. It returns the frame's id, which a reply has as its CausationID.
func (a *Adapter) Send(message Routed) (id string, err error) {
	if message == nil {
		return "", invalidArgument("the message is nil")
	}
	var sent C.accp_message_id
	send := func(steps C.accp_go_script, failure *C.accp_error) C.accp_status {
		return C.accp_go_adapter_send(a.link.native, steps, &sent, failure)
	}
	err = withScript(a.link.codec, a.own(message), a.enter, send)
	return C.GoString(&sent.text[0]), a.sending(err)
}

// SendStream sends text in chunks of at most maxBytes. It returns the first one's id, which is the stream's.
func (a *Adapter) SendStream(operation, text string, maxBytes int) (id string, err error) {
	return a.sendStream(operation, text, maxBytes, Envelope{})
}

func (a *Adapter) sendStream(operation, text string, maxBytes int, ties Envelope) (id string, err error) {
	stamp := C.accp_stamp{
		struct_size:    C.sizeof_accp_stamp,
		correlation_id: lendString(ties.CorrelationID),
		causation_id:   lendString(ties.CausationID),
		session_id:     lendString(ties.SessionID),
	}
	var sent C.accp_message_id
	err = a.call(func(adapter *C.accp_adapter, failure *C.accp_error) C.accp_status {
		size := C.size_t(max(maxBytes, 0))
		return C.accp_go_adapter_send_stream(adapter, lendString(operation), lendString(text), size, stamp, &sent, failure)
	})
	return C.GoString(&sent.text[0]), err
}

// OnSessionEnd takes a last frame that lacks its line break, reports unfinished streams, answers open tool
// calls with E4002, and brings a durable session's checkpoints and sidecar up to date. It waits until every
// frame has gone out, so OnMessageOut must not call it.
func (a *Adapter) OnSessionEnd() (err error) {
	// Left to the library, a last tool call would be given up before the harness saw it.
	if a.isMidLine.Load() {
		err = a.Receive([]byte{'\n'})
	}
	err = firstError(err, a.call(func(adapter *C.accp_adapter, failure *C.accp_error) C.accp_status {
		return C.accp_adapter_on_session_end(adapter, failure)
	}))
	return firstError(err, a.link.outbox.Wait())
}

// Close frees the adapter. It sends nothing, so call OnSessionEnd first, and it leaves the session open.
// Later calls get [ErrClosed], but closing again does nothing.
func (a *Adapter) Close() error {
	return a.link.close()
}

func (a *Adapter) own(message Routed) *Message {
	whole := NewMessage("", message)
	whole.AgentID = cmp.Or(whole.AgentID, a.agentID)
	return whole
}

// enter runs body while the adapter and its session are open, and no other call is running.
func (a *Adapter) enter(body func() error) error {
	defer runtime.KeepAlive(a)
	return a.link.gate.run(func() error {
		if a.link.native == nil || a.session != nil && a.session.state.native == nil {
			return ErrClosed
		}
		return body()
	})
}

// call makes one call of the library, and then gives the harness all that came of it.
func (a *Adapter) call(body func(adapter *C.accp_adapter, failure *C.accp_error) C.accp_status) error {
	var events []event
	err := a.sending(a.enter(func() error {
		defer func() {
			events = a.link.events
			a.link.events = nil
		}()
		return check(func(failure *C.accp_error) C.accp_status { return body(a.link.native, failure) })
	}))
	for _, event := range events {
		err = firstError(err, a.deliver(event))
	}
	return err
}

// sending sends what a call has queued, whatever its outcome.
func (a *Adapter) sending(outcome error) error {
	if outcome == errCalledByHook || outcome == errCalledByBatch {
		return outcome
	}
	return firstError(outcome, a.link.outbox.Flush(a.harness.OnMessageOut))
}

func firstError(first, second error) error {
	if first != nil {
		return first
	}
	return second
}
