package typed

// The type `bytes`, which is written as base64.

import (
	"encoding/base64"
	"slices"
	"strings"

	"accp/internal/spell"
)

var strictBase64 = base64.StdEncoding.Strict()

// AppendBytes appends at most bound bytes. Nil is no bytes.
func AppendBytes(out []byte, data []byte, bound int) ([]byte, error) {
	if len(data) > bound {
		return nil, refusal(overBound(len(data), "bytes", bound))
	}
	start := len(out)
	out = strictBase64.AppendEncode(out, data)
	// Some base64 looks like another value, as 1234 and true do.
	if !spell.IsBareWord(borrowString(out[start:])) {
		out = append(slices.Insert(out, start, '"'), '"')
	}
	return out, nil
}

// Bytes reads at most bound bytes. Null is no bytes, and no bytes are not nil.
func (r *Reader) Bytes(bound int) []byte {
	if r.null() {
		return []byte{}
	}
	text, _ := r.borrowText()
	data, err := strictBase64.DecodeString(text)
	// Even the strict decoder skips line breaks.
	if err != nil || strings.ContainsAny(text, "\r\n") {
		r.refuse("expected base64, with the standard alphabet and padding")
	} else if len(data) > bound {
		r.refuse(overBound(len(data), "bytes", bound))
	}
	return data
}
