//! A language's parser, with the query and the conventions that come with it.

use std::collections::HashMap;

use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

use super::conventions::Conventions;
use super::name_list::load_lists;
use super::role::{NodeRole, RoleSet};

/// The roles of each node that has any, by tree-sitter's id for the node.
pub(super) type RolesById = HashMap<usize, RoleSet>;

/// All that can be said of a language's syntax as data. Making one is slow, so make it once.
pub struct Grammar {
    language: tree_sitter::Language,
    query: Query,
    /// The role that each capture of the query gives.
    capture_roles: Vec<NodeRole>,
    kinds: Vec<String>,
    fields: Vec<String>,
    pub(super) conventions: Conventions,
}

impl Grammar {
    /// Takes the texts of a language's `roles.scm` and `conventions.toml`.
    pub fn new(language: tree_sitter::Language, roles: &str, conventions: &str) -> Self {
        let query = Query::new(&language, roles).expect("the bundled queries compile");
        let conventions: Conventions = load_lists(conventions);
        let capture_roles = query
            .capture_names()
            .iter()
            .map(|name| NodeRole::of_capture(name).expect("each bundled capture names a role"))
            .collect();
        let kinds = (0..language.node_kind_count())
            .map(|id| language.node_kind_for_id(id as u16).unwrap_or_default())
            .map(str::to_owned)
            .collect();
        // Fields are counted from 1, and 0 stands for no field.
        let fields = (0..=language.field_count())
            .map(|id| language.field_name_for_id(id as u16).unwrap_or_default())
            .map(|name| {
                conventions
                    .field_names
                    .get(name)
                    .map_or(name, String::as_str)
            })
            .map(str::to_owned)
            .collect();
        Self {
            language,
            query,
            capture_roles,
            kinds,
            fields,
            conventions,
        }
    }

    pub(super) fn kind(&self, id: u16) -> &str {
        // The id of tree-sitter's own kind for errors lies past those of the grammar.
        self.kinds
            .get(usize::from(id))
            .map_or("ERROR", String::as_str)
    }

    pub(super) fn field(&self, id: u16) -> &str {
        self.fields.get(usize::from(id)).map_or("", String::as_str)
    }

    pub(super) fn parse(&self, text: &[u8]) -> tree_sitter::Tree {
        let mut parser = Parser::new();
        parser
            .set_language(&self.language)
            .expect("the bundled grammars fit the bundled tree-sitter");
        parser
            .parse(text, None)
            .expect("a parser with a language and no time limit gives a tree")
    }

    /// Runs the query over the tree that was parsed from `text`.
    pub(super) fn roles_in(&self, tree: &tree_sitter::Tree, text: &[u8]) -> RolesById {
        let mut roles = RolesById::new();
        let mut cursor = QueryCursor::new();
        let mut matches = cursor.matches(&self.query, tree.root_node(), text);
        while let Some(found) = matches.next() {
            for capture in found.captures() {
                let role = self.capture_roles[capture.index as usize];
                roles.entry(capture.node.id()).or_default().insert(role);
            }
        }
        roles
    }
}
