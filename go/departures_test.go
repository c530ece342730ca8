package accp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"accp"
)

// The tables of departures in docs/go.md, on both libraries. Other tests have the rows that are not here.

type unexported struct{ A int }

type pointerKey struct{}

func (*pointerKey) MarshalText() ([]byte, error) { return []byte("k"), nil }

const refused = "an error"

func outcome(value any, err error) string {
	if err != nil {
		return refused
	}
	return fmt.Sprint(value)
}

// reads gives what encoding/json and this package make of the JSON, each in a target that start returns.
func reads[T any](start func() T, data string) [2]string {
	theirs, ours := start(), start()
	theirErr := json.Unmarshal([]byte(data), &theirs)
	value, err := accp.ValueFromJSON([]byte(data))
	if err == nil {
		err = accp.Unmarshal(value, &ours)
	}
	return [2]string{outcome(theirs, theirErr), outcome(ours, err)}
}

func zero[T any]() (value T) { return value }

func writes(v any) [2]string {
	theirs, theirErr := json.Marshal(v)
	ours, err := accp.Marshal(v)
	if err == nil {
		ours, err = accp.ToJSON(ours)
	}
	return [2]string{outcome(string(theirs), theirErr), outcome(string(ours), err)}
}

func TestTheDeparturesFromEncodingJSONAreAsTheManualSays(t *testing.T) {
	type pair struct{ B, A int }
	type quoted struct {
		N float64 `json:",string"`
	}
	type oddKey struct {
		A int `json:"it's"`
	}
	used := func() []pair { return []pair{{1, 2}} }
	for _, row := range []struct {
		got          [2]string
		theirs, ours string
	}{
		{reads(zero[any], "9007199254740993"), "9.007199254740992e+15", "9007199254740993"},
		{reads(zero[string], `"\ud800"`), "\uFFFD", refused},
		{reads(zero[float64], "1e-400"), "0", refused},
		{reads(zero[[2]int], "[1]"), "[1 0]", refused},
		{reads(zero[[2]int], "[1,2,3]"), "[1 2]", refused},
		{reads(zero[map[int]int], `{"+7":1}`), "map[7:1]", refused},
		{reads(zero[json.Number], `"42"`), "42", refused},
		{reads(zero[pair], `{"A":1,"a":2}`), "{0 2}", "{0 1}"},
		{reads(used, `[{"A":9}]`), "[{1 9}]", "[{0 9}]"},
		{reads(zero[int], "10.0"), refused, "10"},
		{reads(zero[uint], "-0"), refused, "0"},
		{writes(map[lowerKey]int{{"A"}: 1, {"a"}: 1}), `{"a":1,"a":1}`, refused},
		{writes(pair{}), `{"B":0,"A":0}`, `{"A":0,"B":0}`},
		{writes([]any{10.0, quoted{10}}), `[10,{"N":"10"}]`, `[10.0,{"N":"10.0"}]`},
		{writes(oddKey{}), `{"A":0}`, `{"it's":0}`},
		{writes(map[*pointerKey]int{{}: 1}), `{"k":1}`, refused},
		{writes("<&>\u2028"), `"\u003c\u0026\u003e\u2028"`, "\"<&>\u2028\""},
		{writes([]any{[]int(nil), map[string]int(nil)}), "[null,null]", "[null,null]"},
	} {
		equal(t, row.got, [2]string{row.theirs, row.ours})
	}

	var theirs, ours struct {
		*unexported
		Wrong, Last int
	}
	contains(t, json.Unmarshal([]byte(`{"A":1,"Wrong":"x","Last":2}`), &theirs).Error(), "unexported")
	fails(t, accp.Unmarshal([]byte("{A:1,Wrong:x,Last:2}"), &ours), accp.ErrTypeMismatch, "Wrong")
	equal(t, []int{theirs.Last, ours.Last, ours.A}, []int{2, 0, 1})

	deep := strings.Repeat("[", 129) + strings.Repeat("]", 129)
	equal(t, reads(zero[any], deep), [2]string{deep, refused})
}
