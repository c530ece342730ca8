package accp

// #include "host.h"
import "C"

import (
	"encoding/json"
	"strconv"
	"time"
)

// A Tier says how near to the prompt a value is.
type Tier uint8

// The tiers.
const (
	TierHot  Tier = C.ACCP_TIER_HOT  // in the prompt
	TierWarm Tier = C.ACCP_TIER_WARM // at hand
	TierCold Tier = C.ACCP_TIER_COLD // archived
)

// String returns the tier as a reference spells it, such as "warm".
func (t Tier) String() string {
	if t > TierCold {
		return "Tier(" + strconv.Itoa(int(t)) + ")"
	}
	return [...]string{"hot", "warm", "cold"}[t]
}

// Set stores a value under name, for timeToLive rounded up to seconds or, if that is 0, for good.
// A name has one value, whatever its tier.
func (s *Session) Set(name string, value any, tier Tier, timeToLive time.Duration) error {
	if timeToLive < 0 {
		return invalidArgument("the time to live is negative")
	}
	seconds := C.uint64_t(wholeSeconds(timeToLive))
	set := func(steps C.accp_go_script, failure *C.accp_error) C.accp_status {
		return C.accp_go_session_set(s.state.native, lendString(name), steps, C.accp_tier(tier), seconds, failure)
	}
	return withScript(s.state.options.Codec, loneValue{value}, s.enter, set)
}

// Get reads the value under a reference such as "$warm.x", with the references inside it resolved, into
// what target points to. Policies do not apply.
func (s *Session) Get(reference Reference, target any) error {
	var view *View
	err := s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		var document C.accp_document
		status := C.accp_session_get(session, lendString(string(reference)), &document, failure)
		view = copyDocument(s.state.options.Codec, &document, shapeValue)
		return status
	})
	if err != nil {
		return err
	}
	return view.Root().Unmarshal(target)
}

// Demote moves a value down to tier, if it is above it. References to it stay good.
func (s *Session) Demote(reference Reference, tier Tier) error {
	return s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		return C.accp_session_demote(session, lendString(string(reference)), C.accp_tier(tier), failure)
	})
}

// Remove removes the value under name, and reports whether there was one.
func (s *Session) Remove(name string) (bool, error) {
	var existed C.bool
	err := s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		return C.accp_session_remove(session, lendString(name), &existed, failure)
	})
	return bool(existed), err
}

// A StoredValue is a name that has a value.
type StoredValue struct {
	Name string
	Tier Tier
	// Len is the value's size in bytes.
	Len int
	// ExpiresAt is the last second in which the value is good. It is zero if the value never expires.
	ExpiresAt time.Time
}

// Values returns the names that have a value, expired ones too, in the order in which they first got one.
func (s *Session) Values() (values []StoredValue, err error) {
	add := func(value *C.accp_stored_value) {
		values = append(values, StoredValue{
			Name:      copyString(value.name),
			Tier:      Tier(value.tier),
			Len:       int(value.len),
			ExpiresAt: timeOf(uint64(value.expires_at)),
		})
	}
	err = s.enter(func() error {
		return visitAll(add, func(visit C.uintptr_t, failure *C.accp_error) C.accp_status {
			return C.accp_go_session_values(s.state.native, visit, failure)
		})
	})
	return values, err
}

// RecallToolName is the name of the tool with which a model fetches what has left its context.
const RecallToolName = "accp_recall"

// RecallDefinition returns that tool's name, description and inputSchema, to offer a model.
func RecallDefinition() json.RawMessage {
	return json.RawMessage(copyString(C.accp_recall_definition()))
}

// Recalled is one page of the recall tool's answer.
type Recalled struct {
	// Text is what to give the model: a line that says what the page holds, then Content.
	Text string
	// Content is a text's own bytes, or else a lone value in the compact form.
	Content string
	// Total is how many items or bytes the whole has.
	Total int
	// Next is the start of the next page, or 0 if this is the last.
	Next int
	// IsTooLarge says that the first item is too large for a page, and must be fetched by its path.
	IsTooLarge bool
}

// Recall answers a call of the recall tool, given the model's arguments as JSON, in at most maxBytes.
// Less than 256 counts as 256. The arguments name a reference, or a query to search for.
func (s *Session) Recall(arguments []byte, maxBytes int) (recalled Recalled, err error) {
	err = s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		page := C.accp_recalled{struct_size: C.sizeof_accp_recalled}
		status := C.accp_session_recall(session, lendBytes(arguments), C.size_t(max(maxBytes, 0)), &page, failure)
		recalled = Recalled{
			Text:       copyString(page.text),
			Content:    copyString(page.content),
			Total:      int(page.total),
			Next:       int(page.next),
			IsTooLarge: bool(page.is_too_large),
		}
		return status
	})
	return recalled, err
}
