//! What the ladder is told about each hunk. It never sees source, only what could be tried.

use crate::grade::mutant_id::{MutantId, StandInSite};
use crate::ids::HunkId;

/// The mutants that could be made of one change. Each answer is worked out when first asked for.
pub trait Candidates {
    fn contents(&self, hunk: HunkId) -> &HunkContents;

    fn groups(&self, hunk: HunkId) -> &Groups;
}

/// What a hunk holds that can be graded without reverting all of it.
#[derive(Clone, Debug, Default)]
pub struct HunkContents {
    /// A guard comes before those that lie inside it.
    pub guards: Vec<GuardSite>,
    pub old_logic: OldLogic,
    /// Whether all of the old logic lies in those guards.
    pub is_all_guards: bool,
    /// These are the new functions that have logic in the hunk.
    pub functions: Vec<StandIns>,
    pub values: Vec<NewValue>,
}

/// Where a hunk changes logic outside any new function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OldLogic {
    #[default]
    None,
    OutsideFunctions,
    InFunction,
}

/// A part of a hunk that needs a grade of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// This is all that lies outside the hunk's new functions.
    OldCode,
    /// This is the function at this index of [`HunkContents::functions`].
    NewFunction(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct GuardSite {
    /// There are this many edits that disarm it. The first is the nearest to a removal.
    pub edits: usize,
    /// This is the index of the innermost guard that holds it.
    pub holder: Option<usize>,
    pub part: Part,
}

/// The wrong but plausible replacements for one body or value.
#[derive(Clone, Copy, Debug)]
pub struct StandIns {
    pub site: StandInSite,
    pub count: usize,
}

impl StandIns {
    pub fn mutants(self) -> impl Iterator<Item = MutantId> {
        let site = self.site;
        (0..self.count).map(move |choice| MutantId::StandIn { site, choice })
    }
}

/// The value of a new arm or field.
#[derive(Clone, Copy, Debug)]
pub struct NewValue {
    pub stand_ins: StandIns,
    pub part: Part,
}

/// The sets of hunks to revert a hunk in. Each is sorted, and holds the one before it.
#[derive(Clone, Debug)]
pub struct Groups {
    /// These define, remove or redefine a name that another of them uses.
    pub by_name: Vec<HunkId>,
    /// This adds those that give another value to a local that another uses.
    pub by_value: Vec<HunkId>,
    /// This adds the other hunks of its function.
    pub function: Vec<HunkId>,
    /// This adds the other hunks of its file.
    pub file: Vec<HunkId>,
}
