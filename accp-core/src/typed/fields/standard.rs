//! The types that need `std`.

use core::hash::{BuildHasher, Hash};
use std::collections::{HashMap, HashSet};
use std::time::{Duration, SystemTime};

use super::containers::read_entries;
use super::heap::text_of;
use super::keys::heap::write_sorted;
use crate::typed::outline::Outline;
use crate::typed::read::derived::{read, read_item};
use crate::typed::shape::Shape;
use crate::typed::{Decode, Encode, Reader, Stop, Timestamp, Writer};
use crate::{Error, ErrorKind};

impl<K: Encode, V: Encode, S> Encode for HashMap<K, V, S> {
    const SHAPE: Shape = Shape::Map(&V::SHAPE);
    const OUTLINE: Outline = Outline::Map(&K::OUTLINE, &V::OUTLINE, None);

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        write_sorted(self.iter(), writer)
    }
}

impl<'a, K, V, S> Decode<'a> for HashMap<K, V, S>
where
    K: Decode<'a> + Eq + Hash,
    V: Decode<'a>,
    S: BuildHasher + Default,
{
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut map = Self::default();
        read_entries(reader, K::read_key, read, |key, value| {
            map.insert(key, value);
            true
        })?;
        Ok(map)
    }
}

/// Items go in the order of their text, so that equal sets have equal bytes.
impl<T: Encode, S> Encode for HashSet<T, S> {
    const SHAPE: Shape = <[T]>::SHAPE;
    const OUTLINE: Outline = Outline::Set(&T::OUTLINE, None);

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        let mut items: std::vec::Vec<&T> = self.iter().collect();
        // An item that cannot be written fails again below, with its place.
        items.sort_by_cached_key(|item| text_of(item).ok());
        writer.array(items)
    }
}

impl<'a, T: Decode<'a> + Eq + Hash, S: BuildHasher + Default> Decode<'a> for HashSet<T, S> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut set = Self::default();
        reader.array(|reader| read_item(reader).map(|item| _ = set.insert(item)))?;
        Ok(set)
    }
}

impl TryFrom<SystemTime> for Timestamp {
    type Error = Error;

    fn try_from(time: SystemTime) -> Result<Self, Error> {
        const SECOND: i128 = Duration::from_secs(1).as_nanos() as i128;
        let nanos = match time.duration_since(SystemTime::UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        let seconds = i64::try_from(nanos.div_euclid(SECOND)).unwrap_or(i64::MAX);
        Self::new(seconds, nanos.rem_euclid(SECOND) as u32)
    }
}

/// It fails where the system's clock does not reach, as before 1601 on Windows.
impl TryFrom<Timestamp> for SystemTime {
    type Error = Error;

    fn try_from(time: Timestamp) -> Result<Self, Error> {
        let seconds = Duration::from_secs(time.seconds().unsigned_abs());
        let whole = match time.seconds() {
            0.. => Self::UNIX_EPOCH.checked_add(seconds),
            _ => Self::UNIX_EPOCH.checked_sub(seconds),
        };
        let nanos = Duration::from_nanos(time.nanos().into());
        let exact = whole.and_then(|whole| whole.checked_add(nanos));
        exact.ok_or_else(|| Error::new(ErrorKind::OutOfRange))
    }
}
