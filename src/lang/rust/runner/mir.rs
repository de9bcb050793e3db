//! Takes out of rustc's MIR all that can differ between two builds of the same code.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Constants are numbered and listed as the compiler meets them, which its cache affects. So they are numbered afresh,
/// as the code names them, and listed in that order or, if it does not name them, by content.
pub fn masked(mir: &str) -> String {
    let (mut constants, code): (Vec<&str>, Vec<&str>) = mir
        .trim_end()
        .split("\n\n")
        .partition(|part| part.starts_with("alloc"));
    let mut numbers = HashMap::new();
    let code = without_positions(&code.join("\n"), &mut numbers);
    constants.sort_by_key(|listing| {
        listing
            .split_once(' ')
            .map(|(name, content)| (!numbers.contains_key(name), numbers.get(name), content))
    });
    code + &without_positions(&constants.join("\n"), &mut numbers)
}

/// String literals are matched only so that nothing in them is masked.
fn without_positions(text: &str, numbers: &mut HashMap<String, usize>) -> String {
    static VARYING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)("(?:[^"\\\n]|\\.)*")|─*\b(alloc\d+)(?:<imm>)?─*|\.rs:\d+:\d+: \d+:\d+|^ +debug \w+ => .*\n"#)
            .expect("a fixed pattern")
    });
    let replace = |found: &Captures| match (found.get(1), found.get(2)) {
        (Some(literal), _) => literal.as_str().to_owned(),
        (_, Some(constant)) => {
            let next = numbers.len();
            format!(
                "alloc{}",
                numbers.entry(constant.as_str().to_owned()).or_insert(next)
            )
        }
        _ => String::new(),
    };
    VARYING.replace_all(text, replace).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_of_constants_does_not_count_but_which_one_is_used_does() {
        let mir = |used: u8, [one, two]: [&str; 2]| {
            masked(&format!(
                "fn f() {{\n    _0 = const {{alloc{used}}};\n}}\n\nalloc1 {{ {one} }}\n\nalloc2 {{ {two} }}\n\nalloc3 {{ c }}\n"
            ))
        };
        assert_eq!(mir(1, ["a", "b"]), mir(2, ["b", "a"]));
        assert_eq!(mir(3, ["a", "b"]), mir(3, ["b", "a"]));
        assert_ne!(mir(1, ["a", "b"]), mir(2, ["a", "b"]));
    }
}
