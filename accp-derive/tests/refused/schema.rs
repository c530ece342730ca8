use accp_core::AccpSchema;

#[derive(AccpSchema)]
#[accp(code = "ir")]
struct BadCode {}

#[derive(AccpSchema)]
#[accp(code = "A")]
struct RepeatedAbbreviation {
    #[accp(abbrev = "s")]
    severity: u8,
    #[accp(abbrev = "s")]
    service: u8,
}

#[derive(AccpSchema)]
#[accp(code = "A")]
struct BuiltInAbbreviation {
    #[accp(abbrev = "pri")]
    price: u8,
}

#[derive(AccpSchema)]
#[accp(code = "A")]
struct AbbreviationNeedsQuotes {
    #[accp(abbrev = "a:b")]
    ratio: u8,
}

#[derive(AccpSchema)]
struct AbbreviationWithoutCode {
    #[accp(abbrev = "s")]
    severity: u8,
}

#[derive(AccpSchema)]
#[accp(code = "CH")]
struct ChangesBuiltIn<'a> {
    #[accp(default = "fr")]
    lang: &'a str,
}

#[derive(AccpSchema)]
#[accp(code = "A")]
enum EnumWithCode {}

#[derive(AccpSchema)]
#[accp(version = 2)]
struct VersionWithoutCode {}

fn main() {}
