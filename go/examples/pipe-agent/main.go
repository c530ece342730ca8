// Pipe-agent is the Go twin of the Rust example of that name, and either can talk to the other.
//
//	pipe-agent serve          an assistant on standard input and output
//	pipe-agent ask COMMAND…   starts one, sends it each kind of request and prints the replies
//
// With no arguments, it asks itself. INCIDENT_LEVEL=low adds a schema with that default, to show what
// peers with different registries do.
package main

import (
	"errors"
	"log"
	"os"
	"os/exec"

	"accp"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(arguments []string) error {
	var registry accp.Registry
	level, hasIncidents := os.LookupEnv("INCIDENT_LEVEL")
	if hasIncidents {
		if err := registry.Add(accp.Schema{Code: "IR", Fields: []accp.Field{{Name: "level", Default: level}}}); err != nil {
			return err
		}
	}
	options := accp.AdapterOptions{Codec: accp.NewCodec(accp.Options{Registry: &registry})}
	switch {
	case len(arguments) == 0:
		return ask(exec.Command(os.Args[0], "serve"), options, hasIncidents)
	case len(arguments) > 1 && arguments[0] == "ask":
		return ask(exec.Command(arguments[1], arguments[2:]...), options, hasIncidents)
	case len(arguments) == 1 && arguments[0] == "serve":
		return serve(options)
	}
	return errors.New("usage: pipe-agent [serve | ask COMMAND…]")
}
