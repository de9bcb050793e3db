//! Finds the ids of receipts in the text of a ticket.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

/// A receipt's id ends in this many digits.
pub const RANDOM_DIGITS: usize = 32;

static RECEIPT_ID: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?: witness-(?:commit|req|proof|audit) | arb-red ) -
        (?: [\w.-]*? - )?                                    # The commit or the requirement.
        (?: [0-9a-f]{32} | [0-9a-f]{12} (?:-?[0-9A-Za-z])* ) # All the digits, or what is left.
    ";
    Regex::new(pattern).expect("a fixed pattern")
});

/// Returns each id in a text, once. One that was cut short counts too, so that it is reported and
/// not passed over.
pub fn cited_ids(text: &str) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut ids = Vec::new();
    for found in RECEIPT_ID.find_iter(text) {
        if seen.insert(found.as_str()) {
            ids.push(found.as_str().to_owned());
        }
    }
    ids
}

pub fn is_whole_id(id: &str) -> bool {
    let digits = id.rsplit('-').next().unwrap_or_default();
    digits.len() == RANDOM_DIGITS
}
