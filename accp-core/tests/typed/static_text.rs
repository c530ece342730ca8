//! `Cow<'static, str>` is read from input of any lifetime, wherever it stands.

use std::borrow::Cow;
use std::collections::BTreeMap;

use accp_core::AccpSchema;
use accp_core::typed::Decode;

use crate::{encoded, frame};

#[derive(AccpSchema, Debug, PartialEq)]
struct Label(Cow<'static, str>);

#[derive(AccpSchema, Debug, PartialEq)]
enum Note {
    Pair(Cow<'static, str>, u8),
    Named { text: Cow<'static, str> },
}

#[derive(AccpSchema, Debug, PartialEq)]
struct Containers {
    array: [Cow<'static, str>; 1],
    boxed: Box<Cow<'static, str>>,
    bounded: heapless::Vec<Cow<'static, str>, 2>,
    #[accp(default = "none")]
    defaulted: Cow<'static, str>,
    linear: heapless::LinearMap<Cow<'static, str>, u8, 2>,
    map: BTreeMap<Cow<'static, str>, Vec<(u8, Cow<'static, str>)>>,
    missing: Option<Cow<'static, str>>,
    #[accp(omit_none)]
    optional: Option<std::borrow::Cow<'static, str>>,
}

#[derive(AccpSchema, Debug, PartialEq)]
struct Outer {
    inner: Containers,
    label: Label,
    notes: Vec<Note>,
}

#[test]
fn the_value_outlives_its_input() {
    let payload = |missing: &str| {
        let inner = format!(r#"{{array:[a],bounded:[b],boxed:c,{missing}optional:"f\n"}}"#);
        frame(&format!(
            "{{inner:{inner}|label:g|notes:[{{Pair:[h,1]}},{{Named:{{text:i}}}}]}}"
        ))
    };
    let outer = {
        let input = payload("linear:{k:1},map:{d:[[1,e]]},");
        Outer::decode(input.as_bytes(), &mut []).unwrap().1
    };
    assert_eq!(
        encoded(&outer),
        payload("defaulted:none,linear:{k:1},map:{d:[[1,e]]},missing:~,")
    );
}

#[test]
fn a_shorter_lifetime_beside_it_still_borrows() {
    #[derive(AccpSchema)]
    struct Mixed<'a> {
        pair: (Cow<'a, str>, Cow<'static, str>),
    }
    let input = String::from("{pair:[a,b]}");
    let mixed = Mixed::decode_value(input.as_bytes(), &mut []).unwrap();
    assert!(matches!(mixed.pair, (Cow::Borrowed("a"), Cow::Owned(owned)) if owned == "b"));
}
