// Package accp reads and writes the Agent Context Compression Protocol, in the manner of encoding/json.
// It links libaccp statically, so a program that uses it ships alone.
//
// [Marshal] and [Unmarshal] convert Go values, [FromJSON] and [ToJSON] convert JSON text, [Encoder] and
// [Decoder] work on streams, and a [View] reads a message without copying it. A [Session] keeps a
// conversation's state and history, and an [Adapter] runs the protocol for a [Harness].
//
// They all take the [Generated] types that `accp schema generate` writes, which need no reflection.
//
// [Fold] shortens a request to a model's API, and [Recall] answers the model's calls for what has left it.
//
// The package's functions, [Codec], [Registry], [Session], [Adapter] and [Call] are safe for concurrent use.
// Every other type is for one goroutine at a time.
package accp

// Inside, a value is written by the quick writer (quick.go) or, where that declines, as a script that the library
// runs (marshal.go). It is read from the nodes that the library decodes (view.go, unmarshal.go). Both ways follow
// a plan that is made once for each type (plan.go).
//
// cgo gives each package C types of its own, so whatever passes one to the library stays in this package, beside the
// exported types that hold them. What needs neither is in internal/.
