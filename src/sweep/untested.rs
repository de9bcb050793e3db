//! A family's hunks where the commit has no test for them.

use super::compiler::{Compiler, may_be_equivalent};
use super::{RunContext, Swept, plan, rows};
use crate::change::{Change, Skip, Tests};
use crate::engine::Engine;
use crate::error::{ErrorKind, Result};
use crate::grade::SkipReason;
use crate::mutant::{self, Mutant};
use crate::project::LanguageId;

/// Skips them all, unrun, if no test could be expected to mind any of them.
pub fn sweep(
    change: &Change,
    language: LanguageId,
    hunks: &[usize],
    context: &RunContext,
) -> Result<Swept> {
    let lacking = Swept {
        untested: hunks
            .iter()
            .map(|&hunk| rows::hunk_span(change, hunk))
            .collect(),
        ..Swept::default()
    };
    if context.settings.grading.classic {
        return Ok(lacking);
    }
    let (mut reasons, mut unsure) = (Vec::new(), Vec::new());
    for of_file in hunks.chunk_by(|&a, &b| change.hunks[a].file == change.hunks[b].file) {
        let jointly = quiet_reasons(change, of_file);
        for (place, &hunk) in of_file.iter().enumerate() {
            let alone = Mutant::revert(change, &[hunk]);
            match jointly
                .as_ref()
                .map(|reasons| reasons[place])
                .or_else(|| mutant::excuse(&alone))
            {
                Some(reason) => reasons.push((hunk, reason)),
                None if may_be_equivalent(&alone) => unsure.push((hunk, alone)),
                None => return Ok(lacking),
            }
        }
    }
    if !unsure.is_empty() {
        context
            .progress
            .stage("asking the compiler whether anything changed");
        let mut executor = match Engine::open(
            context,
            &change.new,
            language,
            &plan(change, hunks, &Tests::new(change.new.language(language))),
        ) {
            Err(error) if error.kind == ErrorKind::NoRunner => return Ok(lacking),
            executor => executor?,
        };
        let mut compiler = Compiler::new(context);
        for (hunk, alone) in unsure {
            if !compiler.is_equivalent(&mut executor, &alone, "equivalence")? {
                return Ok(lacking);
            }
            reasons.push((hunk, SkipReason::Equivalent));
        }
    }
    let skipped = reasons
        .into_iter()
        .map(|(hunk, reason)| rows::skipped(rows::hunk_span(change, hunk), &Skip::new(reason)));
    Ok(Swept {
        skipped: skipped.collect(),
        ..Swept::default()
    })
}

/// A reason for each of these hunks, if undoing them all changes nothing that a test should mind.
pub fn quiet_reasons(change: &Change, hunks: &[usize]) -> Option<Vec<SkipReason>> {
    let whole = mutant::excuse(&Mutant::revert(change, hunks))?;
    Some(
        hunks
            .iter()
            .map(|&hunk| mutant::apparent_reason(&Mutant::revert(change, &[hunk])).unwrap_or(whole))
            .collect(),
    )
}
