//! A record that is a short list of heads, while it is being read or changed: [`List`].

use core::marker::PhantomData;

use super::records::Head;

pub(crate) struct List<'r, T> {
    /// The items, and then room for more.
    bytes: &'r mut [u8],
    len: usize,
    item: PhantomData<T>,
}

impl<'r, T: Head> List<'r, T> {
    /// The list whose items are the first `used` of `bytes`.
    pub(crate) fn new(bytes: &'r mut [u8], used: usize) -> Self {
        Self {
            bytes,
            len: used / T::LEN,
            item: PhantomData,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn get(&self, index: usize) -> T {
        let mut words = T::Words::default();
        words
            .as_mut()
            .as_flattened_mut()
            .copy_from_slice(&self.bytes[index * T::LEN..][..T::LEN]);
        T::from_words(words)
    }

    /// The items with their places.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, T)> + Clone {
        (0..self.len).map(|index| (index, self.get(index)))
    }

    pub(crate) fn set(&mut self, index: usize, item: &T) {
        self.bytes[index * T::LEN..][..T::LEN]
            .copy_from_slice(item.to_words().as_ref().as_flattened());
    }

    pub(crate) fn update(&mut self, index: usize, change: impl FnOnce(&mut T)) {
        let mut item = self.get(index);
        change(&mut item);
        self.set(index, &item);
    }

    /// The list must have been loaded with room for it.
    pub(crate) fn push(&mut self, item: &T) {
        self.set(self.len, item);
        self.len += 1;
    }

    pub(crate) fn remove(&mut self, index: usize) -> T {
        let item = self.get(index);
        self.bytes
            .copy_within((index + 1) * T::LEN..self.len * T::LEN, index * T::LEN);
        self.len -= 1;
        item
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len * T::LEN]
    }
}
