package accp

import "io"

// An Encoder writes frames, or lone values, to a stream.
type Encoder struct {
	stream io.Writer
	codec  *Codec
	writer writer
	// finalErr is that of a write that was cut short. A line break after the cut could make 12 of 12345.
	finalErr error
}

// NewEncoder returns an encoder that writes the canonical form.
func NewEncoder(stream io.Writer) *Encoder {
	return defaultCodec.NewEncoder(stream)
}

// NewEncoder returns an encoder with the codec's options.
func (c *Codec) NewEncoder(stream io.Writer) *Encoder {
	return &Encoder{stream: stream, codec: c}
}

// Encode writes v as [Marshal] does, and a line break, in one Write. If v cannot be encoded it writes nothing.
// Once a write has been cut short, every call returns its error.
func (e *Encoder) Encode(v any) error {
	if e.finalErr != nil {
		return e.finalErr
	}
	out, err := e.writer.append(e.writer.out[:0], e.codec, v)
	if err != nil {
		return err
	}
	e.writer.out = append(out, '\n')
	written, err := e.stream.Write(e.writer.out)
	if written > 0 {
		e.finalErr = err
	}
	return err
}
