//! The types that a schema may do without. Each has a function that descriptors point at, so that the linker
//! drops those which no schema uses. `accp_conversion::read` and `accp_conversion::write` call it.

use accp_core::ErrorKind;
use accp_core::typed::described;
use accp_core::typed::support::{DirectReader, DirectWriter, decode_base64, read_bytes};
use accp_core::typed::{Bytes, Decimal, Decode, Encode, Reader, Stop, Timestamp};

use super::descriptor::accp_type;
use super::place::Place;
use super::refusal::{refuse, refuse_writing};
use super::{maps, read, text, write};
use crate::memory::accp_str;

/// A whole number of 128 bits without a sign.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_u128 {
    /// The low 64 bits.
    pub low: u64,
    /// The high 64 bits.
    pub high: u64,
}

/// A whole number of 128 bits, in two's complement.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_i128 {
    /// The low 64 bits.
    pub low: u64,
    /// The high 64 bits, with the sign.
    pub high: i64,
}

/// An exact number: `units` divided by ten to the power of `scale`. See `accp_decimal_make`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_decimal {
    /// The digits as a whole number: 14250 for 142.50.
    pub units: accp_i128,
    /// The count of decimal places, at most 38.
    pub scale: u8,
}

/// An instant from the year 0 to the year 9999.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_timestamp {
    /// Seconds since 1970-01-01T00:00:00Z, without leap seconds.
    pub seconds: i64,
    /// Nanoseconds after that, below 1,000,000,000.
    pub nanos: u32,
}

/// Borrowed bytes. `data` may be NULL if `len` is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_bytes {
    /// How many there are.
    pub len: usize,
    /// The first.
    pub data: *const u8,
}

/// One value on its way into or out of a struct. Only the library makes one.
pub struct accp_conversion<'c, 'a> {
    direction: Direction<'c, 'a>,
    value_type: &'c accp_type,
    place: Place,
    outcome: Result<(), Stop>,
}

enum Direction<'c, 'a> {
    Read(&'c mut DirectReader<'a>),
    Write(&'c mut DirectWriter<'a>),
}

impl<'c, 'a> accp_conversion<'c, 'a> {
    #[inline(always)]
    pub(super) fn read(
        reader: &'c mut DirectReader<'a>,
        value_type: &'c accp_type,
        place: Place,
    ) -> Result<(), Stop> {
        Self::call(Direction::Read(reader), value_type, place)
    }

    #[inline(always)]
    pub(super) fn write(
        writer: &'c mut DirectWriter<'a>,
        value_type: &'c accp_type,
        place: Place,
    ) -> Result<(), Stop> {
        Self::call(Direction::Write(writer), value_type, place)
    }

    fn call(
        direction: Direction<'c, 'a>,
        value_type: &'c accp_type,
        place: Place,
    ) -> Result<(), Stop> {
        const UNKNOWN: &str = "a struct is for a later libaccp";
        let Some(convert) = value_type.convert else {
            return Err(match direction {
                Direction::Read(reader) => refuse(reader, ErrorKind::Internal, UNKNOWN),
                Direction::Write(writer) => refuse_writing(writer, (ErrorKind::Internal, UNKNOWN)),
            });
        };
        let mut conversion = Self {
            direction,
            value_type,
            place,
            outcome: Ok(()),
        };
        convert(Some(&mut conversion));
        conversion.outcome
    }

    /// Takes the step for its direction.
    #[inline(always)]
    fn with(
        &mut self,
        read: impl FnOnce(&mut DirectReader<'a>, &accp_type, Place) -> Result<(), Stop>,
        write: impl FnOnce(&mut DirectWriter<'a>, &accp_type, Place) -> Result<(), Stop>,
    ) {
        self.outcome = match &mut self.direction {
            Direction::Read(reader) => read(reader, self.value_type, self.place),
            Direction::Write(writer) => write(writer, self.value_type, self.place),
        };
    }

    /// Converts as the core's type `T`, which C holds as a `C`.
    #[inline(always)]
    fn through<T: Decode<'a>, C: Copy>(&mut self, to_c: fn(T) -> C, from_c: fn(C) -> T) {
        self.with(
            |reader, _, place| T::read_from(reader).map(|value| place.store(to_c(value))),
            |writer, _, place| from_c(place.load()).write_to(writer),
        );
    }
}

impl From<i128> for accp_i128 {
    fn from(number: i128) -> Self {
        Self {
            low: number as u64,
            high: (number >> 64) as i64,
        }
    }
}

impl From<accp_i128> for i128 {
    fn from(number: accp_i128) -> Self {
        Self::from(number.high) << 64 | Self::from(number.low)
    }
}

/// For the descriptor of a `bool`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_bool(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.with(
        |reader, _, place| reader.bool().map(|value| place.store(value)),
        |writer, _, place| place.load_bool().write_to(writer),
    );
}

/// For the descriptor of an `int8_t` to an `int64_t`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_signed(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.with(
        |reader, &accp_type { size, .. }, place| {
            let number =
                described::read_integer(reader, |&number| read::fits_signed(number, size))?;
            place.store_integer(size, number as u64);
            Ok(())
        },
        |writer, integer, place| place.load_signed(integer.size).write_to(writer),
    );
}

