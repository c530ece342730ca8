//! The derived paths never touch the heap.

use accp_core::typed::{Any, Decimal};
use accp_core::{AccpSchema, Codec, Form, Node};
use accp_testkit::{CountingAllocator, allocations_in};

use crate::HEADER;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[derive(AccpSchema, Debug, PartialEq)]
#[accp(code = "OR")]
struct Order<'a> {
    #[accp(abbrev = "n", default = "none")]
    note: &'a str,
    lines: heapless::Vec<Line, 4>,
    extra: Any<'a>,
}

#[derive(AccpSchema, Debug, PartialEq)]
struct Line {
    name: heapless::String<16>,
    price: Decimal,
    weight: f32,
}

#[test]
fn nothing_is_allocated_on_any_path() {
    let input = br#"@a>req:op{n:"a \"b\""|lines:[{name,price,weight}|"x\ty",1.50,0.1|z,2,3e2]|extra:{b:1,a:2}|new:1|schema:OR}"#;
    let count = allocations_in(|| {
        let (mut scratch, mut out, mut nodes, mut more) =
            ([0; 64], [0; 256], [Node::EMPTY; 128], [0; 256]);
        let (_, order) = Order::decode(input, &mut scratch).unwrap();
        order
            .draft(&Codec::new(), &HEADER, &mut nodes, &mut more)
            .unwrap()
            .write(Form::Compact, &mut out)
            .unwrap();
        let len = order.encode(&HEADER, &mut out).unwrap();
        let frame = Codec::new()
            .with_registry(Order::REGISTRY)
            .decode(&out[..len], &mut nodes, &mut more)
            .unwrap();
        assert_eq!(Order::from_frame(&frame).unwrap(), order);
        assert!(Order::decode(&input[..40], &mut [0; 64]).is_err());
    });
    assert_eq!(count, 0);
}
