//! `accp schema generate --lang rust`, and the code that it writes.

use std::fs;
use std::path::Path;

use accp_core::{AccpSchema, Header, Intent};
use accp_host::Workspace;
use accp_host::schemas::Schemas;
use accp_schemas::model::Model;

use crate::generated::{awkward, format_2};
use crate::{FORMAT_2, accp};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/schema");

#[test]
fn the_stored_modules_are_what_the_program_writes() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("new/folder");
    let out = out.to_str().unwrap();
    for (path, name) in [
        (FORMAT_2, "format_2.rs"),
        (&format!("{HERE}/awkward.toml"), "awkward.rs"),
    ] {
        let (status, listed, _) = accp(
            &["schema", "generate", "--lang", "rust", path, "--out", out],
            "",
        );
        assert_eq!((status, listed), (0, format!("{out}/{name}\n")));
        let read = |folder: &str| fs::read_to_string(format!("{folder}/{name}")).unwrap();
        assert_eq!(
            read(out),
            read(&format!("{HERE}/generated")),
            "generate {name} again"
        );
    }
}

#[test]
fn a_file_with_a_mistake_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, out) = (folder.path().join("bad.toml"), folder.path().join("out"));
    fs::write(
        &path,
        fs::read_to_string(FORMAT_2)
            .unwrap()
            .replace("[position]", "[place]"),
    )
    .unwrap();
    let arguments = [
        "schema",
        "generate",
        "--lang",
        "rust",
        path.to_str().unwrap(),
        "--out",
        out.to_str().unwrap(),
    ];
    let (status, _, errors) = accp(&arguments, "");
    assert!(
        errors.contains("bad.toml: record `route`, field `stops`: "),
        "{errors}"
    );
    assert!(status != 0 && !out.exists());
}

#[test]
fn the_types_have_the_model_s_hashes_and_sizes() {
    let model = Model::load(Path::new(FORMAT_2)).unwrap();
    let derived = [
        (format_2::JobV1::REGISTRY, format_2::JobV1::MAX_PAYLOAD_LEN),
        (format_2::Job::REGISTRY, format_2::Job::MAX_PAYLOAD_LEN),
    ];
    for (message, (registry, len)) in model.messages.iter().zip(derived) {
        assert_eq!(
            registry.schema("JOB").unwrap().hash().as_str(),
            message.hash
        );
        assert_eq!(Some(len as u64), message.max_payload_len);
    }
    let loaded = Schemas::from_paths([FORMAT_2]).unwrap();
    assert!(
        format_2::REGISTRY
            .versions()
            .eq(loaded.registry().versions())
    );
}

#[test]
fn defaults_of_every_type_are_restored_and_left_out() {
    let frame = "@a>req:go{bot:r2|route:{stops:[],then:{move_to:{floor:0,label:~,lat:0.5,lon:1.0}}}|schema:JOB}";
    let (header, job) = format_2::Job::decode(frame.as_bytes(), &mut []).unwrap();
    assert_eq!(
        (job.home.lon, &job.first),
        (2.5, &format_2::Command::Wait(30))
    );
    assert_eq!(job.not_before.seconds(), 1_709_208_000);
    assert_eq!(
        (&job.key[..], job.limits.len()),
        (&[0xD7, 0x6D, 0xF8][..], 1)
    );
    let mut out = [0; 256];
    let len = job.encode(&header, &mut out).unwrap();
    assert_eq!(str::from_utf8(&out[..len]).unwrap(), frame);
}

#[test]
fn awkward_names_keep_their_keys() {
    let frame = r#"@a>req:go{crate:[Self,"","a,b",{type:{type:x,user-id:~,userId:2}}]|schema:AWK|"schema":é}"#;
    let mut scratch = [0; 64];
    let (_, message) = awkward::Result::decode(frame.as_bytes(), &mut scratch).unwrap();
    let mut out = [0; 256];
    let len = message
        .encode(&Header::new("a", Intent::Req, "go"), &mut out)
        .unwrap();
    assert_eq!(str::from_utf8(&out[..len]).unwrap(), frame);

    let codec = accp_core::Codec::new().with_registry(awkward::REGISTRY);
    let json = Workspace::new()
        .frame_to_json(&codec, frame.as_bytes())
        .unwrap()
        .to_owned();
    assert!(json.contains(r#""schema":"é""#), "{json}");
}
