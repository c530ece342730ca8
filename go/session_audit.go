package accp

// #include "host.h"
import "C"

import (
	"encoding/json"
	"iter"
)

// An AuditEntry is one entry of a session's audit log. A field that does not apply is empty.
type AuditEntry struct {
	// Number is its place in the log, from 1.
	Number uint64 `json:"number"`
	// Time is in Unix seconds, or 0 without a clock.
	Time uint64 `json:"time"`
	// Action is "encode", "decode", "refusal" or "checkpoint".
	Action string `json:"action"`
	// Direction is "out", "in" or "local".
	Direction string `json:"direction"`
	// ID is the message's id, or the block's name.
	ID string `json:"id,omitempty"`
	// Route is agent>intent:operation.
	Route string `json:"route,omitempty"`
	// Error says why the frame was refused, starting with the code.
	Error string `json:"error,omitempty"`
	// Frame is as it was on the wire; of a refused one, the first 4 KiB.
	Frame string `json:"frame,omitempty"`
	// Payload is the expanded payload; for a block, its tier, messages and summary.
	Payload json.RawMessage `json:"payload,omitempty"`

	text string
}

// String returns the entry as readable text, in which no frame can pose as an entry.
func (e AuditEntry) String() string {
	return e.text
}

// Audit ranges over the entries that are kept, up to the last one there is when the loop starts.
// It ends after an error. The loop's body may use the session.
func (s *Session) Audit() iter.Seq2[AuditEntry, error] {
	return func(yield func(AuditEntry, error) bool) {
		counts, err := s.Counts()
		for number := counts.AuditDropped + 1; err == nil && number <= counts.AuditEntries; number++ {
			var entry AuditEntry
			// One that has been dropped since the loop started has no number.
			if entry, err = s.auditEntry(number); err == nil && entry.Number != 0 && !yield(entry, nil) {
				return
			}
		}
		if err != nil {
			yield(AuditEntry{}, err)
		}
	}
}

func (s *Session) auditEntry(number uint64) (entry AuditEntry, err error) {
	var line string
	err = s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		var text C.accp_str
		if status := C.accp_session_audit_entry(session, C.uint64_t(number), true, &text, failure); status != C.ACCP_OK {
			return status
		}
		line = copyString(text)
		status := C.accp_session_audit_entry(session, C.uint64_t(number), false, &text, failure)
		entry.text = copyString(text)
		return status
	})
	if err == nil && line != "" {
		err = json.Unmarshal([]byte(line), &entry)
	}
	return entry, err
}
