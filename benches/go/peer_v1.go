//go:build !goexperiment.jsonv2

package main

import "encoding/json"

var typedPeer = library{"encoding/json", json.Marshal, json.Unmarshal}

const isPeerV2 = false
