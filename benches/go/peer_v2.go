//go:build goexperiment.jsonv2

package main

import "encoding/json/v2"

// The experiment also rebuilds encoding/json on this package, so each peer needs a program of its own.
var typedPeer = library{
	"encoding/json/v2",
	func(v any) ([]byte, error) { return json.Marshal(v) },
	func(data []byte, v any) error { return json.Unmarshal(data, v) },
}

const isPeerV2 = true
