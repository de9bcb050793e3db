//! Recognises the statements that only write to a log.

use bstr::ByteSlice;

use crate::lang::rust::lists::NAMES;
use crate::syntax::Node;

/// Whether this is like `debug!("{}", names.len());`, whose arguments could change nothing.
pub fn is_log_statement(node: Node) -> bool {
    let call = match node.kind() {
        "expression_statement" => node.only_child(),
        _ => Some(node),
    };
    let Some(call) = call else {
        return false;
    };
    call.kind() == "macro_invocation"
        && node.parent_kind() == "block"
        && calls_logging_macro(call)
        && !call.descendants().any(may_act)
}

fn calls_logging_macro(call: Node) -> bool {
    let file = call.tree.text();
    let path = call.child_text("macro");
    let (origin, name) = path.rsplit_once("::").unwrap_or(("", &path));
    let origin = origin.trim_start_matches(':');

    let is_ambiguous = NAMES.ambiguous_logging_macros.contains(name);
    if !is_ambiguous && !NAMES.logging_macros.contains(name) {
        return false;
    }
    let is_from_logging_crate = if origin.is_empty() {
        !is_ambiguous || imports_logging_crate(file)
    } else {
        NAMES.logging_crates.contains(origin)
    };
    is_from_logging_crate && !file.contains_str(format!("macro_rules! {name}"))
}

fn imports_logging_crate(file: &[u8]) -> bool {
    let mut crates = NAMES.logging_crates.iter();
    crates.any(|name| file.contains_str(format!("use {name}::")))
}

/// Whether this token among a macro's arguments may change something, or leave the function.
fn may_act(token: Node) -> bool {
    match token.kind() {
        // These are the macro's own parentheses.
        "token_tree" if token.parent_kind() != "token_tree" => false,
        "token_tree" if token.bytes().starts_with(b"(") => {
            token.previous().is_some_and(is_unknown_callee)
        }
        "token_tree" => token.bytes().starts_with(b"{"),
        // Before a value, as in `info!(?user)`, the sign only chooses a format.
        "?" => token.previous().is_some_and(Node::is_named),
        kind => NAMES.acting_tokens.contains(kind),
    }
}

/// Whether parentheses after this token make a call that is not known to be harmless.
fn is_unknown_callee(token: Node) -> bool {
    matches!(token.kind(), "identifier" | "!" | ">")
        && !NAMES.reading_methods.contains(&token.text())
}
