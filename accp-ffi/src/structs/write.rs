//! Writes a struct through the core's typed writer. Start at [`members`], with the payload.

use accp_core::ErrorKind;
use accp_core::typed::support::{DirectWriter, Open};
use accp_core::typed::{Encode, Stop, Writer};

use super::convert::accp_conversion;
use super::descriptor::*;
use super::place::Place;
use super::refusal::{NO_SUCH_VARIANT, NULL_WITH_LENGTH, TOO_MANY, refuse_writing};
use super::text;
use crate::memory::accp_str;

/// Writes the fields of a record into a payload or a map that is `open`.
pub(super) fn members(
    writer: &mut DirectWriter<'_>,
    open: &mut Open,
    record: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    (record.members().iter()).try_for_each(|member| entry(writer, open, member, place))
}

/// Writes a key and its value from the struct at `owner`, unless they are left out.
fn entry(
    writer: &mut DirectWriter<'_>,
    open: &mut Open,
    member: &accp_member,
    owner: Place,
) -> Result<(), Stop> {
    let Some(value_type) = member.value_type() else {
        writer.spelled_key(open, "", member.spelled());
        return Ok(());
    };
    let place = owner.at(member.offset);
    if member.has(ACCP_MEMBER_OMITTED) && !has_value(value_type, place) {
        return Ok(());
    }
    let write = |writer: &mut DirectWriter<'_>| value(writer, value_type, place);
    let default = member.default_value().unwrap_or("");
    let is_default = (!member.has(ACCP_MEMBER_ELIDED)).then_some(false);
    writer
        .unless_default(open, (member.spelled(), default), is_default, write)
        .map_err(|stop| writer.blame(stop, member.name()))
}

/// For a field that may be omitted, which is optional or else the text of any value.
pub(super) fn has_value(value_type: &accp_type, place: Place) -> bool {
    match value_type.layout {
        ACCP_LAYOUT_OPTIONAL => place.load_bool(),
        _ => place.load::<accp_str>().len > 0,
    }
}

/// Writes one value of any type.
pub(super) fn value(
    writer: &mut DirectWriter<'_>,
    value_type: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    let inner = place.at(value_type.offset);
    match value_type.layout {
        ACCP_LAYOUT_UNSIGNED => place.load_unsigned(value_type.size).write_to(writer),
        ACCP_LAYOUT_TEXT => text::write(writer, value_type, place),
        ACCP_LAYOUT_OPTIONAL if place.load_bool() => value(writer, value_type.item(), inner),
        ACCP_LAYOUT_OPTIONAL => ().write_to(writer),
        ACCP_LAYOUT_LIST => items(writer, value_type, place.load(), inner),
        ACCP_LAYOUT_RECORD => {
            let mut map = writer.begin_map()?;
            members(writer, &mut map, value_type, place)?;
            writer.end_map(map, true);
            Ok(())
        }
        ACCP_LAYOUT_ENUM => variant(writer, value_type, place),
        _ => accp_conversion::write(writer, value_type, place),
    }
}

/// Refuses a count of items, entries or bytes that is over its bound, or that has no array.
pub(super) fn check_count(
    writer: &mut DirectWriter<'_>,
    container: &accp_type,
    count: usize,
    first: Place,
) -> Result<(), Stop> {
    if count > container.bound {
        Err(refuse_writing(writer, (ErrorKind::OutOfRange, TOO_MANY)))
    } else if count > 0 && first.is_nowhere() {
        Err(refuse_writing(writer, NULL_WITH_LENGTH))
    } else {
        Ok(())
    }
}

pub(super) fn items(
    writer: &mut DirectWriter<'_>,
    list: &accp_type,
    count: usize,
    first: Place,
) -> Result<(), Stop> {
    check_count(writer, list, count, first)?;
    let item_type = list.item();
    let mut array = writer.begin_array()?;
    for index in 0..count {
        writer.item(&mut array);
        value(writer, item_type, first.item(index, item_type.size))
            .map_err(|stop| writer.blame_item(stop, index))?;
    }
    writer.end_array(array);
    Ok(())
}

fn variant(writer: &mut DirectWriter<'_>, enum_type: &accp_type, place: Place) -> Result<(), Stop> {
    // A C enum is no wider than a `size_t`.
    let index = place.load_unsigned(enum_type.tag_size.into()) as usize;
    let Some(member) = enum_type.members().get(index) else {
        return Err(refuse_writing(
            writer,
            (ErrorKind::InvalidValue, NO_SUCH_VARIANT),
        ));
    };
    let Some(data_type) = member.value_type() else {
        writer.spelled_text("", member.spelled());
        return Ok(());
    };
    let mut map = writer.begin_map()?;
    writer.spelled_key(&mut map, "", member.spelled());
    value(writer, data_type, place.at(member.offset))
        .map_err(|stop| writer.blame_variant(stop, member.name()))?;
    writer.end_map(map, true);
    Ok(())
}
