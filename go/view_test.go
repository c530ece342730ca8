package accp_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"accp"
)

const shop = "@shop>done:tool{res:[{id,name}\n1,Desk lamp\n2,\"Shelf, \\\"oak\\\"\"]|schema:TC|tool:search}[mid:m2,seq:1,ts:5,cid:m1,ttl:0]"

func TestViewReadsTablesEscapesAndDefaults(t *testing.T) {
	view := viewOf(shop)
	equal(t, []string{string(view.AgentID()), string(view.Intent()), string(view.Operation()), string(view.SchemaCode())},
		[]string{"shop", "done", "tool", "TC"})
	equal(t, view.Envelope(), accp.Envelope{MsgID: "m2", Sequence: 1, Timestamp: 5, CorrelationID: "m1"})
	rows := view.Root().Get("result")
	equal(t, rows.Len(), 2)
	equal(t, must(rows.Index(1).Get("name").Text()), `Shelf, "oak"`)
	equal(t, must(rows.Index(0).Get("id").Int64()), 1)
	equal(t, string(view.Root().Get("status").Bytes()), "ok")
	fails(t, errorOf(rows.Index(2).Get("name").Index(0).Text()), accp.ErrTypeMismatch, "found nothing")
	contains(t, text(view), ",ttl:0]")
	equal(t, must(viewOf("{k:1,k:2}").Root().Get("k").Int64()), 2)
}

func TestALoopCanRefuseAnotherKindAndNamesItsField(t *testing.T) {
	root := viewOf("@a>req:op{tags:urgent|list:[1,x]|stock:{desk:0}}").Root()
	fails(t, errorOf(root.Get("tags").Array()), accp.ErrTypeMismatch, `expected an array, found text in "tags"`)
	fails(t, errorOf(root.Get("list").Map()), accp.ErrTypeMismatch, `expected a map, found an array in "list"`)
	fails(t, errorOf(root.Get("absent").Array()), accp.ErrTypeMismatch, "found nothing")
	fails(t, errorOf(root.Get("stock").Get("desk").Text()), accp.ErrTypeMismatch, `in "desk"`)
	equal(t, errorOf(root.Array()).Error(), "accp: E1903: expected an array, found a map")
	var seen []string
	for _, item := range must(root.Get("list").Array()) {
		seen = append(seen, string(item.Bytes()))
	}
	for key := range must(root.Get("stock").Map()) {
		seen = append(seen, string(key))
	}
	equal(t, seen, []string{"1", "x", "desk"})
}

func TestAValueOfAnEarlierMessageIsMissing(t *testing.T) {
	view := viewOf("[1,2,3]")
	first := view.Root().Index(0)
	succeeds(t, view.Decode([]byte("[4]")))
	equal(t, first.Kind(), accp.KindMissing)
	fails(t, view.Decode([]byte("[")), accp.ErrParse)
	equal(t, view.Root().Kind(), accp.KindMissing)
}

func TestAViewDecodesAStringOfItsOwn(t *testing.T) {
	inner := []string{"one\ntwo \"2\"", "three\tfour", strings.Repeat("\\", 20)}
	view := viewOf(text([]string{text(map[string][]string{"": inner})}))
	succeeds(t, view.Decode(view.Root().Index(0).Bytes()))
	equal(t, text(view), text(map[string][]string{"": inner}))
}

func TestHotPathsAllocateNothing(t *testing.T) {
	if isRaceBuild {
		t.Skip("the race detector empties pools")
	}
	type row struct {
		ID    uint64   `json:"id"`
		Name  string   `json:"name,omitempty"`
		Price float64  `json:"price"`
		Tags  []string `json:"tags"`
		Extra any      `json:"extra"`
	}
	rows := []row{{1, "Desk lamp", 19.5, []string{"a,b"}, map[string]any{"k": 1}}, {ID: 2}}
	message := accp.NewMessage("shop", accp.ToolResult{ToolName: "search", Result: &rows})
	message.Envelope = accp.Envelope{MsgID: "m", Sequence: 1}
	var view accp.View
	data, out, sum := []byte(shop), make([]byte, 0, 512), int64(0)
	encoder, decoder := accp.NewEncoder(io.Discard), accp.NewDecoder(bytes.NewReader(bytes.Repeat([]byte(shop+"\n"), 200)))
	for name, work := range map[string]func(){
		"view": func() {
			succeeds(t, view.Decode(data))
			for _, item := range view.Root().Get("result").Items() {
				sum += must(item.Get("id").Int64()) + int64(len(item.Get("name").Bytes()))
			}
		},
		"append":  func() { out = must(accp.Append(out[:0], message)) },
		"compact": func() { out = must(compact.Append(out[:0], message)) },
		"encoder": func() { succeeds(t, encoder.Encode(message)) },
		"decoder": func() { must(decoder.Next()) },
	} {
		if count := testing.AllocsPerRun(100, work); count != 0 {
			t.Errorf("%s allocates %v times", name, count)
		}
	}
	equal(t, sum, 101*24)
}
