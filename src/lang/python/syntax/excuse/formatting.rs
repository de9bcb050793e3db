//! Sees `"{}".format(x)` and `"%s" % (x,)` as the f-string that says the same.

use std::sync::LazyLock;

use regex::Regex;

use super::effect::is_pure;
use crate::lang::python::syntax::PythonDialect;
use crate::lang::python::syntax::string::canonical_text;
use crate::syntax::{Node, Source};

/// This matches a doubled brace, or a field: its name, and then its conversion and format.
static FORMAT_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{|\}\}|\{(\w*)([!:][^{}]*)?\}|[{}]").expect("a fixed pattern")
});
static PERCENT_FIELD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"%.?|[{}]").expect("a fixed pattern"));

/// Returns the canonical text of that f-string, if this node formats a plain string in a plain way.
pub fn as_f_string(node: Node) -> Option<Vec<u8>> {
    let filled = match node.kind() {
        "call" => {
            let method = node.child("function")?;
            if method.child_text("attribute") != "format" {
                return None;
            }
            fill_format(
                plain_string(method.child("object")?)?,
                node.child("arguments")?,
            )?
        }
        "binary_operator" if node.child_text("operator") == "%" => {
            // Any other value may turn out to be a tuple itself.
            let values = node
                .child("right")
                .filter(|right| right.kind() == "tuple")?;
            fill_percent(plain_string(node.child("left")?)?, values)?
        }
        _ => return None,
    };
    let source = Source::parse(&PythonDialect, format!("f{filled}").into_bytes());
    let string = source.root().only_child()?.only_child()?;
    (source.parsed_cleanly && string.kind() == "string").then(|| canonical_text(string))
}

/// Returns the node if it is a string with no prefix.
fn plain_string(node: Node) -> Option<Node> {
    (node.kind() == "string" && matches!(node.bytes().first(), Some(b'"' | b'\''))).then_some(node)
}

/// Replaces each match in the template by what `field` gives for it.
fn fill(
    template: Node,
    pattern: &Regex,
    mut field: impl FnMut(&regex::Captures) -> Option<String>,
) -> Option<String> {
    let text = template.text();
    let mut filled = String::new();
    let mut done = 0;
    for found in pattern.captures_iter(&text) {
        let range = found.get(0)?.range();
        filled += &text[done..range.start];
        filled += &field(&found)?;
        done = range.end;
    }
    Some(filled + &text[done..])
}

fn fill_format(template: Node, arguments: Node) -> Option<String> {
    let (named, positional): (Vec<Node>, Vec<Node>) = arguments
        .named_children()
        .partition(|one| one.kind() == "keyword_argument");
    let mut used = Vec::new();
    let mut unnumbered = positional.iter().copied();
    let filled = fill(template, &FORMAT_FIELD, |found| {
        let Some(name) = found.get(1).map(|name| name.as_str()) else {
            return (found[0].len() == 2).then(|| found[0].to_owned());
        };
        let value = match name.parse::<usize>() {
            Ok(index) => *positional.get(index)?,
            Err(_) if name.is_empty() => unnumbered.next()?,
            Err(_) => named
                .iter()
                .find(|one| one.child_text("name") == name)?
                .child("value")?,
        };
        used.push(value.index);
        let style = found.get(2).map_or("", |style| style.as_str());
        Some(format!("{{{}{style}}}", value.text()))
    })?;

    // An f-string computes its values as it goes, and as often as it names them.
    let values = positional
        .iter()
        .copied()
        .chain(named.iter().filter_map(|one| one.child("value")));
    let keeps_their_order = values.map(|value| value.index).eq(used);
    let is_unpacked = positional.iter().any(|one| one.kind().ends_with("_splat"));
    (!is_unpacked && (keeps_their_order || is_pure(arguments))).then_some(filled)
}

fn fill_percent(template: Node, tuple: Node) -> Option<String> {
    let mut values = tuple.named_children();
    let filled = fill(template, &PERCENT_FIELD, |found| match &found[0] {
        "%%" => Some("%".to_owned()),
        brace @ ("{" | "}") => Some(brace.repeat(2)),
        "%s" => Some(format!("{{{}}}", values.next()?.text())),
        "%r" => Some(format!("{{{}!r}}", values.next()?.text())),
        _ => None,
    })?;
    values.next().is_none().then_some(filled)
}
