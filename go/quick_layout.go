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
	newest := []payloadLayout{{schemas, strings.Clone(schemaCode), made}}
	all := append(newest, known[:min(len(known), maxPayloadLayouts-1)]...)
	p.payloadLayouts.Store(&all)
	return made
}

// sampleMark follows the index that is each field's value in a sample. No default will be spelled so.
const sampleMark = "e-0000"

// newLayout is for the payload of frame or, without one, for a nested struct. It is nil where the library must write.
func (p *plan) newLayout(codec *Codec, frame *Message) *layout {
	fields, err := fieldsOf(p.typ)
	if err != nil {
		return nil
	}
	values := map[string]any{}
	for index, f := range fields {
		if f.isQuoted {
			return nil
		}
		values[f.Name] = Number(strconv.Itoa(index) + sampleMark)
	}
	var sample any = values
	separator := ","
	// schema is the frame's own field, until it has its slot.
	var schema string
	var defaults map[string]any
	if frame != nil {
		frame.Payload = values
		sample = frame
		separator = "|"
		if frame.SchemaCode != "" {
			schema = "schema:" + frame.SchemaCode
			defaults = codec.defaults(frame.SchemaCode)
		}
	}
	text, err := new(writer).appendByLibrary(nil, codec, sample)
	view := codec.NewView()
	if err != nil || view.Decode(text) != nil {
		return nil
	}

	// Each key is the text between the last value and the next.
	made := new(layout)
	keyStart := strings.IndexByte(string(text), '{') + 1
	placed := 0
	for name, value := range view.Root().Fields() {
		digits, isMarked := strings.CutSuffix(string(value.Bytes()), sampleMark)
		offset := value.node().Offset()
		if !isMarked || offset < 0 {
			continue
		}
		key := string(text[keyStart:offset])
		if rest, follows := strings.CutPrefix(key, schema+separator); follows && schema != "" {
			made.slots = append(made.slots, slot{key: separator + schema})
			key = rest
			schema = ""
		}
		index, _ := strconv.Atoi(digits)
		f := fields[index]
		next := slot{key: separator + key, plan: planOf(f.Type), isOmitted: f.Omission(), field: f}
		if value, exists := defaults[string(name)]; exists {
			if next.byDefault, err = nestedText(value); err != nil {
				return nil
			}
		}
		made.slots = append(made.slots, next)
		keyStart = offset + len(value.Bytes()) + len(separator)
		placed++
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
