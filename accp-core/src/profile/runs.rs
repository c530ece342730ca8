//! The chunks of one stream, in whatever order they come: [`Runs`] finds one, and [`sort_last`] takes one in.
//!
//! Keeping them sorted would move all later chunks for each early one. They are kept in sorted runs
//! instead, one for each bit of their number: 13 chunks stand in runs of 8, 4 and 1. Two runs of one
//! length are merged in place, so a chunk is moved seldom, and no more memory is needed.

use core::ops::Range;

use super::records::{set_word, word};

/// A chunk's index, and where its data ends. The data stands in the order of the entries.
pub(super) type Entry = [u8; 8];
const INDEX: usize = 0;
const END: usize = 4;

pub(super) fn entry(index: u32, end: usize) -> Entry {
    let mut entry = Entry::default();
    set_word(&mut entry, INDEX, index);
    set_word(&mut entry, END, end as u32);
    entry
}

#[derive(Clone, Copy)]
pub(super) struct Runs<'r>(pub(super) &'r [Entry]);

impl Runs<'_> {
    /// Where the data of the chunk with this index is.
    pub(super) fn span(self, index: u32) -> Option<Range<usize>> {
        runs(self.0.len()).find_map(|run| {
            let place = run.start + self.below(run.clone(), index);
            let is_it = place < run.end && self.index(place) == index;
            is_it.then(|| self.offset(place)..self.offset(place + 1))
        })
    }

    pub(super) fn highest(self) -> Option<u32> {
        runs(self.0.len()).map(|run| self.index(run.end - 1)).max()
    }

    /// No index stands twice, so none is missing below `n` exactly if `n` indices are below it.
    pub(super) fn first_missing(self) -> u32 {
        let mut possible = 0..self.0.len() + 1;
        while possible.len() > 1 {
            let middle = possible.start + possible.len() / 2;
            let below: usize = runs(self.0.len())
                .map(|run| self.below(run, middle as u32))
                .sum();
            if below == middle {
                possible.start = middle;
            } else {
                possible.end = middle;
            }
        }
        possible.start as u32
    }

    /// How many of a run's indices are below `index`.
    fn below(self, run: Range<usize>, index: u32) -> usize {
        self.0
            .get(run)
            .unwrap_or(&[])
            .partition_point(|entry| word(entry, INDEX) < index)
    }

    fn index(self, place: usize) -> u32 {
        self.0.get(place).map_or(0, |entry| word(entry, INDEX))
    }

    /// Where the data of the entry at `place` starts.
    fn offset(self, place: usize) -> usize {
        self.0
            .get(place.wrapping_sub(1))
            .map_or(0, |entry| word(entry, END) as usize)
    }
}

/// The places of the runs among `len` entries, the last run first.
fn runs(len: usize) -> impl Iterator<Item = Range<usize>> {
    // `n & (n - 1)` is `n` without its lowest bit: 13 gives 12, then 8, then 0.
    let run_before = |end: usize| Some(end & end.checked_sub(1)?..end);
    core::iter::successors(run_before(len), move |run| run_before(run.start))
}

/// Takes in the last entry, which is new. Once the stream `is_complete`, all runs become one.
pub(super) fn sort_last(entries: &mut [Entry], data: &mut [u8], is_complete: bool) {
    let len = entries.len();
    for earlier in runs(len.saturating_sub(1)) {
        if is_complete || earlier.len() == len - earlier.end {
            merge(entries, data, earlier.start);
        } else {
            break;
        }
    }
}

/// Merges the two sorted runs that make up the entries from `first` on.
///
/// It sorts by the highest bit that is out of order, and then by the next. Entries that agree in the
/// bits above stand together, as two sorted runs at most: 0011 0001 by that bit. One swap sorts them.
fn merge(entries: &mut [Entry], data: &mut [u8], first: usize) {
    let len = entries.len();
    loop {
        let differing_bits = |place: usize| {
            let [before, after] = [place - 1, place].map(|place| Runs(entries).index(place));
            if before > after { before ^ after } else { 0 }
        };
        let Some(bit) = (first + 1..len)
            .map(differing_bits)
            .max()
            .and_then(u32::checked_ilog2)
        else {
            return;
        };
        for middle in first + 1..len {
            let key = |place: usize| Runs(entries).index(place) >> bit;
            if key(middle - 1) > key(middle) {
                let before = (first..middle)
                    .rev()
                    .take_while(|&place| key(place) == key(middle - 1))
                    .count();
                let after = (middle..len)
                    .take_while(|&place| key(place) == key(middle))
                    .count();
                swap(entries, data, [middle - before, middle, middle + after]);
            }
        }
    }
}

/// Swaps the chunks from `start` to `middle` with those from `middle` to `end`.
fn swap(entries: &mut [Entry], data: &mut [u8], places: [usize; 3]) {
    let offsets = places.map(|place| Runs(entries).offset(place));
    let [start, middle, end] = places;
    for (place, entry) in entries.iter_mut().enumerate().take(end).skip(start) {
        // The first part moves up to the end, and the second down to the start.
        let new_start = if place < middle {
            offsets[2]
        } else {
            offsets[0]
        };
        let new_end = word(entry, END) as usize + new_start - offsets[1];
        set_word(entry, END, new_end as u32);
    }
    rotate(data, offsets);
    rotate(
        entries.as_flattened_mut(),
        places.map(|place| place * size_of::<Entry>()),
    );
}

/// As `rotate_left`, which takes more flash and stack.
fn rotate(bytes: &mut [u8], [start, middle, end]: [usize; 3]) {
    for part in [start..middle, middle..end, start..end] {
        bytes.get_mut(part).unwrap_or_default().reverse();
    }
}
