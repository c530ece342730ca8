package accp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"accp"
)

type object = map[string]any

const stockTurns = 40

// stockTaking is a conversation with a model that binds its thinking. Each turn gets a table, from the tool
// stock or else from the user.
func stockTaking(hasTools bool) []byte {
	messages := []object{{"role": "user", "content": "Count the stock."}}
	for turn := range stockTurns {
		var rows []object
		for row := range 60 {
			rows = append(rows, object{"item": fmt.Sprintf("lamp-%d-%d", turn, row), "left": row})
		}
		reply := object{"type": "text", "text": "More."}
		var result any = string(must(json.Marshal(rows)))
		if id := fmt.Sprint("t", turn); hasTools {
			reply = object{"type": "tool_use", "id": id, "name": "stock", "input": object{}}
			result = []object{{"type": "tool_result", "tool_use_id": id, "content": result}}
		}
		thinking := object{"type": "thinking", "thinking": "Go on.", "signature": "s"}
		messages = append(messages, object{"role": "assistant", "content": []object{thinking, reply}})
		messages = append(messages, object{"role": "user", "content": result})
	}
	body := object{"model": "claude-opus-5-5", "max_tokens": 9, "messages": messages}
	if hasTools {
		body["tools"] = []object{{"name": "stock", "input_schema": object{}}}
	}
	return must(json.Marshal(body))
}

// eager has prices at which a checkpoint always pays.
func eager() accp.FoldOptions {
	read, write := 1.0, 0.0
	return accp.FoldOptions{ReadPrice: &read, WritePrice: &write, RecallName: "look_back"}
}

func TestOldTurnsLeaveAndComeBack(t *testing.T) {
	request := stockTaking(true)
	folded := must(accp.Fold(request, eager()))
	report := folded.Report
	equal(t, []any{folded.Format.String(), folded.RecallName, report.Turns}, []any{"anthropic", "look_back", stockTurns})
	equal(t, []any{len(folded.Headers), folded.Headers[0].Name, folded.Headers[0].Value != ""}, []any{1, "anthropic-beta", true})
	equal(t, []any{report.ReadPrice, report.WritePrice, report.IsOverBudget}, []any{1.0, 0.0, false})
	if min(report.FoldedTurns, report.Checkpoints, report.TurnsWithoutReasoning, report.TokensBefore-report.TokensAfter) <= 0 {
		t.Fatalf("%+v", report)
	}
	equal(t, strings.Contains(string(folded.Request), "lamp-0-15"), false)
	contains(t, string(folded.Request), string(must(accp.RecallTool(accp.FormatAnthropic, "look_back"))))

	var running sync.WaitGroup
	for turn := range 4 {
		running.Add(1)
		go func() {
			defer running.Done()
			item := fmt.Sprintf("lamp-%d-15", turn)
			answer, err := accp.Recall(request, must(json.Marshal(object{"query": item})), eager())
			if err != nil || answer.IsError || !strings.Contains(answer.Text, "$cold.") || !json.Valid(answer.Content) {
				t.Errorf("got %+v and %v", answer, err)
			}
		}()
	}
	running.Wait()
	equal(t, must(accp.Recall(request, nil, eager())).IsError, true)
}

func TestEachFoldOptionArrives(t *testing.T) {
	fold := func(hasTools bool, change func(*accp.FoldOptions)) accp.Folded {
		options := eager()
		change(&options)
		return must(accp.Fold(stockTaking(hasTools), options))
	}
	unchanged := func(*accp.FoldOptions) {}
	const asJSON = `lamp-39-15\"`
	equal(t, strings.Contains(string(fold(true, unchanged).Request), asJSON), false)
	contains(t, string(fold(true, func(o *accp.FoldOptions) { o.ExactTools = []string{"", "stock"} }).Request), asJSON)
	equal(t, fold(true, func(o *accp.FoldOptions) { o.KeepTurns = stockTurns }).Report.FoldedTurns, 0)
	equal(t, fold(true, func(o *accp.FoldOptions) { o.KeepTools = []string{"stock"} }).Report.FoldedTurns, 0)
	equal(t, fold(true, func(o *accp.FoldOptions) { o.Budget = 1 }).Report.IsOverBudget, true)
	equal(t, fold(true, func(o *accp.FoldOptions) { o.ReadPrice = nil }).Report.ReadPrice, 0.05)
	asResults := fold(false, func(o *accp.FoldOptions) { o.UserResults = true })
	equal(t, asResults.Report.TokensAfter < fold(false, unchanged).Report.TokensAfter, true)

	plain := []byte(`{"model":"m", "messages":[{"role":"user","content":"Hi"}]}`)
	for _, format := range []accp.Format{accp.FormatChat, accp.FormatAnthropic} {
		folded := must(accp.Fold(plain, accp.FoldOptions{Format: format}))
		equal(t, folded, accp.Folded{Request: plain, Format: format, Report: folded.Report})
	}
}

func TestWhatCannotBeFoldedIsRefusedWithItsCause(t *testing.T) {
	fold := func(request string, options accp.FoldOptions) error {
		return errorOf(accp.Fold([]byte(request), options))
	}
	fails(t, fold("{\n]", accp.FoldOptions{}), accp.ErrParse, "line 2")
	fails(t, fold(`{"messages":[7]}`, accp.FoldOptions{}), accp.ErrTypeMismatch, "messages[0]")
	fails(t, errorOf(accp.Fold(make([]byte, 64<<20+1), accp.FoldOptions{})), accp.ErrLimitExceeded, "64 MiB")
	fails(t, fold(`{"messages":[]}`, accp.FoldOptions{RecallName: "a b"}), accp.ErrInvalidArgument, "name")
	fails(t, errorOf(accp.Recall(nil, nil, accp.FoldOptions{})), accp.ErrParse)
	fails(t, errorOf(accp.RecallTool(accp.FormatAuto, "")), accp.ErrInvalidArgument, "format")
}
