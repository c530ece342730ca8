package accp

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A field is one key of a struct, by the rules of encoding/json.
type field struct {
	name string
	typ  reflect.Type
	// embeddings are the embedded pointers on the way to the field, and offset counts from the last of them.
	embeddings []embedding
	offset     uintptr
	depth      int
	// owner is the struct that declares it.
	owner  reflect.Type
	goName string

	isTagged, omitsEmpty, omitsZero, isQuoted, isProfile bool
}

type embedding struct {
	offset  uintptr
	pointee reflect.Type
}

// fieldsOf returns a struct's fields, those of embedded structs included, in the order of their names.
func fieldsOf(typ reflect.Type) ([]field, error) {
	all := appendFields(nil, field{typ: typ}, nil)
	rank := func(f field) int {
		if f.isTagged {
			return 2 * f.depth
		}
		return 2*f.depth + 1
	}
	slices.SortStableFunc(all, func(a, b field) int { return cmp.Or(cmp.Compare(a.name, b.name), rank(a)-rank(b)) })
	var visible []field
	for index, f := range all {
		isHidden := index > 0 && all[index-1].name == f.name
		isAmbiguous := index+1 < len(all) && all[index+1].name == f.name && rank(all[index+1]) == rank(f)
		if !isHidden && isAmbiguous && all[index+1].owner == f.owner && all[index+1].goName != f.goName {
			return nil, fmt.Errorf("%s and %s of %s both have the key %q", f.goName, all[index+1].goName, f.owner, f.name)
		}
		if !isHidden && !isAmbiguous {
			visible = append(visible, f)
		}
	}
	return visible, nil
}

func appendFields(all []field, parent field, ancestors []reflect.Type) []field {
	if slices.Contains(ancestors, parent.typ) {
		return all
	}
	ancestors = append(ancestors, parent.typ)
	for index := range parent.typ.NumField() {
		member := parent.typ.Field(index)
		tag, hasOwnTag := member.Tag.Lookup("accp")
		if !hasOwnTag {
			tag = member.Tag.Get("json")
		}
		pointee := member.Type
		if pointee.Kind() == reflect.Pointer {
			pointee = pointee.Elem()
		}
		embedsStruct := member.Anonymous && pointee.Kind() == reflect.Struct
		if tag == "-" || !member.IsExported() && !embedsStruct {
			continue
		}
		parts := strings.Split(tag, ",")
		name, options := parts[0], parts[1:]
		if jsonTag := member.Tag.Get("json"); name == "" && jsonTag != "-" {
			name, _, _ = strings.Cut(jsonTag, ",")
		}
		f := field{
			owner: parent.typ, goName: member.Name,
			name: cmp.Or(name, member.Name), typ: member.Type,
			embeddings: parent.embeddings, offset: parent.offset + member.Offset, depth: len(ancestors),
			isProfile:  parent.typ.PkgPath() == valueType.PkgPath(),
			isTagged:   name != "",
			omitsEmpty: slices.Contains(options, "omitempty"),
			omitsZero:  slices.Contains(options, "omitzero"),
			isQuoted:   slices.Contains(options, "string") && isQuotable(pointee),
		}
		if !embedsStruct || f.isTagged {
			all = append(all, f)
			continue
		}
		if pointee != member.Type {
			f.embeddings = append(slices.Clip(f.embeddings), embedding{f.offset, pointee})
			f.typ, f.offset = pointee, 0
		}
		all = appendFields(all, f, ancestors)
	}
	return all
}

// find returns the field's address within the struct at base, or nil if an embedded pointer is nil.
func (f *field) find(base unsafe.Pointer) unsafe.Pointer {
	for _, embedded := range f.embeddings {
		if base = *(*unsafe.Pointer)(unsafe.Add(base, embedded.offset)); base == nil {
			return nil
		}
	}
	return unsafe.Add(base, f.offset)
}

// reach is like find, but allocates the embedded structs that are missing.
func (f *field) reach(base unsafe.Pointer) unsafe.Pointer {
	for _, embedded := range f.embeddings {
		base = pointeeAt(embedded.pointee, unsafe.Add(base, embedded.offset))
	}
	return unsafe.Add(base, f.offset)
}

// pointeeAt follows the pointer at address, which it first sets to a new value if it is nil.
func pointeeAt(pointee reflect.Type, address unsafe.Pointer) unsafe.Pointer {
	pointer := (*unsafe.Pointer)(address)
	if *pointer == nil {
		*pointer = reflect.New(pointee).UnsafePointer()
	}
	return *pointer
}

// omission returns the test for leaving the field out, or nil if it is always written.
func (f *field) omission() func(unsafe.Pointer) bool {
	switch {
	case f.omitsEmpty && f.omitsZero:
		isEmpty, isZero := emptiness(f.typ), zeroness(f.typ)
		return func(address unsafe.Pointer) bool { return isEmpty(address) || isZero(address) }
	case f.omitsEmpty:
		return emptiness(f.typ)
	case f.omitsZero:
		return zeroness(f.typ)
	}
	return nil
}

// meansDefault reports whether the empty field stands for no value, rather than for 0, false or "".
func (f *field) meansDefault(address unsafe.Pointer) bool {
	switch f.typ.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice:
		if valueAt(f.typ, address).IsNil() {
			return true
		}
	}
	return f.isProfile
}

func emptiness(typ reflect.Type) func(unsafe.Pointer) bool {
	switch typ.Kind() {
	case reflect.String:
		return isZeroAt[string]
	case reflect.Slice:
		return func(address unsafe.Pointer) bool { _, length := sliceAt(address); return length == 0 }
	case reflect.Map, reflect.Array:
		return func(address unsafe.Pointer) bool { return valueAt(typ, address).Len() == 0 }
	case reflect.Struct:
		return func(unsafe.Pointer) bool { return false }
	}
	return plainZeroness(typ)
}

type zeroer interface{ IsZero() bool }

func zeroness(typ reflect.Type) func(unsafe.Pointer) bool {
	switch {
	case has[zeroer](typ):
		return func(address unsafe.Pointer) bool { return methodsAt[zeroer](typ, address).IsZero() }
	case typ.Implements(reflect.TypeFor[zeroer]()):
		return func(address unsafe.Pointer) bool {
			held := valueAt(typ, address).Interface()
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
	return func(address unsafe.Pointer) bool { return valueAt(typ, address).IsZero() }
}

func isZeroAt[T comparable](address unsafe.Pointer) bool {
	var zero T
	return *(*T)(address) == zero
}
