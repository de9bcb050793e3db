//! Makes pieces of the code that is new.

use std::ops::Range;

use super::attributes::{addition, attributes};
use super::cutter::{Cutter, DraftPiece};
use super::item::Item;
use super::moves::Statements;
use super::piece::PieceKind;
use crate::syntax::{Node, NodeRole, Normalization};

const NESTING_ROLES: [NodeRole; 3] = [NodeRole::Block, NodeRole::Arm, NodeRole::BareBranch];

impl<'a> Cutter<'a> {
    pub fn cut_added(&mut self) {
        let old_items = self.removed.iter().map(|old| old.item);
        let mut old_statements = Statements::within(old_items.chain(self.replaced.clone()));
        for top in self.added.clone() {
            let first_draft = self.drafts.len();
            let mut new_functions = Vec::new();
            let mut waiting = vec![top];
            while let Some(item) = waiting.pop() {
                let is_old = self.compared.contains(&item.id())
                    || (!item.is(NodeRole::List) && old_statements.take_source_of(item));
                if is_old {
                    continue;
                }
                new_functions.extend(functions_defined_by(item));
                let function = item.node.function();
                let is_in_new_function = function.is_some_and(|one| new_functions.contains(&one));
                let inner = self.add_item(item, is_in_new_function);
                // The members of such a container were listed as added, in case they had moved.
                if !(item.node == top.node && item.is(NodeRole::Container) && function.is_none()) {
                    waiting.extend(inner.into_iter().rev());
                }
            }

            for draft in &mut self.drafts[first_draft..] {
                let node = top.version.source.node(draft.piece.node);
                draft.piece.is_in_new_function = new_functions.iter().any(|one| one.holds(node));
            }
        }
    }

