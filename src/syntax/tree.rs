//! A parsed file. Its nodes are copied into a flat list, so that threads can share them and nothing
//! has to recurse.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

use super::conventions::Conventions;
use super::grammar::{Grammar, RolesById};
use super::lines::Lines;
use super::project_rules::ProjectRules;
use super::role::RoleSet;

/// A node in the flat list, which is in the order of a walk from the root.
#[derive(Default)]
pub(super) struct StoredNode {
    pub kind: u16,
    pub field: u16,
    pub roles: RoleSet,
    pub is_named: bool,
    pub start_byte: u32,
    pub end_byte: u32,
    pub parent: u32,
    /// The root, at 0, is no node's sibling.
    pub previous_sibling: Option<NonZeroU32>,
    /// The node's descendants follow it in the list, up to this index.
    pub descendants_end: u32,
}

/// The text of a file, and its nodes.
pub struct SyntaxTree {
    pub lines: Lines,
    /// Whether the grammar understood all of the file.
    pub parsed_cleanly: bool,
    /// Whether the annotations of signatures go unevaluated.
    pub lazy_annotations: bool,
    pub rules: ProjectRules,
    pub(super) grammar: Option<&'static Grammar>,
    pub(super) nodes: Vec<StoredNode>,
    remembered: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl SyntaxTree {
    /// Makes the tree of a file that no grammar reads, which has only an empty root.
    pub(super) fn without_grammar(text: Vec<u8>) -> Self {
        let root = StoredNode {
            is_named: true,
            descendants_end: 1,
            ..StoredNode::default()
        };
        Self {
            lines: Lines::new(text),
            parsed_cleanly: false,
            lazy_annotations: false,
            rules: ProjectRules::default(),
            grammar: None,
            nodes: vec![root],
            remembered: Mutex::default(),
        }
    }

    /// The grammar reads `readable` in the place of `text`, so their offsets must agree.
    pub(super) fn parse(grammar: &'static Grammar, text: Vec<u8>, readable: &[u8]) -> Self {
        let parsed = grammar.parse(readable);
        let roles = grammar.roles_in(&parsed, readable);
        Self {
            lines: Lines::new(text),
            parsed_cleanly: !parsed.root_node().has_error(),
            lazy_annotations: false,
            rules: ProjectRules::default(),
            grammar: Some(grammar),
            nodes: flatten(&parsed, &roles),
            remembered: Mutex::default(),
        }
    }

    pub fn has_grammar(&self) -> bool {
        self.grammar.is_some()
    }

    pub fn text(&self) -> &[u8] {
        self.lines.text()
    }

    /// Returns what `make` gives, and calls it only if no value of that type is known yet. A dialect
    /// that is asked about each node keeps its facts about the whole file here.
    pub fn remember<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let known = self.remembered.lock().get(&TypeId::of::<T>()).cloned();
        if let Some(Ok(known)) = known.map(Arc::downcast) {
            return known;
        }
        // The lock is not held meanwhile, since `make` may ask for other facts.
        let made = Arc::new(make());
        self.remembered
            .lock()
            .insert(TypeId::of::<T>(), made.clone());
        made
    }

    pub(super) fn conventions(&self) -> &'static Conventions {
        static NONE: LazyLock<Conventions> = LazyLock::new(Conventions::default);
        match self.grammar {
            Some(grammar) => &grammar.conventions,
            None => &NONE,
        }
    }
}

fn flatten(tree: &tree_sitter::Tree, roles: &RolesById) -> Vec<StoredNode> {
    let mut nodes: Vec<StoredNode> = Vec::with_capacity(tree.root_node().descendant_count());
    let mut cursor = tree.walk();
    let mut parent = 0;
    let mut previous_sibling = None;
    loop {
        let node = cursor.node();
        let mut current = nodes.len();
        nodes.push(StoredNode {
            kind: node.kind_id(),
            field: cursor.field_id().map_or(0, Into::into),
            roles: roles.get(&node.id()).copied().unwrap_or_default(),
            is_named: node.is_named(),
            start_byte: node.start_byte() as u32,
            end_byte: node.end_byte() as u32,
            parent,
            previous_sibling,
            descendants_end: 0,
        });
        if cursor.goto_first_child() {
            parent = current as u32;
            previous_sibling = None;
            continue;
        }

        // This node is finished, and so is each ancestor whose last descendant it is.
        loop {
            nodes[current].descendants_end = nodes.len() as u32;
            if cursor.goto_next_sibling() {
                break;
            }
            if !cursor.goto_parent() {
                return nodes;
            }
            current = nodes[current].parent as usize;
        }
        parent = nodes[current].parent;
        previous_sibling = NonZeroU32::new(current as u32);
    }
}
