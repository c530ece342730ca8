//! The header: the structs and enums, their constants, and the functions' declarations.

use std::string::String;
use std::{format, vec};

use super::layout::{Declared, Held, Layout};
use super::{doc, initialiser, list, literal};
use crate::generate::NOTICE;
use crate::generate::code::Code;
use crate::model::{Body, Bound, Enum, Field, Message, Type};

pub(super) fn write(layout: &Layout<'_>) -> String {
    let mut header = Header {
        layout,
        code: Code::new("    "),
    };
    header.start();
    for (declared, named) in layout.types.iter().zip(&layout.model.types) {
        let words = named.doc.as_deref();
        match &named.body {
            Body::Record(fields) => header.record(declared, words, fields),
            Body::Enum(choices) => header.enumeration(declared, words, choices),
        }
    }
    for (declared, message) in layout.messages.iter().zip(&layout.model.messages) {
        header.record(declared, message.doc.as_deref(), &message.fields);
        header.message(declared, message);
    }
    header.end()
}

/// Writes the head of a message's `_encode`, and then `tail`.
pub(super) fn encode_head(code: &mut Code, name: &str, tail: &str) {
    let parameters = vec![
        format!("const {name} *message"),
        "const accp_header *header".into(),
        "accp_buffer out".into(),
        "size_t *len".into(),
        "accp_error *error".into(),
    ];
    list(
        code,
        &format!("accp_status {name}_encode("),
        &parameters,
        tail,
    );
}

/// Writes the head of a message's `_decode`, and then `tail`.
pub(super) fn decode_head(code: &mut Code, name: &str, tail: &str) {
    let parameters = vec![
        "accp_str frame".into(),
        "accp_buffer scratch".into(),
        format!("{name} *message"),
        "accp_header *header".into(),
        "accp_error *error".into(),
    ];
    list(
        code,
        &format!("accp_status {name}_decode("),
        &parameters,
        tail,
    );
}

/// Writes the head of a message's `_typed`, and then `tail`.
pub(super) fn typed_head(code: &mut Code, name: &str, tail: &str) {
    let parameters = vec![
        format!("const {name} *message"),
        "accp_intent intent".into(),
        "accp_str operation".into(),
    ];
    list(
        code,
        &format!("accp_typed {name}_typed("),
        &parameters,
        tail,
    );
}

pub(super) fn register_head(layout: &Layout<'_>) -> String {
    let name = &layout.register;
    format!("accp_status {name}(accp_registry *registry, accp_error *error)")
}

struct Header<'a> {
    layout: &'a Layout<'a>,
    code: Code,
}

