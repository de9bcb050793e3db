//! How Python is cut into pieces, and how each is tried. `grammars/pieces.toml` has the lists.

mod near_miss;
mod part;
mod probe;
mod statement;
mod value;

use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::{NameList, Node, PieceDialect, Probe, Splice, load_lists};

static LISTS: LazyLock<PythonPieceNames> =
    LazyLock::new(|| load_lists(include_str!("../../grammars/pieces.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PythonPieceNames {
    idle_statements: NameList,
    structural_decorators: NameList,
    context_managers: NameList,
    plain_bases: NameList,
    displays: NameList,
    made_of_values: NameList,
    no_values: NameList,
    message_words: NameList,
    message_callees: NameList,
    collection_makers: NameList,
    idle_targets: NameList,
    enum_bases: NameList,
    near_misses: Vec<NearMissPatterns>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NearMissPatterns {
    types: NameList,
    varied: Vec<String>,
    emptied: Option<String>,
}

pub struct PythonPieces;

impl PieceDialect for PythonPieces {
    fn acts(&self, node: Node) -> bool {
        statement::acts(node)
    }

    fn is_result(&self, statement: Node) -> bool {
        statement::is_result(statement)
    }

    fn is_part(&self, node: Node) -> bool {
        part::is_part(node)
    }

    fn is_used_unnamed(&self, definition: Node) -> bool {
        statement::is_used_unnamed(definition)
    }

    fn bases(&self, class: Node) -> Vec<String> {
        statement::bases(class)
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

    fn near_misses(&self, value: Node, types: &[String]) -> Vec<Splice> {
        near_miss::near_misses(value, types)
    }

    fn last_resorts(&self, value: Node, types: &[String]) -> Vec<Splice> {
        // `return close()` is there for the call, and gives nothing to check.
        if types == ["NoneType"] {
            return Vec::new();
        }
        vec![near_miss::other_object(value)]
    }

    fn ignoring(&self, parameter: Node) -> Option<Splice> {
        near_miss::ignoring(parameter)
    }

    fn probe(&self, node: Node, probe: Probe) -> Option<Vec<Splice>> {
        probe::before(node, probe).map(|splice| vec![splice])
    }

    fn type_probe(&self, value: Node, mark: &str) -> Option<Vec<Splice>> {
        Some(probe::around_value(value, mark))
    }
}
