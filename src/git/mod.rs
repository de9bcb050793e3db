//! Reads the user's repository. This is the only module that uses gix.
//!
//! [`Repo`] keeps the objects that it makes in memory, so nothing done through it can change the
//! repository. The one exception is the note that `notes` writes.

mod blueprint;
mod conversion;
mod date;
mod diff;
mod errors;
mod git_folder;
mod history;
mod lfs;
mod notes;
mod program;
mod range;
mod reftable;
mod repo;
mod submodule;
#[cfg(test)]
mod tests;
mod tree;
mod worktree;

pub use blueprint::Blueprint;
pub use date::parse_date;
pub use diff::FileChange;
pub use gix::ObjectId as Id;
pub use history::Commit;
pub use notes::NOTES_REF;
pub use repo::Repo;
pub use tree::{FileKind, Tree};
