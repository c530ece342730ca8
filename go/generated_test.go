package accp_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"accp"
	"accp/internal/fleet"
	"accp/typed"
)

// byLibrary has a limit of its own, which keeps it off the paths that stay in Go.
var byLibrary = accp.NewCodec(accp.Options{MaxDepth: 128})

func pointerTo[T any](value T) *T { return &value }

const (
	telemetryFrame = `@d>sync:tm{at:2026-01-02T03:04:05.5Z|dev:"é,\n"|interval_s:30|pos:{lat:1.5,lon:-2.0}|` +
		`readings:[{sensor:t,value:21.5},{quality:9,sensor:"",value:1e-7}]|schema:TM|sig:"1234"|state:fault}` +
		`[mid:m1,seq:2,ts:3,cid:c,aid:a,sid:s,ttl:4]`
	mixtureFrame = `@d>sync:tm{commands:[stop,{move_to:{lat:0.0,lon:1e21}}]|extra:{a:[1.50,"]",$warm.x]}|is_on:false|` +
		`limits:{"a:":~,b:18446744073709551615}|price:9.50|schema:MX|serial:18446744073709551616|"src":-128}`
)

func someTelemetry() *fleet.Telemetry {
	return &fleet.Telemetry{
		Device: "é,\n", TakenAt: time.Date(2026, 1, 2, 3, 4, 5, 5e8, time.UTC), State: fleet.StateFault,
		Position: fleet.Position{Lat: 1.5, Lon: -2}, Signature: []byte{0xD7, 0x6D, 0xF8}, IntervalS: pointerTo[uint16](30),
		Readings: []fleet.Reading{{Sensor: "t", Value: 21.5}, {Value: 1e-7, Quality: pointerTo[uint8](9)}},
	}
}

func someMixture() *fleet.Mixture {
	return &fleet.Mixture{
		Src: -128, Price: "9.50", Serial: "18446744073709551616",
		Limits:   map[string]*uint64{"a:": nil, "b": pointerTo[uint64](math.MaxUint64)},
		Commands: []fleet.Command{{Kind: fleet.CommandStop}, {Kind: fleet.CommandMoveTo, MoveTo: fleet.Position{Lon: 1e21}}},
		Extra:    map[string]any{"a": []any{accp.Number("1.50"), "]", accp.Reference("$warm.x")}},
	}
}

func synced(payload any) *accp.Message {
	return &accp.Message{AgentID: "d", Intent: accp.IntentSync, Operation: "tm", Payload: payload}
}

func TestGeneratedTypesNeedNoRegistry(t *testing.T) {
	telemetry := synced(someTelemetry())
	telemetry.Envelope = accp.Envelope{
		MsgID: "m1", Sequence: 2, Timestamp: 3, CorrelationID: "c", CausationID: "a", SessionID: "s", TimeToLive: 4,
	}
	for frame, message := range map[string]*accp.Message{telemetryFrame: telemetry, mixtureFrame: synced(someMixture())} {
		payloadType := reflect.TypeOf(message.Payload).Elem()
		for _, codec := range []*accp.Codec{nil, byLibrary} {
			equal(t, string(must(codec.Marshal(message))), frame)
			byValue := *message
			byValue.Payload = reflect.ValueOf(message.Payload).Elem().Interface()
			equal(t, string(must(codec.Marshal(byValue))), frame)

			for _, written := range [][]byte{[]byte(frame), must(accp.MarshalCompact(message)), must(codec.Marshal(message.Payload))} {
				payload := reflect.New(payloadType).Interface()
				succeeds(t, codec.Unmarshal(written, payload))
				equal(t, payload, message.Payload)
			}
			read := accp.Message{Payload: reflect.New(payloadType).Interface()}
			succeeds(t, codec.NewDecoder(strings.NewReader(frame)).Decode(&read))
			equal(t, read.Payload, message.Payload)
		}
		equal(t, accp.ScanQuickly([]byte(frame), reflect.New(payloadType).Interface()), true)
		equal(t, agrees(t, nil, message), true)
	}
}

func TestGeneratedTypesKeepNothingOfTheInput(t *testing.T) {
	frame := []byte(mixtureFrame)
	message := accp.Message{Payload: new(fleet.Mixture)}
	succeeds(t, accp.Unmarshal(frame, &message))
	clear(frame)
	equal(t, text(&message), mixtureFrame)
}

