package accp

// #include "bridge.h"
import "C"

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"
)

// A script is a run of builder calls as bytes, so that one cgo call writes a whole message.
type script []byte

const (
	stepNull      = C.ACCP_STEP_NULL
	stepFalse     = C.ACCP_STEP_FALSE
	stepTrue      = C.ACCP_STEP_TRUE
	stepNumber    = C.ACCP_STEP_NUMBER
	stepText      = C.ACCP_STEP_TEXT
	stepReference = C.ACCP_STEP_REFERENCE
	stepArray     = C.ACCP_STEP_ARRAY
	stepMap       = C.ACCP_STEP_MAP
	stepEnd       = C.ACCP_STEP_END
	stepKey       = C.ACCP_STEP_KEY
	stepInt64     = C.ACCP_STEP_INT64
	stepUint64    = C.ACCP_STEP_UINT64
	stepDouble    = C.ACCP_STEP_DOUBLE
	stepFloat     = C.ACCP_STEP_FLOAT
	stepJSON      = C.ACCP_STEP_JSON
	stepRoute     = C.ACCP_STEP_ROUTE
	stepEnvelope  = C.ACCP_STEP_ENVELOPE
)

// maxScriptSize keeps each text's length within the 32 bits that a script gives it.
const maxScriptSize = math.MaxUint32

// textHeadSize is that of a step and the length of its text.
const textHeadSize = 5

func (s script) step(step byte) script {
	return append(s, step)
}

func (s script) bool(value bool) script {
	if value {
		return append(s, stepTrue)
	}
	return append(s, stepFalse)
}

func (s script) word(step byte, operand uint64) script {
	return binary.LittleEndian.AppendUint64(append(s, step), operand)
}

func (s script) float32(value float32) script {
	return binary.LittleEndian.AppendUint32(append(s, stepFloat), math.Float32bits(value))
}

func (s script) text(step byte, text string) script {
	size := len(text)
	return append(append(s, step, byte(size), byte(size>>8), byte(size>>16), byte(size>>24)), text...)
}

func (s script) base64(data []byte) script {
	s = binary.LittleEndian.AppendUint32(append(s, stepText), uint32(base64.StdEncoding.EncodedLen(len(data))))
	return base64.StdEncoding.AppendEncode(s, data)
}

func (s script) operand(text string) script {
	return append(binary.LittleEndian.AppendUint32(s, uint32(len(text))), text...)
}

func (s script) header(message *Message, showsTimeToLive bool) (script, error) {
	intent := slices.Index(intents, message.Intent)
	if intent < 0 {
		return s, errorf(ErrInvalidIntent, "unknown intent: %.32q", message.Intent)
	}
	s = append(s, stepRoute, byte(intent))
	s = s.operand(message.AgentID).operand(message.Operation).operand(message.SchemaCode)
	envelope := &message.Envelope
	if envelope.isZero() {
		return s, nil
	}
	s = s.word(stepEnvelope, envelope.Sequence)
	s = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(s, envelope.Timestamp), envelope.TimeToLive)
	if s = append(s, 0); showsTimeToLive {
		s[len(s)-1] = 1
	}
	return s.operand(envelope.MsgID).operand(envelope.CorrelationID).operand(envelope.CausationID).operand(envelope.SessionID), nil
}

func (s script) withoutOperands(count int) script {
	for range count {
		s = s[4+binary.LittleEndian.Uint32(s):]
	}
	return s
}

func (s script) withoutHeader() script {
	if s[0] == stepRoute {
		s = s[2:].withoutOperands(3)
	}
	if s[0] == stepEnvelope {
		s = s[1+3*8+1:].withoutOperands(4)
	}
	return s
}

// next takes the first step off a script that has no header.
func (s script) next() (step byte, operand []byte, rest script) {
	switch s[0] {
	case stepInt64, stepUint64, stepDouble:
		return s[0], s[1:9], s[9:]
	case stepFloat:
		return s[0], s[1:5], s[5:]
	case stepNumber, stepText, stepReference, stepKey, stepJSON:
		rest = s[1:].withoutOperands(1)
		return s[0], s[textHeadSize : len(s)-len(rest)], rest
	}
	return s[0], nil, s[1:]
}

// value copies a decoded value, which is not missing.
func (s script) value(v Value) script {
	switch v.Kind() {
	case KindBool:
		return s.bool(v.node().kind() == nodeTrue)
	case KindNumber:
		return s.text(stepNumber, borrowString(v.Bytes()))
	case KindText:
		return s.text(stepText, borrowString(v.Bytes()))
	case KindReference:
		return s.text(stepReference, borrowString(v.Bytes()))
	case KindArray:
		s = s.step(stepArray)
		for _, item := range v.Items() {
			s = s.value(item)
		}
		return s.step(stepEnd)
	case KindMap:
		s = s.step(stepMap)
		for key, value := range v.Fields() {
			s = s.text(stepKey, borrowString(key)).value(value)
		}
		return s.step(stepEnd)
	}
	return s.step(stepNull)
}
