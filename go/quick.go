package accp

import (
	"reflect"
	"slices"
	"strconv"
	"time"
	"unsafe"
)

// The quick writer makes the canonical text of common values in Go, since handing a small message to the library
// costs more than writing it. It is tested against the library. At anything unusual, and at every mistake, it
// declines by returning nil, and the library writes the whole message. So it never calls a marshalling method.

// These are well within the protocol's limits, which are left to the library.
const (
	maxQuickDepth = 64
	maxQuickSize  = 16 << 20
)

// Kinds of the quick writer's own, beside those of reflect. It declines reflect.Invalid.
const (
	quickNumber = reflect.UnsafePointer + 1 + iota
	quickTime
	quickAnyMap
	quickTextMap
)

func quickKind(typ reflect.Type) reflect.Kind {
	switch kind := typ.Kind(); {
	case typ == numberType:
		return quickNumber
	case typ == reflect.TypeFor[time.Time]():
		return quickTime
	case specialWriter(typ) != nil:
		return reflect.Invalid
	case typ.ConvertibleTo(reflect.TypeFor[map[string]any]()):
		return quickAnyMap
	case typ.ConvertibleTo(reflect.TypeFor[map[string]string]()):
		return quickTextMap
	case kind == reflect.Slice && typ.Elem().Kind() == reflect.Uint8, kind == reflect.Interface && typ.NumMethod() > 0:
		return reflect.Invalid
	default:
		return kind
	}
}

// quick appends a frame, or a lone value that is no scalar.
func (w *writer) quick(out []byte, codec *Codec, v any) []byte {
	if !codec.writesQuickly() {
		return nil
	}
	start := len(out)
	switch v := v.(type) {
	case *Message:
		out = w.quickFrame(out, codec, v)
	case Message:
		out = w.quickFrame(out, codec, &v)
	default:
		// A lone string has a rule of its own.
		if out = w.quickDynamic(out, v, 0); out != nil && out[start] == '@' {
			return nil
		}
	}
	if len(out)-start > maxQuickSize {
		return nil
	}
	return out
}

func (w *writer) quickFrame(out []byte, codec *Codec, message *Message) []byte {
	if message == nil || message.Payload == nil {
		return nil
	}
	plan, source, holder := w.locate(reflect.ValueOf(message.Payload))
	if holder != nil {
		defer plan.releaseHolder(holder)
	}
	if plan.quick != reflect.Struct || source == nil || !w.route.set(message) {
		return nil
	}
	out = w.quickStruct(append(out, w.route.text...), plan.payloadLayout(codec, message.SchemaCode), source, 0)
	if out == nil || message.Envelope.isZero() {
		return out
	}
	return appendEnvelope(out, &message.Envelope)
}

// A spelledRoute is the start of the last frame, which is most often that of the next too.
type spelledRoute struct {
	agentID, operation string
	intent             Intent
	text               []byte
}

func (r *spelledRoute) set(message *Message) bool {
	if r.agentID == message.AgentID && r.intent == message.Intent && r.operation == message.Operation {
		return r.text != nil
	}
	if !isBareName(message.AgentID) || !isBareName(message.Operation) || !slices.Contains(intents, message.Intent) {
		return false
	}
	r.agentID, r.intent, r.operation = message.AgentID, message.Intent, message.Operation
	r.text = append(append(append(r.text[:0], '@'), r.agentID...), '>')
	r.text = append(append(append(r.text, r.intent...), ':'), r.operation...)
	return true
}

func (w *writer) quickDynamic(out []byte, v any, depth int) []byte {
	switch v := v.(type) {
	case nil:
		return append(out, '~')
	case string:
		return appendText(out, v)
	case Number:
		return appendNumber(out, v)
	case map[string]any:
		return quickMap(w, out, v, depth, (*writer).quickDynamic)
	}
	plan, source, holder := w.locate(reflect.ValueOf(v))
	if source == nil {
		return append(out, '~')
	}
	if out = w.quickValue(out, plan, source, depth); holder != nil {
		plan.releaseHolder(holder)
	}
	return out
}

