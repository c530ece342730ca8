//! Writes an incident in both forms, reads each back, and prints the schema for peers in other languages.

use accp_core::typed::Decimal;
use accp_core::{AccpSchema, Codec, Error, Form, Header, Intent, Node};
use accp_example_derive::{Incident, Refund, Status};

fn main() -> Result<(), Error> {
    let refund = |customer: &'static str, cents: i128| Refund {
        customer,
        amount: Decimal::new(cents, 2),
    };
    let incident = Incident {
        severity: "high",
        affected_service: "the \"checkout\" API",
        owner: None,
        status: Status::Open,
        refunds: [
            refund("Ada", 1250),
            refund("Grace", 9900),
            refund("Edsger", 10),
        ]
        .into(),
    };
    let header = Header::new("monitor", Intent::Esc, "incident");
    let mut out = [0; 256];

    let len = incident.encode(&header, &mut out)?;
    show_and_read_back(&out[..len], &incident)?;

    // The compact form plans its tables in nodes.
    let mut nodes = [Node::EMPTY; 96];
    let mut scratch = [0; 256];
    let len = incident
        .draft(&Codec::new(), &header, &mut nodes, &mut scratch)?
        .write(Form::Compact, &mut out)?;
    show_and_read_back(&out[..len], &incident)?;

    print!("{}", Incident::DEFINITION);
    Ok(())
}

fn show_and_read_back(frame: &[u8], sent: &Incident<'_>) -> Result<(), Error> {
    println!("{}\n", String::from_utf8_lossy(frame));
    // The quotes in the service's name are escaped on the wire, so that text is borrowed from scratch.
    let mut scratch = [0; 32];
    let (_, received) = Incident::decode(frame, &mut scratch)?;
    assert_eq!(received, *sent);
    Ok(())
}
