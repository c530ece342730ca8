//! Each row of the tables of schema changes in docs/derive.md.

use accp_core::typed::Decode;
use accp_core::{AccpSchema, ErrorKind};

use crate::{encoded, read};

macro_rules! version {
    ($name:ident { $($fields:tt)* }) => {
        #[derive(AccpSchema, Debug, PartialEq)]
        #[accp(code = "V")]
        struct $name { $($fields)* }
    };
}

version!(Old {
    id: u8,
    #[accp(default = "low")]
    level: String
});

fn old() -> Old {
    Old {
        id: 1,
        level: "low".into(),
    }
}

fn send<T>(value: &impl AccpSchema) -> Result<T, ErrorKind>
where
    T: AccpSchema + Decode<'static> + PartialEq + std::fmt::Debug,
{
    read(&encoded(value)).map_err(|error| error.kind())
}

fn keeps_hash<T: AccpSchema>() -> bool {
    T::REGISTRY.hash() == Old::REGISTRY.hash()
}

#[test]
fn reordering_fields_and_changing_name_or_version_changes_nothing() {
    #[derive(AccpSchema)]
    #[accp(code = "V", name = "other", version = 2)]
    struct New {
        #[accp(default = "low")]
        level: &'static str,
        #[accp(rename = "id")]
        number: u8,
    }
    assert_eq!(
        encoded(&New {
            level: "low",
            number: 1
        }),
        encoded(&old())
    );
    assert!(keeps_hash::<New>());
}

#[test]
fn adding_or_removing_an_option_is_safe() {
    version!(New { id: u8, #[accp(default = "low")] level: String, note: Option<Vec<u8>> });
    assert_eq!(send::<New>(&old()).unwrap().note, None);
    assert_eq!(
        send(&New {
            id: 1,
            level: "low".into(),
            note: Some(vec![2])
        }),
        Ok(old())
    );
    assert!(keeps_hash::<New>());
}

#[test]
fn adding_or_removing_a_field_with_a_default_reads_both_ways_but_changes_the_hash() {
    version!(New {
        id: u8,
        #[accp(default = "low")]
        level: String,
        #[accp(default = 3)]
        tries: u8
    });
    assert_eq!(send::<New>(&old()).unwrap().tries, 3);
    assert_eq!(
        send(&New {
            id: 1,
            level: "low".into(),
            tries: 4
        }),
        Ok(old())
    );
    assert!(!keeps_hash::<New>());
}

#[test]
fn a_new_required_field_is_missed_in_old_frames() {
    version!(New {
        id: u8,
        #[accp(default = "low")]
        level: String,
        owner: u8
    });
    assert_eq!(send::<New>(&old()), Err(ErrorKind::MissingField));
    assert_eq!(
        send(&New {
            id: 1,
            level: "low".into(),
            owner: 2
        }),
        Ok(old())
    );
    assert!(keeps_hash::<New>());
}

#[test]
fn a_wider_or_optional_type_is_refused_only_for_its_new_values() {
    version!(New { id: Option<u16>, #[accp(default = "low")] level: String });
    assert_eq!(send::<New>(&old()).unwrap().id, Some(1));
    for (id, expected) in [
        (Some(1), Ok(old())),
        (Some(256), Err(ErrorKind::OutOfRange)),
        (None, Err(ErrorKind::WrongType)),
    ] {
        assert_eq!(
            send(&New {
                id,
                level: "low".into()
            }),
            expected
        );
    }
    assert!(keeps_hash::<New>());
}

#[test]
fn a_new_variant_is_refused_only_when_it_is_sent() {
    #[derive(AccpSchema, Debug, PartialEq)]
    enum Few {
        On,
    }
    #[derive(AccpSchema, Debug, PartialEq)]
    enum More {
        Dim(u8),
        On,
    }
    version!(Before { state: Few });
    version!(After { state: More });
    assert_eq!(
        send(&Before { state: Few::On }),
        Ok(After { state: More::On })
    );
    assert_eq!(
        send(&After { state: More::On }),
        Ok(Before { state: Few::On })
    );
    assert_eq!(
        send::<Before>(&After {
            state: More::Dim(1)
        }),
        Err(ErrorKind::InvalidValue)
    );
}

#[test]
fn an_alias_lets_new_readers_take_an_old_key() {
    version!(New {
        #[accp(alias = "id")]
        number: u8,
        #[accp(default = "low")]
        level: String
    });
    assert_eq!(send::<New>(&old()).unwrap().number, 1);
    assert_eq!(
        send::<Old>(&New {
            number: 1,
            level: "low".into()
        }),
        Err(ErrorKind::MissingField)
    );
    assert!(keeps_hash::<New>());
}

#[test]
fn another_default_changes_values_and_only_the_hash_shows_it() {
    version!(New {
        id: u8,
        #[accp(default = "high")]
        level: String
    });
    assert_eq!(send::<New>(&old()).unwrap().level, "high");
    assert!(!keeps_hash::<New>());
}

#[test]
fn another_abbreviation_loses_values_and_only_the_hash_shows_it() {
    version!(New {
        id: u8,
        #[accp(abbrev = "lv", default = "low")]
        level: String
    });
    assert_eq!(
        send(&New {
            id: 1,
            level: "high".into()
        }),
        Ok(old())
    );
    assert!(!keeps_hash::<New>());
}