impl Header<'_> {
    fn start(&mut self) {
        let guard = &self.layout.guard;
        let code = &mut self.code;
        code.line(format_args!("// {NOTICE}")).blank();
        code.line(format_args!("#ifndef {guard}"));
        code.line(format_args!("#define {guard}")).blank();
        code.line("#include <accp.h>").blank();
        code.line("#ifdef __cplusplus")
            .line("extern \"C\" {")
            .line("#endif");
    }

    fn end(mut self) -> String {
        let code = self.code.blank();
        let words = "Adds the newest version of each schema to a registry, for drafts, JSON and the \
            adapter. Encoding and decoding need none.";
        code.comment("// ", words);
        code.line(format_args!("{};", register_head(self.layout)))
            .blank();
        code.line("#ifdef __cplusplus")
            .line("}")
            .line("#endif")
            .blank();
        code.line(format_args!("#endif  // {}", self.layout.guard));
        self.code.finish()
    }

    fn record(&mut self, declared: &Declared<'_>, words: Option<&str>, fields: &[Field]) {
        self.item_types(declared);
        let name = &declared.name;
        doc(self.code.blank(), words);
        self.code.open(format_args!("typedef struct {name} {{"));
        for (field, slot) in fields.iter().zip(declared.slots.iter().flatten()) {
            doc(&mut self.code, field.doc.as_deref());
            self.declare("", &slot.held, &slot.name);
        }
        if fields.is_empty() {
            self.code
                .line("// C has no empty struct.")
                .line("char unused;");
        }
        self.code.close(format_args!("}} {name};")).blank();
        initialiser::write_macro(&mut self.code, self.layout, declared, fields);
    }

    fn enumeration(&mut self, declared: &Declared<'_>, words: Option<&str>, choices: &Enum) {
        self.item_types(declared);
        let name = &declared.name;
        let has_data = choices.has_data();
        let kind = if has_data {
            format!("{name}_kind")
        } else {
            name.clone()
        };
        doc(self.code.blank(), words.filter(|_| !has_data));
        self.code.open(format_args!("typedef enum {kind} {{"));
        for (index, constant) in declared.constants.iter().enumerate() {
            doc(&mut self.code, choices.variants[index].doc.as_deref());
            if choices.catch_all == Some(index) {
                self.code
                    .line("// Also stands for every name that is not listed here.");
            }
            self.code.line(format_args!("{constant},"));
        }
        self.code.close(format_args!("}} {kind};"));
        if !has_data {
            return;
        }
        doc(self.code.blank(), words);
        self.code.open(format_args!("typedef struct {name} {{"));
        self.code.line(format_args!("{kind} kind;")).open("union {");
        for slot in declared.slots.iter().flatten() {
            self.declare("", &slot.held, &slot.name);
        }
        self.code.close("} as;").close(format_args!("}} {name};"));
    }

    fn message(&mut self, declared: &Declared<'_>, message: &Message) {
        let upper = declared.upper();
        let code = self.code.blank();
        code.line(
            "// The code that frames carry, the hash that peers compare, and the author's version.",
        );
        code.line(format_args!(
            "#define {upper}_CODE {}",
            literal::string(&message.code)
        ));
        code.line(format_args!(
            "#define {upper}_HASH {}",
            literal::string(&message.hash)
        ));
        code.line(format_args!("#define {upper}_VERSION {}u", message.version));
        if let Some(len) = message.max_payload_len {
            let words = "The most bytes that the payload takes, and that a frame takes whose sender, \
                operation and ids are no longer than given.";
            code.blank().comment("// ", words);
            code.line(format_args!("#define {upper}_MAX_PAYLOAD_LEN {len}u"));
            code.open(format_args!(
                "#define {upper}_MAX_FRAME_LEN(name_len, id_len) \\"
            ));
            code.line(format_args!(
                "ACCP_MAX_FRAME_LEN({upper}_MAX_PAYLOAD_LEN, name_len, id_len)"
            ));
            code.dedent();
        }
        code.blank()
            .line("// Writes a canonical frame to `out`, and its length to `len`.");
        encode_head(code, &declared.name, ");");
        let borrowing = match message.max_payload_len {
            Some(_) => {
                "The message borrows nothing, and scratch is needed only for a name or an id that has escapes."
            }
            None => "Members without a bound borrow the frame and the scratch.",
        };
        let words = format!("Reads one whole frame. `header` may be NULL. {borrowing}");
        code.blank().comment("// ", &words);
        decode_head(code, &declared.name, ");");
        code.blank().line(
            "// The message on a route, for `accp_typed_as_message`. It borrows the message.",
        );
        typed_head(code, &declared.name, ");");
    }

    /// Declares the items and entries that have no name of their own, innermost first.
    fn item_types(&mut self, declared: &Declared<'_>) {
        for slot in declared.slots.iter().flatten() {
            self.item_types_in(&slot.held);
        }
    }

    fn item_types_in(&mut self, held: &Held<'_>) {
        if let Type::Nullable(_) | Type::List(..) | Type::Map { .. } = held.ty {
            self.item_types_in(held.inner());
        }
        let Some(name) = &held.item_name else {
            return;
        };
        self.code.blank();
        let Type::Map { key, .. } = *held.ty else {
            return self.declare("typedef ", held.inner(), name);
        };
        self.code.open(format_args!("typedef struct {name} {{"));
        self.declare("", &Held::leaf(&Type::Text(key)), "key");
        self.declare("", held.inner(), "value");
        self.code.close(format_args!("}} {name};"));
    }

    /// Declares `name`, after `lead`.
    fn declare(&mut self, lead: &str, held: &Held<'_>, name: &str) {
        if let Some(type_name) = self.layout.type_name(held.ty) {
            self.code.line(format_args!("{lead}{type_name} {name};"));
            return;
        } else if let Type::Text(Some(bound)) = held.ty {
            self.code
                .line(format_args!("{lead}char {name}[{bound} + 1];"));
            return;
        }
        self.code.open(format_args!("{lead}struct {{"));
        match *held.ty {
            Type::Bytes(Some(bound)) => {
                self.code.line("size_t len;");
                self.code.line(format_args!("uint8_t data[{bound}];"));
            }
            Type::List(_, bound) | Type::Map { entries: bound, .. } => self.items(held, bound),
            _ => {
                self.code.line("bool has_value;");
                self.declare("", held.inner(), "value");
            }
        }
        self.code.close(format_args!("}} {name};"));
    }

    fn items(&mut self, container: &Held<'_>, bound: Bound) {
        let item = self.layout.item_name(container);
        self.code.line("size_t count;").line(match bound {
            Some(bound) => format!("{item} items[{bound}];"),
            None => format!("{}{item} *items;", initialiser::qualifier(container)),
        });
    }
}
