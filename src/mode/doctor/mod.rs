//! Says what was detected, tries the tests, and gives the next step for whatever is missing.

mod checklist;
mod tests_of_head;

use indicatif::HumanBytes;

use super::invocation::Invocation;
use crate::error::{ErrorKind, Result};
use crate::receipt::Diagnosis;
use checklist::Checklist;

pub fn doctor(invocation: &Invocation) -> Result<Diagnosis> {
    let mut checklist = Checklist::default();
    list_setup(invocation, &mut checklist);
    if let Err(error) = tests_of_head::examine(invocation, &mut checklist) {
        if error.kind == ErrorKind::Interrupted {
            return Err(error);
        }
        checklist.lack("commit", error.message, error.hint);
    }
    Ok(checklist.into_diagnosis(&invocation.store.secrets))
}

fn list_setup(invocation: &Invocation, checklist: &mut Checklist) {
    let repo = &invocation.repo;
    let settings = &invocation.settings;
    checklist.fact(
        "repository",
        repo.workdir().unwrap_or(repo.common_dir()).display(),
    );
    match &settings.file {
        Some(file) => checklist.fact("settings", &file.name),
        None => checklist.fact("settings", "no witness.toml; defaults and flags"),
    }
    checklist.fact("store", invocation.store.folder.display());
    let bound = HumanBytes(settings.cache_size);
    checklist.fact(
        "cache",
        format!("{}, kept below {bound}", settings.cache.display()),
    );
    let engine = if settings.allows_shortcuts() {
        "auto"
    } else {
        "plain"
    };
    checklist.fact("engine", format!("{engine}; {} jobs", settings.jobs));
}
