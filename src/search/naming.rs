//! Names a suggested test for what it calls, and for what is special about its input.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::seeds::Seed;
use super::shrink::added;
use super::vocabulary::tokens;
use crate::variation::{Expectation, Scenario, Slot, Value};

const MOST_WORDS: usize = 3;
const LONGEST_WORD: usize = 12;

const SIGNS: &str = " space|\nnewline|\rreturn|\ttab|\0nul|-dash|+plus|.dot|,comma|:colon|;semicolon|_underscore|\
    /slash|\\backslash|\"quote|'quote|`backtick|(parenthesis|)parenthesis|[bracket|]bracket|{brace|}brace|<less_than|\
    >greater_than|=equals|*star|#hash|%percent|&ampersand|!exclamation_mark|?question_mark|@at_sign|$dollar|~tilde|^caret";

static CALL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([A-Za-z]\w*)(?:::<[^(]*>)?\(").expect("a fixed pattern"));
static WORD_START: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([a-z0-9])([A-Z])").expect("a fixed pattern"));

/// `function` is the survivor's. `is_taken` says whether the module has a name already.
pub fn test_name(
    scenario: &Scenario,
    seed: &Seed,
    expectation: &Expectation,
    function: Option<&str>,
    is_taken: impl Fn(&str) -> bool,
) -> String {
    let neighbour = scenario.test.path.last().map_or("", String::as_str);
    let prefix = if neighbour.starts_with("test") {
        "test_"
    } else {
        ""
    };
    let subject = subject(scenario, function)
        .unwrap_or_else(|| neighbour.trim_start_matches("test").to_owned());
    let subject = WORD_START
        .replace_all(subject.trim_matches('_'), "${1}_${2}")
        .to_lowercase();

    let slots = scenario.slots();
    let mut changes = slots.iter().zip(seed.input.values.iter().zip(&seed.origin));
    let detail = changes.find_map(|(slot, (value, origin))| describe(slot, value, origin));
    let ending = match (expectation, detail) {
        (Expectation::Raises(_), Some(detail)) => format!("rejects_{detail}"),
        (Expectation::Raises(_), None) => "raises".to_owned(),
        (_, Some(detail)) => format!("with_{detail}"),
        (_, None) => "result".to_owned(),
    };
    let name = format!("{prefix}{subject}_{ending}");
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut names = std::iter::once(name.clone()).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Returns the survivor's function if the scenario calls it, or else the call that takes the input.
fn subject(scenario: &Scenario, function: Option<&str>) -> Option<String> {
    let (lines, observed) = scenario.written(&scenario.own_values(), &|_, _, _| "\0".to_owned());
    let code = format!(
        "{}\n{observed}",
        lines.iter().map(|line| &line.text).join("\n")
    );
    // A function that the test defines for itself, as `f`, has no name worth taking.
    let is_telling = |name: &String| name.len() > 1;
    let calls = |code| {
        CALL.captures_iter(code)
            .map(|call| call[1].to_owned())
            .filter(is_telling)
    };
    let own = calls(&code).find(|name| Some(&**name) == function);
    let before_input = code.split('\0').next().unwrap_or_default();
    own.or_else(|| calls(before_input).last())
        .or_else(|| calls(&observed).next())
}

/// Returns nothing for a value that is the test's own.
fn describe(slot: &Slot, value: &Value, origin: &Value) -> Option<String> {
    let number = |text: String| text.replace('-', "minus_").replace('.', "_");
    Some(match (value, origin) {
        _ if value == origin => return None,
        (Value::Line(_) | Value::Absent, _) => return None,
        (_, Value::Absent) => slot.prefix.trim_matches([',', ' ', '=']).to_lowercase(),
        (Value::Null, _) => "nothing".to_owned(),
        (Value::Bool(truth), _) => truth.to_string(),
        (Value::Integer(_) | Value::Float(_), _) if value.size() > LONGEST_WORD => {
            "extreme_number".to_owned()
        }
        (Value::Integer(integer), _) => number(integer.to_string()),
        (Value::Float(bits), _) => number(format!("{:?}", f64::from_bits(*bits))),
        (Value::Character(letter), _) => describe_text(&letter.to_string(), ""),
        (Value::Text(text), Value::Text(origin)) => describe_text(text, origin),
        (Value::Text(text), _) => describe_text(text, ""),
        (Value::Bytes(bytes), _) => format!("{}_bytes", bytes.len()),
        (Value::List(items), _) if items.len() == 1 => "one_item".to_owned(),
        (Value::List(items), _) => format!("{}_items", items.len()),
    })
}

fn describe_text(text: &str, origin: &str) -> String {
    let word = |token: &str| {
        let first = token.chars().next().unwrap_or_default();
        match SIGNS.split('|').find_map(|sign| sign.strip_prefix(first)) {
            Some(name) => name.to_owned(),
            None if !token.is_ascii() => "non_ascii".to_owned(),
            None if !first.is_ascii_alphanumeric() => "special_character".to_owned(),
            None if token.len() <= LONGEST_WORD => token.to_lowercase(),
            None if first.is_ascii_digit() => "long_number".to_owned(),
            None => "long_word".to_owned(),
        }
    };
    let new = added(text, origin);
    match if new.trim().is_empty() {
        new
    } else {
        new.trim()
    } {
        _ if text.is_empty() => "empty_text".to_owned(),
        "" => "shortened_text".to_owned(),
        new => tokens(new)
            .into_iter()
            .map(word)
            .dedup()
            .take(MOST_WORDS)
            .join("_"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_described_by_what_was_added() {
        assert_eq!(describe_text("1,20k", "1,20"), "k");
        assert_eq!(describe_text("a\n[b", "ab"), "bracket");
        assert_eq!(describe_text("1µs", "1s"), "non_ascii");
        assert_eq!(describe_text("", "a"), "empty_text");
    }
}
