//! The codec gives the same texts and the same errors on this processor's vector scanner as on the
//! portable one.
#![no_main]

/// Everything that one build of the core makes of the input.
macro_rules! outcomes {
    ($core:ident, $input:expr) => {{
        use $core::{Codec, Error, Form, Node, StreamReader};

        let codec = Codec::new();
        let mut input: &[u8] = $input;
        let needs = [codec.json_needs(input), codec.decode_needs(input)];
        let mut nodes = vec![Node::EMPTY; needs[0].nodes.max(2 * needs[1].nodes)];
        let mut scratch = vec![0; needs[0].scratch.max(needs[1].scratch)];
        let mut out = vec![0; 256 + 8 * input.len()];
        let mut outcomes: Vec<Result<Vec<u8>, String>> = Vec::new();
        let mut note = |write: &mut dyn FnMut(&mut [u8]) -> Result<usize, Error>| {
            outcomes.push(
                write(&mut out)
                    .map(|len| out[..len].to_vec())
                    .map_err(verdict!()),
            );
        };
        note(&mut |out| {
            codec
                .decode(input, &mut nodes, &mut scratch)?
                .write_json(out)
        });
        note(&mut |out| {
            codec
                .decode_value(input, &mut nodes, &mut scratch)?
                .root()
                .write_json(out)
        });
        for form in [Form::Canonical, Form::Compact] {
            note(&mut |out| {
                codec
                    .draft_frame(input, &mut nodes, &mut scratch)?
                    .write(form, out)
            });
            note(&mut |out| {
                codec
                    .draft_value(input, &mut nodes, &mut scratch)?
                    .write(form, out)
            });
            note(&mut |out| {
                codec
                    .draft_json(input, &mut nodes, &mut scratch)?
                    .write(form, out)
            });
            note(&mut |out| {
                codec
                    .draft_json_value(input, &mut nodes, &mut scratch)?
                    .write(form, out)
            });
        }
        let mut gathered = vec![0; input.len()];
        let mut reader = StreamReader::frames(&mut gathered[..]);
        while reader.advance(&mut input).unwrap() {
            outcomes.push(Ok(reader.text().to_vec()));
        }
        outcomes
    }};
}

/// The builds may ask for different room, but must blame the same byte for the same cause.
macro_rules! verdict {
    () => {
        |error| {
            format!(
                "{:?} at {:?}",
                error.kind(),
                error.code().and(error.offset())
            )
        }
    };
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    assert!(accp_portable::scanner_name() == "portable" && accp_core::scanner_name() != "portable");
    assert_eq!(outcomes!(accp_core, input), outcomes!(accp_portable, input));
});
