// Package script spells a run of builder calls as bytes, so that one cgo call writes a whole message.
// Start from an empty [Script], and give the result to an accp_tape_ function. accp.h has the format.
package script

import (
	"encoding/base64"
	"encoding/binary"
	"math"
)

// A Script is a run of steps. Its methods append one, in the manner of append.
type Script []byte

// A Step is the byte that says what follows. These are the ACCP_STEP_ constants of tape.Version.
type Step = byte

// The steps.
const (
	Null Step = iota
	False
	True
	Number
	Text
	Reference
	Array
	Map
	End
	Key
	Int64
	Uint64
	Double
	Float
	JSON
	Route
	Envelope
)

// MaxSize keeps each text's length within the 32 bits that a script gives it.
const MaxSize = math.MaxUint32

const (
	stepSize   = 1
	lengthSize = 4
	wordSize   = 8
	floatSize  = 4
	// TextHeadSize is that of a step and the length of its text.
	TextHeadSize = stepSize + lengthSize
)

// Step appends a step that has no operand.
func (s Script) Step(step Step) Script {
	return append(s, step)
}

// Bool appends [True] or [False].
func (s Script) Bool(value bool) Script {
	if value {
		return append(s, True)
	}
	return append(s, False)
}

// Word appends a step whose operand is eight bytes.
func (s Script) Word(step Step, operand uint64) Script {
	return binary.LittleEndian.AppendUint64(append(s, step), operand)
}

// Float32 appends a [Float].
func (s Script) Float32(value float32) Script {
	return binary.LittleEndian.AppendUint32(append(s, Float), math.Float32bits(value))
}

// Text appends a step whose operand is a text.
func (s Script) Text(step Step, text string) Script {
	size := len(text)
	// The length is little-endian. One append for it and the step is quicker than two.
	s = append(s, step, byte(size), byte(size>>8), byte(size>>16), byte(size>>24))
	return append(s, text...)
}

// Base64 appends the text that spells data.
func (s Script) Base64(data []byte) Script {
	size := base64.StdEncoding.EncodedLen(len(data))
	s = binary.LittleEndian.AppendUint32(append(s, Text), uint32(size))
	return base64.StdEncoding.AppendEncode(s, data)
}

// Route appends the step that makes the script a frame. It comes first.
func (s Script) Route(intent byte, agentID, operation, schemaCode string) Script {
	return append(s, Route, intent).texts(agentID, operation, schemaCode)
}

// A Stamp is the operand of an [Envelope].
type Stamp struct {
	Sequence, Timestamp, TimeToLive uint64
	// ShowsTimeToLive writes it even if it is 0.
	ShowsTimeToLive                              bool
	MsgID, CorrelationID, CausationID, SessionID string
}

// Envelope appends a frame's envelope, straight after its route.
func (s Script) Envelope(stamp *Stamp) Script {
	s = s.Word(Envelope, stamp.Sequence)
	s = binary.LittleEndian.AppendUint64(s, stamp.Timestamp)
	s = binary.LittleEndian.AppendUint64(s, stamp.TimeToLive)
	if stamp.ShowsTimeToLive {
		s = append(s, 1)
	} else {
		s = append(s, 0)
	}
	return s.texts(stamp.MsgID, stamp.CorrelationID, stamp.CausationID, stamp.SessionID)
}

func (s Script) texts(texts ...string) Script {
	for _, text := range texts {
		s = binary.LittleEndian.AppendUint32(s, uint32(len(text)))
		s = append(s, text...)
	}
	return s
}
