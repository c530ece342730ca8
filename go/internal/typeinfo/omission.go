package typeinfo

import (
	"reflect"
	"unsafe"
)

// Omission returns the test for leaving the field out, or nil if it is always written.
func (f *Field) Omission() func(unsafe.Pointer) bool {
	switch {
	case f.omitsEmpty && f.omitsZero:
		isEmpty, isZero := emptiness(f.Type), zeroness(f.Type)
		return func(address unsafe.Pointer) bool { return isEmpty(address) || isZero(address) }
	case f.omitsEmpty:
		return emptiness(f.Type)
	case f.omitsZero:
		return zeroness(f.Type)
	}
	return nil
}

// IsEmpty reports whether omitempty or omitzero would leave out the field at address, whatever its tag says.
func (f *Field) IsEmpty(address unsafe.Pointer) bool {
	return emptiness(f.Type)(address) || zeroness(f.Type)(address)
}

// IsNil reports whether the field at address is a nil pointer, interface, map or slice.
func (f *Field) IsNil(address unsafe.Pointer) bool {
	switch f.Type.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice:
		return ValueAt(f.Type, address).IsNil()
	}
	return false
}

// emptiness is the test of omitempty.
func emptiness(typ reflect.Type) func(unsafe.Pointer) bool {
	switch typ.Kind() {
	case reflect.String:
		return isZeroAt[string]
	case reflect.Slice:
		return func(address unsafe.Pointer) bool {
			_, length := SliceAt(address)
			return length == 0
		}
	case reflect.Map, reflect.Array:
		return func(address unsafe.Pointer) bool { return ValueAt(typ, address).Len() == 0 }
	case reflect.Struct:
		return func(unsafe.Pointer) bool { return false }
	}
	return plainZeroness(typ)
}

type zeroer interface{ IsZero() bool }

// zeroness is the test of omitzero.
func zeroness(typ reflect.Type) func(unsafe.Pointer) bool {
	switch {
	case Has[zeroer](typ):
		return func(address unsafe.Pointer) bool { return MethodsAt[zeroer](typ, address).IsZero() }
	case typ.Implements(reflect.TypeFor[zeroer]()):
		return func(address unsafe.Pointer) bool {
			held := ValueAt(typ, address).Interface()
			value := reflect.ValueOf(held)
			return held == nil || value.Kind() == reflect.Pointer && value.IsNil() || held.(zeroer).IsZero()
		}
	}
	return plainZeroness(typ)
}

func plainZeroness(typ reflect.Type) func(unsafe.Pointer) bool {
	switch typ.Kind() {
	case reflect.Bool:
		return isZeroAt[bool]
	case reflect.Int, reflect.Uint:
		return isZeroAt[uint]
	case reflect.Int64, reflect.Uint64:
		return isZeroAt[uint64]
	case reflect.Pointer:
		return isZeroAt[unsafe.Pointer]
	}
	return func(address unsafe.Pointer) bool { return ValueAt(typ, address).IsZero() }
}

func isZeroAt[T comparable](address unsafe.Pointer) bool {
	var zero T
	return *(*T)(address) == zero
}
