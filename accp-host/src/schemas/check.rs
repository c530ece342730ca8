//! Checks the values of frames against the types of their schemas, with a [`TypeChecker`].

use std::collections::BTreeSet;

use accp_core::typed::{Bytes, Decimal, Decode, Timestamp};
use accp_core::{Error, ErrorKind, Frame, Map, Value, View};
use accp_schemas::model::{Body, Bound, Enum, Field, Model, Presence, Type};

/// The types of the schemas that were loaded from files, from [`Schemas::type_checker`](super::Schemas::type_checker).
///
/// ```
/// use accp_host::{Workspace, schemas::Schemas};
///
/// let mut schemas = Schemas::new();
/// schemas.load_toml("tank.toml", r#"
///     [[schema]]
///     code = "TK"
///     name = "tank"
///     fields = [{ name = "levels", type = "[u8]" }]
/// "#)?;
///
/// let checker = schemas.type_checker();
/// let frame = b"@tank>sync:read{levels:[7,300]|schema:TK}";
/// let verdict = Workspace::new().decode(&schemas.codec(), frame, |frame| checker.check(frame))?;
/// assert!(verdict.unwrap_err().to_string().contains("`levels[1]`"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TypeChecker {
    pub(super) model: Model,
}

impl TypeChecker {
    /// Refuses what a generated type would: a missing field, or a value of another type, out of range or
    /// over its bound. The error has the value's path.
    ///
    /// It goes by the version of the schema that the frame was read with. Unknown fields pass, as does a
    /// reference, whose value is not known here, and any frame whose schema came from no file.
    pub fn check(&self, frame: &Frame<'_, '_>) -> Result<(), Error> {
        let Some(schema) = frame.schema() else {
            return Ok(());
        };
        let hash = schema.hash();
        let versions = (self.model.messages.iter())
            .filter(|message| message.code == schema.code() && message.hash == hash.as_str());
        match versions.max_by_key(|message| message.version) {
            Some(message) => self.fields(frame.payload(), &message.fields),
            None => Ok(()),
        }
    }

    fn fields(&self, map: Map<'_, '_>, fields: &[Field]) -> Result<(), Error> {
        let mut is_present = vec![false; fields.len()];
        for (key, value) in map.iter() {
            if let Some(place) = fields.iter().position(|field| field.name == key) {
                is_present[place] = true;
                (self.value(value, &fields[place].ty)).map_err(|error| error.under_key(key))?;
            }
        }
        let mut pairs = fields.iter().zip(is_present);
        match pairs.find(|(field, is_present)| !is_present && field.presence == Presence::Required)
        {
            Some((field, _)) => {
                let error = Error::new(ErrorKind::MissingField).about(&field.name);
                Err(map.as_value().locate(error))
            }
            None => Ok(()),
        }
    }

    fn value(&self, value: Value<'_, '_>, ty: &Type) -> Result<(), Error> {
        let within = |len: usize, bound: Bound, expected: &'static str| match bound {
            Some(most) if len > most as usize => {
                Err(refuse(value, ErrorKind::OutOfRange, expected))
            }
            _ => Ok(()),
        };
        match ty {
            _ if matches!(value.view(), View::Reference(_)) => Ok(()),
            Type::Nullable(_) | Type::List(..) | Type::Map { .. } if value.is_null() => Ok(()),
            Type::Nullable(inner) => self.value(value, inner),
            Type::Any => Ok(()),
            Type::Bool => reads::<bool>(value),
            &Type::Integer { is_signed, bits } => integer(value, is_signed, bits),
            Type::F32 => reads::<f32>(value),
            Type::F64 => reads::<f64>(value),
            Type::Decimal => reads::<Decimal>(value),
            Type::Timestamp => reads::<Timestamp>(value),
            Type::Text(bound) => within(value.as_str()?.len(), *bound, "expected shorter text"),
            Type::Bytes(bound) => {
                let bytes = Bytes::<Vec<u8>>::from_value(value)?;
                within(bytes.len(), *bound, "expected fewer bytes")
            }
            Type::List(item_type, bound) => {
                let items = value.as_array()?;
                within(items.len(), *bound, "expected fewer items")?;
                items.iter().enumerate().try_for_each(|(index, item)| {
                    (self.value(item, item_type)).map_err(|error| error.under_index(index))
                })
            }
            Type::Map {
                key: key_bound,
                value: value_type,
                entries,
            } => {
                let mut keys = BTreeSet::new();
                for (key, item) in value.as_map()?.iter() {
                    within(key.len(), *key_bound, "expected shorter keys")?;
                    self.value(item, value_type)
                        .map_err(|error| error.under_key(key))?;
                    keys.insert(key);
                    within(keys.len(), *entries, "expected fewer items")?;
                }
                Ok(())
            }
            Type::Named(id) => match &self.model[*id].body {
                Body::Record(fields) => self.fields(value.as_map()?, fields),
                Body::Enum(choice) => self.variant(value, choice),
            },
        }
    }

    fn variant(&self, value: Value<'_, '_>, choice: &Enum) -> Result<(), Error> {
        const EXPECTED: &str = "expected one of the enum's values";
        let wrong = |expected: &'static str| Err(refuse(value, ErrorKind::WrongType, expected));
        let unknown = || Err(refuse(value, ErrorKind::InvalidValue, EXPECTED));
        let (name, data) = match value.view() {
            View::Text(name) => (name, None),
            View::Map(map) if map.len() > 1 => return wrong("expected one variant"),
            View::Map(map) => match map.iter().next() {
                Some((name, data)) => (name, Some(data)),
                None => return unknown(),
            },
            _ => return wrong(EXPECTED),
        };
        let Some(variant) = choice.variants.iter().find(|known| known.name == name) else {
            return choice.catch_all.map_or_else(unknown, |_| Ok(()));
        };
        match (&variant.data, data) {
            (Some(ty), Some(data)) => self
                .value(data, ty)
                .map_err(|error| error.under_variant(name)),
            (Some(_), None) => wrong("expected the variant's data"),
            (None, Some(data)) if !data.is_null() => wrong("expected a variant without data"),
            (None, _) => Ok(()),
        }
    }
}

fn refuse(value: Value<'_, '_>, kind: ErrorKind, expected: &'static str) -> Error {
    value.locate(Error::new(kind).with_detail(expected))
}

fn reads<'a, T: Decode<'a>>(value: Value<'a, 'a>) -> Result<(), Error> {
    T::from_value(value).map(drop)
}

fn integer(value: Value<'_, '_>, is_signed: bool, bits: u32) -> Result<(), Error> {
    match (is_signed, bits) {
        (false, 8) => reads::<u8>(value),
        (false, 16) => reads::<u16>(value),
        (false, 32) => reads::<u32>(value),
        (false, 64) => reads::<u64>(value),
        (false, _) => reads::<u128>(value),
        (true, 8) => reads::<i8>(value),
        (true, 16) => reads::<i16>(value),
        (true, 32) => reads::<i32>(value),
        (true, 64) => reads::<i64>(value),
        (true, _) => reads::<i128>(value),
    }
}