func (w *writer) quickValue(out []byte, plan *plan, source unsafe.Pointer, depth int) []byte {
	switch plan.quick {
	case reflect.String:
		return appendText(out, *(*string)(source))
	case reflect.Bool:
		return strconv.AppendBool(out, *(*bool)(source))
	case reflect.Int:
		return appendInt(out, int64(*(*int)(source)))
	case reflect.Int8:
		return appendInt(out, int64(*(*int8)(source)))
	case reflect.Int16:
		return appendInt(out, int64(*(*int16)(source)))
	case reflect.Int32:
		return appendInt(out, int64(*(*int32)(source)))
	case reflect.Int64:
		return appendInt(out, *(*int64)(source))
	case reflect.Uint:
		return appendUint(out, uint64(*(*uint)(source)))
	case reflect.Uint8:
		return appendUint(out, uint64(*(*uint8)(source)))
	case reflect.Uint16:
		return appendUint(out, uint64(*(*uint16)(source)))
	case reflect.Uint32:
		return appendUint(out, uint64(*(*uint32)(source)))
	case reflect.Uint64:
		return appendUint(out, *(*uint64)(source))
	case reflect.Float32:
		return appendFloat32(out, *(*float32)(source))
	case reflect.Float64:
		return appendFloat64(out, *(*float64)(source))
	case quickNumber:
		return appendNumber(out, *(*Number)(source))
	case quickTime:
		// RFC 3339 is always bare text.
		if out, err := (*time.Time)(source).AppendText(out); err == nil {
			return out
		}
		return nil
	}
	if depth++; depth > maxQuickDepth {
		return nil
	}
	switch plan.quick {
	case reflect.Struct:
		return w.quickStruct(out, plan.nestedLayout(), source, depth)
	case reflect.Pointer:
		if source = *(*unsafe.Pointer)(source); source == nil {
			return append(out, '~')
		}
		return w.quickValue(out, plan.item, source, depth)
	case reflect.Slice:
		first, length := sliceAt(source)
		if first == nil {
			return append(out, '~')
		}
		return w.quickItems(out, plan.item, first, length, depth)
	case reflect.Array:
		return w.quickItems(out, plan.item, source, plan.typ.Len(), depth)
	case reflect.Interface:
		return w.quickDynamic(out, *(*any)(source), depth)
	case quickAnyMap:
		return w.quickDynamic(out, *(*map[string]any)(source), depth)
	case quickTextMap:
		return quickMap(w, out, *(*map[string]string)(source), depth, func(_ *writer, out []byte, text string, _ int) []byte {
			return appendText(out, text)
		})
	}
	return nil
}

// enclose takes items that each start with a separator, and puts the opening bracket in place of the first.
func enclose(out []byte, start int, opening, closing byte) []byte {
	if len(out) == start {
		return append(out, opening, closing)
	}
	out[start] = opening
	return append(out, closing)
}

func (w *writer) quickItems(out []byte, item *plan, first unsafe.Pointer, length, depth int) []byte {
	start, size := len(out), item.typ.Size()
	for index := range length {
		if out = w.quickValue(append(out, ','), item, unsafe.Add(first, uintptr(index)*size), depth); out == nil {
			return nil
		}
	}
	return enclose(out, start, '[', ']')
}

func (w *writer) quickStruct(out []byte, layout *layout, source unsafe.Pointer, depth int) []byte {
	if layout == nil {
		return nil
	}
	start := len(out)
	for index := range layout.slots {
		slot := &layout.slots[index]
		if slot.plan == nil {
			out = slot.appendKey(out)
			continue
		}
		address := slot.find(source)
		if address == nil || slot.isOmitted != nil && slot.isOmitted(address) && (slot.byDefault == "" || slot.meansDefault(address)) {
			continue
		}
		before := len(out)
		if out = slot.appendKey(out); slot.plan.quick == reflect.String {
			out = appendText(out, *(*string)(address))
		} else {
			out = w.quickValue(out, slot.plan, address, depth)
		}
		if out == nil {
			return nil
		}
		if slot.byDefault != "" && string(out[before+len(slot.key):]) == slot.byDefault {
			out = out[:before]
		}
	}
	return enclose(out, start, '{', '}')
}

func quickMap[V any](w *writer, out []byte, entries map[string]V, depth int, write func(*writer, []byte, V, int) []byte) []byte {
	if entries == nil {
		return append(out, '~')
	}
	if depth++; depth > maxQuickDepth {
		return nil
	}
	// The maps that are open share one stack of keys.
	start, base := len(out), len(w.keys)
	for key := range entries {
		w.keys = append(w.keys, key)
	}
	keys := w.keys[base:]
	slices.Sort(keys)
	for _, key := range keys {
		if out = appendKey(append(out, ','), key); out == nil {
			break
		}
		if out = write(w, append(out, ':'), entries[key], depth); out == nil {
			break
		}
	}
	clear(w.keys[base:])
	if w.keys = w.keys[:base]; out == nil {
		return nil
	}
	return enclose(out, start, '{', '}')
}
