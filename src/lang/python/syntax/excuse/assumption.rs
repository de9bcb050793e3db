//! Lists what must hold in other files for an edit of one file to be as harmless as it looks.

use std::collections::{BTreeSet, HashMap};

use super::logging::{is_log_statement, receiver};
use super::type_use::DefinedType;
use super::unused_import::{ModuleName, UnusedImport, listed_imports, spellings_in_use};
use crate::syntax::{Node, NodeRole, SyntaxTree};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    /// What is imported from here is a logging library's logger.
    IsLogger(ModuleName),
    /// No other file reads this type at run time.
    IsUnread(DefinedType),
    /// This import does nothing but bind a name.
    HasNoEffect(UnusedImport),
}

/// One file as the commit has it, as a mutant has it, and as the parent had it.
pub struct FileVersions<'a> {
    pub commit: &'a SyntaxTree,
    pub edited: &'a SyntaxTree,
    pub parent: &'a SyntaxTree,
}

impl FileVersions<'_> {
    /// Returns what is assumed of the code that only one of the commit and the mutant has.
    pub fn assumptions(&self) -> BTreeSet<Assumption> {
        let mut assumptions = BTreeSet::new();
        for (one, other) in [(self.commit, self.edited), (self.edited, self.commit)] {
            assumptions.extend(self.about_imports(one, other));
            assumptions.extend(about_statements(one, other));
        }
        assumptions
    }

    fn about_imports(&self, one: &SyntaxTree, other: &SyntaxTree) -> Vec<Assumption> {
        let others = listed_imports(other);
        // An import that comes or goes with its uses was not there for its effect.
        let mut in_use = spellings_in_use(self.commit);
        in_use.extend(spellings_in_use(self.parent));

        let mut assumptions = Vec::new();
        for import in listed_imports(one) {
            let is_in_both = others.iter().any(|other| other.path == import.path);
            if is_in_both || in_use.contains(import.spelling.as_bytes()) {
                continue;
            }
            let holder = import.path.holder();
            let mut unused = UnusedImport::new(&import);
            unused.is_holder_loaded = others.iter().any(|other| other.path.holder() == holder);
            assumptions.push(Assumption::HasNoEffect(unused));
        }
        assumptions
    }
}

fn about_statements(one: &SyntaxTree, other: &SyntaxTree) -> Vec<Assumption> {
    let mut unmatched: HashMap<&[u8], usize> = HashMap::new();
    for statement in statements(other) {
        *unmatched.entry(statement.bytes()).or_default() += 1;
    }
    let mut changed = Vec::new();
    for statement in statements(one) {
        match unmatched.get_mut(statement.bytes()) {
            Some(count) if *count > 0 => *count -= 1,
            _ => changed.push(statement),
        }
    }

    let mut assumptions = Vec::new();
    for statement in changed {
        assumptions.extend(DefinedType::by(statement).map(Assumption::IsUnread));
        // A changed `if` is hidden only because of the log calls in it.
        if !statement.is(NodeRole::Definition) {
            let loggers = statement.descendants().filter_map(imported_logger);
            assumptions.extend(loggers.map(Assumption::IsLogger));
        }
    }
    assumptions
}

fn statements(tree: &SyntaxTree) -> impl Iterator<Item = Node<'_>> {
    tree.root().descendants().filter(|node| node.is_statement())
}

/// Returns where the logger of this statement is imported from, if it is a log call.
fn imported_logger(statement: Node) -> Option<ModuleName> {
    if !is_log_statement(statement) {
        return None;
    }
    let logger = receiver(statement.only_child()?)?.text();
    for import in listed_imports(statement.tree) {
        let mut path = import.path;
        if logger == import.spelling {
            return Some(path);
        }
        if let Some(member) = logger.strip_prefix(&format!("{}.", import.spelling)) {
            path.parts.push(member.to_owned());
            return Some(path);
        }
    }
    None
}
