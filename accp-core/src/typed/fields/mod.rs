//! [`Encode`](super::Encode) and [`Decode`](super::Decode) for the types that fields hold.

mod containers;
#[cfg(feature = "alloc")]
mod heap;
pub(super) mod numbers;
pub(super) mod reference;
mod scalars;
