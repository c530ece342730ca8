//! [`check`] finds the mistakes in a type that need no knowledge of other types, and works out its
//! definition.

use std::collections::BTreeSet;
use std::format;

use proc_macro2::{Span, TokenStream};

use super::model::{
    Body, Field, Fields, Heading, Spanned, Tagging, Type, Variant, carried, flattened, keyed,
};
use super::{BUILTIN, Refusal};
use crate::Problem;
use crate::canonical::is_canonical;
use crate::definition::{FieldDefinition, FieldType, File, SchemaDefinition, load_schemas};

/// Also gives the fields of a type with a built-in code their built-in defaults.
pub(super) fn check(item: &mut Type) -> Result<Option<SchemaDefinition>, Refusal> {
    let code = item.heading.as_ref().map(|heading| &heading.code.text);
    let mut schemas = BUILTIN.schemas.iter();
    let builtin = schemas.find(|known| Some(&known.code) == code);
    if let (Some(builtin), Body::Struct(Fields::Named(fields))) = (builtin, &mut item.body) {
        for field in fields
            .iter_mut()
            .filter(|field| !field.is_skipped && field.flatten.is_none())
        {
            inherit(field, builtin)?;
        }
        let flatten = flattened(fields).find_map(|field| field.flatten);
        if let Some(span) = item.deny_unknown_fields.or(flatten) {
            require_defaulted_fields(fields, builtin, span)?;
        }
    }
    if let Body::Enum(variants) = &item.body {
        let names = variants
            .iter()
            .flat_map(|variant| [&variant.name].into_iter().chain(&variant.aliases));
        refuse_repeats(names, "another variant has this name")?;
        check_catch_all(variants)?;
        check_tagging(&item.tagging, variants)?;
    }
    for fields in item.field_lists() {
        let names =
            keyed(fields.all()).flat_map(|field| [&field.name].into_iter().chain(&field.aliases));
        refuse_repeats(names, Problem::RepeatedField.describe())?;
        carried(fields.all()).try_for_each(|field| check_field(field, item.heading.is_some()))?;
        if let Fields::Tuple(fields) = fields {
            check_tuple(fields)?;
        }
    }
    match (&item.heading, &item.body) {
        (None, _) => Ok(None),
        (Some(heading), Body::Struct(Fields::Named(fields))) => {
            definition(heading, fields, builtin).map(Some)
        }
        (Some(heading), _) => Err(Refusal::new(
            heading.code.span,
            "only a struct with named fields can have a code",
        )),
    }
}

fn check_catch_all(variants: &[Variant]) -> Result<(), Refusal> {
    let marked = variants
        .iter()
        .filter_map(|variant| Some((variant.catch_all.or(variant.other)?, &variant.fields)));
    for (index, (span, fields)) in marked.enumerate() {
        if index > 0 {
            return Err(Refusal::new(span, "another variant is the catch-all"));
        } else if !matches!(fields, Fields::Unit) {
            return Err(Refusal::new(span, "a catch-all cannot hold data"));
        }
    }
    Ok(())
}

