package accp

// #include "host.h"
import "C"

import (
	"cmp"
	"runtime"
	"unicode/utf8"
	"unsafe"
)

// A Chunk is a piece of a text. A stream's chunks share a correlation id.
type Chunk struct {
	// Operation is what the stream is about. It stands in the route, not in the payload.
	Operation string `json:"-"`
	// ChunkIndex counts from 0.
	ChunkIndex uint32 `json:"chunk_index"`
	// TotalChunks is 0 if the sender does not know it.
	TotalChunks uint32 `json:"total_chunks,omitempty"`
	Data        string `json:"data"`
	IsFinal     bool   `json:"is_final"`
}

// Route is stream and the chunk's operation, with schema ST.
func (c Chunk) Route() Route { return Route{IntentStream, c.Operation, "ST"} }

// Split cuts text between characters into chunks of at most maxBytes, or of one character where that is
// longer. Empty text is one empty chunk.
func Split(operation, text string, maxBytes int) []Chunk {
	var chunks []Chunk
	for len(text) > 0 || len(chunks) == 0 {
		_, end := utf8.DecodeRuneInString(text)
		for limit := min(maxBytes, len(text)); limit > end; limit-- {
			if limit == len(text) || utf8.RuneStart(text[limit]) {
				end = limit
			}
		}
		chunks = append(chunks, Chunk{Operation: operation, ChunkIndex: uint32(len(chunks)), Data: text[:end]})
		text = text[end:]
	}
	for index := range chunks {
		chunks[index].TotalChunks = uint32(len(chunks))
	}
	chunks[len(chunks)-1].IsFinal = true
	return chunks
}

// A Reassembler joins the chunks of streams, which may be interleaved, out of order or repeated. A stream is
// known by its sender and its correlation id, else its message id. The zero Reassembler is ready.
// An [Adapter] has its own.
type Reassembler struct {
	// MaxStreams is how many streams it holds: 256 by default.
	MaxStreams uint
	// MaxHeldBytes is what they may take together: 64 MiB by default.
	MaxHeldBytes uint

	held   *heldStreams
	writer writer
}

// heldStreams is apart from the Reassembler, so that it is freed only when no copy of that is left.
type heldStreams struct {
	native *C.accp_reassembler
}

// Accept takes a chunk's frame, and gives the whole text once, with the last missing chunk. A chunk that
// contradicts another is [ErrTypeMismatch] and drops its stream. One that does not fit is [ErrLimitExceeded].
func (r *Reassembler) Accept(frame *View) (text string, isWhole bool, err error) {
	if frame == nil || !frame.IsFrame() {
		return "", false, invalidArgument("the view holds no frame")
	}
	if err := r.prepare(); err != nil {
		return "", false, err
	}
	defer runtime.KeepAlive(r.held)
	defer runtime.KeepAlive(frame.codec)
	w := &r.writer
	if w.out, err = w.append(w.out[:0], frame.codec, frame); err != nil {
		return "", false, err
	}
	failure := &w.workspace.result.error
	for {
		var whole C.accp_str
		status := C.accp_go_reassembler_accept(
			r.held.native, frame.codec.address(), lendBytes(w.out), w.workspace.lend(), &whole, failure)
		if status == C.ACCP_OK || status == C.ACCP_INCOMPLETE {
			return copyString(whole), status == C.ACCP_OK, nil
		}
		if !w.workspace.grow(status, nil) {
			return "", false, newError(failure)
		}
	}
}

func (r *Reassembler) prepare() error {
	if r.held == nil {
		held := &heldStreams{allocate[C.accp_reassembler]()}
		runtime.AddCleanup(held, releaseReassembler, held.native)
		if err := check(func(failure *C.accp_error) C.accp_status {
			return C.accp_reassembler_init_growing(held.native, failure)
		}); err != nil {
			return err
		}
		r.held = held
	}
	maxStreams := cmp.Or(r.MaxStreams, 256)
	maxHeldBytes := cmp.Or(r.MaxHeldBytes, 64<<20)
	C.accp_reassembler_set_bounds(r.held.native, C.size_t(maxStreams), C.size_t(maxHeldBytes))
	return nil
}

func releaseReassembler(native *C.accp_reassembler) {
	C.accp_reassembler_release(native)
	free(unsafe.Pointer(native))
}

// Unfinished is a stream that still lacks a chunk.
type Unfinished struct {
	Sender   string
	StreamID string
	// FirstMissing is the lowest index that has not come.
	FirstMissing uint32
	// Received chunks have come, of Total, which is 0 if no chunk has said it.
	Received, Total uint32
}

// Unfinished returns the streams that lack a chunk, oldest first.
func (r *Reassembler) Unfinished() (streams []Unfinished) {
	defer runtime.KeepAlive(r.held)
	stream := C.accp_unfinished{struct_size: C.sizeof_accp_unfinished}
	for r.held != nil && C.accp_reassembler_unfinished(r.held.native, C.size_t(len(streams)), &stream) {
		streams = append(streams, Unfinished{
			Sender:       copyString(stream.sender),
			StreamID:     copyString(stream.stream_id),
			FirstMissing: uint32(stream.first_missing),
			Received:     uint32(stream.received),
			Total:        uint32(stream.total),
		})
	}
	return streams
}

// Forget drops a stream, finished or not, so that its id can be used again. It reports whether it was known.
func (r *Reassembler) Forget(sender, streamID string) bool {
	defer runtime.KeepAlive(r.held)
	return r.held != nil && bool(C.accp_reassembler_forget(r.held.native, lendString(sender), lendString(streamID)))
}
