//! A path inside a repository.

use std::borrow::{Borrow, Cow};
use std::ffi::OsStr;
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

/// Bytes with `/` between components, as git keeps them. The root is empty.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepoPath(Arc<[u8]>);

impl RepoPath {
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        Self(bytes.as_ref().into())
    }

    /// Where `path` lies below `root`, if it does.
    pub fn within(root: &Path, path: &Path) -> Option<Self> {
        Self::default().resolve(path.strip_prefix(root).ok()?.as_os_str().as_bytes())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn as_path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.0
            .rsplit_once_str("/")
            .map_or(self.bytes(), |(_, name)| name)
            .to_str_lossy()
    }

    pub fn stem(&self) -> Cow<'_, str> {
        self.as_path()
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
    }

    pub fn extension(&self) -> &str {
        self.as_path()
            .extension()
            .and_then(OsStr::to_str)
            .unwrap_or_default()
    }

    /// The folder that holds this path; the root holds itself.
    pub fn parent(&self) -> Self {
        Self::new(
            self.0
                .rsplit_once_str("/")
                .map_or(&[][..], |(folder, _)| folder),
        )
    }

    /// Each folder above this path, nearest first, the root last.
    pub fn folders(&self) -> impl Iterator<Item = Self> + use<> {
        self.parent().upwards()
    }

    /// This folder, then each above it.
    pub fn upwards(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), |folder| {
            (!folder.is_root()).then(|| folder.parent())
        })
    }

    pub fn join(&self, name: impl AsRef<[u8]>) -> Self {
        if self.is_root() {
            Self::new(name)
        } else {
            Self::new([self.bytes(), name.as_ref()].join(&b'/'))
        }
    }

    /// Joins a relative path that may hold `.` and `..`; `None` if it leaves the repository.
    pub fn resolve(&self, relative: impl AsRef<[u8]>) -> Option<Self> {
        if relative.as_ref().starts_with(b"/") {
            return None;
        }
        relative
            .as_ref()
            .split_str("/")
            .try_fold(self.clone(), |path, part| match part {
                b"" | b"." => Some(path),
                b".." => (!path.is_root()).then(|| path.parent()),
                name => Some(path.join(name)),
            })
    }

    /// Whether this is `folder` or lies below it.
    pub fn is_within(&self, folder: &Self) -> bool {
        folder.is_root()
            || self
                .0
                .strip_prefix(folder.bytes())
                .is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
    }

    /// The components that follow `folder`, which must hold this path.
    pub fn parts_below(&self, folder: &Self) -> Vec<String> {
        let rest = self.0.strip_prefix(folder.bytes()).unwrap_or_default();
        rest.split_str("/")
            .filter(|part| !part.is_empty())
            .map(|part| part.to_str_lossy().into_owned())
            .collect()
    }
}

impl Borrow<[u8]> for RepoPath {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_str_lossy())
    }
}

impl fmt::Debug for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_bstr().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_holds_only_whole_components() {
        let path = RepoPath::new("src/library/a.py");
        assert!(
            path.is_within(&RepoPath::new("src/library")) && path.is_within(&RepoPath::default())
        );
        assert!(!path.is_within(&RepoPath::new("src/lib")));
    }

    #[test]
    fn a_path_that_leaves_the_repository_does_not_resolve() {
        let folder = RepoPath::new("a/b");
        assert_eq!(folder.resolve("./../c"), Some(RepoPath::new("a/c")));
        assert_eq!(folder.resolve("../../../c"), None);
        assert_eq!(folder.resolve("/etc"), None);
    }
}
