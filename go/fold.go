package accp

// #include "bridge.h"
import "C"

import (
	"encoding/json"
	"runtime"
	"slices"
	"strconv"
	"unsafe"
)

// A Format is an API's way of writing a request.
type Format uint8

// The formats.
const (
	FormatAuto      Format = C.ACCP_FORMAT_AUTO      // whichever the request's body shows
	FormatChat      Format = C.ACCP_FORMAT_CHAT      // OpenAI Chat Completions
	FormatResponses Format = C.ACCP_FORMAT_RESPONSES // OpenAI Responses
	FormatAnthropic Format = C.ACCP_FORMAT_ANTHROPIC // Anthropic Messages
)

// String returns the format's name, such as "chat".
func (f Format) String() string {
	if f > FormatAnthropic {
		return "Format(" + strconv.Itoa(int(f)) + ")"
	}
	return [...]string{"auto", "chat", "responses", "anthropic"}[f]
}

// FoldOptions say how to fold. A field that is zero takes its default. Use the same options for every request of
// a conversation, or its cache is lost.
type FoldOptions struct {
	// Format is the request's format.
	Format Format
	// KeepTurns is how many of the newest turns never leave: 10.
	KeepTurns uint
	// Budget is the most tokens that the whole prompt may have, by estimate. It comes before all other rules.
	Budget uint
	// ReadPrice and WritePrice are those of a token that is read from the cache or written to it, where a plain
	// token costs 1. Nil means the model's.
	ReadPrice, WritePrice *float64
	// UserResults takes the user's long messages after the first for results, in a conversation with no tools.
	UserResults bool
	// ExactTools are those whose results are never made shorter while they are in the prompt.
	ExactTools []string
	// KeepTools are those whose turns never leave, besides those that steer the common agents.
	KeepTools []string
	// RecallName is the recall tool's name: [RecallToolName]. If the request has another tool of this name, a number
	// is added.
	RecallName string
}

// Folded is a request to send in place of yours.
type Folded struct {
	// Request is the body.
	Request []byte
	// Format is the one that was named or found.
	Format Format
	// Headers must be sent with the body.
	Headers []HTTPHeader
	// RecallName is the recall tool's name, if the body lists it. Answer its calls with [Recall].
	RecallName string
	Report     FoldReport
}

// An HTTPHeader is one item of a header's list. If you send that header already, join the values with a comma.
type HTTPHeader struct {
	Name, Value string
}

// A FoldReport says what folding did to one request. Tokens are estimates, of the whole prompt.
type FoldReport struct {
	TokensBefore, TokensAfter int
	// Turns are the model's replies in the request, of which FoldedTurns have left the prompt.
	Turns, FoldedTurns int
	// Checkpoints were made in the conversation so far. While their number stays the same, each request starts with
	// the one before.
	Checkpoints int
	// TurnsWithoutReasoning are still in the prompt, but a checkpoint has cost the model their thinking.
	TurnsWithoutReasoning int
	// IsOverBudget says that what cannot leave is more than the budget.
	IsOverBudget bool
	// ReadPrice and WritePrice are those that the decisions rest on.
	ReadPrice, WritePrice float64
}

// Fold makes a request to a model's API shorter, and leaves out nothing that [Recall] cannot give back.
// Keep your history as it was, and fold all of it for each request. It keeps no state.
//
// A body that is not JSON is [ErrParse], one that is no request of the format is [ErrTypeMismatch], and one over
// 64 MiB is [ErrLimitExceeded].
func Fold(request []byte, options FoldOptions) (Folded, error) {
	folded := C.accp_folded{struct_size: C.sizeof_accp_folded}
	err := options.call(func(native *C.accp_fold_options, failure *C.accp_error) C.accp_status {
		return C.accp_fold(lendBytes(request), native, &folded, failure)
	})
	if err != nil {
		return Folded{}, err
	}
	defer C.accp_folded_release(&folded)
	var headers []HTTPHeader
	for _, header := range unsafe.Slice(folded.headers, folded.header_count) {
		headers = append(headers, HTTPHeader{copyString(header.name), copyString(header.value)})
	}
	return Folded{
		Request:    slices.Clone(borrowBytes(folded.request)),
		Format:     Format(folded.format),
		Headers:    headers,
		RecallName: copyString(folded.recall_name),
		Report: FoldReport{
			TokensBefore:          int(folded.tokens_before),
			TokensAfter:           int(folded.tokens_after),
			Turns:                 int(folded.turns),
			FoldedTurns:           int(folded.folded_turns),
			Checkpoints:           int(folded.checkpoints),
			TurnsWithoutReasoning: int(folded.turns_without_reasoning),
			IsOverBudget:          bool(folded.is_over_budget),
			ReadPrice:             float64(folded.read_price),
			WritePrice:            float64(folded.write_price),
		},
	}, nil
}

