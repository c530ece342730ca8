package accp

/*
#cgo noescape accp_reader_advance
#cgo nocallback accp_reader_advance
#include "bridge.h"
*/
import "C"

import (
	"bytes"
	"io"
	"runtime"
	"unsafe"
)

// A Decoder reads frames, or lone values, from a stream.
//
// It takes the stream for frames if that starts with @, if the first Decode is into a [Message], or
// after [Decoder.ExpectFrames]. A bad frame gives one [*Error], and the next call goes on with the frame
// after it. Lone values have no mark to recover by, so a syntax error among them is final.
type Decoder struct {
	codec  *Codec
	stream io.Reader
	// streamErr is what the stream last returned, to be passed on once the pending bytes are used.
	streamErr error
	buffer    []byte
	pending   []byte

	expectsFrames bool
	shape         shape
	reader        *C.accp_reader
	finalErr      error

	text []byte
	view View
}

const decoderBufferSize = 32 << 10

// NewDecoder returns a decoder with the default options. It reads ahead of what it has returned.
func NewDecoder(stream io.Reader) *Decoder {
	return defaultCodec.NewDecoder(stream)
}

// NewDecoder returns a decoder with the codec's options.
func (c *Codec) NewDecoder(stream io.Reader) *Decoder {
	return &Decoder{codec: c, stream: stream, buffer: make([]byte, decoderBufferSize), view: View{codec: c}}
}

// ExpectFrames says, before the first read, that the stream holds frames even if it starts in the middle of one.
func (d *Decoder) ExpectFrames() {
	d.expectsFrames = true
}

// Decode reads the next frame or lone value into what v points to, as [Unmarshal] does.
// At the end of the stream it returns io.EOF.
func (d *Decoder) Decode(v any) error {
	if _, takesFrame := v.(*Message); takesFrame {
		d.ExpectFrames()
	}
	if plan, _, _ := generatedTarget(v); plan != nil {
		bound := d.codec.bind(plan.schema)
		if bound.err != nil {
			return bound.err
		}
		d.view.codec = bound.codec
		defer func() { d.view.codec = d.codec }()
	}
	view, err := d.Next()
	if err != nil {
		return err
	}
	err = view.Unmarshal(v)
	if known, ok := err.(*Error); ok {
		return d.locate(known)
	}
	return err
}

// Next returns a view of the next frame or lone value, which holds until the next read.
// At the end of the stream it returns io.EOF.
func (d *Decoder) Next() (*View, error) {
	defer runtime.KeepAlive(d)
	d.view.clear()
	if err := d.advance(); err != nil {
		return nil, err
	}
	// The reader's own copy is freed with the decoder, which the view's byte slices do not keep alive.
	d.text = append(d.text[:0], borrowBytes(C.accp_reader_text(d.reader))...)
	if err := d.view.decode(d.shape, d.text); err != nil {
		located := d.locate(err.(*Error))
		C.accp_reader_reject(d.reader, &d.view.workspace.result.error)
		return nil, d.noteIfFinal(located)
	}
	return &d.view, nil
}

// advance reads until an item has ended.
func (d *Decoder) advance() error {
	if d.finalErr != nil {
		return d.finalErr
	}
	if d.reader == nil {
		if err := d.start(); err != nil {
			return err
		}
	}
	result := &d.view.workspace.result
	for {
		for len(d.pending) > 0 {
			status := C.accp_reader_advance(d.reader, lendBytes(d.pending), &result.len, &result.error)
			d.pending = d.pending[result.len:]
			if status == C.ACCP_OK {
				return nil
			}
			if status != C.ACCP_INCOMPLETE {
				return d.noteIfFinal(d.locate(newError(&result.error)))
			}
		}
		if err := d.fill(); err != nil {
			if err == io.EOF && C.accp_reader_finish(d.reader) {
				return nil
			}
			return err
		}
	}
}

// fill reads more after the pending bytes. An error other than io.EOF is returned once, so that a read
// that timed out can be tried again.
func (d *Decoder) fill() error {
	if err := d.streamErr; err != nil {
		if err != io.EOF {
			d.streamErr = nil
		}
		return err
	}
	kept := copy(d.buffer, d.pending)
	var count int
	count, d.streamErr = d.stream.Read(d.buffer[kept:])
	d.pending = d.buffer[:kept+count]
	return nil
}

// start makes the reader, once it is known what the stream holds.
func (d *Decoder) start() error {
	// So far there is nothing but blanks, and perhaps the start of a byte order mark.
	isUndecided := func() bool { return bytes.HasPrefix([]byte("\uFEFF"), skipBlank(d.pending)) }
	for !d.expectsFrames && isUndecided() {
		if len(d.pending) == len(d.buffer) {
			d.buffer = make([]byte, 2*len(d.buffer))
		}
		if len(d.pending) > maxLeadingBlanks {
			d.expectsFrames = true
		} else if err := d.fill(); err == io.EOF {
			break
		} else if err != nil {
			return err
		}
	}
	d.shape = shapeOf(d.pending)
	if d.expectsFrames {
		d.shape = shapeFrame
	}
	reader := allocate[C.accp_reader]()
	runtime.AddCleanup(d, releaseReader, reader)
	d.finalErr = check(func(failure *C.accp_error) C.accp_status {
		return C.accp_reader_init_growing(reader, d.codec.pointer(), d.shape, failure)
	})
	d.reader = reader
	return d.finalErr
}

// maxLeadingBlanks bounds what is held while a stream has shown nothing but blank lines.
const maxLeadingBlanks = 64 << 10

func releaseReader(reader *C.accp_reader) {
	C.accp_reader_release(reader)
	free(unsafe.Pointer(reader))
}

func (d *Decoder) locate(err *Error) *Error {
	position := C.accp_reader_position(d.reader, C.size_t(max(err.Offset, 0)))
	runtime.KeepAlive(d)
	err.Line = int(position.line)
	err.Column = int(position.column)
	return err
}

func (d *Decoder) noteIfFinal(err *Error) error {
	if C.accp_reader_is_stopped(d.reader) {
		d.finalErr = err
	}
	return err
}
