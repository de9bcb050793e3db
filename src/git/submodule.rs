//! Finds the copy of a submodule that is on this machine. Nothing is ever fetched.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::{Id, Repo, Tree};
use crate::path::RepoPath;

impl Repo {
    /// Returns the local repository that holds `commit` of the submodule at `path`.
    pub(super) fn submodule(&self, tree: &Tree, path: &RepoPath, commit: Id) -> Option<Repo> {
        for folder in self.submodule_folders(tree, path)? {
            if let Ok(module) = gix::open_opts(folder, gix::open::Options::isolated())
                && module.has_object(commit)
            {
                return Repo::from_gix(module).ok();
            }
        }
        None
    }

    /// Returns the folders in which git may keep this submodule, or `None` if `.gitmodules` makes
    /// no sense.
    fn submodule_folders(&self, tree: &Tree, path: &RepoPath) -> Option<Vec<PathBuf>> {
        let listing = match tree.get(&RepoPath::new(".gitmodules")) {
            Some(entry) => self.blob(entry.id).unwrap_or_default(),
            None => Vec::new(),
        };
        let modules = gix::submodule::File::from_bytes(&listing, None, &Default::default()).ok()?;

        let mut folders = Vec::new();
        // A name that leads out of the `modules` folder does not resolve.
        if let Some(name) = modules.name_by_path(path.bytes().as_bstr()).ok()?
            && let Some(name) = RepoPath::default().resolve(name)
        {
            for git_folder in [self.gix().git_dir(), self.common_dir()] {
                folders.push(git_folder.join("modules").join(name.as_path()));
            }
        }
        if let Some(root) = self.workdir() {
            folders.push(root.join(path.as_path()));
        }
        Some(folders)
    }
}
