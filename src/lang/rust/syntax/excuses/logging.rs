//! Recognises the calls that only write to a log.

use bstr::ByteSlice;

use super::effects::only_reads;
use crate::lang::rust::lists::EXCUSES;
use crate::lang::rust::syntax::calls::calls_macro;
use crate::syntax::Node;

/// Whether this is like `debug!("{}", names.len())`, whose arguments could change nothing.
pub fn is_log_call(call: Node) -> bool {
    calls_logging_macro(call) && call.children().last().is_some_and(only_reads)
}

fn calls_logging_macro(call: Node) -> bool {
    let is_ambiguous = calls_macro(call, &EXCUSES.ambiguous_logging_macros);
    if !is_ambiguous && !calls_macro(call, &EXCUSES.logging_macros) {
        return false;
    }
    match call.child_text("macro").rsplit_once("::") {
        Some((origin, _name)) => {
            let origin = origin.trim_start_matches(':');
            EXCUSES.logging_crates.contains(origin)
        }
        None => !is_ambiguous || imports_logging_crate(call.tree.text()),
    }
}

fn imports_logging_crate(file: &[u8]) -> bool {
    let mut crates = EXCUSES.logging_crates.iter();
    crates.any(|name| file.contains_str(format!("use {name}::")))
}
