package accp

import (
	"bytes"
	"sync"

	"accp/internal/tape"
)

// A View reads a frame or a lone value without copying it. Used again, it allocates nothing.
// The zero View is ready, and has the default options.
//
// Its values, and the byte slices that they give, point into the input and into the view. Do not change
// them, and do not keep them past the next Decode. Goroutines may read one view at the same time.
type View struct {
	tape    tape.Tape
	codec   *Codec
	isFrame bool
	// generation tells a Value of an earlier message from one of this.
	generation uint32
	workspace  workspace
}

// NewView returns a view that decodes with the codec's options.
func (c *Codec) NewView() *View {
	return &View{codec: c}
}

// Decode validates data, which is a frame or a lone value in either form. A frame's keys come out in
// full, and its defaults are restored. After an error the view is empty.
func (v *View) Decode(data []byte) error {
	return v.decode(shapeOf(data), data)
}

// DecodeFrame is like Decode, but refuses a lone value.
func (v *View) DecodeFrame(data []byte) error {
	return v.decode(shapeFrame, data)
}

func (v *View) decode(shape shape, data []byte) (err error) {
	v.generation++
	v.tape, err = v.workspace.decode(v.codec, shape, data)
	v.isFrame = err == nil && shape == shapeFrame
	return err
}

func (v *View) clear() {
	v.generation++
	v.tape = tape.Tape{}
	v.isFrame = false
}

// skipBlank returns data from where its first message starts.
func skipBlank(data []byte) []byte {
	return bytes.TrimLeft(data, " \t\r\n\uFEFF")
}

// shapeOf needs no guess: a lone string that starts with @ is always quoted.
func shapeOf(data []byte) shape {
	if len(data) > 0 && data[0] != '@' {
		data = skipBlank(data)
	}
	if len(data) > 0 && data[0] == '@' {
		return shapeFrame
	}
	return shapeValue
}

// IsFrame reports whether the view holds a frame. If it does not, the parts of a header are empty.
func (v *View) IsFrame() bool {
	return v.isFrame
}

// Root returns a frame's payload, or the lone value.
func (v *View) Root() Value {
	switch {
	case v.isFrame:
		return Value{v, tape.PayloadNode, v.generation}
	case len(v.tape.Nodes) > 0:
		return Value{v, 0, v.generation}
	}
	return Value{}
}

// AgentID returns the sender.
func (v *View) AgentID() []byte {
	return v.headerText(tape.AgentNode)
}

// Intent returns what the frame is for.
func (v *View) Intent() Intent {
	if !v.isFrame {
		return ""
	}
	return intents[v.tape.Intent()]
}

// Operation returns the action that the frame is about.
func (v *View) Operation() []byte {
	return v.headerText(tape.OperationNode)
}

// SchemaCode returns the code of the frame's schema, or nil.
func (v *View) SchemaCode() []byte {
	return v.headerText(tape.SchemaNode)
}

// Envelope returns a copy of the frame's envelope, which is zero if there is none.
func (v *View) Envelope() Envelope {
	if !v.isFrame {
		return Envelope{}
	}
	members := v.tape.Envelope()
	if len(members) == 0 {
		return Envelope{}
	}
	id := func(member int) string { return string(v.tape.OptionalText(&members[member])) }
	return Envelope{
		MsgID:         id(tape.MsgID),
		Sequence:      members[tape.Sequence].EnvelopeNumber(),
		Timestamp:     members[tape.Timestamp].EnvelopeNumber(),
		CorrelationID: id(tape.CorrelationID),
		CausationID:   id(tape.CausationID),
		SessionID:     id(tape.SessionID),
		TimeToLive:    members[tape.TimeToLive].EnvelopeNumber(),
	}
}

// showsTimeToLive tells a frame with ttl:0 from one without it.
func (v *View) showsTimeToLive() bool {
	members := v.tape.Envelope()
	return len(members) > 0 && members[tape.TimeToLive].Kind() == tape.Number
}

func (v *View) headerText(index int) []byte {
	if !v.isFrame {
		return nil
	}
	return v.tape.OptionalText(&v.tape.Nodes[index])
}

var views = sync.Pool{New: func() any { return new(View) }}

func takeView(codec *Codec) *View {
	view := views.Get().(*View)
	view.codec = codec
	return view
}

func (v *View) release() {
	v.clear()
	v.codec = nil
	if v.workspace.size() <= maxPooledBytes {
		views.Put(v)
	}
}
