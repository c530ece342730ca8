package accp_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"accp"
)

func profile[T accp.Routed](t *testing.T, sent T, frame string, received T) {
	t.Helper()
	equal(t, text(accp.NewMessage("a", sent)), frame)
	equal(t, must(read[T](frame)), received)
	equal(t, text(accp.NewMessage("a", received)), frame)
}

func TestProfiles(t *testing.T) {
	profile(t, accp.Chat{Content: "Hi"}, "@a>done:chat{content:Hi|schema:CH}", accp.Chat{Role: "assistant", Content: "Hi", Lang: "en"})
	call := accp.ToolCall{ToolName: "t", Arguments: map[string]any{"q": "x"}}
	profile(t, call, "@a>req:tool{args:{q:x}|schema:TC|tool:t}", call)
	profile(t, accp.ToolResult{ToolName: "t", Result: false}, "@a>done:tool{res:false|schema:TC|tool:t}",
		accp.ToolResult{ToolName: "t", Result: false, Status: "ok"})
	profile(t, accp.ToolResult{ToolName: "t", ErrorCode: 4711}, "@a>fail:tool{code:E4711|schema:TC|stat:error|tool:t}",
		accp.ToolResult{ToolName: "t", Status: "error", ErrorCode: 4711})
	profile(t, accp.Transaction{TransactionID: "x", Amount: "142.50"}, "@a>req:transaction{amt:142.50|schema:TX|txn:x}",
		accp.Transaction{TransactionID: "x", Amount: "142.50", Currency: "USD", Status: "pending"})
	profile(t, accp.Task{Assignee: "b", Task: "c"}, "@a>req:task{assignee:b|schema:TA|task:c}",
		accp.Task{Assignee: "b", Task: "c", Priority: "medium", Deps: []any{}})
	profile(t, accp.Report{Revenue: "5"}, "@a>done:report{revenue:5|schema:SR}", accp.Report{Period: "quarterly", Revenue: "5"})
	chunk := accp.Chunk{Operation: "story", Data: "x"}
	profile(t, chunk, "@a>stream:story{d:x|idx:0|schema:ST}", chunk)
	failure := accp.NewFailure(fmt.Errorf("%w: too slow", accp.ErrTimeout))
	profile(t, failure, "@a>fail:error{code:E3001|msg:too slow|retry:true|schema:ER}", failure)
}

func TestAFailureIsAnError(t *testing.T) {
	failure := accp.NewFailure(errorOf(read[int]("x")))
	fails(t, failure, accp.ErrTypeMismatch)
	equal(t, failure.Message, "expected a number, found text")
	equal(t, accp.NewFailure(errors.New("caf\xe9")), accp.Failure{ErrorCode: accp.ErrInternal, Message: "caf\uFFFD", Retryable: true})
}

func TestChunksAreJoinedInAnyOrder(t *testing.T) {
	const story = "Once upon a time, in a café far away 😀\n"
	for size := range 12 {
		var frames []*accp.View
		for index, chunk := range accp.Split("story", story, size) {
			equal(t, len(chunk.Data) <= size || len([]rune(chunk.Data)) == 1, true)
			message := accp.NewMessage("a", chunk)
			message.Envelope = accp.Envelope{MsgID: fmt.Sprint(index), CorrelationID: "s"}
			frames = append(frames, viewOf(text(message)))
		}
		var reassembler accp.Reassembler
		for _, frame := range slices.Backward(slices.Repeat(frames[1:], 2)) {
			_, isWhole, err := reassembler.Accept(frame)
			equal(t, must(isWhole, err), false)
		}
		total := uint32(len(frames))
		equal(t, reassembler.Unfinished(), []accp.Unfinished{{Sender: "a", StreamID: "s", Received: total - 1, Total: total}})
		whole, isWhole, err := reassembler.Accept(frames[0])
		equal(t, []any{whole, isWhole, err}, []any{story, true, nil})
		equal(t, []bool{reassembler.Forget("a", "s"), reassembler.Forget("a", "s")}, []bool{true, false})
	}
}

func TestAReassemblerRefusesConflictsAndExcess(t *testing.T) {
	reassembler := accp.Reassembler{MaxHeldBytes: 200}
	accept := func(data string) error {
		_, _, err := reassembler.Accept(viewOf("@a>stream:s{d:" + data + "|idx:0|schema:ST}[mid:m,seq:1,ts:0]"))
		return err
	}
	succeeds(t, accept("x"))
	fails(t, accept("y"), accp.ErrTypeMismatch)
	fails(t, accept(strings.Repeat("z", 300)), accp.ErrLimitExceeded)
}

const incidents = `[[schema]]
code = "IR"
name = "incident"
fields = [{ name = "severity", type = "text", abbrev = "sev", default = "medium" }]
`

func TestEveryWayToAddASchemaAgrees(t *testing.T) {
	var fromData, fromText, fromFolder accp.Registry
	before := accp.NewCodec(accp.Options{Registry: &fromData})
	folder := t.TempDir()
	succeeds(t, os.WriteFile(filepath.Join(folder, "incidents.toml"), []byte(incidents), 0o600))
	succeeds(t, fromData.Add(accp.Schema{Code: "IR", Fields: []accp.Field{{Name: "severity", Abbrev: "sev", Default: "medium"}}}))
	succeeds(t, fromText.AddTOML("incidents.toml", []byte(incidents)))
	succeeds(t, fromFolder.AddPath(folder))
	for _, registry := range []*accp.Registry{&fromData, &fromText, &fromFolder} {
		equal(t, []any{registry.Hash(), registry.Version()}, []any{fromData.Hash(), 2})
		var payload struct{ Severity string }
		succeeds(t, accp.NewCodec(accp.Options{Registry: registry}).Unmarshal([]byte("@a>req:op{schema:IR}"), &payload))
		equal(t, payload.Severity, "medium")
	}
	fails(t, before.Unmarshal([]byte("@a>req:op{schema:IR}"), new(any)), accp.ErrUnknownSchema)
}

func TestARefusedSchemaChangesNothing(t *testing.T) {
	var registry accp.Registry
	succeeds(t, registry.Add(accp.Schema{Code: "BIG", Fields: []accp.Field{{Name: "n", Default: strings.Repeat("x", 2000)}}}))
	hash := registry.Hash()
	contains(t, registry.Add(accp.Schema{Code: "lower"}).Error(), "lower")
	contains(t, registry.Add(accp.Schema{Code: "BIG"}).Error(), "BIG")
	contains(t, registry.AddTOML("broken.toml", []byte("[[schema]")).Error(), "broken.toml")
	fails(t, registry.AddPath(filepath.Join(t.TempDir(), "absent")), accp.ErrFile, "absent")
	equal(t, registry.Hash(), hash)
}
