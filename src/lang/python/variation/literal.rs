//! Reads and writes Python's literals.

use itertools::Itertools;

use super::code::callee;
use crate::syntax::{Node, Source};
use crate::variation::{Value, unescape};

pub fn read(node: Node) -> Option<Value> {
    match node.kind() {
        "none" => Some(Value::Null),
        "true" | "false" => Some(Value::Bool(node.kind() == "true")),
        "integer" => Value::integer(&node.text()),
        "float" => Value::float(node.text().replace('_', "").parse().ok()?),
        "unary_operator" if node.child_text("operator") == "-" => {
            read(node.child("argument")?)?.negated()
        }
        "string" => read_strings(&[node]),
        "concatenated_string" => read_strings(&node.named_children().collect_vec()),
        "list" => node
            .named_children()
            .map(read)
            .collect::<Option<_>>()
            .map(Value::List),
        _ => None,
    }
}

/// Returns a value of the type that this token names in `isinstance(..)` or `is None`.
pub fn of_tested_type(token: Node) -> Option<Value> {
    if token.kind() == "none" {
        return (token.parent_kind() == "comparison_operator").then_some(Value::Null);
    }
    let call = token.ancestors().find(|node| node.kind() == "call")?;
    match (&*callee(call), &*token.text()) {
        ("isinstance", "bool") => Some(Value::Bool(true)),
        ("isinstance", "int") => Some(Value::Integer(1)),
        ("isinstance", "float") => Value::float(1.5),
        ("isinstance", "str") => Some(Value::Text("a".to_owned())),
        ("isinstance", "bytes") => Some(Value::Bytes(b"a".to_vec())),
        ("isinstance", "list") => Some(Value::List(Vec::new())),
        _ => None,
    }
}

fn read_strings(strings: &[Node]) -> Option<Value> {
    let (mut text, mut is_bytes) = (String::new(), false);
    for string in strings {
        let (start, end) = (string.children().next()?, string.children().last()?);
        let prefix = start.text().to_lowercase();
        if prefix.contains(['f', 't']) {
            return None;
        }
        is_bytes = prefix.contains('b');
        let inside = string
            .tree
            .text()
            .get(start.range().end..end.range().start)?;
        let inside = str::from_utf8(inside).ok()?.replace("\r\n", "\n");
        text += &if prefix.contains('r') {
            inside
        } else {
            unescape(&inside, false)?
        };
    }
    Some(if is_bytes {
        Value::bytes_of_text(&text)
    } else {
        Value::Text(text)
    })
}

/// An absent value is written as nothing.
pub fn write(value: &Value, quote: char) -> String {
    match value {
        Value::Absent => String::new(),
        Value::Null => "None".to_owned(),
        Value::Bool(true) | Value::Line(true) => "True".to_owned(),
        Value::Bool(false) | Value::Line(false) => "False".to_owned(),
        Value::Integer(number) => number.to_string(),
        Value::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
        Value::Character(letter) => quoted(&letter.to_string(), quote, false),
        Value::Text(text) => quoted(text, quote, false),
        Value::Bytes(bytes) => format!("b{}", quoted(&Value::text_of_bytes(bytes), quote, true)),
        Value::List(items) => format!(
            "[{}]",
            items.iter().map(|item| write(item, quote)).join(", ")
        ),
    }
}

fn quoted(text: &str, usual_quote: char, is_bytes: bool) -> String {
    let other_quote = if usual_quote == '"' { '\'' } else { '"' };
    let spares_escapes = text.contains(usual_quote) && !text.contains(other_quote);
    let quote = if spares_escapes {
        other_quote
    } else {
        usual_quote
    };
    let escape = |letter: char| match (letter, u32::from(letter)) {
        ('\n' | '\r' | '\t' | '\\', _) => letter.escape_default().to_string(),
        _ if letter == quote => format!("\\{quote}"),
        (' '..='~', _) => letter.to_string(),
        _ if letter.is_alphanumeric() && !is_bytes => letter.to_string(),
        (_, number @ ..=0xff) => format!("\\x{number:02x}"),
        (_, number @ ..=0xffff) => format!("\\u{number:04x}"),
        (_, number) => format!("\\U{number:08x}"),
    };
    format!("{quote}{}{quote}", text.chars().map(escape).join(""))
}

/// Returns the quote that most of the module's strings have.
pub fn usual_quote(module: &Source) -> char {
    let starts = module
        .root()
        .descendants()
        .filter(|node| node.kind() == "string_start");
    let counts = starts.counts_by(|start| start.bytes());
    if counts.get(&b"'"[..]) > counts.get(&b"\""[..]) {
        '\''
    } else {
        '"'
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::python::syntax::PythonDialect;

    fn value_of(text: &str) -> Option<Value> {
        let source = Source::parse(&PythonDialect, format!("x = {text}\n").into_bytes());
        read(
            source
                .root()
                .descendants()
                .find(|node| node.field() == "right")
                .unwrap(),
        )
    }

    #[test]
    fn a_literal_is_read_as_python_reads_it() {
        let text = |text: &str| Some(Value::Text(text.to_owned()));
        assert_eq!(value_of(r#"'a\x41\u00b5\d\101' r"\n""#), text("aAµ\\dA\\n"));
        assert_eq!(value_of("-0x1_0"), Some(Value::Integer(-16)));
        assert_eq!(value_of(r"b'\xff'"), Some(Value::Bytes(vec![255])));
        assert_eq!(value_of("f'{a}'"), None);
        assert_eq!(value_of("[1, a]"), None);
    }

    #[test]
    fn what_is_written_is_read_back() {
        let text = Value::Text("'\"\\\n\0é\u{200b}😀".to_owned());
        let list = Value::List(vec![
            text,
            Value::Bytes(vec![0, 233]),
            Value::float(-1e-9).unwrap(),
            Value::Null,
        ]);
        assert_eq!(value_of(&write(&list, '\'')), Some(list));
    }
}
