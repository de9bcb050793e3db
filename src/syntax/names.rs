//! The names that some lines declare, bind, import and use.

use std::collections::BTreeSet;

use super::lines::LineRange;
use super::mention::{Import, Mention};
use super::node::Node;
use super::role::NodeRole;
use super::source::Source;

/// Where a name can be seen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameScope {
    /// In the outermost function around it, which has this name.
    Function(String),
    File,
    Everywhere,
}

/// What some lines do with names.
#[derive(Debug, Default)]
pub struct Names {
    /// Any change to the lines may redefine these.
    pub declared: BTreeSet<String>,
    /// Only the coming and going of these matters to other lines.
    pub bound: BTreeSet<(String, NameScope)>,
    pub used: BTreeSet<(String, NameScope)>,
}

impl Names {
    fn add(&mut self, mention: Mention, name: String, scope: NameScope) {
        match mention {
            Mention::Declares => {
                self.declared.insert(name);
            }
            Mention::Sets => {
                self.bound.insert((name, NameScope::Everywhere));
            }
            Mention::Local => {
                self.bound.insert((name, scope));
            }
            Mention::Imports => {
                self.used.insert((name.clone(), NameScope::Everywhere));
                self.bound.insert((name, scope));
            }
            Mention::Reads | Mention::Refers => {
                self.used.insert((name, scope));
            }
        }
    }
}

impl Source {
    pub fn names(&self, lines: &LineRange) -> Names {
        let mut names = Names::default();
        for token in self.tokens_on(lines) {
            names.declared.extend(self.names_redefined_by(token));
            for name in placeholder_names(token) {
                names.used.insert((name, self.scope_of(token)));
            }
            if let Some(mention) = self.dialect.mention(token) {
                names.add(
                    mention,
                    self.dialect.name_in(token).into_owned(),
                    self.scope_of(token),
                );
            }
        }
        names
    }

    fn scope_of(&self, token: Node) -> NameScope {
        match self.outermost_function_around(token) {
            Some(function) => NameScope::Function(function.name),
            None => NameScope::File,
        }
    }

    /// Returns the names by which other code knows what a change to this token redefines.
    fn names_redefined_by(&self, token: Node) -> Vec<String> {
        let Some(redefined) = redefined_by(token) else {
            return Vec::new();
        };
        let mut path = self.qualified_path(redefined);
        let constructors = &self.conventions().constructors;
        let is_constructor = path.last().is_some_and(|name| constructors.contains(name));
        // A constructor is also called by the name of its class.
        let count = if is_constructor { 2 } else { 1 };
        path.split_off(path.len().saturating_sub(count))
    }

    /// Returns the names that these lines bind or look up as variables.
    pub fn variables(&self, lines: &LineRange) -> BTreeSet<String> {
        let is_variable = |token: &Node| match self.dialect.mention(*token) {
            Some(Mention::Declares | Mention::Local | Mention::Imports | Mention::Reads) => true,
            Some(Mention::Refers | Mention::Sets) | None => false,
        };
        self.tokens_on(lines)
            .filter(is_variable)
            .map(|token| token.text().into_owned())
            .collect()
    }

    /// Returns the names that running code looks up, outside of imports.
    pub fn names_read(&self) -> BTreeSet<String> {
        self.names_mentioned(self.root(), Mention::Reads)
    }

    /// Returns the names that the tokens in `top` mention in this way.
    pub(super) fn names_mentioned(&self, top: Node, mention: Mention) -> BTreeSet<String> {
        top.descendants()
            .filter(|token| self.dialect.mention(*token) == Some(mention))
            .map(|token| token.text().into_owned())
            .collect()
    }

    /// Returns the names that the file uses and nowhere binds. Where a compiler would refuse them,
    /// some may be left out.
    pub fn unbound_names(&self) -> BTreeSet<String> {
        self.dialect.unbound(self)
    }

    /// Returns what the imports on these lines bind.
    pub fn imports(&self, lines: &LineRange) -> Vec<Import> {
        self.nodes_on(lines)
            .filter(|node| node.is(NodeRole::Import))
            .flat_map(|statement| self.dialect.imports(statement))
            .collect()
    }

    /// Whether what has this origin is known by its last name without any import.
    pub fn is_in_prelude(&self, origin: &[String]) -> bool {
        let [top_module, .., name] = origin else {
            return false;
        };
        self.conventions().prelude.contains(top_module, name)
    }

    /// Counts how many times the file declares this name.
    pub fn declarations_of(&self, name: &str) -> usize {
        self.root()
            .descendants()
            .filter(|token| token.is_leaf() && token.bytes() == name.as_bytes())
            .filter(|token| self.dialect.mention(*token) == Some(Mention::Declares))
            .count()
    }
}

/// Returns the names that this token would use if it were a format string.
fn placeholder_names(token: Node) -> Vec<String> {
    let Some(opener) = token.tree.conventions().placeholder_opener else {
        return Vec::new();
    };
    let text = token.text();
    text.split(opener).skip(1).map(leading_word).collect()
}

fn leading_word(text: &str) -> String {
    text.chars()
        .take_while(|letter| letter.is_alphanumeric() || *letter == '_')
        .collect()
}

/// Returns the function or declaration whose signature, fields or attributes hold this token.
fn redefined_by(token: Node<'_>) -> Option<Node<'_>> {
    for node in token.upwards() {
        if is_body_of_function_or_container(node) {
            return None;
        }
        if node.is(NodeRole::Attribute) {
            let attributed = node.later().find(|next| next.child("name").is_some());
            if attributed.is_some() {
                return attributed;
            }
        } else if node.is(NodeRole::Declaration) || node.is(NodeRole::Function) {
            return Some(node);
        }
    }
    None
}

fn is_body_of_function_or_container(node: Node) -> bool {
    node.field() == "body"
        && node
            .parent()
            .is_some_and(|holder| holder.is(NodeRole::Function) || holder.is(NodeRole::Container))
}
