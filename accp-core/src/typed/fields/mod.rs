//! [`Encode`](super::Encode) and [`Decode`](super::Decode) for the types that fields hold.

pub(super) mod bytes;
mod containers;
mod floats;
#[cfg(feature = "alloc")]
pub(super) mod heap;
pub(super) mod keys;
pub(super) mod numbers;
pub(super) mod reference;
mod scalars;
#[cfg(feature = "std")]
mod standard;
