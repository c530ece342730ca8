package accp_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"accp"
)

// must is for calls that the test is not about.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("\n got %#v\nwant %#v", got, want)
	}
}

func fails(t *testing.T, err, want error, words ...string) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
	contains(t, err.Error(), words...)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q lacks %q", text, part)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func text(v any) string { return string(must(accp.Marshal(v))) }

func read[T any](data string) (value T, err error) {
	err = accp.Unmarshal([]byte(data), &value)
	return value, err
}

func viewOf(data string) *accp.View {
	view := new(accp.View)
	return must(view, view.Decode([]byte(data)))
}

// parsed is JSON as a value whose numbers keep their spelling.
func parsed[T ~string | ~[]byte](text T) (value any) {
	decoder := json.NewDecoder(bytes.NewReader([]byte(text)))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return must(value, err)
}

func lines(path string) [][]byte {
	return bytes.Split(bytes.TrimSpace(must(os.ReadFile(path))), []byte("\n"))
}

func vectors[T any](name string) (cases []T) {
	for _, line := range lines("../vectors/" + name + ".jsonl") {
		var one T
		err := json.Unmarshal(line, &one)
		cases = append(cases, must(one, err))
	}
	return cases
}

func corpus(t *testing.T) []string {
	paths := must(filepath.Glob(cmp.Or(os.Getenv("ACCP_SHARED"), "../../shared") + "/corpus/*.jsonl"))
	if len(paths) == 0 {
		if os.Getenv("CI") != "" {
			t.Fatal("CI skips nothing, but the corpus is not in ACCP_SHARED")
		}
		fmt.Fprintln(os.Stderr, "SKIPPED: the corpus is not in ACCP_SHARED")
		t.SkipNow()
	}
	return paths
}

func codecWith(schemas ...accp.Schema) *accp.Codec {
	registry := new(accp.Registry)
	for _, schema := range schemas {
		must(0, registry.Add(schema))
	}
	return accp.NewCodec(accp.Options{Registry: registry})
}

func request(payload any) *accp.Message {
	return &accp.Message{AgentID: "a", Intent: accp.IntentReq, Operation: "op", Payload: payload}
}

var compact = accp.NewCodec(accp.Options{Form: accp.Compact})
