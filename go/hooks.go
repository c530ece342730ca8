package accp

// #include "host.h"
import "C"

import (
	"runtime/cgo"
	"strings"
)

// A Policy judges what a session decodes. Either function may be nil.
type Policy struct {
	// Check sees a frame before any of its references is fetched, and may see one message more than once.
	// Two nils pass it. A message goes on instead of it, under its envelope. An error denies it: the caller
	// gets [ErrPolicyDenied], which wraps that error.
	Check func(frame *View) (*Message, error)
	// Allows reports whether a value may be fetched, for a message or for the recall tool. The tier is
	// where the value is now.
	Allows func(tier Tier, name string) bool
}

// A SummaryRequest is what a summariser is asked for.
type SummaryRequest struct {
	// Text is what leaves the context, as it stood there: messages for tier 1, summaries above it.
	Text string
	// MaxTokens is what the summary may take. A longer one is cut.
	MaxTokens int
	// Tier is that of the new summary, 1 to 3.
	Tier int
}

// AddPolicy adds a policy, to run after those added before.
func (s *Session) AddPolicy(policy Policy) error {
	return s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		handle := s.state.handleOf(policyHook{policy, s.state})
		return C.accp_go_session_add_policy(session, handle, policy.Check != nil, policy.Allows != nil, failure)
	})
}

// DenyColdReferences adds the policy that keeps cold state from peers and from the recall tool.
func (s *Session) DenyColdReferences() error {
	return s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		return C.accp_session_deny_cold_references(session, failure)
	})
}

// DenySystemRole adds the policy that keeps a peer from sending a system prompt: it denies a chat message whose
// role is system or developer, or is a reference.
func (s *Session) DenySystemRole() error {
	return s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		return C.accp_session_deny_system_role(session, failure)
	})
}

type policyHook struct {
	Policy
	state *sessionState
}

//export accpGoCheck
func accpGoCheck(handle C.uintptr_t, frame *C.accp_document, sink *C.accp_sink) (verdict C.accp_verdict) {
	policy := cgo.Handle(handle).Value().(policyHook)
	verdict = C.ACCP_VERDICT_DENY
	policy.state.hook(func() {
		codec := policy.state.options.Codec
		changed, err := policy.Check(copyDocument(codec, frame, shapeFrame))
		var text []byte
		if err == nil && changed != nil {
			bare := *changed
			bare.Envelope = Envelope{}
			text, err = codec.Marshal(&bare)
		}
		switch {
		case err != nil:
			policy.state.denial = err
			C.accp_sink_write(sink, lendString(wordsOf(err)))
		case changed != nil:
			C.accp_sink_write(sink, lendBytes(text))
			verdict = C.ACCP_VERDICT_CHANGE
		default:
			verdict = C.ACCP_VERDICT_PASS
		}
	})
	return verdict
}

//export accpGoAllows
func accpGoAllows(handle C.uintptr_t, tier C.accp_tier, name C.accp_str) (allows C.bool) {
	policy := cgo.Handle(handle).Value().(policyHook)
	policy.state.hook(func() { allows = C.bool(policy.Allows(Tier(tier), copyString(name))) })
	return allows
}

//export accpGoNow
func accpGoNow(handle C.uintptr_t) (seconds C.uint64_t) {
	state := cgo.Handle(handle).Value().(*sessionState)
	state.hook(func() { seconds = unixSeconds(state.options.Now()) })
	return seconds
}

//export accpGoCountTokens
func accpGoCountTokens(handle C.uintptr_t, text C.accp_str) (tokens C.size_t) {
	state := cgo.Handle(handle).Value().(*sessionState)
	state.hook(func() { tokens = C.size_t(max(state.options.CountTokens(copyString(text)), 0)) })
	return tokens
}

//export accpGoSummarise
func accpGoSummarise(handle C.uintptr_t, request *C.accp_summary_request, sink *C.accp_sink) {
	state := cgo.Handle(handle).Value().(*sessionState)
	state.hook(func() {
		summary, err := state.options.Summarise(SummaryRequest{
			Text:      copyString(request.text),
			MaxTokens: int(request.max_tokens),
			Tier:      int(request.tier),
		})
		if err == nil && strings.TrimSpace(summary) != "" {
			C.accp_sink_write(sink, lendString(summary))
		}
	})
}
