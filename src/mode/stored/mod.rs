//! Finds receipts in the store and in git notes, and moves them in and out.

mod archive;
mod find;
mod import;
mod publish;

pub(super) use archive::{Archive, looks_like_an_id};
pub use find::{find, list};
pub use import::{import, read_input};
pub use publish::{Publication, publish};
