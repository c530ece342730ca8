// Package spell knows how libaccp's canonical form spells scalars and keys, for the paths that stay in Go.
// A function that writes appends to out, and declines what has no spelling by returning nil. Those that read
// are in scan.go.
package spell

import (
	"strings"
	"unicode/utf8"
)

// What a byte means for the text that holds it.
const (
	needsQuotes = 1 << iota
	needsEscape
	isWide
	endsKey
	isNoName
)

var byteClasses = func() (classes [256]uint8) {
	for char := range classes {
		switch {
		case char < ' ' || char == '"' || char == '\\':
			classes[char] = needsQuotes | needsEscape
		case strings.ContainsRune("|,{}[]", rune(char)):
			classes[char] = needsQuotes
		case char >= utf8.RuneSelf:
			classes[char] = isWide
		case char == ':':
			classes[char] = endsKey
		}
		if !isLetter(byte(char)) && !strings.ContainsRune("0123456789_-./", rune(char)) {
			classes[char] |= isNoName
		}
	}
	return classes
}()

// lowerCaseBit is all that tells an ASCII letter from its capital: 'E'|lowerCaseBit is 'e'.
const lowerCaseBit = 'a' - 'A'

// isLetter needs one comparison, since a byte below 'a' wraps around to a large one. So it is with isDigit.
func isLetter(char byte) bool { return (char|lowerCaseBit)-'a' < 26 }

func isDigit(char byte) bool { return char-'0' < 10 }

// classify joins the classes of all bytes, with no branch on any of them.
func classify(text string) (class uint8) {
	classes := &byteClasses
	if len(text) < 4 {
		for index := range len(text) {
			class |= classes[text[index]]
		}
		return class
	}
	// The last four bytes may overlap the others, which spares a loop of uncertain length.
	last := text[len(text)-4:]
	for ; len(text) > 4; text = text[4:] {
		class |= classes[text[0]] | classes[text[1]] | classes[text[2]] | classes[text[3]]
	}
	return class | classes[last[0]] | classes[last[1]] | classes[last[2]] | classes[last[3]]
}

// IsBareName reports whether an agent, an operation or an id is written without quotes.
func IsBareName(name string) bool {
	return name != "" && classify(name)&isNoName == 0
}

// isHazard is for the characters that some programs take for a line end or a byte order mark.
func isHazard(char rune) bool {
	return char == '\u0085' || char == '\u2028' || char == '\u2029' || char == '\uFEFF'
}

var hazardEscapes = strings.NewReplacer("\u0085", `\u0085`, "\u2028", `\u2028`, "\u2029", `\u2029`, "\uFEFF", `\ufeff`)

// isPlainUnicode leaves out invalid UTF-8, and the characters that a writer escapes.
func isPlainUnicode(text string) bool {
	for index := 0; index < len(text); {
		if text[index] < utf8.RuneSelf {
			index++
			continue
		}
		char, size := utf8.DecodeRuneInString(text[index:])
		isInvalid := size == 1
		if isInvalid || isHazard(char) {
			return false
		}
		index += size
	}
	return true
}

func hasBareEnds(text string) bool {
	return text != "" && text[0] != ' ' && text[len(text)-1] != ' '
}

// posesAsValue reports whether the text, which is not empty, could be taken for something else if it were bare.
func posesAsValue(text string) bool {
	switch first := text[0]; {
	case first > '9':
		return len(text) <= len("false") && (text == "~" || text == "true" || text == "false" || text == "null")
	case first == '$':
		return len(text) > 1 && isLetter(text[1])
	}
	return looksLikeNumber(text)
}

func looksLikeNumber(text string) bool {
	rest, whole := cutDigits(withoutSign(text))
	fraction := 0
	if rest != "" && rest[0] == '.' {
		rest, fraction = cutDigits(rest[1:])
	}
	return whole+fraction > 0 && isExponentOrEnd(rest)
}

func isExponentOrEnd(text string) bool {
	if text == "" || text[0]|lowerCaseBit != 'e' {
		return text == ""
	}
	rest, digits := cutDigits(withoutSign(text[1:]))
	return digits > 0 && rest == ""
}

func withoutSign(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

func cutDigits(text string) (rest string, count int) {
	for count < len(text) && isDigit(text[count]) {
		count++
	}
	return text[count:], count
}

// IsBareWord is [Text]'s choice, for text that is known to hold only letters, digits and harmless signs.
func IsBareWord(text string) bool {
	return text != "" && !posesAsValue(text)
}

// Text appends a string, bare where it can be. It declines invalid UTF-8.
func Text(out []byte, text string) []byte {
	class := classify(text)
	isBare := class&needsQuotes == 0 && hasBareEnds(text) && !posesAsValue(text)
	if isBare && class&isWide == 0 {
		return append(out, text...)
	}
	return appendSpelled(out, text, class, isBare)
}

// Key appends a map's key, as [Text] does a string.
func Key(out []byte, key string) []byte {
	class := classify(key)
	isBare := class&(needsQuotes|endsKey) == 0 && hasBareEnds(key)
	return appendSpelled(out, key, class, isBare)
}

func appendSpelled(out []byte, text string, class uint8, isBare bool) []byte {
	switch {
	case class&isWide != 0 && !isPlainUnicode(text):
		if !utf8.ValidString(text) {
			return nil
		}
		return append(out, hazardEscapes.Replace(string(Quoted(nil, text)))...)
	case isBare:
		return append(out, text...)
	case class&needsEscape == 0:
		out = append(out, '"')
		out = append(out, text...)
		return append(out, '"')
	}
	return Quoted(out, text)
}

// shortEscapes holds the letter for each control character that has one, and 0 for the others.
var shortEscapes = [' ']byte{'\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r'}

// Quoted appends a JSON string. It escapes only what it must, where encoding/json also escapes U+2028 and U+2029.
func Quoted(out []byte, text string) []byte {
	const hexDigits = "0123456789abcdef"
	out = append(out, '"')
	copied := 0
	for index := range len(text) {
		char := text[index]
		if byteClasses[char]&needsEscape == 0 {
			continue
		}
		out = append(out, text[copied:index]...)
		copied = index + 1
		switch {
		case char >= ' ':
			out = append(out, '\\', char)
		case shortEscapes[char] != 0:
			out = append(out, '\\', shortEscapes[char])
		default:
			out = append(out, '\\', 'u', '0', '0', hexDigits[char/16], hexDigits[char%16])
		}
	}
	out = append(out, text[copied:]...)
	return append(out, '"')
}
