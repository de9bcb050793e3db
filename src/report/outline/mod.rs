//! Any kind of receipt as one result and a list of items, which is all that most formats need.

mod item;

pub use item::{Level, OutlineItem, by_group, shown_first};

use crate::grade::ProofVerdict;
use crate::receipt::{
    AuditReceipt, Body, CommitReceipt, ProofReceipt, Receipt, RedReceipt, Span, short, word,
};
use crate::words::{self, count};

pub struct Outline {
    /// This stands for the receipt as a whole.
    pub whole: OutlineItem,
    pub items: Vec<OutlineItem>,
    /// These sentences say what the verdict, or that of each audited commit, leaves out.
    pub left_out: Vec<String>,
}

impl Outline {
    pub fn of(receipt: &Receipt) -> Self {
        match &receipt.body {
            Body::Commit(commit) => Self::of_commit(commit),
            Body::Audit(audit) => Self::of_audit(audit),
            Body::Red(red) => Self::of_red(red),
            Body::Proof(proofs) => Self::of_proofs(proofs),
        }
    }

    /// Returns what needs attention, each at the narrowest place that is known: a part if there
    /// is one, or else an item, or else the whole.
    pub fn needing_attention(&self) -> Vec<OutlineItem> {
        let mut found = Vec::new();
        for item in shown_first(&self.items)
            .into_iter()
            .filter(|item| item.needs_attention())
        {
            let parts: Vec<&OutlineItem> = item.parts_needing_attention().collect();
            if parts.is_empty() {
                found.push(item.clone());
            }
            for part in parts {
                found.push(OutlineItem {
                    headline: format!("{}: {}", item.name, part.headline),
                    ..part.clone()
                });
            }
        }
        if found.is_empty() && self.whole.needs_attention() {
            found.push(self.whole.clone());
        }
        found
    }

    /// The items open with the rows, in the receipt's order.
    fn of_commit(receipt: &CommitReceipt) -> Self {
        let mut whole = OutlineItem {
            level: receipt.verdict.into(),
            result: word(receipt.verdict),
            name: format!(
                "{} {}",
                words::receipt::short_id(receipt),
                words::receipt::subject(receipt)
            ),
            headline: receipt.detail.clone(),
            notes: words::receipt::remarks(receipt),
            near: receipt.first_place(),
            ..OutlineItem::default()
        };
        let failed_on = receipt.failed_on.as_deref();
        let result = words::receipt::against_policy(receipt.verdict, failed_on);
        whole
            .notes
            .extend(result.map(|result| format!("the check {result}")));
        if let Some(step) = words::receipt::next_step(receipt) {
            whole.notes.push(step.to_owned());
        }

        let mut items = OutlineItem::of_rows(&receipt.rows);
        for span in &receipt.untested {
            items.push(OutlineItem {
                level: Level::Bad,
                result: "untested".to_owned(),
                headline: "the commit touches no test module for this change".to_owned(),
                ..OutlineItem::at(span)
            });
        }
        for skip in &receipt.skipped {
            if let Some(why_waived) = &skip.note {
                items.push(OutlineItem {
                    level: Level::Neutral,
                    result: word(skip.reason),
                    headline: why_waived.clone(),
                    ..OutlineItem::at(&skip.span)
                });
            }
        }
        let left_out = words::left_out::with_waivers(receipt);
        Self {
            whole,
            items,
            left_out,
        }
    }

    fn of_audit(receipt: &AuditReceipt) -> Self {
        let commits = receipt.commits.iter();
        let items: Vec<OutlineItem> = commits.map(OutlineItem::of_audited).collect();
        let has_level = |level| items.iter().any(|item| item.level == level);
        let worst_level = if has_level(Level::Bad) {
            Level::Bad
        } else if has_level(Level::Unsure) {
            Level::Unsure
        } else {
            Level::Good
        };
        let range = words::with_short_ids(&receipt.range);
        let name = match &receipt.shard {
            Some(shard) => format!("{range}, shard {shard}"),
            None => range,
        };
        let counts = words::tallies(&receipt.counts).join(", ");
        let whole = OutlineItem {
            level: worst_level,
            result: "audit".to_owned(),
            name,
            headline: format!("{}: {counts}", count(items.len(), "commit")),
            ..OutlineItem::default()
        };
        let mut left_out = Vec::new();
        for commit in &receipt.commits {
            let id = short(&commit.commit);
            left_out.extend(
                commit
                    .left_out
                    .iter()
                    .map(|sentence| format!("{id}: {sentence}")),
            );
        }
        Self {
            whole,
            items,
            left_out,
        }
    }

    fn of_red(receipt: &RedReceipt) -> Self {
        let name = match &receipt.req_id {
            Some(requirement) => requirement.clone(),
            None => receipt.tests.join(", "),
        };
        let tests = receipt.tests.iter();
        let mut notes: Vec<String> = tests.map(|test| format!("test: {test}")).collect();
        notes.push(format!("base: {}", words::receipt::red_base(receipt)));
        let whole = OutlineItem {
            level: receipt.failure_class.into(),
            result: words::receipt::red_result(receipt),
            name,
            span: top_of_first_test_file(receipt),
            headline: receipt.detail.clone(),
            notes,
            ..OutlineItem::default()
        };
        Self {
            whole,
            items: Vec::new(),
            left_out: Vec::new(),
        }
    }

    fn of_proofs(receipt: &ProofReceipt) -> Self {
        let whole = OutlineItem {
            level: match receipt.verdict {
                ProofVerdict::Proved => Level::Good,
                ProofVerdict::Unproved => Level::Bad,
            },
            result: word(receipt.verdict),
            name: format!("proofs at {}", short(&receipt.commit)),
            headline: words::receipt::proof_counts(receipt),
            ..OutlineItem::default()
        };
        let items = receipt.proofs.iter().map(OutlineItem::of_proof).collect();
        Self {
            whole,
            items,
            left_out: Vec::new(),
        }
    }
}

/// A receipt names a test as `<file>::<name>`, and does not say on which line it is.
fn top_of_first_test_file(receipt: &RedReceipt) -> Option<Span> {
    let (path, _name) = receipt.tests.first()?.split_once("::")?;
    Some(Span::top_of(path))
}
