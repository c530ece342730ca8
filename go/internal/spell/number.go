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

// Float64 appends the shortest spelling that reads back as number, or declines.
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
	// A small power of two can lie midway between two shortest spellings, where strconv and the library differ.
	if size := math.Abs(number); size > 0 && size < 1e-3 && isPowerOfTwo(size) {
		return nil
	}
	start := len(out)
	if isPlain {
		out = strconv.AppendFloat(out, number, 'f', -1, bitSize)
		if bytes.IndexByte(out[start:], '.') < 0 {
			out = append(out, ".0"...)
		}
		return out
	}
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil
	}
	// strconv writes e+21 and e-07, and the library e21 and e-7.
	out = strconv.AppendFloat(out, number, 'e', -1, bitSize)
	end := start + bytes.IndexByte(out[start:], 'e') + 1
	exponent, _ := strconv.Atoi(string(out[end:]))
	return Int(out[:end], int64(exponent))
}

func isPowerOfTwo(number float64) bool {
	const mantissa = 1<<52 - 1
	return math.Float64bits(number)&mantissa == 0
}

// Number appends a number as it is spelled, and declines one that is not by JSON's grammar.
func Number(out []byte, number string) []byte {
	unsigned := strings.TrimPrefix(number, "-")
	rest, whole := cutDigits(unsigned)
	hasLeadingZero := whole > 1 && unsigned[0] == '0'
	if whole == 0 || hasLeadingZero {
		return nil
	}
	if rest != "" && rest[0] == '.' {
		var fraction int
		if rest, fraction = cutDigits(rest[1:]); fraction == 0 {
			return nil
		}
	}
	if !isExponentOrEnd(rest) {
		return nil
	}
	return append(out, number...)
}
