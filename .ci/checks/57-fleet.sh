#!/usr/bin/env bash
# The example fleet prints what its README says: two devices under QEMU, a Go gateway that upgrades, a C++ service.
set -euo pipefail
source "$(dirname "$0")/../tools.sh"
need_apt qemu-system-arm gcc-arm-none-eabi g++
need_go
need_release_builds
need_firmware_builds
cd "$ROOT/examples/fleet"

ACCP=$TARGET/release/accp ACCP_LIBRARIES=$TARGET/release ./run | diff -u <(sed -n '/^```text/,/^```/{/^```/!p}' README.md) -

unformatted=$(gofmt -l gateway)
[ -z "$unformatted" ] || { echo "gofmt would change: $unformatted"; exit 1; }
go -C gateway vet ./...
