//! Files that are laid over a tree, which is how every edit reaches a checkout.

use std::collections::BTreeMap;

use crate::path::RepoPath;

/// The new content of each path. `None` takes the file away.
pub type Overlay = BTreeMap<RepoPath, Option<Vec<u8>>>;

/// Stands for an overlay: two that hold the same files have the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OverlayKey(u128);

impl OverlayKey {
    pub fn of(overlay: &Overlay) -> Self {
        let parts = overlay
            .iter()
            .flat_map(|(path, text)| [path.bytes(), text.as_deref().unwrap_or(b"\0gone")]);
        Self(crate::digest(parts))
    }
}
