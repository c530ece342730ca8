package accp

// How Marshal, Unmarshal and the rest take generated types. Those write and read canonical text by themselves, with
// the package accp/typed. All else goes through the library: the compact form, limits, sessions, and every error
// in reading.

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"

	"accp/internal/spell"
	"accp/internal/typeinfo"
)

// Generated is a pointer to a type that `accp schema generate --lang go` has written. Give it to [Marshal],
// [Unmarshal] and the like as any other value. Do not implement it yourself: what it writes is not checked.
type Generated interface {
	Unmarshaler
	// AppendACCP appends the canonical text of the value, as it stands within another.
	AppendACCP(out []byte) ([]byte, error)
}

// GeneratedPayload is the [Generated] type of a schema. It gives a [Message] its SchemaCode, and is written and
// read by a codec whose registry lacks that code.
type GeneratedPayload interface {
	Generated
	// SchemaACCP returns the schema, which must not be changed.
	SchemaACCP() *Schema
	// AppendPayloadACCP appends the value as a frame holds it: with short forms, and without defaults.
	AppendPayloadACCP(out []byte) ([]byte, error)
	// ScanACCP reads a canonical payload, or else a lone value, that is all of text.
	// At anything unusual it returns false, and has changed nothing.
	ScanACCP(text []byte, isPayload bool) bool
}

func isGenerated(typ reflect.Type) bool {
	return typeinfo.Has[Generated](typ) && !hidesFields(typ)
}

// hidesFields finds a struct that embeds a generated type beside other fields. It has that type's methods,
// which would leave those fields out.
func hidesFields(typ reflect.Type) bool {
	if typ.Kind() != reflect.Struct {
		return false
	}
	embedsGenerated := false
	others := 0
	for index := range typ.NumField() {
		member := typ.Field(index)
		hasMethods := typeinfo.Has[Generated](member.Type) || member.Type.Implements(reflect.TypeFor[Generated]())
		if member.Anonymous && hasMethods && !embedsGenerated {
			embedsGenerated = true
		} else if member.IsExported() && member.Tag.Get("json") != "-" && member.Tag.Get("accp") != "-" {
			others++
		}
	}
	return embedsGenerated && others > 0
}

func embeddingRefused(typ reflect.Type) error {
	return errorf(ErrTypeMismatch, "%s embeds a generated type beside other fields: give that field a name", typ)
}

func schemaOf(typ reflect.Type) *Schema {
	if !typeinfo.Has[GeneratedPayload](typ) || hidesFields(typ) {
		return nil
	}
	return reflect.New(typ).Interface().(GeneratedPayload).SchemaACCP()
}

// A binding is how one codec treats the frames of a generated type.
type binding struct {
	// codec has the same options, and knows the schema's code.
	codec *Codec
	// isSame is false where the codec has other short forms or defaults for that code. Its own then count.
	isSame bool
	err    error
}

func (c *Codec) bind(schema *Schema) *binding {
	if c == nil {
		c = canonicalCodec
	}
	known, ok := c.bindings.Load(schema)
	if !ok {
		known, _ = c.bindings.LoadOrStore(schema, c.newBinding(schema))
	}
	return known.(*binding)
}

// isSameFor is the isSame of the binding, without a look-up where the answer is plain or was the last one.
func (p *plan) isSameFor(codec *Codec) bool {
	schemas := codec.schemaSet()
	if schemas == nil || p.lastSameSchemas.Load() == schemas {
		return true
	}
	isSame := codec.bind(p.schema).isSame
	if isSame {
		p.lastSameSchemas.Store(schemas)
	}
	return isSame
}

func (c *Codec) newBinding(schema *Schema) *binding {
	var registry Registry
	ours, isKnown := c.schemas.hash(schema.Code)
	if !isKnown {
		registry.current.Store(c.schemas)
		err := registry.Add(*schema)
		return &binding{codec: newCodec(c.options, registry.snapshot()), isSame: true, err: err}
	}
	err := registry.Add(*schema)
	theirs, _ := registry.SchemaHash(schema.Code)
	return &binding{codec: c, isSame: ours == theirs, err: err}
}

// checkSchemaCode refuses a frame that is not of this schema. One with no code passes, unless it would leave
// the schema's short forms unread.
func checkSchemaCode(schema *Schema, code []byte) error {
	hasShortForm := func(field Field) bool { return field.Abbrev != "" }
	switch {
	case len(code) > 0 && string(code) != schema.Code:
		return errorf(ErrTypeMismatch, "expected schema %s, found %s", schema.Code, code)
	case len(code) == 0 && slices.ContainsFunc(schema.Fields, hasShortForm):
		return errorf(ErrTypeMismatch, "expected schema %s, found none", schema.Code)
	}
	return nil
}

// takeSchemaOfPayload gives a message the code of its payload's type, if that is generated.
func (w *writer) takeSchemaOfPayload(message *Message) error {
	typ := reflect.TypeOf(message.Payload)
	if typ == nil {
		return nil
	}
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	schema := planOf(typ).schema
	if schema == nil {
		return nil
	}
	if message.SchemaCode != "" && message.SchemaCode != schema.Code {
		return errorf(ErrTypeMismatch, "the message has schema %.16q, and its payload %s", message.SchemaCode, schema.Code)
	}
	message.SchemaCode = schema.Code
	w.generatedSchema = schema
	return nil
}

// generated adds a value to the script, with full keys and every default. The library then spells it for
// the codec's version of the schema, which may be a peer's older one.
func (w *writer) generated(value Generated) error {
	text, err := value.AppendACCP(nil)
	if err != nil {
		return err
	}
	// Alone, a string that starts with @ must be quoted.
	if text[0] == '@' {
		text = spell.Quoted(nil, borrowString(text))
	}
	view := takeView(nil)
	defer view.release()
	if err := view.decode(shapeValue, text); err != nil {
		return err
	}
	return w.decoded(view.Root())
}

func quickGeneratedPayload(out []byte, codec *Codec, message *Message, plan *plan, source unsafe.Pointer) []byte {
	if message.SchemaCode != "" && message.SchemaCode != plan.schema.Code || !plan.isSameFor(codec) {
		return nil
	}
	payload, isPointer := message.Payload.(GeneratedPayload)
	if !isPointer {
		payload = typeinfo.MethodsAt[GeneratedPayload](plan.typ, source)
	}
	written, err := payload.AppendPayloadACCP(out)
	return withinDepth(written, err, len(out))
}

// withinDepth takes what a generated method has appended from start on, and declines as the quick writer does.
func withinDepth(out []byte, err error, start int) []byte {
	if err != nil {
		return nil
	}
	// Each level takes two brackets, so most texts are seen to be shallow without a look at each byte.
	text := out[start:]
	mayBeDeep := len(text) > 2*maxQuickDepth && bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("[")) > maxQuickDepth
	if mayBeDeep && spell.Depth(text) > maxQuickDepth {
		return nil
	}
	return out
}
