//! What a compiled language implements so that one build can hold many mutants.
//!
//! Each changed function gets all its bodies, and picks one by a number that it reads at run time.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::syntax::{Source, Splice};

pub trait MutantSwitch: Sync {
    /// Returns the function bodies of `edited` that differ from those of `source`, as edits to
    /// `source`. Returns `None` if anything else differs, or if one of them cannot be switched.
    fn other_bodies(&self, source: &Source, edited: &Source) -> Option<Vec<Splice>>;

    /// Whether the function around this line could hold a switch.
    fn can_switch_at(&self, source: &Source, line: usize) -> bool;

    /// Returns a body that runs one of `others` if the switch shows its number, and else the one at
    /// `original` in `source`.
    fn switched_body(
        &self,
        source: &Source,
        original: Range<usize>,
        others: &[NumberedBody],
        files: &SwitchFiles,
    ) -> SwitchedBody;

    /// Whether the compiler may say this of a switched body that would build by itself.
    fn may_cause(&self, _error: &str) -> bool {
        false
    }

    /// Returns the code that a file with such bodies needs at its end.
    fn file_ending(&self, _files: &SwitchFiles) -> Vec<u8> {
        Vec::new()
    }
}

/// A mutant's body for a function, with the number that selects it.
pub struct NumberedBody<'a> {
    pub number: u64,
    pub text: &'a [u8],
}

/// A function body that holds several.
pub struct SwitchedBody {
    pub text: Vec<u8>,
    /// This is where each of the other bodies lies in `text`, in the order that they were given.
    pub places: Vec<Range<usize>>,
}

/// The files by which switched code and the engine speak. Their paths are compiled in, so that a
/// child process with no environment finds them too.
pub struct SwitchFiles {
    /// The length of this file is the number of the mutant that is in force.
    pub number: PathBuf,
    /// Switched code that can run during a build makes this file if it finds no number.
    pub read_early: PathBuf,
}

impl SwitchFiles {
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            number: folder.join("switch"),
            read_early: folder.join("switch.early"),
        }
    }
}
