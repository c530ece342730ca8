// Package typed is the runtime of the code that `accp schema generate --lang go` writes. It is not for use by hand.
//
// A generated type writes canonical text with the Append functions, and reads through a [Reader]. Neither uses
// reflection, except to write a field of the type `any`.
package typed

import (
	"encoding/binary"
	"slices"
	"strings"

	"accp"
	"accp/internal/spell"
)

// A Field is one key of a [Record].
type Field struct {
	// Name is the full key.
	Name string
	// Key is how a payload spells it, if not as any map spells the name.
	Key string
	// Abbrev is the schema's own short form, if it has one.
	Abbrev string
	// Default is canonical text, if there is one.
	Default string
	// IsOptional lets a field with no default be missing.
	IsOptional bool
}

// A Record describes the fields of a struct to a [Reader].
type Record struct {
	fields []Field
	byName map[string]int
	// defaults has a value for each field, which is missing where the field has no default.
	defaults []accp.Value
	// The keys of a map, and those of a payload, in the order in which they are written.
	mapSlots, payloadSlots []slot
	schema                 accp.Schema
}

// A slot is a key as canonical text has it.
type slot struct {
	// key ends with its colon. For the schema's code it is the whole field.
	key string
	// head is the key's first eight bytes, under headMask, and tail its last eight if it is longer.
	head, headMask, tail uint64
	// index is that of the field, or schemaSlot.
	index int
}

const (
	schemaSlot = -1
	wordSize   = 8
)

// NewRecord describes a record.
func NewRecord(fields []Field) *Record {
	record := &Record{fields: fields, byName: map[string]int{}}
	for index, field := range fields {
		record.byName[field.Name] = index
		record.defaults = append(record.defaults, decodeDefault(field.Default))
		record.mapSlots = append(record.mapSlots, newSlot(string(spell.Key(nil, field.Name))+":", index))
	}
	slices.SortFunc(record.mapSlots, func(a, b slot) int { return strings.Compare(fields[a.index].Name, fields[b.index].Name) })
	return record
}

// NewSchema describes a schema. Its fields are in the payload's order, and the code stands before the one at codeAt.
func NewSchema(code string, codeAt int, fields []Field) *Record {
	record := NewRecord(fields)
	record.schema.Code = code
	for index, field := range fields {
		key := field.Key
		if key == "" {
			key = string(spell.Key(nil, field.Name))
		}
		record.payloadSlots = append(record.payloadSlots, newSlot(key+":", index))
		entry := accp.Field{Name: field.Name, Abbrev: field.Abbrev}
		if field.Default != "" {
			entry.Default = record.defaults[index]
		}
		record.schema.Fields = append(record.schema.Fields, entry)
	}
	record.payloadSlots = slices.Insert(record.payloadSlots, codeAt, newSlot("schema:"+code, schemaSlot))
	return record
}

// Schema returns what [NewSchema] has described, as a registry takes it.
func (r *Record) Schema() *accp.Schema {
	return &r.schema
}

func decodeDefault(text string) accp.Value {
	if text == "" {
		return accp.Value{}
	}
	value, isValid := decodeNested(text)
	if !isValid {
		panic("accp: generated code has the default " + text + ", which is no value")
	}
	return value
}

// decodeNested has the library read a value as it stands within another. Alone, it could not start with @.
func decodeNested(text string) (value accp.Value, isValid bool) {
	view := new(accp.View)
	err := view.Decode([]byte("[" + text + "]"))
	return view.Root().Index(0), err == nil && view.Root().Len() == 1
}

func newSlot(key string, index int) slot {
	var head, mask [wordSize]byte
	copy(head[:], key)
	copy(mask[:], strings.Repeat("\xff", len(key)))
	made := slot{key: key, index: index}
	made.head = binary.LittleEndian.Uint64(head[:])
	made.headMask = binary.LittleEndian.Uint64(mask[:])
	if len(key) > wordSize {
		made.tail = wordAt(key[len(key)-wordSize:])
	}
	return made
}

// wordAt compiles to one load.
func wordAt(text string) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[:wordSize]))
}

// starts is strings.HasPrefix without a call, for keys of up to two words.
func (s *slot) starts(text string) bool {
	size := len(s.key)
	if size > 2*wordSize || len(text) < max(size, wordSize) {
		return strings.HasPrefix(text, s.key)
	}
	return wordAt(text)&s.headMask == s.head && (size <= wordSize || wordAt(text[size-wordSize:]) == s.tail)
}
