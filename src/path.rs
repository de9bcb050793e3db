//! A path inside a repository.

use std::borrow::{Borrow, Cow};
use std::ffi::OsStr;
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

/// A path from the repository's root, as git keeps it: bytes, with `/` between components. The root
/// itself is empty.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepoPath(Arc<[u8]>);

impl RepoPath {
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        Self(bytes.as_ref().into())
    }

    /// Returns where `path` lies below `root`, if it does.
    pub fn within(root: &Path, path: &Path) -> Option<Self> {
        let relative = path.strip_prefix(root).ok()?;
        Self::default().resolve(relative.as_os_str().as_bytes())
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

    /// Returns the last component.
    pub fn name(&self) -> Cow<'_, str> {
        match self.0.rsplit_once_str("/") {
            Some((_, name)) => name.to_str_lossy(),
            None => self.0.to_str_lossy(),
        }
    }

    /// Returns the name without its extension.
    pub fn stem(&self) -> Cow<'_, str> {
        self.as_path()
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
    }

    /// Returns the extension without its dot, which is empty if there is none.
    pub fn extension(&self) -> &str {
        self.as_path()
            .extension()
            .and_then(OsStr::to_str)
            .unwrap_or_default()
    }

    /// Returns the folder that holds this path. The root holds itself.
    pub fn parent(&self) -> Self {
        match self.0.rsplit_once_str("/") {
            Some((folder, _)) => Self::new(folder),
            None => Self::default(),
        }
    }

    /// Returns each folder above this path, the nearest first and the root last.
    pub fn folders(&self) -> impl Iterator<Item = Self> + use<> {
        self.parent().upwards()
    }

    /// Returns this path, and then each folder above it.
    pub fn upwards(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), |folder| {
            if folder.is_root() {
                None
            } else {
                Some(folder.parent())
            }
        })
    }

    pub fn join(&self, name: impl AsRef<[u8]>) -> Self {
        if self.is_root() {
            Self::new(name)
        } else {
            Self::new([self.bytes(), name.as_ref()].join(&b'/'))
        }
    }

    /// Joins a relative path that may hold `.` and `..`. Returns `None` if it leaves the repository.
    pub fn resolve(&self, relative: impl AsRef<[u8]>) -> Option<Self> {
        let relative = relative.as_ref();
        if relative.starts_with(b"/") {
            return None;
        }
        let mut path = self.clone();
        for part in relative.split_str("/") {
            match part {
                b"" | b"." => {}
                b".." if path.is_root() => return None,
                b".." => path = path.parent(),
                name => path = path.join(name),
            }
        }
        Some(path)
    }

    /// Whether this is `folder` or lies below it.
    pub fn is_within(&self, folder: &Self) -> bool {
        match self.0.strip_prefix(folder.bytes()) {
            Some(rest) => folder.is_root() || rest.is_empty() || rest.starts_with(b"/"),
            None => false,
        }
    }

    /// Returns the components that follow `folder`, which must hold this path.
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
        let path = RepoPath::new("src/library/file");
        assert!(path.is_within(&RepoPath::new("src/library")));
        assert!(path.is_within(&RepoPath::default()));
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
