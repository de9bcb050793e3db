//! Finds the parts of a change that a reviewer must look at, since no verdict speaks of them.

use crate::change::Change;
use crate::error::Result;
use crate::mode::invocation::Invocation;
use crate::mutant;
use crate::path::RepoPath;
use crate::project::FileRole;
use crate::receipt::{LeftOut, SettingsEdit};
use crate::settings::SETTINGS_FILE_NAME;

/// The patch of a settings file is kept up to this size.
const LARGEST_DIFF: usize = 16 << 10;

pub fn left_out(invocation: &Invocation, change: &Change) -> Result<LeftOut> {
    let repo = &invocation.repo;
    let chosen_settings = invocation.settings_source.place_in(repo);
    let mut left_out = LeftOut::default();
    for entry in repo.entry_changes(change.old.tree.id, change.new.tree.id)? {
        let path = &entry.path;
        let is_chosen = chosen_settings.as_ref() == Some(path);
        if is_chosen || *path == RepoPath::new(SETTINGS_FILE_NAME) {
            let old = entry.old.map(|_| change.old.text(path)).transpose()?;
            let new = entry.new.map(|_| change.new.text(path)).transpose()?;
            let diff = mutant::patch(path, old.as_deref(), new.as_deref());
            left_out.settings_edits.push(SettingsEdit {
                path: path.to_string(),
                diff: if diff.len() > LARGEST_DIFF {
                    String::new()
                } else {
                    diff
                },
                is_in_force: is_chosen && are_in_force(invocation, new.as_deref()),
            });
        } else if change.new.is_excluded(path) {
            left_out.excluded.push(path.to_string());
        } else if entry.new.is_some_and(|new| !new.is_file()) {
            left_out.links.push(path.to_string());
        }
    }
    left_out.no_longer_production = no_longer_production(change)?;
    Ok(left_out)
}

fn no_longer_production(change: &Change) -> Result<Vec<String>> {
    let (old, new) = (&change.old, &change.new);
    let mut paths = Vec::new();
    for file in new.repo.changes(old.tree.id, new.tree.id)? {
        if let (Some((old_path, _)), Some((path, _))) = (&file.old, &file.new)
            && !new.is_excluded(path)
            && !matches!(new.role(path)?, FileRole::Production(_))
            && matches!(old.role_by_name(old_path)?, FileRole::Production(_))
        {
            paths.push(path.to_string());
        }
    }
    Ok(paths)
}

/// `text` is `None` for settings that were removed.
fn are_in_force(invocation: &Invocation, text: Option<&[u8]>) -> bool {
    match (&invocation.settings.file, text) {
        (Some(file), Some(text)) => file.has_text_of(text),
        (None, None) => true,
        (Some(_), None) | (None, Some(_)) => false,
    }
}
