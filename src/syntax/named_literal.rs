//! Constants that name a literal, and the edits that put the literal back in their place.

use std::ops::Range;

use super::mention::Mention;
use super::node::Node;
use super::role::NodeRole;
use super::source::Source;
use super::splice::Splice;

/// A constant whose value is one literal.
pub struct NamedLiteral {
    pub name: String,
    /// These are the bytes of the statement that declares it.
    pub declaration: Range<usize>,
    /// It is a member of the type with this name.
    pub owner: Option<String>,
    value: String,
}

/// Where a constant is declared, as seen from a file that may use it.
#[derive(Clone, Copy)]
pub enum ConstantHome<'a> {
    ThisFile,
    OtherFile {
        module: &'a str,
        /// Whether the file imports the constant itself, and so knows it by its bare name.
        is_imported: bool,
    },
}

impl Source {
    /// Returns the constants that name a literal, of those whose names are wanted.
    pub fn named_literals(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = NamedLiteral> {
        self.root()
            .descendants()
            .filter(move |token| token.is_leaf() && is_wanted(&token.text()))
            .filter(|token| self.dialect.mention(*token) == Some(Mention::Declares))
            .filter_map(|name| self.named_literal(name))
    }

    fn named_literal(&self, name: Node) -> Option<NamedLiteral> {
        let literal = self.dialect.literal_named_by(name)?.text();
        let statement = name.upwards().find(|node| node.is_statement())?;
        Some(NamedLiteral {
            name: name.text().into_owned(),
            declaration: statement.attributed_range(),
            owner: match name.function() {
                Some(_) => None,
                None => self.container_around(name),
            },
            // A sign binds less tightly than a name does.
            value: if literal.starts_with('-') {
                format!("({literal})")
            } else {
                literal.into_owned()
            },
        })
    }

    /// Returns edits that put the literal in the place of each use in production code. Returns
    /// `None` if the name may mean anything else in this file.
    pub fn inlinings(&self, constant: &NamedLiteral, home: ConstantHome) -> Option<Vec<Splice>> {
        let (is_here, is_imported) = match home {
            ConstantHome::ThisFile => (true, false),
            ConstantHome::OtherFile { is_imported, .. } => (false, is_imported),
        };
        let is_test_line = self.test_mask();
        let mut inlinings = Vec::new();
        for token in self.mentions_of(&constant.name) {
            if is_test_line[token.lines().start] {
                continue;
            }
            let start = match self.dialect.mention(token)? {
                Mention::Declares if is_here && is_declared_by(constant, token) => continue,
                Mention::Imports if is_imported => continue,
                Mention::Reads if (is_here || is_imported) && constant.owner.is_none() => token,
                Mention::Refers => self.qualifier_of(token, constant, home)?,
                _ => return None,
            };
            let range = start.range().start..token.range().end;
            inlinings.push(Splice::new(range, constant.value.as_str()));
        }
        Some(inlinings)
    }

    /// Returns `a` in `a.NAME`, if that is the constant's type or module.
    fn qualifier_of<'a>(
        &self,
        name: Node<'a>,
        constant: &NamedLiteral,
        home: ConstantHome,
    ) -> Option<Node<'a>> {
        let qualifier = name.previous()?.previous()?;
        let is_home = match (&constant.owner, home) {
            (Some(owner), ConstantHome::ThisFile) => {
                let is_own_type = self.conventions().own_names.contains(&qualifier.text())
                    && self.container_around(name) == constant.owner;
                is_own_type || qualifier.text() == *owner
            }
            (None, ConstantHome::OtherFile { module, .. }) => {
                qualifier.descendants().last()?.text() == module
            }
            _ => false,
        };
        if is_home { Some(qualifier) } else { None }
    }

    fn container_around(&self, token: Node) -> Option<String> {
        let container = token
            .ancestors()
            .find(|node| node.is(NodeRole::Container))?;
        Some(self.dialect.name_of(container))
    }
}

fn is_declared_by(constant: &NamedLiteral, token: Node) -> bool {
    constant.declaration.contains(&token.range().start)
}