func TestGeneratedDefaultsAreLeftOutAndRestored(t *testing.T) {
	fresh := fleet.NewMixture()
	equal(t, fresh, &fleet.Mixture{IsOn: true, Limits: map[string]*uint64{"cpu": pointerTo[uint64](1)}})
	fresh.Extra = typed.Null{}
	const frame = `@d>sync:tm{commands:~|extra:~|price:0|schema:MX|serial:0|"src":0}`
	equal(t, text(synced(fresh)), frame)

	fresh.Price, fresh.Serial = "0", "0"
	for _, codec := range []*accp.Codec{nil, byLibrary} {
		read := someMixture()
		succeeds(t, codec.Unmarshal([]byte(frame), read))
		equal(t, read, fresh)
	}
}

func TestAGeneratedValueThatDoesNotFitNamesItsPath(t *testing.T) {
	for path, spoil := range map[string]func(*fleet.Telemetry, *fleet.Mixture){
		"device":                  func(v *fleet.Telemetry, _ *fleet.Mixture) { v.Device = strings.Repeat("é", 9) },
		"taken_at":                func(v *fleet.Telemetry, _ *fleet.Mixture) { v.TakenAt = v.TakenAt.AddDate(8000, 0, 0) },
		"state":                   func(v *fleet.Telemetry, _ *fleet.Mixture) { v.State = "" },
		"position.lon":            func(v *fleet.Telemetry, _ *fleet.Mixture) { v.Position.Lon = math.NaN() },
		"readings":                func(v *fleet.Telemetry, _ *fleet.Mixture) { v.Readings = make([]fleet.Reading, 9) },
		"readings[1].sensor":      func(v *fleet.Telemetry, _ *fleet.Mixture) { v.Readings[1].Sensor = "\xff" },
		"signature":               func(v *fleet.Telemetry, _ *fleet.Mixture) { v.Signature = make([]byte, 33) },
		"limits":                  func(_ *fleet.Telemetry, v *fleet.Mixture) { v.Limits["c"] = nil },
		"limits.fives":            func(_ *fleet.Telemetry, v *fleet.Mixture) { v.Limits = map[string]*uint64{"fives": nil} },
		"commands[1].move_to.lat": func(_ *fleet.Telemetry, v *fleet.Mixture) { v.Commands[1].MoveTo.Lat = math.Inf(1) },
		"price":                   func(_ *fleet.Telemetry, v *fleet.Mixture) { v.Price = "1|schema:X" },
		"serial":                  func(_ *fleet.Telemetry, v *fleet.Mixture) { v.Serial = "-1" },
		"extra.a":                 func(_ *fleet.Telemetry, v *fleet.Mixture) { v.Extra = map[string]any{"a": math.NaN()} },
	} {
		telemetry, mixture := someTelemetry(), someMixture()
		spoil(telemetry, mixture)
		var refusal *accp.Error
		err := errors.Join(errorOf(accp.Marshal(synced(telemetry))), errorOf(accp.Marshal(synced(mixture))))
		equal(t, errors.As(err, &refusal), true)
		equal(t, refusal.Path, path)
	}
}

func TestAFailedReadLeavesAGeneratedValueAsItWas(t *testing.T) {
	frame := strings.Replace(telemetryFrame, "quality:9", "quality:256", 1)
	read := fleet.NewTelemetry()
	var refusal *accp.Error
	equal(t, errors.As(accp.Unmarshal([]byte(frame), read), &refusal), true)
	equal(t, refusal.Path, "readings[1].quality")
	equal(t, refusal.Offset, strings.Index(frame, "256"))
	equal(t, read, fleet.NewTelemetry())
}

func TestGeneratedTypesHoldToTheirSchemaAndTheCodec(t *testing.T) {
	var order fleet.Order
	fails(t, accp.Unmarshal([]byte("@a>req:a{schema:CH}"), &order), accp.ErrTypeMismatch, "expected schema OR")
	fails(t, accp.Unmarshal([]byte("@a>req:a{spd:9}"), &order), accp.ErrTypeMismatch, "found none")
	fails(t, accp.Unmarshal([]byte("{}"), (*fleet.Order)(nil)), accp.ErrInvalidArgument)
	wrongCode := synced(fleet.NewOrder())
	wrongCode.SchemaCode = "CH"
	fails(t, errorOf(accp.Marshal(wrongCode)), accp.ErrTypeMismatch, "its payload OR")

	newer := []byte("@a>req:a{command:{spin:3}|gear:1|schema:OR}")
	succeeds(t, accp.Unmarshal(newer, &order))
	equal(t, order, fleet.Order{Speed: 2, Command: fleet.Command{Kind: fleet.CommandUnknown}})
	fails(t, accp.NewCodec(accp.Options{RefusesUnknownFields: true}).Unmarshal(newer, &order), accp.ErrTypeMismatch, "gear")
	fails(t, accp.NewCodec(accp.Options{MaxSize: 9}).Unmarshal([]byte(mixtureFrame), someMixture()), accp.ErrLimitExceeded)

	deep := someMixture()
	for range 125 {
		deep.Extra = []any{deep.Extra}
	}
	succeeds(t, errorOf(accp.Marshal(deep.Extra)))
	succeeds(t, errorOf(accp.Marshal(synced(deep))))
	deep.Extra = []any{deep.Extra}
	fails(t, errorOf(accp.Marshal(synced(deep))), accp.ErrLimitExceeded)
}

