//! What peers in other languages write for the same values.

use std::collections::{BTreeMap, BTreeSet};

use accp_core::ErrorKind;

use crate::from_text;

#[test]
fn null_is_an_empty_list_or_map() {
    type Lists = (Vec<u8>, BTreeSet<u8>, BTreeMap<u8, u8>, Option<Vec<u8>>);
    assert_eq!(from_text::<Lists>("[~,~,~,~]").unwrap(), Lists::default());
    assert!(from_text::<[u8; 2]>("~").is_err());
    assert!(from_text::<std::ops::Range<Option<u8>>>("~").is_err());
}

#[test]
fn an_integer_takes_a_number_that_is_exactly_whole() {
    let read = from_text::<(u8, i64, u128, i8)>("[10.0,-1e2,1.5e30,-0.0]");
    assert_eq!(read.unwrap(), (10, -100, 15 * 10u128.pow(29), 0));
    for (text, kind) in [
        ("1.5", ErrorKind::WrongType),
        ("256.0", ErrorKind::OutOfRange),
    ] {
        assert_eq!(from_text::<u8>(text).unwrap_err().error().kind(), kind);
    }
}

#[test]
fn two_keys_never_become_one_integer() {
    let error = from_text::<BTreeMap<u8, u8>>("{1:1,1.0:2}").unwrap_err();
    assert_eq!(error.error().subject(), Some("1.0"));
}
