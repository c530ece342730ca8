package accp

// #include "host.h"
import "C"

import "errors"

// A Harness is what the user of an [Adapter] writes. Its methods run while no lock is held, so they may
// call the adapter and its session, and they may keep what they are given.
type Harness interface {
	// OnMessageOut sends one frame, which ends with its line break. Frames come one at a time and in order,
	// on a goroutine that is calling the adapter. After an error no more come, and the adapter's calls return it.
	OnMessageOut(frame []byte) error
	// OnMessageIn takes any message but a handshake, a ping, a tool call or a chunk of an unfinished stream.
	// It runs on the goroutine that called Receive. An error goes to the peer as [NewFailure] makes it.
	OnMessageIn(message *Incoming) error
	// OnToolCall runs a tool, on that goroutine too, and returns what [Call.Answer] takes, or else [ErrLater].
	OnToolCall(call *Call) (result any, err error)
}

// An ErrorHandler is a [Harness] that learns of refusals.
type ErrorHandler interface {
	// OnError says that the frame raw was refused or, with nothing in raw, that a stream was given up.
	// The adapter has told the peer.
	OnError(err error, raw []byte)
}

// ErrLater is what OnToolCall returns to answer later, with [Call.Answer].
var ErrLater = errors.New("accp: the answer comes later")

// Incoming is a message that an adapter has accepted.
type Incoming struct {
	Received
	// Raw is the frame as it arrived, without its line break.
	Raw []byte
	// Stream is the whole text of a stream, which may be empty. Frame is then the chunk that completed it.
	Stream    string
	HasStream bool

	adapter *Adapter
}

// Reply is like [Adapter.Send], and ties the message to this one.
func (m *Incoming) Reply(message Routed) (id string, err error) {
	if message == nil {
		return m.adapter.Send(nil)
	}
	return m.adapter.Send(m.adapter.own(message).InReplyTo(m.Frame.Envelope()))
}

// ReplyStream is like [Adapter.SendStream], and ties the chunks to this message.
func (m *Incoming) ReplyStream(operation, text string, maxBytes int) (id string, err error) {
	return m.adapter.sendStream(operation, text, maxBytes, m.Frame.Envelope().Reply())
}

// A Call is a tool call that waits for its answer.
type Call struct {
	ToolName string
	// Arguments is missing if the call has none.
	Arguments Value
	// Request is the frame that holds the call.
	Request *Incoming

	id C.uint64_t
}

// Answer sends the call's result or, if err is not nil, an error frame: a [Failure] as it is,
// [ErrToolNotFound] as E4001, and any other error as E4002. A result that cannot be written is E4002 for
// the peer, and an error here. Any goroutine may answer; a second answer is [ErrOutOfOrder].
func (c *Call) Answer(result any, err error) error {
	adapter := c.Request.adapter
	if err != nil {
		return adapter.sending(c.give(adapter.own(c.failureOf(err))))
	}
	if err = c.give(loneValue{result}); codeOf(err, 0) != 0 {
		// The call still waits, and its caller must not wait for ever.
		_ = c.give(adapter.own(toolFailure(ErrToolExecFailed, "the result cannot be written: "+wordsOf(err))))
	}
	return adapter.sending(err)
}

func (c *Call) failureOf(err error) Failure {
	if failure, ok := err.(Failure); ok {
		return failure
	}
	switch {
	case err == ErrToolNotFound:
		return toolFailure(ErrToolNotFound, "unknown tool: "+c.ToolName)
	case errors.Is(err, ErrToolNotFound):
		return toolFailure(ErrToolNotFound, wordsOf(err))
	}
	return toolFailure(ErrToolExecFailed, wordsOf(err))
}

func toolFailure(code Code, words string) Failure {
	return Failure{ErrorCode: code, Message: words, Retryable: code.IsRetryable()}
}

// give queues the answer, which is a lone value or a whole message.
func (c *Call) give(answer any) error {
	adapter := c.Request.adapter
	_, isFrame := answer.(*Message)
	send := func(steps C.accp_go_script, failure *C.accp_error) C.accp_status {
		return C.accp_go_adapter_answer(adapter.link.native, c.id, steps, C.bool(isFrame), failure)
	}
	return withScript(adapter.link.codec, answer, adapter.enter, send)
}

// deliver gives the harness one event. An error is this side's own.
func (a *Adapter) deliver(event event) error {
	if event.message == nil {
		a.report(event.err, event.raw)
		return nil
	}
	message := event.message
	message.adapter = a
	if event.callID != 0 {
		payload := message.Frame.Root()
		call := &Call{
			ToolName:  string(payload.Get("tool_name").Bytes()),
			Arguments: payload.Get("arguments"),
			Request:   message,
			id:        event.callID,
		}
		result, err := a.harness.OnToolCall(call)
		if errors.Is(err, ErrLater) {
			return nil
		}
		return call.Answer(result, err)
	}
	refusal := a.harness.OnMessageIn(message)
	if refusal == nil {
		return nil
	}
	var err error
	if message.Frame.Intent() != IntentFail {
		_, err = message.Reply(NewFailure(refusal))
	}
	a.report(refusal, message.Raw)
	return err
}

func (a *Adapter) report(err error, raw []byte) {
	if handler, ok := a.harness.(ErrorHandler); ok {
		handler.OnError(err, raw)
	}
}
