use accp_core::ErrorKind;
use accp_core::session::*;
use accp_testkit::generate;
use proptest::prelude::*;

use crate::harness::*;

#[test]
fn a_store_that_fails_at_any_write_loses_nothing() {
    let mut harness =
        Harness::with(|settings| (settings.checkpoint_tokens, settings.rollup_tokens) = (10, 10));
    for number in 0..12 {
        let frame = format!(
            "@a>req:x{{order:ORD-{number}00|note:several words}}[mid:m{number},seq:1,ts:0]"
        );
        let (records, status) = (harness.records(), harness.session.status());
        for writes in 0.. {
            harness.session.store_mut().fails_after = Some(writes);
            let Err(error) = harness.decode(&frame) else {
                break;
            };
            assert_eq!(
                (error.kind(), harness.session.status()),
                (ErrorKind::StorageFull, status)
            );
            assert_eq!(harness.records(), records);
        }
    }
    let status = harness.session.status();
    assert!(status.messages == 12 && status.blocks > status.checkpoints);
}

const FIXTURE: &str = include_str!("format-1.txt");

fn fixture() -> Records {
    let record = |line: &str| {
        let [table, id, hex] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let bytes = (0..hex.len() - 1)
            .step_by(2)
            .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
        (
            Key {
                table: table.parse().unwrap(),
                id: id.parse().unwrap(),
            },
            bytes.collect(),
        )
    };
    FIXTURE.lines().map(record).collect()
}

#[test]
fn a_session_of_format_1_opens() {
    let mut harness = Harness::over(MapStore::of(fixture()), |_| {});
    assert_eq!(harness.context(), include_str!("format-1.context.txt"));
    assert_eq!(harness.get("$warm.city").unwrap(), "Oslo");
    assert_eq!(
        harness.get("$warm.ckpt_1").unwrap()[2]["payload"]["arguments"]["parcel"],
        "PK00002"
    );
    assert_eq!(
        code(harness.decode("@a>req:x{}[mid:m1,seq:1,ts:0]")),
        "E3002"
    );
}

#[test]
fn a_newer_format_is_refused() {
    let mut records = fixture();
    records.first_entry().unwrap().get_mut()[0] = FORMAT_VERSION as u8 + 1;
    let error = Session::open(
        MapStore::of(records),
        Settings::DEFAULT,
        Origin::BootCount(0),
    )
    .map(drop)
    .unwrap_err();
    assert!(error.to_string().contains("newer version"), "{error}");
}

#[test]
fn a_missing_or_cut_record_is_an_error_and_never_a_panic() {
    let mut errors = 0;
    for (key, cut) in fixture()
        .into_keys()
        .flat_map(|key| [(key, None), (key, Some(3)), (key, Some(20))])
    {
        let mut records = fixture();
        match cut {
            Some(len) => records.get_mut(&key).unwrap().truncate(len),
            None => _ = records.remove(&key),
        }
        if Session::open(
            MapStore::of(records.clone()),
            Settings::DEFAULT,
            Origin::BootCount(0),
        )
        .is_ok()
        {
            let mut harness = Harness::over(MapStore::of(records), |_| {});
            errors += usize::from(
                harness
                    .call(|session, loan| session.context_messages(loan, &mut |_| {}))
                    .is_err(),
            );
            errors += usize::from(
                harness
                    .call(|session, loan| session.checkpoint(loan).map(drop))
                    .is_err(),
            );
            errors += usize::from(harness.get("$warm.ckpt_1").is_err());
        }
    }
    assert!(errors > 20);
}

proptest! {
    #![proptest_config(generate::seeded(128))]

    #[test]
    fn the_bounded_store_agrees_with_a_map(steps in prop::collection::vec((0..6_u8, 0..5_u64, 0..60_usize), 0..80)) {
        let (mut bounded, mut model) = (BoundedStore::new([0; 200]), MapStore::default());
        for (action, id, len) in steps {
            let (key, bytes) = (Key { table: 9, id }, vec![len as u8; len]);
            match action {
                0 => bounded.commit().and(model.commit()).unwrap(),
                1 => (bounded.roll_back(), model.roll_back()).0,
                2 => bounded.remove(key).and(model.remove(key)).unwrap(),
                _ => match bounded.write(key, b"h", &bytes) {
                    Ok(()) => model.write(key, b"h", &bytes).unwrap(),
                    Err(error) => prop_assert!(error.kind() == ErrorKind::StorageFull && bounded.used() + 15 + len > 200),
                },
            }
            for key in (0..5).map(|id| Key { table: 9, id }) {
                let (mut got, mut expected) = ([0; 40], [0; 40]);
                prop_assert_eq!((bounded.read(key, 1, &mut got), got), (model.read(key, 1, &mut expected), expected));
            }
        }
    }
}

#[test]
fn a_session_of_format_1_keeps_its_pin_and_its_users_words_as_it_goes_on() {
    let mut harness = Harness::over(MapStore::of(fixture()), |_| {});
    harness.say("system", "Be brief.");
    (10..40).for_each(|number| harness.round(number));
    let context = harness.context();
    assert_eq!(context.matches("Be brief.").count(), 1);
    assert!(context.contains("my parcel PK00002 is") && !context.contains("$warm.ckpt_1 "));
}
