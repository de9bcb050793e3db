//! Takes out of rustc's MIR all that can differ between two builds of the same code.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// This matches what may differ. It matches string literals only so that nothing in them is masked.
static VARYING: LazyLock<Regex> = LazyLock::new(|| {
    let literal = r#"(?<literal>"(?:[^"\\\n]|\\.)*")"#;
    let constant = r"─*\b(?<constant>alloc\d+)(?:<imm>)?─*";
    let position = r"\.rs:\d+:\d+: \d+:\d+";
    let name_of_local = r"^ +debug \w+ => .*\n";
    Regex::new(&format!(
        "(?m){literal}|{constant}|{position}|{name_of_local}"
    ))
    .expect("a fixed pattern")
});

/// Returns the MIR without positions or the names of locals, and with its constants in order.
///
/// The compiler numbers and lists constants as it meets them, which its cache affects. So they are
/// numbered afresh as the code names them, and listed in that order. Those that the code does not
/// name come last, in the order of their content.
pub fn masked(mir: &str) -> String {
    let paragraphs = mir.trim_end().split("\n\n");
    let (mut constants, code): (Vec<&str>, Vec<&str>) =
        paragraphs.partition(|paragraph| paragraph.starts_with("alloc"));

    let mut numbers = HashMap::new();
    let code = mask(&code.join("\n"), &mut numbers);
    constants.sort_by_key(|listing| {
        let (name, content) = listing.split_once(' ')?;
        let number = numbers.get(name).copied().unwrap_or(usize::MAX);
        Some((number, content))
    });
    code + &mask(&constants.join("\n"), &mut numbers)
}

/// `numbers` holds the new number of each constant that has been met, by its old name.
fn mask(text: &str, numbers: &mut HashMap<String, usize>) -> String {
    let replacement = |found: &Captures| {
        if let Some(literal) = found.name("literal") {
            return literal.as_str().to_owned();
        }
        let Some(constant) = found.name("constant") else {
            return String::new();
        };
        let next = numbers.len();
        let number = numbers.entry(constant.as_str().to_owned()).or_insert(next);
        format!("alloc{number}")
    };
    VARYING.replace_all(text, replacement).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Masks the MIR of a function that uses one of three constants.
    fn masked_sample(used: u8, [first, second]: [&str; 2]) -> String {
        let function = format!("fn f() {{\n    _0 = const {{alloc{used}}};\n}}");
        masked(&format!(
            "{function}\n\nalloc1 {{ {first} }}\n\nalloc2 {{ {second} }}\n\nalloc3 {{ c }}\n"
        ))
    }

    #[test]
    fn the_order_of_constants_does_not_count_but_which_one_is_used_does() {
        assert_eq!(masked_sample(1, ["a", "b"]), masked_sample(2, ["b", "a"]));
        assert_eq!(masked_sample(3, ["a", "b"]), masked_sample(3, ["b", "a"]));
        assert_ne!(masked_sample(1, ["a", "b"]), masked_sample(2, ["a", "b"]));
    }
}
