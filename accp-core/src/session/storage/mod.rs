//! Where a session is kept: the [`Store`](store::Store) that a caller supplies, and the [`records`]
//! that the session writes to it.

pub(crate) mod bounded;
pub(crate) mod hash;
pub(crate) mod list;
pub(crate) mod records;
pub(crate) mod store;
