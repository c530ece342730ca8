use accp_core::AccpSchema;

#[derive(AccpSchema)]
struct Unknown {
    #[accp(abbr = "s")]
    severity: u8,
}

#[derive(AccpSchema)]
struct GivenTwice {
    #[accp(default = 1, default = 2)]
    severity: u8,
}

#[derive(AccpSchema)]
struct RepeatedName {
    severity: u8,
    #[accp(rename = "severity")]
    level: u8,
}

#[derive(AccpSchema)]
struct OmitNoneBesideDefault {
    #[accp(default = 1, omit_none)]
    owner: Option<u8>,
}

#[derive(AccpSchema)]
struct OmitNoneWithoutOption {
    #[accp(omit_none)]
    owner: u8,
}

#[derive(AccpSchema)]
struct DefaultNotCanonical {
    #[accp(default_accp = "[1, 2]")]
    pair: [u8; 2],
}

#[derive(AccpSchema, serde::Serialize)]
#[serde(untagged)]
enum OtherShapeUnderSerde {
    Count(u8),
}

fn main() {}
