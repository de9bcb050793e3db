//! The receipt of `witness prove` as text.

use super::style::{BOLD, QUIET, style_of};
use crate::receipt::{ProofReceipt, Proved, short, word};
use crate::report::page::Page;
use crate::words::{self, printable};

pub fn render(receipt: &ProofReceipt, run_id: &str) -> String {
    let mut page = Page::default();
    let commit = printable(&receipt.commit);
    let warning = if receipt.at_head { "" } else { " (not HEAD)" };
    page.line(format!("proved at: {commit}{warning}"));

    for proof in &receipt.proofs {
        page.gap();
        write_proof(&mut page, proof);
    }

    page.gap();
    page.line(words::receipt::proof_counts(receipt));
    let restored = if receipt.restored { "yes" } else { "no" };
    page.line(format!("tree restored: {restored}"));
    page.line(format!(
        "witness commit={} verdict={} receipt={run_id}",
        printable(&short(&receipt.commit)),
        word(receipt.verdict)
    ));
    page.into_text()
}

fn write_proof(page: &mut Page, proof: &Proved) {
    let watches = proof.watches.as_deref().unwrap_or("not stated");
    let blind_to = proof.blind_to.as_deref().unwrap_or("not stated");
    let mutation = format!("{} ({}:{})", proof.note, proof.path, proof.line);
    let mut result = word(proof.result);
    if let Some(cause) = proof.cause {
        result += &format!(" ({})", word(cause));
    }
    let fix = if proof.fix.is_empty() {
        "none needed"
    } else {
        &proof.fix
    };

    let id = printable(&proof.id);
    page.line(format!("{BOLD}{id}{BOLD:#} {}", printable(&proof.test)));
    page.entry(QUIET, "watches:", watches);
    page.entry(QUIET, "mutation:", &mutation);
    page.entry(style_of(proof.result), "result:", &result);
    page.entry(QUIET, "fix:", fix);
    page.entry(QUIET, "blind to:", blind_to);
}
