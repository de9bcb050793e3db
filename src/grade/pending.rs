//! How the rules say which mutants they are waiting for.
//!
//! `?` alone would stop at the first one. [`all`] and [`both`] gather the needs of steps that do not
//! depend on each other, so that their mutants can be tried side by side.

use std::collections::BTreeSet;

use crate::grade::mutant_id::MutantId;

/// The mutants that must be tried before the rules can go on. There is at least one.
#[derive(Debug)]
pub struct Pending(BTreeSet<MutantId>);

impl Pending {
    pub fn on(mutant: MutantId) -> Self {
        Self(BTreeSet::from([mutant]))
    }

    pub fn into_mutants(self) -> Vec<MutantId> {
        self.0.into_iter().collect()
    }
}

/// Returns the result of every step, or else all that any of them is waiting for.
pub fn all<T>(steps: impl IntoIterator<Item = Result<T, Pending>>) -> Result<Vec<T>, Pending> {
    let mut results = Vec::new();
    let mut awaited = BTreeSet::new();
    for step in steps {
        match step {
            Ok(result) => results.push(result),
            Err(pending) => awaited.extend(pending.0),
        }
    }
    if awaited.is_empty() {
        Ok(results)
    } else {
        Err(Pending(awaited))
    }
}

/// Does what [`all`] does, for two steps of different types.
pub fn both<A, B>(
    first: Result<A, Pending>,
    second: Result<B, Pending>,
) -> Result<(A, B), Pending> {
    match (first, second) {
        (Ok(first), Ok(second)) => Ok((first, second)),
        (Err(pending), Ok(_)) | (Ok(_), Err(pending)) => Err(pending),
        (Err(mut pending), Err(more)) => {
            pending.0.extend(more.0);
            Err(pending)
        }
    }
}
