package accp_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"accp"
	"accp/internal/fleet"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	type Item struct {
		ID   uint64 `json:"id"`
		Name string `accp:"name"`
	}
	result := accp.ToolResult{ToolName: "search", Result: []Item{{1, "Desk lamp"}, {2, "Shelf, oak"}}}
	frame, err := accp.MarshalCompact(accp.NewMessage("shop", result))
	check(err)
	fmt.Printf("%s\n", frame)

	var items []Item
	message := accp.Message{Payload: &accp.ToolResult{Result: &items}}
	check(accp.Unmarshal(frame, &message))
	fmt.Println(message.AgentID, items)
	// Output:
	// @shop>done:tool{res:[{id,name}
	// 1,Desk lamp
	// 2,"Shelf, oak"]|schema:TC|tool:search}
	// shop [{1 Desk lamp} {2 Shelf, oak}]
}

func ExampleView() {
	var view accp.View
	check(view.Decode([]byte("@shop>done:tool{res:[{id,name}|1,Desk lamp|2,Shelf]}")))
	items, err := view.Root().Get("result").Array()
	check(err)
	for _, item := range items {
		id, err := item.Get("id").Int64()
		check(err)
		fmt.Printf("%d %s\n", id, item.Get("name").Bytes())
	}
	// Output:
	// 1 Desk lamp
	// 2 Shelf
}

func ExampleDecoder() {
	decoder := accp.NewDecoder(strings.NewReader("@a>shout:op{}\n@b>ping:health{}\n"))
	for {
		var message accp.Message
		var refusal *accp.Error
		if err := decoder.Decode(&message); err == io.EOF {
			break
		} else if errors.As(err, &refusal) {
			fmt.Println(refusal.Code, "on line", refusal.Line)
		} else {
			check(err)
			fmt.Println(message.Intent, "from", message.AgentID)
		}
	}
	// Output:
	// E1002 on line 1
	// ping from b
}

func ExampleRegistry() {
	var registry accp.Registry
	check(registry.Add(accp.Schema{Code: "IR", Fields: []accp.Field{
		{Name: "severity", Abbrev: "sev"},
		{Name: "region", Default: "eu"},
	}}))
	codec := accp.NewCodec(accp.Options{Registry: &registry})
	frame, err := codec.Marshal(accp.Message{
		AgentID: "ops", Intent: accp.IntentEsc, Operation: "incident", SchemaCode: "IR",
		Payload: map[string]string{"severity": "high", "region": "eu"},
	})
	check(err)
	fmt.Printf("%s\n", frame)
	// Output:
	// @ops>esc:incident{schema:IR|sev:high}
}

func ExampleSession() {
	folder := must(os.MkdirTemp("", "accp"))
	defer os.RemoveAll(folder)
	session, err := accp.OpenSession(filepath.Join(folder, "chat.store"), accp.SessionOptions{})
	check(err)
	defer session.Close()
	check(session.AddPolicy(accp.Policy{Check: func(frame *accp.View) (*accp.Message, error) {
		if string(frame.AgentID()) != "ui" {
			return nil, errors.New("unknown sender")
		}
		return nil, nil
	}}))
	check(session.Set("city", "Oslo", accp.TierWarm, 0))

	received, err := session.Decode([]byte("@ui>qry:weather{city:$warm.city}[mid:m1,seq:1,ts:0]"))
	check(err)
	_, err = session.Encode(accp.NewMessage("bot", accp.Chat{Content: "Rain"}).InReplyTo(received.Frame.Envelope()))
	check(err)
	context, err := session.Context()
	check(err)
	fmt.Println(context)
	// Output:
	// @ui>qry:weather{city:Oslo}
	// @bot>done:chat{content:Rain|schema:CH}
}

type bot struct{ link io.Writer }

func (b bot) OnMessageOut(frame []byte) error {
	_, err := b.link.Write(frame)
	return err
}

