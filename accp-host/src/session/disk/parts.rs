//! Large records, kept in parts: redb reads a value whole, and a page of a text needs only a little.

use accp_core::session::{Key, copy_record};
use redb::{ReadableTable, StorageError, Table, TableDefinition};

/// A record's table and id, and the part's place in the record.
pub(super) type PartKey = (u8, u64, u64);

pub(super) const PARTS: TableDefinition<'_, PartKey, &[u8]> = TableDefinition::new("parts");

/// The size of every part but a record's last, which is thus part of the format. With its key, a
/// part just fits a page of 64 KiB.
const PART_BYTES: usize = 65_000;
const MOST_WHOLE_BYTES: usize = 256 << 10;

pub(super) fn is_large(record: &[u8]) -> bool {
    record.len() > MOST_WHOLE_BYTES
}

fn part_key(key: Key, place: u64) -> PartKey {
    (key.table, key.id, place)
}

/// As [`Store::read`](accp_core::session::Store::read).
pub(super) fn read(
    parts: &impl ReadableTable<PartKey, &'static [u8]>,
    key: Key,
    offset: usize,
    out: &mut [u8],
) -> Result<Option<usize>, StorageError> {
    let mut all = parts.range(part_key(key, 0)..=part_key(key, u64::MAX))?;
    let Some((last_key, last)) = all.next_back().transpose()? else {
        return Ok(None);
    };
    let (_, _, last_place) = last_key.value();
    let len = last_place as usize * PART_BYTES + last.value().len();

    let end = len.min(offset.saturating_add(out.len()));
    let mut at = offset;
    while at < end {
        let place = at / PART_BYTES;
        let part = parts
            .get(part_key(key, place as u64))?
            .ok_or_else(|| StorageError::Corrupted("a part of a record is missing".into()))?;
        copy_record(part.value(), at % PART_BYTES, &mut out[at - offset..]);
        at = (place + 1) * PART_BYTES;
    }
    Ok(Some(len))
}

pub(super) fn insert(
    parts: &mut Table<'_, PartKey, &[u8]>,
    key: Key,
    record: &[u8],
) -> Result<(), StorageError> {
    for (place, part) in (0..).zip(record.chunks(PART_BYTES)) {
        parts.insert(part_key(key, place), part)?;
    }
    Ok(())
}

pub(super) fn remove(parts: &mut Table<'_, PartKey, &[u8]>, key: Key) -> Result<(), StorageError> {
    let mut place = 0;
    while parts.remove(part_key(key, place))?.is_some() {
        place += 1;
    }
    Ok(())
}