// A RecallAnswer is what to give the model as the result of its call.
type RecallAnswer struct {
	// Text is a line that says what the page holds, then the page; or what was wrong with the call.
	Text string
	// Content is JSON for the result's content, or output: the text, with pictures where the format has them.
	Content json.RawMessage
	// IsError says that the call was bad. The text then says what to do instead.
	IsError bool
}

// Recall answers one call of the recall tool, given the model's arguments as JSON. The request is your own, not the
// folded one, and the options are those that it was folded with. Bad arguments are the model's mistake, so they get
// an answer that says so. It fails as [Fold] does.
func Recall(request, arguments []byte, options FoldOptions) (RecallAnswer, error) {
	answer := C.accp_recall_answer{struct_size: C.sizeof_accp_recall_answer}
	err := options.call(func(native *C.accp_fold_options, failure *C.accp_error) C.accp_status {
		return C.accp_recall(lendBytes(request), lendBytes(arguments), native, &answer, failure)
	})
	if err != nil {
		return RecallAnswer{}, err
	}
	defer C.accp_recall_answer_release(&answer)
	return RecallAnswer{
		Text:    copyString(answer.text),
		Content: slices.Clone(borrowBytes(answer.content)),
		IsError: bool(answer.is_error),
	}, nil
}

// RecallTool returns the recall tool's definition, for the tools of a request in this format, which cannot be
// [FormatAuto]. An empty name is [RecallToolName]. [Fold] adds the tool by itself: this is for a framework that
// must know each tool that it runs.
func RecallTool(format Format, name string) (json.RawMessage, error) {
	var w workspace
	return w.appendOutput(nil, func(buffer C.accp_buffer) C.accp_status {
		return C.accp_recall_tool(C.accp_format(format), lendString(name), buffer, &w.result.len, &w.result.error)
	})
}

// call makes a call that takes the options.
func (o *FoldOptions) call(body func(native *C.accp_fold_options, failure *C.accp_error) C.accp_status) error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	native := C.accp_fold_options{
		struct_size:      C.sizeof_accp_fold_options,
		format:           C.accp_format(o.Format),
		keep_turns:       C.size_t(o.KeepTurns),
		budget:           C.size_t(o.Budget),
		user_results:     C.bool(o.UserResults),
		exact_tools:      pinStrings(&pinner, o.ExactTools),
		exact_tool_count: C.size_t(len(o.ExactTools)),
		keep_tools:       pinStrings(&pinner, o.KeepTools),
		keep_tool_count:  C.size_t(len(o.KeepTools)),
		recall_name:      pinString(&pinner, o.RecallName),
	}
	native.read_price, native.has_read_price = optionalPrice(o.ReadPrice)
	native.write_price, native.has_write_price = optionalPrice(o.WritePrice)
	return check(func(failure *C.accp_error) C.accp_status { return body(&native, failure) })
}

func optionalPrice(price *float64) (value C.double, isGiven C.bool) {
	if price == nil {
		return 0, false
	}
	return C.double(*price), true
}

// pinStrings is like pinString, for an array of texts.
func pinStrings(pinner *runtime.Pinner, texts []string) *C.accp_str {
	if len(texts) == 0 {
		return nil
	}
	pinned := make([]C.accp_str, len(texts))
	for index, text := range texts {
		pinned[index] = pinString(pinner, text)
	}
	pinner.Pin(&pinned[0])
	return &pinned[0]
}
