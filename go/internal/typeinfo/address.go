package typeinfo

import (
	"reflect"
	"unsafe"
)

// AddressOf returns where an addressable value is.
func AddressOf(value reflect.Value) unsafe.Pointer {
	return unsafe.Pointer(value.UnsafeAddr())
}

// ValueAt returns the value of this type at address.
func ValueAt(typ reflect.Type, address unsafe.Pointer) reflect.Value {
	return reflect.NewAt(typ, address).Elem()
}

// SliceAt views a slice of any type as one of bytes, for its address and its length in items.
func SliceAt(address unsafe.Pointer) (first unsafe.Pointer, length int) {
	slice := *(*[]byte)(address)
	return unsafe.Pointer(unsafe.SliceData(slice)), len(slice)
}

// PointeeAt follows the pointer at address, which it first sets to a new value if it is nil.
func PointeeAt(pointee reflect.Type, address unsafe.Pointer) unsafe.Pointer {
	pointer := (*unsafe.Pointer)(address)
	if *pointer == nil {
		*pointer = reflect.New(pointee).UnsafePointer()
	}
	return *pointer
}

// Has reports whether the type, or a pointer to it, has the methods of I.
func Has[I any](typ reflect.Type) bool {
	return reflect.PointerTo(typ).Implements(reflect.TypeFor[I]())
}

// MethodsAt returns the value at address as an I, which [Has] has vouched for.
func MethodsAt[I any](typ reflect.Type, address unsafe.Pointer) I {
	return reflect.NewAt(typ, address).Interface().(I)
}
