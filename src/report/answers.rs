//! The text of audits, reds, proofs and gates.

use super::text::{BAD, BOLD, GOOD, Page, QUIET, UNSURE, verdict_style};
use super::words::{self, brief, count, place, plain};
use crate::grade::{FailureClass, Outcome, Verdict};
use crate::receipt::{
    AuditReceipt, Diagnosis, Lint, ProofReceipt, ProofResult, RedReceipt, Verification,
    ViolationKind, short, word,
};

pub fn audit(receipt: &AuditReceipt, run_id: &str) -> String {
    let mut page = Page::default();
    for entry in &receipt.commits {
        let (style, result) = entry.verdict.map_or((BAD, "error".to_owned()), |verdict| {
            (verdict_style(verdict), word(verdict))
        });
        let style = if entry.verdict == Some(Verdict::NoProductionHunks) {
            QUIET
        } else {
            style
        };
        page.line(format_args!(
            "{} {style}{result:19}{style:#} {}",
            plain(&short(&entry.commit)),
            brief(&entry.subject, 70)
        ));
        let survivors: Vec<_> = entry
            .rows
            .iter()
            .filter(|row| row.outcome == Outcome::Survived)
            .collect();
        survivors
            .iter()
            .take(5)
            .for_each(|row| page.entry(QUIET, "", &format!("survived: {}", place(&row.span))));
        let more = (survivors.len() > 5).then(|| format!("and {} more", survivors.len() - 5));
        let why = entry
            .error
            .as_ref()
            .map(|error| format!("{}; {}", error.message, error.hint))
            .or((entry.verdict == Some(Verdict::Inconclusive)).then(|| entry.detail.clone()));
        more.into_iter()
            .chain(why)
            .for_each(|line| page.entry(QUIET, "", &brief(&line, 200)));
    }
    page.gap();
    let counts: Vec<String> = receipt
        .counts
        .iter()
        .map(|(verdict, number)| format!("{number} {verdict}"))
        .collect();
    let reused = receipt.commits.iter().filter(|entry| entry.reused).count();
    page.heading(
        BOLD,
        &count(receipt.commits.len(), "commit"),
        &[counts, vec![format!("{reused} from earlier receipts")]]
            .concat()
            .join(", "),
    );
    if receipt
        .commits
        .iter()
        .any(|entry| entry.verdict == Some(Verdict::Undriven))
    {
        page.line(format_args!(
            "{BOLD}help{BOLD:#}: `witness show COMMIT` shows a commit's survivors"
        ));
    }
    page.line(format_args!(
        "witness range={} commits={} receipt={run_id}",
        plain(&receipt.range),
        receipt.commits.len()
    ));
    page.0
}

pub fn red(receipt: &RedReceipt, run_id: &str) -> String {
    let mut page = Page::default();
    receipt
        .req_id
        .iter()
        .for_each(|id| page.entry(BOLD, "requirement", id));
    receipt
        .tests
        .iter()
        .for_each(|test| page.entry(BOLD, "test", test));
    page.entry(BOLD, "base", &words::red_base(receipt));
    page.gap();
    let style = match receipt.failure_class {
        FailureClass::Assertion | FailureClass::Error => GOOD,
        FailureClass::None => BAD,
        FailureClass::NotApplicable => UNSURE,
    };
    page.heading(
        style,
        &words::red_result(receipt),
        &brief(&receipt.detail, 400),
    );
    if receipt.failure_class == FailureClass::None {
        page.line(format_args!(
            "{BOLD}help{BOLD:#}: add a check that the code of the base gets wrong"
        ));
    }
    page.line(format_args!(
        "witness req={} failure_class={} receipt={run_id}",
        plain(receipt.req_id.as_deref().unwrap_or("test")),
        word(receipt.failure_class)
    ));
    page.0
}

