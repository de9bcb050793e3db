//! The skip reason `waived`: the author asked for some code not to be witnessed, and said why.

use crate::change::file::ChangedFile;
use crate::change::hunk::{Hunk, WhySkipped};
use crate::path::RepoPath;
use crate::syntax::LineRange;

/// Returns the skip for a hunk that a trailer or comments waive.
pub fn of_hunk(file: &ChangedFile, hunk: &Hunk, trailers: &Trailers) -> Option<WhySkipped> {
    let why = trailers
        .why(&file.path)
        .or_else(|| file.waiver(&hunk.lines.new))?;
    Some(WhySkipped::waived(why))
}

impl ChangedFile {
    /// Returns why the code on these lines of the new version is waived, if comments waive it all.
    pub fn waiver(&self, lines: &LineRange) -> Option<String> {
        if self.waivers.is_empty() {
            return None;
        }
        let mut code_lines = self.new.code_lines(lines);
        if code_lines.is_empty() {
            // A deletion has no code, and goes by the place where it is.
            code_lines.push(lines.start);
        }
        let mut reasons = Vec::new();
        for line in code_lines {
            let mut waivers = self.waivers.iter();
            let waiver = waivers.find(|waiver| waiver.lines.contains(&line))?;
            reasons.push(waiver.why.as_str());
        }
        reasons.dedup();
        Some(reasons.join("; "))
    }
}

/// The `Witness-Skip: <path> <why>` lines of commit messages.
#[derive(Clone, Debug, Default)]
pub struct Trailers {
    /// A path may hold spaces, so `<path> <why>` is not split until there is a path to try.
    values: Vec<String>,
}

impl Trailers {
    pub fn read<'a>(messages: impl IntoIterator<Item = &'a str>) -> Self {
        let mut values = Vec::new();
        for message in messages {
            // The first line is the subject.
            for line in message.lines().skip(1) {
                if let Some((key, value)) = line.split_once(':')
                    && key.eq_ignore_ascii_case("witness-skip")
                {
                    values.push(value.trim().to_owned());
                }
            }
        }
        Self { values }
    }

    /// Returns the reason in the first trailer that names this file or a folder that holds it.
    pub fn why(&self, path: &RepoPath) -> Option<String> {
        let mut places = vec![path.to_string()];
        places.extend(path.folders().map(|folder| folder.to_string()));
        places.retain(|place| !place.is_empty());
        for value in &self.values {
            if let Some(why) = places.iter().find_map(|place| reason_after(place, value)) {
                return Some(why.to_owned());
            }
        }
        None
    }
}

/// Returns the reason in a trailer's value, if that starts with this place and gives one.
fn reason_after<'a>(place: &str, value: &'a str) -> Option<&'a str> {
    let unquoted = value.trim_start_matches(['"', '`']);
    let after_place = unquoted.trim_start_matches("./").strip_prefix(place)?;
    let why = after_place
        .trim_start_matches(['/', '"', '`', ':'])
        .strip_prefix([' ', '\t'])?;
    if !why.chars().any(char::is_alphanumeric) {
        return None;
    }
    Some(why.trim())
}
