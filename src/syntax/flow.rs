//! What must have run before an edit can matter, and what state its code may leave to other tests.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use itertools::Itertools;

use super::lines::LineRange;
use super::mention::Mention;
use super::node::Node;
use super::role::NodeRole;
use super::source::Source;

const CACHING_WORDS: &[&str] = &["cache", "memo"];

/// The names by which some code may leave something to a later call, or take it from an earlier one.
#[derive(Debug, Default)]
pub struct StateNames {
    pub changed: BTreeSet<String>,
    pub used: BTreeSet<String>,
    /// Whether its function may keep a result, which later tests then get without running it.
    pub may_keep_results: bool,
}

impl Source {
    /// For each place that an edit of these lines lies in, returns the first lines of the statements
    /// that start before it can matter, with the nearest first. `new_lines` are the whole lines that it
    /// puts in. Returns `None` if some of it lies outside any function.
    pub fn statements_before(
        &self,
        lines: &LineRange,
        new_lines: &[u8],
    ) -> Option<Vec<Vec<usize>>> {
        let code = self.code_lines(lines);
        let edited = match (code.first(), code.last()) {
            (Some(&first), Some(&last)) => first..last + 1,
            _ => lines.start..lines.start,
        };
        let new_code = new_lines
            .lines()
            .filter(|line| !line.trim_ascii().is_empty());
        let indent = new_code.map(|line| line.len() - line.trim_ascii_start().len());
        let indent = indent.min().unwrap_or(usize::MAX);

        let blocks = self.nodes_with(NodeRole::Block);
        let holds_edit = |block: &Node| self.holds_edit(*block, &edited, indent);
        if let Some(block) = blocks.filter(holds_edit).last() {
            let starts = block.named_children().map(|one| one.lines().start);
            // What is put back before a statement may run though that statement never did.
            let is_before = |start: usize| start < edited.start + usize::from(!edited.is_empty());
            let before = starts
                .enumerate()
                .filter(|&(place, start)| place == 0 || is_before(start));
            let mut before: Vec<usize> = before.map(|(_, start)| start).collect();
            before.reverse();
            return Some(vec![before]);
        }

        let opening_statement = |&line: &usize| {
            let body = self
                .node_of(&self.outermost_function_at(line)?)
                .child("body")?;
            Some(body.named_children().next()?.lines().start)
        };
        let openings: BTreeSet<usize> =
            code.iter().map(opening_statement).collect::<Option<_>>()?;
        (!openings.is_empty()).then(|| openings.into_iter().map(|line| vec![line]).collect())
    }

    /// Whether this is a block of a function, that holds these lines and new ones with this indent.
    fn holds_edit(&self, block: Node, lines: &LineRange, indent: usize) -> bool {
        let (Some(first), Some(last)) =
            (block.named_children().next(), block.named_children().last())
        else {
            return false;
        };
        let margin = self.lines.before(first.range().start);
        first.lines().start <= lines.start
            && lines.end <= self.lines.lines_of(&last.code_range()).end
            && margin.trim_ascii().is_empty()
            && margin.len() <= indent
            && block.function().is_some()
    }

    /// A member counts only on these very lines, since most objects end with their test. A variable
    /// of the file counts anywhere in their function.
    pub fn state_names(&self, lines: &LineRange) -> StateNames {
        let function = self.outermost_function_at(lines.start);
        let is_cached = function.as_ref().is_some_and(|function| {
            let mut attributes = self.node_of(function).attributes();
            attributes.any(|one| CACHING_WORDS.iter().any(|word| one.text().contains(word)))
        });
        let around = function.map_or(lines.clone(), |function| function.lines);
        let mention = |token: &Node| self.dialect.mention(*token);
        // A name that is declared to be the file's comes up there first, before it is given a value.
        let is_variable =
            |token: &Node| matches!(mention(token), Some(Mention::Local | Mention::Reads));
        let first_uses = self
            .tokens_on(&around)
            .filter(is_variable)
            .unique_by(|token| token.bytes());
        let is_declared = |token: &Node| self.dialect.is_changed_in_place(*token);
        let declared: BTreeSet<&[u8]> = first_uses.filter(is_declared).map(Node::bytes).collect();
        let bound = self
            .tokens_on(&around)
            .filter(|token| mention(token) == Some(Mention::Local));
        let locals: BTreeSet<&[u8]> = &bound.map(Node::bytes).collect::<BTreeSet<_>>() - &declared;

        let mut names = StateNames {
            may_keep_results: is_cached,
            ..StateNames::default()
        };
        for token in self.tokens_on(&around) {
            let is_changed = self.dialect.is_changed_in_place(token);
            let counts = match mention(&token) {
                Some(Mention::Sets | Mention::Refers) => lines.contains(&token.lines().start),
                Some(Mention::Reads | Mention::Local) => !locals.contains(token.bytes()),
                Some(Mention::Declares) => true,
                Some(Mention::Imports) | None => false,
            };
            if counts {
                names.used.insert(token.text().into_owned());
            }
            if counts && (is_changed || mention(&token) == Some(Mention::Sets)) {
                names.changed.insert(token.text().into_owned());
                names.may_keep_results |= is_variable(&token);
            }
        }
        names
    }
}
