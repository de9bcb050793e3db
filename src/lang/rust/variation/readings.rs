//! Turns what the harness could learn of a value into readings that a test can check.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::LISTS;
use crate::variation::words;
use crate::variation::{Reading, View};

/// This view stands for the check of which variant an `Option` or a `Result` is.
pub const VARIANT: &str = " is";

static PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\w+::)*([A-Za-z]\w*)").expect("a fixed pattern"));
static DERIVED_DEBUG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\[?[A-Z]\w*($|\(| \{)").expect("a fixed pattern"));
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*""#).expect("a fixed pattern"));

/// The fields are the variant, if the value is an `Option`, a `Result` or an iterator; the type inside that; its
/// `Debug` and `Display` texts; whether it has `PartialEq`; and the `Debug` text of an error. A field
/// is empty where the type lacks that trait, and opens with `=` otherwise.
pub fn readings(fields: &[String]) -> Vec<Reading> {
    let [variant, kind, debug, display, equality, failure] = fields else {
        return Vec::new();
    };
    let [debug, display, failure] = [debug, display, failure].map(|field| field.strip_prefix('='));
    let mut readings = Vec::new();
    let unwrapping = match &**variant {
        "" => "",
        "items" => ".collect::<Vec<_>>()",
        "first items" => ".take(12).collect::<Vec<_>>()",
        _ => ".unwrap()",
    };
    if unwrapping == ".unwrap()" {
        let literal = match debug.or(failure) {
            _ if variant == "None" => variant.clone(),
            inside => format!(
                "{variant}({})",
                inside.filter(|text| text.len() < 200).unwrap_or("..")
            ),
        };
        readings.push(Reading {
            literal,
            ..Reading::exact(View::around("", VARIANT), variant)
        });
    }
    readings.extend(failure.and_then(|text| of_error(text, ".unwrap_err()")));

    match debug {
        _ if kind == "()" => {}
        Some(text) if kind.contains("Err") => readings.extend(of_error(text, unwrapping)),
        Some(text) if is_plain(kind, text) => {
            let is_compared_by_reference = kind == "&str"
                || kind.ends_with("String")
                || (kind.starts_with("&[") && !kind.contains(';'));
            let before = if kind.starts_with('&') && !is_compared_by_reference {
                "*"
            } else {
                ""
            };
            readings.push(Reading::exact(View::around(before, unwrapping), text));
        }
        _ => {
            let shown = View::around("", format!("{unwrapping}.to_string()"));
            readings.extend(display.map(|text| Reading::exact(shown, format!("{text:?}"))));
            // `Debug` shows private fields too. `==` lets a caller see that they differ.
            if let (Some(text), "=") = (debug, &**equality) {
                readings.push(Reading::exact(debugged(unwrapping), format!("{text:?}")));
            }
        }
    }
    readings
}

fn debugged(after: &str) -> View {
    View::around("format!(\"{:?}\", ", format!("{after})"))
}

/// Only the names of its variants tell an error's kind. Some errors print nothing but their wording.
fn of_error(debug: &str, after: &str) -> Option<Reading> {
    let unquoted = QUOTED.replace_all(debug, "");
    let names = words(&unquoted);
    DERIVED_DEBUG.is_match(debug).then(|| Reading {
        essence: names
            .filter(|name| name.starts_with(char::is_uppercase))
            .join(" "),
        is_weak: true,
        ..Reading::exact(debugged(after), format!("{debug:?}"))
    })
}

/// Whether this `Debug` text, as source code, can be compared with a value of this type.
fn is_plain(kind: &str, debug: &str) -> bool {
    // The items of a tuple are compared only with others of the very same type.
    let is_comparable = |name: &str| {
        LISTS.scalars.contains(name) || (LISTS.owners.contains(name) && !kind.contains('('))
    };
    let unquoted = QUOTED.replace_all(debug, "");
    let has_no_literal = unquoted.contains("NaN")
        || unquoted.contains("inf")
        || (unquoted.contains("[]") && debug != "[]");
    PATH.captures_iter(kind).all(|path| is_comparable(&path[1])) && !has_no_literal
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checks(fields: [&str; 6]) -> Vec<String> {
        let readings = readings(&fields.map(str::to_owned));
        readings
            .iter()
            .map(|one| format!("{} ~ {}", one.view.of("x"), one.essence))
            .collect()
    }

    #[test]
    fn plain_data_is_compared_as_it_is_and_the_rest_as_text() {
        assert_eq!(
            checks(["", "alloc::vec::Vec<u8>", "=[1]", "", "=", ""]),
            ["x ~ [1]"]
        );
        assert_eq!(
            checks(["Some", "&u8", "=1", "=1", "=", ""]),
            ["x is ~ Some", "*x.unwrap() ~ 1"]
        );
        assert_eq!(
            checks(["", "a::Size", "=Size(1)", "=1 B", "", ""]),
            ["x.to_string() ~ \"1 B\""]
        );
    }

    #[test]
    fn neither_private_fields_nor_wording_are_compared() {
        assert_eq!(
            checks(["", "a::Parser", "=Parser { cache: 1 }", "", "", ""]),
            [""; 0]
        );
        let of_error = checks(["Err", "", "", "", "", "=Bad(\"no \\\" good\")"]);
        assert_eq!(
            of_error,
            ["x is ~ Err", "format!(\"{:?}\", x.unwrap_err()) ~ Bad"]
        );
        assert_eq!(checks(["Err", "", "", "", "", "=Too long"]), ["x is ~ Err"]);
    }
}
