package accp

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"reflect"
	"unsafe"

	"accp/internal/tape"
	"accp/internal/typeinfo"
)

// reader returns the function that reads a decoded value into one of this type.
func (p planner) reader(typ reflect.Type) readFunc {
	switch {
	case typ == valueType || typ == viewType:
		// It would outlive the view that it points into.
		return func(Value, unsafe.Pointer) error { return unsupported(typ) }
	case hidesFields(typ):
		return func(Value, unsafe.Pointer) error { return embeddingRefused(typ) }
	case isGenerated(typ):
		// Its errors have their place and their path already.
		return func(v Value, target unsafe.Pointer) error {
			return typeinfo.MethodsAt[Generated](typ, target).UnmarshalACCP(v)
		}
	case typeinfo.Has[Unmarshaler](typ):
		return func(v Value, target unsafe.Pointer) error {
			return v.fromMethod(typ, typeinfo.MethodsAt[Unmarshaler](typ, target).UnmarshalACCP(v))
		}
	case typeinfo.Has[json.Unmarshaler](typ):
		return func(v Value, target unsafe.Pointer) error {
			return v.fromMethod(typ, typeinfo.MethodsAt[json.Unmarshaler](typ, target).UnmarshalJSON(v.appendJSON(nil)))
		}
	}
	read := p.nonNullReader(typ)
	switch typ.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice, reflect.Interface:
		return func(v Value, target unsafe.Pointer) error {
			if v.isNull() {
				typeinfo.ValueAt(typ, target).SetZero()
				return nil
			}
			return read(v, target)
		}
	}
	return func(v Value, target unsafe.Pointer) error {
		if v.isNull() {
			return nil
		}
		return read(v, target)
	}
}

func (v Value) isNull() bool {
	return v.view.tape.Nodes[v.index].Kind() == tape.Null
}

func (v Value) fromMethod(typ reflect.Type, err error) error {
	if err != nil {
		return v.errorf("%s: %w", typ, err)
	}
	return nil
}

func (p planner) nonNullReader(typ reflect.Type) readFunc {
	switch {
	case typ == numberType:
		return readWith(Value.Number)
	case typ == referenceType:
		return readWith(Value.Reference)
	case typeinfo.Has[encoding.TextUnmarshaler](typ):
		return func(v Value, target unsafe.Pointer) error {
			text, err := v.Text()
			if err != nil {
				return err
			}
			return v.fromMethod(typ, typeinfo.MethodsAt[encoding.TextUnmarshaler](typ, target).UnmarshalText([]byte(text)))
		}
	}
	if read := scalarReaders[typ.Kind()]; read != nil {
		return read
	}
	switch typ.Kind() {
	case reflect.Struct:
		return p.structReader(typ)
	case reflect.Map:
		return p.mapReader(typ)
	case reflect.Slice:
		return p.sliceReader(typ)
	case reflect.Array:
		return p.arrayReader(typ)
	case reflect.Pointer:
		pointee := p.plan(typ.Elem())
		return func(v Value, target unsafe.Pointer) error {
			return pointee.read(v, typeinfo.PointeeAt(pointee.typ, target))
		}
	case reflect.Interface:
		return interfaceReader(typ)
	}
	return func(Value, unsafe.Pointer) error { return unsupported(typ) }
}

var scalarReaders = map[reflect.Kind]readFunc{
	reflect.Int: readSigned[int], reflect.Int8: readSigned[int8], reflect.Int16: readSigned[int16],
	reflect.Int32: readSigned[int32], reflect.Int64: readSigned[int64],
	reflect.Uint: readUnsigned[uint], reflect.Uint8: readUnsigned[uint8], reflect.Uint16: readUnsigned[uint16],
	reflect.Uint32: readUnsigned[uint32], reflect.Uint64: readUnsigned[uint64], reflect.Uintptr: readUnsigned[uintptr],
	reflect.Float32: readFloat[float32], reflect.Float64: readFloat[float64],
	reflect.Bool: readWith(Value.Bool), reflect.String: readWith(Value.Text),
}

func store[T any](target unsafe.Pointer, value T, err error) error {
	if err == nil {
		*(*T)(target) = value
	}
	return err
}

func readWith[T any](read func(Value) (T, error)) readFunc {
	return func(v Value, target unsafe.Pointer) error {
		value, err := read(v)
		return store(target, value, err)
	}
}

func readSigned[T signed](v Value, target unsafe.Pointer) error {
	number, err := v.signed(8 * int(unsafe.Sizeof(T(0))))
	return store(target, T(number), err)
}

func readUnsigned[T unsigned](v Value, target unsafe.Pointer) error {
	number, err := v.unsigned(8 * int(unsafe.Sizeof(T(0))))
	return store(target, T(number), err)
}

func readFloat[T float32 | float64](v Value, target unsafe.Pointer) error {
	number, err := v.float(8 * int(unsafe.Sizeof(T(0))))
	return store(target, T(number), err)
}

// interfaceReader fills what the interface points to, if it holds a pointer.
func interfaceReader(typ reflect.Type) readFunc {
	hasMethods := typ.NumMethod() > 0
	return func(v Value, target unsafe.Pointer) error {
		if hasMethods || *(*any)(target) != nil {
			// A pointer to another interface could lead back to this one.
			held := typeinfo.ValueAt(typ, target).Elem()
			if isTarget(held) && held.Elem().Kind() != reflect.Interface {
				return v.Unmarshal(held.Interface())
			}
		}
		if hasMethods {
			return unsupported(typ)
		}
		*(*any)(target) = v.Interface()
		return nil
	}
}

func (p planner) sliceReader(typ reflect.Type) readFunc {
	item := p.plan(typ.Elem())
	return func(v Value, target unsafe.Pointer) error {
		if v.Kind() == KindText && item.typ.Kind() == reflect.Uint8 {
			data, err := base64.StdEncoding.AppendDecode([]byte{}, v.Bytes())
			return store(target, data, v.fromMethod(typ, err))
		}
		if v.Kind() != KindArray {
			return v.mismatch(KindArray.String())
		}
		slice := typeinfo.ValueAt(typ, target)
		if slice.Cap() >= v.Len() && !slice.IsNil() {
			slice.SetLen(v.Len())
			slice.Clear()
		} else if v.Len() == 0 {
			slice.Set(reflect.MakeSlice(typ, 0, 0))
		} else {
			slice.SetZero()
			slice.Grow(v.Len())
			slice.SetLen(v.Len())
		}
		return readItems(v, item, slice.UnsafePointer())
	}
}

func (p planner) arrayReader(typ reflect.Type) readFunc {
	item := p.plan(typ.Elem())
	return func(v Value, target unsafe.Pointer) error {
		if v.Kind() != KindArray {
			return v.mismatch(KindArray.String())
		}
		if v.Len() != typ.Len() {
			return v.errorf("expected %d items, found %d", typ.Len(), v.Len())
		}
		return readItems(v, item, target)
	}
}

func readItems(array Value, plan *plan, first unsafe.Pointer) error {
	size := plan.typ.Size()
	for index, item := range array.Items() {
		if err := plan.read(item, unsafe.Add(first, uintptr(index)*size)); err != nil {
			return inItem(err, index)
		}
	}
	return nil
}
