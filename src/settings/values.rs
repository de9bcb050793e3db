//! The values that settings take, which are read alike from a flag and from a file.
//!
//! The doc comments of these types are published in the schemas.

use serde::de::IntoDeserializer;
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// This is about thirty years, and well within what a `Duration` holds.
const MOST_SECONDS: f64 = 1e9;

/// A bare `512` is more likely a forgotten unit than half a kilobyte.
const SMALLEST_SIZE: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Html,
    Sarif,
    Github,
    Junit,
    Gzkit,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Engine")]
pub enum EngineChoice {
    #[default]
    Auto,
    Plain,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum TestScope {
    #[default]
    Commit,
    All,
}

/// What can make a commit exit 1.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    ValueEnum,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    Survivor,
    Shown,
    NoTests,
    NotRun,
    Inconclusive,
    Waiver,
}

/// How many inputs are tried on each survivor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SearchSize {
    #[default]
    None,
    /// The number that is usual for the language.
    Usual,
    /// Ten times that.
    Thorough,
    #[serde(untagged)]
    Inputs(usize),
}

impl SearchSize {
    pub fn is_none(&self) -> bool {
        *self == Self::None
    }

    pub fn inputs(self, usual: usize) -> usize {
        match self {
            Self::None => 0,
            Self::Usual => usual,
            Self::Thorough => 10 * usual,
            Self::Inputs(inputs) => inputs,
        }
    }
}

/// A length of time above zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Seconds(f64);

impl TryFrom<f64> for Seconds {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        if seconds > 0.0 && seconds < MOST_SECONDS {
            Ok(Self(seconds))
        } else {
            Err("expected a number of seconds above 0".into())
        }
    }
}

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Text that is no number gets the same message as a number that is out of range.
        Self::try_from(text.parse().unwrap_or(f64::NAN))
    }
}

impl From<Seconds> for Duration {
    fn from(seconds: Seconds) -> Self {
        Self::from_secs_f64(seconds.0)
    }
}

/// A number of bytes, written with a binary unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Size(u64);

impl Size {
    pub fn bytes(self) -> u64 {
        self.0
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match parse_size::Config::new().with_binary().parse_size(text) {
            Ok(bytes) if bytes >= SMALLEST_SIZE => Ok(Self(bytes)),
            _ => Err("expected a size of at least 1M, such as 512M or 4G".into()),
        }
    }
}

impl TryFrom<String> for Size {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Takes `["a", "b"]`, or `"a,b"` as the flag does.
pub fn list_or_text<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a list of names")]
    enum ListOrText {
        List(Vec<String>),
        Text(String),
    }

    Ok(match ListOrText::deserialize(input)? {
        ListOrText::List(names) => names,
        ListOrText::Text(text) => text.split(',').map(str::to_owned).collect(),
    })
}

/// Reads `fail_on`, in either form that [`list_or_text`] takes.
pub fn fail_on_list<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<FailOn>>, D::Error> {
    let names = list_or_text(input)?;
    let parse = |name: &String| FailOn::deserialize(name.trim().into_deserializer());
    names.iter().map(parse).collect::<Result<_, _>>().map(Some)
}
