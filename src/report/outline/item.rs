//! One entry of an outline, and how a row, an audited commit or a proof becomes one.

use crate::grade::{FailureClass, Outcome, ProofResult, Unit, Verdict};
use crate::receipt::{AuditedCommit, Proved, Row, Span, short, word};
use crate::words::{self, place, printable};

/// How a result should strike the reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    Good,
    Bad,
    Unsure,
    /// It has no bearing on the verdict.
    #[default]
    Neutral,
}

impl From<Verdict> for Level {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Driven => Self::Good,
            Verdict::NoProductionHunks => Self::Neutral,
            Verdict::Undriven | Verdict::NoTests => Self::Bad,
            Verdict::Inconclusive => Self::Unsure,
        }
    }
}

impl From<Outcome> for Level {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Killed => Self::Good,
            Outcome::Survived => Self::Bad,
            Outcome::Inconclusive => Self::Unsure,
        }
    }
}

impl From<FailureClass> for Level {
    fn from(class: FailureClass) -> Self {
        match class {
            FailureClass::Assertion | FailureClass::Error => Self::Good,
            FailureClass::None => Self::Bad,
            FailureClass::NotApplicable => Self::Unsure,
        }
    }
}

impl From<ProofResult> for Level {
    fn from(result: ProofResult) -> Self {
        match result {
            ProofResult::RedProofed => Self::Good,
            ProofResult::Inert | ProofResult::Vacuous | ProofResult::Unprovable => Self::Bad,
        }
    }
}

/// A row, a commit of an audit, a proof, or a whole receipt. Any of its text may come from a user.
#[derive(Clone, Debug, Default)]
pub struct OutlineItem {
    pub level: Level,
    /// This is a word or two, such as `survived` or `driven`.
    pub result: String,
    pub name: String,
    pub span: Option<Span>,
    /// Where it has no span, this is a place that it has to do with.
    pub near: Option<Span>,
    /// Where survivors are many, this is the title of those in its function.
    pub group: Option<String>,
    /// Where this is there, the item is a shown survivor, and a lower one is reported first.
    pub shown_rank: Option<usize>,
    pub headline: String,
    /// These lines give an input that shows a survivor, and both answers to it.
    pub example: Vec<String>,
    pub notes: Vec<String>,
    pub diff: String,
    /// A commit of an audit has a receipt of its own.
    pub receipt_id: Option<String>,
    /// A commit of an audit has a part for each of its rows.
    pub parts: Vec<OutlineItem>,
}

impl OutlineItem {
    /// Starts an item that is named for these lines.
    pub fn at(span: &Span) -> Self {
        Self {
            name: place(span),
            span: Some(span.clone()),
            ..Self::default()
        }
    }

    /// Returns an item for each row of a receipt, in the same order.
    pub fn of_rows(rows: &[Row]) -> Vec<Self> {
        let named = rows.iter().zip(words::rows::names(rows));
        let mut items: Vec<Self> = named
            .map(|(row, name)| Self {
                name,
                ..Self::of_row(row)
            })
            .collect();
        for group in words::rows::survivor_groups(rows) {
            for index in group.rows {
                items[index].group = Some(group.title.clone());
            }
        }
        items
    }

    fn of_row(row: &Row) -> Self {
        let mut item = Self {
            headline: words::row::headline(row),
            shown_rank: row.is_shown().then(|| words::rows::rank(row)),
            example: row
                .difference
                .iter()
                .flat_map(words::difference::example)
                .collect(),
            notes: words::row::notes(row),
            ..Self::at(&row.span)
        };
        item.notes.extend(words::row::advice(row));
        if row.unit == Unit::Declaration {
            item.level = Level::Neutral;
            item.result = word(row.unit);
        } else {
            item.level = row.outcome.into();
            item.result = word(row.outcome);
        }
        if item.needs_attention() {
            item.diff = row.diff.clone();
        }
        item
    }

    pub fn of_audited(commit: &AuditedCommit) -> Self {
        let headline = match &commit.error {
            Some(error) => words::receipt::error_and_hint(error),
            None => commit.detail.clone(),
        };
        let mut notes = Vec::from_iter(words::receipt::audited_against_policy(commit));
        notes.extend_from_slice(&commit.left_out);
        Self {
            level: commit.verdict.map_or(Level::Bad, Level::from),
            result: words::receipt::audited_result(commit),
            name: format!("{} {}", short(&commit.commit), commit.subject),
            headline,
            notes,
            near: commit.place.clone(),
            receipt_id: commit.receipt_id.clone(),
            parts: Self::of_rows(&commit.rows),
            ..Self::default()
        }
    }

    pub fn of_proof(proof: &Proved) -> Self {
        let mut notes = Vec::new();
        if let Some(watches) = &proof.watches {
            notes.push(format!("watches: {watches}"));
        }
        if let Some(blind_to) = &proof.blind_to {
            notes.push(format!("blind to: {blind_to}"));
        }
        if !proof.fix.is_empty() {
            notes.push(format!("fix: {}", proof.fix));
        }
        Self {
            level: proof.result.into(),
            result: word(proof.result),
            name: proof.id.clone(),
            span: Some(Span {
                path: proof.path.clone(),
                start: proof.line,
                end: proof.line,
            }),
            headline: format!("{} against {}", proof.test, proof.note),
            notes,
            diff: proof.diff.clone(),
            ..Self::default()
        }
    }

    pub fn needs_attention(&self) -> bool {
        matches!(self.level, Level::Bad | Level::Unsure)
    }

    pub fn parts_needing_attention(&self) -> impl Iterator<Item = &Self> {
        shown_first(&self.parts)
            .into_iter()
            .filter(|part| part.needs_attention())
    }

    /// Returns the headline and the notes, a printable line each.
    pub fn description(&self) -> String {
        let mut lines = vec![printable(&self.headline)];
        lines.extend_from_slice(&self.example);
        lines.extend(self.notes.iter().map(|note| printable(note)));
        lines.join("\n")
    }
}

/// Returns the shown survivors, and then the other items in their order.
pub fn shown_first<'a>(items: impl IntoIterator<Item = &'a OutlineItem>) -> Vec<&'a OutlineItem> {
    let mut items = Vec::from_iter(items);
    items.sort_by_key(|item| item.shown_rank.unwrap_or(usize::MAX));
    items
}

/// Returns the items of each group. The shown survivors come first, and then the items in no group.
pub fn by_group<'a>(items: impl IntoIterator<Item = &'a OutlineItem>) -> Vec<Vec<&'a OutlineItem>> {
    let mut groups: Vec<Vec<&OutlineItem>> = Vec::new();
    for item in shown_first(items) {
        match groups.iter_mut().find(|group| group[0].group == item.group) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups.sort_by_key(|group| (group[0].shown_rank.is_none(), group[0].group.is_some()));
    groups
}
