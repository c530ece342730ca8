package accp

import (
	"math"
	"reflect"
	"sync"
	"unsafe"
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
	script script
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
	if cap(w.script)+cap(w.out)+16*cap(w.keys)+w.workspace.size() <= maxPooledBytes {
		writers.Put(w)
	}
}

// keep takes back the writer's own buffer, and returns a copy of what was written to it.
func (w *writer) keep(out []byte, err error) ([]byte, error) {
	if w.out = out; err != nil {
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
	out, err := w.workspace.appendScript(out, codec, w.script)
	if err != nil {
		return out, w.script.explain(err)
	}
	return out, nil
}

// start makes the script of a whole frame or lone value.
func (w *writer) start(codec *Codec, v any) (err error) {
	w.script, w.depth, w.codec, w.schemaCode = w.script[:0], 0, codec, ""
	if message, isFrame := asMessage(v); isFrame {
		view, isView := v.(*View)
		err = w.frame(&message, isView && view.showsTimeToLive())
	} else {
		err = w.dynamic(v)
	}
	if err == nil && uint64(len(w.script)) > maxScriptSize {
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

func (w *writer) frame(message *Message, showsTimeToLive bool) (err error) {
	if w.script, err = w.script.header(message, showsTimeToLive); err != nil {
		return err
	}
	start := len(w.script)
	w.schemaCode, w.payloadStart = message.SchemaCode, start
	if err = w.dynamic(message.Payload); err == nil && w.script[start] == stepNull {
		w.script = w.script[:start].step(stepMap).step(stepEnd)
	}
	return err
}

// dynamic writes a value whose type is known only now. What JSON decodes to needs no plan.
func (w *writer) dynamic(v any) error {
	switch v := v.(type) {
	case nil:
		w.script = w.script.step(stepNull)
	case string:
		w.script = w.script.text(stepText, v)
	case bool:
		w.script = w.script.bool(v)
	case int:
		w.script = w.script.word(stepInt64, uint64(v))
	case float64:
		w.script = w.script.word(stepDouble, math.Float64bits(v))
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
		if w.lastType = typ; isPointer {
			typ = typ.Elem()
		}
		w.lastPlan = planOf(typ)
	}
	if isPointer {
		return w.lastPlan, value.UnsafePointer(), nil
	}
	holder = w.lastPlan.takeHolder()
	holder.Set(value)
	return w.lastPlan, addressOf(*holder), holder
}

func (w *writer) dynamicItems(items []any) error {
	if items == nil {
		return w.dynamic(nil)
	}
	if err := w.open(stepArray); err != nil {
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
	if err := w.open(stepMap); err != nil {
		return err
	}
	for key, value := range fields {
		w.script = w.script.text(stepKey, key)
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
	w.script = w.script.text(stepNumber, string(number))
}

func (w *writer) decoded(value Value) error {
	if value.Kind() == KindMissing {
		return value.mismatch("a value")
	}
	w.script = w.script.value(value)
	return nil
}

func (w *writer) descend() error {
	if w.depth++; w.depth > maxWriterDepth {
		return errorf(ErrLimitExceeded, "the value nests too deep, or holds a cycle")
	}
	return nil
}

func (w *writer) open(container byte) error {
	w.script = w.script.step(container)
	return w.descend()
}

func (w *writer) close() error {
	w.script = w.script.step(stepEnd)
	w.depth--
	return nil
}