type routedOrder struct{ fleet.Order }

func (routedOrder) Route() accp.Route { return accp.Route{Intent: accp.IntentReq, Operation: "order"} }

func TestGeneratedTypesWithinOthers(t *testing.T) {
	type site struct {
		States []fleet.State
		Where  *fleet.Position
	}
	whole := site{[]fleet.State{fleet.StateIdle}, &fleet.Position{Lat: 1}}
	equal(t, text(whole), "{States:[idle],Where:{lat:1.0,lon:0.0}}")
	var read site
	succeeds(t, accp.Unmarshal([]byte(text(whole)), &read))
	equal(t, read, whole)
	fails(t, accp.Unmarshal([]byte("{Where:{lat:1}}"), &read), accp.ErrTypeMismatch, "Where.lon")
	equal(t, text(accp.NewMessage("a", routedOrder{*fleet.NewOrder()})), "@a>req:order{schema:OR}")

	type hiding struct {
		fleet.Order
		Note string
	}
	fails(t, errorOf(accp.Marshal(synced(&hiding{}))), accp.ErrTypeMismatch, "give that field a name")
	fails(t, accp.Unmarshal([]byte("{}"), &hiding{}), accp.ErrTypeMismatch, "give that field a name")
}

func TestTheScannerAgreesWithTheLibraryOnEveryEditOfOneByte(t *testing.T) {
	const alphabet = "09-+.eE~atTZ=@$ :,|{}[]\"\\\n\t\x80\xc3"
	taken := 0
	for sample, fresh := range map[string]func() any{
		telemetryFrame:                func() any { return new(fleet.Telemetry) },
		mixtureFrame:                  func() any { return new(fleet.Mixture) },
		"@a>req:a{schema:OR}":         func() any { return new(fleet.Order) },
		"{command:unknown,speed:200}": func() any { return new(fleet.Order) },
	} {
		try := func(edited string) {
			quick, plain := fresh(), fresh()
			if edited != "" && edited[0] == '@' {
				quick, plain = &accp.Message{Payload: quick}, &accp.Message{Payload: plain}
			}
			if !accp.ScanQuickly([]byte(edited), quick) {
				equal(t, quick, plain)
				return
			}
			taken++
			if err := byLibrary.Unmarshal([]byte(edited), plain); err != nil || !reflect.DeepEqual(quick, plain) {
				t.Fatalf("%q\nquick %+v\nplain %+v %v", edited, quick, plain, err)
			}
		}
		for at := range len(sample) {
			try(sample[:at])
			try(sample[:at] + sample[at+1:])
			for index := range len(alphabet) {
				try(sample[:at] + alphabet[index:index+1] + sample[at:])
				try(sample[:at] + alphabet[index:index+1] + sample[at+1:])
			}
		}
	}
	equal(t, taken > 1000, true)
}

func TestTheScannerRoundsAsStrconvDoes(t *testing.T) {
	dice := rand.New(rand.NewPCG(5, 5))
	for range cases(20_000) {
		// Midway between two float32s is where rounding twice would go wrong.
		low := float32(dice.Float64() * math.Pow10(dice.IntN(9)))
		midway := (float64(low) + float64(math.Nextafter32(low, math.MaxFloat32))) / 2
		number := strconv.FormatFloat(midway, 'f', 1+dice.IntN(16), 64)
		r := typed.FromText([]byte(number+","+number), false)
		narrow := r.Float32()
		r = typed.FromText([]byte(number), false)
		equal(t, [2]float64{float64(narrow), r.Float64()}, [2]float64{must(strconv.ParseFloat(number, 32)), must(strconv.ParseFloat(number, 64))})
	}
}

func TestAppendingAGeneratedTypeAllocatesNothing(t *testing.T) {
	if isRaceBuild {
		t.Skip("the race detector empties pools")
	}
	message, out := synced(someTelemetry()), make([]byte, 0, 1024)
	equal(t, testing.AllocsPerRun(10, func() { must(accp.Append(out, message)) }), 0)
}
