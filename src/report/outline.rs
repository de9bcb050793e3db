//! Any kind of receipt as a result and a list of items, which is all that most formats need.

use super::words::{self, count, place};
use crate::grade::{FailureClass, Outcome, Unit, Verdict};
use crate::receipt::{
    AuditReceipt, AuditedCommit, Body, CommitReceipt, ProofReceipt, ProofResult, ProofVerdict,
    Proved, Receipt, RedReceipt, Row, Span, short, word,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Good,
    Bad,
    Unsure,
    /// Outside the verdict.
    Aside,
}

/// A row, a commit of an audit, a proof, or a whole receipt. Any of its text may come from a user.
#[derive(Clone, Debug)]
pub struct Item {
    pub level: Level,
    /// One word, such as `survived` or `driven`.
    pub result: String,
    pub name: String,
    pub span: Option<Span>,
    pub headline: String,
    pub notes: Vec<String>,
    pub diff: String,
    pub receipt_id: Option<String>,
    pub parts: Vec<Item>,
}

pub struct Outline {
    pub whole: Item,
    pub items: Vec<Item>,
}

impl From<Verdict> for Level {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Driven => Self::Good,
            Verdict::NoProductionHunks => Self::Aside,
            Verdict::Undriven | Verdict::NoTests => Self::Bad,
            Verdict::Inconclusive => Self::Unsure,
        }
    }
}

impl Item {
    fn new(
        level: Level,
        result: impl Into<String>,
        name: String,
        headline: impl Into<String>,
    ) -> Self {
        let (result, headline) = (result.into(), headline.into());
        let (notes, parts) = Default::default();
        Self {
            level,
            result,
            name,
            span: None,
            headline,
            notes,
            diff: String::new(),
            receipt_id: None,
            parts,
        }
    }

    fn at(
        span: &Span,
        level: Level,
        result: impl Into<String>,
        headline: impl Into<String>,
    ) -> Self {
        Self {
            span: Some(span.clone()),
            ..Self::new(level, result, place(span), headline)
        }
    }

    pub fn of_row(row: &Row) -> Self {
        let (level, result) = match row.outcome {
            _ if row.unit == Unit::Declaration => (Level::Aside, word(row.unit)),
            Outcome::Killed => (Level::Good, word(row.outcome)),
            Outcome::Survived => (Level::Bad, word(row.outcome)),
            Outcome::Inconclusive => (Level::Unsure, word(row.outcome)),
        };
        let mut item = Self::at(&row.span, level, result, words::headline(row));
        item.notes
            .extend(words::notes(row).into_iter().chain(words::advice(row)));
        if item.needs_attention() {
            item.diff.clone_from(&row.diff);
        }
        item
    }

    pub fn of_audited(entry: &AuditedCommit) -> Self {
        let (level, result) = entry
            .verdict
            .map_or((Level::Bad, "error".to_owned()), |verdict| {
                (verdict.into(), word(verdict))
            });
        let why = entry
            .error
            .as_ref()
            .map(|error| format!("{}; {}", error.message, error.hint));
        let name = format!("{} {}", short(&entry.commit), entry.subject);
        Self {
            receipt_id: entry.receipt_id.clone(),
            parts: entry.rows.iter().map(Self::of_row).collect(),
            ..Self::new(
                level,
                result,
                name,
                why.unwrap_or_else(|| entry.detail.clone()),
            )
        }
    }

    fn of_proof(proof: &Proved) -> Self {
        let level = if proof.result == ProofResult::RedProofed {
            Level::Good
        } else {
            Level::Bad
        };
        let stated = [
            ("watches", proof.watches.as_ref()),
            ("blind to", proof.blind_to.as_ref()),
        ];
        let fix = ("fix", Some(&proof.fix).filter(|fix| !fix.is_empty()));
        let notes = stated
            .into_iter()
            .chain([fix])
            .filter_map(|(label, text)| Some(format!("{label}: {}", text?)));
        Self {
            span: Some(Span {
                path: proof.path.clone(),
                start: proof.line,
                end: proof.line,
            }),
            notes: notes.collect(),
            diff: proof.diff.clone(),
            ..Self::new(
                level,
                word(proof.result),
                proof.id.clone(),
                format!("{} against {}", proof.test, proof.note),
            )
        }
    }

    pub fn needs_attention(&self) -> bool {
        matches!(self.level, Level::Bad | Level::Unsure)
    }

