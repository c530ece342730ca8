package accp

// The library is looked for in CGO_LDFLAGS' folders, then in this checkout's release build, then in the system's.
// Apple's linker has no way to ask for an archive by name, so there it is the checkout's, or with the build tag
// accp_installed, the one whose path is in CGO_LDFLAGS.

/*
#cgo CFLAGS: -I${SRCDIR}/../include
#cgo linux LDFLAGS: -L${SRCDIR}/../target/release -l:libaccp.a -lm -ldl -lpthread
#cgo windows,amd64 LDFLAGS: -L${SRCDIR}/../target/x86_64-pc-windows-gnu/release
#cgo windows,arm64 LDFLAGS: -L${SRCDIR}/../target/aarch64-pc-windows-gnullvm/release
#cgo windows LDFLAGS: -L${SRCDIR}/../target/release -l:libaccp.a
#cgo windows LDFLAGS: -lkernel32 -lntdll -luserenv -lws2_32 -ldbghelp -ladvapi32
#cgo !linux,!windows,!accp_installed LDFLAGS: ${SRCDIR}/../target/release/libaccp.a
#cgo darwin LDFLAGS: -liconv
#cgo noescape accp_go_decode
#cgo nocallback accp_go_decode
#cgo noescape accp_go_encode
#cgo nocallback accp_go_encode
#cgo noescape accp_go_from_json
#cgo nocallback accp_go_from_json
#cgo noescape accp_go_to_json
#cgo nocallback accp_go_to_json
#include "bridge.h"
*/
import "C"

import (
	"runtime"
	"slices"
	"unsafe"

	"accp/internal/tape"
)

func init() {
	if !C.accp_abi_is_compatible() || C.accp_tape_version() != tape.Version {
		panic("accp: this module does not match libaccp " + Version() + ": build both from one release, with go build -a")
	}
}

// Version returns the release of the linked libaccp.
func Version() string {
	return C.GoString(C.accp_version())
}

type shape = C.accp_shape

const (
	shapeFrame shape = C.ACCP_SHAPE_FRAME
	shapeValue shape = C.ACCP_SHAPE_VALUE
)

func lendBytes(text []byte) C.accp_str {
	return C.accp_str{data: (*C.char)(unsafe.Pointer(unsafe.SliceData(text))), len: C.size_t(len(text))}
}

func lendString(text string) C.accp_str {
	return C.accp_str{data: (*C.char)(unsafe.Pointer(unsafe.StringData(text))), len: C.size_t(len(text))}
}

// pinString is for text that a struct points to, when the library is given that struct by pointer.
func pinString(pinner *runtime.Pinner, text string) C.accp_str {
	if text == "" {
		return C.accp_str{}
	}
	pinner.Pin(unsafe.StringData(text))
	return lendString(text)
}

func lendBuffer(buffer []byte) C.accp_buffer {
	return C.accp_buffer{data: (*C.char)(unsafe.Pointer(unsafe.SliceData(buffer))), size: C.size_t(len(buffer))}
}

func borrowBytes(text C.accp_str) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(text.data)), text.len)
}

func copyString(text C.accp_str) string {
	return string(borrowBytes(text))
}

