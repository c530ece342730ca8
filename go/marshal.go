package accp

import (
	"math"
	"reflect"
	"sync"
	"unsafe"

	"accp/internal/script"
	"accp/internal/typeinfo"
)

// Marshaler is a type that stands for another value when it is written.
type Marshaler interface {
	MarshalACCP() (any, error)
}

// Marshal returns the canonical text of v: a frame if v is a [Message] or a [View] of a frame, else a lone value.
//
// It follows the rules of encoding/json. A field's accp tag, else its json tag, gives its key and the
// options omitempty, omitzero and string. A type's MarshalACCP, MarshalJSON or MarshalText method is used,
// in that order. Unlike encoding/json it refuses invalid UTF-8, and writes a float with a point or an exponent.
// Where the frame's schema has a default for a field, only nil is omitted: 0 would come back as that default.
func Marshal(v any) ([]byte, error) {
	return defaultCodec.Marshal(v)
}

// MarshalCompact is like [Marshal], but writes the compact form, for a model's prompt.
func MarshalCompact(v any) ([]byte, error) {
	return compactCodec.Marshal(v)
}

// Append is like [Marshal], but appends to out. Given a pointer and enough capacity, it allocates nothing.
func Append(out []byte, v any) ([]byte, error) {
	return defaultCodec.Append(out, v)
}

// Marshal is like the package's [Marshal], with the codec's options.
func (c *Codec) Marshal(v any) ([]byte, error) {
	w := takeWriter()
	text, err := w.keep(w.append(w.out[:0], c, v))
	w.release()
	return text, err
}

// Append is like the package's [Append], with the codec's options. It may use all of out's capacity.
func (c *Codec) Append(out []byte, v any) ([]byte, error) {
	w := takeWriter()
	defer w.release()
	return w.append(out, c, v)
}

// A writer turns Go values into a script, and has the library run it.
type writer struct {
	script script.Script
	// depth counts containers, pointers and marshalers, to stop at a cycle.
	depth     int
	out       []byte
	workspace workspace
	codec     *Codec
	route     spelledRoute
	keys      []string
	// schemaCode is that of the frame being written, whose payload starts at payloadStart in the script.
	schemaCode   string
	payloadStart int
	// generatedSchema is that of the frame's payload, if its type is generated.
	generatedSchema *Schema
	// The plan that was last looked up is most often the next one too.
	lastType reflect.Type
	lastPlan *plan
}

// maxWriterDepth is past what any value within the protocol's limit needs.
const maxWriterDepth = 1000

var writers = sync.Pool{New: func() any { return new(writer) }}

func takeWriter() *writer {
	return writers.Get().(*writer)
}

func (w *writer) release() {
	w.codec = nil
	const stringSize = int(unsafe.Sizeof(""))
	if cap(w.script)+cap(w.out)+stringSize*cap(w.keys)+w.workspace.size() <= maxPooledBytes {
		writers.Put(w)
	}
}

// keep takes back the writer's own buffer, and returns a copy of what was written to it.
func (w *writer) keep(out []byte, err error) ([]byte, error) {
	w.out = out
	if err != nil {
		return nil, err
	}
	kept := make([]byte, len(out))
	copy(kept, out)
	return kept, nil
}

func (w *writer) append(out []byte, codec *Codec, v any) ([]byte, error) {
	if written := w.quick(out, codec, v); written != nil {
		return written, nil
	}
	return w.appendByLibrary(out, codec, v)
}

func (w *writer) appendByLibrary(out []byte, codec *Codec, v any) ([]byte, error) {
	if err := w.start(codec, v); err != nil {
		return out, err
	}
	if w.generatedSchema != nil {
		bound := codec.bind(w.generatedSchema)
		if bound.err != nil {
			return out, bound.err
		}
		codec = bound.codec
	}
	out, err := w.workspace.appendScript(out, codec, w.script)
	if err != nil {
		return out, w.explain(err)
	}
	return out, nil
}

// start makes the script of a whole frame or lone value.
func (w *writer) start(codec *Codec, v any) (err error) {
	w.script = w.script[:0]
	w.depth = 0
	w.codec = codec
	w.schemaCode = ""
	w.generatedSchema = nil
	if message, isFrame := asMessage(v); isFrame {
		view, isView := v.(*View)
		err = w.frame(&message, isView && view.showsTimeToLive())
	} else {
		err = w.dynamic(v)
	}
	if err == nil && uint64(len(w.script)) > script.MaxSize {
		return errorf(ErrLimitExceeded, "the message is larger than the size limit")
	}
	return err
}

