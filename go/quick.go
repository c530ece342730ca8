package accp

import (
	"reflect"
	"slices"
	"strconv"
	"time"
	"unsafe"

	"accp/internal/spell"
	"accp/internal/typeinfo"
)

// The quick writer makes the canonical text of common values in Go, since handing a small message to the library
// costs more than writing it. It is tested against the library. At anything unusual, and at every mistake, it
// declines by returning nil, and the library writes the whole message. So it calls no marshalling method but
// a generated one, which may run twice.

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
	quickGenerated
)

func quickKind(typ reflect.Type) reflect.Kind {
	switch kind := typ.Kind(); {
	case typ == numberType:
		return quickNumber
	case typ == reflect.TypeFor[time.Time]():
		return quickTime
	case isGenerated(typ):
		return quickGenerated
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
		out = w.quickDynamic(out, v, 0)
		// A lone string that starts with @ must be quoted, so that it is not taken for a frame.
		if out != nil && out[start] == '@' {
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
	if source == nil || !w.route.set(message) {
		return nil
	}
	out = append(out, w.route.text...)
	switch {
	case plan.schema != nil:
		out = quickGeneratedPayload(out, codec, message, plan, source)
	case plan.quick == reflect.Struct:
		out = w.quickStruct(out, plan.payloadLayout(codec, message.SchemaCode), source, 0)
	default:
		return nil
	}
	if out == nil || message.Envelope.isZero() {
		return out
	}
	return appendEnvelope(out, &message.Envelope)
}

func appendEnvelope(out []byte, envelope *Envelope) []byte {
	if !spell.IsBareName(envelope.MsgID) {
		return nil
	}
	out = append(append(out, "[mid:"...), envelope.MsgID...)
	out = spell.Uint(append(out, ",seq:"...), envelope.Sequence)
	out = spell.Uint(append(out, ",ts:"...), envelope.Timestamp)
	for _, member := range [...]struct{ key, id string }{
		{",cid:", envelope.CorrelationID},
		{",aid:", envelope.CausationID},
		{",sid:", envelope.SessionID},
	} {
		if spell.IsBareName(member.id) {
			out = append(append(out, member.key...), member.id...)
		} else if member.id != "" {
			return nil
		}
	}
	if envelope.TimeToLive != 0 {
		out = spell.Uint(append(out, ",ttl:"...), envelope.TimeToLive)
	}
	return append(out, ']')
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
	hasBareNames := spell.IsBareName(message.AgentID) && spell.IsBareName(message.Operation)
	if !hasBareNames || !slices.Contains(intents, message.Intent) {
		return false
	}
	r.agentID = message.AgentID
	r.intent = message.Intent
	r.operation = message.Operation
	r.text = r.text[:0]
	for _, part := range [...]string{"@", r.agentID, ">", string(r.intent), ":", r.operation} {
		r.text = append(r.text, part...)
	}
	return true
}

func (w *writer) quickDynamic(out []byte, v any, depth int) []byte {
	switch v := v.(type) {
	case nil:
		return append(out, '~')
	case string:
		return spell.Text(out, v)
	case Number:
		return spell.Number(out, string(v))
	case map[string]any:
		return quickMap(w, out, v, depth, (*writer).quickDynamic)
	}
	plan, source, holder := w.locate(reflect.ValueOf(v))
	if source == nil {
		return append(out, '~')
	}
	// Given a pointer, the methods are at hand.
	if plan.quick == quickGenerated && holder == nil && depth < maxQuickDepth {
		if value, ok := v.(Generated); ok {
			written, err := value.AppendACCP(out)
			return withinDepth(written, err, len(out))
		}
	}
	out = w.quickValue(out, plan, source, depth)
	if holder != nil {
		plan.releaseHolder(holder)
	}
	return out
}

func (w *writer) quickValue(out []byte, plan *plan, source unsafe.Pointer, depth int) []byte {
	switch plan.quick {
	case reflect.String:
		return spell.Text(out, *(*string)(source))
	case reflect.Bool:
		return strconv.AppendBool(out, *(*bool)(source))
	case reflect.Int:
		return spell.Int(out, int64(*(*int)(source)))
	case reflect.Int8:
		return spell.Int(out, int64(*(*int8)(source)))
	case reflect.Int16:
		return spell.Int(out, int64(*(*int16)(source)))
	case reflect.Int32:
		return spell.Int(out, int64(*(*int32)(source)))
	case reflect.Int64:
		return spell.Int(out, *(*int64)(source))
	case reflect.Uint:
		return spell.Uint(out, uint64(*(*uint)(source)))
	case reflect.Uint8:
		return spell.Uint(out, uint64(*(*uint8)(source)))
	case reflect.Uint16:
		return spell.Uint(out, uint64(*(*uint16)(source)))
	case reflect.Uint32:
		return spell.Uint(out, uint64(*(*uint32)(source)))
	case reflect.Uint64:
		return spell.Uint(out, *(*uint64)(source))
	case reflect.Float32:
		return spell.Float32(out, *(*float32)(source))
	case reflect.Float64:
		return spell.Float64(out, *(*float64)(source))
	case quickNumber:
		return spell.Number(out, *(*string)(source))
	case quickTime:
		// RFC 3339 is always bare text.
		if out, err := (*time.Time)(source).AppendText(out); err == nil {
			return out
		}
		return nil
	}
	depth++
	if depth > maxQuickDepth {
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
		first, length := typeinfo.SliceAt(source)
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
		return quickMap(w, out, *(*map[string]string)(source), depth, quickText)
	case quickGenerated:
		written, err := typeinfo.MethodsAt[Generated](plan.typ, source).AppendACCP(out)
		return withinDepth(written, err, len(out))
	}
	return nil
}

func quickText(_ *writer, out []byte, text string, _ int) []byte {
	return spell.Text(out, text)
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
	start := len(out)
	size := item.typ.Size()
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
		address := slot.Find(source)
		if address == nil {
			continue
		}
		// An empty field stays where a reader would put another value in its place.
		if slot.isOmitted != nil && slot.isOmitted(address) && (slot.byDefault == "" || slot.meansDefault(address)) {
			continue
		}
		before := len(out)
		out = slot.appendKey(out)
		if slot.plan.quick == reflect.String {
			out = spell.Text(out, *(*string)(address))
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

type quickFunc[V any] func(w *writer, out []byte, value V, depth int) []byte

func quickMap[V any](w *writer, out []byte, entries map[string]V, depth int, write quickFunc[V]) []byte {
	if entries == nil {
		return append(out, '~')
	}
	depth++
	if depth > maxQuickDepth {
		return nil
	}
	// The maps that are open share one stack of keys.
	base := len(w.keys)
	start := len(out)
	for key := range entries {
		w.keys = append(w.keys, key)
	}
	keys := w.keys[base:]
	slices.Sort(keys)
	for _, key := range keys {
		if out = spell.Key(append(out, ','), key); out == nil {
			break
		}
		if out = write(w, append(out, ':'), entries[key], depth); out == nil {
			break
		}
	}
	clear(w.keys[base:])
	w.keys = w.keys[:base]
	if out == nil {
		return nil
	}
	return enclose(out, start, '{', '}')
}