pub fn proofs(receipt: &ProofReceipt, run_id: &str) -> String {
    let mut page = Page::default();
    page.line(format_args!(
        "proved at: {}{}",
        plain(&receipt.commit),
        if receipt.at_head { "" } else { " (not HEAD)" }
    ));
    for proof in &receipt.proofs {
        page.gap();
        page.line(format_args!(
            "{BOLD}{}{BOLD:#} {}",
            plain(&proof.id),
            plain(&proof.test)
        ));
        let style = if proof.result == ProofResult::RedProofed {
            GOOD
        } else {
            BAD
        };
        page.entry(
            QUIET,
            "watches:",
            proof.watches.as_deref().unwrap_or("not stated"),
        );
        page.entry(
            QUIET,
            "mutation:",
            &format!("{} ({}:{})", proof.note, proof.path, proof.line),
        );
        page.entry(
            style,
            "result:",
            &format!(
                "{}{}",
                word(proof.result),
                proof
                    .cause
                    .map(|cause| format!(" ({})", word(cause)))
                    .unwrap_or_default()
            ),
        );
        page.entry(
            QUIET,
            "fix:",
            if proof.fix.is_empty() {
                "none needed"
            } else {
                &proof.fix
            },
        );
        page.entry(
            QUIET,
            "blind to:",
            proof.blind_to.as_deref().unwrap_or("not stated"),
        );
    }
    page.gap();
    page.line(words::proof_counts(receipt));
    page.line(format_args!(
        "tree restored: {}",
        if receipt.restored { "yes" } else { "no" }
    ));
    page.line(format_args!(
        "witness commit={} verdict={} receipt={run_id}",
        plain(&short(&receipt.commit)),
        word(receipt.verdict)
    ));
    page.0
}

pub fn verification(answer: &Verification) -> String {
    let mut page = Page::default();
    answer.waivers.iter().for_each(|waiver| {
        page.entry(
            UNSURE,
            "waived",
            &format!("{}: {}", waiver.path, waiver.note),
        )
    });
    for problem in &answer.problems {
        page.entry(BAD, &word(problem.kind), &problem.subject);
        page.entry(QUIET, "", &problem.detail);
    }
    page.gap();
    let checked = format!("{} checked", count(answer.checked, "receipt"));
    match answer.ok {
        true => page.heading(GOOD, "ok", &checked),
        false => page.heading(
            BAD,
            "failed",
            &format!("{}; {checked}", count(answer.problems.len(), "problem")),
        ),
    }
    page.0
}

pub fn lint(answer: &Lint) -> String {
    let mut page = Page::default();
    for violation in &answer.violations {
        let (test, proof) = (
            violation.test.as_deref().unwrap_or_default(),
            violation.proof.as_deref().unwrap_or_default(),
        );
        let said = match violation.kind {
            ViolationKind::MissingMarker => {
                format!(
                    "{test} needs `guard:proof <id>` or `guard:proof none`, in its docstring or just above it"
                )
            }
            ViolationKind::UnknownProof => {
                format!("{test} cites `{proof}`, which the proofs file does not have")
            }
            ViolationKind::WrongTest => format!("{test} cites `{proof}`, which names another test"),
            ViolationKind::NoWeaken => format!(
                "`{proof}` has no `weaken`, so nothing shows that the check in {test} is what catches the defect"
            ),
            ViolationKind::UncitedProof => format!("{test} does not cite its proof `{proof}`"),
            ViolationKind::NoChecks => {
                "no test was found; see `checks` under [proofs] in witness.toml".to_owned()
            }
        };
        page.entry(BAD, &word(violation.kind), &said);
    }
    page.gap();
    let (style, label) = if answer.violations.is_empty() {
        (GOOD, "ok")
    } else {
        (BAD, "failed")
    };
    page.heading(
        style,
        label,
        &format!(
            "{}, {} with no proof, {}",
            count(answer.checks, "check"),
            answer.none,
            count(answer.violations.len(), "violation")
        ),
    );
    page.0
}

pub fn diagnosis(answer: &Diagnosis) -> String {
    let mut page = Page::default();
    for found in &answer.findings {
        page.entry(
            if found.next_step.is_some() { BAD } else { BOLD },
            &plain(&found.topic),
            &found.detail,
        );
        found
            .next_step
            .iter()
            .for_each(|step| page.entry(UNSURE, "next step", step));
    }
    page.gap();
    match answer.ok {
        true => page.heading(GOOD, "ok", "witness can run here"),
        false => page.heading(BAD, "not ready", "take the steps above"),
    }
    page.0
}
