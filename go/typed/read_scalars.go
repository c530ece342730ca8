package typed

import (
	"strconv"
	"strings"
	"unsafe"

	"accp"
	"accp/internal/spell"
)

// Bool reads a boolean.
func (r *Reader) Bool() bool {
	switch {
	case !r.isText:
		value, err := r.value.Bool()
		r.note(err)
		return value
	case strings.HasPrefix(r.rest(), "true"):
		r.at += len("true")
		return true
	case strings.HasPrefix(r.rest(), "false"):
		r.at += len("false")
	default:
		r.decline()
	}
	return false
}

// Uint reads an integer that fits so many bits.
func (r *Reader) Uint(bits int) uint64 {
	if r.isText {
		number, size := spell.ScanUint(r.rest())
		r.at += size
		if size == 0 || number>>(bits-1)>>1 != 0 {
			r.decline()
		}
		return number
	}
	number, err := r.value.Uint64()
	if r.isKind(accp.KindNumber) && (err != nil || number>>(bits-1)>>1 != 0) {
		r.refuse(doesNotFit(string(r.value.Bytes()), "uint", bits))
	}
	return number
}

// Int is like [Reader.Uint], with a sign.
func (r *Reader) Int(bits int) int64 {
	if r.isText {
		number, size := spell.ScanInt(r.rest())
		r.at += size
		if size == 0 || !fitsSigned(number, bits) {
			r.decline()
		}
		return number
	}
	number, err := r.value.Int64()
	if r.isKind(accp.KindNumber) && (err != nil || !fitsSigned(number, bits)) {
		r.refuse(doesNotFit(string(r.value.Bytes()), "int", bits))
	}
	return number
}

// fitsSigned shifts out all but the sign: for eight bits, -128 leaves -1, 127 leaves 0, and 128 leaves 1.
func fitsSigned(number int64, bits int) bool {
	sign := number >> (bits - 1)
	return sign == 0 || sign == -1
}

// Float64 reads the nearest float. A number that would become infinite, or become zero, is refused.
func (r *Reader) Float64() float64 {
	if r.isText {
		number, size := spell.ScanFloat(r.rest(), 64)
		r.advance(size)
		return number
	}
	number, err := r.value.Float64()
	r.note(err)
	return number
}

// Float32 is like [Reader.Float64].
func (r *Reader) Float32() float32 {
	if r.isText {
		number, size := spell.ScanFloat(r.rest(), 32)
		r.advance(size)
		return float32(number)
	}
	spelled := r.borrowNumber()
	number, err := strconv.ParseFloat(spelled, 32)
	if err != nil || number == 0 && spell.PlainDigits(spelled) != "0" {
		r.refuse(doesNotFit(spelled, "float", 32))
	}
	return float32(number)
}

// borrowNumber returns a number's spelling, which must not be kept.
func (r *Reader) borrowNumber() string {
	if r.isText {
		rest := r.rest()
		size := spell.ScanNumber(rest)
		r.advance(size)
		return rest[:size]
	}
	if !r.isKind(accp.KindNumber) {
		return ""
	}
	return borrowString(r.value.Bytes())
}

// Text reads a string of at most bound bytes.
func (r *Reader) Text(bound int) string {
	text, mayBeKept := r.borrowText()
	if len(text) > bound {
		r.refuse(overBound(len(text), "bytes of text", bound))
		return ""
	}
	if mayBeKept {
		return text
	}
	return strings.Clone(text)
}

func (r *Reader) borrowText() (text string, mayBeKept bool) {
	if r.isText {
		text, size, isCopy := spell.ScanText(r.rest())
		r.advance(size)
		return text, isCopy || r.isDefault
	}
	if !r.isKind(accp.KindText) {
		return "", true
	}
	return borrowString(r.value.Bytes()), false
}

func borrowString(text []byte) string {
	return unsafe.String(unsafe.SliceData(text), len(text))
}
