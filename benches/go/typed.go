package main

import (
	"encoding/json"
	"log"
	"reflect"
	"slices"
	"strings"

	"accp"
)

// routed is a message as JSON holds it.
type routed[T any] struct {
	AgentID   string `json:"agent_id"`
	Intent    string `json:"intent"`
	Operation string `json:"operation"`
	Payload   T      `json:"payload"`
}

// Each struct is raced twice: with its route on both sides, and alone on both sides (-lone).
func typedRaces() []race {
	var registry accp.Registry
	must(0, registry.Add(accp.Schema{Code: "TM"}))
	codec := accp.NewCodec(accp.Options{Registry: &registry})
	races := slices.Concat(
		racesOf(codec, "chat", accp.Route{Intent: accp.IntentDone, Operation: "chat", SchemaCode: "CH"}, batch(newChatTurn)),
		racesOf(codec, "tool-call", accp.Route{Intent: accp.IntentReq, Operation: "tool", SchemaCode: "TC"}, batch(newToolCall)),
		racesOf(codec, "transaction", accp.Route{Intent: accp.IntentReq, Operation: "transaction", SchemaCode: "TX"}, batch(newTransaction)),
		racesOf(codec, "telemetry", accp.Route{Intent: accp.IntentSync, Operation: "telemetry", SchemaCode: "TM"}, batch(newTelemetry)),
	)
	slices.SortStableFunc(races, func(a, b race) int { return strings.Compare(a.name, b.name) })
	return races
}

func racesOf[T any](codec *accp.Codec, subject string, route accp.Route, payloads []T) []race {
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
	peer := entrants(json.Marshal, json.Unmarshal, texts, empty)
	oursAlone := entrants(codec.Marshal, codec.Unmarshal, payloads, empty)
	peerAlone := entrants(json.Marshal, json.Unmarshal, payloads, empty)
	return []race{
		{"go-marshal", subject, len(payloads), ours[0], peer[0]},
		{"go-unmarshal", subject, len(payloads), ours[1], peer[1]},
		{"go-marshal", subject + "-lone", len(payloads), oursAlone[0], peerAlone[0]},
		{"go-unmarshal", subject + "-lone", len(payloads), oursAlone[1], peerAlone[1]},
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
