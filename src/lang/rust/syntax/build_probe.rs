//! Edits that break the build exactly when some code is compiled, and not left out by a `cfg`.

use super::cfg::{has_condition, is_conditional_macro_block};
use crate::syntax::{LineRange, Node, NodeRole, Source, Splice};

const FAILING_ITEM: &str = "\ncompile_error!{\"witness: this is built\"}\n";

/// The compiler drops what `cfg` leaves out before it looks up attributes.
const UNKNOWN_ATTRIBUTE: &str = "#[witness_is_built] ";

/// Whether a `cfg` in this file may leave out some of these lines.
pub fn is_gated(source: &Source, lines: &LineRange) -> bool {
    // A line with no condition around it gets its probe at the end of the file.
    let is_inside_file = |probe: &Splice| probe.range.start < source.text().len();
    has_condition(source.root()) || build_probes(source, lines).iter().any(is_inside_file)
}

/// Returns one edit for each innermost condition that some code on these lines sits behind.
pub fn build_probes(source: &Source, lines: &LineRange) -> Vec<Splice> {
    let mut code_lines = source.code_lines(lines);
    if code_lines.is_empty() {
        code_lines.push(lines.start);
    }
    let mut probes = Vec::new();
    for line in code_lines {
        probes.push(probe(source, line));
    }
    probes.sort_by_key(|probe| probe.range.start);
    probes.dedup();
    probes
}

fn probe(source: &Source, line: usize) -> Splice {
    let is_conditional = |node: &Node| {
        !node.is_root() && (has_condition(*node) || is_conditional_macro_block(*node))
    };
    let code = past_attributes(source.node_on(line));
    let (at, text) = match code.upwards().find(is_conditional) {
        Some(block) if is_conditional_macro_block(block) => (block.range().start + 1, FAILING_ITEM),
        Some(node) => (node.range().start, UNKNOWN_ATTRIBUTE),
        None => (source.text().len(), FAILING_ITEM),
    };
    Splice::new(at..at, text)
}

/// Returns the node itself or, if it lies in an attribute, the node that the attribute is on.
fn past_attributes(node: Node) -> Node {
    let Some(attribute) = node.upwards().find(|holder| holder.is(NodeRole::Attribute)) else {
        return node;
    };
    let is_code = |later: &Node| !later.is(NodeRole::Attribute) && !later.is(NodeRole::Comment);
    attribute.later().find(is_code).unwrap_or(node)
}
