package accp_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"testing/iotest"

	"accp"
)

func TestNoValueIsChangedToFit(t *testing.T) {
	type quoted struct {
		Text   string  `json:"t,string"`
		Number float64 `json:"n,string"`
	}
	for words, err := range map[string]error{
		"128 does not fit int8":             errorOf(read[int8]("128")),
		"-129 does not fit int8":            errorOf(read[int8]("-129")),
		"-1 does not fit uint":              errorOf(read[uint]("-1")),
		"1.5 does not fit":                  errorOf(read[int]("1.5")),
		"1e19 does not fit":                 errorOf(read[int64]("1e19")),
		"9223372036854775808 does not fit":  errorOf(read[int64]("9223372036854775808")),
		"18446744073709551616 does not fit": errorOf(read[uint64]("18446744073709551616")),
		"1e400 does not fit float64":        errorOf(read[float64]("1e400")),
		"1e-400 does not fit float64":       errorOf(read[float64]("1e-400")),
		"1e39 does not fit float32":         errorOf(read[float32]("1e39")),
		"expected 2 items, found 3":         errorOf(read[[2]int]("[1,2,3]")),
		"expected text, found a number":     errorOf(read[string]("42")),
		"expected a number, found text":     errorOf(read[accp.Number](`"42"`)),
		"found a reference":                 errorOf(read[string]("$warm.x")),
		"expected a reference":              errorOf(read[accp.Reference](`"$warm.x"`)),
		"it would become 7":                 errorOf(read[map[int]int]("{7:1,007:2}")),
		"quoted string":                     errorOf(read[quoted](`{t:"\"\\ud800\""}`)),
		"quoted float64":                    errorOf(read[quoted](`{n:"1e-400"}`)),
		"base64":                            errorOf(read[[]byte]("not base64")),
		"expected schema CH, found TX":      errorOf(read[accp.Chat]("@a>req:op{schema:TX}")),
	} {
		fails(t, err, accp.ErrTypeMismatch, words)
	}
}

func TestIntegersStayExact(t *testing.T) {
	equal(t, must(read[[]int64]("[-9223372036854775808,9223372036854775807,-0]")), []int64{math.MinInt64, math.MaxInt64, 0})
	equal(t, must(read[uint64]("18446744073709551615")), math.MaxUint64)
	equal(t, must(read[any]("9007199254740993")), any(accp.Number("9007199254740993")))
}

func TestAnIntegerTakesANumberThatIsExactlyWhole(t *testing.T) {
	for spelling, want := range map[string]int64{
		"10.0": 10, "1e3": 1000, "1.5E+1": 15, "-1.50e2": -150, "1200e-2": 12, "0.007e3": 7, "-0.0": 0,
		"0e99999999999999999999": 0, "9007199254740993.0": 9007199254740993, "-9.223372036854775808e18": math.MinInt64,
		"0." + strings.Repeat("0", 400) + "1e401": 1,
	} {
		equal(t, must(read[int64](spelling)), want)
	}
	equal(t, must(read[[]uint64]("[1.8446744073709551615e19,-0,-0.0]")), []uint64{math.MaxUint64, 0, 0})
	for _, spelling := range []string{
		"10.5", "1e-1", "1.0000000000000000000001", "128.0", "-1.29e2", "1e99999999999999999999", "1e-99999999999999999999",
	} {
		fails(t, errorOf(read[int8](spelling)), accp.ErrTypeMismatch, "does not fit int8")
	}
	fails(t, errorOf(read[uint]("-1.0")), accp.ErrTypeMismatch)

	var loose map[string]any
	succeeds(t, json.Unmarshal([]byte(`{"Limit":10}`), &loose))
	equal(t, text(loose), "{Limit:10.0}")
	equal(t, must(read[struct{ Limit int }](text(loose))).Limit, 10)
}

