package accp

// #include "host.h"
import "C"

import (
	"runtime"
	"runtime/cgo"
	"slices"
	"time"
	"unsafe"

	"accp/internal/tape"
)

// A scriptCall gives a script to a session or an adapter.
type scriptCall func(steps C.accp_go_script, failure *C.accp_error) C.accp_status

// withScript makes the script of v, which may run the user's methods, before enter takes the lock for call.
func withScript(codec *Codec, v any, enter func(func() error) error, call scriptCall) error {
	w := takeWriter()
	defer w.release()
	defer runtime.KeepAlive(codec)
	if err := w.start(codec, v); err != nil {
		return err
	}
	return enter(func() error {
		failure := &w.workspace.result.error
		for {
			status := call(C.accp_go_script{
				codec:     codec.address(),
				steps:     lendBytes(w.script),
				workspace: w.workspace.lend(),
			}, failure)
			if status == C.ACCP_OK {
				return nil
			}
			if !w.workspace.grow(status, nil) {
				return w.explain(newError(failure))
			}
		}
	})
}

// A loneValue is written as a value even if it is a message.
type loneValue struct{ value any }

func (l loneValue) MarshalACCP() (any, error) { return l.value, nil }

// copyDocument returns a view that owns all that it points to, and so may be kept.
func copyDocument(codec *Codec, document *C.accp_document, shape shape) *View {
	var parts C.accp_tape_parts
	view := &View{codec: codec}
	if C.accp_tape_of_document(document, &parts, nil) != C.ACCP_OK {
		return view
	}
	view.isFrame = shape == shapeFrame
	view.tape.Nodes = slices.Clone(unsafe.Slice((*tape.Node)(unsafe.Pointer(parts.nodes)), parts.node_count))
	for source, text := range parts.texts {
		view.tape.Texts[source] = slices.Clone(borrowBytes(text))
	}
	return view
}

func copyNumbers(first *C.uint64_t, count C.size_t) []uint64 {
	return slices.Clone(unsafe.Slice((*uint64)(unsafe.Pointer(first)), count))
}

// visitAll makes a call that gives a callback each of its items.
func visitAll[T any](visit func(*T), call func(visit C.uintptr_t, failure *C.accp_error) C.accp_status) error {
	handle := cgo.NewHandle(func(item unsafe.Pointer) { visit((*T)(item)) })
	defer handle.Delete()
	return check(func(failure *C.accp_error) C.accp_status { return call(C.uintptr_t(handle), failure) })
}

//export accpGoVisit
func accpGoVisit(visit C.uintptr_t, item unsafe.Pointer) {
	cgo.Handle(visit).Value().(func(unsafe.Pointer))(item)
}

// wholeSeconds rounds up, since 0 would mean for ever.
func wholeSeconds(duration time.Duration) uint64 {
	return (uint64(duration) + uint64(time.Second) - 1) / uint64(time.Second)
}

// timeOf gives the zero Time for 0, which the library uses for no time.
func timeOf(seconds uint64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	// Time would wrap around past this, and take a far future for the past.
	const farthest = 1 << 62
	return time.Unix(int64(min(seconds, farthest)), 0)
}

func unixSeconds(moment time.Time) C.uint64_t {
	return C.uint64_t(max(moment.Unix(), 0))
}
