//! serde_json's types get the numbers that its own parser would give them. CI runs this again with
//! `--features serde_json/arbitrary_precision`, under which they keep every digit.

use std::collections::BTreeMap;

use accp_core::Form;
use accp_core::typed::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::{from_text, to_text};

const LONG: [&str; 5] = [
    "0.1234567890123456789012345",
    "142.50",
    "1e+400",
    "-123456789012345678901234567890123456789012345",
    "9007199254740993.0",
];

fn has_arbitrary_precision() -> bool {
    Number::from_u128(u128::MAX).is_some()
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Amount(Number);

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Total {
    Net(Value),
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Everywhere {
    boxed: Option<Box<Amount>>,
    map: BTreeMap<String, Number>,
    number: Number,
    pair: (Value, f32),
    total: Total,
    value: Value,
}

#[test]
fn numbers_come_back_as_they_went() {
    let long = LONG.iter().filter(|_| has_arbitrary_precision());
    for number in ["0.25", "7", "-7", "-0.0"].iter().chain(long) {
        let text = "{boxed:#,map:{a:#},number:#,pair:[#,1.5],total:{Net:#},value:{a:[#],b:#}}";
        let text = text.replace('#', number);
        let everywhere: Everywhere = from_text(&text).unwrap();
        assert_eq!(to_text(&everywhere, Form::Canonical).unwrap(), text);
        assert_eq!(
            from_text::<Value>(number).unwrap(),
            serde_json::from_str::<Value>(number).unwrap()
        );
    }
}

#[test]
fn a_long_fraction_is_a_number_with_or_without_the_feature() {
    let expected = if has_arbitrary_precision() {
        "142.50"
    } else {
        "142.5"
    };
    assert_eq!(from_text::<Value>("142.50").unwrap().to_string(), expected);
    assert!(from_text::<Value>(LONG[0]).unwrap().is_number());
}

#[test]
fn other_types_never_see_the_spelling() {
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(untagged)]
    enum Loose {
        Text(String),
        Float(f64),
    }
    assert_eq!(
        from_text::<Vec<Loose>>("[1.50]").unwrap(),
        [Loose::Float(1.5)]
    );
    assert_eq!(from_text::<Box<f64>>("1.50").unwrap(), Box::new(1.5));
}

#[test]
fn a_decimal_takes_what_serde_json_kept() {
    let expected = if has_arbitrary_precision() {
        "142.50"
    } else {
        "142.5"
    };
    let from_text: Decimal = serde_json::from_str("142.50").unwrap();
    let from_reader: Decimal = serde_json::from_reader("142.50".as_bytes()).unwrap();
    assert_eq!(
        [from_text.to_string(), from_reader.to_string()],
        [expected; 2]
    );
    assert!(serde_json::from_str::<Decimal>(r#"{"a":"1"}"#).is_err());
}
