//! The text of the answers that are not receipts.

use super::style::{BAD, BOLD, GOOD, QUIET, UNSURE};
use crate::error::Error;
use crate::receipt::{
    Diagnosis, Lint, Plan, Summary, Verification, Violation, ViolationKind, word,
};
use crate::report::page::Page;
use crate::words::{brief, count, left_out, place, printable, to_the_second};

const LONGEST_SUBJECT: usize = 60;

pub fn error(error: &Error) -> String {
    let mut page = Page::default();
    page.heading(BAD, "error", &error.message);
    page.help(&error.hint);
    page.into_text()
}

pub fn plan(plan: &Plan) -> String {
    let mut page = Page::default();
    for module in &plan.test_modules {
        page.entry(BOLD, "test module", module);
    }
    for hunk in &plan.hunks {
        page.entry(BOLD, "hunk", &place(&hunk.span));
    }
    for skip in &plan.skipped {
        let mut why = word(skip.reason);
        if let Some(note) = &skip.note {
            why += &format!(": {note}");
        }
        page.entry(QUIET, "skipped", &format!("{} ({why})", place(&skip.span)));
    }
    for sentence in left_out::sentences(&plan.left_out, &[]) {
        page.entry(UNSURE, "note", &sentence);
    }
    for sentence in &plan.blind_to {
        page.entry(UNSURE, "not covered", sentence);
    }

    page.gap();
    page.line(format!(
        "dry run: {} to witness with {}; nothing was run",
        count(plan.hunks.len(), "hunk"),
        count(plan.test_modules.len(), "test module")
    ));
    page.into_text()
}

pub fn list(summaries: &[Summary]) -> String {
    let mut page = Page::default();
    for summary in summaries {
        let time = to_the_second(&summary.timestamp_utc).replace('T', " ");
        let result = listed_result(summary);
        let subject = summary.subject.as_deref().or(summary.req_id.as_deref());
        let subject = brief(subject.unwrap_or_default(), LONGEST_SUBJECT);
        let line = format!("{time:19}  {result:19}  {}  {subject}", summary.run_id);
        page.line(printable(&line).trim_end());
    }
    page.into_text()
}

fn listed_result(summary: &Summary) -> &str {
    if let Some(verdict) = &summary.verdict {
        verdict
    } else if let Some(failure_class) = &summary.failure_class {
        failure_class
    } else if summary.schema.is_empty() {
        "unreadable"
    } else {
        "audit"
    }
}

pub fn verification(answer: &Verification) -> String {
    let mut page = Page::default();
    for waiver in &answer.waivers {
        let text = format!("{}: {}", waiver.path, waiver.note);
        page.entry(UNSURE, "waived", &text);
    }
    for problem in &answer.problems {
        page.entry(BAD, &word(problem.kind), &problem.subject);
        page.continuation(&problem.detail);
    }

    page.gap();
    let checked = format!("{} checked", count(answer.checked, "receipt"));
    if answer.ok {
        page.heading(GOOD, "ok", &checked);
    } else {
        let problems = count(answer.problems.len(), "problem");
        page.heading(BAD, "failed", &format!("{problems}; {checked}"));
    }
    page.into_text()
}

pub fn lint(answer: &Lint) -> String {
    let mut page = Page::default();
    for violation in &answer.violations {
        page.entry(BAD, &word(violation.kind), &explain(violation));
    }

    page.gap();
    let totals = format!(
        "{}, {} marked `none`, {}",
        count(answer.checks, "check"),
        answer.none,
        count(answer.violations.len(), "violation")
    );
    if answer.violations.is_empty() {
        page.heading(GOOD, "ok", &totals);
    } else {
        page.heading(BAD, "failed", &totals);
    }
    page.into_text()
}

fn explain(violation: &Violation) -> String {
    let test = violation.test.as_deref().unwrap_or_default();
    let proof = violation.proof.as_deref().unwrap_or_default();
    match violation.kind {
        ViolationKind::MissingMarker => format!(
            "{test} needs `guard:proof <id>` or `guard:proof none`, \
             in its docstring or just above it"
        ),
        ViolationKind::UnknownProof => {
            format!("{test} cites `{proof}`, which the proofs file does not have")
        }
        ViolationKind::WrongTest => format!("{test} cites `{proof}`, which names another test"),
        ViolationKind::NoWeaken => format!(
            "`{proof}` has no `weaken`, \
             so nothing shows that the check in {test} is what catches the defect"
        ),
        ViolationKind::UncitedProof => format!("{test} does not cite its proof `{proof}`"),
        ViolationKind::NoChecks => {
            "no test was found; see `checks` under [proofs] in witness.toml".to_owned()
        }
    }
}

pub fn diagnosis(answer: &Diagnosis) -> String {
    let mut page = Page::default();
    for detected in &answer.findings {
        let topic = printable(&detected.topic);
        if let Some(step) = &detected.next_step {
            page.entry(BAD, &topic, &detected.detail);
            page.entry(UNSURE, "next step", step);
        } else {
            page.entry(BOLD, &topic, &detected.detail);
        }
    }

    page.gap();
    if answer.ok {
        page.heading(GOOD, "ok", "witness can run here");
    } else {
        page.heading(BAD, "not ready", "take the steps above");
    }
    page.into_text()
}
