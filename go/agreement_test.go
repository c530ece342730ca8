package accp_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"accp"
)

var awkwardTexts = []string{
	"", " ", "~", "true", "false", "null", "007", "1e5", "-", "+1", ".5", "5.", "$warm.x", "$5", "@a>req:op{}", "\n@x", "a,b",
	"a|b", "{", "]", ":", `"`, `\`, "\r\n", "\t", "\x00", "\x1f", "\x7f", "\u0085", "\u2028", "\u2029", "\uFEFF", "\u00a0",
	"é", "日本", "😀", "d", "data", "schema", "tool", "plain words", "e", "1",
}

func cases(count int) int {
	if testing.Short() {
		return count / 10
	}
	return count
}

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) text() string {
	var parts []string
	for range 1 + g.IntN(2)*g.IntN(5) {
		parts = append(parts, pick(g, awkwardTexts...))
	}
	return strings.Join(parts, "")
}

func (g generator) typ(depth int) reflect.Type {
	if depth == 0 || g.IntN(2) == 0 {
		return reflect.TypeOf(pick[any](g, "", "", false, 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0),
			uint32(0), uint64(0), float32(0), 0.0, []byte{}, time.Time{}, netip.Addr{}, new(big.Int)))
	}
	switch g.IntN(6) {
	case 0:
		return reflect.SliceOf(g.typ(depth - 1))
	case 1:
		return reflect.ArrayOf(g.IntN(3), g.typ(depth-1))
	case 2:
		return reflect.PointerTo(g.typ(depth - 1))
	case 3:
		return reflect.MapOf(reflect.TypeOf(pick[any](g, "", "", int16(0), uint64(0), netip.Addr{})), g.typ(depth-1))
	}
	return g.structType(depth)
}

func (g generator) structType(depth int) reflect.Type {
	var fields []reflect.StructField
	names := []string{"", "data", "d", "schema", "priority", "tool_name", "a b", "a:b", "é", "1", "role", "status", "-"}
	for index, name := range g.Perm(len(names))[:g.IntN(7)] {
		tag := fmt.Sprintf(`json:"%s%s"`, names[name], pick(g, "", "", ",omitempty", ",omitzero", ",string", ",omitempty,string"))
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", index), Type: g.typ(depth - 1), Tag: reflect.StructTag(tag)})
	}
	return reflect.StructOf(fields)
}

func (g generator) value(typ reflect.Type) reflect.Value {
	value := reflect.New(typ).Elem()
	if g.IntN(6) == 0 {
		return value
	}
	switch target := value.Addr().Interface().(type) {
	case *time.Time:
		*target = time.Unix(g.Int64N(1<<33), g.Int64N(1e9)).UTC()
		return value
	case *netip.Addr:
		*target = netip.AddrFrom4([4]byte{10, 0, 0, byte(g.Uint32())})
		return value
	case **big.Int:
		*target = new(big.Int).Lsh(big.NewInt(1+g.Int64N(1e9)), g.UintN(100))
		return value
	}
	switch kind := typ.Kind(); {
	case kind == reflect.String:
		value.SetString(g.text())
	case kind == reflect.Bool:
		value.SetBool(true)
	case value.CanInt():
		value.SetInt(pick(g, math.MinInt64, math.MaxInt64, int64(g.Uint64())>>g.UintN(64)))
	case value.CanUint():
		value.SetUint(pick(g, math.MaxUint64, g.Uint64()>>g.UintN(64)))
	case value.CanFloat():
		number := pick(g, math.Float64frombits(g.Uint64()), float64(math.Float32frombits(g.Uint32())),
			float64(g.IntN(1e6))/100, math.Pow10(g.IntN(50)-25))
		if !math.IsNaN(number) && !math.IsInf(number, 0) && !value.OverflowFloat(number) {
			value.SetFloat(number)
		}
	case kind == reflect.Pointer:
		value.Set(g.value(typ.Elem()).Addr())
	case kind == reflect.Map:
		value.Set(reflect.MakeMap(typ))
		for range g.IntN(4) {
			value.SetMapIndex(g.value(typ.Key()), g.value(typ.Elem()))
		}
	case kind == reflect.Struct:
		for index := range typ.NumField() {
			value.Field(index).Set(g.value(typ.Field(index).Type))
		}
	default:
		if length := g.IntN(5); kind == reflect.Slice {
			value.Set(reflect.MakeSlice(typ, length, length))
		}
		for index := range value.Len() {
			value.Index(index).Set(g.value(typ.Elem()))
		}
	}
	return value
}

// Each library must read what the other wrote as it reads its own text.
func TestAgreesWithEncodingJSON(t *testing.T) {
	for seed := range uint64(cases(4000)) {
		g := generator{rand.New(rand.NewPCG(seed, 1))}
		typ := g.structType(3)
		source := g.value(typ).Addr().Interface()
		theirs := must(json.Marshal(source))
		readBack := func(unmarshal func([]byte, any) error, data []byte) string {
			target := reflect.New(typ).Interface()
			if err := unmarshal(data, target); err != nil {
				t.Fatalf("seed %d: %v: %s", seed, err, data)
			}
			return string(must(json.Marshal(target)))
		}
		want := readBack(json.Unmarshal, theirs)
		for _, codec := range []*accp.Codec{nil, compact} {
			value, frame := must(codec.Marshal(source)), must(codec.Marshal(request(source)))
			equal(t, readBack(accp.Unmarshal, value), want)
			equal(t, readBack(accp.Unmarshal, frame), want)
			equal(t, readBack(json.Unmarshal, must(accp.ToJSON(value))), want)
			equal(t, readBack(accp.Unmarshal, must(codec.ValueFromJSON(theirs))), want)
			equal(t, string(must(codec.FromJSON(must(accp.ToJSON(frame))))), string(frame))
		}
	}
}

type Base struct {
	ID     int
	Shadow string
	Twice  int
}

type Extra struct {
	Twice int
	Note  string `json:"note"`
}

type hidden struct{ Visible int }

type Embedding struct {
	Base
	*Extra
	hidden
	Shadow  bool
	Named   Base `json:"named"`
	Skipped int  `json:"-"`
	private int
}

func TestEmbeddingAgreesWithEncodingJSON(t *testing.T) {
	for _, extra := range []*Extra{nil, {1, "n"}} {
		source := Embedding{Base{1, "s", 2}, extra, hidden{3}, true, Base{ID: 4}, 5, 6}
		theirs := must(json.Marshal(source))
		equal(t, must(read[any](text(source))), parsed(theirs))
		var want Embedding
		succeeds(t, json.Unmarshal(theirs, &want))
		equal(t, must(read[Embedding](text(source))), want)
	}
}

func TestDamagedInputGivesAnErrorOrTheLibrarysValue(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(7, 7))}
	for range cases(3000) {
		typ := g.structType(3)
		frame := must(compact.Marshal(request(g.value(typ).Interface())))
		frame[g.IntN(len(frame))] = pick(g, []byte("{}[]|,:\"\\\n~1@ \xff")...)
		want, refusal := accp.ToJSON(frame)
		var view accp.View
		equal(t, view.Decode(frame) == nil, refusal == nil)
		if err := view.Unmarshal(reflect.New(typ).Interface()); refusal != nil {
			fails(t, err, accp.ErrTypeMismatch)
		} else if view.IsFrame() {
			equal(t, parsed(must(json.Marshal(view.Root()))), parsed(want).(map[string]any)["payload"])
		}
	}
}
