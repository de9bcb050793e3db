//! How Rust is cut into pieces, and how each is tried. `grammars/pieces.toml` has the lists.

mod near_miss;
mod part;
mod probe;
mod statement;
mod value;
mod value_type;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::{NameList, Node, PieceDialect, Probe, Splice, load_lists};

static LISTS: LazyLock<RustPieceNames> =
    LazyLock::new(|| load_lists(include_str!("../../grammars/pieces.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RustPieceNames {
    items_with_values: NameList,
    declarations: NameList,
    empty_results: NameList,
    stub_macros: NameList,
    writing_macros: NameList,
    made_of_values: NameList,
    value_holders: NameList,
    guessable: NameList,
    atoms: NameList,
    boolean_operators: NameList,
    message_callees: NameList,
    wrappers: NameList,
    result_types: BTreeMap<String, String>,
}

pub struct RustPieces;

impl PieceDialect for RustPieces {
    fn acts(&self, node: Node) -> bool {
        statement::acts(node)
    }

    fn only_declares(&self, item: Node) -> bool {
        statement::only_declares(item)
    }

    fn is_result(&self, statement: Node) -> bool {
        let values = value::values_of(statement);
        values.into_iter().any(value::is_returned)
    }

    fn is_error_exit(&self, node: Node) -> bool {
        probe::error_exit(node).is_some()
    }

    fn is_part(&self, node: Node) -> bool {
        part::is_part(node)
    }

    fn is_used_unnamed(&self, definition: Node) -> bool {
        statement::implements_a_trait(definition)
    }

    fn is_in_a_message(&self, token: Node) -> bool {
        value::is_in_a_message(token)
    }

    fn removals(&self, node: Node) -> Vec<Splice> {
        if node.is_statement() {
            statement::removals(node)
        } else {
            Vec::from_iter(part::removal(node))
        }
    }

    fn values_of<'a>(&self, node: Node<'a>) -> Vec<Node<'a>> {
        value::values_of(node)
    }

    fn inner_values<'a>(&self, value: Node<'a>) -> Vec<Node<'a>> {
        value::inner_values(value)
    }

    fn near_misses(&self, value: Node, _types: &[String]) -> Vec<Splice> {
        near_miss::near_misses(value)
    }

    fn last_resorts(&self, value: Node, _types: &[String]) -> Vec<Splice> {
        near_miss::other_results(value)
    }

    fn probe(&self, node: Node, probe: Probe) -> Option<Vec<Splice>> {
        probe::at(node, probe)
    }

    fn error_probe(&self, error_exit: Node, probe: Probe) -> Option<Vec<Splice>> {
        probe::at_error_exit(error_exit, probe)
    }
}
