package spell

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// eightDigits spells a number below 1e8 as the values 0 to 9, the first digit in the lowest byte.
// Each step splits all of the word's lanes at once. For 12345678, from the lowest lane up:
//
//	fours  1234 5678
//	twos   12 34 56 78
//	result 1 2 3 4 5 6 7 8
func eightDigits(number uint64) uint64 {
	fours := number/1e4 | (number%1e4)<<32
	// Below 10,000, x*10486 >> 20 is x/100. The mask drops what one lane has shifted into the next.
	hundreds := (fours * 10486 >> 20) & 0x0000_007F_0000_007F
	twos := hundreds | (fours-100*hundreds)<<16
	// Below 100, x*103 >> 10 is x/10.
	tens := (twos * 103 >> 10) & 0x000F_000F_000F_000F
	return tens | (twos-10*tens)<<8
}

// appendDigits appends the first count of those digits.
func appendDigits(out []byte, digits uint64, count int) []byte {
	const zeros = '0' * 0x0101_0101_0101_0101
	// All eight go out in one move, and the rest are cut off.
	return binary.LittleEndian.AppendUint64(out, digits|zeros)[:len(out)+count]
}

// Uint appends an integer.
func Uint(out []byte, number uint64) []byte {
	if number >= 1e8 {
		return appendDigits(Uint(out, number/1e8), eightDigits(number%1e8), 8)
	}
	digits := eightDigits(number)
	// Leading zeros are the lowest bytes: 42 has six. A bit in the last digit keeps 0 from losing all eight.
	const lastDigit = 1 << 56
	zeros := bits.TrailingZeros64(digits|lastDigit) / 8
	return appendDigits(out, digits>>(8*zeros), 8-zeros)
}

// Int appends an integer.
func Int(out []byte, number int64) []byte {
	if number < 0 {
		return Uint(append(out, '-'), -uint64(number))
	}
	return Uint(out, uint64(number))
}

// Float64 appends the shortest spelling that reads back as number. It declines NaN and the infinities.
func Float64(out []byte, number float64) []byte {
	size := math.Abs(number)
	// A decimal of up to 15 digits that reads back as a float64 is the only such one, and so the shortest.
	// This tries nine before the point and six after it.
	if size >= 1e-5 && size < 1e9 {
		if millionths := int64(size*1e6 + 0.5); float64(millionths)/1e6 == size {
			return appendDecimal(out, number < 0, uint64(millionths)/1e6, uint64(millionths)%1e6*100)
		}
	}
	return appendShortest(out, number, 64, size == 0 || size >= 1e-5 && size < 1e16)
}

// Float32 is like [Float64], with four digits before the point and two after it for the six that a float32 holds.
func Float32(out []byte, number float32) []byte {
	size := float32(math.Abs(float64(number)))
	if size >= 1e-2 && size < 1e4 {
		if hundredths := int32(float64(size)*100 + 0.5); float32(hundredths)/100 == size {
			return appendDecimal(out, number < 0, uint64(hundredths)/100, uint64(hundredths)%100*1e6)
		}
	}
	return appendShortest(out, float64(number), 32, size == 0 || size >= 1e-6 && size < 1e13)
}

// appendDecimal takes the eight digits after the point.
func appendDecimal(out []byte, isNegative bool, whole, fraction uint64) []byte {
	if isNegative {
		out = append(out, '-')
	}
	out = append(Uint(out, whole), '.')
	digits := eightDigits(fraction)
	// Trailing zeros are the highest bytes: .25 has six. A bit in the first digit keeps the 0 of 1.0.
	const firstDigit = 1
	zeros := bits.LeadingZeros64(digits|firstDigit) / 8
	return appendDigits(out, digits, 8-zeros)
}

// appendShortest writes an exponent unless isPlain.
func appendShortest(out []byte, number float64, bitSize int, isPlain bool) []byte {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil
	}
	start := len(out)
	if isPlain {
		out = appendNearest(out, number, 'f', bitSize)
		if bytes.IndexByte(out[start:], '.') < 0 {
			out = append(out, ".0"...)
		}
		return out
	}
	// strconv writes e+21 and e-07, and the library e21 and e-7.
	out = appendNearest(out, number, 'e', bitSize)
	end := start + bytes.IndexByte(out[start:], 'e') + 1
	exponent, _ := strconv.Atoi(string(out[end:]))
	return Int(out[:end], int64(exponent))
}

// appendNearest appends strconv's shortest spelling, but for one case. A small power of two can lie midway between
// two of them, as the float32 0.000244140625 does. The library then takes the even one, and strconv may not.
func appendNearest(out []byte, number float64, format byte, bitSize int) []byte {
	start := len(out)
	out = strconv.AppendFloat(out, number, format, -1, bitSize)
	if size := math.Abs(number); size == 0 || size >= 1e-3 || !isPowerOfTwo(size) {
		return out
	}
	mantissa, _, _ := bytes.Cut(out[start:], []byte("e"))
	_, places, _ := bytes.Cut(mantissa, []byte("."))
	// Given a count of places, strconv rounds a tie to even.
	rounded := strconv.FormatFloat(number, format, len(places), bitSize)
	if back, _ := strconv.ParseFloat(rounded, bitSize); back == number {
		return append(out[:start], rounded...)
	}
	return out
}

func isPowerOfTwo(number float64) bool {
	const mantissa = 1<<52 - 1
	return math.Float64bits(number)&mantissa == 0
}

// Number appends a number as it is spelled, and declines one that is not by JSON's grammar.
func Number(out []byte, number string) []byte {
	if !IsNumber(number) {
		return nil
	}
	return append(out, number...)
}

// IsNumber reports whether the text is a number by JSON's grammar.
func IsNumber(number string) bool {
	unsigned := strings.TrimPrefix(number, "-")
	rest, whole := cutDigits(unsigned)
	hasLeadingZero := whole > 1 && unsigned[0] == '0'
	if whole == 0 || hasLeadingZero {
		return false
	}
	if rest != "" && rest[0] == '.' {
		var fraction int
		if rest, fraction = cutDigits(rest[1:]); fraction == 0 {
			return false
		}
	}
	return isExponentOrEnd(rest)
}

// PlainDigits respells a whole number without a point or an exponent: -1.50e2 is -150. It works on the digits, so
// nothing is rounded. It returns "" for a fraction, and for a number with more digits than any integer.
func PlainDigits(number string) string {
	const mostDigits = len("340282366920938463463374607431768211455")
	unsigned, isNegative := strings.CutPrefix(number, "-")
	mantissa, exponentText, _ := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	// An absent exponent gives 0. One out of range gives the nearest limit, which is past the length of any text.
	exponent, _ := strconv.ParseInt(exponentText, 10, 48)

	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	zeros := exponent + int64(len(digits)-len(significant)-len(fraction))
	switch {
	case significant == "":
		return "0"
	case zeros < 0 || zeros > int64(mostDigits-len(significant)):
		return ""
	case isNegative:
		significant = "-" + significant
	}
	return significant + strings.Repeat("0", int(zeros))
}
