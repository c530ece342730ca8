package accp

import (
	"errors"
	"unsafe"
)

// In each profile, a field that is left empty is not written, and is read as its default if it has one.

// A Chat is one turn of a conversation.
type Chat struct {
	// Role is who speaks: "assistant" by default.
	Role    string `json:"role,omitempty"`
	Content string `json:"content"`
	// Turn is the turn's number.
	Turn *uint64 `json:"turn,omitempty"`
	// Lang is "en" by default.
	Lang string `json:"lang,omitempty"`
	// ReplyTo is the id of the message that this one answers.
	ReplyTo string `json:"reply_to,omitempty"`
}

// Route is done:chat, with schema CH.
func (Chat) Route() Route { return Route{IntentDone, "chat", "CH"} }

// A ToolCall asks for a tool to be run.
type ToolCall struct {
	ToolName string `json:"tool_name"`
	// Arguments may be any value. A json.RawMessage is embedded as the value that it holds.
	Arguments any `json:"arguments,omitempty"`
}

// Route is req:tool, with schema TC.
func (ToolCall) Route() Route { return Route{IntentReq, "tool", "TC"} }

// A ToolResult answers a [ToolCall].
type ToolResult struct {
	ToolName string `json:"tool_name"`
	Result   any    `json:"result,omitempty"`
	// Status is "ok" by default, and "error" with an error code.
	Status string `json:"status,omitempty"`
	// ErrorCode is 0 unless the tool failed.
	ErrorCode Code `json:"error_code,omitempty"`
}

// Route is done:tool or, with an error code, fail:tool; the schema is TC.
func (r ToolResult) Route() Route {
	if r.ErrorCode != 0 {
		return Route{IntentFail, "tool", "TC"}
	}
	return Route{IntentDone, "tool", "TC"}
}

// withErrorStatus keeps a failure from being read with the status "ok".
func withErrorStatus(write writeFunc) writeFunc {
	return func(w *writer, source unsafe.Pointer) error {
		if result := (*ToolResult)(source); result.ErrorCode != 0 && result.Status == "" {
			failed := *result
			failed.Status = "error"
			source = unsafe.Pointer(&failed)
		}
		return write(w, source)
	}
}

// A Transaction is a payment.
type Transaction struct {
	TransactionID string `json:"transaction_id"`
	// Amount keeps its spelling, such as 142.50.
	Amount Number `json:"amount"`
	// Currency is "USD" by default.
	Currency string `json:"currency,omitempty"`
	Account  string `json:"account,omitempty"`
	// Status is "pending" by default.
	Status string `json:"status,omitempty"`
}

// Route is req:transaction, with schema TX.
func (Transaction) Route() Route { return Route{IntentReq, "transaction", "TX"} }

// A Task is work for someone.
type Task struct {
	Assignee string `json:"assignee"`
	Task     string `json:"task"`
	// Priority is "medium" by default.
	Priority string `json:"priority,omitempty"`
	Deadline string `json:"deadline,omitempty"`
	// Deps is what must be done first.
	Deps []any `json:"deps,omitempty"`
}

// Route is req:task, with schema TA.
func (Task) Route() Route { return Route{IntentReq, "task", "TA"} }

// A Report holds sales figures.
type Report struct {
	// Period is "quarterly" by default.
	Period    string `json:"period,omitempty"`
	Revenue   Number `json:"revenue"`
	GrowthPct Number `json:"growth_pct,omitempty"`
	Segments  any    `json:"segments,omitempty"`
}

// Route is done:report, with schema SR.
func (Report) Route() Route { return Route{IntentDone, "report", "SR"} }

// A Failure is the payload of an error frame. It is an error, and errors.Is finds its code.
type Failure struct {
	ErrorCode Code   `json:"error_code"`
	Message   string `json:"message"`
	// Retryable says whether the same request may succeed later.
	Retryable bool `json:"retryable"`
	// BackoffMS is how long to wait before trying again.
	BackoffMS uint64 `json:"backoff_ms,omitempty"`
}

// NewFailure returns the error frame's payload for err. An error with no [Code] in its chain is [ErrInternal].
func NewFailure(err error) Failure {
	var failure Failure
	if errors.As(err, &failure) {
		return failure
	}
	code := codeOf(err, ErrInternal)
	return Failure{ErrorCode: code, Message: wordsOf(err), Retryable: code.IsRetryable()}
}

// Route is fail:error, with schema ER.
func (Failure) Route() Route { return Route{IntentFail, "error", "ER"} }

func (f Failure) Error() string { return f.ErrorCode.Error() + ": " + f.Message }

// Unwrap returns the code.
func (f Failure) Unwrap() error { return f.ErrorCode }
