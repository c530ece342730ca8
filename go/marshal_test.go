package accp_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"accp"
)

func TestTags(t *testing.T) {
	type tagged struct {
		Both     int `accp:"own" json:"other"`
		JSONOnly int `json:"j"`
		Options  int `accp:",omitempty" json:"kept_name"`
		Hidden   int `accp:"-" json:"hidden"`
		Shown    int `accp:"shown" json:"-"`
		Untagged int
	}
	equal(t, text(tagged{1, 2, 3, 4, 5, 6}), "{Untagged:6,j:2,kept_name:3,own:1,shown:5}")
	equal(t, must(read[tagged](text(tagged{1, 2, 3, 4, 5, 6}))), tagged{1, 2, 3, 0, 5, 6})
}

func TestTwoFieldsWithOneKeyAreRefused(t *testing.T) {
	type clash struct {
		A int `accp:"k"`
		B int `accp:"k"`
	}
	fails(t, errorOf(accp.Marshal(clash{})), accp.ErrTypeMismatch, "A and B", `"k"`)
	fails(t, errorOf(read[clash]("{k:1}")), accp.ErrTypeMismatch, "A and B")
}

func TestNumbersAreSpelledExactly(t *testing.T) {
	numbers := []any{
		int64(math.MinInt64), uint64(math.MaxUint64), 100.0, 1e21, 1.5e-7, 1e-5, 1e15, 1e16, math.Copysign(0, -1),
		float32(0.1), float32(1e-6), float32(1e13), accp.Number("142.50"),
	}
	equal(t, text(numbers), "[-9223372036854775808,18446744073709551615,100.0,1e21,1.5e-7,0.00001,1000000000000000.0,1e16,-0.0,"+
		"0.1,0.000001,1e13,142.50]")
}

type lowerKey struct{ name string }

func (k lowerKey) MarshalText() ([]byte, error) { return []byte(strings.ToLower(k.name)), nil }

func TestWhatCannotBeWrittenIsRefusedWithItsPath(t *testing.T) {
	type quoted struct {
		Text string `json:",string"`
	}
	for _, bad := range []any{
		math.NaN(), float32(math.Inf(1)), "caf\xe9", accp.Number("1,2"), json.RawMessage(`{"a":`), json.RawMessage("\"\xff\""),
		make(chan int), complex(1, 2), quoted{"\xff"}, map[string]int{"\xff": 1}, map[lowerKey]int{{"A"}: 1, {"a"}: 2},
		map[float64]int{1: 1}, accp.Value{},
	} {
		out, err := accp.Append([]byte("kept"), request(map[string]any{"items": []any{1, map[string]any{"price": bad}}}))
		var refusal *accp.Error
		if !errors.As(err, &refusal) || !strings.HasPrefix(refusal.Path, "items[1].price") || refusal.Code == 0 {
			t.Errorf("%#v gave %v", bad, err)
		}
		equal(t, string(out), "kept")
	}
}

func TestBadFramesAreRefused(t *testing.T) {
	change := func(edit func(*accp.Message)) error {
		message := request(struct{ A int }{})
		edit(message)
		return errorOf(accp.Marshal(message))
	}
	fails(t, change(func(m *accp.Message) { m.Intent = "shout" }), accp.ErrInvalidIntent, "shout")
	fails(t, change(func(m *accp.Message) { m.SchemaCode = "ZZ" }), accp.ErrUnknownSchema, "ZZ")
	fails(t, change(func(m *accp.Message) { m.Payload = []int{1} }), accp.ErrTypeMismatch)
	contains(t, change(func(m *accp.Message) { m.AgentID = "" }).Error(), "agent_id")
	contains(t, change(func(m *accp.Message) { m.Envelope.CorrelationID = "c" }).Error(), "msg_id")
	equal(t, text(request(nil)), "@a>req:op{}")
}

type list struct{ Next *list }

func TestCyclesAndDepthAreRefused(t *testing.T) {
	ring, fields, items := &list{}, map[string]any{}, []any{nil}
	ring.Next, fields["f"], items[0] = ring, fields, items
	var deep *list
	for range 128 {
		deep = &list{deep}
	}
	equal(t, must(read[*list](text(deep))), deep)
	for _, bad := range []any{ring, fields, items, list{deep}, request(list{deep})} {
		fails(t, errorOf(accp.Marshal(bad)), accp.ErrLimitExceeded)
	}
}

func TestTextIsNeverAReference(t *testing.T) {
	both := []any{"$warm.x", accp.Reference("$warm.x")}
	equal(t, text(both), `["$warm.x",$warm.x]`)
	equal(t, must(read[[]any](text(both))), both)
	if _, err := accp.Marshal(accp.Reference("a|b")); err == nil {
		t.Fatal("a malformed reference was written")
	}
	equal(t, string(must(accp.ValueFromJSON([]byte(`"$warm.x"`)))), `"$warm.x"`)
	equal(t, string(must(accp.NewCodec(accp.Options{ReadsJSONReferences: true}).ValueFromJSON([]byte(`"$warm.x"`)))), `$warm.x`)
}

