// Package typeinfo sees Go's types as encoding/json does. [Fields] lists a struct's keys, once for each type;
// the other functions then reach values by their addresses, which is quicker than through reflect.Value.
package typeinfo

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A Field is one key of a struct.
type Field struct {
	Name string
	Type reflect.Type
	// Owner is the struct that declares it, which may be an embedded one.
	Owner reflect.Type
	// WantsQuotes says that its tag has the option "string".
	WantsQuotes bool

	goName string
	// embeddings are the embedded pointers on the way to the field, and offset counts from the last of them.
	embeddings []embedding
	offset     uintptr
	depth      int

	isTagged   bool
	omitsEmpty bool
	omitsZero  bool
}

type embedding struct {
	offset  uintptr
	pointee reflect.Type
}

// Fields returns a struct's fields, those of embedded structs included, in the order of their names.
// It reads accp tags, else json tags. The error names two fields of one struct that have one key.
func Fields(typ reflect.Type) ([]Field, error) {
	return visibleFields(appendFields(nil, Field{Type: typ}, nil, "accp"))
}

// JSONFields is like [Fields] as encoding/json has it: by json tags alone, and without fields that have one key.
func JSONFields(typ reflect.Type) []Field {
	fields, _ := visibleFields(appendFields(nil, Field{Type: typ}, nil, "json"))
	return fields
}

func visibleFields(all []Field) (visible []Field, clash error) {
	slices.SortStableFunc(all, func(a, b Field) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.rank()-b.rank()) })

	for index, f := range all {
		if isHidden := index > 0 && all[index-1].Name == f.Name; isHidden {
			continue
		}
		if index+1 == len(all) || all[index+1].Name != f.Name || all[index+1].rank() != f.rank() {
			visible = append(visible, f)
			continue
		}
		// Rivals from two embedded structs hide each other. Within one struct they can only be a mistake.
		if rival := all[index+1]; rival.Owner == f.Owner && rival.goName != f.goName {
			clash = fmt.Errorf("%s and %s of %s both have the key %q", f.goName, rival.goName, f.Owner, f.Name)
		}
	}
	return visible, clash
}

// rank is least for the field that hides the others of its name: the shallowest, and of those a tagged one.
func (f *Field) rank() int {
	if f.isTagged {
		return 2 * f.depth
	}
	return 2*f.depth + 1
}

func appendFields(all []Field, parent Field, ancestors []reflect.Type, tagName string) []Field {
	if slices.Contains(ancestors, parent.Type) {
		return all
	}
	ancestors = append(ancestors, parent.Type)
	for index := range parent.Type.NumField() {
		member := parent.Type.Field(index)
		pointee := member.Type
		if pointee.Kind() == reflect.Pointer {
			pointee = pointee.Elem()
		}
		embedsStruct := member.Anonymous && pointee.Kind() == reflect.Struct
		name, options, isLeftOut := readTags(member.Tag, tagName)
		if isLeftOut || !member.IsExported() && !embedsStruct {
			continue
		}
		f := Field{
			Name:        cmp.Or(name, member.Name),
			Type:        member.Type,
			Owner:       parent.Type,
			WantsQuotes: slices.Contains(options, "string"),
			goName:      member.Name,
			embeddings:  parent.embeddings,
			offset:      parent.offset + member.Offset,
			depth:       len(ancestors),
			isTagged:    name != "",
			omitsEmpty:  slices.Contains(options, "omitempty"),
			omitsZero:   slices.Contains(options, "omitzero"),
		}
		if !embedsStruct || f.isTagged {
			all = append(all, f)
			continue
		}
		if pointee != member.Type {
			f.embeddings = append(slices.Clip(f.embeddings), embedding{f.offset, pointee})
			f.Type = pointee
			f.offset = 0
		}
		all = appendFields(all, f, ancestors, tagName)
	}
	return all
}

// readTags reads the tag called tagName, else the json tag. One that names no key keeps that of the json tag.
func readTags(tags reflect.StructTag, tagName string) (name string, options []string, isLeftOut bool) {
	jsonTag := tags.Get("json")
	tag, hasOwnTag := tags.Lookup(tagName)
	if !hasOwnTag {
		tag = jsonTag
	}
	parts := strings.Split(tag, ",")
	name = parts[0]
	if name == "" && jsonTag != "-" {
		name, _, _ = strings.Cut(jsonTag, ",")
	}
	return name, parts[1:], tag == "-"
}

// Find returns the field's address within the struct at base, or nil if an embedded pointer is nil.
func (f *Field) Find(base unsafe.Pointer) unsafe.Pointer {
	for _, embedded := range f.embeddings {
		base = *(*unsafe.Pointer)(unsafe.Add(base, embedded.offset))
		if base == nil {
			return nil
		}
	}
	return unsafe.Add(base, f.offset)
}

// Reach is like Find, but allocates the embedded structs that are missing.
func (f *Field) Reach(base unsafe.Pointer) unsafe.Pointer {
	for _, embedded := range f.embeddings {
		base = PointeeAt(embedded.pointee, unsafe.Add(base, embedded.offset))
	}
	return unsafe.Add(base, f.offset)
}
