package accp

// #include "host.h"
import "C"

import (
	"runtime"
	"time"
)

// A Tokenizer says whose tokens are estimated.
type Tokenizer uint8

// The tokenizer profiles.
const (
	TokenizerClaude  Tokenizer = C.ACCP_TOKENIZER_CLAUDE  // fitted to the one published Claude vocabulary
	TokenizerGPT     Tokenizer = C.ACCP_TOKENIZER_GPT     // fitted to o200k_base
	TokenizerGemini  Tokenizer = C.ACCP_TOKENIZER_GEMINI  // as GPT, with a token for each digit
	TokenizerGeneric Tokenizer = C.ACCP_TOKENIZER_GENERIC // a token for every four bytes
)

// Estimate returns about how many tokens text takes.
func (t Tokenizer) Estimate(text string) (int, error) {
	var tokens C.size_t
	err := check(func(failure *C.accp_error) C.accp_status {
		return C.accp_tokenizer_estimate(C.accp_tokenizer(t), lendString(text), &tokens, failure)
	})
	return int(tokens), err
}

// Values of [SessionOptions.Audit] that are not a number of entries.
const (
	AuditOff = C.ACCP_AUDIT_OFF
	AuditAll = C.ACCP_AUDIT_ALL
)

// SessionOptions set up a [Session]. A field that is zero takes its default. They are not stored, and may
// differ each time that a store is opened.
type SessionOptions struct {
	// Codec gives the schemas, the limits, and the form that Encode writes.
	Codec *Codec
	// Tokenizer says whose tokens are estimated.
	Tokenizer Tokenizer
	// FavoursCaching starts from larger thresholds, for a model whose cached prefix is cheap.
	FavoursCaching bool
	// CheckpointTokens is the size above which hot state moves to a checkpoint.
	CheckpointTokens uint32
	// SummaryTokens is the most that a summary takes.
	SummaryTokens uint32
	// RollupTokens is the size above which the summaries of one tier roll up into one of the next.
	RollupTokens uint32
	// KeepTurns is how many of the model's last turns stay whole, with the prompts before them and their results.
	KeepTurns uint32
	// UserTokens is the size within which the user's own words outlast checkpoints.
	UserTokens uint32
	// PinTokens is what the system prompts between the first and the newest may take.
	PinTokens uint32
	// RepeatWindow is how many of a sender's last ids are refused as repeats.
	RepeatWindow uint32
	// UnpinsSystemPrompts lets chat messages with the role system or developer move to checkpoints.
	UnpinsSystemPrompts bool
	// Audit is how many entries of the audit log are kept, or [AuditOff] or [AuditAll]. The default is all
	// in a durable session, and 1,024 in memory.
	Audit int

	// SidecarPath is where a durable session publishes its blocks: by default, at its path with .acp.json added.
	SidecarPath string
	// OmitsSidecar publishes none.
	OmitsSidecar bool
	// MustExist refuses a missing store, rather than creating it.
	MustExist bool

	// Now gives the time, instead of the system. The zero Time means that there is no clock.
	Now func() time.Time
	// CountTokens counts tokens, instead of estimating them.
	CountTokens func(text string) int
	// Summarise writes a summary. Where it fails or gives no text, the built-in summariser steps in.
	Summarise func(SummaryRequest) (string, error)
}

func (s *sessionState) open(path string) error {
	options := &s.options
	defer runtime.KeepAlive(options.Codec)
	native := C.accp_session_options{
		struct_size:           C.sizeof_accp_session_options,
		path:                  lendString(path),
		sidecar_path:          lendString(options.SidecarPath),
		omits_sidecar:         C.bool(options.OmitsSidecar),
		must_exist:            C.bool(options.MustExist),
		favours_caching:       C.bool(options.FavoursCaching),
		unpins_system_prompts: C.bool(options.UnpinsSystemPrompts),
		tokenizer:             C.accp_tokenizer(options.Tokenizer),
		codec:                 options.Codec.pointer(),
		checkpoint_tokens:     C.uint32_t(options.CheckpointTokens),
		summary_tokens:        C.uint32_t(options.SummaryTokens),
		rollup_tokens:         C.uint32_t(options.RollupTokens),
		keep_turns:            C.uint32_t(options.KeepTurns),
		user_tokens:           C.uint32_t(options.UserTokens),
		pin_tokens:            C.uint32_t(options.PinTokens),
		repeat_window:         C.uint32_t(options.RepeatWindow),
		audit:                 C.accp_audit(options.Audit),
	}
	var opened *C.accp_session
	err := check(func(failure *C.accp_error) C.accp_status {
		return C.accp_go_session_open(native, s.handleOf(s),
			options.Now != nil, options.CountTokens != nil, options.Summarise != nil, &opened, failure)
	})
	s.native = opened
	return err
}
