package accp

import (
	"bytes"
	"math"
	"strconv"

	"accp/internal/spell"
	"accp/internal/tape"
)

// Bool reads a boolean. As with each of these methods, another kind is [ErrTypeMismatch].
func (v Value) Bool() (bool, error) {
	if v.Kind() != KindBool {
		return false, v.mismatch(KindBool.String())
	}
	return v.node().Kind() == tape.True, nil
}

// Text returns a copy of a string. [Value.Bytes] makes none.
func (v Value) Text() (string, error) {
	text, err := v.bytesOf(KindText)
	return string(text), err
}

// Reference reads a reference, such as $warm.x.
func (v Value) Reference() (Reference, error) {
	text, err := v.bytesOf(KindReference)
	return Reference(text), err
}

// Number reads a number as it was spelled.
func (v Value) Number() (Number, error) {
	text, err := v.bytesOf(KindNumber)
	return Number(text), err
}

// Int64 reads a number that is exactly whole, such as 10, 10.0 or 1e1. One that does not fit is refused.
func (v Value) Int64() (int64, error) {
	return v.signed(64)
}

// Uint64 is like Int64, for a number that is not negative.
func (v Value) Uint64() (uint64, error) {
	return v.unsigned(64)
}

// Float64 reads the nearest float64. A number that would become infinite, or become zero, is refused.
func (v Value) Float64() (float64, error) {
	return v.float(64)
}

func (v Value) bytesOf(kind Kind) ([]byte, error) {
	if n := v.node(); n != nil && kindOfNode[n.Kind()] == kind {
		return v.view.tape.Text(n), nil
	}
	return nil, v.mismatch(kind.String())
}

func (v Value) signed(bits int) (int64, error) {
	text, err := v.bytesOf(KindNumber)
	if err != nil {
		return 0, err
	}
	number, err := strconv.ParseInt(borrowString(text), 10, bits)
	if err != nil {
		number, err = strconv.ParseInt(spell.PlainDigits(borrowString(text)), 10, bits)
	}
	if err != nil {
		return 0, v.doesNotFit("int", bits)
	}
	return number, nil
}

func (v Value) unsigned(bits int) (uint64, error) {
	text, err := v.bytesOf(KindNumber)
	if err != nil {
		return 0, err
	}
	number, err := strconv.ParseUint(borrowString(text), 10, bits)
	if err != nil {
		number, err = strconv.ParseUint(spell.PlainDigits(borrowString(text)), 10, bits)
	}
	if err != nil {
		return 0, v.doesNotFit("uint", bits)
	}
	return number, nil
}

func (v Value) float(bits int) (float64, error) {
	text, err := v.bytesOf(KindNumber)
	if err != nil {
		return 0, err
	}
	number, err := strconv.ParseFloat(borrowString(text), bits)
	if err != nil || math.IsInf(number, 0) || number == 0 && !spellsZero(text) {
		return 0, v.doesNotFit("float", bits)
	}
	return number, nil
}

func spellsZero(number []byte) bool {
	rest := bytes.TrimLeft(number, "-0.")
	return len(rest) == 0 || rest[0] == 'e' || rest[0] == 'E'
}

func (v Value) mismatch(expected string) error {
	return v.errorf("expected %s, found %s", expected, v.Kind())
}

func (v Value) doesNotFit(family string, bits int) error {
	return v.errorf("%.48s does not fit %s%d", v.Bytes(), family, bits)
}

// Errorf returns an [ErrTypeMismatch] at the value's place in the input, for a type that reads itself.
func (v Value) Errorf(format string, operands ...any) *Error {
	return v.errorf(format, operands...)
}

// RefusesUnknownFields tells a type that reads itself whether the codec has that option.
func (v Value) RefusesUnknownFields() bool {
	return v.view != nil && v.view.codec.refusesUnknownFields()
}

// errorf returns a type mismatch at the value's place in the input.
func (v Value) errorf(format string, operands ...any) *Error {
	err := errorf(ErrTypeMismatch, format, operands...)
	if n := v.node(); n != nil {
		err.Offset = n.Offset()
		err.key = v.key()
	}
	return err
}
