use accp_core::AccpSchema;
use serde::Serialize;

#[derive(AccpSchema)]
#[accp(strict_serde, ignore_serde)]
struct BothModes;

#[derive(AccpSchema, Serialize)]
#[accp(strict_serde)]
struct LeftOutBesideDefault {
    #[accp(default = "medium")]
    #[serde(skip_serializing_if = "String::is_empty")]
    severity: String,
}

#[derive(AccpSchema, Serialize)]
#[accp(code = "CH", strict_serde)]
struct LeftOutBesideBuiltinDefault {
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<String>,
}

#[derive(AccpSchema, Serialize)]
#[accp(strict_serde)]
struct ItemsWouldShift(#[serde(skip_serializing_if = "Option::is_none")] Option<u8>, u8);

#[derive(AccpSchema, Serialize)]
#[accp(code = "CH", strict_serde)]
#[serde(deny_unknown_fields)]
struct LacksARestoredField {
    content: String,
}

#[derive(AccpSchema, Serialize)]
#[accp(strict_serde)]
struct OneWayOnly {
    #[serde(skip_serializing)]
    password: String,
}

fn main() {}
