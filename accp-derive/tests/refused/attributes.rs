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

#[derive(AccpSchema, serde::Deserialize)]
#[serde(from = "u8")]
struct OtherShapeUnderSerde(u8);

impl From<u8> for OtherShapeUnderSerde {
    fn from(count: u8) -> Self {
        Self(count)
    }
}

#[derive(AccpSchema)]
#[accp(tag = "kind")]
enum TupleBesideTag {
    Point(u8, u8),
}

#[derive(AccpSchema)]
#[accp(tag = "kind")]
enum FieldNamedAsTag {
    Tool { kind: u8 },
}

#[derive(AccpSchema)]
enum CatchAllWithData {
    #[accp(catch_all)]
    Other(u8),
}

fn main() {}
