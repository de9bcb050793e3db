//! The names that some lines define, import and use.

use std::collections::BTreeSet;

use super::node::{Node, NodeRole};
use super::shape::hash;
use super::{LineRange, Normalization, Shape, Source};

/// Where a name can be seen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameScope {
    /// In the outermost function around it.
    Function(String),
    File,
    Everywhere,
}

pub enum Mention {
    /// A function, type, field or constant.
    Declares,
    /// A member that is given a value.
    Sets,
    Local,
    Imports,
    /// Looks a name up where it stands.
    Reads,
    /// Names a member of something else, or is read only by a type checker.
    Refers,
}

#[derive(Debug, Default)]
pub struct Names {
    /// Any change to the lines of these may redefine them.
    pub declared: BTreeSet<String>,
    /// Only their coming and going matters to other lines.
    pub bound: BTreeSet<(String, NameScope)>,
    pub used: BTreeSet<(String, NameScope)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    /// `*` for all of a module's names.
    pub name: String,
    /// The path that it comes from, with `.` first if that is relative.
    pub origin: Vec<String>,
}

/// A function, class or item, with all that it holds.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The containers that hold it, then its own name.
    pub path: Vec<String>,
    pub lines: LineRange,
    pub fingerprint: u64,
    /// The names that it looks up outside itself.
    pub free: BTreeSet<String>,
}

fn outermost_function(node: Node) -> Option<NameScope> {
    let function = node
        .upwards()
        .filter(|node| node.is(NodeRole::Function))
        .last();
    function.map(|function| NameScope::Function(function.as_function().name))
}

impl Source {
    pub fn names(&self, lines: &LineRange) -> Names {
        let dialect = self.dialect;
        let mut names = Names::default();
        for token in self.tokens_on(lines) {
            names.declared.extend(declared_around(token));
            // A format string uses the names in its braces.
            let in_braces = token
                .text()
                .split('{')
                .skip(1)
                .map(leading_word)
                .collect::<Vec<_>>();
            let mention = dialect.mention(token);
            if mention.is_none() && in_braces.is_empty() {
                continue;
            }
            let (name, scope) = (
                token.text().into_owned(),
                outermost_function(token).unwrap_or(NameScope::File),
            );
            names
                .used
                .extend(in_braces.into_iter().map(|name| (name, scope.clone())));
            match mention {
                Some(Mention::Declares) => drop(names.declared.insert(name)),
                Some(Mention::Sets) => drop(names.bound.insert((name, NameScope::Everywhere))),
                Some(Mention::Local) => drop(names.bound.insert((name, scope))),
                Some(Mention::Imports) => {
                    names.used.insert((name.clone(), NameScope::Everywhere));
                    names.bound.insert((name, scope));
                }
                Some(Mention::Reads | Mention::Refers) => drop(names.used.insert((name, scope))),
                None => {}
            }
        }
        names
    }

    /// Every name on these lines, in order, with the other tokens as they are written.
    pub fn spelling(&self, lines: &LineRange) -> Vec<String> {
        self.tokens_on(lines)
            .map(|token| token.text().into_owned())
            .collect()
    }

    /// The names that these lines bind or look up as variables.
    pub fn variables(&self, lines: &LineRange) -> BTreeSet<String> {
        let dialect = self.dialect;
        let is_variable = |token: &Node| {
            !matches!(
                dialect.mention(*token),
                None | Some(Mention::Refers | Mention::Sets)
            )
        };
        self.tokens_on(lines)
            .filter(is_variable)
            .map(|token| token.text().into_owned())
            .collect()
    }

    /// The names that running code looks up, outside of imports.
    pub fn names_read(&self) -> BTreeSet<String> {
        read_in(self.root())
    }

    /// Names that the file uses and nowhere binds, built-in ones too. Empty for a language whose compiler would say.
    pub fn unbound_names(&self) -> BTreeSet<String> {
        self.dialect.unbound(self)
    }

    /// What the imports on these lines bind.
    pub fn imports(&self, lines: &LineRange) -> Vec<Import> {
        let statements = self
            .nodes_in(self.lines.bytes_of(lines))
            .filter(|node| node.is(NodeRole::Import));
        statements
            .flat_map(|statement| self.dialect.imports(statement))
            .collect()
    }