func asMessage(v any) (message Message, isFrame bool) {
	switch v := v.(type) {
	case Message:
		return v, true
	case *Message:
		if v != nil {
			return *v, true
		}
	case *View:
		if v != nil && v.isFrame {
			v.readHeader(&message)
			message.Payload = v
			return message, true
		}
	}
	return message, false
}

func (w *writer) frame(message *Message, showsTimeToLive bool) error {
	if err := w.takeSchemaOfPayload(message); err != nil {
		return err
	}
	if err := w.header(message, showsTimeToLive); err != nil {
		return err
	}
	w.schemaCode = message.SchemaCode
	w.payloadStart = len(w.script)
	if err := w.dynamic(message.Payload); err != nil {
		return err
	}
	// A nil payload stands for an empty one.
	if w.script[w.payloadStart] == script.Null {
		w.script = w.script[:w.payloadStart].Step(script.Map).Step(script.End)
	}
	return nil
}

// isAtSchemaPayload reports whether the next value is the payload of a frame that has a schema, and so defaults.
func (w *writer) isAtSchemaPayload() bool {
	return w.schemaCode != "" && len(w.script) == w.payloadStart
}

// dynamic writes a value whose type is known only now. What JSON decodes to needs no plan.
func (w *writer) dynamic(v any) error {
	switch v := v.(type) {
	case nil:
		w.script = w.script.Step(script.Null)
	case string:
		w.script = w.script.Text(script.Text, v)
	case bool:
		w.script = w.script.Bool(v)
	case int:
		w.script = w.script.Word(script.Int64, uint64(v))
	case float64:
		w.script = w.script.Word(script.Double, math.Float64bits(v))
	case Number:
		w.number(v)
	case []any:
		return w.dynamicItems(v)
	case map[string]any:
		return w.dynamicFields(v)
	default:
		return w.planned(reflect.ValueOf(v))
	}
	return nil
}

func (w *writer) planned(value reflect.Value) error {
	plan, source, holder := w.locate(value)
	err := w.pointee(plan, source)
	if holder != nil {
		plan.releaseHolder(holder)
	}
	return err
}

// locate gives the plan and the address of what value points to, or else of a copy of value, in a holder to release.
func (w *writer) locate(value reflect.Value) (plan *plan, source unsafe.Pointer, holder *reflect.Value) {
	isPointer := value.Kind() == reflect.Pointer
	if typ := value.Type(); typ != w.lastType {
		w.lastType = typ
		if isPointer {
			typ = typ.Elem()
		}
		w.lastPlan = planOf(typ)
	}
	if isPointer {
		return w.lastPlan, value.UnsafePointer(), nil
	}
	holder = w.lastPlan.takeHolder()
	holder.Set(value)
	return w.lastPlan, typeinfo.AddressOf(*holder), holder
}

func (w *writer) dynamicItems(items []any) error {
	if items == nil {
		return w.dynamic(nil)
	}
	if err := w.open(script.Array); err != nil {
		return err
	}
	for index, item := range items {
		if err := w.dynamic(item); err != nil {
			return inItem(err, index)
		}
	}
	return w.close()
}

func (w *writer) dynamicFields(fields map[string]any) error {
	if fields == nil {
		return w.dynamic(nil)
	}
	if err := w.open(script.Map); err != nil {
		return err
	}
	for key, value := range fields {
		w.script = w.script.Text(script.Key, key)
		if err := w.dynamic(value); err != nil {
			return inField(err, key)
		}
	}
	return w.close()
}

// number writes the zero Number as 0, as encoding/json does.
func (w *writer) number(number Number) {
	if number == "" {
		number = "0"
	}
	w.script = w.script.Text(script.Number, string(number))
}

func (w *writer) decoded(value Value) error {
	if value.Kind() == KindMissing {
		return value.mismatch("a value")
	}
	w.script = appendValue(w.script, value)
	return nil
}

func (w *writer) descend() error {
	w.depth++
	if w.depth > maxWriterDepth {
		return errorf(ErrLimitExceeded, "the value nests too deep, or holds a cycle")
	}
	return nil
}

func (w *writer) open(container script.Step) error {
	w.script = w.script.Step(container)
	return w.descend()
}

func (w *writer) close() error {
	w.script = w.script.Step(script.End)
	w.depth--
	return nil
}
