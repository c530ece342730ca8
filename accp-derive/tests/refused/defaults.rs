use accp_core::AccpSchema;

#[derive(AccpSchema)]
enum Status {
    Open,
}

#[derive(AccpSchema)]
struct WrongDefaults<'a> {
    #[accp(default = "many")]
    count: u8,
    #[accp(default = 256)]
    small: u8,
    #[accp(default = 7)]
    name: &'a str,
    #[accp(default = "long")]
    short: heapless::String<2>,
    #[accp(default = "open")]
    status: Status,
    #[accp(default = [1, true])]
    pair: [u8; 2],
}

fn main() {}