    /// Whether what has this origin is known by its last name without any import.
    pub fn is_in_prelude(&self, origin: &[String]) -> bool {
        const RUST: &[&str] = &[
            "Box",
            "Default",
            "From",
            "FromIterator",
            "Into",
            "IntoIterator",
            "Iterator",
            "String",
            "ToOwned",
            "ToString",
            "TryFrom",
            "TryInto",
            "Vec",
            "align_of",
            "drop",
            "format",
            "size_of",
            "size_of_val",
            "vec",
        ];
        match origin {
            [top, .., name] => top == "builtins" || top == "std" && RUST.contains(&&**name),
            _ => false,
        }
    }

    /// How many times the file declares this name.
    pub fn declarations_of(&self, name: &str) -> usize {
        let dialect = self.dialect;
        let named = self
            .root()
            .descendants()
            .filter(|token| token.is_leaf() && token.bytes() == name.as_bytes());
        named
            .filter(|token| matches!(dialect.mention(*token), Some(Mention::Declares)))
            .count()
    }

    /// The undecorated definitions that lie whole within these lines, outside any function, outermost only.
    pub fn definitions(&self, lines: &LineRange) -> Vec<Definition> {
        let mut found: Vec<Definition> = Vec::new();
        for node in self
            .nodes_in(self.lines.bytes_of(lines))
            .filter(|node| is_definition(*node))
        {
            let own = self.lines.lines_of(&node.attributed_range());
            if own.start >= lines.start
                && own.end <= lines.end
                && found.last().is_none_or(|last| last.lines.end <= own.start)
            {
                let parts = node.attributes().chain(
                    node.children()
                        .filter(|part| part.kind() != "visibility_modifier"),
                );
                let shapes = parts
                    .filter(|part| !part.is(NodeRole::Annotation))
                    .map(|part| Shape::of(part).fingerprint(Normalization::Annotation));
                let (fingerprint, locals) = (hash(shapes.collect::<Vec<_>>()), locals_in(node));
                let free = read_in(node)
                    .into_iter()
                    .filter(|name| !locals.contains(name))
                    .collect();
                found.push(Definition {
                    path: node.qualified_path(),
                    lines: own,
                    fingerprint,
                    free,
                });
            }
        }
        found
    }
}

fn is_definition(node: Node) -> bool {
    let is_item = node.kind().ends_with("_item")
        && !node.is(NodeRole::Attribute)
        && node.kind() != "mod_item";
    (node.is(NodeRole::Function)
        || node.is(NodeRole::Container) && node.kind() != "mod_item"
        || is_item)
        && node.is_statement()
        && node.ancestors().all(|holder| {
            holder.is(NodeRole::List) || holder.is(NodeRole::Container) || holder.index == 0
        })
}

fn mentioned(top: Node, wanted: fn(&Mention) -> bool) -> BTreeSet<String> {
    let dialect = top.source.dialect;
    let tokens = top
        .descendants()
        .filter(|token| dialect.mention(*token).as_ref().is_some_and(wanted));
    tokens.map(|token| token.text().into_owned()).collect()
}

fn read_in(top: Node) -> BTreeSet<String> {
    mentioned(top, |mention| matches!(mention, Mention::Reads))
}

fn locals_in(top: Node) -> BTreeSet<String> {
    mentioned(top, |mention| matches!(mention, Mention::Local))
}

fn leading_word(text: &str) -> String {
    text.chars()
        .take_while(|letter| letter.is_alphanumeric() || *letter == '_')
        .collect()
}

/// The function or type whose signature, fields or attributes hold this token: changing it redefines that.
fn declared_around(token: Node) -> Vec<String> {
    let in_body = |node: &Node| {
        node.field() == "body"
            && node.parent().is_some_and(|holder| {
                holder.is(NodeRole::Function) || holder.is(NodeRole::Container)
            })
    };
    let holder = token
        .upwards()
        .take_while(|node| !in_body(node))
        .find_map(|node| match node.kind() {
            _ if node.is(NodeRole::Attribute) => {
                node.later().find(|next| next.child("name").is_some())
            }
            "struct_item" | "enum_item" | "const_item" | "static_item" | "type_item"
            | "macro_definition" => Some(node),
            _ => node.is(NodeRole::Function).then_some(node),
        });
    let mut path = holder.map(Node::qualified_path).unwrap_or_default();
    // A constructor is called by the name of its class.
    let count = if path
        .last()
        .is_some_and(|name| name == "__init__" || name == "__new__")
    {
        2
    } else {
        1
    };
    path.split_off(path.len().saturating_sub(count))
}
