//! [`check`] refuses a decimal default that no generated type can hold. A file may have one, since a
//! codec that only loads it keeps any number's spelling.

use std::format;

use super::GenerateError;
use crate::model::{Body, Field, Model, Presence, Type, Value};

const MAX_PLACES: usize = 38;

pub(super) fn check(model: &Model) -> Result<(), GenerateError> {
    let messages = (model.messages.iter()).map(|message| (&message.name, &message.fields));
    let records = model.types.iter().filter_map(|named| match &named.body {
        Body::Record(fields) => Some((&named.label, fields)),
        Body::Enum(_) => None,
    });
    let is_too_long = |field: &&Field| match &field.presence {
        Presence::Default(default) => !fits(model, &field.ty, &default.value),
        _ => false,
    };
    for (owner, fields) in messages.chain(records) {
        if let Some(Field { name, .. }) = fields.iter().find(is_too_long) {
            return Err(GenerateError(format!(
                "`{owner}`, field `{name}`: a decimal holds 38 digits, and the default has more"
            )));
        }
    }
    Ok(())
}

fn fits(model: &Model, ty: &Type, value: &Value) -> bool {
    match (ty, value) {
        (Type::Decimal, Value::Number(text)) => {
            let places = text.split_once('.').map_or(0, |(_, places)| places.len());
            places <= MAX_PLACES && text.replace('.', "").parse::<i128>().is_ok()
        }
        (Type::Nullable(inner), _) => fits(model, inner, value),
        (Type::List(ty, _), Value::List(items)) => items.iter().all(|item| fits(model, ty, item)),
        (Type::Map { value: ty, .. }, Value::Map(entries)) => {
            entries.iter().all(|(_, value)| fits(model, ty, value))
        }
        (Type::Named(id), _) => match (&model[*id].body, value) {
            (Body::Record(fields), Value::Record(values)) => (fields.iter().zip(values))
                .all(|(field, value)| value.iter().all(|value| fits(model, &field.ty, value))),
            (Body::Enum(choice), Value::Variant(place, Some(data))) => {
                (choice.variants[*place].data.iter()).all(|ty| fits(model, ty, data))
            }
            _ => true,
        },
        _ => true,
    }
}
