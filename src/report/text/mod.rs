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
