// Gateway gives each device an order, logs its report, and passes that on to the service on standard output.
// The same source builds with either version of the schema.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"
	"time"

	"accp"
	"gateway/fleet"
)

func main() {
	log.SetFlags(0)
	interval := flag.Uint("interval", 0, "set the seconds between samples, rather than start the devices")
	now := time.Now()
	flag.TextVar(&now, "now", now, "the time to give the devices")
	flag.Parse()

	order := fleet.Order{Command: fleet.Command{Kind: fleet.CommandStart}, Now: now}
	if *interval > 0 {
		order.Command = fleet.Command{Kind: fleet.CommandSetInterval, SetInterval: uint16(*interval)}
	}
	var registry accp.Registry
	check(fleet.Register(&registry))
	codec := accp.NewCodec(accp.Options{Registry: &registry})

	service := accp.NewEncoder(os.Stdout)
	for _, path := range flag.Args() {
		report, err := give(codec, path, &order)
		check(err)
		check(json.NewEncoder(os.Stderr).Encode(report))
		check(service.Encode(&accp.Message{AgentID: "gateway", Intent: accp.IntentSync, Operation: "report", Payload: report}))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
