//! Reads and writes Rust's literals.

use itertools::Itertools;

use super::LISTS;
use crate::syntax::Node;
use crate::variation::{Slot, Value, unescape};

/// The slot keeps a number's type as its suffix.
pub fn read(node: Node) -> Option<Slot> {
    let text = node.text();
    let value = match node.kind() {
        "boolean_literal" => Value::Bool(text == "true"),
        "integer_literal" | "float_literal" => return number(&text),
        "unary_expression" if text.starts_with('-') => {
            let slot = read(node.only_child()?)?;
            return Some(Slot {
                value: slot.value.negated()?,
                ..slot
            });
        }
        "char_literal" => Value::Character(unescape(between(&text, '\'')?, true)?.chars().next()?),
        "string_literal" | "raw_string_literal" if !text.starts_with('c') => {
            let inside = between(&text, '"')?.replace("\r\n", "\n");
            let inside = if node.kind() == "string_literal" {
                unescape(&inside, true)?
            } else {
                inside
            };
            if text.starts_with('b') {
                Value::bytes_of_text(&inside)
            } else {
                Value::Text(inside)
            }
        }
        _ => return None,
    };
    Some(Slot::of(value))
}

fn between(text: &str, quote: char) -> Option<&str> {
    text.get(text.find(quote)? + 1..text.rfind(quote)?)
}

fn number(text: &str) -> Option<Slot> {
    let is_hexadecimal = text.starts_with("0x");
    let is_suffix =
        |name: &&str| text.ends_with(name) && !(is_hexadecimal && name.starts_with('f'));
    let suffix = LISTS.scalars.iter().find(is_suffix).unwrap_or_default();
    let digits = &text[..text.len() - suffix.len()];
    let value = match Value::integer(digits) {
        Some(integer) if !suffix.starts_with('f') => integer,
        _ => Value::float(digits.replace('_', "").parse().ok()?)?,
    };
    Some(Slot {
        suffix: suffix.to_owned(),
        ..Slot::of(value)
    })
}

/// Reads an array of literals of one kind, which has at least one.
pub fn read_list(array: Node) -> Option<Value> {
    let is_plain = |slot: &Slot| slot.suffix.is_empty();
    let items: Vec<Value> = array
        .named_children()
        .map(|item| read(item).filter(is_plain).map(|slot| slot.value))
        .collect::<Option<_>>()?;
    let is_list = array.kind() == "array_expression"
        && array.child("length").is_none()
        && !array.text().contains("b'");
    let kind = items.iter().map(Value::kind).all_equal_value().ok()?;
    (is_list && kind != "bytes").then_some(Value::List(items))
}

pub fn write(value: &Value) -> String {
    match value {
        Value::Absent | Value::Null => "None".to_owned(),
        Value::Bool(truth) | Value::Line(truth) => truth.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
        Value::Character(letter) => format!("{letter:?}"),
        Value::Text(text) => format!("{text:?}"),
        Value::Bytes(bytes) => format!("b\"{}\"", bytes.escape_ascii()),
        Value::List(items) => format!("[{}]", items.iter().map(write).join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::rust::syntax::RustDialect;
    use crate::syntax::Source;

    fn slot_of(text: &str) -> Slot {
        let source = Source::parse(&RustDialect, format!("const A: T = {text};").into_bytes());
        read(
            source
                .root()
                .descendants()
                .find(|node| node.field() == "value")
                .unwrap(),
        )
        .unwrap()
    }

    #[test]
    fn a_literal_is_read_as_the_compiler_reads_it() {
        assert_eq!(slot_of("0x1f32").value, Value::Integer(0x1f32));
        assert_eq!(slot_of("1f32").value, Value::float(1.0).unwrap());
        assert_eq!(
            slot_of("-1_000i64"),
            Slot {
                suffix: "i64".to_owned(),
                ..Slot::of(Value::Integer(-1000))
            }
        );
        assert_eq!(
            slot_of("\"a\\\n   \\u{b5}\"").value,
            Value::Text("aµ".to_owned())
        );
        assert_eq!(
            slot_of(r###"r#"\"a"#"###).value,
            Value::Text("\\\"a".to_owned())
        );
    }

    #[test]
    fn what_is_written_is_read_back() {
        for value in [
            Value::Text("'\"\\\n\0é".to_owned()),
            Value::Bytes(vec![0, 34, 233]),
            Value::Character('\''),
        ] {
            assert_eq!(slot_of(&write(&value)).value, value);
        }
    }
}
