package accp_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"accp"
)

// agrees reports whether the quick writer took the value, and fails if the library would not have written the same.
func agrees(t *testing.T, codec *accp.Codec, v any) bool {
	t.Helper()
	quick := accp.MarshalQuickly(codec, v)
	if quick == nil {
		return false
	}
	if plain, err := accp.MarshalByLibrary(codec, v); err != nil || string(quick) != string(plain) {
		t.Fatalf("%#v\nquick %s\nplain %s %v", v, quick, plain, err)
	}
	return true
}

func TestTheQuickWriterAgreesOnGeneratedMessages(t *testing.T) {
	codec := codecWith(accp.Schema{Code: "X", Fields: []accp.Field{
		{Name: "a b", Abbrev: "z", Default: "@a>req:op{}"}, {Name: "é", Default: 0}, {Name: "1", Abbrev: "F1", Default: false},
		{Name: "role", Default: []int{}}, {Name: "data", Default: "@a"}, {Name: "status", Default: ""},
	}})
	taken, count := 0, cases(6000)
	for seed := range uint64(count) {
		g := generator{rand.New(rand.NewPCG(seed, 2))}
		typ := g.structType(2)
		for range 3 {
			value := g.value(typ)
			id := func() string { return pick(g, "m1", "49679033", "a/b", "", "", g.text()) }
			message := accp.Message{
				AgentID: pick(g, "a", "a", "a", id()), Intent: pick(g, accp.IntentReq, accp.IntentCancel), Operation: "op",
				SchemaCode: pick(g, "", "X", "X", "CH", "TC"), Payload: pick(g, value.Interface(), value.Addr().Interface()),
				Envelope: pick(g, accp.Envelope{}, accp.Envelope{
					MsgID: id(), Sequence: g.Uint64(), CorrelationID: id(), CausationID: id(), SessionID: id(), TimeToLive: g.Uint64N(2),
				}),
			}
			if agrees(t, codec, &message) {
				taken++
			}
			agrees(t, nil, message)
			agrees(t, nil, map[string]any{g.text(): []any{message.Payload, g.text()}, g.text(): map[string]string{g.text(): g.text()}})
			agrees(t, nil, g.value(g.typ(1)).Interface())
		}
	}
	equal(t, taken > count/2, true)
}

func TestTheQuickWriterAgreesOnEveryShortText(t *testing.T) {
	var extend func(prefix string, alphabet string, length int)
	extend = func(prefix string, alphabet string, length int) {
		agrees(t, nil, prefix)
		agrees(t, nil, []accp.Number{accp.Number(prefix)})
		agrees(t, nil, map[string]string{prefix: prefix})
		agrees(t, nil, &accp.Message{AgentID: prefix, Intent: accp.IntentReq, Operation: "op", Payload: struct{}{}})
		for index := 0; index < len(alphabet) && length > 0; index++ {
			extend(prefix+alphabet[index:index+1], alphabet, length-1)
		}
	}
	everyByte := make([]byte, 256)
	for char := range everyByte {
		everyByte[char] = byte(char)
	}
	extend("", string(everyByte), 2)
	extend("", "01.eE+- ", min(5, cases(30)))
	for _, awkward := range awkwardTexts {
		extend(awkward, "\xe2\x80\xa8a", 3)
	}
}

func TestTheQuickWriterAgreesOnNumbers(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 3))}
	both := func(number float64) {
		t.Helper()
		narrow := float32(number)
		for _, v := range []any{
			number, -math.Nextafter(number, 0), math.Nextafter(number, math.MaxFloat64),
			-narrow, math.Nextafter32(narrow, 0), math.Nextafter32(narrow, math.MaxFloat32),
		} {
			if !agrees(t, nil, v) && errorOf(accp.Marshal(v)) == nil {
				t.Fatalf("%v was declined", v)
			}
		}
	}
	for exponent := -1074; exponent <= 1023; exponent++ {
		both(math.Ldexp(1, exponent))
		both(math.Pow10(exponent / 3))
	}
	for range cases(40_000) {
		whole := g.Uint64() >> g.UintN(64)
		equal(t, agrees(t, nil, &struct{ A, B, C any }{whole, int64(whole), -int64(whole)}), true)
		both(math.Float64frombits(g.Uint64()))
		both(float64(math.Float32frombits(g.Uint32())))
		both(float64(whole) / math.Pow10(g.IntN(12)))
		// Few bits make the cases in which two shortest spellings are equally near.
		both(math.Ldexp(float64(whole), g.IntN(40)-30))
	}
}

func TestTheQuickWriterAgreesOnTheCorpus(t *testing.T) {
	for _, path := range corpus(t) {
		all, taken := lines(path), 0
		all = all[:cases(len(all))]
		for _, line := range all {
			if agrees(t, nil, parsed(line)) {
				taken++
			}
		}
		equal(t, taken > len(all)*9/10, true)
	}
}

func TestTheQuickWriterLeavesLimitsAndMethodsToTheLibrary(t *testing.T) {
	wide := make([]reflect.StructField, 1025)
	for index := range wide {
		wide[index] = reflect.StructField{Name: "F" + text(index), Type: reflect.TypeFor[int]()}
	}
	fails(t, errorOf(accp.Marshal(request(reflect.New(reflect.StructOf(wide)).Interface()))), accp.ErrLimitExceeded)
	equal(t, agrees(t, nil, []celsius{1}), false)
	equal(t, agrees(t, compact, []int{1}), false)
}
