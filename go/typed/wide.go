package typed

// The numbers that Go has no type for: `decimal`, `u128` and `i128`. Each is held as an [accp.Number], whose
// zero value stands for 0.

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"accp"
	"accp/internal/spell"
)

const (
	maxUint128         = "340282366920938463463374607431768211455"
	maxInt128          = "170141183460469231731687303715884105727"
	minInt128Magnitude = "170141183460469231731687303715884105728"
	maxDecimalPlaces   = 38
)

// A Wide is one of those types.
type Wide uint8

// The types.
const (
	Decimal Wide = iota
	Uint128
	Int128
)

func doesNotFit(number, family string, bits int) string {
	return fmt.Sprintf("%.48s does not fit %s%d", number, family, bits)
}

// AppendWide appends a number of this type.
func AppendWide(out []byte, number accp.Number, wide Wide) ([]byte, error) {
	plain, fault := wide.respell(cmp.Or(string(number), "0"))
	if fault != "" {
		return nil, refusal(fault)
	}
	return append(out, plain...), nil
}

// Wide reads a number of this type.
func (r *Reader) Wide(wide Wide) accp.Number {
	plain, fault := wide.respell(r.borrowNumber())
	if fault != "" {
		r.refuse(fault)
	}
	return accp.Number(strings.Clone(plain))
}

// respell gives a number as the type writes it, or else words for the fault.
func (w Wide) respell(number string) (plain, fault string) {
	if !spell.IsNumber(number) {
		return "", fmt.Sprintf("%.48q is no number", number)
	}
	switch w {
	case Uint128:
		if plain = spell.PlainDigits(number); plain == "" || plain[0] == '-' || !isAtMost(plain, maxUint128) {
			return "", doesNotFit(number, "uint", 128)
		}
	case Int128:
		if plain = spell.PlainDigits(number); plain == "" || !fitsInt128(plain) {
			return "", doesNotFit(number, "int", 128)
		}
	default:
		if plain = plainDecimal(number); plain == "" {
			return "", fmt.Sprintf("%.48s has more than 38 digits or decimal places", number)
		}
	}
	return plain, ""
}

// isAtMost compares digits that have no sign and no leading zero.
func isAtMost(digits, limit string) bool {
	return len(digits) < len(limit) || len(digits) == len(limit) && digits <= limit
}

func fitsInt128(integer string) bool {
	if magnitude, isNegative := strings.CutPrefix(integer, "-"); isNegative {
		return isAtMost(magnitude, minInt128Magnitude)
	}
	return isAtMost(integer, maxInt128)
}

// plainDecimal drops a number's exponent and keeps its places: 1.50e1 is 15.0. It returns "" unless the digits
// fit 128 bits, and the places their limit.
func plainDecimal(number string) string {
	unsigned, isNegative := strings.CutPrefix(number, "-")
	mantissa, exponentText, _ := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, err := strconv.ParseInt(cmp.Or(exponentText, "0"), 10, 32)
	places := int64(len(fraction)) - exponent
	if err != nil || max(places, -places) > maxDecimalPlaces {
		return ""
	}
	digits := strings.TrimLeft(whole+fraction+strings.Repeat("0", int(max(-places, 0))), "0")
	sign := ""
	if isNegative && digits != "" {
		sign = "-"
	}
	if !fitsInt128(sign + digits) {
		return ""
	}
	if places <= 0 {
		return sign + cmp.Or(digits, "0")
	}
	digits = strings.Repeat("0", max(int(places)+1-len(digits), 0)) + digits
	point := len(digits) - int(places)
	return sign + digits[:point] + "." + digits[point:]
}
