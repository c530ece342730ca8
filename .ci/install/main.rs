//! A user's crate, which the check of installations builds outside the checkout.

use accp_core::{AccpSchema, Header, Intent};

#[derive(AccpSchema, Debug, PartialEq)]
#[accp(code = "IR")]
struct Incident<'a> {
    #[accp(abbrev = "sev", default = "medium")]
    severity: &'a str,
    service: &'a str,
}

fn main() -> Result<(), accp_core::Error> {
    let incident = Incident {
        severity: "high",
        service: "db",
    };
    let mut out = [0; 64];
    let len = incident.encode(&Header::new("ops", Intent::Esc, "page"), &mut out)?;
    assert_eq!(&out[..len], b"@ops>esc:page{schema:IR|service:db|sev:high}");
    assert_eq!(Incident::decode(&out[..len], &mut [])?.1, incident);
    Ok(())
}
