// Package fleet holds generated types for the module's tests.
package fleet

//go:generate accp schema generate --lang go --name fleet schemas --out .