func TestAnOmittedZeroDoesNotComeBackAsTheDefault(t *testing.T) {
	type job struct {
		Retries int   `json:"retries,omitempty"`
		Notify  bool  `json:"notify,omitzero"`
		Limit   *int  `json:"limit,omitempty"`
		Other   int   `json:"other,omitempty"`
		Jobs    []job `json:"jobs,omitempty"`
	}
	codec := codecWith(accp.Schema{Code: "JB", Fields: []accp.Field{
		{Name: "retries", Default: 3}, {Name: "notify", Default: true}, {Name: "limit", Default: 9},
	}})
	message := request(&job{Jobs: []job{{}}})
	message.SchemaCode = "JB"
	equal(t, string(must(codec.Marshal(message))), "@a>req:op{jobs:[{}]|notify:false|retries:0|schema:JB}")
}

type amplifier struct {
	On    bool    `json:"on,omitempty" accp:"ignored"`
	Gain  float64 `json:"gain,omitempty"`
	Label string  `json:"label,omitzero"`
	Steps int     `json:"steps,omitempty,string"`
	Limit *int    `json:"limit,omitempty"`
	Note  string  `json:"note,omitempty"`
}

func (a amplifier) MarshalJSON() ([]byte, error) {
	type plain amplifier
	return json.MarshalIndent(plain(a), " ", " ")
}

// A timer's method copies its fields into another struct, one of them as another type.
type timer struct {
	On    bool
	Label time.Duration
}

func (t *timer) MarshalJSON() ([]byte, error) {
	var wire struct {
		On    bool   `json:"on,omitempty"`
		Label string `json:"label,omitempty"`
	}
	wire.On = t.On
	if t.Label > 0 {
		wire.Label = t.Label.String()
	}
	return json.Marshal(wire)
}

func TestAZeroThatMarshalJSONOmitsDoesNotComeBackAsTheDefault(t *testing.T) {
	codec := codecWith(accp.Schema{Code: "AM", Fields: []accp.Field{
		{Name: "on", Default: true}, {Name: "gain", Default: 1.5}, {Name: "label", Default: "main"},
		{Name: "steps", Default: "4"}, {Name: "limit", Default: 9},
	}})
	frame := func(payload any) []byte {
		message := request(payload)
		message.SchemaCode = "AM"
		return must(codec.Marshal(message))
	}
	nine := 9
	for _, sent := range []amplifier{{}, {On: true}, {Gain: 1.5, Note: "n"}, {true, 2, "l", 3, &nine, "n"}} {
		var received json.RawMessage
		succeeds(t, codec.Unmarshal(frame(sent), &received))
		var got amplifier
		succeeds(t, json.Unmarshal(received, &got))
		sent.Limit = &nine
		equal(t, got, sent)
	}
	equal(t, string(frame(&amplifier{})), `@a>req:op{gain:0|label:""|on:false|schema:AM|steps:"0"}`)
	equal(t, string(frame(timer{})), "@a>req:op{on:false|schema:AM}")
	equal(t, string(frame(map[string]any{"inner": amplifier{}})), "@a>req:op{inner:{}|schema:AM}")
	equal(t, text(request(amplifier{})), "@a>req:op{}")
}

type celsius float64

func (c celsius) MarshalACCP() (any, error) {
	if c < -273.15 {
		return nil, errTooCold
	}
	return map[string]float64{"c": float64(c)}, nil
}

func (c *celsius) UnmarshalACCP(value accp.Value) error {
	return value.Get("c").Unmarshal((*float64)(c))
}

var errTooCold = errors.New("too cold")

func TestOwnMethods(t *testing.T) {
	equal(t, text([]celsius{21.5}), "[{c:21.5}]")
	equal(t, must(read[[]celsius]("[{c:21.5}]")), []celsius{21.5})
	fails(t, errorOf(accp.Marshal([]celsius{-300})), errTooCold, "[0]")
	fails(t, errorOf(read[[]celsius]("[{f:70}]")), accp.ErrTypeMismatch, "[0]")
}

func TestAViewInsideAValueIsItsRoot(t *testing.T) {
	equal(t, text(struct{ Inner *accp.View }{viewOf("[1,$warm.x]")}), "{Inner:[1,$warm.x]}")
	fails(t, errorOf(read[accp.View]("{}")), accp.ErrTypeMismatch)
}

func TestLimits(t *testing.T) {
	for _, options := range []accp.Options{{MaxDepth: 1}, {MaxFields: 1}, {MaxSize: 12}} {
		message := request(struct{ A, B []int }{[]int{1}, []int{2}})
		codec := accp.NewCodec(options)
		fails(t, errorOf(codec.Marshal(message)), accp.ErrLimitExceeded)
		fails(t, codec.Unmarshal([]byte(text(message)), new(any)), accp.ErrLimitExceeded)
	}
	fails(t, errorOf(accp.NewCodec(accp.Options{Form: 9}).Marshal(1)), accp.ErrInvalidArgument)
}
