package accp

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"unsafe"

	"accp/internal/script"
	"accp/internal/typeinfo"
)

// writer returns the function that adds a value of this type to a script.
func (p planner) writer(typ reflect.Type) writeFunc {
	if write := specialWriter(typ); write != nil {
		return write
	}
	if write := scalarWriters[typ.Kind()]; write != nil {
		return write
	}
	switch typ.Kind() {
	case reflect.Struct:
		if typ == reflect.TypeFor[ToolResult]() {
			return withErrorStatus(p.structWriter(typ))
		}
		return p.structWriter(typ)
	case reflect.Map:
		return p.mapWriter(typ)
	case reflect.Slice:
		return p.sliceWriter(typ)
	case reflect.Array:
		item := p.plan(typ.Elem())
		length := typ.Len()
		return func(w *writer, source unsafe.Pointer) error { return w.items(item, source, length) }
	case reflect.Pointer:
		pointee := p.plan(typ.Elem())
		return func(w *writer, source unsafe.Pointer) error { return w.pointee(pointee, *(*unsafe.Pointer)(source)) }
	case reflect.Interface:
		if typ.NumMethod() == 0 {
			return func(w *writer, source unsafe.Pointer) error { return w.dynamic(*(*any)(source)) }
		}
		return func(w *writer, source unsafe.Pointer) error {
			return w.dynamic(typeinfo.ValueAt(typ, source).Interface())
		}
	}
	return func(*writer, unsafe.Pointer) error { return unsupported(typ) }
}

func unsupported(typ reflect.Type) error {
	return errorf(ErrTypeMismatch, "the type %s is not supported", typ)
}

// specialWriter is for the types whose kind does not say how they are written.
func specialWriter(typ reflect.Type) writeFunc {
	switch {
	case typ == numberType:
		return func(w *writer, source unsafe.Pointer) error {
			w.number(*(*Number)(source))
			return nil
		}
	case typ == referenceType:
		return func(w *writer, source unsafe.Pointer) error {
			w.script = w.script.Text(script.Reference, *(*string)(source))
			return nil
		}
	case typ == valueType:
		return func(w *writer, source unsafe.Pointer) error { return w.decoded(*(*Value)(source)) }
	case typ == viewType:
		return func(w *writer, source unsafe.Pointer) error { return w.decoded((*View)(source).Root()) }
	case hidesFields(typ):
		return func(*writer, unsafe.Pointer) error { return embeddingRefused(typ) }
	case isGenerated(typ):
		return func(w *writer, source unsafe.Pointer) error {
			return w.generated(typeinfo.MethodsAt[Generated](typ, source))
		}
	case typeinfo.Has[Marshaler](typ):
		return func(w *writer, source unsafe.Pointer) error {
			substitute, err := typeinfo.MethodsAt[Marshaler](typ, source).MarshalACCP()
			if err != nil {
				return methodFailed(typ, err)
			}
			if err := w.descend(); err != nil {
				return err
			}
			err = w.dynamic(substitute)
			w.depth--
			return err
		}
	case typeinfo.Has[json.Marshaler](typ) && typ.Kind() == reflect.Struct:
		return keepingZeros(typ, methodWriter(typ, script.JSON, json.Marshaler.MarshalJSON))
	case typeinfo.Has[json.Marshaler](typ):
		return methodWriter(typ, script.JSON, json.Marshaler.MarshalJSON)
	case typeinfo.Has[encoding.TextMarshaler](typ):
		return methodWriter(typ, script.Text, encoding.TextMarshaler.MarshalText)
	}
	return nil
}

func methodWriter[I any](typ reflect.Type, step script.Step, method func(I) ([]byte, error)) writeFunc {
	return func(w *writer, source unsafe.Pointer) error {
		text, err := method(typeinfo.MethodsAt[I](typ, source))
		if err != nil {
			return methodFailed(typ, err)
		}
		w.script = w.script.Text(step, borrowString(text))
		return nil
	}
}

func methodFailed(typ reflect.Type, err error) error {
	return errorf(ErrTypeMismatch, "%s: %w", typ, err)
}

var scalarWriters = map[reflect.Kind]writeFunc{
	reflect.Int: writeSigned[int], reflect.Int8: writeSigned[int8], reflect.Int16: writeSigned[int16],
	reflect.Int32: writeSigned[int32], reflect.Int64: writeSigned[int64],
	reflect.Uint: writeUnsigned[uint], reflect.Uint8: writeUnsigned[uint8], reflect.Uint16: writeUnsigned[uint16],
	reflect.Uint32: writeUnsigned[uint32], reflect.Uint64: writeUnsigned[uint64], reflect.Uintptr: writeUnsigned[uintptr],
	reflect.Bool: func(w *writer, source unsafe.Pointer) error {
		w.script = w.script.Bool(*(*bool)(source))
		return nil
	},
	reflect.String: func(w *writer, source unsafe.Pointer) error {
		w.script = w.script.Text(script.Text, *(*string)(source))
		return nil
	},
	reflect.Float32: func(w *writer, source unsafe.Pointer) error {
		w.script = w.script.Float32(*(*float32)(source))
		return nil
	},
	reflect.Float64: func(w *writer, source unsafe.Pointer) error {
		w.script = w.script.Word(script.Double, math.Float64bits(*(*float64)(source)))
		return nil
	},
}

type (
	signed interface {
		int | int8 | int16 | int32 | int64
	}
	unsigned interface {
		uint | uint8 | uint16 | uint32 | uint64 | uintptr
	}
)

