package spell

// Each function here reads one scalar from the start of text, and says how many bytes it took. It declines with 0
// at a mistake, and at whatever a canonical writer would have spelled another way. The caller checks what follows.

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ScanName reads an agent, an operation or an id that has no quotes.
func ScanName(text string) (size int) {
	for size < len(text) && byteClasses[text[size]]&isNoName == 0 {
		size++
	}
	return size
}

// EndsBare reports whether bare text cannot go on into rest.
func EndsBare(rest string) bool {
	return rest == "" || byteClasses[rest[0]]&needsQuotes != 0
}

// runBefore counts the bytes before the first of the class stop, and joins their classes.
func runBefore(text string, stop uint8) (size int, class uint8) {
	classes := &byteClasses
	for rest := text; len(rest) >= 4; rest = rest[4:] {
		four := classes[rest[0]] | classes[rest[1]] | classes[rest[2]] | classes[rest[3]]
		if four&stop != 0 {
			break
		}
		class |= four
		size += 4
	}
	for ; size < len(text) && classes[text[size]]&stop == 0; size++ {
		class |= classes[text[size]]
	}
	return size, class
}

// ScanText reads a string. It is a part of text, unless it had escapes and so isCopy.
func ScanText(text string) (value string, size int, isCopy bool) {
	if text != "" && text[0] == '"' {
		return scanQuoted(text)
	}
	size, class := runBefore(text, needsQuotes)
	value = text[:size]
	if !hasBareEnds(value) || posesAsValue(value) || class&isWide != 0 && !utf8.ValidString(value) {
		return "", 0, false
	}
	return value, size, false
}

// ScanKey is like [ScanText], for a map's key.
func ScanKey(text string) (key string, size int, isCopy bool) {
	if text != "" && text[0] == '"' {
		return scanQuoted(text)
	}
	size, class := runBefore(text, needsQuotes|endsKey)
	key = text[:size]
	if !hasBareEnds(key) || class&isWide != 0 && !utf8.ValidString(key) {
		return "", 0, false
	}
	return key, size, false
}

func scanQuoted(text string) (value string, size int, isCopy bool) {
	end := 1
	var classes uint8
	for {
		run, class := runBefore(text[end:], needsEscape)
		classes |= class
		end += run
		if end+1 >= len(text) || text[end] != '\\' {
			break
		}
		isCopy = true
		end += len(`\n`)
	}
	value = text[1:end]
	if end == len(text) || text[end] != '"' || classes&isWide != 0 && !utf8.ValidString(value) {
		return "", 0, false
	}
	if isCopy {
		if value = unescape(value); value == "" {
			return "", 0, false
		}
	}
	return value, end + 1, isCopy
}

// escaped holds the character for the letter of each short escape, and 0 for any other byte.
var escaped = [256]byte{'"': '"', '\\': '\\', 'b': '\b', 't': '\t', 'n': '\n', 'f': '\f', 'r': '\r'}

// unescape takes text in which a byte follows each backslash. It declines with "".
func unescape(text string) string {
	var plain strings.Builder
	plain.Grow(len(text))
	for {
		before, after, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		if char := escaped[after[0]]; char != 0 {
			plain.WriteByte(char)
			text = after[1:]
			continue
		}
		const size = len("u0000")
		if after[0] != 'u' || len(after) < size {
			return ""
		}
		char, err := strconv.ParseUint(after[1:size], 16, 16)
		if err != nil || !utf8.ValidRune(rune(char)) {
			return ""
		}
		plain.WriteRune(rune(char))
		text = after[size:]
	}
}

// safeDigits is how many digits always fit 64 bits.
const safeDigits = 19

// addDigits appends the digits from text[at] on to number, which may overflow, and returns where they end.
func addDigits(number uint64, text string, at int) (uint64, int) {
	for ; uint(at) < uint(len(text)) && isDigit(text[at]); at++ {
		number = number*10 + uint64(text[at]-'0')
	}
	return number, at
}

