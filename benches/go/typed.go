package main

import (
	"encoding/json"
	"fmt"
	"log"
	"reflect"
	"slices"
	"strings"

	"accp"
	"benches/generated"
)

// routed is a message as JSON holds it.
type routed[T any] struct {
	AgentID   string `json:"agent_id"`
	Intent    string `json:"intent"`
	Operation string `json:"operation"`
	Payload   T      `json:"payload"`
}

// A library is what the typed races ask of one.
type library struct {
	name      string
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

// Each struct is raced twice: with its route on both sides, and alone on both sides (-lone).
func typedRaces() []race {
	var registry accp.Registry
	must(0, registry.Add(accp.Schema{Code: "TM"}))
	codec := accp.NewCodec(accp.Options{Registry: &registry})
	races := slices.Concat(
		bothKinds[generated.ChatTurn](codec, "chat", accp.Route{Intent: accp.IntentDone, Operation: "chat", SchemaCode: "CH"}, batch(newChatTurn)),
		bothKinds[generated.ToolCall](codec, "tool-call", accp.Route{Intent: accp.IntentReq, Operation: "tool", SchemaCode: "TC"}, batch(newToolCall)),
		bothKinds[generated.Transaction](codec, "transaction", accp.Route{Intent: accp.IntentReq, Operation: "transaction", SchemaCode: "TX"}, batch(newTransaction)),
		bothKinds[generated.Telemetry](codec, "telemetry", accp.Route{Intent: accp.IntentSync, Operation: "telemetry", SchemaCode: "TM"}, batch(newTelemetry)),
	)
	slices.SortStableFunc(races, func(a, b race) int { return strings.Compare(a.name, b.name) })
	return races
}

// bothKinds races the payloads as they are, by reflection, and then as the generated type G. The peer reads and
// writes the same struct as we do.
func bothKinds[G, T any](codec *accp.Codec, subject string, route accp.Route, payloads []T) []race {
	var same []G
	must(0, json.Unmarshal(must(json.Marshal(payloads)), &same))
	if isPeerV2 {
		return racesOf(codec, "go-generated-%s-v2", subject, route, same)
	}
	return append(racesOf(codec, "go-%s", subject, route, payloads), racesOf(codec, "go-generated-%s", subject, route, same)...)
}

// racesOf takes a name in which %s stands for the direction.
func racesOf[T any](codec *accp.Codec, name, subject string, route accp.Route, payloads []T) []race {
	var messages []accp.Message
	var texts []routed[T]
	for index, payload := range payloads {
		messages = append(messages, accp.Message{
			AgentID: "planner", Intent: route.Intent, Operation: route.Operation, SchemaCode: route.SchemaCode, Payload: &payloads[index],
		})
		texts = append(texts, routed[T]{"planner", string(route.Intent), route.Operation, payload})
	}
	// Each message is read into a target that is used again, and emptied first.
	var payload T
	ours := entrants(codec.Marshal, codec.Unmarshal, messages, func(target *accp.Message) {
		payload, *target = *new(T), accp.Message{Payload: &payload}
	})
	peer := entrants(typedPeer.marshal, typedPeer.unmarshal, texts, empty)
	oursAlone := entrants(codec.Marshal, codec.Unmarshal, payloads, empty)
	peerAlone := entrants(typedPeer.marshal, typedPeer.unmarshal, payloads, empty)
	marshal := fmt.Sprintf(name, "marshal")
	unmarshal := fmt.Sprintf(name, "unmarshal")
	return []race{
		{marshal, subject, len(payloads), ours[0], peer[0]},
		{unmarshal, subject, len(payloads), ours[1], peer[1]},
		{marshal, subject + "-lone", len(payloads), oursAlone[0], peerAlone[0]},
		{unmarshal, subject + "-lone", len(payloads), oursAlone[1], peerAlone[1]},
	}
}

func empty[T any](target *T) {
	*target = *new(T)
}

// entrants gives a library's writer and reader, once it has read back every message that it wrote.
func entrants[T any](marshal func(any) ([]byte, error), unmarshal func([]byte, any) error, sources []T, reset func(*T)) [2]entrant {
	var encoded [][]byte
	target, size := new(T), 0
	for index := range sources {
		data := must(marshal(&sources[index]))
		reset(target)
		if must(0, unmarshal(data, target)); !reflect.DeepEqual(*target, sources[index]) {
			log.Fatalf("%s came back as %+v", data, *target)
		}
		encoded, size = append(encoded, data), size+len(data)
	}
	write := func() (size int) {
		for index := range sources {
			size += len(must(marshal(&sources[index])))
		}
		return size
	}
	read := func() (count int) {
		for _, data := range encoded {
			if reset(target); unmarshal(data, target) == nil {
				count++
			}
		}
		return count
	}
	return [2]entrant{{write, size}, {read, len(sources)}}
}