fn check_tagging(tagging: &Tagging, variants: &[Variant]) -> Result<(), Refusal> {
    let mut from_untagged = variants.iter().skip_while(|variant| !variant.is_untagged);
    if let Some(late) = from_untagged.find(|variant| !variant.is_untagged) {
        let message = "untagged variants are tried last, so they must stand last";
        return Err(Refusal::new(late.ident.span(), message));
    }
    for variant in variants {
        let span = variant.ident.span();
        match (tagging, &variant.fields) {
            _ if variant.is_untagged => {
                if let Some(span) = variant.catch_all.or(variant.other) {
                    return Err(Refusal::new(span, "a catch-all needs a tag"));
                }
            }
            (Tagging::Internal { .. }, Fields::Tuple(fields)) if fields.len() != 1 => {
                let message =
                    "a tuple cannot stand beside a tag: name its fields, or give a `content`";
                return Err(Refusal::new(span, message));
            }
            (Tagging::Internal { tag }, Fields::Named(fields)) => {
                let names =
                    keyed(fields).flat_map(|field| [&field.name].into_iter().chain(&field.aliases));
                refuse_repeats(
                    [tag].into_iter().chain(names),
                    "the tag or another field has this name",
                )?;
            }
            (Tagging::Adjacent { tag, content }, _) => {
                refuse_repeats([tag, content].into_iter(), "the tag has this name")?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn refuse_repeats<'a>(
    mut names: impl Iterator<Item = &'a Spanned>,
    message: &str,
) -> Result<(), Refusal> {
    let mut seen = BTreeSet::new();
    match names.find(|name| !seen.insert(&name.text)) {
        Some(repeated) => Err(Refusal::new(repeated.span, message)),
        None => Ok(()),
    }
}

/// Gives a field the default that the built-in schema has for it.
fn inherit(field: &mut Field, builtin: &SchemaDefinition) -> Result<(), Refusal> {
    let known = builtin
        .fields
        .iter()
        .find(|known| known.name == field.name.text);
    let default = known.and_then(|known| known.default.as_ref());
    let changed = field
        .default
        .as_ref()
        .filter(|own| Some(&own.text) != default);
    if let Some(changed) = changed.or(field.abbrev.as_ref()) {
        let message = format!(
            "`{}` is built in, and its defaults and abbreviations are fixed",
            builtin.code
        );
        return Err(Refusal::new(changed.span, message));
    }
    if field.default.is_none() {
        field.default = default.map(|text| Spanned {
            text: text.clone(),
            span: field.name.span,
        });
    }
    Ok(())
}

/// A codec puts the defaults of a built-in schema into each frame, where they would be unknown, or
/// fall to a flattened field.
fn require_defaulted_fields(
    fields: &[Field],
    builtin: &SchemaDefinition,
    attribute: Span,
) -> Result<(), Refusal> {
    for known in builtin
        .fields
        .iter()
        .filter(|known| known.default.is_some())
    {
        if keyed(fields).all(|field| field.name.text != known.name) {
            let message = format!(
                "every frame of `{}` holds `{}`, so this type needs that field",
                builtin.code, known.name
            );
            return Err(Refusal::new(attribute, message));
        }
    }
    Ok(())
}

/// An item is known by its place alone, so leaving one out would move those after it.
fn check_tuple(fields: &[Field]) -> Result<(), Refusal> {
    for field in fields {
        let is_last_of_several = field.index > 0 && field.index + 1 == fields.len();
        if let Some(test) = field.omit_if.as_ref().filter(|_| !is_last_of_several) {
            return Err(Refusal::new(
                span_of(test),
                "of unnamed fields, only the last of several can be left out",
            ));
        }
    }
    Ok(())
}

fn span_of(tokens: &TokenStream) -> Span {
    let first = tokens.clone().into_iter().next();
    first.map_or(Span::call_site(), |token| token.span())
}

fn check_field(field: &Field, has_code: bool) -> Result<(), Refusal> {
    if let (Some(_), Some(unused)) = (
        field.flatten,
        field.abbrev.as_ref().or(field.default.as_ref()),
    ) {
        return Err(Refusal::new(
            unused.span,
            "a flattened field has no key of its own",
        ));
    }
    if let (Some(test), Some(default)) = (&field.omit_if, &field.default) {
        let message = format!(
            "a field that is left out comes back as its default, `{}`, whatever it held",
            default.text
        );
        return Err(Refusal::new(span_of(test), message));
    }
    match (&field.abbrev, &field.default, field.omit_none) {
        (Some(abbrev), ..) if !has_code => Err(Refusal::new(
            abbrev.span,
            "an abbreviation needs a schema: give the struct a `code`",
        )),
        (_, Some(default), _) if !is_canonical(&default.text) => {
            Err(Refusal::new(default.span, Problem::BadDefault.describe()))
        }
        (_, Some(_), Some(span)) => Err(Refusal::new(
            span,
            "`omit_none` cannot stand beside a default: `None` would come back as the default",
        )),
        (.., Some(span)) if !field.is_option => Err(Refusal::new(
            span,
            "`omit_none` is for a field of type `Option`",
        )),
        _ => Ok(()),
    }
}

fn field_definition(field: &Field) -> FieldDefinition {
    let text = |given: &Option<Spanned>| Some(given.as_ref()?.text.clone());
    // Peers must know that the field may be missing, and a file says so of a nullable type alone.
    let field_type = match field.field_type.clone() {
        plain if field.omit_if.is_some() && !matches!(plain, FieldType::Nullable(_)) => {
            FieldType::Nullable(plain.into())
        }
        other => other,
    };
    let mut definition = FieldDefinition {
        field_type,
        abbrev: text(&field.abbrev),
        default: text(&field.default),
        omit_none: field.omit_none.is_some() || field.omit_if.is_some(),
        doc: field.doc.clone(),
        ..FieldDefinition::new(&field.name.text)
    };
    // A type is only told from its spelling, and the file must load even where that misleads.
    if definition.default.is_some() && !loads(&definition) {
        definition.field_type = FieldType::Any;
    }
    definition
}

/// Whether a schema file that holds only this field can be read.
fn loads(field: &FieldDefinition) -> bool {
    let mut alone = SchemaDefinition::new("A", "a");
    alone.fields.push(field.clone());
    let text = &alone.to_toml();
    load_schemas(File { name: "", text }, |_| false).is_ok()
}

fn definition(
    heading: &Heading,
    fields: &[Field],
    builtin: Option<&SchemaDefinition>,
) -> Result<SchemaDefinition, Refusal> {
    if let Some(builtin) = builtin {
        return Ok(builtin.clone());
    }
    let mut definition = SchemaDefinition::new(&heading.code.text, &heading.name.text);
    definition.version = heading.version.unwrap_or(definition.version);
    if let Some(profile) = &heading.profile {
        definition.profile.clone_from(&profile.text);
    }
    definition.doc.clone_from(&heading.doc);
    definition.fields = keyed(fields).map(field_definition).collect();
    let checked = definition.with_schema(|schema| schema.check(|key| BUILTIN.has_key(key)));
    checked.map(|()| definition).map_err(|mistake| {
        let field = mistake.field.and_then(|index| keyed(fields).nth(index));
        let span = field.map_or(heading.code.span, |field| {
            field.abbrev.as_ref().unwrap_or(&field.name).span
        });
        Refusal::new(span, mistake.problem.describe())
    })
}
