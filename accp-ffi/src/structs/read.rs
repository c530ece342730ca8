//! Fills a struct from the core's typed reader, in the steps that derived Rust code takes: a guess
//! at the canonical order, a loop over what is left, and then the defaults. Start at [`payload`].

use accp_core::ErrorKind;
use accp_core::typed::described::{self, Text};
use accp_core::typed::support::{DirectReader, Payload, missing, repeated};
use accp_core::typed::{Reader, Stop};
use accp_schemas::MAX_PAYLOAD_FIELDS;

use super::convert::accp_conversion;
use super::descriptor::*;
use super::place::Place;
use super::refusal::{NO_SUCH_VARIANT, TOO_MANY, refuse};
use super::{quick, text};

/// The fields of a record that have been read, by their index.
struct Seen([u32; MAX_PAYLOAD_FIELDS / 32]);

impl Seen {
    #[inline(always)]
    fn new(first: quick::Taken) -> Self {
        let mut words = [0; _];
        words[0] = first as u32;
        words[1] = (first >> 32) as u32;
        Self(words)
    }

    /// Returns whether it was there before.
    fn insert(&mut self, index: usize) -> bool {
        // Field 37 is bit 5 of word 1. The remainder only spares a check of the bounds.
        let word = &mut self.0[index / 32 % (MAX_PAYLOAD_FIELDS / 32)];
        let bit = 1 << (index % 32);
        let was_there = *word & bit != 0;
        *word |= bit;
        was_there
    }
}

#[inline(always)]
pub(super) fn payload<'a>(
    reader: &mut DirectReader<'a>,
    payload: &mut Payload<'a>,
    schema: &accp_struct_schema,
    place: Place,
) -> Result<(), Stop> {
    let record = schema.payload;
    let mut taken = 0;
    if DirectReader::IS_QUICK {
        let mut guess = reader.begin_payload_guess();
        let take_code = |guess: &mut _, spelled| payload.take_code(guess, spelled, schema.code());
        taken = quick::guess_fields(reader, &mut guess, record, place, take_code)?;
        if reader.end_payload_guess(payload, schema, guess) {
            return quick::fill_absent(reader, record, place, taken);
        }
    }
    other_fields(
        reader,
        record,
        place,
        taken,
        Source::Payload(payload, schema),
    )
}

#[inline(never)]
fn record<'a>(reader: &mut DirectReader<'a>, record: &accp_type, place: Place) -> Result<(), Stop> {
    let mut map = reader.begin_map()?;
    let mut taken = 0;
    if DirectReader::IS_QUICK {
        let mut guess = reader.begin_guess(&map);
        taken = quick::guess_fields(reader, &mut guess, record, place, |_, _| ())?;
        if reader.end_guess(&mut map, guess) {
            return quick::fill_absent(reader, record, place, taken);
        }
    }
    other_fields(reader, record, place, taken, Source::Map(&mut map))
}

/// Where a record's keys come from.
enum Source<'s, 'a> {
    /// A field may stand only once.
    Payload(&'s mut Payload<'a>, &'s accp_struct_schema),
    /// The last of two equal keys wins.
    Map(&'s mut <DirectReader<'a> as Reader<'a>>::Map),
}

impl<'a> Source<'_, 'a> {
    /// Reads a key, and gives its field's index, or `None` at the end.
    #[inline(always)]
    fn next_field(
        &mut self,
        reader: &mut DirectReader<'a>,
        record: &accp_type,
    ) -> Result<Option<usize>, Stop> {
        match self {
            Self::Payload(payload, schema) => reader.next_payload_field(payload, *schema),
            Self::Map(map) => Ok(reader.next_key(map)?.as_ref().map(|key| record.find(key))),
        }
    }
}

/// Reads the fields that a guess has not `taken`, in any order, and fills in those that are absent.
#[inline(never)]
fn other_fields<'a>(
    reader: &mut DirectReader<'a>,
    record: &accp_type,
    place: Place,
    taken: quick::Taken,
    mut source: Source<'_, 'a>,
) -> Result<(), Stop> {
    // A constant where nothing is guessed, which spares the flash for it.
    let mut seen = Seen::new(if DirectReader::IS_QUICK { taken } else { 0 });
    while let Some(index) = source.next_field(reader, record)? {
        match record.members().get(index) {
            Some(member) if seen.insert(index) && matches!(source, Source::Payload(..)) => {
                return Err(repeated(reader, member.name()));
            }
            Some(member) => member_value(reader, member, place)?,
            None => reader.skip()?,
        }
    }
    for (index, member) in record.members().iter().enumerate() {
        if !seen.insert(index) {
            absent(reader, member, place)?;
        }
    }
    Ok(())
}

/// Reads a field's value into the struct at `owner`.
pub(super) fn member_value(
    reader: &mut DirectReader<'_>,
    member: &accp_member,
    owner: Place,
) -> Result<(), Stop> {
    let Some(value_type) = member.value_type() else {
        return Ok(());
    };
    value(reader, value_type, owner.at(member.offset))
        .map_err(|stop| reader.blame(stop, member.name()))
}

