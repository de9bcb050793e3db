//! Masks the values of variables whose names look secret.

use std::borrow::Cow;
use std::ffi::OsString;

use regex::bytes::{NoExpand, Regex, RegexBuilder};
use serde_json::Value;

const TELLING_WORDS: &[&str] = &["token", "secret", "password", "passwd", "key", "credential"];
const SHORTEST: usize = 8;

/// Fields that witness fills with its own words or with ids. A cache key may well hold a commit's id.
const OWN_FIELDS: &[&str] = &[
    "base",
    "base_commit",
    "base_provenance",
    "base_tree",
    "cause",
    "commit",
    "evidence",
    "failure_class",
    "kind",
    "log",
    "obpi_id",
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
pub struct Secrets(Option<Regex>);

impl Secrets {
    pub fn of(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let is_telling = |name: &OsString| {
            TELLING_WORDS
                .iter()
                .any(|word| name.to_string_lossy().to_lowercase().contains(word))
        };
        let mut forms: Vec<String> = Vec::new();
        for (_, value) in variables.into_iter().filter(|(name, _)| is_telling(name)) {
            let value = value.to_string_lossy();
            // Logs are cut into lines, and tests print values with escapes.
            let escaped = [
                value.escape_debug().to_string(),
                value.replace('\\', "\\\\").replace('\n', "\\n"),
            ];
            forms.extend(
                value
                    .lines()
                    .map(str::to_owned)
                    .chain(escaped)
                    .chain([value.to_string()]),
            );
        }
        forms.retain(|form| form.chars().count() >= SHORTEST);
        forms.sort_by_key(|form| std::cmp::Reverse(form.len()));
        let pattern = forms
            .iter()
            .map(|form| regex::escape(form))
            .collect::<Vec<_>>()
            .join("|");
        Self((!forms.is_empty()).then(|| {
            RegexBuilder::new(&pattern)
                .size_limit(usize::MAX)
                .build()
                .expect("escaped text is a pattern")
        }))
    }

    pub fn mask<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        self.0.as_ref().map_or(Cow::Borrowed(text), |secrets| {
            secrets.replace_all(text, NoExpand(b"[masked]"))
        })
    }

    pub fn mask_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.mask(text.as_bytes())).into_owned()
    }

    pub fn mask_json(&self, json: &mut Value) {
        match json {
            Value::String(text) if self.0.is_some() => *text = self.mask_text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_json(item)),
            Value::Object(fields) => fields
                .iter_mut()
                .filter(|(key, _)| !OWN_FIELDS.contains(&key.as_str()))
                .for_each(|(_, value)| self.mask_json(value)),
            _ => {}
        }
    }
}