    /// The headline and the notes, a line each.
    pub fn story(&self) -> String {
        [&self.headline]
            .into_iter()
            .chain(&self.notes)
            .map(|line| words::plain(line))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl Outline {
    pub fn of(receipt: &Receipt) -> Self {
        let (whole, items) = match &receipt.body {
            Body::Commit(own) => commit(own),
            Body::Audit(own) => audit(own),
            Body::Red(own) => red(own),
            Body::Proof(own) => proofs(own),
        };
        Self {
            whole: Item {
                receipt_id: Some(receipt.run_id.clone()),
                ..whole
            },
            items,
        }
    }

    /// What needs attention, each at the narrowest place that is known.
    pub fn findings(&self) -> Vec<Item> {
        let narrowest = |item: &Item| {
            let parts = item.parts.iter().filter(|part| part.needs_attention());
            let in_commit = |part: &Item| Item {
                headline: format!("{}: {}", item.name, part.headline),
                ..part.clone()
            };
            let found: Vec<Item> = parts.map(in_commit).collect();
            if found.is_empty() {
                vec![item.clone()]
            } else {
                found
            }
        };
        let found: Vec<Item> = self
            .items
            .iter()
            .filter(|item| item.needs_attention())
            .flat_map(narrowest)
            .collect();
        if found.is_empty() && self.whole.needs_attention() {
            vec![self.whole.clone()]
        } else {
            found
        }
    }
}

fn commit(receipt: &CommitReceipt) -> (Item, Vec<Item>) {
    let name = format!(
        "{} {}",
        short(receipt.commit.as_ref().unwrap_or(&receipt.tree)),
        receipt.subject
    );
    let mut whole = Item::new(
        receipt.verdict.into(),
        word(receipt.verdict),
        name,
        &receipt.detail,
    );
    whole.notes.extend(
        words::remarks(receipt)
            .into_iter()
            .chain(words::next_step(receipt).map(str::to_owned)),
    );
    let untested = (receipt.untested.iter()).map(|span| {
        Item::at(
            span,
            Level::Bad,
            "untested",
            "the commit touches no test module for this change",
        )
    });
    let waived = (receipt.skipped.iter()).filter_map(|skip| {
        Some(Item::at(
            &skip.span,
            Level::Aside,
            word(skip.reason),
            skip.note.as_ref()?,
        ))
    });
    (
        whole,
        receipt
            .rows
            .iter()
            .map(Item::of_row)
            .chain(untested)
            .chain(waived)
            .collect(),
    )
}

fn audit(receipt: &AuditReceipt) -> (Item, Vec<Item>) {
    let items: Vec<Item> = receipt.commits.iter().map(Item::of_audited).collect();
    let worst = [Level::Bad, Level::Unsure]
        .into_iter()
        .find(|level| items.iter().any(|item| item.level == *level));
    let counts: Vec<String> = receipt
        .counts
        .iter()
        .map(|(verdict, number)| format!("{number} {verdict}"))
        .collect();
    let share = receipt
        .shard
        .as_ref()
        .map(|shard| format!(", shard {shard}"))
        .unwrap_or_default();
    let headline = format!("{}: {}", count(items.len(), "commit"), counts.join(", "));
    (
        Item::new(
            worst.unwrap_or(Level::Good),
            "audit",
            format!("{}{share}", receipt.range),
            headline,
        ),
        items,
    )
}

fn red(receipt: &RedReceipt) -> (Item, Vec<Item>) {
    let level = match receipt.failure_class {
        FailureClass::Assertion | FailureClass::Error => Level::Good,
        FailureClass::None => Level::Bad,
        FailureClass::NotApplicable => Level::Unsure,
    };
    let name = receipt
        .req_id
        .clone()
        .unwrap_or_else(|| receipt.tests.join(", "));
    let mut whole = Item::new(level, words::red_result(receipt), name, &receipt.detail);
    let file = receipt.tests.first().and_then(|test| test.split_once("::"));
    whole.span = file.map(|(path, _)| Span {
        path: path.to_owned(),
        start: 1,
        end: 1,
    });
    whole
        .notes
        .extend(receipt.tests.iter().map(|test| format!("test: {test}")));
    whole
        .notes
        .push(format!("base: {}", words::red_base(receipt)));
    (whole, Vec::new())
}

fn proofs(receipt: &ProofReceipt) -> (Item, Vec<Item>) {
    let level = if receipt.verdict == ProofVerdict::Proved {
        Level::Good
    } else {
        Level::Bad
    };
    let name = format!("proofs at {}", short(&receipt.commit));
    let whole = Item::new(
        level,
        word(receipt.verdict),
        name,
        words::proof_counts(receipt),
    );
    (whole, receipt.proofs.iter().map(Item::of_proof).collect())
}
