//! Takes one hunk down the rungs, and notes which of its parts none of them could grade.

use super::candidates::{HunkContents, OldLogic, Part};
use super::rungs::{self, Ladder, Tried, TriedGuard};
use crate::grade::finding::Grade;
use crate::grade::mutant_id::MutantId;
use crate::grade::pending::{self, Pending};
use crate::grade::row::Unit;
use crate::ids::HunkId;

/// What the rungs made of one hunk.
pub struct GradedHunk {
    pub id: HunkId,
    pub revert: Tried,
    /// These are the rows of rungs 1, 2 and 4.
    pub rows: Vec<(Unit, Tried)>,
    pub group: Option<Tried>,
    /// These parts hold logic that rungs 1, 2 and 4 have not graded.
    pub ungraded: Vec<Part>,
}

impl GradedHunk {
    pub fn group_members(&self) -> Vec<HunkId> {
        match self.group.as_ref().map(|group| &group.mutant) {
            Some(MutantId::Group(members)) => members.clone(),
            _ => Vec::new(),
        }
    }
}

pub fn go_down(ladder: &Ladder, id: HunkId) -> Result<GradedHunk, Pending> {
    let revert = rungs::revert(ladder, id)?;
    let mut hunk = GradedHunk {
        id,
        revert: revert.clone(),
        rows: Vec::new(),
        group: None,
        ungraded: Vec::new(),
    };
    let needs_lower_rungs = rungs::goes_below_revert(revert.grade);
    if !needs_lower_rungs {
        hunk.rows.push((Unit::Hunk, revert.clone()));
        if !(ladder.rules.looks_inside_kills && revert.grade == Grade::Killed) {
            return Ok(hunk);
        }
    }

    let contents = ladder.candidates.contents(id);
    let functions = contents.functions.iter();
    let ((guards, group), placebos) = pending::both(
        guards_then_group(ladder, id, &revert),
        pending::all(functions.map(|&function| rungs::placebo(ladder, function))),
    )?;
    let inside = InnerResults { guards, placebos };

    hunk.group = group;
    hunk.rows.extend(inside.guard_rows(needs_lower_rungs));
    hunk.rows.extend(inside.placebo_rows(needs_lower_rungs));
    if needs_lower_rungs {
        hunk.ungraded = inside.ungraded_parts(contents.old_logic);
    }
    Ok(hunk)
}

/// Rung 3 is for logic in old code that the guards have not fully graded, so it waits for rung 2.
fn guards_then_group(
    ladder: &Ladder,
    hunk: HunkId,
    revert: &Tried,
) -> Result<(Vec<TriedGuard>, Option<Tried>), Pending> {
    let contents = ladder.candidates.contents(hunk);
    let guards = rungs::guards(ladder, hunk)?;
    let needs_group = ladder.rules.has_groups_and_placebos
        && rungs::goes_below_revert(revert.grade)
        && contents.old_logic != OldLogic::None
        && !guards_grade_all_old_code(contents, &guards);
    if needs_group {
        Ok((guards, rungs::group(ladder, hunk, revert)?))
    } else {
        Ok((guards, None))
    }
}

/// The guards have graded the old code if it is nothing but guards, each outermost one has a row,
/// and every such row is conclusive.
fn guards_grade_all_old_code(contents: &HunkContents, guards: &[TriedGuard]) -> bool {
    let outermost = contents
        .guards
        .iter()
        .filter(|site| site.part == Part::OldCode && site.holder.is_none());
    let rows = guards.iter().filter(|row| row.site.part == Part::OldCode);
    let outermost_rows = rows.clone().filter(|row| row.site.holder.is_none());

    contents.is_all_guards
        && outermost_rows.count() == outermost.count()
        && rows.into_iter().all(|row| row.edit.grade.is_conclusive())
}

/// What rungs 2 and 4 found inside one hunk.
struct InnerResults {
    guards: Vec<TriedGuard>,
    /// There is an item for each new function.
    placebos: Vec<Option<Tried>>,
}

impl InnerResults {
    fn guards_in(&self, part: Part) -> impl Iterator<Item = &TriedGuard> {
        self.guards
            .iter()
            .filter(move |guard| guard.site.part == part)
    }

    fn has_graded_placebo(&self, part: Part) -> bool {
        let Part::NewFunction(index) = part else {
            return false;
        };
        let placebo = self.placebos[index].as_ref();
        placebo.is_some_and(|placebo| placebo.grade.is_conclusive())
    }

    fn is_conclusive(&self, part: Part) -> bool {
        self.has_graded_placebo(part)
            || self
                .guards_in(part)
                .any(|guard| guard.edit.grade.is_conclusive())
    }

    /// A guard that only crashed or hung gets no row beside a graded placebo or a killed revert.
    fn guard_rows(&self, revert_has_no_row: bool) -> Vec<(Unit, Tried)> {
        let mut rows = Vec::new();
        for guard in &self.guards {
            if guard.edit.grade.is_informative()
                || (revert_has_no_row && !self.has_graded_placebo(guard.site.part))
            {
                rows.push((Unit::Statement, guard.edit.clone()));
            }
        }
        rows
    }

    /// A placebo that only crashed or hung gets a row only where its function has no other.
    fn placebo_rows(&self, revert_has_no_row: bool) -> Vec<(Unit, Tried)> {
        let mut rows = Vec::new();
        for (index, placebo) in self.placebos.iter().enumerate() {
            let Some(placebo) = placebo else { continue };
            let has_guard_row = self.guards_in(Part::NewFunction(index)).next().is_some();
            if placebo.grade.is_informative() || (revert_has_no_row && !has_guard_row) {
                rows.push((Unit::Placebo, placebo.clone()));
            }
        }
        rows
    }

    fn ungraded_parts(&self, old_logic: OldLogic) -> Vec<Part> {
        let functions = (0..self.placebos.len()).map(Part::NewFunction);
        let mut ungraded: Vec<Part> = functions
            .clone()
            .filter(|&part| !self.is_conclusive(part))
            .collect();
        let is_old_code_graded = match old_logic {
            OldLogic::None => true,
            OldLogic::InFunction => self.is_conclusive(Part::OldCode),
            // Such logic mostly wires up the new functions, so a grade for any of them counts.
            OldLogic::OutsideFunctions => functions
                .chain([Part::OldCode])
                .any(|part| self.is_conclusive(part)),
        };
        if !is_old_code_graded {
            ungraded.push(Part::OldCode);
        }
        ungraded
    }
}

/// Gives rung 4 to the new arms and field values of each part that is still not graded.
pub fn try_values(ladder: &Ladder, hunk: &mut GradedHunk) -> Result<(), Pending> {
    if hunk.ungraded.is_empty() {
        return Ok(());
    }
    let mut values = ladder.candidates.contents(hunk.id).values.clone();
    values.retain(|value| hunk.ungraded.contains(&value.part));
    let placebos = pending::all(
        values
            .iter()
            .map(|value| rungs::placebo(ladder, value.stand_ins)),
    )?;

    for (value, placebo) in values.iter().zip(placebos) {
        if let Some(placebo) = placebo
            && placebo.grade.is_informative()
        {
            hunk.rows.push((Unit::Placebo, placebo));
            hunk.ungraded.retain(|&part| part != value.part);
        }
    }
    Ok(())
}
