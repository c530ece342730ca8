package accp

// #include "host.h"
import "C"

// Primer returns a short text that teaches a model to read compact frames.
func Primer() string {
	return copyString(C.accp_primer())
}

// Context returns what to give a model, as one text. Between checkpoints it only grows at its end, unless
// a hot value expires.
func (s *Session) Context() (context string, err error) {
	err = s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		var text C.accp_str
		status := C.accp_session_context(session, &text, failure)
		context = copyString(text)
		return status
	})
	return context, err
}

// Pins returns the numbers of the messages that are pinned now, in the order of the context.
func (s *Session) Pins() (numbers []uint64, err error) {
	err = s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		var first *C.uint64_t
		var count C.size_t
		status := C.accp_session_pins(session, &first, &count, failure)
		numbers = copyNumbers(first, count)
		return status
	})
	return numbers, err
}

// Unpin takes the message with this number out of the context, and reports whether it was pinned. It stays in
// the history. To replace a pin, pin the new message and then unpin the old one.
func (s *Session) Unpin(number uint64) (bool, error) {
	var wasPinned C.bool
	err := s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		return C.accp_session_unpin(session, C.uint64_t(number), &wasPinned, failure)
	})
	return bool(wasPinned), err
}

// An EntryKind says what an entry of the context is.
type EntryKind uint8

// The kinds of entry.
const (
	EntryMessage    EntryKind = C.ACCP_ENTRY_MESSAGE     // a message that is none of the others
	EntryPinned     EntryKind = C.ACCP_ENTRY_PINNED      // a pinned message
	EntrySummary    EntryKind = C.ACCP_ENTRY_SUMMARY     // a summary with its reference
	EntryValue      EntryKind = C.ACCP_ENTRY_VALUE       // a hot value
	EntryToolCall   EntryKind = C.ACCP_ENTRY_TOOL_CALL   // a call, whose content is its arguments as JSON
	EntryToolResult EntryKind = C.ACCP_ENTRY_TOOL_RESULT // the result of a call that stands before it
)

// A ContextMessage is one entry of the context, in the shape of a chat API.
type ContextMessage struct {
	Kind EntryKind
	// Role is "system", "user", "assistant" or "tool".
	Role string
	// Content is a chat message's words, a call's arguments, a tool's result, or else Text.
	Content string
	// CallID ties a result to its call.
	CallID string
	// ToolName is the tool of a call or a result.
	ToolName string
	// IsError says that a result reports a failure.
	IsError bool
	// Text is the entry as it stands in [Session.Context].
	Text string
}

// ContextMessages returns what to give a model, as messages for a chat API.
func (s *Session) ContextMessages() (messages []ContextMessage, err error) {
	add := func(entry *C.accp_context_message) {
		messages = append(messages, ContextMessage{
			Kind:     EntryKind(entry.kind),
			Role:     copyString(entry.role),
			Content:  copyString(entry.content),
			CallID:   copyString(entry.call_id),
			ToolName: copyString(entry.tool_name),
			IsError:  bool(entry.is_error),
			Text:     copyString(entry.text),
		})
	}
	err = s.enter(func() error {
		return visitAll(add, func(visit C.uintptr_t, failure *C.accp_error) C.accp_status {
			return C.accp_go_session_context_messages(s.state.native, visit, failure)
		})
	})
	return messages, err
}
