//! Writes any text so that a host shows it as it is.
//!
//! Nothing is escaped. Whatever a host could act on goes into code, where there is no markup, no
//! mention and no link, and which reads well in the plain text too.

use std::sync::LazyLock;

use regex::Regex;

use crate::words::brief;

const LONGEST_TEXT: usize = 400;
const LONGEST_CODE: usize = 200;
const SHORTEST_FENCE: usize = 3;

/// This matches code that is quoted already, or else a word, with the punctuation around it.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<before>\(*)(?:`(?<quoted>[^`]+)`|(?<word>\S+?))(?<after>[.,;:!?)]*)(?:\s+|$)")
        .expect("a fixed pattern")
});

/// A word that this matches is markup, a mention or a link, or it is a path or a flag.
static NEEDS_CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\\`*_\[\]<>|~&$@#/:]|^[-=+]|\w\.\p{Alphabetic}|(?i)\bgh-\d")
        .expect("a fixed pattern")
});

pub fn prose(text: &str) -> String {
    let text = brief(&text.replace('\n', " "), LONGEST_TEXT);
    let mut words = Vec::new();
    for found in WORD.captures_iter(&text) {
        let (before, after) = (&found["before"], &found["after"]);
        let word = match (found.name("quoted"), found.name("word")) {
            (Some(quoted), _) => code(quoted.as_str()),
            // A call keeps its own brackets.
            (_, Some(word)) if word.as_str().contains('(') => {
                words.push(code(found[0].trim_end()));
                continue;
            }
            (_, Some(word)) if NEEDS_CODE.is_match(word.as_str()) => code(word.as_str()),
            _ => found["word"].to_owned(),
        };
        words.push(format!("{before}{word}{after}"));
    }
    words.join(" ")
}

pub fn code(text: &str) -> String {
    let text = brief(&text.replace('\n', " "), LONGEST_CODE);
    let fence = "`".repeat(longest_run_of_backticks(&text) + 1);
    let padding = if text.is_empty() || text.contains('`') {
        " "
    } else {
        ""
    };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// The lines must be printable already.
pub fn block(language: &str, lines: &[String], indent: &str) -> String {
    let longest_run = lines
        .iter()
        .map(|line| longest_run_of_backticks(line))
        .max();
    let fence = "`".repeat(SHORTEST_FENCE.max(longest_run.unwrap_or(0) + 1));
    let mut block = format!("{indent}{fence}{language}\n");
    for line in lines {
        block += &format!("{indent}{line}\n");
    }
    format!("{block}{indent}{fence}\n")
}

fn longest_run_of_backticks(text: &str) -> usize {
    let runs = text.split(|letter| letter != '`');
    runs.map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_a_host_would_act_on_is_put_in_code() {
        for (text, written) in [
            ("plain words, (and more).", "plain words, (and more)."),
            ("in a/__b__.x, test `A::f`.", "in `a/__b__.x`, test `A::f`."),
            ("ask @me of #1 <b>now</b>", "ask `@me` of `#1` `<b>now</b>`"),
            (
                "see [it](http://a.invalid) or www.a.invalid",
                "see `[it](http://a.invalid)` or `www.a.invalid`",
            ),
            ("www.例.invalid, GH-1", "`www.例.invalid`, `GH-1`"),
            ("one ` tick\n# more", "one `` ` `` tick `#` more"),
        ] {
            assert_eq!(prose(text), written);
        }
    }
}
