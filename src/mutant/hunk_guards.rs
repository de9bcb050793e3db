//! Picks the guards of a hunk that make the `statement` rows.

use super::guard_origin::{self, GuardDiff, GuardOrigin, holder};
use super::hunk_logic::HunkLogic;
use crate::change::WhySkipped;
use crate::grade::{GuardSite, Part};
use crate::syntax::{Guard, GuardForm, LineRange};

pub struct HunkGuards {
    /// Outer guards come first. Each has only the edits that are to be tried.
    pub graded: Vec<Guard>,
    /// Whether all that the hunk does to old code is to add these guards.
    pub hold_all_old_logic: bool,
}

impl HunkGuards {
    /// Picks each guard that starts in the hunk, to be removed whole.
    pub fn every(hunk: &HunkLogic, waived: &mut Vec<(LineRange, WhySkipped)>) -> Self {
        let all = hunk.file.new.guards(&hunk.lines.new);
        let mut picked = Vec::new();
        for (index, guard) in all.iter().enumerate() {
            if let Some(removal) = &guard.removal
                && match_holding_arm(&all, index).is_none()
            {
                picked.push(Guard {
                    edits: vec![removal.clone()],
                    ..guard.clone()
                });
            }
        }
        Self {
            graded: without_waived(hunk, picked, waived),
            hold_all_old_logic: false,
        }
    }

    /// Picks each guard that starts in the hunk and that the parent lacks.
    pub fn only_new(
        hunk: &HunkLogic,
        diff: &GuardDiff,
        waived: &mut Vec<(LineRange, WhySkipped)>,
    ) -> Self {
        let all = hunk.file.new.guards(&hunk.lines.new);
        let origins = guard_origin::origins(hunk, &all, diff);
        let is_new = |index: usize| {
            origins[index] != GuardOrigin::Inherited
                && !guard_origin::only_gained_a_return(hunk, &all[index])
        };

        let mut picked = Vec::new();
        for (index, guard) in all.iter().enumerate() {
            let is_arm_of_new_match = match_holding_arm(&all, index).is_some_and(is_new);
            if is_new(index) && !is_arm_of_new_match && is_worth_disarming(hunk, guard) {
                picked.push(guard.clone());
            }
        }
        let graded = without_waived(hunk, picked, waived);

        let hold_all_old_logic = !graded.is_empty()
            && !origins.contains(&GuardOrigin::Doubtful)
            && hold_all(&graded, &hunk.old_lines_to_grade());
        Self {
            graded,
            hold_all_old_logic,
        }
    }

    /// Describes the guards for the ladder.
    pub fn sites(&self, part_holding: impl Fn(usize) -> Part) -> Vec<GuardSite> {
        let site = |(index, guard): (usize, &Guard)| GuardSite {
            edits: guard.edits.len(),
            holder: holder(&self.graded, index),
            part: part_holding(guard.lines.start),
        };
        self.graded.iter().enumerate().map(site).collect()
    }
}

/// If this guard is an arm, returns its match among these guards. A match that can be removed whole
/// stands for its arms.
fn match_holding_arm(guards: &[Guard], index: usize) -> Option<usize> {
    if guards[index].form != GuardForm::Arm {
        return None;
    }
    holder(guards, index).filter(|&outer| guards[outer].form == GuardForm::Match)
}

/// Whether an edit of this guard could change behaviour that the commit brought.
fn is_worth_disarming(hunk: &HunkLogic, guard: &Guard) -> bool {
    !guard.edits.is_empty()
        && !hunk.is_in_moved_function(guard.lines.start)
        && hunk.has_logic_on(&guard.lines)
}

/// Returns the guards that no waiver covers. The others go to `waived`, unless they lie in
/// something that is there already.
fn without_waived(
    hunk: &HunkLogic,
    guards: Vec<Guard>,
    waived: &mut Vec<(LineRange, WhySkipped)>,
) -> Vec<Guard> {
    let mut kept = Vec::new();
    for guard in guards {
        let Some(why) = hunk.file.waiver(&guard.lines) else {
            kept.push(guard);
            continue;
        };
        let start = guard.lines.start;
        if !waived.iter().any(|(lines, _)| lines.contains(&start)) {
            waived.push((guard.lines, WhySkipped::waived(why)));
        }
    }
    kept
}

fn hold_all(guards: &[Guard], lines: &[usize]) -> bool {
    let is_held = |line: &usize| guards.iter().any(|guard| guard.lines.contains(line));
    lines.iter().all(is_held)
}
