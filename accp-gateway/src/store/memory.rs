//! A map that forgets what has gone unused for longest, by size and by age.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use crate::history::Key;

/// About what the two indices take for one entry.
const ENTRY_BYTES: usize = 200;

pub(super) struct Memory {
    entries: HashMap<Key, (Instant, Vec<u8>)>,
    by_last_use: BTreeSet<(Instant, Key)>,
    bytes: usize,
    max_bytes: usize,
    max_age: Duration,
}

impl Memory {
    pub(super) fn new(max_bytes: usize, max_age: Duration) -> Self {
        Self {
            entries: HashMap::new(),
            by_last_use: BTreeSet::new(),
            bytes: 0,
            max_bytes,
            max_age,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn get(&mut self, key: &Key, now: Instant) -> Option<Vec<u8>> {
        self.evict(now);
        let value = self.remove(key)?;
        self.put(*key, value.clone(), now);
        Some(value)
    }

    pub(super) fn put(&mut self, key: Key, value: Vec<u8>, now: Instant) {
        self.remove(&key);
        self.bytes += ENTRY_BYTES + value.len();
        self.entries.insert(key, (now, value));
        self.by_last_use.insert((now, key));
        self.evict(now);
    }

    fn remove(&mut self, key: &Key) -> Option<Vec<u8>> {
        let (last_use, value) = self.entries.remove(key)?;
        self.by_last_use.remove(&(last_use, *key));
        self.bytes -= ENTRY_BYTES + value.len();
        Some(value)
    }

    fn evict(&mut self, now: Instant) {
        while let Some(&(last_use, key)) = self.by_last_use.first()
            && (self.bytes > self.max_bytes || now.duration_since(last_use) > self.max_age)
        {
            self.remove(&key);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_went_unused_longest_leaves_by_size_and_by_age() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut memory = Memory::new(2 * (ENTRY_BYTES + 1), Duration::from_secs(10));
        memory.put([1; 32], vec![1], at(0));
        memory.put([2; 32], vec![2], at(1));
        assert_eq!(memory.get(&[1; 32], at(2)), Some(vec![1]));
        memory.put([3; 32], vec![3], at(3));
        assert_eq!(memory.get(&[2; 32], at(4)), None);
        assert_eq!(memory.get(&[1; 32], at(12)), Some(vec![1]));
        assert_eq!(memory.get(&[3; 32], at(14)), None);
        assert_eq!(memory.bytes(), ENTRY_BYTES + 1);
    }
}
