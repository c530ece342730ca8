package accp

// #include "bridge.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Code is a protocol error code, such as E1001. It is an error, so errors.Is(err, ErrParse) tests for
// it. A code that this version does not know is carried as it is.
type Code uint16

// The protocol's codes.
const (
	ErrParse            Code = C.ACCP_PARSE_ERROR
	ErrInvalidIntent    Code = C.ACCP_INVALID_INTENT
	ErrLimitExceeded    Code = C.ACCP_LIMIT_EXCEEDED
	ErrUnknownSchema    Code = C.ACCP_UNKNOWN_SCHEMA
	ErrTypeMismatch     Code = C.ACCP_TYPE_MISMATCH
	ErrRegistryMismatch Code = C.ACCP_REGISTRY_MISMATCH
	ErrRefNotFound      Code = C.ACCP_REF_NOT_FOUND
	ErrRefExpired       Code = C.ACCP_REF_EXPIRED
	ErrTimeout          Code = C.ACCP_TIMEOUT
	ErrDuplicate        Code = C.ACCP_DUPLICATE
	ErrToolNotFound     Code = C.ACCP_TOOL_NOT_FOUND
	ErrToolExecFailed   Code = C.ACCP_TOOL_EXEC_FAILED
	ErrPolicyDenied     Code = C.ACCP_POLICY_DENIED
	ErrInternal         Code = C.ACCP_INTERNAL_ERROR
)

// firstCode is the least status that is a protocol code.
const firstCode = 1000

// Errors that concern only the caller, and so have no code.
var (
	ErrInvalidArgument = errors.New("accp: invalid argument")
	// ErrOutOfOrder is for a call that its object is not ready for, such as a second answer to a tool call.
	ErrOutOfOrder = errors.New("accp: call out of order")
	ErrClosed     = errors.New("accp: already closed")
	// ErrLocked says that another process or session has the store open.
	ErrLocked = errors.New("accp: the store is in use")
	// ErrFile says that a file cannot be read or written, or is not a sound store that this version reads.
	ErrFile = errors.New("accp: file error")
)

// Error returns the code as it is written, such as "E1001".
func (c Code) Error() string {
	return fmt.Sprintf("E%04d", uint16(c))
}

// Name returns the code's name, such as "PARSE_ERROR", or "" for a code that this version does not know.
func (c Code) Name() string {
	if c < firstCode {
		return ""
	}
	return copyString(C.accp_status_name(C.accp_status(c)))
}

// IsRetryable reports whether the same request may succeed later.
func (c Code) IsRetryable() bool {
	return bool(C.accp_status_is_retryable(C.accp_status(c)))
}

// MarshalText writes E and four digits.
func (c Code) MarshalText() ([]byte, error) {
	if c > 9999 {
		return nil, errorf(ErrTypeMismatch, "an error code has four digits, which %d has not", c)
	}
	return []byte(c.Error()), nil
}

// UnmarshalText reads E and four digits.
func (c *Code) UnmarshalText(text []byte) error {
	digits, hasPrefix := strings.CutPrefix(string(text), "E")
	number, err := strconv.ParseUint(digits, 10, 16)
	if !hasPrefix || len(digits) != 4 || err != nil {
		return errorf(ErrTypeMismatch, "expected E and four digits, found %.32q", text)
	}
	*c = Code(number)
	return nil
}

// An Error says what went wrong, and where.
type Error struct {
	// Code is the protocol code, or 0 if the fault concerns only the caller.
	Code Code
	// Offset is the byte of the message at which the fault was found, or -1.
	Offset int
	// Line and Column count from 1 in a Decoder's stream. Elsewhere they are 0.
	Line, Column int
	// Path leads to the Go value at fault, as in "items[2].price". It may be empty.
	Path string

	message string
	// key is that of the Value at fault, for an error that has no Path.
	key   string
	cause error
}

func (e *Error) Error() string {
	text := "accp: " + e.message
	if place := cmp.Or(e.Path, e.key); place != "" {
		text += " in " + place
	}
	if e.Line > 0 {
		text += fmt.Sprintf(" (line %d, column %d)", e.Line, e.Column)
	}
	return text
}

// Is reports whether target is the error's code.
func (e *Error) Is(target error) bool {
	return e.Code != 0 && target == e.Code
}

// Unwrap returns the error that caused this one, such as that of an UnmarshalText method.
func (e *Error) Unwrap() error {
	return e.cause
}

func newError(failure *C.accp_error) *Error {
	message := make([]byte, C.accp_error_message(failure, C.accp_buffer{})+1)
	length := C.accp_error_message(failure, lendBuffer(message))
	err := &Error{Offset: -1, message: string(message[:length])}
	if failure.has_offset {
		err.Offset = int(failure.offset)
	}
	switch status := failure.status; {
	case status >= firstCode:
		err.Code = Code(status)
	case status == C.ACCP_OUT_OF_ORDER:
		err.cause = ErrOutOfOrder
	case status == C.ACCP_LOCKED:
		err.cause = ErrLocked
	case status == C.ACCP_FILE_ERROR:
		err.cause = ErrFile
	default:
		err.cause = ErrInvalidArgument
	}
	return err
}

// codeOf returns the first code in err's chain.
func codeOf(err error, otherwise Code) (code Code) {
	var known *Error
	if errors.As(err, &known) && known.Code != 0 {
		return known.Code
	}
	if errors.As(err, &code) {
		return code
	}
	return otherwise
}

// wordsOf returns err's text as a frame can hold it, without the code that the frame has beside it.
func wordsOf(err error) string {
	if code, ok := err.(Code); ok {
		return code.Name()
	}
	words := strings.TrimPrefix(err.Error(), "accp: ")
	return strings.ToValidUTF8(strings.TrimPrefix(words, codeOf(err, 0).Error()+": "), "\uFFFD")
}

// check makes a call that reports its failure in an accp_error.
func check(call func(failure *C.accp_error) C.accp_status) error {
	var failure C.accp_error
	if call(&failure) != C.ACCP_OK {
		return newError(&failure)
	}
	return nil
}

// errorf takes the operand of %w, if there is one, for the cause.
func errorf(code Code, format string, operands ...any) *Error {
	words := fmt.Errorf(format, operands...)
	return &Error{Code: code, Offset: -1, message: code.Error() + ": " + words.Error(), cause: errors.Unwrap(words)}
}

// Errorf returns an error with this code, for a method that writes or reads its own type. It takes %w as fmt does.
func Errorf(code Code, format string, operands ...any) *Error {
	return errorf(code, format, operands...)
}

func invalidArgument(format string, operands ...any) *Error {
	return &Error{Offset: -1, message: "invalid argument: " + fmt.Sprintf(format, operands...), cause: ErrInvalidArgument}
}

// inField and inItem add a step to the path, as an error travels outwards. A cycle has no path to show.
func inField(err error, key string) error {
	if known, ok := err.(*Error); ok && known.Code != ErrLimitExceeded {
		if known.Path != "" && known.Path[0] != '[' {
			key += "."
		}
		known.Path = key + known.Path
	}
	return err
}

func inItem(err error, index int) error {
	return inField(err, "["+strconv.Itoa(index)+"]")
}
