//! Masks the values of variables whose names look secret.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ffi::{OsStr, OsString};

use regex::bytes::{NoExpand, Regex, RegexBuilder};
use serde_json::Value;

/// A variable whose name holds one of these is taken for a secret.
const SECRET_WORDS: &[&str] = &["token", "secret", "password", "passwd", "key", "credential"];
/// Shorter values would match ordinary text too often.
const SHORTEST_SECRET: usize = 8;

/// Witness fills these fields with its own words or with ids, so they are never masked. A variable
/// such as `CACHE_KEY` may well hold a commit's id.
const OWN_FIELDS: &[&str] = &[
    "base",
    "base_commit",
    "base_provenance",
    "base_tree",
    "cause",
    "commit",
    "edit",
    "evidence",
    "failed_on",
    "failure_class",
    "kind",
    "log",
    "new_id",
    "obpi_id",
    "old_id",
    "outcome",
    "receipt_id",
    "req_id",
    "result",
    "run_id",
    "runner",
    "schema",
    "status",
    "tests_from",
    "timestamp_utc",
    "tree",
    "unit",
    "verdict",
];

#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// This matches any spelling of any secret. It is `None` if there are no secrets.
    pattern: Option<Regex>,
}

impl Secrets {
    pub fn of(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let mut texts = Vec::new();
        for (name, value) in variables {
            if looks_secret(&name) {
                texts.extend(spellings(&value.to_string_lossy()));
            }
        }
        texts.retain(|text| text.chars().count() >= SHORTEST_SECRET);
        if texts.is_empty() {
            return Self::default();
        }

        // The first alternative that matches wins, and a secret may be the start of a longer one.
        texts.sort_by_key(|text| Reverse(text.len()));
        let alternatives: Vec<String> = texts.iter().map(|text| regex::escape(text)).collect();
        let pattern = RegexBuilder::new(&alternatives.join("|"))
            .size_limit(usize::MAX)
            .build()
            .expect("escaped text is a pattern");
        Self {
            pattern: Some(pattern),
        }
    }

    pub fn mask<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        match &self.pattern {
            Some(pattern) => pattern.replace_all(text, NoExpand(b"[masked]")),
            None => Cow::Borrowed(text),
        }
    }

    pub fn mask_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.mask(text.as_bytes())).into_owned()
    }

    pub fn mask_json(&self, json: &mut Value) {
        if self.pattern.is_some() {
            self.mask_field("", json);
        }
    }

    /// `name` is that of the field which holds this value, or its list.
    fn mask_field(&self, name: &str, json: &mut Value) {
        match json {
            Value::String(text) => *text = self.mask_text(text),
            Value::Array(items) => {
                for item in items {
                    self.mask_field(name, item);
                }
            }
            Value::Object(fields) => {
                for (key, value) in fields {
                    // A row's reason is free text, but a skip's is one of our words.
                    let is_skip_reason = name == "skipped" && key == "reason";
                    if !is_skip_reason && !OWN_FIELDS.contains(&key.as_str()) {
                        self.mask_field(key, value);
                    }
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
}

fn looks_secret(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// Returns the ways in which a value may turn up: logs are cut into lines, and tests print values
/// with escapes.
fn spellings(value: &str) -> Vec<String> {
    let mut spellings: Vec<String> = value.lines().map(str::to_owned).collect();
    spellings.push(value.escape_debug().to_string());
    spellings.push(value.replace('\\', "\\\\").replace('\n', "\\n"));
    spellings.push(value.to_owned());
    spellings
}
