//! Recognises a change that only adds, removes or edits `cfg` conditions.

use std::collections::BTreeSet;

use super::attribute::AttributeParts;
use super::tokens::{comma_separated, spelling};
use crate::syntax::{ConditionChange, Node, NodeRole, SyntaxTree};

/// A file as its code, and the conditions on that code.
#[derive(Default)]
struct GatedCode<'a> {
    tokens: Vec<&'a [u8]>,
    /// All of these must hold for their code to be built.
    requirements: BTreeSet<CfgRequirement>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CfgRequirement {
    /// This is how many tokens of code come before its attribute.
    position: usize,
    /// An inner attribute and an outer one in the same place apply to different code.
    attribute_kind: &'static str,
    term: Vec<u8>,
}

pub fn condition_change(tree: &SyntaxTree, other: &SyntaxTree) -> Option<ConditionChange> {
    if !tree.parsed_cleanly || !other.parsed_cleanly {
        return None;
    }
    let (new, old) = (GatedCode::of(tree), GatedCode::of(other));
    if new.tokens != old.tokens || new.requirements == old.requirements {
        None
    } else if new.requirements.is_superset(&old.requirements) {
        Some(ConditionChange::Narrowed)
    } else {
        Some(ConditionChange::Rewritten)
    }
}

impl<'a> GatedCode<'a> {
    fn of(tree: &'a SyntaxTree) -> Self {
        let mut code = Self::default();
        let mut read_up_to = 0;
        for node in tree.root().descendants() {
            if node.range().start < read_up_to {
                continue;
            }
            if let Some(condition) = condition_of(node) {
                code.add_requirements(node, condition);
            } else if node.is(NodeRole::Comment) || node.is(NodeRole::Annotation) {
                // These change no build.
            } else if node.is_leaf() || node.kind().ends_with("_literal") {
                code.tokens.push(node.bytes());
            } else {
                continue;
            }
            read_up_to = node.range().end;
        }
        code
    }

    fn add_requirements(&mut self, attribute: Node, condition: Node) {
        let mut lists = vec![condition];
        while let Some(list) = lists.pop() {
            for term in comma_separated(list) {
                match term[..] {
                    [name, inner] if name.bytes() == b"all" => lists.push(inner),
                    _ => {
                        self.requirements.insert(CfgRequirement {
                            position: self.tokens.len(),
                            attribute_kind: attribute.kind(),
                            term: spelling(&term),
                        });
                    }
                }
            }
        }
    }
}

/// Returns the parenthesised condition, if this is a `cfg` attribute.
fn condition_of(node: Node) -> Option<Node> {
    if !node.is(NodeRole::Attribute) {
        return None;
    }
    let parts = AttributeParts::of(node)?;
    if parts.name == "cfg" {
        parts.argument
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::condition_change;
    use crate::lang::rust::syntax::RustDialect;
    use crate::syntax::ConditionChange::{self, Narrowed, Rewritten};
    use crate::syntax::Source;

    fn change(old: &str, new: &str) -> Option<ConditionChange> {
        let parse = |above: &str| {
            let text = format!("{above}\nfn f() {{}}\n");
            Source::parse(&RustDialect, text.into_bytes())
        };
        condition_change(&parse(new), &parse(old))
    }

    #[test]
    fn a_condition_may_be_added_or_narrowed() {
        let documented = "/// On Unix.\n#[cfg(unix)] #[doc(cfg(unix))]";
        assert_eq!(change("", documented), Some(Narrowed));
        assert_eq!(change("#[cfg(a)]", "#[cfg(all(b, a))]"), Some(Narrowed));
    }

    #[test]
    fn a_change_that_may_bring_code_into_a_build_is_no_narrowing() {
        assert_eq!(change("#[cfg(a)]", ""), Some(Rewritten));
        assert_eq!(change("#[cfg(a)]", "#[cfg(any(a, b))]"), Some(Rewritten));
        assert_eq!(
            change("#[cfg(a)] g!();", "g!(); #[cfg(a)]"),
            Some(Rewritten)
        );
    }

    #[test]
    fn new_code_under_a_condition_is_more_than_a_condition() {
        assert_eq!(change("", "#[cfg(a)] g!();"), None);
        assert_eq!(change("", "#[cfg(a)] #[track_caller]"), None);
    }
}
