package typed

// Reading what holds other values, each of which a function reads.

import (
	"strings"

	"accp"
	"accp/internal/spell"
)

// null steps over a null if it is next.
func (r *Reader) null() bool {
	if !r.isText {
		return r.value.Kind() == accp.KindNull
	}
	rest := r.rest()
	return rest != "" && rest[0] == '~' && spell.EndsBare(rest[1:]) && r.take('~')
}

// Pointer reads a value, or null as nil.
func Pointer[T any](r *Reader, read func() T) *T {
	if r.null() {
		return nil
	}
	value := read()
	return &value
}

// OrNil reads a list, a map or bytes, or null as nil.
func OrNil[T any](r *Reader, read func() T) (value T) {
	if r.null() {
		return value
	}
	return read()
}

// firstCapacity is the room that a list gets in text, where its length is not known.
const firstCapacity = 4

// List reads at most bound items. Null is an empty list, and an empty list is not nil.
func List[T any](r *Reader, bound int, read func() T) []T {
	switch {
	case r.null():
		return []T{}
	case !r.isText:
		return decodedList(r, bound, read)
	case !r.take('['):
		r.decline()
		return nil
	case r.take(']'):
		return []T{}
	}
	items := make([]T, 0, min(bound, firstCapacity))
	for isOpen := true; isOpen && len(items) < bound; isOpen = r.take(',') {
		items = append(items, read())
		if r.take(']') {
			return items
		}
	}
	r.decline()
	return nil
}

func decodedList[T any](r *Reader, bound int, read func() T) []T {
	list := r.value
	if r.isKind(accp.KindArray) && list.Len() > bound {
		r.refuse(overBound(list.Len(), "items", bound))
	}
	if r.err != nil {
		return nil
	}
	items := make([]T, 0, min(list.Len(), firstCapacity))
	for index, item := range list.Items() {
		r.value = item
		items = append(items, read())
		if r.err != nil {
			r.err = inItem(r.err, index)
			return nil
		}
	}
	return items
}

// Map reads at most bound keys, each of at most keyBound bytes. Null is an empty map, and an empty map is not nil.
func Map[T any](r *Reader, keyBound, bound int, read func() T) map[string]T {
	entries := map[string]T{}
	switch {
	case r.null():
		return entries
	case !r.isText:
		decodedMap(r, entries, keyBound, bound, read)
		return entries
	case !r.take('{'):
		r.decline()
		return nil
	case r.take('}'):
		return entries
	}
	for isOpen := true; isOpen && len(entries) < bound; isOpen = r.take(',') {
		key, size, _ := spell.ScanKey(r.rest())
		r.advance(size)
		if len(key) > keyBound || !r.take(':') {
			break
		}
		entries[strings.Clone(key)] = read()
		if r.take('}') {
			return entries
		}
	}
	r.decline()
	return nil
}

func decodedMap[T any](r *Reader, entries map[string]T, keyBound, bound int, read func() T) {
	whole := r.value
	if !r.isKind(accp.KindMap) {
		return
	}
	for key, value := range whole.Fields() {
		r.value = value
		if len(key) > keyBound {
			r.refuse(overBound(len(key), "bytes of a key", keyBound))
		} else {
			entries[string(key)] = read()
		}
		if r.err != nil {
			r.err = InField(r.err, string(key))
			return
		}
		if len(entries) > bound {
			r.value = whole
			r.refuse(overBound(whole.Len(), "keys", bound))
			return
		}
	}
}