    /// Makes the pieces that are this item's own, and returns the items inside it.
    fn add_item(&mut self, item: Item<'a>, is_in_new_function: bool) -> Vec<Item<'a>> {
        if item.is(NodeRole::List) {
            return self.add_list(item);
        }
        for attribute in attributes(item) {
            if attribute.acts() {
                self.drafts.push(addition(attribute));
            }
        }
        if item.is(NodeRole::Container) {
            return item.outermost(&[NodeRole::List]);
        }
        if !item.acts() {
            return Vec::new();
        }

        if item.is(NodeRole::BareBranch) {
            self.drafts.push(branch(item));
        }

        let mut inner = item.outermost(&[&NESTING_ROLES[..], &[NodeRole::Container]].concat());
        // A statement such as `export class A { … }` stands for its container.
        let holds_container = inner.iter().any(|one| one.is(NodeRole::Container));
        let is_statement = item.node.is_statement() || item.is(NodeRole::BareBranch);
        if item.is(NodeRole::Function) {
            for entry in item.outermost(&[NodeRole::OptionalParameter, NodeRole::Block]) {
                if entry.is(NodeRole::OptionalParameter) {
                    self.add_parameter(entry);
                }
            }
        } else if is_statement && !holds_container && !holds_statements(item) {
            // Removing a statement that holds others would show no more than removing those does.
            for one in constants_in(item).unwrap_or(vec![item]) {
                self.add_statement(one, is_in_new_function);
            }
            inner.clear();
        }
        if is_statement {
            self.add_below_statement(item, item.node.code_range());
            self.drafts.extend(bare_bodies(item).map(branch));
        }
        inner
    }

    fn add_list(&mut self, list: Item<'a>) -> Vec<Item<'a>> {
        if list.is_body_of_a_stub() {
            return Vec::new();
        }
        if list.is(NodeRole::Branch) && list.acts() {
            self.drafts.push(branch(list));
        }
        list.items()
    }

    fn add_statement(&mut self, statement: Item, is_in_new_function: bool) {
        let dialect = statement.version.dialect;
        let kind = if is_in_new_function && dialect.is_result(statement.node) {
            PieceKind::Result
        } else {
            PieceKind::Added
        };
        let removals = dialect.removals(statement.node);
        self.drafts
            .push(DraftPiece::of(kind, statement).undone_by_any(removals));
    }

    pub fn add_parameter(&mut self, parameter: Item) {
        self.drafts
            .push(DraftPiece::of(PieceKind::Parameter, parameter));
    }

    /// Makes pieces of the error exits and parts that lie in these new bytes of a statement, outside
    /// its blocks.
    pub fn add_below_statement(&mut self, statement: Item, bytes: Range<usize>) {
        let dialect = statement.version.dialect;
        for node in statement.node.descendants() {
            let is_error_exit = dialect.is_error_exit(node);
            let is_part = self.cuts_below_statements && dialect.is_part(node);
            let range = node.code_range();
            if !(is_error_exit || is_part) || is_in_a_block_of(statement, node) {
                continue;
            }
            let ends_in_them = bytes.start < range.end && range.end <= bytes.end;
            if is_error_exit && ends_in_them {
                let sign = range.end - 1..range.end;
                let draft = DraftPiece::at(PieceKind::ErrorExit, statement.at(node), sign);
                self.drafts
                    .push(draft.hidden_by(statement.version.first_hiding(range.clone())));
            }
            if is_part && ends_in_them && bytes.start <= range.start && node != statement.node {
                let draft = DraftPiece::of(PieceKind::Part, statement.at(node));
                self.drafts
                    .push(draft.undone_by_any(dialect.removals(node)));
            }
        }
    }
}

fn is_in_a_block_of(statement: Item, node: Node) -> bool {
    let mut holders = node.ancestors().take_while(|&one| one != statement.node);
    node != statement.node && holders.any(|one| NESTING_ROLES.iter().any(|&role| one.is(role)))
}

/// Returns the bodies of one expression that a statement holds outside its blocks.
pub fn bare_bodies(statement: Item<'_>) -> impl Iterator<Item = Item<'_>> {
    let nodes = statement.node.descendants();
    nodes
        .filter(move |&node| node.is(NodeRole::BareBody) && !is_in_a_block_of(statement, node))
        .map(move |node| statement.at(node))
}

fn holds_statements(item: Item) -> bool {
    let bare = item.outermost(&[NodeRole::BareBranch]);
    item.inner_statements().chain(bare).any(Item::acts)
}

/// Returns the function that this item is, or those that it holds outside its blocks, as
/// `export const f = () => {}` does. The members of a container are items of their own.
fn functions_defined_by(item: Item<'_>) -> Vec<Node<'_>> {
    if item.is(NodeRole::Function) {
        return vec![item.node];
    }
    if item.is(NodeRole::Container) || item.is(NodeRole::List) {
        return Vec::new();
    }
    let held = item.outermost(&[NodeRole::Function, NodeRole::Block]);
    let functions = held.into_iter().filter(|one| one.is(NodeRole::Function));
    functions.map(|function| function.node).collect()
}

/// Returns the constants of a statement that declares several side by side, outside any function.
fn constants_in(statement: Item) -> Option<Vec<Item>> {
    let declarations = [statement.node]
        .into_iter()
        .chain(statement.node.children());
    let declarations =
        declarations.filter(|node| node.is_statement() || node.field() == "declaration");
    let entries = declarations
        .flat_map(Node::children)
        .filter(|node| node.is(NodeRole::Entry));
    let constants: Vec<Item> = entries.map(|node| statement.at(node)).collect();
    (constants.len() > 1 && statement.node.function().is_none()).then_some(constants)
}

/// A branch is its block with the head that leads into it.
pub fn branch(block: Item) -> DraftPiece {
    let body = block.node.code_range();
    let start = block.node.parent().unwrap_or(block.node).range().start;
    let version = block.version;
    // A branch that only says that it cannot be reached is routine, whatever its head is.
    let routine = version.first_hiding(body.clone());
    let routine = routine.filter(|&first| first == Normalization::Routine);
    DraftPiece::at(PieceKind::Branch, block, start..body.end)
        .hidden_by(version.first_hiding(start..body.end).or(routine))
}
