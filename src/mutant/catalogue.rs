//! The catalogue of a change: every mutant that the ladder can ask for, and the edits behind each.

use std::sync::OnceLock;

use typed_index_collections::TiVec;

use super::added_functions::AddedFunctions;
use super::edits::Mutant;
use super::guard_origin::GuardDiff;
use super::hunk_guards::HunkGuards;
use super::hunk_logic::HunkLogic;
use super::pieces::PieceCatalogue;
use super::stand_ins::HunkStandIns;
use crate::change::{Change, HunkLinks, WhySkipped};
use crate::grade::{
    Candidates, Groups, GuardRule, HunkContents, MutantId, OldLogic, Rules, StandInSite,
};
use crate::ids::HunkId;
use crate::syntax::{Guard, LineRange};

/// Most hunks are settled by their revert, so all else is worked out when first asked for.
pub struct Catalogue<'a> {
    pub change: &'a Change,
    pub pieces: PieceCatalogue<'a>,
    rules: Rules,
    entries: TiVec<HunkId, OnceLock<CatalogueEntry>>,
    groups: TiVec<HunkId, OnceLock<Groups>>,
    added_functions: AddedFunctions<'a>,
    links: OnceLock<HunkLinks>,
    guard_diff: OnceLock<GuardDiff>,
}

/// What one hunk holds.
struct CatalogueEntry {
    /// This is what the ladder is told. The next two fields have the edits behind it.
    contents: HunkContents,
    guards: Vec<Guard>,
    stand_ins: HunkStandIns,
    waived: Vec<(LineRange, WhySkipped)>,
}

impl<'a> Catalogue<'a> {
    /// `hunks` are those to grade, in order.
    pub fn new(change: &'a Change, hunks: &[HunkId], rules: Rules) -> Self {
        Self {
            change,
            pieces: PieceCatalogue::new(change, if rules.grades_pieces { hunks } else { &[] }),
            rules,
            entries: change.hunks.keys().map(|_| OnceLock::new()).collect(),
            groups: change.hunks.keys().map(|_| OnceLock::new()).collect(),
            added_functions: AddedFunctions::new(change),
            links: OnceLock::new(),
            guard_diff: OnceLock::new(),
        }
    }

    pub fn mutant(&self, id: &MutantId) -> Mutant<'a> {
        match *id {
            MutantId::Revert(hunk) => Mutant::revert(self.change, &[hunk]),
            MutantId::Group(ref hunks) => Mutant::revert(self.change, hunks),
            MutantId::Guard { hunk, guard, edit } => {
                let guard = &self.entry(hunk).guards[guard];
                Mutant::inside(self.change, hunk, &guard.lines, &guard.edits[edit])
            }
            MutantId::StandIn { site, choice } => {
                let edits = &self.entry(site.hunk).stand_ins.edits[&site];
                Mutant::inside(self.change, site.hunk, &edits.lines, &edits.choices[choice])
            }
            MutantId::Piece { piece, edit } => self.pieces.mutant(piece, edit),
        }
    }

    /// Returns the mutants that disarm this hunk's guards or stand in for its new functions.
    pub fn mutants_inside(&self, hunk: HunkId) -> Vec<MutantId> {
        let contents = self.contents(hunk);
        let mut mutants = Vec::new();
        for (guard, site) in contents.guards.iter().enumerate() {
            for edit in 0..site.edits {
                mutants.push(MutantId::Guard { hunk, guard, edit });
            }
        }
        for function in &contents.functions {
            mutants.extend(function.mutants());
        }
        mutants
    }

    /// Whether all of a hunk's logic is in new functions that the parent's code never names. Tests
    /// can then reach them only by a lookup, whose failure is no bug of the parent's.
    pub fn only_adds_api(&self, hunk: HunkId) -> bool {
        let contents = self.contents(hunk);
        let logic = self.logic_of(hunk);
        logic.lines.old.is_empty()
            && contents.old_logic == OldLogic::None
            && !contents.functions.is_empty()
            && !logic.parent_may_call_a_new_function()
    }

    /// Returns the parts of a hunk that would have had rows, had they not been waived.
    pub fn waived_inside(&self, hunk: HunkId) -> &[(LineRange, WhySkipped)] {
        &self.entry(hunk).waived
    }

    fn logic_of(&self, hunk: HunkId) -> HunkLogic<'_> {
        HunkLogic::new(self.change, hunk, &self.added_functions)
    }

    fn entry(&self, hunk: HunkId) -> &CatalogueEntry {
        self.entries[hunk].get_or_init(|| self.make_entry(&self.logic_of(hunk)))
    }

    fn make_entry(&self, hunk: &HunkLogic) -> CatalogueEntry {
        let mut waived = Vec::new();
        let (mut stand_ins, old_logic) = if self.rules.has_groups_and_placebos {
            (HunkStandIns::of(hunk, &mut waived), hunk.old_logic())
        } else {
            (HunkStandIns::default(), OldLogic::None)
        };
        let mut guards = match self.rules.guards {
            GuardRule::RemoveEvery => HunkGuards::every(hunk, &mut waived),
            GuardRule::DisarmNew => {
                let diff = self.guard_diff.get_or_init(|| GuardDiff::of(self.change));
                HunkGuards::only_new(hunk, diff, &mut waived)
            }
        };
        let asked = &self.change.hunks[hunk.id];
        let is_changed = |lines: &LineRange| {
            !self.rules.grades_pieces || self.change.may_have_a_piece_on(asked.file, lines)
        };
        guards
            .graded
            .retain(|guard| asked.wants(&guard.lines) && is_changed(&guard.lines));
        let edits = &stand_ins.edits;
        stand_ins
            .values
            .retain(|value| is_changed(&edits[&value.stand_ins.site].lines));
        let is_asked_about = |site: StandInSite| asked.wants(&(site.line..site.line + 1));
        stand_ins
            .functions
            .retain(|function| is_asked_about(function.site));
        if !asked.wanted_lines.is_empty() {
            // Each names its function by an index into the list that has just been cut down.
            stand_ins.values.clear();
        }

        let contents = HunkContents {
            guards: guards.sites(|line| stand_ins.part_holding(hunk, line)),
            old_logic,
            is_all_guards: guards.hold_all_old_logic,
            functions: stand_ins.functions.clone(),
            values: stand_ins.values.clone(),
        };
        CatalogueEntry {
            contents,
            guards: guards.graded,
            stand_ins,
            waived,
        }
    }
}

impl Candidates for Catalogue<'_> {
    fn contents(&self, hunk: HunkId) -> &HunkContents {
        &self.entry(hunk).contents
    }

    fn groups(&self, hunk: HunkId) -> &Groups {
        self.groups[hunk].get_or_init(|| {
            let links = self.links.get_or_init(|| HunkLinks::new(self.change));
            links.groups(self.change, hunk)
        })
    }
}
