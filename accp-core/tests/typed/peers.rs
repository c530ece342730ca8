//! What peers in other languages write for the same values.

use std::collections::BTreeMap;

use accp_core::{AccpSchema, ErrorKind};

use crate::{frame, read};

#[test]
fn null_is_an_empty_list_or_map_and_never_the_default() {
    #[derive(AccpSchema, Debug, PartialEq, Default)]
    #[accp(code = "NL")]
    struct Lists {
        #[accp(default = [1])]
        defaulted: Vec<u8>,
        bounded: heapless::Vec<u8, 2>,
        map: BTreeMap<String, u8>,
        linear: heapless::LinearMap<&'static str, u8, 2>,
        nested: Vec<Vec<u8>>,
        optional: Option<Vec<u8>>,
        #[accp(omit_none)]
        omitted: Option<Vec<u8>>,
    }
    let payload =
        "{bounded:~|defaulted:~|linear:~|map:~|nested:[~,[1]]|omitted:~|optional:~|schema:NL}";
    let expected = Lists {
        nested: vec![vec![], vec![1]],
        ..Lists::default()
    };
    assert_eq!(read(&frame(payload)), Ok(expected));
}

#[test]
fn null_is_refused_where_the_length_is_fixed() {
    #[derive(AccpSchema, Debug, PartialEq)]
    struct Holder<T> {
        value: T,
    }
    let text = frame("{value:~}");
    for error in [
        read::<Holder<[u8; 2]>>(&text).unwrap_err(),
        read::<Holder<(u8, u8)>>(&text).unwrap_err(),
        read::<Holder<Holder<Option<u8>>>>(&text).unwrap_err(),
    ] {
        assert_eq!(
            (error.kind(), error.subject()),
            (ErrorKind::WrongType, Some("value"))
        );
    }
}

#[test]
fn an_integer_takes_a_number_that_is_exactly_whole() {
    #[derive(AccpSchema, Debug, PartialEq)]
    struct Counts {
        small: u8,
        others: (i64, u128),
    }
    let counts =
        |small: &str| read::<Counts>(&frame(&format!("{{others:[-1e2,1.5e30]|small:{small}}}")));
    let others = (-100, 15 * 10u128.pow(29));
    for small in ["10.0", "1e1", "100E-1"] {
        assert_eq!(counts(small), Ok(Counts { small: 10, others }));
    }
    assert_eq!(counts("10.5").unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(counts("256.0").unwrap_err().kind(), ErrorKind::OutOfRange);
}
