package typed

// The type `any`, which the package accp writes and the library reads.

import (
	"strings"

	"accp"
	"accp/internal/spell"
)

// Null is null in a field of the type `any` that is left out when it is nil.
type Null struct{}

// MarshalJSON returns null.
func (Null) MarshalJSON() ([]byte, error) {
	return []byte("null"), nil
}

// AppendAny appends whatever [accp.Marshal] takes as a lone value.
func AppendAny(out []byte, value any) ([]byte, error) {
	// In a list it is spelled as within any other value, and a message is no frame.
	start := len(out)
	out, err := accp.Append(out, []any{value})
	if err != nil {
		if known, ok := err.(*accp.Error); ok {
			known.Path = strings.TrimPrefix(strings.TrimPrefix(known.Path, "[0]"), ".")
		}
		return nil, err
	}
	return append(out[:start], out[start+len("["):len(out)-len("]")]...), nil
}

// Any reads a value as [accp.Value.Interface] gives it.
func (r *Reader) Any() any {
	if !r.isText {
		return r.value.Interface()
	}
	rest := r.rest()
	size := spell.Extent(rest)
	value, isValid := decodeNested(rest[:size])
	r.at += size
	if !isValid {
		r.decline()
	}
	return value.Interface()
}

// AnyOrNull is like [Reader.Any], but gives [Null] for null.
func (r *Reader) AnyOrNull() any {
	if r.null() {
		return Null{}
	}
	return r.Any()
}
