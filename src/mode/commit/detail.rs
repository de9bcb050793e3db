//! Words the sentence that explains a commit's verdict.

use super::totals::{FailedBaseline, Totals};
use crate::grade::{Outcome, SkipReason, Verdict};
use crate::receipt::Skipped;

pub fn detail(totals: &Totals) -> String {
    let mut clauses = Vec::from_iter(about_the_rows(totals));
    for language in &totals.untested_languages {
        clauses.push(format!(
            "the commit changes {language} code and touches no {language} test module"
        ));
    }
    for FailedBaseline { language, detail } in &totals.failed_baselines {
        clauses.push(format!(
            "the commit's {language} tests are not green: {detail}"
        ));
    }
    clauses.join("; ")
}

/// Returns nothing where missing tests or a failed baseline say it all.
fn about_the_rows(totals: &Totals) -> Option<String> {
    let tally = totals.tally();
    let killed = tally.count(Outcome::Killed);
    let survived = tally.count(Outcome::Survived);
    let ungraded = tally.count(Outcome::Inconclusive);
    let all_mutants = match killed + survived + ungraded {
        1 => "1 mutant".to_owned(),
        total => format!("{total} mutants"),
    };

    let is_waived = |skip: &Skipped| skip.reason == SkipReason::Waived;
    let clause = match tally.verdict() {
        Verdict::NoProductionHunks if totals.skipped.is_empty() => {
            "no production code that witness can test changed".to_owned()
        }
        Verdict::NoProductionHunks if totals.skipped.iter().any(is_waived) => {
            "production code changed, but it was waived, so nothing was tested".to_owned()
        }
        Verdict::NoProductionHunks => "every change to production code was skipped".to_owned(),
        Verdict::Driven => format!("the commit's tests killed {killed} of {all_mutants}"),
        Verdict::Undriven => format!("{survived} of {all_mutants} survived the commit's tests"),
        Verdict::NoTests => return None,
        Verdict::Inconclusive if ungraded > 0 => {
            format!("{ungraded} of {all_mutants} could not be graded")
        }
        Verdict::Inconclusive if tally.lacks_baseline => return None,
        Verdict::Inconclusive if tally.rows.is_empty() => {
            "the changed code is not built on this machine".to_owned()
        }
        Verdict::Inconclusive => {
            "the change holds only declarations, so nothing could be graded".to_owned()
        }
    };
    Some(clause)
}