func (bot) OnMessageIn(message *accp.Incoming) error {
	if string(message.Frame.SchemaCode()) != "CH" {
		return nil
	}
	_, err := message.Reply(accp.Chat{Content: "Noted"})
	return err
}

func (bot) OnToolCall(call *accp.Call) (any, error) {
	if call.ToolName != "echo" {
		return nil, accp.ErrToolNotFound
	}
	return call.Arguments, nil
}

func serve(link io.ReadWriter) error {
	adapter, err := accp.NewAdapter("bot", bot{link}, accp.AdapterOptions{})
	if err != nil {
		return err
	}
	defer adapter.Close()
	if err := adapter.OnSessionStart(); err != nil {
		return err
	}
	_, err = io.Copy(adapter, link)
	return errors.Join(err, adapter.OnSessionEnd())
}

func ExampleAdapter() {
	var sent strings.Builder
	check(serve(struct {
		io.Reader
		io.Writer
	}{strings.NewReader("@a>req:tool{args:[1,2]|schema:TC|tool:echo}[mid:m1,seq:1,ts:0]\n"), &sent}))
	for frame := range strings.Lines(sent.String()) {
		fmt.Println(frame[:strings.LastIndex(frame, "[mid:")])
	}
	// Output:
	// @bot>sync:registry{hash:a6ff64|version:2}
	// @bot>done:tool{res:[1,2]|schema:TC|tool:echo}
}

func ExampleSession_Batch() {
	session, err := accp.NewSession(accp.SessionOptions{})
	check(err)
	defer session.Close()
	check(session.Batch(func(batch *accp.Session) error {
		for _, city := range []string{"Oslo", "Rome"} {
			call := accp.ToolCall{ToolName: "weather", Arguments: map[string]string{"city": city}}
			if _, err := batch.Encode(accp.NewMessage("bot", call)); err != nil {
				return err
			}
		}
		return nil
	}))
	counts, err := session.Counts()
	check(err)
	fmt.Println(counts.Messages)
	// Output: 2
}

func ExampleFold() {
	request := []byte(`{"model":"gpt-5","tools":[{"type":"function","function":{"name":"df"}}],"messages":[
		{"role":"user","content":"Is a disk full?"},
		{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"df","arguments":"{}"}}]},
		{"role":"tool","tool_call_id":"1","content":"sda 12%\nsdb 100%"}]}`)
	folded, err := accp.Fold(request, accp.FoldOptions{})
	check(err)
	// Send folded.Request, with folded.Headers.
	fmt.Println(folded.Format, folded.Report.Turns, folded.RecallName)

	// When the model calls that tool, answer from your own request.
	answer, err := accp.Recall(request, []byte(`{"query":"sdb"}`), accp.FoldOptions{})
	check(err)
	fmt.Println(strings.Contains(answer.Text, "sdb 100%"))
	// Output:
	// chat 1 accp_recall
	// true
}

func ExampleGenerated() {
	report := fleet.NewTelemetry() // the schema's defaults
	report.Device = "pump-1"
	report.TakenAt = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	report.Readings = []fleet.Reading{{Sensor: "temp", Value: 21.5}}
	frame, err := accp.Marshal(&accp.Message{AgentID: "d", Intent: accp.IntentSync, Operation: "tm", Payload: report})
	check(err)
	fmt.Printf("%s\n", frame)

	var read fleet.Telemetry
	check(accp.Unmarshal(frame, &read))
	read.Readings[0].Sensor = "temperature"
	_, err = accp.Marshal(&read)
	fmt.Println(read.State, err)
	// Output:
	// @d>sync:tm{at:2026-01-02T03:04:05Z|dev:pump-1|pos:{lat:0.0,lon:0.0}|readings:[{sensor:temp,value:21.5}]|schema:TM|sig:""}
	// idle accp: E1903: 11 bytes of text are over the bound of 8 in readings[0].sensor
}
