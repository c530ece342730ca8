package accp

// Reads a canonical frame into a generated type without a call to the library. Like the quick writer, it declines
// at anything unusual and at every mistake, and is tested against the library.

import (
	"reflect"
	"strings"

	"accp/internal/spell"
)

// generatedTarget finds the generated payload that is to be filled, and the message around it if there is one.
// The plan is nil for any other target.
func generatedTarget(target any) (*plan, GeneratedPayload, *Message) {
	message, _ := target.(*Message)
	if message != nil {
		target = message.Payload
	}
	payload, hasMethods := target.(GeneratedPayload)
	if pointer := reflect.ValueOf(target); hasMethods && isTarget(pointer) {
		// A struct that hides fields behind a generated type has its methods too, but no schema.
		if plan := planOf(pointer.Type().Elem()); plan.schema != nil {
			return plan, payload, message
		}
	}
	return nil, nil, nil
}

// scanGenerated reports whether it has read all of data. The message may be nil.
func scanGenerated(data []byte, message *Message, payload GeneratedPayload, schemaCode string) bool {
	if len(data) > maxQuickSize {
		return false
	}
	whole := strings.TrimSuffix(borrowString(data), "\n")
	if message == nil && strings.HasPrefix(whole, "{") {
		return payload.ScanACCP(data[:len(whole)], false)
	}
	header := headerScanner{rest: whole}
	agentID := header.name("@")
	intent := intentNamed(header.name(">"))
	operation := header.name(":")
	if header.hasDeclined || intent == "" {
		return false
	}
	start := len(whole) - len(header.rest)
	end := len(whole)
	var envelope Envelope
	if strings.HasSuffix(whole, "]") {
		// An envelope that is taken here holds no other bracket.
		end = max(start, strings.LastIndexByte(whole, '['))
		if !scanEnvelope(whole[end:], &envelope) {
			return false
		}
	}
	if !payload.ScanACCP(data[start:end], true) {
		return false
	}
	if message != nil {
		keep(&message.AgentID, agentID)
		keep(&message.Operation, operation)
		message.Intent = intent
		message.SchemaCode = schemaCode
		message.Envelope = envelope
	}
	return true
}

// keep copies borrowed text, unless a message that is used again already has it.
func keep(target *string, text string) {
	if *target != text {
		*target = strings.Clone(text)
	}
}

func intentNamed(name string) Intent {
	for _, intent := range intents {
		if len(intent) == len(name) && intent[0] == name[0] && string(intent) == name {
			return intent
		}
	}
	return ""
}

func scanEnvelope(text string, envelope *Envelope) bool {
	members := headerScanner{rest: text}
	envelope.MsgID = strings.Clone(members.name("[mid:"))
	envelope.Sequence = members.number(",seq:")
	envelope.Timestamp = members.number(",ts:")
	envelope.CorrelationID = members.optionalID(",cid:")
	envelope.CausationID = members.optionalID(",aid:")
	envelope.SessionID = members.optionalID(",sid:")
	if members.rest != "]" {
		envelope.TimeToLive = members.number(",ttl:")
	}
	return !members.hasDeclined && members.rest == "]"
}

// A headerScanner takes the parts of a route or an envelope, each after the mark that leads to it.
type headerScanner struct {
	rest        string
	hasDeclined bool
}

func (s *headerScanner) name(mark string) string {
	text, hasMark := strings.CutPrefix(s.rest, mark)
	size := spell.ScanName(text)
	s.hasDeclined = s.hasDeclined || !hasMark || size == 0
	s.rest = text[size:]
	return text[:size]
}

func (s *headerScanner) optionalID(mark string) string {
	if !strings.HasPrefix(s.rest, mark) {
		return ""
	}
	return strings.Clone(s.name(mark))
}

func (s *headerScanner) number(mark string) uint64 {
	text, hasMark := strings.CutPrefix(s.rest, mark)
	number, size := spell.ScanUint(text)
	s.hasDeclined = s.hasDeclined || !hasMark || size == 0
	s.rest = text[size:]
	return number
}
