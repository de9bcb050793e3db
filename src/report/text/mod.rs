//! Reports for a terminal. They always hold colour, which the output stream removes where it does
//! not belong.

mod answers;
mod audit;
mod commit;
mod diagnostic;
mod proof;
mod red;
mod style;

pub use answers::{diagnosis, error, lint, list, plan, verification};
pub use audit::audited_commit;

use crate::receipt::{Body, Receipt};

pub(super) fn render(receipt: &Receipt) -> String {
    let run_id = &receipt.run_id;
    match &receipt.body {
        Body::Commit(body) => commit::render(body, run_id),
        Body::Audit(body) => audit::render(body, run_id),
        Body::Red(body) => red::render(body, run_id),
        Body::Proof(body) => proof::render(body, run_id),
    }
}

/// Returns what is left of a report once each [`audited_commit`] has been printed.
pub fn after_audited_commits(receipt: &Receipt) -> String {
    match &receipt.body {
        Body::Audit(body) => audit::totals(body, &receipt.run_id),
        _ => render(receipt),
    }
}
