//! Takes out of rustc's MIR all that can differ between two builds of the same code.

use std::collections::{BTreeSet, HashMap, HashSet};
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

/// Returns the MIR without positions or the names of locals, and with constants named by content.
///
/// After each function, the compiler lists the constants that it uses. The compiler's cache affects
/// their numbers, their order, and whether two that are equal are listed as one.
pub fn masked(mir: &str) -> String {
    let paragraphs: Vec<&str> = mir.trim_end().split("\n\n").collect();
    let names = names_by_content(&paragraphs);

    let mut masked = String::new();
    let mut listings = BTreeSet::new();
    for paragraph in paragraphs {
        if as_listing(paragraph).is_some() {
            listings.insert(mask(paragraph, &names));
        } else {
            masked.extend(std::mem::take(&mut listings));
            masked += &mask(paragraph, &names);
        }
    }
    masked.extend(listings);
    masked
}

/// Returns the name and the content of a constant, if this paragraph lists one.
fn as_listing(paragraph: &str) -> Option<(&str, &str)> {
    let (name, content) = paragraph.split_once(' ')?;
    let number = name.strip_prefix("alloc")?;
    number.parse::<u64>().ok()?;
    Some((name, content))
}

/// Gives each constant a new name, which is the same for those that hold the same.
///
/// Constants may point to each other, in a circle too. So each round takes in one more step of
/// pointers, until that tells no more of them apart.
fn names_by_content<'a>(paragraphs: &[&'a str]) -> HashMap<&'a str, u128> {
    let listings = paragraphs.iter().copied().filter_map(as_listing);
    let contents: HashMap<&str, &str> = listings.collect();
    let count = |names: &HashMap<&str, u128>| names.values().collect::<HashSet<_>>().len();

    let mut names: HashMap<&str, u128> = contents.keys().map(|&name| (name, 0)).collect();
    loop {
        let mut finer = HashMap::new();
        for (&name, content) in &contents {
            finer.insert(name, crate::digest([mask(content, &names)]));
        }
        if count(&finer) <= count(&names) {
            return finer;
        }
        names = finer;
    }
}

fn mask(text: &str, names: &HashMap<&str, u128>) -> String {
    let replacement = |found: &Captures| {
        if let Some(literal) = found.name("literal") {
            return literal.as_str().to_owned();
        }
        let Some(constant) = found.name("constant") else {
            return String::new();
        };
        match names.get(constant.as_str()) {
            Some(name) => format!("alloc{name:x}"),
            None => constant.as_str().to_owned(),
        }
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

    #[test]
    fn equal_constants_may_be_listed_as_one_or_as_two() {
        let with = |second: &str| {
            masked(&format!(
                "fn f() {{}}\n\nalloc1 {{ a }}\n\nfn g() {{}}\n\n{second}\n"
            ))
        };
        assert_eq!(with("alloc1 { a }"), with("alloc2 { a }"));
        assert_eq!(with("alloc1 { a }"), with("alloc2 { a }\n\nalloc3 { a }"));
        assert_ne!(with("alloc1 { a }"), with("alloc2 { b }"));
    }

    #[test]
    fn a_constant_is_known_by_all_that_it_points_to() {
        let starting_at = |used: u8| {
            let listings = [
                "alloc1 { ╾─alloc2─╼ }",
                "alloc2 { ╾─alloc3─╼ }",
                "alloc3 { ╾─alloc1─╼ a }",
                "alloc4 { ╾─alloc5─╼ }",
                "alloc5 { ╾─alloc6─╼ }",
                "alloc6 { ╾─alloc4─╼ b }",
            ];
            masked(&format!("_0 = alloc{used};\n\n{}", listings.join("\n\n")))
        };
        assert_ne!(starting_at(1), starting_at(4));
    }
}
