// Package generated has the typed messages as `accp schema generate` writes them.
package generated

//go:generate accp schema generate --lang go generated.toml --out .
