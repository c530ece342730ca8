package accp

import (
	"reflect"
	"unsafe"

	"accp/internal/typeinfo"
)

// A field is one key of a struct, with what this package adds to the rules of encoding/json.
type field struct {
	typeinfo.Field
	// isQuoted says that the tag option "string" is given, and applies.
	isQuoted  bool
	isProfile bool
}

func fieldsOf(typ reflect.Type) ([]field, error) {
	found, err := typeinfo.Fields(typ)
	return withOwnRules(found), err
}

func withOwnRules(found []typeinfo.Field) []field {
	fields := make([]field, len(found))
	for index, f := range found {
		fields[index] = field{
			Field:     f,
			isQuoted:  f.WantsQuotes && isQuotable(f.Type),
			isProfile: f.Owner.PkgPath() == valueType.PkgPath(),
		}
	}
	return fields
}

// meansDefault reports whether the empty field stands for no value, rather than for 0, false or "".
func (f *field) meansDefault(address unsafe.Pointer) bool {
	return f.isProfile || f.IsNil(address)
}
