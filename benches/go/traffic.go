package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"strings"

	"accp"
)

func trafficRaces(folder string) (races []race) {
	for _, entry := range must(os.ReadDir(folder)) {
		if subject, ok := strings.CutSuffix(entry.Name(), ".jsonl"); ok {
			log.SetPrefix(entry.Name() + ": ")
			if frames, texts := readMessages(filepath.Join(folder, entry.Name())); len(frames) > 0 {
				races = append(races, viewRace(subject, frames, texts))
			}
		}
	}
	if log.SetPrefix(""); len(races) == 0 {
		log.Fatalf("no .jsonl file in %s has a message", folder)
	}
	return races
}

// readMessages gives each message as a canonical frame and as minified JSON, without its envelope and
// with its schema's defaults.
func readMessages(path string) (frames, texts [][]byte) {
	for line := range bytes.Lines(bytes.TrimPrefix(must(os.ReadFile(path)), []byte("\uFEFF"))) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var members map[string]json.RawMessage
		must(0, json.Unmarshal(line, &members))
		delete(members, "envelope")
		frame := must(accp.FromJSON(must(json.Marshal(members))))
		frames, texts = append(frames, frame), append(texts, must(accp.ToJSON(frame)))
	}
	return frames, texts
}

func viewRace(subject string, frames, texts [][]byte) race {
	var view accp.View
	ours := func() (sum int) {
		for _, frame := range frames {
			must(0, view.Decode(frame))
			sum += len(view.AgentID()) + len(view.Intent()) + len(view.Operation()) + 3 + walkValue(view.Root())
			if code := view.SchemaCode(); code != nil {
				sum += len(code) + 1
			}
		}
		return sum
	}
	peer := func() (sum int) {
		for _, text := range texts {
			var message any
			must(0, json.Unmarshal(text, &message))
			for _, member := range message.(map[string]any) {
				sum += walkAny(member)
			}
		}
		return sum
	}
	return race{"go-view", subject, len(frames), entrant{ours, peer()}, entrant{peer, ours()}}
}

// walkValue reads every value. A text or a key counts its length and one, and any other scalar counts one.
// Numbers are converted, since the peer has done that.
func walkValue(value accp.Value) (sum int) {
	switch value.Kind() {
	case accp.KindText, accp.KindReference:
		return len(value.Bytes()) + 1
	case accp.KindNumber:
		lastNumber, _ = value.Float64()
	case accp.KindArray:
		for _, item := range value.Items() {
			sum += walkValue(item)
		}
		return sum
	case accp.KindMap:
		for key, item := range value.Fields() {
			sum += len(key) + 1 + walkValue(item)
		}
		return sum
	}
	return 1
}

var lastNumber float64

func walkAny(value any) (sum int) {
	switch value := value.(type) {
	case string:
		return len(value) + 1
	case float64:
		lastNumber = value
	case []any:
		for _, item := range value {
			sum += walkAny(item)
		}
		return sum
	case map[string]any:
		for key, item := range value {
			sum += len(key) + 1 + walkAny(item)
		}
		return sum
	}
	return 1
}