func writeSigned[T signed](w *writer, source unsafe.Pointer) error {
	w.script = w.script.Word(script.Int64, uint64(*(*T)(source)))
	return nil
}

func writeUnsigned[T unsigned](w *writer, source unsafe.Pointer) error {
	w.script = w.script.Word(script.Uint64, uint64(*(*T)(source)))
	return nil
}

func (w *writer) pointee(plan *plan, pointer unsafe.Pointer) error {
	if pointer == nil {
		return w.dynamic(nil)
	}
	if err := w.descend(); err != nil {
		return err
	}
	err := plan.write(w, pointer)
	w.depth--
	return err
}

func (w *writer) items(item *plan, first unsafe.Pointer, length int) error {
	if err := w.open(script.Array); err != nil {
		return err
	}
	size := item.typ.Size()
	for index := range length {
		if err := item.write(w, unsafe.Add(first, uintptr(index)*size)); err != nil {
			return inItem(err, index)
		}
	}
	return w.close()
}

func (p planner) sliceWriter(typ reflect.Type) writeFunc {
	item := p.plan(typ.Elem())
	isBase64 := item.typ.Kind() == reflect.Uint8 && specialWriter(item.typ) == nil
	return func(w *writer, source unsafe.Pointer) error {
		first, length := typeinfo.SliceAt(source)
		switch {
		case first == nil:
			return w.dynamic(nil)
		case isBase64:
			w.script = w.script.Base64(*(*[]byte)(source))
			return nil
		}
		return w.items(item, first, length)
	}
}

func (p planner) structWriter(typ reflect.Type) writeFunc {
	type member struct {
		field
		key       script.Script
		plan      *plan
		isOmitted func(unsafe.Pointer) bool
	}
	var members []member
	fields, err := fieldsOf(typ)
	if err != nil {
		return func(*writer, unsafe.Pointer) error { return errorf(ErrTypeMismatch, "%w", err) }
	}
	for _, f := range fields {
		members = append(members, member{f, script.Script{}.Text(script.Key, f.Name), p.fieldPlan(f), f.Omission()})
	}
	return func(w *writer, source unsafe.Pointer) error {
		hasSchema := w.isAtSchemaPayload()
		if err := w.open(script.Map); err != nil {
			return err
		}
		for index := range members {
			member := &members[index]
			address := member.Find(source)
			if address == nil {
				continue
			}
			if member.isOmitted != nil && member.isOmitted(address) {
				wouldChange := hasSchema && !member.meansDefault(address) && w.codec.hasDefault(w.schemaCode, member.Name)
				if !wouldChange {
					continue
				}
			}
			w.script = append(w.script, member.key...)
			if err := member.plan.write(w, address); err != nil {
				return inField(err, member.Name)
			}
		}
		return w.close()
	}
}

func (p planner) mapWriter(typ reflect.Type) writeFunc {
	if typ.ConvertibleTo(reflect.TypeFor[map[string]any]()) {
		return func(w *writer, source unsafe.Pointer) error { return w.dynamicFields(*(*map[string]any)(source)) }
	}
	keyPlan, valuePlan := p.plan(typ.Key()), p.plan(typ.Elem())
	writeKey := keyWriter(typ.Key())
	keysMayCollide := typ.Key().Kind() != reflect.String && typeinfo.Has[encoding.TextMarshaler](typ.Key())
	if writeKey == nil {
		return func(*writer, unsafe.Pointer) error { return unsupported(typ) }
	}
	return func(w *writer, source unsafe.Pointer) error {
		entries := typeinfo.ValueAt(typ, source)
		if entries.IsNil() {
			return w.dynamic(nil)
		}
		if err := w.open(script.Map); err != nil {
			return err
		}
		key, value := keyPlan.takeHolder(), valuePlan.takeHolder()
		defer keyPlan.releaseHolder(key)
		defer valuePlan.releaseHolder(value)
		var names map[string]bool
		if keysMayCollide {
			names = make(map[string]bool, entries.Len())
		}
		for entry := entries.MapRange(); entry.Next(); {
			key.SetIterKey(entry)
			value.SetIterValue(entry)
			start := len(w.script)
			if err := writeKey(w, *key); err != nil {
				return err
			}
			name := w.script[start+script.TextHeadSize:]
			if keysMayCollide {
				if names[string(name)] {
					return errorf(ErrTypeMismatch, "two keys of a %s are both %.48q", typ, name)
				}
				names[string(name)] = true
			}
			if err := valuePlan.write(w, typeinfo.AddressOf(*value)); err != nil {
				return inField(err, string(name))
			}
		}
		return w.close()
	}
}

func keyWriter(typ reflect.Type) func(w *writer, key reflect.Value) error {
	zero := reflect.Zero(typ)
	switch {
	case typ.Kind() == reflect.String:
		return func(w *writer, key reflect.Value) error {
			w.script = w.script.Text(script.Key, key.String())
			return nil
		}
	case typeinfo.Has[encoding.TextMarshaler](typ):
		write := methodWriter(typ, script.Key, encoding.TextMarshaler.MarshalText)
		return func(w *writer, key reflect.Value) error { return write(w, typeinfo.AddressOf(key)) }
	case zero.CanInt():
		return func(w *writer, key reflect.Value) error {
			w.script = w.script.Text(script.Key, string(strconv.AppendInt(make([]byte, 0, 20), key.Int(), 10)))
			return nil
		}
	case zero.CanUint():
		return func(w *writer, key reflect.Value) error {
			w.script = w.script.Text(script.Key, string(strconv.AppendUint(make([]byte, 0, 20), key.Uint(), 10)))
			return nil
		}
	}
	return nil
}
