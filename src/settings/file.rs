//! Reads the TOML files that users type, with errors that say what to correct.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Error, ErrorKind, Result};

const LARGEST_FILE: u64 = 4 << 20;

/// A hint quotes no more characters of a line than this.
const LONGEST_QUOTE: usize = 120;

/// A known word is suggested if no more edits than this lead to it from the written one.
const MOST_TYPOS: usize = 3;

/// Returns the text of a file that a user typed. An error is of the given kind.
pub fn read_typed(path: &Path, kind: ErrorKind) -> Result<String> {
    let mut bytes = Vec::new();
    // One byte more than the limit is enough to tell that the file is too large.
    let read =
        File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    if let Err(cause) = read {
        return Err(Error::new(
            kind,
            format!("cannot read {}: {cause}", path.display()),
            "check the path and its permissions",
        ));
    }
    decode(&bytes, &path.to_string_lossy(), kind)
}

/// Reads bytes as UTF-8, or as the encoding that their byte order mark names.
pub fn decode(bytes: &[u8], name: &str, kind: ErrorKind) -> Result<String> {
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Error::new(
            ErrorKind::LimitExceeded,
            format!(
                "{name} is larger than 4 MiB, the fixed limit for a file of settings or proofs"
            ),
            "check that this is the right file",
        ));
    }
    let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let message = format!("{name} is not UTF-8 text");
        return Err(Error::new(kind, message, "save it as UTF-8"));
    }
    Ok(text.into_owned())
}

/// An error names the file and the line, and for an unknown word the nearest known one.
pub fn parse_toml<T: DeserializeOwned>(text: &str, name: &str, kind: ErrorKind) -> Result<T> {
    toml::from_str(text).map_err(|cause| toml_error(&cause, text, name, kind))
}

fn toml_error(cause: &toml::de::Error, text: &str, name: &str, kind: ErrorKind) -> Error {
    let offset = cause.span().map_or(0, |span| span.start);
    let before = text.as_bytes().get(..offset).unwrap_or_default();
    let line_index = before.iter().filter(|&&byte| byte == b'\n').count();
    let place = format!("{name}, line {}", line_index + 1);

    // Serde writes "unknown field `a`, expected one of `b`, `c`".
    if let Some((unknown, known)) = cause.message().split_once(", expected ")
        && unknown.starts_with("unknown ")
    {
        let problem = unknown.replace("field", "key").replace("variant", "value");
        return Error::new(kind, format!("{place}: {problem}"), suggest(unknown, known));
    }
    let line = text.lines().nth(line_index).unwrap_or_default();
    let quote: String = line.trim().chars().take(LONGEST_QUOTE).collect();
    Error::new(
        kind,
        format!("{place}: {}", cause.message()),
        format!("correct that line: {quote}"),
    )
}

/// Returns a hint from the two halves of serde's message about an unknown word.
fn suggest(unknown: &str, known: &str) -> String {
    let written = quoted_words(unknown).next().unwrap_or_default();
    let written = written.to_lowercase();
    let typos = |word: &str| strsim::damerau_levenshtein(word, &written);
    match quoted_words(known).min_by_key(|word| typos(word)) {
        Some(nearest) if typos(nearest) <= MOST_TYPOS => format!("did you mean `{nearest}`?"),
        _ => format!("use {known}"),
    }
}

/// Returns the words that stand between backticks.
fn quoted_words(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}
