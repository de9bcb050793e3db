//! Recognises what nobody writes a test for, apart from help text.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::capacity;
use super::effects::plainly_acts;
use crate::lang::rust::lists::EXCUSES;
use crate::lang::rust::syntax::calls::calls_macro;
use crate::lang::rust::syntax::tokens::last_name;
use crate::syntax::Node;

/// This matches `"1.2.3"`, `"1.2.3-rc.1"` and the version that cargo gives.
static PACKAGE_VERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^("v?\d+\.\d+\.\d+([-+][\w.+-]+)?"|env!\("CARGO_PKG_VERSION"\))$"#)
        .expect("a fixed pattern")
});

/// Whether this is a routine item, or the message of an `unreachable!`.
pub fn is_routine(node: Node) -> bool {
    match node.kind() {
        "impl_item" => is_hash_impl(node),
        "const_item" | "static_item" => is_package_version(node),
        "token_tree" => node.parent().is_some_and(is_unreachable),
        _ => false,
    }
}

/// Whether this is a debug assertion, or a call that only changes a capacity.
pub fn is_routine_call(call: Node) -> bool {
    // What a debug assertion changes is lost in a release build, which a test should mind.
    let is_debug_assertion = calls_macro(call, &EXCUSES.debug_assertions) && !plainly_acts(call);
    is_debug_assertion || capacity::only_changes_capacity(call)
}

pub fn is_unreachable(call: Node) -> bool {
    calls_macro(call, &EXCUSES.unreachable_macros)
}

fn is_hash_impl(block: Node) -> bool {
    if block.child("trait").map(last_name).as_deref() != Some("Hash") {
        return false;
    }
    // Another trait of that name, as for a digest, has a method that returns the hash.
    let items = block.child("body").into_iter().flat_map(Node::children);
    let mut functions = items.filter(|item| item.kind() == "function_item");
    functions.all(|function| {
        matches!(&*function.child_text("name"), "hash" | "hash_slice")
            && function.child("return_type").is_none()
    })
}

fn is_package_version(constant: Node) -> bool {
    let is_version = |value: Node| PACKAGE_VERSION.is_match(value.bytes());
    let name = constant.child_text("name");
    EXCUSES.version_constants.contains(&name) && constant.child("value").is_some_and(is_version)
}
