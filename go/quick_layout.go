package accp

import (
	"strconv"
	"strings"
	"unsafe"
)

// A layout is a struct's keys as they are written. Their spelling, short forms, order and defaults are
// the library's: they are read off a sample that it has written.
type layout struct {
	slots []slot
}

// A slot is a field or, with no plan, the frame's schema.
type slot struct {
	// key starts with its separator, and ends with its colon.
	key string
	// paddedKey holds a short key, to be copied in one move.
	paddedKey [24]byte
	plan      *plan
	isOmitted func(unsafe.Pointer) bool
	// byDefault is the text that is left out, if there is one.
	byDefault string
	field
}

func (s *slot) appendKey(out []byte) []byte {
	const size = len(s.paddedKey)
	if room := out[len(out):cap(out)]; len(room) >= size && len(s.key) <= size {
		*(*[size]byte)(room) = s.paddedKey
		return out[:len(out)+len(s.key)]
	}
	return append(out, s.key...)
}

type payloadLayout struct {
	schemas    *schemaSet
	schemaCode string
	*layout
}

// maxPayloadLayouts keeps a type from holding on to every registry that it was ever written with.
const maxPayloadLayouts = 32

func (p *plan) payloadLayout(codec *Codec, schemaCode string) *layout {
	var known []payloadLayout
	if held := p.payloadLayouts.Load(); held != nil {
		known = *held
	}
	schemas := codec.schemaSet()
	for index := range known {
		if known[index].schemas == schemas && known[index].schemaCode == schemaCode {
			return known[index].layout
		}
	}
	made := p.newLayout(codec, &Message{AgentID: "a", Intent: IntentReq, Operation: "a", SchemaCode: schemaCode})
	all := append([]payloadLayout{{schemas, strings.Clone(schemaCode), made}}, known[:min(len(known), maxPayloadLayouts-1)]...)
	p.payloadLayouts.Store(&all)
	return made
}

// newLayout is for the payload of frame or, without one, for a nested struct. It is nil where the library must write.
func (p *plan) newLayout(codec *Codec, frame *Message) *layout {
	fields, err := fieldsOf(p.typ)
	// Each field's value is its index, spelled as no default will be.
	const mark = "e-0000"
	values := map[string]any{}
	for index, f := range fields {
		if values[f.name] = Number(strconv.Itoa(index) + mark); f.isQuoted {
			return nil
		}
	}
	var sample any = values
	separator, schema, defaults := ",", "", map[string]any(nil)
	if frame != nil {
		frame.Payload, sample, separator = values, frame, "|"
		if frame.SchemaCode != "" {
			schema, defaults = "schema:"+frame.SchemaCode, codec.defaults(frame.SchemaCode)
		}
	}
	text, writeErr := new(writer).appendByLibrary(nil, codec, sample)
	view := codec.NewView()
	if err != nil || writeErr != nil || view.Decode(text) != nil {
		return nil
	}

	made, next, placed := new(layout), strings.IndexByte(string(text), '{')+1, 0
	for name, value := range view.Root().Fields() {
		digits, isMarked := strings.CutSuffix(string(value.Bytes()), mark)
		offset := value.node().offset()
		if !isMarked || offset < 0 {
			continue
		}
		key := string(text[next:offset])
		if rest, follows := strings.CutPrefix(key, schema+separator); follows && schema != "" {
			made.slots, key, schema = append(made.slots, slot{key: separator + schema}), rest, ""
		}
		index, _ := strconv.Atoi(digits)
		f := fields[index]
		var byDefault string
		if value, exists := defaults[string(name)]; exists {
			if byDefault, err = nestedText(value); err != nil {
				return nil
			}
		}
		made.slots = append(made.slots, slot{key: separator + key, plan: planOf(f.typ), isOmitted: f.omission(), byDefault: byDefault, field: f})
		next, placed = offset+len(value.Bytes())+1, placed+1
	}
	if schema != "" {
		made.slots = append(made.slots, slot{key: separator + schema})
	}
	if placed != len(fields) {
		return nil
	}
	for index := range made.slots {
		copy(made.slots[index].paddedKey[:], made.slots[index].key)
	}
	return made
}