/// For the descriptor of an `accp_str` that holds text.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_text_view(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.with(text::read_view, text::write);
}

/// For the descriptor of a `float`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_f32(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.through::<f32, f32>(|number| number, |number| number);
}

/// For the descriptor of a `double`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_f64(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.through::<f64, f64>(|number| number, |number| number);
}

/// For the descriptor of an `accp_u128`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_u128(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.through(
        |number: u128| accp_u128 {
            low: number as u64,
            high: (number >> 64) as u64,
        },
        |number| u128::from(number.high) << 64 | u128::from(number.low),
    );
}

/// For the descriptor of an `accp_i128`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_i128(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.through(accp_i128::from, i128::from);
}

/// For the descriptor of an `accp_decimal`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_decimal(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.through(
        |number: Decimal| accp_decimal {
            units: number.units().into(),
            scale: number.scale(),
        },
        |number| Decimal::new(number.units.into(), number.scale),
    );
}

/// For the descriptor of an `accp_timestamp`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_timestamp(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    const TIME_RANGE: &str = "expected a time from year 0 to year 9999";
    conversion.with(
        |reader, _, place| {
            let instant = Timestamp::read_from(reader)?;
            place.store(accp_timestamp {
                seconds: instant.seconds(),
                nanos: instant.nanos(),
            });
            Ok(())
        },
        |writer, _, place| {
            let accp_timestamp { seconds, nanos } = place.load();
            match Timestamp::new(seconds, nanos) {
                Ok(instant) => instant.write_to(writer),
                Err(_) => Err(refuse_writing(writer, (ErrorKind::OutOfRange, TIME_RANGE))),
            }
        },
    );
}

/// For the descriptor of an `accp_str` that holds the ACCP text of any value.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_any(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.with(
        |reader, _, place| described::read_any(reader).map(|any| place.store(accp_str::from(any))),
        |writer, any_type, place| match text::load(any_type, place) {
            Ok("") => ().write_to(writer),
            Ok(any) => described::write_any(writer, any),
            Err(refusal) => Err(refuse_writing(writer, refusal)),
        },
    );
}

/// For the descriptor of a `size_t` length, and an array of `bound` bytes at `offset`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_bytes(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.with(
        |reader, bytes, place| match place.is_nowhere() {
            // Scratch has run out, and these bytes take no more of it.
            true => reader.skip(),
            false => read_bytes(reader, place.at(bytes.offset).buffer(bytes.bound))
                .map(|len| place.store(len)),
        },
        |writer, bytes, place| write_bytes(writer, bytes, place.load(), place.at(bytes.offset)),
    );
}

/// For the descriptor of an `accp_bytes`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_bytes_view(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.with(read_bytes_view, |writer, bytes, place| {
        write_bytes(writer, bytes, place.load(), pointee(bytes, place))
    });
}

/// For the descriptor of a `size_t` count, and a pointer to the items at `offset`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_list_view(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.with(
        |reader, list, place| {
            let capacity = reader.count_values().min(list.bound);
            let first = Place::in_scratch(reader, capacity, list.item().size);
            place.at(list.offset).store(first);
            read::items(reader, list.item(), first, capacity).map(|count| place.store(count))
        },
        |writer, list, place| write::items(writer, list, place.load(), pointee(list, place)),
    );
}

/// For the descriptor of a `size_t` count, and an array of `bound` entries at `offset`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_map(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.with(maps::read, |writer, map, place| {
        maps::write(writer, map, place.load(), place.at(map.offset))
    });
}

/// For the descriptor of a `size_t` count, and a pointer to the entries at `offset`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_convert_map_view(conversion: Option<&mut accp_conversion>) {
    let Some(conversion) = conversion else { return };
    conversion.with(maps::read_view, |writer, map, place| {
        maps::write(writer, map, place.load(), pointee(map, place))
    });
}

/// What the pointer in a view points at.
fn pointee(view: &accp_type, place: Place) -> Place {
    place.at(view.offset).load()
}

/// Reads base64 into scratch, or null as no bytes.
fn read_bytes_view(
    reader: &mut DirectReader<'_>,
    view: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    const EXPECTED: &str = "expected base64 text";
    let text = match reader.take_null() {
        true => described::plain(""),
        false => reader.text(EXPECTED)?,
    };
    let len = decode_base64(text, &mut []).map_err(|kind| reader.refuse(kind, "", EXPECTED))?;
    if len > view.bound {
        return Err(reader.refuse(ErrorKind::OutOfRange, "", "expected fewer bytes"));
    }
    let room = Place::in_scratch(reader, len, 1);
    // The text has just been checked.
    let _ = decode_base64(text, room.buffer(len));
    place.store(len);
    place.at(view.offset).store(room);
    Ok(())
}

fn write_bytes(
    writer: &mut DirectWriter<'_>,
    bytes: &accp_type,
    len: usize,
    first: Place,
) -> Result<(), Stop> {
    write::check_count(writer, bytes, len, first)?;
    Bytes(first.bytes(len)).write_to(writer)
}
