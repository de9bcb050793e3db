//! Private names, and the edits that rename them.

use super::lines::LineRange;
use super::mention::Mention;
use super::node::Node;
use super::role::NodeRole;
use super::source::Source;
use super::splice::Splice;

impl Source {
    /// Returns the private names that these lines declare or set, in order and each once.
    pub fn private_names(&self, lines: &LineRange) -> Vec<String> {
        let mut names = Vec::new();
        for token in self.tokens_on(lines) {
            let name = token.text().into_owned();
            if self.defines(token) && self.dialect.is_private(token) && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Whether the file uses this name, and keeps it private wherever it defines it. One that
    /// nothing uses may be looked up by a name that is put together at run time.
    pub fn uses_privately(&self, name: &str) -> bool {
        let (definitions, uses): (Vec<_>, Vec<_>) = self
            .mentions_of(name)
            .partition(|token| self.defines(*token));
        !uses.is_empty()
            && definitions
                .into_iter()
                .all(|token| self.dialect.is_private(token))
    }

    /// Returns edits that change this name wherever it is spelled as one, whatever it means there.
    pub fn renamings(&self, old: &str, new: &str) -> Vec<Splice> {
        self.mentions_of(old)
            .map(|token| Splice::new(token.range(), new))
            .collect()
    }

    /// Whether this file may mean by this name something of another file's. A name that it only
    /// binds and reads is its own; a member, an import or a string may be anyone's.
    pub fn may_share(&self, name: &str) -> bool {
        let is_shared = |token: Node| match self.dialect.mention(token) {
            Some(Mention::Reads | Mention::Local) => false,
            Some(Mention::Declares) => {
                let mut holders = token.ancestors().skip(1);
                holders.any(|holder| holder.is(NodeRole::Container))
            }
            Some(Mention::Sets | Mention::Imports | Mention::Refers) | None => true,
        };
        let mut tokens = self.root().descendants();
        !self.parsed_cleanly
            || tokens.any(|token| {
                token.is_leaf() && token.bytes() == name.as_bytes() && is_shared(token)
            })
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.mentions_of(name).next().is_some()
    }

    pub(super) fn mentions_of(&self, name: &str) -> impl Iterator<Item = Node<'_>> {
        self.root().descendants().filter(move |token| {
            token.is_leaf()
                && token.bytes() == name.as_bytes()
                && self.dialect.mention(*token).is_some()
        })
    }

    fn defines(&self, token: Node) -> bool {
        matches!(
            self.dialect.mention(token),
            Some(Mention::Declares | Mention::Sets)
        )
    }
}
