//! The sentences about a receipt that every format shares, JSON too.

pub mod difference;
pub mod left_out;
mod phrases;
pub mod receipt;
pub mod row;
pub mod rows;

pub use phrases::{
    brief, count, place, printable, some_of, tallies, to_the_second, with_short_ids,
};
