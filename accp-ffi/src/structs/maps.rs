//! Maps, as arrays of entries: in the struct if they have room there, and else in scratch. Of two
//! equal keys the last wins.

use core::cmp::Ordering;

use accp_core::ErrorKind;
use accp_core::typed::described::{self, Text};
use accp_core::typed::support::{DirectReader, DirectWriter};
use accp_core::typed::{Reader, Stop, Writer};

use super::descriptor::accp_type;
use super::place::Place;
use super::refusal::{TOO_MANY, refuse, refuse_writing};
use super::{quick, text, write};

/// An array of entries, each a record of a key and a value.
#[derive(Clone, Copy)]
struct Entries {
    first: Place,
    size: usize,
    key_type: &'static accp_type,
    value_type: &'static accp_type,
    value_offset: usize,
}

impl Entries {
    fn new(map: &accp_type, first: Place) -> Self {
        let entry = map.item();
        // An entry that lacks either is taken for its own part, which the generator never causes.
        let part = |index: usize| entry.members().get(index);
        let part_type = |index| part(index).and_then(|part| part.value_type());
        Self {
            first,
            size: entry.size,
            key_type: part_type(0).unwrap_or(entry),
            value_type: part_type(1).unwrap_or(entry),
            value_offset: part(1).map_or(0, |value| value.offset),
        }
    }

    /// The key stands first in its entry.
    fn at(self, index: usize) -> Place {
        self.first.item(index, self.size)
    }

    /// A key that has been read, or nothing if the entries are nowhere.
    fn key<'a>(self, index: usize) -> &'a str {
        if self.first.is_nowhere() {
            return "";
        }
        text::load(self.key_type, self.at(index)).unwrap_or("")
    }

    fn read<'a>(
        self,
        reader: &mut DirectReader<'a>,
        index: usize,
        key: Text<'a>,
    ) -> Result<(), Stop> {
        let entry = self.at(index);
        text::store_key(reader, self.key_type, entry, key)?;
        quick::or_plain(reader, self.value_type, entry.at(self.value_offset))
            .map_err(|stop| reader.blame(stop, self.key(index)))
    }

    /// Removes each entry whose key stands again later, and returns how many are left. It sorts
    /// indexes in scratch, since comparing each with each would let a large map take hours.
    fn drop_repeats(self, reader: &mut DirectReader<'_>, count: usize) -> usize {
        const DROPPED: usize = usize::MAX;
        let order: &mut [usize] =
            Place::in_scratch(reader, count, size_of::<usize>()).buffer(count);
        if order.is_empty() {
            return 0;
        }
        (order.iter_mut().zip(0..)).for_each(|(slot, index)| *slot = index);
        let key = |index: usize| text::load_bytes(self.key_type, self.at(index)).unwrap_or(&[]);
        order.sort_unstable_by_key(|&index| (key(index), index));
        for later in 1..count {
            if key(order[later - 1]) == key(order[later]) {
                order[later - 1] = DROPPED;
            }
        }
        order.sort_unstable();
        let kept = order.partition_point(|&index| index != DROPPED);
        for (to, &from) in order.iter().take(kept).enumerate() {
            self.at(from).copy_to(self.at(to), self.size);
        }
        kept
    }
}

/// Whether each key is greater than all before it, as in a canonical frame.
#[derive(Default)]
struct Rising<'a>(Option<Text<'a>>);

impl<'a> Rising<'a> {
    fn is_new(&mut self, key: Text<'a>) -> bool {
        let is_less = |greatest| described::compare(greatest, key) == Ordering::Less;
        let is_greatest = self.0.is_none_or(is_less);
        if is_greatest {
            self.0 = Some(key);
        }
        is_greatest
    }
}

/// Reads a map into the array that the struct holds.
pub(super) fn read(
    reader: &mut DirectReader<'_>,
    map: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    let entries = Entries::new(map, place.at(map.offset));
    let mut count = 0;
    if !reader.take_null() {
        let mut cursor = reader.begin_map()?;
        let mut keys = Rising::default();
        while let Some(key) = reader.next_key(&mut cursor)? {
            let searched = if keys.is_new(key) { 0 } else { count };
            let earlier = (0..searched).find(|&index| described::is(key, entries.key(index)));
            // Entries that are nowhere cannot be told apart, and so are not counted.
            let index = earlier.unwrap_or(count);
            if index == map.bound {
                return Err(refuse(reader, ErrorKind::OutOfRange, TOO_MANY));
            }
            entries.read(reader, index, key)?;
            count += usize::from(earlier.is_none() && !place.is_nowhere());
        }
    }
    place.store(count);
    Ok(())
}

/// Reads a map into scratch, and points the struct at it.
pub(super) fn read_view(
    reader: &mut DirectReader<'_>,
    map: &accp_type,
    place: Place,
) -> Result<(), Stop> {
    let capacity = reader.count_values();
    let entries = Entries::new(map, Place::in_scratch(reader, capacity, map.item().size));
    let mut count = 0;
    let mut may_repeat = false;
    if !reader.take_null() {
        let mut cursor = reader.begin_map()?;
        let mut keys = Rising::default();
        while let Some(key) = reader.next_key(&mut cursor)? {
            if count == capacity {
                return Err(refuse(reader, ErrorKind::OutOfRange, TOO_MANY));
            }
            may_repeat |= !keys.is_new(key);
            entries.read(reader, count, key)?;
            count += 1;
        }
    }
    if may_repeat {
        count = entries.drop_repeats(reader, count);
    }
    if count > map.bound {
        return Err(refuse(reader, ErrorKind::OutOfRange, TOO_MANY));
    }
    place.store(count);
    place.at(map.offset).store(entries.first);
    Ok(())
}

/// Writes entries that may stand in any order.
pub(super) fn write(
    writer: &mut DirectWriter<'_>,
    map: &accp_type,
    count: usize,
    first: Place,
) -> Result<(), Stop> {
    write::check_count(writer, map, count, first)?;
    let entries = Entries::new(map, first);
    let mut open = writer.begin_map()?;
    let mut previous = None;
    let mut is_sorted = true;
    for index in 0..count {
        let entry = entries.at(index);
        let key = text::load(entries.key_type, entry)
            .map_err(|refusal| refuse_writing(writer, refusal))?;
        is_sorted &= previous < Some(key);
        previous = Some(key);
        writer.key(&mut open, described::plain(key));
        write::value(writer, entries.value_type, entry.at(entries.value_offset))
            .map_err(|stop| writer.blame(stop, key))?;
    }
    writer.end_map(open, is_sorted);
    Ok(())
}
