//! A module for each thing that witness can be asked to do.

pub mod audit;
pub mod commit;
pub mod doctor;
pub mod find;
mod invocation;
pub mod proof;
pub mod red;
mod replay;
pub mod verify;

use crate::receipt::short;
use invocation::ModeResult;
pub use invocation::{Invocation, trim_cache};
