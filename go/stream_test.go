package accp_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"accp"
)

func TestEncoderAndDecoderCarryLoneValues(t *testing.T) {
	values := []any{"@not a frame", []any{map[string]any{"a": "x\ny"}, map[string]any{"a": "@z"}}, nil, strings.Repeat("long ", 1e5) + "end"}
	var stream bytes.Buffer
	encoder := compact.NewEncoder(&stream)
	for _, value := range values {
		succeeds(t, encoder.Encode(value))
		fails(t, encoder.Encode([]any{1, func() {}}), accp.ErrTypeMismatch)
	}
	decoder := accp.NewDecoder(iotest.HalfReader(&stream))
	for _, want := range values {
		var got any
		succeeds(t, decoder.Decode(&got))
		equal(t, got, want)
	}
	equal(t, decoder.Decode(new(any)), io.EOF)
}

func TestADecoderSaysWhereAndGoesOn(t *testing.T) {
	stream := "@a>req:op{n:1}\n@a>req:op{n:1,}\n@a>req:op{n:x}\n@a>req:op{n:" + strings.Repeat("9", 99) + "}\n@a>req:op{n:5}"
	decoder := accp.NewCodec(accp.Options{MaxSize: 64}).NewDecoder(strings.NewReader(stream))
	var payload struct{ N int }
	succeeds(t, decoder.Decode(&payload))
	fails(t, decoder.Decode(&payload), accp.ErrParse, "line 2, column 14")
	fails(t, decoder.Decode(&payload), accp.ErrTypeMismatch, "line 3, column 13")
	fails(t, decoder.Decode(&payload), accp.ErrLimitExceeded, "line 4")
	succeeds(t, decoder.Decode(&payload))
	equal(t, payload.N, 5)
}

func TestLoneValuesStopAtASyntaxError(t *testing.T) {
	decoder := accp.NewDecoder(strings.NewReader("1\n[2,]\n3\n"))
	must(decoder.Next())
	fails(t, errorOf(decoder.Next()), accp.ErrParse)
	fails(t, errorOf(decoder.Next()), accp.ErrParse)
}

func TestAFailedReadDoesNotEndAValue(t *testing.T) {
	decoder := accp.NewDecoder(iotest.TimeoutReader(io.MultiReader(strings.NewReader("12"), strings.NewReader("345\n"))))
	var number int
	equal(t, decoder.Decode(&number), iotest.ErrTimeout)
	succeeds(t, decoder.Decode(&number))
	equal(t, number, 12345)
}

func TestADecoderMayJoinInTheMiddleOfAFrame(t *testing.T) {
	decoder := accp.NewDecoder(strings.NewReader("of a frame\n@a>req:op{}\n"))
	decoder.ExpectFrames()
	fails(t, errorOf(decoder.Next()), accp.ErrParse)
	equal(t, text(must(decoder.Next())), "@a>req:op{}")
}

type cutWriter struct{ bytes.Buffer }

var errFull = errors.New("full")

func (w *cutWriter) Write(data []byte) (int, error) {
	return must(w.Buffer.Write(data[:2])), errFull
}

func TestAnEncoderAddsNothingToACutValue(t *testing.T) {
	var stream cutWriter
	encoder := accp.NewEncoder(&stream)
	equal(t, []error{encoder.Encode(12345), encoder.Encode(678)}, []error{errFull, errFull})
	equal(t, stream.String(), "12")
}
