package accp

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// eightDigits spells a number below 1e8 as the values 0 to 9, the first digit in the lowest byte.
// Each step splits all of the word's lanes at once.
func eightDigits(number uint64) uint64 {
	fours := number/1e4 | number%1e4<<32
	high := fours * 10486 >> 20 & 0x7F_0000_007F
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000F_000F_000F_000F
	return high | (twos-10*high)<<8
}

// appendDigits appends the first count of those digits.
func appendDigits(out []byte, digits uint64, count int) []byte {
	return binary.LittleEndian.AppendUint64(out, digits|0x3030_3030_3030_3030)[:len(out)+count]
}

func appendUint(out []byte, number uint64) []byte {
	if number >= 1e8 {
		return appendDigits(appendUint(out, number/1e8), eightDigits(number%1e8), 8)
	}
	digits := eightDigits(number)
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	return appendDigits(out, digits>>(8*zeros), 8-zeros)
}

func appendInt(out []byte, number int64) []byte {
	if number < 0 {
		return appendUint(append(out, '-'), -uint64(number))
	}
	return appendUint(out, uint64(number))
}

// A decimal of up to 15 digits that reads back as a float64 is the only such one, and so the shortest.
// For a float32 that holds up to 6 digits.

func appendFloat64(out []byte, number float64) []byte {
	size := math.Abs(number)
	if size >= 1e-5 && size < 1e9 {
		if scaled := int64(size*1e6 + 0.5); float64(scaled)/1e6 == size {
			return appendDecimal(out, number < 0, uint64(scaled)/1e6, uint64(scaled)%1e6*100)
		}
	}
	return appendShortest(out, number, 64, size == 0 || size >= 1e-5 && size < 1e16)
}

func appendFloat32(out []byte, number float32) []byte {
	size := float32(math.Abs(float64(number)))
	if size >= 1e-2 && size < 1e4 {
		if scaled := int32(float64(size)*100 + 0.5); float32(scaled)/100 == size {
			return appendDecimal(out, number < 0, uint64(scaled)/100, uint64(scaled)%100*1e6)
		}
	}
	return appendShortest(out, float64(number), 32, size == 0 || size >= 1e-6 && size < 1e13)
}

// appendDecimal takes the eight digits after the point.
func appendDecimal(out []byte, isNegative bool, whole, fraction uint64) []byte {
	if isNegative {
		out = append(out, '-')
	}
	digits := eightDigits(fraction)
	return appendDigits(append(appendUint(out, whole), '.'), digits, 8-bits.LeadingZeros64(digits|1)/8)
}

func appendShortest(out []byte, number float64, bitSize int, isPlain bool) []byte {
	// A small power of two can lie midway between two shortest spellings, where strconv and the library differ.
	if size := math.Abs(number); size > 0 && size < 1e-3 && math.Float64bits(size)<<12 == 0 {
		return nil
	}
	start := len(out)
	if isPlain {
		if out = strconv.AppendFloat(out, number, 'f', -1, bitSize); bytes.IndexByte(out[start:], '.') < 0 {
			out = append(out, '.', '0')
		}
		return out
	}
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil
	}
	// strconv writes e+21 and e-07.
	out = strconv.AppendFloat(out, number, 'e', -1, bitSize)
	end := start + bytes.IndexByte(out[start:], 'e') + 1
	exponent, _ := strconv.Atoi(borrowString(out[end:]))
	return appendInt(out[:end], int64(exponent))
}

// appendNumber takes a number by JSON's grammar.
func appendNumber(out []byte, number Number) []byte {
	unsigned := strings.TrimPrefix(string(number), "-")
	rest, whole := cutDigits(unsigned)
	fraction := 1
	if rest != "" && rest[0] == '.' {
		rest, fraction = cutDigits(rest[1:])
	}
	if whole == 0 || whole > 1 && unsigned[0] == '0' || fraction == 0 || !isExponentOrEnd(rest) {
		return nil
	}
	return append(out, number...)
}
