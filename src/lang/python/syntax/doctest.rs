//! Finds the examples that the `doctest` module would run.

use std::collections::BTreeSet;

use bstr::ByteSlice;

const PROMPT: &[u8] = b">>>";

/// Returns each example with its lines trimmed. One runs from a prompt to a blank line, or to the
/// end of its docstring.
pub fn examples(text: &[u8]) -> BTreeSet<Vec<u8>> {
    let mut found = BTreeSet::new();
    let mut lines = text.lines().map(<[u8]>::trim_ascii);
    while let Some(first) = lines.find(|line| line.starts_with(PROMPT)) {
        let mut example = first.to_vec();
        for line in lines.by_ref().take_while(|line| !line.is_empty()) {
            let before_quotes = line.strip_suffix(b"\"\"\"").or(line.strip_suffix(b"'''"));
            example.extend_from_slice(before_quotes.unwrap_or(line));
            if before_quotes.is_some() {
                break;
            }
        }
        found.insert(example);
    }
    found
}
