package accp

import "reflect"

// Unmarshaler is a type that reads itself. It must copy what it keeps of the value.
type Unmarshaler interface {
	UnmarshalACCP(Value) error
}

// Unmarshal reads a frame or a lone value, in either form, into what v points to. A *[Message] takes a
// whole frame; anything else takes a frame's payload, or the lone value. Nothing in v points into data.
//
// It follows the rules of encoding/json, with tags as for [Marshal]. A type's UnmarshalACCP, UnmarshalJSON
// or UnmarshalText method is used, in that order. Unlike encoding/json it changes no value in silence:
// an interface takes a number as a [Number], and it stops with [ErrTypeMismatch] at a float that would
// become zero, at an array of another length than the Go array, and at a reference where a string is expected.
func Unmarshal(data []byte, v any) error {
	return defaultCodec.Unmarshal(data, v)
}

// Unmarshal is like the package's [Unmarshal], with the codec's options.
func (c *Codec) Unmarshal(data []byte, v any) error {
	if plan, payload, message := generatedTarget(v); plan != nil {
		if !c.setsLimit() && plan.isSameFor(c) && scanGenerated(data, message, payload, plan.schema.Code) {
			return nil
		}
		bound := c.bind(plan.schema)
		if bound.err != nil {
			return bound.err
		}
		c = bound.codec
	}
	view := takeView(c)
	defer view.release()
	shape := shapeFrame
	if _, takesFrame := v.(*Message); !takesFrame {
		shape = shapeOf(data)
	}
	if err := view.decode(shape, data); err != nil {
		return err
	}
	return view.Unmarshal(v)
}

// Unmarshal reads what the view holds into what target points to, as the package's [Unmarshal] does.
func (v *View) Unmarshal(target any) error {
	message, takesFrame := target.(*Message)
	if !takesFrame || message == nil {
		return v.readRoot(target)
	}
	if !v.isFrame {
		return errorf(ErrTypeMismatch, "expected a frame, found %s", v.Root().Kind())
	}
	v.readHeader(message)
	if isTarget(reflect.ValueOf(message.Payload)) {
		return v.readRoot(message.Payload)
	}
	message.Payload = v.Root().Interface()
	return nil
}

func (v *View) readHeader(message *Message) {
	reuse(&message.AgentID, v.AgentID())
	reuse(&message.Operation, v.Operation())
	reuse(&message.SchemaCode, v.SchemaCode())
	message.Intent = v.Intent()
	message.Envelope = v.Envelope()
}

// reuse spares an allocation where a message that is used again already has the text.
func reuse(target *string, text []byte) {
	if *target != string(text) {
		*target = string(text)
	}
}

func (v *View) readRoot(target any) error {
	if routed, ok := target.(Routed); ok && len(v.SchemaCode()) > 0 && isTarget(reflect.ValueOf(target)) {
		if code := routed.Route().SchemaCode; code != "" && code != string(v.SchemaCode()) {
			return errorf(ErrTypeMismatch, "expected schema %s, found %s", code, v.SchemaCode())
		}
	}
	if payload, ok := target.(GeneratedPayload); ok && v.isFrame {
		if err := checkSchemaCode(payload.SchemaACCP(), v.SchemaCode()); err != nil {
			return err
		}
	}
	if chunk, ok := target.(*Chunk); ok && chunk != nil {
		reuse(&chunk.Operation, v.Operation())
	}
	return v.Root().Unmarshal(target)
}

// Unmarshal reads the value into what target points to, as the package's [Unmarshal] does.
func (v Value) Unmarshal(target any) error {
	pointer := reflect.ValueOf(target)
	if !isTarget(pointer) {
		return invalidArgument("expected a pointer that is not nil, found %T", target)
	}
	if v.Kind() == KindMissing {
		return v.mismatch("a value")
	}
	return planOf(pointer.Type().Elem()).read(v, pointer.UnsafePointer())
}

func isTarget(value reflect.Value) bool {
	return value.Kind() == reflect.Pointer && !value.IsNil()
}
