//go:build !cgo

package thread

// Without cgo the module cannot be built. This package is compiled before the one that imports it, so this error
// stands alone, and not among a hundred undefined names.
var _ int = "accp needs cgo: set CGO_ENABLED=1, and install a C compiler"
