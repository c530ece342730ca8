package typed

// Reading what has named parts: records, payloads and enums.

import (
	"accp"
	"accp/internal/spell"
)

// Fields is a reader's place in a record.
type Fields struct {
	// Index is that of the field to read, after [Reader.Next] has returned true.
	Index  int
	record *Record

	// In text, slots are the keys that are still to come. mark is the byte before the next one.
	slots           []slot
	mark, separator byte
	// While a default is read, these keep the reader's place in the message.
	message   string
	messageAt int

	// In a decoded value, this has a value for each field, and is nil until the first one is read.
	values []accp.Value
}

// Fields starts on a record.
func (r *Reader) Fields(fields *Fields, record *Record) {
	fields.record = record
	fields.mark = '{'
	if r.isPayload {
		r.isPayload = false
		fields.slots = record.payloadSlots
		fields.separator = '|'
	} else {
		fields.slots = record.mapSlots
		fields.separator = ','
	}
}

// Next moves to a field that is there, or to the default of one that is not.
func (r *Reader) Next(fields *Fields) bool {
	if !r.isText {
		return r.nextDecoded(fields)
	}
	if fields.message != "" {
		r.text = fields.message
		r.at = fields.messageAt
		r.isDefault = false
		fields.message = ""
	}
	// Canonical text has its keys in one order, so a key that is not next is missing.
	for len(fields.slots) > 0 && r.err == nil {
		slot := &fields.slots[0]
		fields.slots = fields.slots[1:]
		fields.Index = slot.index
		if rest := r.rest(); rest != "" && rest[0] == fields.mark && slot.starts(rest[1:]) {
			r.at += 1 + len(slot.key)
			fields.mark = fields.separator
			if slot.index != schemaSlot {
				return true
			}
		} else if r.takesDefault(fields) {
			return true
		}
	}
	if fields.mark == '{' && !r.take('{') || !r.take('}') {
		r.decline()
	}
	return false
}

// takesDefault deals with a field that the text lacks, and reports whether it has turned to a default.
func (r *Reader) takesDefault(fields *Fields) bool {
	if fields.Index == schemaSlot {
		r.decline()
		return false
	}
	field := &fields.record.fields[fields.Index]
	if field.IsOptional {
		return false
	}
	if field.Default == "" || r.isDefault || r.text == "" {
		r.decline()
		return false
	}
	fields.message = r.text
	fields.messageAt = r.at
	r.text = field.Default
	r.at = 0
	r.isDefault = true
	return true
}

func (r *Reader) nextDecoded(fields *Fields) bool {
	record := fields.record
	switch {
	case fields.values == nil:
		fields.values = r.gather(record)
		fields.Index = 0
	case r.err != nil:
		r.err = InField(r.err, record.fields[fields.Index].Name)
	default:
		fields.Index++
	}
	for ; r.err == nil && fields.Index < len(fields.values); fields.Index++ {
		if r.value = fields.values[fields.Index]; r.value.Kind() != accp.KindMissing {
			return true
		}
	}
	return false
}

// gather finds each field's value or default in the decoded map.
func (r *Reader) gather(record *Record) []accp.Value {
	if !r.isKind(accp.KindMap) {
		return nil
	}
	values := append([]accp.Value{}, record.defaults...)
	for key, value := range r.value.Fields() {
		if index, isKnown := record.byName[string(key)]; isKnown {
			values[index] = value
		} else if value.RefusesUnknownFields() {
			r.note(value.Errorf("unknown field %.48q", key))
		}
	}
	for index, field := range record.fields {
		if values[index].Kind() == accp.KindMissing && !field.IsOptional {
			r.note(InField(r.value.Errorf("a required field is missing"), field.Name))
		}
	}
	return values
}

// A Variant is a reader's place in an enum.
type Variant struct {
	// Name may point into the input, and so must not be kept.
	Name string
	// hasData is for the spelling {name:data}.
	hasData bool
}

// Variant starts on an enum. One of [Reader.Plain], [Data], [Reader.CatchAll] and [Reader.Unknown] must follow.
func (r *Reader) Variant() Variant {
	if !r.isText {
		return r.decodedVariant()
	}
	if !r.take('{') {
		name, _ := r.borrowText()
		return Variant{Name: name}
	}
	name, size, _ := spell.ScanKey(r.rest())
	r.advance(size)
	if !r.take(':') {
		r.decline()
	}
	return Variant{Name: name, hasData: true}
}

func (r *Reader) decodedVariant() Variant {
	if r.value.Kind() != accp.KindMap {
		name, _ := r.borrowText()
		return Variant{Name: name}
	}
	if r.value.Len() == 1 {
		for name, data := range r.value.Fields() {
			r.value = data
			return Variant{Name: string(name), hasData: true}
		}
	}
	r.refuse("expected a map of one key, which names the enum's value")
	return Variant{}
}

// Plain ends a variant that has no data.
func (r *Reader) Plain(variant Variant) {
	if variant.hasData && (r.isText || !r.null()) {
		r.refuse("this value of the enum takes no data")
	}
}

// Data ends a variant by reading its data.
func Data[T any](r *Reader, variant Variant, read func() T) (data T) {
	if r.err != nil || !variant.hasData {
		r.refuse("this value of the enum needs its data")
		return data
	}
	data = read()
	if r.isText && !r.take('}') {
		r.decline()
	}
	r.err = InField(r.err, variant.Name)
	return data
}

// CatchAll ends a variant that the enum does not have, and skips its data.
func (r *Reader) CatchAll(variant Variant) {
	if r.isText && variant.hasData {
		r.decline()
	}
}

// Unknown refuses a variant that the enum does not have.
func (r *Reader) Unknown(variant Variant) {
	r.refuse(notInEnum(variant.Name))
}
