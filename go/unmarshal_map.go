package accp

import (
	"cmp"
	"encoding"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"accp/internal/typeinfo"
)

type fieldReader struct {
	field
	plan *plan
}

type structReader struct {
	fields []fieldReader
	byName map[string]int
}

func (p planner) structReader(typ reflect.Type) readFunc {
	reader := &structReader{byName: map[string]int{}}
	fields, err := fieldsOf(typ)
	if err != nil {
		return func(Value, unsafe.Pointer) error { return errorf(ErrTypeMismatch, "%w", err) }
	}
	for index, f := range fields {
		reader.fields = append(reader.fields, fieldReader{f, p.fieldPlan(f)})
		reader.byName[f.Name] = index
	}
	return reader.read
}

func (r *structReader) read(v Value, target unsafe.Pointer) error {
	if v.Kind() != KindMap {
		return v.mismatch(KindMap.String())
	}
	// A key in another case must not overwrite what the exact key gave. Most structs' marks fit the stack.
	var onStack [64]bool
	hasExactKey := slices.Grow(onStack[:0], len(r.fields))[:len(r.fields)]
	next := 0
	for key, value := range v.Fields() {
		// Keys most often come sorted, as the fields are.
		index := next
		isExact := next < len(r.fields) && r.fields[next].Name == string(key)
		if !isExact {
			index, isExact = r.byName[string(key)]
		}
		if isExact {
			hasExactKey[index] = true
			next = index + 1
		} else if index = r.findIgnoringCase(borrowString(key)); index < 0 || hasExactKey[index] {
			if v.view.codec.refusesUnknownFields() {
				return value.at(value.index-1).errorf("unknown field %.48q", key)
			}
			continue
		}
		f := &r.fields[index]
		if err := f.plan.read(value, f.Reach(target)); err != nil {
			return inField(err, f.Name)
		}
	}
	return nil
}

func (r *structReader) findIgnoringCase(key string) int {
	for index := range r.fields {
		if strings.EqualFold(r.fields[index].Name, key) {
			return index
		}
	}
	return -1
}

func (p planner) mapReader(typ reflect.Type) readFunc {
	keyPlan, valuePlan := p.plan(typ.Key()), p.plan(typ.Elem())
	readKey := keyReader(typ.Key())
	isDynamic := typ.ConvertibleTo(reflect.TypeFor[map[string]any]())
	return func(v Value, target unsafe.Pointer) error {
		switch {
		case readKey == nil:
			return unsupported(typ)
		case v.Kind() != KindMap:
			return v.mismatch(KindMap.String())
		case isDynamic && *(*map[string]any)(target) == nil:
			return store(target, v.Interface().(map[string]any), nil)
		}
		entries := typeinfo.ValueAt(typ, target)
		if entries.IsNil() {
			entries.Set(reflect.MakeMapWithSize(typ, v.Len()))
		}
		key, value := keyPlan.takeHolder(), valuePlan.takeHolder()
		defer keyPlan.releaseHolder(key)
		defer valuePlan.releaseHolder(value)
		for name, item := range v.Fields() {
			key.SetZero()
			value.SetZero()
			if err := readKey(string(name), *key); err != nil {
				return item.at(item.index-1).errorf("the key %.48q is no %s: %w", name, typ.Key(), err)
			}
			if err := valuePlan.read(item, typeinfo.AddressOf(*value)); err != nil {
				return inField(err, string(name))
			}
			entries.SetMapIndex(*key, *value)
		}
		return nil
	}
}

func keyReader(typ reflect.Type) func(name string, key reflect.Value) error {
	zero := reflect.Zero(typ)
	switch {
	case typeinfo.Has[encoding.TextUnmarshaler](typ):
		return func(name string, key reflect.Value) error {
			return typeinfo.MethodsAt[encoding.TextUnmarshaler](typ, typeinfo.AddressOf(key)).UnmarshalText([]byte(name))
		}
	case typ.Kind() == reflect.String:
		return func(name string, key reflect.Value) error {
			key.SetString(name)
			return nil
		}
	case zero.CanInt():
		return func(name string, key reflect.Value) error {
			number, err := strconv.ParseInt(name, 10, typ.Bits())
			key.SetInt(number)
			return cmp.Or(err, checkSpelling(name, strconv.FormatInt(number, 10)))
		}
	case zero.CanUint():
		return func(name string, key reflect.Value) error {
			number, err := strconv.ParseUint(name, 10, typ.Bits())
			key.SetUint(number)
			return cmp.Or(err, checkSpelling(name, strconv.FormatUint(number, 10)))
		}
	}
	return nil
}

// checkSpelling keeps the keys 7 and 007 from becoming one.
func checkSpelling(key, plain string) error {
	if key != plain {
		return errors.New("it would become " + plain)
	}
	return nil
}
