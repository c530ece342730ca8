//! The structs that every entrant writes and reads, and a varied batch of each.

use std::borrow::Cow;

use accp_core::AccpSchema;
use serde::{Deserialize, Serialize};

/// Enough different messages that the processor cannot learn their branches by heart.
const BATCH: usize = 1024;

const SENTENCES: [&str; 7] = [
    "Thanks, that fixed it.",
    "The deploy finished at 14:05 and every health check is green.",
    "Could you look at the failing test in the billing service before the release goes out",
    "I found three candidates. The cheapest leaves at 7:40, has one stop, and arrives before noon.",
    "Run this first:\ncargo test --workspace\nThen open \"target/report.html\" and check the totals.",
    "Yes",
    "Le café ferme à 18 h, donc la réunion aura lieu demain matin dans la salle du deuxième étage.",
];
const WORDS: [&str; 5] = [
    "rust borrow checker",
    "weather in Oslo",
    "q3 revenue",
    "flights to Lisbon in May",
    "accp",
];

/// A chat turn. Text with escapes cannot be borrowed by the JSON peers, so it is a `Cow` for all.
#[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq)]
#[accp(code = "CH")]
pub(super) struct ChatTurn<'a> {
    role: &'a str,
    #[serde(borrow)]
    content: Cow<'a, str>,
    turn: u32,
    lang: &'a str,
    reply_to: Option<&'a str>,
}

#[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq)]
#[accp(code = "TC")]
pub(super) struct ToolCall<'a> {
    tool_name: &'a str,
    #[serde(borrow)]
    arguments: Search<'a>,
    status: &'a str,
}

#[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq)]
struct Search<'a> {
    query: &'a str,
    max_results: u16,
    safe_search: bool,
    #[serde(borrow)]
    sites: heapless::Vec<&'a str, 4>,
}

#[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq)]
#[accp(code = "TX")]
pub(super) struct Transaction<'a> {
    transaction_id: &'a str,
    amount: f64,
    currency: &'a str,
    account: &'a str,
    status: Status,
}

#[derive(AccpSchema, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pending,
    Settled,
    Declined,
}

/// It has no short forms and no defaults, so every key is written as it is in JSON.
#[derive(AccpSchema, Serialize, Deserialize, Debug, PartialEq)]
#[accp(code = "TM")]
pub(super) struct Telemetry<'a> {
    device: &'a str,
    firmware: &'a str,
    uptime_s: u32,
    sampled_at_ms: u64,
    temperature: f32,
    humidity: f32,
    pressure: f32,
    battery_mv: u16,
    current_ma: i16,
    rssi: i8,
    latitude: f64,
    longitude: f64,
    altitude: i32,
    satellites: u8,
    heap_free: u32,
    packets_sent: u32,
    packets_lost: u16,
    charging: bool,
    door_open: bool,
    fault: Option<u16>,
}

/// A different well-mixed number on each call, the same in every run.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 24) % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    fn id(&mut self, prefix: &str) -> &'static str {
        format!("{prefix}{:08x}", self.below(1 << 32)).leak()
    }
}

fn batch<T>(make: fn(&mut Dice) -> T) -> &'static [T] {
    let mut dice = Dice(1);
    (0..BATCH)
        .map(|_| make(&mut dice))
        .collect::<Vec<T>>()
        .leak()
}

pub(super) fn chat_turns() -> &'static [ChatTurn<'static>] {
    batch(|dice| ChatTurn {
        role: dice.pick(&["user", "assistant"]),
        content: dice.pick(&SENTENCES).into(),
        turn: dice.below(200) as u32,
        lang: dice.pick(&["en", "en", "en", "fr"]),
        reply_to: (dice.below(2) == 0).then(|| dice.id("m")),
    })
}

pub(super) fn tool_calls() -> &'static [ToolCall<'static>] {
    batch(|dice| ToolCall {
        tool_name: dice.pick(&["web_search", "search_documents", "lookup"]),
        arguments: Search {
            query: dice.pick(&WORDS),
            max_results: dice.pick(&[5, 10, 100]),
            safe_search: dice.below(2) == 0,
            sites: ["docs.example.com", "example.org", "wiki"]
                .into_iter()
                .take(dice.below(4) as usize)
                .collect(),
        },
        status: "ok",
    })
}

pub(super) fn transactions() -> &'static [Transaction<'static>] {
    batch(|dice| Transaction {
        transaction_id: dice.id("txn_"),
        amount: dice.below(500_000) as f64 / 100.0,
        currency: dice.pick(&["USD", "USD", "EUR", "GBP"]),
        account: dice.id("acct_"),
        status: dice.pick(&[Status::Pending, Status::Settled, Status::Declined]),
    })
}

pub(super) fn telemetry() -> &'static [Telemetry<'static>] {
    batch(|dice| Telemetry {
        device: dice.id("node-"),
        firmware: dice.pick(&["v2.4.1", "v2.5.0-rc1"]),
        uptime_s: dice.below(10_000_000) as u32,
        sampled_at_ms: 1_714_000_000_000 + dice.below(1 << 30),
        temperature: (dice.below(600) as f32 - 150.0) / 10.0,
        // A raw reading, scaled, which needs every digit of its type.
        humidity: dice.below(65_536) as f32 * (100.0 / 65_535.0),
        pressure: (95_000 + dice.below(10_000)) as f32 / 100.0,
        battery_mv: 3_000 + dice.below(1_200) as u16,
        current_ma: dice.below(900) as i16 - 450,
        rssi: -(30 + dice.below(70) as i8),
        latitude: (dice.below(180_000_000) as f64 - 90e6) / 1e6,
        longitude: (dice.below(360_000_000) as f64 - 180e6) / 1e6,
        altitude: dice.below(3_000) as i32 - 50,
        satellites: dice.below(14) as u8,
        heap_free: dice.below(200_000) as u32,
        packets_sent: dice.below(1_000_000) as u32,
        packets_lost: dice.below(300) as u16,
        charging: dice.below(2) == 0,
        door_open: dice.below(8) == 0,
        fault: (dice.below(8) == 0).then(|| dice.below(500) as u16),
    })
}
