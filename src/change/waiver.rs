//! The lines that the author asked not to be witnessed, and why.

use crate::path::RepoPath;
use crate::syntax::{LineRange, Source, Waiver};

/// The `Witness-WhySkipped: <path> <why>` lines of commit messages.
#[derive(Clone, Debug, Default)]
pub struct Trailers(Vec<String>);

impl Trailers {
    pub fn read<'a>(messages: impl IntoIterator<Item = &'a str>) -> Self {
        let trailers = messages
            .into_iter()
            .flat_map(|message| message.lines().skip(1))
            .filter_map(|line| line.split_once(':'));
        Self(
            trailers
                .filter(|(key, _)| key.eq_ignore_ascii_case("witness-skip"))
                .map(|(_, rest)| rest.trim().to_owned())
                .collect(),
        )
    }

    /// A path may hold spaces, so each trailer is tried against the path and its folders, not split.
    pub fn why(&self, path: &RepoPath) -> Option<String> {
        let places: Vec<String> = [path.clone()]
            .into_iter()
            .chain(path.folders())
            .map(|place| place.to_string())
            .collect();
        self.0.iter().find_map(|trailer| {
            let trailer = trailer
                .trim_start_matches(['"', '`'])
                .trim_start_matches("./");
            let rest = places
                .iter()
                .filter(|place| !place.is_empty())
                .filter_map(|place| trailer.strip_prefix(place));
            let mut whys = rest.filter_map(|rest| {
                rest.trim_start_matches(['/', '"', '`', ':'])
                    .strip_prefix([' ', '\t'])
            });
            whys.find(|why| why.chars().any(char::is_alphanumeric))
                .map(|why| why.trim().to_owned())
        })
    }
}

/// Why the code on these lines is waived, if all of it is.
pub fn why(source: &Source, waivers: &[Waiver], lines: &LineRange) -> Option<String> {
    if waivers.is_empty() {
        return None;
    }
    let mut code = source.code_lines(lines);
    code.extend(code.is_empty().then_some(lines.start));
    let found = code.iter().map(|line| {
        waivers
            .iter()
            .find(|waiver| waiver.lines.contains(line))
            .map(|waiver| &*waiver.why)
    });
    let mut whys = found.collect::<Option<Vec<_>>>()?;
    whys.dedup();
    Some(whys.join("; "))
}
