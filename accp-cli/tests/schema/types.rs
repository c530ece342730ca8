//! `--check-types`, and the checker behind it, which must agree with generated code.

use accp_core::{AccpSchema, Error};
use accp_host::Workspace;
use accp_host::schemas::Schemas;

use crate::generated::format_2::Job;
use crate::{FORMAT_2, accp};

fn verdict(outcome: Result<(), Error>) -> String {
    match outcome {
        Ok(()) => "ok".into(),
        Err(error) => format!("{:?} {}", error.kind(), error.path().unwrap()),
    }
}

#[test]
fn the_checker_refuses_what_a_generated_type_does() {
    let schemas = Schemas::from_paths([FORMAT_2]).unwrap();
    let checker = schemas.type_checker();
    let cases = [
        ("unknown:[1]", "ok"),
        ("home:{lat:1,lon:2e0,floor:-128.0,label:éééé,more:1}", "ok"),
        ("home:{lat:1}", "MissingField home.lon"),
        ("home:{lat:1e39,lon:1}", "OutOfRange home.lat"),
        ("home:{lat:1,lon:1,floor:128}", "OutOfRange home.floor"),
        ("home:{lat:1,lon:1,label:ééééa}", "OutOfRange home.label"),
        ("home:{lat:1,lon:1,label:12}", "WrongType home.label"),
        ("home:~", "WrongType home"),
        ("first:{stop:~}", "ok"),
        ("first:dance", "ok"),
        ("first:{dance:[1]}", "ok"),
        ("first:{}", "InvalidValue first"),
        ("first:wait", "WrongType first"),
        ("first:{stop:1}", "WrongType first"),
        ("first:{stop:~,wait:1}", "WrongType first"),
        ("first:{wait:-1}", "OutOfRange first.wait"),
        (
            "first:{move_to:{lat:x,lon:1}}",
            "WrongType first.move_to.lat",
        ),
        ("not_before:2024-01-01t00:00:00+01:00", "ok"),
        ("not_before:2023-02-29T00:00:00Z", "InvalidValue not_before"),
        ("key:~", "ok"),
        ("key:AQI", "InvalidValue key"),
        ("key:AQIDBAU=", "OutOfRange key"),
        ("limits:{a:1,b:2,a:3}", "ok"),
        ("limits:{a:1,b:2,c:3}", "OutOfRange limits"),
        ("limits:{longer:1}", "OutOfRange limits"),
        ("limits:{a:true}", "WrongType limits.a"),
        ("route:{stops:~}", "ok"),
        (
            "route:{stops:[{lat,lon}|1,2|3,x]}",
            "WrongType route.stops[1].lon",
        ),
        (
            "route:{stops:[{lat,lon}|1,2|1,2|1,2|1,2|1,2]}",
            "OutOfRange route.stops",
        ),
    ];
    for (field, expected) in cases {
        let route = if field.starts_with("route") {
            ""
        } else {
            "route:{stops:[]}|"
        };
        let frame = format!("@a>req:go{{bot:r2|schema:JOB|{route}{field}}}");
        let checked = Workspace::new().decode(&schemas.codec(), frame.as_bytes(), |frame| {
            checker.check(frame)
        });
        let typed = Job::decode(frame.as_bytes(), &mut [0; 64]).map(drop);
        assert_eq!(
            [verdict(checked.unwrap()), verdict(typed)],
            [expected; 2],
            "{field}"
        );
    }
}

#[test]
fn the_flag_refuses_bad_messages_and_no_others() {
    let frames = "@a>req:go{bot:r2|route:{stops:[]}|schema:JOB}\n@a>req:go{bot:7|route:{stops:[]}|schema:JOB}\n@a>req:plain{bot:7}\n";
    let (status, json, _) = accp(&["decode", "--schemas", FORMAT_2], frames);
    assert_eq!((status, json.lines().count()), (0, 3));
    for (command, input, place) in [("decode", frames, ":2:15: "), ("encode", &json, ":2:1: ")] {
        let arguments = [
            command,
            "--schemas",
            FORMAT_2,
            "--check-types",
            "--keep-going",
        ];
        let (status, out, errors) = accp(&arguments, input);
        assert_eq!((status, out.lines().count()), (1, 2), "{errors}");
        let expected = format!("{place}E1903: the value has the wrong type: `robot`");
        assert!(errors.contains(&expected), "{errors}");
    }
}

#[test]
fn a_session_records_no_message_that_the_flag_refuses() {
    let folder = tempfile::tempdir().unwrap();
    let store = folder.path().join("store.accp");
    let unchecked = [
        "decode",
        "--schemas",
        FORMAT_2,
        "--session",
        store.to_str().unwrap(),
    ];
    let checked = [&unchecked[..], &["--check-types"]].concat();
    let frame = "@a>req:go{bot:r2|schema:JOB}[mid:1,seq:1,ts:0]\n";
    let (status, _, errors) = accp(&checked, frame);
    assert!(
        status == 1 && errors.contains("missing: `route`"),
        "{errors}"
    );
    // Had it been recorded, it would now be a repeat.
    assert_eq!(accp(&unchecked, frame).0, 0);
}
