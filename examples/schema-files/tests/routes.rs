//! A schema gives the same frames and the same hash whether it is derived, generated or loaded.

use std::process::Command;

use accp_core::{AccpSchema, Form, Header, Intent};
use accp_example_schema_files as generated;
use accp_host::Workspace;
use accp_host::schemas::Schemas;

pub mod awkward {
    //! Names that are not Rust's, and a built-in code.
    include!(concat!(env!("OUT_DIR"), "/awkward.rs"));
}
pub mod stored {
    //! Every type of the file format.
    include!(concat!(env!("OUT_DIR"), "/format-1.rs"));
}

#[derive(AccpSchema)]
#[accp(code = "IR", name = "incident_report")]
struct Derived<'a> {
    #[accp(abbrev = "sev", default = "medium")]
    severity: &'a str,
    #[accp(abbrev = "svc")]
    affected_service: &'a str,
    #[accp(omit_none)]
    owner: Option<&'a str>,
    #[accp(default = 0.0)]
    error_rate: f32,
    #[accp(default = [])]
    regions: Vec<&'a str>,
}

fn header() -> Header<'static> {
    Header::new("a", Intent::Esc, "page")
}

fn written(encode: impl FnOnce(&mut [u8]) -> Result<usize, accp_core::Error>) -> String {
    let mut out = [0; 512];
    let len = encode(&mut out).unwrap();
    str::from_utf8(&out[..len]).unwrap().into()
}

fn load(path: &str) -> Schemas {
    Schemas::from_paths([format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))]).unwrap()
}

#[test]
fn the_three_routes_give_the_same_frames() {
    let cases = [
        (
            Derived {
                severity: "medium",
                affected_service: "db",
                owner: None,
                error_rate: 0.0,
                regions: vec![],
            },
            r#"{"severity":"medium","affected_service":"db","error_rate":0.0,"regions":[]}"#,
            "@a>esc:page{schema:IR|svc:db}",
        ),
        (
            Derived {
                severity: "1",
                affected_service: "a\nb",
                owner: Some("é"),
                error_rate: 0.1,
                regions: vec!["eu"],
            },
            r#"{"severity":"1","affected_service":"a\nb","owner":"é","error_rate":0.1,"regions":["eu"]}"#,
            r#"@a>esc:page{error_rate:0.1|owner:é|regions:[eu]|schema:IR|sev:"1"|svc:"a\nb"}"#,
        ),
    ];
    for (derived, payload, frame) in cases {
        assert_eq!(written(|out| derived.encode(&header(), out)), frame);

        let Derived {
            severity,
            affected_service,
            owner,
            error_rate,
            regions,
        } = derived;
        let report = generated::IncidentReport {
            severity,
            affected_service,
            owner,
            error_rate,
            regions,
        };
        assert_eq!(written(|out| report.encode(&header(), out)), frame);
        assert_eq!(
            generated::IncidentReport::decode(frame.as_bytes(), &mut [0; 64])
                .unwrap()
                .1,
            report
        );

        let json = format!(
            r#"{{"agent_id":"a","intent":"esc","operation":"page","schema_code":"IR","payload":{payload}}}"#
        );
        let schemas = load("schemas");
        let mut workspace = Workspace::new();
        assert_eq!(
            workspace
                .json_to_frame(&schemas.codec(), json.as_bytes(), Form::Canonical)
                .unwrap(),
            frame
        );
    }
}

#[test]
fn the_three_routes_give_the_same_hash() {
    let mut exported = Schemas::new();
    exported.load_toml("derived", Derived::DEFINITION).unwrap();
    let registries = [
        Derived::REGISTRY,
        generated::IncidentReport::REGISTRY,
        generated::REGISTRY,
        exported.registry(),
    ];
    assert_eq!(
        registries.map(|registry| registry.hash()),
        [load("schemas").registry().hash(); 4]
    );
    assert_ne!(
        Derived::REGISTRY.hash(),
        accp_core::Registry::BUILTIN.hash()
    );
}

#[test]
fn every_type_of_the_file_format_takes_its_default_and_leaves_it_out_again() {
    assert_eq!(
        stored::REGISTRY.hash(),
        load("../../schemas/tests/fixtures/format-1.toml")
            .registry()
            .hash()
    );
    let input = "@a>esc:page{schema:IR}";
    let mut scratch = [0; 256];
    let (_, report) = stored::IncidentReport::decode(input.as_bytes(), &mut scratch).unwrap();
    assert_eq!(
        (report.count, report.offset, report.load, report.ratio),
        (1, i128::MIN, 0.1, 2.0)
    );
    assert_eq!(
        (report.cost.to_string(), &report.tags),
        ("0.00".into(), &vec!["a,b", "007", "c"])
    );
    assert_eq!(report.limits, [("cpu", Some(4)), ("disk", None)].into());
    assert_eq!(written(|out| report.encode(&header(), out)), input);
}

#[test]
fn awkward_names_reach_the_wire_unchanged() {
    let value = awkward::Option {
        r#type: None,
        self_: 1,
        _2nd_place: 2,
        größe: 3,
        d: 4,
        __: 5,
    };
    let expected = r#"@a>esc:page{"\"}; //":5|2nd place:2|"d":4|größe:3|schema:AWK|self:1|type:~}"#;
    assert_eq!(written(|out| value.encode(&header(), out)), expected);
    let chunk = awkward::MyChunk {
        data: "x",
        is_final: false,
    };
    assert_eq!(
        written(|out| chunk.encode(&header(), out)),
        "@a>esc:page{d:x|schema:ST}"
    );
}

#[test]
fn the_example_runs() {
    let output = Command::new(env!("CARGO_BIN_EXE_accp-example-schema-files"))
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains(
        "@monitor>esc:page{error_rate:0.25|regions:[eu-west,us-east]|schema:IR|svc:checkout}"
    ));
    assert!(text.contains(r#""severity":"medium""#), "{text}");
}
