//! Says whether one file holds the code of another.

use std::collections::HashSet;

use bstr::ByteSlice;

/// A shorter line, such as `else:`, is in too many files to tell anything.
const SHORTEST_LINE: usize = 8;
const SHORTEST_NAME: usize = 4;
/// Fewer lines or names than this may be shared by chance.
const FEWEST_SHARED: usize = 3;

/// Whether the other text is this one, or a somewhat older or newer version of it. Less is asked of
/// a file whose folder has the same name too.
pub fn is_version_of(text: &[u8], other: &[u8], is_in_same_folder: bool) -> bool {
    let (lines, other_lines) = (telling_lines(text), telling_lines(other));
    let shared = lines.intersection(&other_lines).count();
    let is_half_of_each = shared > 0 && 2 * shared >= lines.len().max(other_lines.len());
    is_half_of_each && (is_in_same_folder || shared >= FEWEST_SHARED || lines == other_lines)
}

/// Whether the other text has nearly all the names of this one, as what a compiler makes of it does.
pub fn holds_names_of(text: &[u8], other: &[u8]) -> bool {
    let own = names(text);
    let shared = own.intersection(&names(other)).count();
    shared >= FEWEST_SHARED && 3 * shared >= 2 * own.len()
}

fn telling_lines(text: &[u8]) -> HashSet<&[u8]> {
    let lines = text.lines().map(<[u8]>::trim_ascii);
    lines.filter(|line| line.len() >= SHORTEST_LINE).collect()
}

/// Lines that open with a mark, as comments do, are left out: a compiler may drop them.
fn names(text: &[u8]) -> HashSet<&[u8]> {
    let is_comment = |line: &[u8]| matches!(line.trim_ascii_start(), [b'/' | b'*' | b'#', ..]);
    text.lines()
        .filter(|line| !is_comment(line))
        .flat_map(|line| line.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_'))
        .filter(|word| word.len() >= SHORTEST_NAME)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_shared_line_makes_a_version_only_in_a_folder_of_the_same_name() {
        let (new, old) = (
            b"def stamps(g):\n  return g + 1",
            b"def stamps(g):\n  return g - 1",
        );
        assert!(is_version_of(new, old, true));
        assert!(!is_version_of(new, old, false));
        assert!(is_version_of(new, new, false));
        assert!(!is_version_of(b"", b"", true));
    }

    #[test]
    fn a_bundle_holds_a_file_if_it_has_most_of_its_names() {
        let source =
            b"// Counts whole stamps only.\nexport stamps = (grams: number) => Math.ceil(grams)";
        assert!(holds_names_of(
            source,
            b"var stamps=grams=>Math.ceil(grams),other=1"
        ));
        assert!(!holds_names_of(source, b"export rate = (grams) => 1"));
    }
}
