package accp_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"accp"
)

type vector struct {
	JSON, Canonical, Frame, Stream string
	Code                           accp.Code
	Reports                        []*string
}

func TestValueVectors(t *testing.T) {
	for _, v := range vectors[vector]("values") {
		equal(t, string(must(accp.ValueFromJSON([]byte(v.JSON)))), v.Canonical)
		equal(t, text(parsed(v.JSON)), v.Canonical)
		equal(t, text(json.RawMessage(v.JSON)), v.Canonical)
		for _, form := range []string{v.Canonical, string(must(accp.MarshalCompact(parsed(v.JSON))))} {
			equal(t, parsed(must(accp.ToJSON([]byte(form)))), parsed(v.JSON))
			equal(t, must(read[any](form)), parsed(v.JSON))
			equal(t, []byte(must(read[json.RawMessage](form))), must(accp.ToJSON([]byte(form))))
			equal(t, text(viewOf(form)), v.Canonical)
		}
	}
}

func TestMessageVectors(t *testing.T) {
	for _, v := range vectors[vector]("messages") {
		equal(t, string(must(accp.FromJSON([]byte(v.JSON)))), v.Canonical)
		for _, form := range []string{v.Canonical, string(must(compact.FromJSON([]byte(v.JSON))))} {
			equal(t, parsed(must(accp.ToJSON([]byte(form)))), parsed(v.JSON))
			equal(t, text(viewOf(form)), v.Canonical)
			equal(t, text(must(read[accp.Message](form))), strings.Replace(v.Canonical, ",ttl:0]", "]", 1))
		}
	}
}

func TestAcceptedVectors(t *testing.T) {
	for _, v := range vectors[vector]("accepted") {
		equal(t, parsed(must(accp.ToJSON([]byte(v.Frame)))), parsed(v.JSON))
		equal(t, parsed(must(json.Marshal(must(read[accp.Message](v.Frame))))), parsed(v.JSON))
	}
}

func TestRefusedVectors(t *testing.T) {
	for _, v := range vectors[vector]("refused") {
		fails(t, errorOf(read[accp.Message](v.Frame)), v.Code)
	}
}

func TestStreamVectors(t *testing.T) {
	for _, v := range vectors[vector]("streams") {
		for _, stream := range []io.Reader{strings.NewReader(v.Stream), iotest.OneByteReader(strings.NewReader(v.Stream)),
			iotest.DataErrReader(strings.NewReader(v.Stream))} {
			reports := []*string{}
			for decoder := accp.NewDecoder(stream); ; {
				var message accp.Message
				var refusal *accp.Error
				if err := decoder.Decode(&message); errors.As(err, &refusal) {
					reports = append(reports, nil)
				} else if err == nil {
					frame := text(message)
					reports = append(reports, &frame)
				} else {
					equal(t, err, io.EOF)
					break
				}
			}
			equal(t, reports, v.Reports)
		}
	}
}

func TestHashVectors(t *testing.T) {
	type hashes struct {
		Added map[string][]struct{ Name, Abbrev, Default string }
		Hash  string
		Each  map[string]string `json:"schema_hashes"`
	}
	for _, v := range vectors[hashes]("hashes") {
		var registry accp.Registry
		for code, fields := range v.Added {
			schema := accp.Schema{Code: code}
			for _, field := range fields {
				value, _ := read[any](field.Default)
				schema.Fields = append(schema.Fields, accp.Field{Name: field.Name, Abbrev: field.Abbrev, Default: value})
			}
			succeeds(t, registry.Add(schema))
		}
		each := map[string]string{}
		for _, code := range registry.Codes() {
			each[code], _ = registry.SchemaHash(code)
		}
		equal(t, registry.Hash(), v.Hash)
		equal(t, each, v.Each)
	}
}

func TestCorpusRoundTrips(t *testing.T) {
	for _, path := range corpus(t) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			all := lines(path)
			for _, line := range all[:cases(len(all))] {
				// Recorded conversations lack the members that a session would add.
				whole := parsed(line).(map[string]any)
				if envelope, ok := whole["envelope"].(map[string]any); ok {
					envelope["msg_id"], envelope["sequence"], envelope["timestamp"] = "m", 1, 2
					line = must(json.Marshal(whole))
				}
				canonical := must(accp.FromJSON(line))
				message := must(read[accp.Message](string(must(compact.FromJSON(line)))))
				equal(t, text(message), string(canonical))

				// A schema's defaults come back too.
				got, want := parsed(must(accp.ToJSON(canonical))).(map[string]any), parsed(line).(map[string]any)
				equal(t, message.Payload, got["payload"])
				for key := range got["payload"].(map[string]any) {
					if _, wasGiven := want["payload"].(map[string]any)[key]; !wasGiven && message.SchemaCode != "" {
						delete(got["payload"].(map[string]any), key)
					}
				}
				equal(t, got, want)
			}
		})
	}
}
