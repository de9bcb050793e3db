//! Reads the name out of an expression, whatever module or object it is taken from.

use std::borrow::Cow;

use crate::syntax::Node;

/// Returns `c` for the text `a.b.c`.
pub fn after_last_dot(text: &str) -> &str {
    text.rsplit_once('.').map_or(text, |(_, last)| last)
}

/// Returns `c` for the expression `a.b.c`, and the whole text of one that is no attribute.
pub fn last_name(expression: Node<'_>) -> Cow<'_, str> {
    expression.child("attribute").unwrap_or(expression).text()
}

/// Returns `lru_cache` for `@functools.lru_cache(9)`.
pub fn decorator_name(decorator: Node) -> String {
    let text = decorator.text();
    let before_arguments = text.split(['(', '#']).next().unwrap_or_default();
    let name = before_arguments
        .rsplit(['.', '@'])
        .next()
        .unwrap_or_default();
    name.trim().to_owned()
}
