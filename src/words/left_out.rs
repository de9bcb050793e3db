//! The sentences about what a verdict leaves out.

use super::phrases::{count, place};
use crate::receipt::{CommitReceipt, LeftOut, SettingsEdit};

/// A change to vendored code may have thousands of files.
const MOST_FILES: usize = 30;

/// Returns all of them, waivers too.
pub fn with_waivers(receipt: &CommitReceipt) -> Vec<String> {
    let mut all = sentences(&receipt.left_out, &receipt.blind_to);
    for skip in receipt.waivers() {
        let why = skip.note.as_deref().unwrap_or_default();
        all.push(format!("waived: {}: {why}", place(&skip.span)));
    }
    all
}

pub fn sentences(left_out: &LeftOut, blind_to: &[String]) -> Vec<String> {
    let mut sentences = Vec::from_iter(left_out.settings_edits.iter().map(settings_edit));
    sentences.extend(files(left_out, blind_to));
    sentences
}

pub fn settings_edit(edit: &SettingsEdit) -> String {
    if edit.is_in_force {
        format!(
            "this change edits {}, and is judged by its own settings",
            edit.path
        )
    } else {
        format!(
            "this change edits {}, and is not judged by that edit",
            edit.path
        )
    }
}

pub fn files(left_out: &LeftOut, blind_to: &[String]) -> Vec<String> {
    let mut sentences = Vec::new();
    for sentence in blind_to {
        sentences.push(format!("not covered: {sentence}"));
    }
    for path in &left_out.links {
        sentences.push(format!(
            "not covered: {path} is a link or submodule that has changed"
        ));
    }
    for path in &left_out.no_longer_production {
        sentences.push(format!(
            "not covered: {path} was production code, and no longer counts as such"
        ));
    }
    for path in left_out.excluded.iter().take(MOST_FILES) {
        sentences.push(format!("excluded: {path}"));
    }
    if left_out.excluded.len() > MOST_FILES {
        let more = count(left_out.excluded.len() - MOST_FILES, "more file");
        sentences.push(format!("excluded: {more}, which the JSON lists"));
    }
    sentences
}
