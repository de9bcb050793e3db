//! What every format says in the same words.

mod phrases;
pub(super) mod receipt;
pub(super) mod row;
pub(super) mod rows;

pub use phrases::{brief, count, place, printable, some_of, tallies, to_the_second};
