//! Says whether the files that the tests loaded hold some other copy of a production file.
//!
//! No edit in the checkout reaches such a copy, so every mutant of that file would seem to survive.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::likeness::{holds_names_of, is_version_of};
use super::worker::Worker;
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::{OpenedFile, Runner};

pub enum WatchedRun {
    Finished(LoadedFiles),
    /// It may have ended before some test loaded a copy. This says how it ended.
    CutShort(String),
}

/// What the tests loaded in one run. Each path is full, and has no link in it.
#[derive(Default)]
pub struct LoadedFiles {
    /// Whether the system showed nothing of what was opened.
    pub is_unknown: bool,
    /// These are the tracked code files of the checkout.
    own: BTreeSet<RepoPath>,
    /// No mutant changes these.
    sources: BTreeSet<PathBuf>,
    bundles: BTreeSet<PathBuf>,
    programs: BTreeSet<PathBuf>,
}

impl LoadedFiles {
    /// `paths` were opened by a run in this worker, which started at this time.
    pub fn sort(
        paths: &BTreeSet<PathBuf>,
        started: (i64, i64),
        worker: &Worker,
        runner: &dyn Runner,
        project: &Project,
    ) -> Result<Self> {
        let mut loaded = Self {
            is_unknown: paths.is_empty(),
            ..Self::default()
        };
        let mut made_programs = BTreeSet::new();
        for path in paths {
            let kind = runner.opened_file(path);
            let stands_for = match &kind {
                OpenedFile::Source(source) => source,
                OpenedFile::Bundle | OpenedFile::Program => path,
            };
            let (Ok(file), Ok(metadata)) = (stands_for.canonicalize(), stands_for.metadata())
            else {
                continue;
            };
            let in_checkout = RepoPath::within(&worker.dirs.root, &file);
            let tracked = in_checkout.as_ref().filter(|path| project.tree.has(path));
            if let Some(tracked) = tracked
                && project.role_by_name(tracked)?.language().is_some()
            {
                loaded.own.insert(tracked.clone());
                continue;
            }
            // What the tests made themselves, they made from the checkout.
            if worker.has_made(&file) || (metadata.ctime(), metadata.ctime_nsec()) > started {
                made_programs.extend(file.file_name().map(ToOwned::to_owned));
                continue;
            }
            let is_local = in_checkout.is_some() || is_in_users_tree(project, &file);
            match kind {
                _ if !metadata.is_file() => false,
                OpenedFile::Program if is_executable(&metadata) && tracked.is_none() => {
                    loaded.programs.insert(file)
                }
                OpenedFile::Bundle if is_local => loaded.bundles.insert(file),
                _ => loaded.sources.insert(file),
            };
        }
        // Tests that run the project's own program may compare it with the system's of that name.
        loaded.programs.retain(|file| {
            is_in_users_tree(project, file)
                || file
                    .file_name()
                    .is_none_or(|name| !made_programs.contains(name))
        });
        Ok(loaded)
    }

    /// Returns a loaded file that holds the code of this one, and is not the checkout's.
    pub fn other_copy_of(&self, project: &Project, path: &RepoPath) -> Result<Option<&Path>> {
        let text = project.text(path)?;
        let in_users_tree = project.repo.workdir().map(|root| root.join(path.as_path()));
        let read = |file: &Path| std::fs::read(file).unwrap_or_default();
        let is_copy = |file: &&PathBuf| {
            let has_same_name = file.file_name() == path.as_path().file_name();
            let is_in_same_folder =
                file.parent().and_then(Path::file_name) == path.parent().as_path().file_name();
            Some(*file) == in_users_tree.as_ref()
                || (has_same_name && is_version_of(&text, &read(file), is_in_same_folder))
        };
        // Where the file itself is loaded, another that has its names more likely only uses it.
        let is_made_from_it =
            |file: &&PathBuf| !self.own.contains(path) && holds_names_of(&text, &read(file));
        let may_be_compiled_form = |file: &&PathBuf| {
            file.file_stem() == path.as_path().file_stem()
                && file.extension() != path.as_path().extension()
        };
        let compiled_forms = self.sources.iter().filter(may_be_compiled_form);

        let copy = self.sources.iter().chain(&self.bundles).find(is_copy);
        Ok(copy
            .or_else(|| compiled_forms.chain(&self.bundles).find(is_made_from_it))
            .or(self.programs.first())
            .map(PathBuf::as_path))
    }
}

fn is_in_users_tree(project: &Project, file: &Path) -> bool {
    project
        .repo
        .workdir()
        .is_some_and(|root| file.starts_with(root))
}

fn is_executable(metadata: &std::fs::Metadata) -> bool {
    metadata.mode() & 0o111 != 0
}