func TestAnErrorSaysWhere(t *testing.T) {
	var refusal *accp.Error
	equal(t, errors.As(errorOf(read[map[string][]struct{ Price int }]("{items:[{Price:1},{Price:low}]}")), &refusal), true)
	equal(t, []any{refusal.Code, refusal.Path, refusal.Offset}, []any{accp.ErrTypeMismatch, "items[1].Price", 25})
	equal(t, errors.As(errorOf(read[any]("@a>req:op{a:1,b:2}")), &refusal), true)
	equal(t, []any{refusal.Code, refusal.Offset, refusal.Code.Name()}, []any{accp.ErrParse, 13, "PARSE_ERROR"})
}

func TestAnExactKeyWinsOverOneInAnotherCase(t *testing.T) {
	for _, data := range []string{"{ID:1,id:2}", "{id:2,ID:1}", "{id:1}"} {
		equal(t, must(read[struct{ ID int }](data)).ID, 1)
	}
}

func TestUnknownFields(t *testing.T) {
	var target struct{ A int }
	succeeds(t, accp.Unmarshal([]byte("{A:1,b:[{c:2}]}"), &target))
	strict := accp.NewCodec(accp.Options{RefusesUnknownFields: true})
	fails(t, strict.Unmarshal([]byte("{A:1,b:2}"), &target), accp.ErrTypeMismatch, `unknown field "b"`)
}

func TestTargets(t *testing.T) {
	for _, target := range []any{nil, 1, (*int)(nil), (*accp.Message)(nil), (*accp.Chunk)(nil), accp.Chat{}} {
		fails(t, accp.Unmarshal([]byte("@a>req:op{schema:CH}"), target), accp.ErrInvalidArgument)
	}
	var arguments struct{ Query string }
	call := accp.ToolCall{Arguments: &arguments}
	message := accp.Message{Payload: &call}
	succeeds(t, accp.Unmarshal([]byte("@a>req:tool{args:{query:lamp}|schema:TC|tool:search}[mid:m,seq:2,ts:3]"), &message))
	equal(t, []any{arguments.Query, call.ToolName, message.Envelope}, []any{"lamp", "search", accp.Envelope{MsgID: "m", Sequence: 2, Timestamp: 3}})

	succeeds(t, accp.Unmarshal([]byte("@b>ack:op{}"), &message))
	equal(t, message, accp.Message{AgentID: "b", Intent: accp.IntentAck, Operation: "op", Payload: &call})
}

func TestAReusedSliceKeepsNothingOld(t *testing.T) {
	items := []struct{ A, B int }{{1, 2}, {3, 4}}
	succeeds(t, accp.Unmarshal([]byte("[{A:9}]"), &items))
	equal(t, items, []struct{ A, B int }{{9, 0}})
}

func TestNothingPointsIntoTheInput(t *testing.T) {
	data := []byte("@a>req:op{k:{name:[text,1,$warm.x]}}[mid:m,seq:1,ts:0]")
	var message accp.Message
	succeeds(t, accp.Unmarshal(data, &message))
	want := string(data)
	clear(data)
	equal(t, text(message), want)
}

func TestAFileAsItIsSaved(t *testing.T) {
	for _, data := range []string{"{a:1}", "@a>req:op{a:1}"} {
		for _, saved := range []string{data + "\n", "\uFEFF" + data + "\r\n", "\r\n  " + data + " \n\n", "\uFEFF\n\uFEFF" + data} {
			var streamed map[string]int
			succeeds(t, accp.NewDecoder(iotest.OneByteReader(strings.NewReader(saved))).Decode(&streamed))
			equal(t, streamed, map[string]int{"a": 1})
			equal(t, must(read[map[string]int](saved)), map[string]int{"a": 1})
			equal(t, must(accp.ToJSON([]byte(saved))), must(accp.ToJSON([]byte(data))))
		}
		fails(t, errorOf(read[any](data+"\n"+data)), accp.ErrParse)
	}
	fails(t, errorOf(read[any]("")), accp.ErrParse)
}