// borrowString is for text that is not kept, and that does not change meanwhile.
func borrowString(text []byte) string {
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// allocate returns zeroed C memory, for what the library keeps a pointer to or keeps pointers in.
func allocate[T any]() *T {
	var zero T
	memory := (*T)(C.malloc(C.size_t(unsafe.Sizeof(zero))))
	C.memset(unsafe.Pointer(memory), 0, C.size_t(unsafe.Sizeof(zero)))
	return memory
}

// A workspace is the memory that calls to the library are lent. It grows to what they ask for.
type workspace struct {
	nodes   []tape.Node
	scratch []byte
	result  C.accp_go_result
}

// maxPooledBytes keeps one large message from holding its memory for good.
const maxPooledBytes = 4 << 20

func (w *workspace) size() int {
	return len(w.nodes)*int(unsafe.Sizeof(tape.Node{})) + len(w.scratch)
}

func (w *workspace) lend() C.accp_workspace {
	scratch := lendBuffer(w.scratch)
	return C.accp_workspace{
		nodes:        (*C.accp_node)(unsafe.Pointer(unsafe.SliceData(w.nodes))),
		node_count:   C.size_t(len(w.nodes)),
		scratch:      scratch.data,
		scratch_size: scratch.size,
	}
}

// grow makes the room that a failed call asked for, and reports whether to call again.
func (w *workspace) grow(status C.accp_status, out *[]byte) bool {
	needed := int(w.result.error.needed)
	switch {
	case status == C.ACCP_NODES_TOO_FEW && needed > len(w.nodes):
		w.nodes = make([]tape.Node, max(needed, 2*len(w.nodes), 64))
	case status == C.ACCP_SCRATCH_TOO_SMALL && needed > len(w.scratch):
		w.scratch = make([]byte, max(needed, 2*len(w.scratch), 512))
	case status == C.ACCP_OUTPUT_TOO_SMALL && out != nil && needed > cap(*out)-len(*out):
		*out = slices.Grow(*out, needed)
	default:
		return false
	}
	return true
}

// appendOutput runs a call that writes text, into the spare capacity of out.
func (w *workspace) appendOutput(out []byte, call func(buffer C.accp_buffer) C.accp_status) ([]byte, error) {
	for {
		status := call(lendBuffer(out[len(out):cap(out)]))
		if status == C.ACCP_OK {
			return out[:len(out)+int(w.result.len)], nil
		}
		if !w.grow(status, &out) {
			return out, newError(&w.result.error)
		}
	}
}

func (w *workspace) decode(codec *Codec, shape shape, input []byte) (tape.Tape, error) {
	// The input may be a string from the last decode, such as a frame within a frame.
	if startsWithin(input, w.scratch) {
		w.scratch = make([]byte, len(w.scratch))
	}
	for {
		status := C.accp_go_decode(codec.address(), shape, lendBytes(input), w.lend(), &w.result)
		runtime.KeepAlive(codec)
		if status == C.ACCP_OK {
			used := w.scratch[:w.result.len]
			schema := w.scratch[len(used):][:w.result.schema_len]
			return tape.Tape{
				Nodes: w.nodes[:w.result.node_count],
				Texts: [4][]byte{input, used, builtInNames, schema},
			}, nil
		}
		if !w.grow(status, nil) {
			return tape.Tape{}, newError(&w.result.error)
		}
	}
}

func startsWithin(part, whole []byte) bool {
	// A part that starts before the whole wraps around to a large offset.
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(whole)))
	return offset < uintptr(len(whole))
}

func (w *workspace) appendScript(out []byte, codec *Codec, steps []byte) ([]byte, error) {
	defer runtime.KeepAlive(codec)
	return w.appendOutput(out, func(buffer C.accp_buffer) C.accp_status {
		return C.accp_go_encode(codec.address(), codec.form(), lendBytes(steps), w.lend(), buffer, &w.result)
	})
}

func (w *workspace) appendFromJSON(out []byte, codec *Codec, shape shape, json []byte) ([]byte, error) {
	defer runtime.KeepAlive(codec)
	return w.appendOutput(out, func(buffer C.accp_buffer) C.accp_status {
		return C.accp_go_from_json(codec.address(), shape, codec.form(), lendBytes(json), w.lend(), buffer, &w.result)
	})
}

func (w *workspace) appendToJSON(out []byte, codec *Codec, shape shape, input []byte) ([]byte, error) {
	defer runtime.KeepAlive(codec)
	return w.appendOutput(out, func(buffer C.accp_buffer) C.accp_status {
		return C.accp_go_to_json(codec.address(), shape, lendBytes(input), w.lend(), buffer, &w.result)
	})
}

var builtInNames = slices.Clone(borrowBytes(C.accp_tape_names()))

// intents holds each intent at its number.
var intents = func() (all []Intent) {
	for {
		name := copyString(C.accp_intent_name(C.accp_intent(len(all))))
		if name == "" {
			return all
		}
		all = append(all, Intent(name))
	}
}()