/// Fills in a field that the frame lacks.
pub(super) fn absent(
    reader: &mut DirectReader<'_>,
    member: &accp_member,
    owner: Place,
) -> Result<(), Stop> {
    let Some(value_type) = member.value_type() else {
        return Ok(());
    };
    if let Some(default) = member.default_value() {
        reader.read_default(default, |reader| member_value(reader, member, owner))
    } else if value_type.layout == ACCP_LAYOUT_OPTIONAL || member.has(ACCP_MEMBER_OMITTED) {
        owner.at(member.offset).zero(value_type.size);
        Ok(())
    } else {
        Err(missing(reader, member.name(), ""))
    }
}

/// Reads one value of any type.
pub(super) fn value(
    reader: &mut DirectReader<'_>,
    value_type: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    let size = value_type.size;
    match value_type.layout {
        ACCP_LAYOUT_UNSIGNED => {
            let number = described::read_integer(reader, |&number| fits_unsigned(number, size))?;
            place.store_integer(size, number);
        }
        ACCP_LAYOUT_TEXT => text::read_array(reader, value_type, place)?,
        ACCP_LAYOUT_OPTIONAL if reader.take_null() => place.zero(size),
        ACCP_LAYOUT_OPTIONAL => {
            place.store(true);
            value(reader, value_type.item(), place.at(value_type.offset))?;
        }
        ACCP_LAYOUT_LIST => {
            let first = place.at(value_type.offset);
            place.store(items(reader, value_type.item(), first, value_type.bound)?);
        }
        ACCP_LAYOUT_RECORD => record(reader, value_type, place)?,
        ACCP_LAYOUT_ENUM => variant(reader, value_type, place)?,
        _ => accp_conversion::read(reader, value_type, place)?,
    }
    Ok(())
}

/// Whether nothing stands above the low `size` bytes.
#[inline(always)]
fn fits_unsigned(number: u64, size: usize) -> bool {
    // In halves, since a small processor has no shift of 64 bits.
    size == 8 || (number >> 32 == 0 && (number as u32).unbounded_shr(8 * size as u32) == 0)
}

#[inline(always)]
pub(super) fn fits_signed(number: i64, size: usize) -> bool {
    // Zigzag order moves the sign to the lowest bit: -128 becomes 255, and 128 becomes 256.
    fits_unsigned((number << 1 ^ number >> 63) as u64, size)
}

/// Reads an array into room for `capacity` items, or null as an empty one, and returns its length.
pub(super) fn items(
    reader: &mut DirectReader<'_>,
    item_type: &accp_type,
    first: Place,
    capacity: usize,
) -> Result<usize, Stop> {
    if reader.take_null() {
        return Ok(0);
    }
    let mut array = reader.begin_array()?;
    let mut count = 0;
    while reader.next_item(&mut array)? {
        if count == capacity {
            return Err(refuse(reader, ErrorKind::OutOfRange, TOO_MANY));
        }
        quick::or_plain(reader, item_type, first.item(count, item_type.size))
            .map_err(|stop| reader.blame_item(stop, count))?;
        count += 1;
    }
    Ok(count)
}

/// Reads a name, or a map of one entry from a name to the variant's data.
#[inline(never)]
fn variant(reader: &mut DirectReader<'_>, enum_type: &accp_type, place: Place) -> Result<(), Stop> {
    const ONE_VARIANT: &str = "expected one variant";
    if !reader.is_at_map() {
        let name = reader.text(NO_SUCH_VARIANT)?;
        return match choose(reader, enum_type, place, &name)? {
            Some(member) if member.value_type().is_some() => Err(refuse(
                reader,
                ErrorKind::WrongType,
                "expected the variant's data",
            )),
            _ => Ok(()),
        };
    }
    let mut map = reader.begin_map()?;
    let Some(name) = &reader.next_key(&mut map)? else {
        return Err(refuse(reader, ErrorKind::InvalidValue, ONE_VARIANT));
    };
    match choose(reader, enum_type, place, name)? {
        None => reader.skip()?,
        Some(member) => match member.value_type() {
            Some(data_type) => value(reader, data_type, place.at(member.offset))
                .map_err(|stop| reader.blame_variant(stop, member.name()))?,
            None if reader.take_null() => {}
            None => return Err(reader.mismatch("expected no data")),
        },
    }
    match reader.next_key(&mut map)? {
        Some(_) => Err(refuse(reader, ErrorKind::WrongType, ONE_VARIANT)),
        None => Ok(()),
    }
}

/// Stores the number of the variant with this name and returns it, or else stores the catch-all's.
#[inline(never)]
fn choose(
    reader: &mut DirectReader<'_>,
    enum_type: &accp_type,
    place: Place,
    name: &Text<'_>,
) -> Result<Option<&'static accp_member>, Stop> {
    let members = enum_type.members();
    let mut index = enum_type.find(name);
    let known = members.get(index);
    if known.is_none() {
        let catch_all = members
            .iter()
            .position(|member| member.has(ACCP_MEMBER_CATCH_ALL));
        index =
            catch_all.ok_or_else(|| refuse(reader, ErrorKind::InvalidValue, NO_SUCH_VARIANT))?;
    }
    place.store_integer(enum_type.tag_size.into(), index as u64);
    Ok(known)
}
