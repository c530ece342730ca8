package main

import "fmt"

// These are the structs and the messages of ../src/typed/messages.rs.

type chatTurn struct {
	Role    string  `json:"role"`
	Content string  `json:"content"`
	Turn    uint32  `json:"turn"`
	Lang    string  `json:"lang"`
	ReplyTo *string `json:"reply_to"`
}

type toolCall struct {
	ToolName  string `json:"tool_name"`
	Arguments search `json:"arguments"`
	Status    string `json:"status"`
}

type search struct {
	Query      string   `json:"query"`
	MaxResults uint16   `json:"max_results"`
	SafeSearch bool     `json:"safe_search"`
	Sites      []string `json:"sites"`
}

type transaction struct {
	TransactionID string  `json:"transaction_id"`
	Amount        float64 `json:"amount"`
	Currency      string  `json:"currency"`
	Account       string  `json:"account"`
	Status        string  `json:"status"`
}

type telemetry struct {
	Device      string  `json:"device"`
	Firmware    string  `json:"firmware"`
	UptimeS     uint32  `json:"uptime_s"`
	SampledAtMS uint64  `json:"sampled_at_ms"`
	Temperature float32 `json:"temperature"`
	Humidity    float32 `json:"humidity"`
	Pressure    float32 `json:"pressure"`
	BatteryMV   uint16  `json:"battery_mv"`
	CurrentMA   int16   `json:"current_ma"`
	RSSI        int8    `json:"rssi"`
	Latitude    float64 `json:"latitude"`
	Longitude   float64 `json:"longitude"`
	Altitude    int32   `json:"altitude"`
	Satellites  uint8   `json:"satellites"`
	HeapFree    uint32  `json:"heap_free"`
	PacketsSent uint32  `json:"packets_sent"`
	PacketsLost uint16  `json:"packets_lost"`
	Charging    bool    `json:"charging"`
	DoorOpen    bool    `json:"door_open"`
	Fault       *uint16 `json:"fault"`
}

// dice give a different well-mixed number on each call, the same in every run.
type dice uint64

func (d *dice) below(bound uint64) uint64 {
	*d = *d*6364136223846793005 + 1442695040888963407
	return uint64(*d>>24) % bound
}

func (d *dice) id(prefix string) string {
	return fmt.Sprintf("%s%08x", prefix, d.below(1<<32))
}

func pick[T any](d *dice, choices ...T) T {
	return choices[d.below(uint64(len(choices)))]
}

func oneIn[T any](d *dice, odds uint64, make func() T) *T {
	if d.below(odds) != 0 {
		return nil
	}
	value := make()
	return &value
}

// batch gives enough different messages that the processor cannot learn their branches by heart.
func batch[T any](make func(*dice) T) (messages []T) {
	d := dice(1)
	for range 1024 {
		messages = append(messages, make(&d))
	}
	return messages
}

func newChatTurn(d *dice) chatTurn {
	return chatTurn{
		Role: pick(d, "user", "assistant"),
		Content: pick(d,
			"Thanks, that fixed it.",
			"The deploy finished at 14:05 and every health check is green.",
			"Could you look at the failing test in the billing service before the release goes out",
			"I found three candidates. The cheapest leaves at 7:40, has one stop, and arrives before noon.",
			"Run this first:\ncargo test --workspace\nThen open \"target/report.html\" and check the totals.",
			"Yes",
			"Le café ferme à 18 h, donc la réunion aura lieu demain matin dans la salle du deuxième étage."),
		Turn:    uint32(d.below(200)),
		Lang:    pick(d, "en", "en", "en", "fr"),
		ReplyTo: oneIn(d, 2, func() string { return d.id("m") }),
	}
}

func newToolCall(d *dice) toolCall {
	return toolCall{
		ToolName: pick(d, "web_search", "search_documents", "lookup"),
		Arguments: search{
			Query:      pick(d, "rust borrow checker", "weather in Oslo", "q3 revenue", "flights to Lisbon in May", "accp"),
			MaxResults: pick[uint16](d, 5, 10, 100),
			SafeSearch: d.below(2) == 0,
			Sites:      []string{"docs.example.com", "example.org", "wiki"}[:d.below(4)],
		},
		Status: "ok",
	}
}

func newTransaction(d *dice) transaction {
	return transaction{
		TransactionID: d.id("txn_"),
		Amount:        float64(d.below(500_000)) / 100,
		Currency:      pick(d, "USD", "USD", "EUR", "GBP"),
		Account:       d.id("acct_"),
		Status:        pick(d, "pending", "settled", "declined"),
	}
}

func newTelemetry(d *dice) telemetry {
	return telemetry{
		Device:      d.id("node-"),
		Firmware:    pick(d, "v2.4.1", "v2.5.0-rc1"),
		UptimeS:     uint32(d.below(10_000_000)),
		SampledAtMS: 1_714_000_000_000 + d.below(1<<30),
		Temperature: (float32(d.below(600)) - 150) / 10,
		Humidity:    float32(d.below(65_536)) * (100.0 / 65_535),
		Pressure:    float32(95_000+d.below(10_000)) / 100,
		BatteryMV:   3_000 + uint16(d.below(1_200)),
		CurrentMA:   int16(d.below(900)) - 450,
		RSSI:        -(30 + int8(d.below(70))),
		Latitude:    (float64(d.below(180_000_000)) - 90e6) / 1e6,
		Longitude:   (float64(d.below(360_000_000)) - 180e6) / 1e6,
		Altitude:    int32(d.below(3_000)) - 50,
		Satellites:  uint8(d.below(14)),
		HeapFree:    uint32(d.below(200_000)),
		PacketsSent: uint32(d.below(1_000_000)),
		PacketsLost: uint16(d.below(300)),
		Charging:    d.below(2) == 0,
		DoorOpen:    d.below(8) == 0,
		Fault:       oneIn(d, 8, func() uint16 { return uint16(d.below(500)) }),
	}
}
