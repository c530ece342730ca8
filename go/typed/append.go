package typed

// Writing canonical text. Each function appends to out, and one that fails returns nil for it.

import (
	"maps"
	"slices"
	"strconv"

	"accp"
	"accp/internal/spell"
)

// Enclose takes fields or items that were appended from start on, each after a separator, and puts brackets
// around them. The opening one takes the place of the first separator.
func Enclose(out []byte, start int, opening, closing byte) []byte {
	if len(out) == start {
		return append(out, opening, closing)
	}
	out[start] = opening
	return append(out, closing)
}

// DropDefault takes back what was appended from start on, if it is this field at its default.
func DropDefault(out []byte, start int, field string) []byte {
	if string(out[start:]) == field {
		return out[:start]
	}
	return out
}

// AppendBool appends a boolean.
func AppendBool(out []byte, value bool) []byte {
	return strconv.AppendBool(out, value)
}

// AppendUint appends an integer.
func AppendUint(out []byte, number uint64) []byte {
	return spell.Uint(out, number)
}

// AppendInt appends an integer.
func AppendInt(out []byte, number int64) []byte {
	return spell.Int(out, number)
}

// AppendFloat64 appends the shortest spelling that reads back as number.
func AppendFloat64(out []byte, number float64) ([]byte, error) {
	if out = spell.Float64(out, number); out == nil {
		return nil, refusal(notFinite)
	}
	return out, nil
}

// AppendFloat32 is like [AppendFloat64].
func AppendFloat32(out []byte, number float32) ([]byte, error) {
	if out = spell.Float32(out, number); out == nil {
		return nil, refusal(notFinite)
	}
	return out, nil
}

const notFinite = "NaN and the infinities cannot be written"

func invalidUTF8() error {
	return accp.Errorf(accp.ErrParse, "the text is not valid UTF-8")
}

// AppendText appends a string of at most bound bytes.
func AppendText(out []byte, text string, bound int) ([]byte, error) {
	if len(text) > bound {
		return nil, refusal(overBound(len(text), "bytes of text", bound))
	}
	if out = spell.Text(out, text); out == nil {
		return nil, invalidUTF8()
	}
	return out, nil
}

// An Appender appends one value.
type Appender[T any] func(out []byte, value *T) ([]byte, error)

// AppendList appends at most bound items. Nil is an empty list.
func AppendList[T any](out []byte, items []T, bound int, appendItem Appender[T]) (_ []byte, err error) {
	if len(items) > bound {
		return nil, refusal(overBound(len(items), "items", bound))
	}
	start := len(out)
	for index := range items {
		if out, err = appendItem(append(out, ','), &items[index]); err != nil {
			return nil, inItem(err, index)
		}
	}
	return Enclose(out, start, '[', ']'), nil
}

// AppendMap appends at most bound keys, each of at most keyBound bytes. Nil is an empty map.
func AppendMap[T any](out []byte, entries map[string]T, keyBound, bound int, appendValue Appender[T]) (_ []byte, err error) {
	if len(entries) > bound {
		return nil, refusal(overBound(len(entries), "keys", bound))
	}
	start := len(out)
	var value T
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if len(key) > keyBound {
			return nil, InField(refusal(overBound(len(key), "bytes of a key", keyBound)), key)
		}
		if out = spell.Key(append(out, ','), key); out == nil {
			return nil, InField(invalidUTF8(), key)
		}
		value = entries[key]
		if out, err = appendValue(append(out, ':'), &value); err != nil {
			return nil, InField(err, key)
		}
	}
	return Enclose(out, start, '{', '}'), nil
}
