//! Finds the imports that a file does not use.

use std::collections::HashSet;

use super::lists::{EXCUSES, holds_any};
use crate::lang::python::syntax::annotation::is_type_checking_block;
use crate::lang::python::syntax::usage::{Usage, usage};
use crate::syntax::{Node, NodeRole, SyntaxTree};

/// A module, or a name in one, as an import spells it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModuleName {
    /// This is the number of dots before it, which is 0 unless the import is relative.
    pub level: usize,
    pub parts: Vec<String>,
}

impl ModuleName {
    /// Returns the module that holds this module or name.
    pub fn holder(&self) -> Self {
        let mut holder = self.clone();
        holder.parts.pop();
        holder
    }
}

/// One of the things that an import statement lists.
pub struct ListedImport<'a> {
    pub statement: Node<'a>,
    pub path: ModuleName,
    /// The file uses it by this name, which is `a.b` after `import a.b`.
    pub spelling: String,
}

/// Returns all that a file imports when it runs.
pub fn listed_imports(tree: &SyntaxTree) -> Vec<ListedImport<'_>> {
    let mut imports = Vec::new();
    for statement in tree.root().descendants() {
        if !statement.is(NodeRole::Import) || statement.ancestors().any(is_type_checking_block) {
            continue;
        }
        let module = statement.child_text("module_name");
        let level = module.len() - module.trim_start_matches('.').len();
        for listed in statement.named_children() {
            if listed.field() != "name" && listed.kind() != "wildcard_import" {
                continue;
            }
            let name = listed.child("name").unwrap_or(listed).text();
            let parts = module.split('.').chain(name.split('.'));
            let parts = parts.filter(|part| !part.is_empty()).map(str::to_owned);
            imports.push(ListedImport {
                statement,
                path: ModuleName {
                    level,
                    parts: parts.collect(),
                },
                spelling: listed.child("alias").unwrap_or(listed).text().into_owned(),
            });
        }
    }
    imports
}

/// Returns the names, dotted ones too, that a file looks up or quotes, as `__all__` does.
pub fn spellings_in_use(tree: &SyntaxTree) -> HashSet<&[u8]> {
    let is_use = |node: &Node| match node.kind() {
        "identifier" => usage(*node) == Usage::Reads,
        kind => matches!(kind, "attribute" | "string_content"),
    };
    let uses = tree.root().descendants().filter(is_use);
    uses.map(Node::bytes).collect()
}

/// Returns the imports whose names this file never uses.
pub fn unused_imports(tree: &SyntaxTree) -> Vec<UnusedImport> {
    let in_use = spellings_in_use(tree);
    let mut imports = listed_imports(tree);
    imports.retain(|import| !in_use.contains(import.spelling.as_bytes()));
    imports.iter().map(UnusedImport::new).collect()
}

/// An import whose name the file never uses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnusedImport {
    pub path: ModuleName,
    /// Whether a comment says that it is meant to be unused.
    pub(super) is_marked: bool,
    /// Whether it is `import a`, which surely names a module.
    is_plain: bool,
    /// Whether the file takes other names from the same module anyway.
    pub(super) is_holder_loaded: bool,
}

impl UnusedImport {
    pub(super) fn new(import: &ListedImport) -> Self {
        let tree = import.statement.tree;
        let lines = &tree.text()[tree.lines.bytes_of(&import.statement.lines())];
        Self {
            path: import.path.clone(),
            is_marked: holds_any(
                &String::from_utf8_lossy(lines),
                &EXCUSES.unused_import_marks,
            ),
            is_plain: import.statement.kind() == "import_statement",
            is_holder_loaded: false,
        }
    }

    /// Whether it is there for its effect, given that the module is not the project's own.
    pub fn seems_to_have_effect(&self) -> bool {
        let is_known = EXCUSES
            .modules_with_effects
            .contains(&self.path.parts.join("."));
        self.is_plain && (self.is_marked || is_known)
    }

    /// Whether it may be there for the effect of the module that it takes a name from. Most such
    /// names are only handed on, or were forgotten.
    pub fn may_be_for_its_holder(&self) -> bool {
        let is_glob = self.path.parts.last().is_some_and(|name| name == "*");
        !self.is_holder_loaded && (self.is_marked || is_glob)
    }
}
