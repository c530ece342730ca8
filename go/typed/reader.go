package typed

import (
	"errors"
	"unsafe"

	"accp"
)

// A Reader leads generated code through one value. Its first failure sticks: from then on it gives zeros, and
// each open container ends and adds its step to the error's path.
//
// It has two sources. From a value that the library has decoded, it reads all and names each fault. From text it
// reads only the canonical form, and gives up at anything else.
type Reader struct {
	isText bool
	// The next value starts at text[at], or else is value.
	text  string
	at    int
	value accp.Value
	// isDefault says that text is a constant, so that strings need no copy.
	isDefault bool
	isPayload bool
	err       error
}

var errDeclined = errors.New("accp: not canonical text of this type")

// FromValue returns a reader of a decoded value.
func FromValue(value accp.Value) Reader {
	return Reader{value: value}
}

// FromText returns a reader of a canonical payload, or else of a canonical lone value.
func FromText(text []byte, isPayload bool) Reader {
	return Reader{isText: true, text: unsafe.String(unsafe.SliceData(text), len(text)), isPayload: isPayload}
}

// FromDefault returns a reader of a field's default.
func FromDefault(record *Record, index int) *Reader {
	return &Reader{value: record.defaults[index]}
}

// Store puts the value that r has read in target, unless r has failed or has text left.
func Store[T any](r *Reader, target *T, value T) error {
	if r.at != len(r.text) {
		r.decline()
	}
	if r.err == nil {
		*target = value
	}
	return r.err
}

func (r *Reader) decline() {
	r.err = errDeclined
	r.at = len(r.text)
}

// rest is the text that has not been read.
func (r *Reader) rest() string {
	return r.text[r.at:]
}

// advance takes what a scanner has read, which is nothing if it has declined.
func (r *Reader) advance(size int) {
	r.at += size
	if size == 0 {
		r.decline()
	}
}

// take steps over char if it is next.
func (r *Reader) take(char byte) bool {
	if uint(r.at) < uint(len(r.text)) && r.text[r.at] == char {
		r.at++
		return true
	}
	return false
}

// note keeps the first error.
func (r *Reader) note(err error) {
	if r.err == nil {
		r.err = err
	}
}

// refuse fails at the value that is being read. The words come from a function that writers share.
func (r *Reader) refuse(words string) {
	if r.isText {
		r.decline()
	} else {
		r.note(r.value.Errorf("%s", words))
	}
}

// isKind fails unless the decoded value is of this kind.
func (r *Reader) isKind(kind accp.Kind) bool {
	if r.value.Kind() != kind {
		r.refuse("expected " + kind.String() + ", found " + r.value.Kind().String())
	}
	return r.err == nil
}
