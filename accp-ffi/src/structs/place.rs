//! A [`Place`] is where a value stands in the caller's struct, or in scratch. All access to that
//! memory is here, and all of it rests on one promise: the descriptor that is walked beside a place
//! describes what stands there.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::{ptr, slice};

use accp_core::typed::support::DirectReader;

use crate::status::BadArgument;
use crate::uninitialised::initialise;

/// No member of a generated struct needs more.
const ALIGNMENT: usize = 8;

/// A value's address. When scratch has run out it is nowhere, and stores do nothing: reading then
/// goes on only to learn how much would be enough.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Place(*mut u8);

impl Place {
    pub(super) const NOWHERE: Self = Self(ptr::null_mut());

    /// # Safety
    /// `pointer` is NULL, or to a value of the type that will be walked beside the place. It is
    /// initialised if it will be written out, and writable if it will be read into.
    #[inline(always)]
    pub(super) unsafe fn of(pointer: *mut c_void) -> Result<Self, BadArgument> {
        let place = (!pointer.is_null()).then_some(Self(pointer.cast()));
        place.ok_or(BadArgument::Null)
    }

    /// Room in scratch for `count` values of `size` bytes. No values need no room, and are nowhere.
    pub(super) fn in_scratch(reader: &mut DirectReader<'_>, count: usize, size: usize) -> Self {
        if count == 0 {
            return Self::NOWHERE;
        }
        // The padding is always taken whole, so that the size asked for does at any address.
        let len = count.saturating_mul(size).saturating_add(ALIGNMENT - 1);
        reader.reserve(len).map_or(Self::NOWHERE, |room| {
            let start = room.as_mut_ptr();
            Self(start.map_addr(|address| address.next_multiple_of(ALIGNMENT)))
        })
    }

    #[inline(always)]
    pub(super) fn is_nowhere(self) -> bool {
        self.0.is_null()
    }

    #[inline(always)]
    pub(super) fn somewhere(self) -> Option<Somewhere> {
        (!self.is_nowhere()).then_some(Somewhere(self.0))
    }

    #[inline(always)]
    pub(super) fn at(self, offset: usize) -> Self {
        match self.is_nowhere() {
            true => self,
            false => Self(self.0.wrapping_add(offset)),
        }
    }

    /// The place of an array's item.
    #[inline(always)]
    pub(super) fn item(self, index: usize, size: usize) -> Self {
        self.at(index.wrapping_mul(size))
    }

    /// Any bits must be a `T`, and the place must be somewhere.
    #[inline(always)]
    pub(super) fn load<T: Copy>(self) -> T {
        // SAFETY: the descriptor says that a `T` stands here.
        unsafe { self.0.cast::<T>().read() }
    }

    #[inline(always)]
    pub(super) fn store<T: Copy>(self, value: T) {
        if !self.is_nowhere() {
            // SAFETY: the descriptor says that a `T` stands here.
            unsafe { self.0.cast::<T>().write(value) };
        }
    }

    /// A C `bool`, which is read as a byte because one that was never set may hold anything.
    #[inline(always)]
    pub(super) fn load_bool(self) -> bool {
        self.load::<u8>() != 0
    }

    pub(super) fn load_unsigned(self, size: usize) -> u64 {
        match size {
            1 => self.load::<u8>().into(),
            2 => self.load::<u16>().into(),
            4 => self.load::<u32>().into(),
            _ => self.load(),
        }
    }

    pub(super) fn load_signed(self, size: usize) -> i64 {
        match size {
            1 => self.load::<i8>().into(),
            2 => self.load::<i16>().into(),
            4 => self.load::<i32>().into(),
            _ => self.load(),
        }
    }

    /// Stores the low `size` bytes, which serves a signed number too.
    #[inline]
    pub(super) fn store_integer(self, size: usize, value: u64) {
        match size {
            1 => self.store(value as u8),
            2 => self.store(value as u16),
            4 => self.store(value as u32),
            _ => self.store(value),
        }
    }

    #[inline]
    pub(super) fn zero(self, size: usize) {
        if !self.is_nowhere() {
            // SAFETY: a value of `size` bytes stands here.
            unsafe { self.0.write_bytes(0, size) };
        }
    }

    /// Copies a value of `size` bytes to another place, or to the same.
    pub(super) fn copy_to(self, other: Self, size: usize) {
        // SAFETY: both hold a value of that size.
        unsafe { ptr::copy(self.0, other.0, size) };
    }

    /// The first `len` bytes of an array, which have been set.
    #[inline(always)]
    pub(super) fn bytes<'a>(self, len: usize) -> &'a [u8] {
        if len == 0 {
            return &[];
        }
        // SAFETY: callers have checked `len` against the array's bound, or the C caller vouches for it.
        unsafe { slice::from_raw_parts(self.0, len) }
    }

    /// An array of `len` items to be filled afresh, or none if the place is nowhere. Any bits must be a `T`.
    #[inline(always)]
    pub(super) fn buffer<'a, T>(self, len: usize) -> &'a mut [T] {
        if self.is_nowhere() {
            return &mut [];
        }
        // SAFETY: the descriptor says that such an array stands here, and nothing else refers to it.
        unsafe {
            initialise(slice::from_raw_parts_mut(
                self.0.cast::<MaybeUninit<T>>(),
                len,
            ))
        }
    }
}

/// A place that is known not to be nowhere, for the short cuts.
#[derive(Clone, Copy)]
pub(super) struct Somewhere(*mut u8);

impl From<Somewhere> for Place {
    #[inline(always)]
    fn from(place: Somewhere) -> Self {
        Self(place.0)
    }
}

impl Somewhere {
    #[inline(always)]
    pub(super) fn at(self, offset: usize) -> Self {
        Self(self.0.wrapping_add(offset))
    }

    #[inline(always)]
    pub(super) fn store<T: Copy>(self, value: T) {
        // SAFETY: the descriptor says that a `T` stands here.
        unsafe { self.0.cast::<T>().write(value) };
    }

    /// Stores a number of 64 bits as the type that has `size` bytes, if it fits.
    #[inline(always)]
    pub(super) fn store_fitting<Wide, One, Two, Four>(self, size: usize, number: Wide) -> Option<()>
    where
        Wide: Copy,
        One: TryFrom<Wide> + Copy,
        Two: TryFrom<Wide> + Copy,
        Four: TryFrom<Wide> + Copy,
    {
        match size {
            4 => self.store(Four::try_from(number).ok()?),
            2 => self.store(Two::try_from(number).ok()?),
            1 => self.store(One::try_from(number).ok()?),
            _ => self.store(number),
        }
        Some(())
    }

    /// Stores text and a NUL in an array that has room for both. Short text needs no call: `hello`
    /// is copied as `hell` and `ello`.
    #[inline(always)]
    pub(super) fn store_text(self, text: &str) {
        let bytes = text.as_bytes();
        match bytes.len() {
            8..=16 => self.store_ends::<8>(bytes),
            4..8 => self.store_ends::<4>(bytes),
            2..4 => self.store_ends::<2>(bytes),
            17..=32 => self.store_ends::<16>(bytes),
            // SAFETY: the array has room, and is not the input.
            len => unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.0, len) },
        }
        self.at(bytes.len()).store(0u8);
    }

    #[inline(always)]
    fn store_ends<const N: usize>(self, bytes: &[u8]) {
        if let (Some(first), Some(last)) = (bytes.first_chunk::<N>(), bytes.last_chunk::<N>()) {
            self.store(*first);
            self.at(bytes.len() - N).store(*last);
        }
    }
}
