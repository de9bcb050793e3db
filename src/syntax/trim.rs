//! Takes out of a test module what would keep it from loading where some names do not exist.

use std::collections::BTreeSet;
use std::ops::Range;

use super::mention::Mention;
use super::node::Node;
use super::role::NodeRole;
use super::source::Source;
use super::splice::Splice;

/// What a test module cannot count on.
pub struct AbsentNames<'a> {
    /// These matter only in a statement that `old_text` lacks, since any other used to load.
    pub new: &'a BTreeSet<String>,
    pub old_text: &'a [u8],
    /// These were given by statements that have been taken out.
    pub lost: &'a BTreeSet<String>,
}

/// Which lines of a file are test code. No others are taken out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TestLines {
    All,
    /// It is a production file that holds tests.
    Inline,
}

/// A test module with some statements and imports taken out.
pub struct TrimmedSource {
    pub source: Source,
    /// What was taken out declared or imported these.
    pub lost: BTreeSet<String>,
}

impl Source {
    /// Takes out some of what needs an absent name to load. Returns `None` once nothing does.
    pub fn trimmed(&self, absent: &AbsentNames, scope: TestLines) -> Option<TrimmedSource> {
        let parts = self.parts_that_need(absent, scope);
        if parts.is_empty() {
            return None;
        }
        let mut splices = Vec::new();
        let mut lost = BTreeSet::new();
        for part in parts {
            splices.push(Splice::new(range_to_take_out(part), ""));
            lost.extend(self.names_given_by(part));
        }
        Some(TrimmedSource {
            source: self.edited(&splices),
            lost,
        })
    }

    fn parts_that_need(&self, absent: &AbsentNames, scope: TestLines) -> Vec<Node<'_>> {
        let is_test_line = self.test_mask();
        let mut parts: Vec<Node> = Vec::new();
        for token in self.root().descendants() {
            if !self.needs_absent_name(token, absent) {
                continue;
            }
            let is_production = scope == TestLines::Inline && !is_test_line[token.lines().start];
            let Some(statement) = statement_to_take_out(token) else {
                continue;
            };
            // The items of one import share their commas, so they go one at a time.
            let is_edited_already = parts
                .last()
                .is_some_and(|last| statement.holds(*last) || last.holds(statement));
            if !is_production && !is_edited_already {
                parts.push(listed_import(token).unwrap_or(statement));
            }
        }
        with_emptied_containers(parts)
    }

    fn needs_absent_name(&self, token: Node, absent: &AbsentNames) -> bool {
        let uses_name = matches!(
            self.dialect.mention(token),
            Some(Mention::Reads | Mention::Refers | Mention::Imports)
        );
        if !uses_name || (self.dialect.binds_late() && token.function().is_some()) {
            return false;
        }
        let is_in_old_text = |statement: Node| {
            let text = &self.text()[statement.attributed_range()];
            let mut starts = bstr::ByteSlice::find_iter(absent.old_text, text);
            starts.any(|start| ends_a_line(absent.old_text, start + text.len()))
        };
        let name = token.text();
        absent.lost.contains(&*name)
            || (absent.new.contains(&*name)
                && !statement_to_take_out(token).is_some_and(is_in_old_text))
    }

    /// A test is left out: nothing uses one, and it may share its name with what it tests.
    fn names_given_by(&self, part: Node) -> Vec<String> {
        let mut names = Vec::new();
        for token in part.descendants() {
            let gives_name = matches!(
                self.dialect.mention(token),
                Some(Mention::Declares | Mention::Imports)
            );
            let names_test = token.parent().is_some_and(|holder| {
                holder.is(NodeRole::Function) && self.dialect.is_test(holder)
            });
            if gives_name && !names_test && is_named_directly_by(part, token) {
                names.push(token.text().into_owned());
            }
        }
        names
    }
}

fn ends_a_line(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(u8::is_ascii_whitespace)
}

/// Whether the token lies in no body within `part`. What a body declares is known only through it.
fn is_named_directly_by(part: Node, token: Node) -> bool {
    let mut below_part = token.upwards().take_while(|node| *node != part);
    !below_part.any(|node| node.field() == "body")
}

/// Returns the statement of the file, or of a class or module in it, that this token belongs to.
fn statement_to_take_out(token: Node<'_>) -> Option<Node<'_>> {
    let is_member = |node: &Node| {
        let is_at_top = node.parent().is_some_and(Node::is_root);
        let is_in_container = node
            .ancestors()
            .nth(1)
            .is_some_and(|holder| holder.is(NodeRole::Container));
        node.is_statement() && node.function().is_none() && (is_at_top || is_in_container)
    };
    let statement = token.upwards().find(is_member)?;
    // An attribute goes with what it applies to.
    std::iter::once(statement)
        .chain(statement.later())
        .find(|node| node.is_statement() && !node.is(NodeRole::Attribute))
}

/// Returns the item that holds this token, if that is one of several which an import lists.
fn listed_import(token: Node<'_>) -> Option<Node<'_>> {
    let import = token.ancestors().find(|node| node.is(NodeRole::Import))?;
    let mut within_import = token.upwards().take_while(|node| *node != import);
    within_import.find(|item| comma_to_neighbour(*item).is_some())
}

/// Returns the comma between this item of a list and another.
fn comma_to_neighbour(item: Node<'_>) -> Option<Node<'_>> {
    let is_comma = |node: &Node| node.bytes() == b",";
    let after = item.next().filter(is_comma);
    if after.and_then(Node::next).is_some_and(Node::is_named) {
        return after;
    }
    item.previous().filter(is_comma)
}

fn range_to_take_out(part: Node) -> Range<usize> {
    let range = part.attributed_range();
    match comma_to_neighbour(part) {
        Some(comma) => range.start.min(comma.range().start)..range.end.max(comma.range().end),
        None => range,
    }
}

/// A body may not be left empty, so a container that would lose all its members goes whole.
fn with_emptied_containers<'a>(mut parts: Vec<Node<'a>>) -> Vec<Node<'a>> {
    loop {
        let is_emptied = |body: &Node| {
            let mut members = body.named_children();
            !body.is_root()
                && body.is(NodeRole::List)
                && members.all(|member| parts.contains(&member))
        };
        let emptied = parts
            .iter()
            .filter_map(|part| part.parent())
            .find(is_emptied);
        let Some(container) = emptied.and_then(statement_to_take_out) else {
            return parts;
        };
        parts.retain(|part| !container.holds(*part));
        parts.push(container);
    }
}
