//! Conditional compilation: what a piece of Rust sits behind.

use super::{attribute_parts, attributes_of};
use crate::syntax::{LineRange, Source, Splice, SyntaxTree};
use crate::syntax::{Node, NodeRole};

/// The predicates of the `cfg` attributes on this node.
pub fn conditions(node: Node) -> impl Iterator<Item = Node> {
    attributes_of(node)
        .filter_map(attribute_parts)
        .filter(|(name, _)| name == "cfg")
        .filter_map(|(_, group)| group)
}

/// The terms of a predicate list, each as its name and what follows: a group or a string.
fn terms(group: Node) -> impl Iterator<Item = (Node, Option<Node>)> {
    group
        .children()
        .filter(|term| term.kind() == "identifier")
        .map(|name| {
            (
                name,
                name.later()
                    .take_while(|node| node.kind() != ",")
                    .find(|node| node.is_named() && !node.is(NodeRole::Comment)),
            )
        })
}

/// Whether this predicate can hold only in a build for tests.
pub fn needs_test(group: Node) -> bool {
    fn is_test_only((name, argument): (Node, Option<Node>), depth: usize) -> bool {
        match (name.bytes(), argument) {
            (b"test" | b"doctest", None) => true,
            (b"all", Some(group)) if depth < 16 => {
                terms(group).any(|term| is_test_only(term, depth + 1))
            }
            (b"any", Some(group)) if depth < 16 => {
                terms(group).next().is_some()
                    && terms(group).all(|term| is_test_only(term, depth + 1))
            }
            _ => false,
        }
    }
    terms(group).any(|term| is_test_only(term, 0))
}

/// The features that would make this predicate hold. Of the choices in an `any`, the first.
pub fn features(group: Node) -> Vec<String> {
    let is_wanted = |term: &Node| {
        let mut groups = term.ancestors().take_while(|holder| *holder != group);
        groups.all(|holder| match holder.previous().map(Node::bytes) {
            Some(b"not") => false,
            Some(b"any") => !holder
                .descendants()
                .take_while(|node| node != term)
                .any(|node| node.bytes() == b"feature"),
            _ => true,
        })
    };
    (group
        .descendants()
        .filter(|term| term.bytes() == b"feature" && is_wanted(term)))
    .filter_map(|term| Some(term.next()?.next()?.text().trim_matches('"').to_owned()))
    .collect()
}

/// The features that these lines sit behind, or that they ask for themselves.
pub fn features_around(tree: &SyntaxTree, lines: &LineRange) -> Vec<String> {
    let inside = || tree.nodes_in(tree.lines.bytes_of(lines));
    let gates = tree
        .node_on(lines.start)
        .upwards()
        .chain(inside())
        .flat_map(conditions);
    // In a macro, `#[cfg(..)]` is only tokens.
    let in_macros = inside().filter(|node| {
        node.kind() == "token_tree"
            && node.parent_kind() == "token_tree"
            && node.previous().is_some_and(|name| name.bytes() == b"cfg")
    });
    let branches = tree
        .node_on(lines.start)
        .upwards()
        .filter(|node| is_macro_block(*node))
        .filter_map(Node::previous);
    gates
        .chain(in_macros)
        .chain(branches.filter(|node| node.bytes().starts_with(b"[cfg")))
        .flat_map(features)
        .collect()
}

/// The braces of `cfg_if!`, or of a macro that wraps items in a condition.
fn is_macro_block(node: Node) -> bool {
    let call = node
        .ancestors()
        .find(|holder| holder.kind() != "token_tree");
    node.kind() == "token_tree"
        && node.bytes().starts_with(b"{")
        && call.is_some_and(|call| {
            call.child_text("macro")
                .rsplit("::")
                .next()
                .is_some_and(|name| name.starts_with("cfg_"))
        })
}

/// Whether a `cfg` may leave out some of these lines.
pub fn is_gated(source: &Source, lines: &LineRange) -> bool {
    let end = source.text().len();
    conditions(source.root()).next().is_some()
        || build_probes(source, lines)
            .iter()
            .any(|probe| probe.range.start < end)
}

/// Whether these lines lie in a function body of which the compiler's MIR tells everything. It leaves out type
/// definitions, and code that a `cfg` drops.
pub fn is_plain_body(tree: &SyntaxTree, lines: &LineRange) -> bool {
    let body = tree
        .node_on(lines.start)
        .function()
        .and_then(|function| function.child("body"));
    body.is_some_and(|body| {
        let is_touched = |item: Node| {
            let own = tree.lines.lines_of(&item.attributed_range());
            own.start <= lines.end && lines.start <= own.end
        };
        let is_untold = |node: Node| {
            node.kind().ends_with("_item") && !node.is(NodeRole::Attribute) && is_touched(node)
                || node.bytes() == b"cfg"
        };
        lines.end <= body.lines().end && !body.descendants().any(is_untold)
    })
}

/// Edits that break the build exactly when some code on these lines is compiled.
pub fn build_probes(source: &Source, lines: &LineRange) -> Vec<Splice> {
    const ERROR: &str = "\ncompile_error!{\"witness: this is built\"}\n";
    let probe = |line: usize| {
        let mut first = source.node_on(line);
        // An attribute goes with the node that it is on.
        if let Some(attribute) = first.upwards().find(|node| node.is(NodeRole::Attribute)) {
            first = attribute
                .later()
                .find(|node| !node.is(NodeRole::Attribute) && !node.is(NodeRole::Comment))
                .unwrap_or(first);
        }
        let is_gate = |node: &Node| {
            node.index > 0 && (conditions(*node).next().is_some() || is_macro_block(*node))
        };
        match first.upwards().find(is_gate) {
            Some(block) if is_macro_block(block) => {
                Splice::new(block.range().start + 1..block.range().start + 1, ERROR)
            }
            // The compiler drops what `cfg` leaves out before it looks up attributes.
            Some(node) => Splice::new(
                node.range().start..node.range().start,
                "#[witness_is_built] ",
            ),
            None => Splice::new(source.text().len()..source.text().len(), ERROR),
        }
    };
    let mut code = source.code_lines(lines);
    code.extend(code.is_empty().then_some(lines.start));
    let mut probes: Vec<Splice> = code.into_iter().map(probe).collect();
    probes.sort_by_key(|probe| probe.range.start);
    probes.dedup();
    probes
}
