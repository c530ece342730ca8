#!/usr/bin/env bash
# The Go module: its tests, against the Rust agent too, then under the race detector and cgo's pointer checks.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
need_go
cd "$ROOT"

cargo build -q --release -p accp-ffi
# `cargo test --workspace` has built it, and building it alone would compile the core again with other features.
export ACCP_RUST_AGENT=$ROOT/target/debug/pipe-agent
[ -x "$ACCP_RUST_AGENT" ] || cargo build -q -p accp-example-agents --bin pipe-agent

unformatted=$(gofmt -l go benches/go .ci/checks)
[ -z "$unformatted" ] || { echo "gofmt would change: $unformatted"; exit 1; }

# Go's cache does not watch the header, but it does watch the flags.
CGO_CFLAGS="-O2 -DACCP_HEADER_SUM=$(cksum <include/accp.h | cut -d' ' -f1)"
export CGO_CFLAGS
go -C benches/go vet
cd go
go vet ./...
refusal=$(! CGO_ENABLED=0 go build . 2>&1)
[[ $refusal = *'accp needs cgo'* && $refusal != *undefined* ]] || { echo "without cgo: $refusal"; exit 1; }
go test -count=1 -parallel=8 ./...
GOEXPERIMENT=cgocheck2 go test -count=1 -race -short .
