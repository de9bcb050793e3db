//! Reads the names in calls of functions, methods and macros.

use bstr::ByteSlice;

use super::tokens::last_name;
use crate::syntax::{NameList, Node};

/// Whether this calls one of these macros, and not a namesake that its file defines.
pub fn calls_macro(node: Node, names: &NameList) -> bool {
    if node.kind() != "macro_invocation" {
        return false;
    }
    let Some(name) = node.child("macro").map(last_name) else {
        return false;
    };
    names.contains(&name) && !defines_macro(node.tree.text(), &name)
}

fn defines_macro(file: &[u8], name: &str) -> bool {
    let opening = format!("macro_rules! {name}");
    let goes_on = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    file.find_iter(&opening)
        .any(|start| !file.get(start + opening.len()).is_some_and(goes_on))
}

/// Returns `f` for `f()`, `a.f()` and `a::f::<T>()`.
pub fn callee_name(call: Node) -> Option<String> {
    let callee = call.child("function")?;
    let without_generics = callee.child("function").unwrap_or(callee);
    let last_part = without_generics
        .child("field")
        .or(without_generics.child("name"));
    Some(last_part.unwrap_or(without_generics).text().into_owned())
}