// ScanUint reads an integer with no sign.
func ScanUint(text string) (number uint64, size int) {
	number, size = addDigits(0, text, 0)
	if size > 1 && text[0] == '0' {
		return 0, 0
	}
	if size > safeDigits {
		if _, err := strconv.ParseUint(text[:size], 10, 64); err != nil {
			return 0, 0
		}
	}
	return number, size
}

// ScanInt reads an integer.
func ScanInt(text string) (number int64, size int) {
	unsigned, isNegative := strings.CutPrefix(text, "-")
	magnitude, size := ScanUint(unsigned)
	switch {
	case size > 0 && isNegative && magnitude <= -math.MinInt64:
		return -int64(magnitude), size + 1
	case magnitude <= math.MaxInt64:
		return int64(magnitude), size
	}
	return 0, 0
}

// ScanNumber reads any number by JSON's grammar.
func ScanNumber(text string) (size int) {
	size, _ = runBefore(text, needsQuotes)
	if !IsNumber(text[:size]) {
		return 0
	}
	return size
}

// powersOfTen are each exact as a float64.
var powersOfTen = [safeDigits]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// ScanFloat reads the nearest float of bitSize bits. It declines a number that would become infinite, or zero.
func ScanFloat(text string, bitSize int) (number float64, size int) {
	if number, size = scanShortDecimal(text); size > 0 && (bitSize == 64 || !isMidwayForFloat32(number)) {
		return number, size
	}
	size = ScanNumber(text)
	number, err := strconv.ParseFloat(text[:size], bitSize)
	if err != nil || number == 0 {
		return 0, 0
	}
	return number, size
}

// scanShortDecimal takes a number whose digits are exact as a float64. One division then rounds correctly.
func scanShortDecimal(text string) (number float64, size int) {
	unsigned, isNegative := strings.CutPrefix(text, "-")
	digits, point := addDigits(0, unsigned, 0)
	if point == 0 || point > 1 && unsigned[0] == '0' || point == len(unsigned) || unsigned[point] != '.' {
		return 0, 0
	}
	digits, end := addDigits(digits, unsigned, point+1)
	places := end - (point + 1)
	if places == 0 || point+places > safeDigits || digits > 1<<53 || !EndsBare(unsigned[end:]) {
		return 0, 0
	}
	number = float64(int64(digits)) / powersOfTen[places]
	if isNegative {
		return -number, end + 1
	}
	return number, end
}

// isMidwayForFloat32 finds the one case in which rounding twice can go wrong: of the 29 bits that a float32
// lacks, only the highest is set, as in 16777217.
func isMidwayForFloat32(number float64) bool {
	const dropped = 1<<29 - 1
	return math.Float64bits(number)&dropped == 1<<28
}

// Depth returns how deep the containers of canonical text nest.
func Depth(text []byte) (deepest int) {
	depth := 0
	isQuoted := false
	for at := 0; at < len(text); at++ {
		switch char := text[at]; {
		case char == '\\':
			at++
		case char == '"':
			isQuoted = !isQuoted
		case isQuoted:
		case char == '[' || char == '{':
			depth++
			deepest = max(deepest, depth)
		case char == ']' || char == '}':
			depth--
		}
	}
	return deepest
}

// Extent finds where a value of any kind ends, and does not check it. It declines a table, and deep nesting.
func Extent(text string) (size int) {
	const maxDepth = 64
	depth := 0
	isQuoted := false
	for at := 0; at < len(text); at++ {
		switch char := text[at]; {
		case char < ' ' || depth > maxDepth:
			return 0
		case char == '\\':
			at++
		case char == '"':
			isQuoted = !isQuoted
		case isQuoted:
		case char == '[' || char == '{':
			depth++
		case depth == 0 && byteClasses[char]&needsQuotes != 0:
			return at
		case char == '|':
			return 0
		case char == ']' || char == '}':
			depth--
		}
	}
	return len(text)
}
