//! Lends a checkout the packages that the user has installed.
//!
//! Each `node_modules` is a real folder of links, so what a tool writes there stays in the checkout.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::error::{At, Result};
use crate::path::RepoPath;

const FOLDER: &str = "node_modules";
/// Tools write to these.
const CACHES: [&str; 6] = [
    ".cache",
    ".tmp",
    ".vite",
    ".vite-temp",
    ".vitest",
    ".tsbuildinfo",
];

/// Gives this folder of the checkout the packages that it has in the user's tree.
pub fn lend(users_tree: &Path, checkout: &Path, folder: &RepoPath) -> Result<()> {
    let users_tree = users_tree.canonicalize().unwrap_or_default();
    let place = folder.join(FOLDER);
    link_entries(
        &users_tree,
        checkout,
        &users_tree.join(place.as_path()),
        &checkout.join(place.as_path()),
    )
}

fn link_entries(users_tree: &Path, checkout: &Path, from: &Path, to: &Path) -> Result<()> {
    let Ok(entries) = fs::read_dir(from) else {
        return Ok(());
    };
    fs::create_dir_all(to).at("create", to)?;
    for entry in entries.flatten() {
        let (name, link) = (entry.file_name(), to.join(entry.file_name()));
        if name.as_encoded_bytes().starts_with(b"@") || name == ".bin" {
            link_entries(users_tree, checkout, &entry.path(), &link)?;
        } else if !CACHES.iter().any(|cache| name == *cache) && link.symlink_metadata().is_err() {
            let target = in_workspace(users_tree, &entry)
                .map_or(entry.path(), |package| checkout.join(package.as_path()));
            symlink(target, &link).at("write", &link)?;
        }
    }
    Ok(())
}

/// Returns the package of the repository that this entry is a link to, if it is one.
fn in_workspace(users_tree: &Path, entry: &fs::DirEntry) -> Option<RepoPath> {
    if !entry.file_type().ok()?.is_symlink() {
        return None;
    }
    let package = RepoPath::within(users_tree, &entry.path().canonicalize().ok()?)?;
    (!package.upwards().any(|part| part.name() == FOLDER)).then_some(package)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_into_the_workspace_leads_to_the_checkout_and_a_cache_is_left_out() {
        let home = tempfile::tempdir().unwrap();
        let [user, checkout] =
            ["user", "checkout"].map(|name| home.path().canonicalize().unwrap().join(name));
        for folder in [
            "node_modules/@a",
            "node_modules/.vite",
            "node_modules/.pnpm/b",
            "packages/own",
        ] {
            fs::create_dir_all(user.join(folder)).unwrap();
        }
        symlink("../../packages/own", user.join("node_modules/@a/own")).unwrap();
        symlink(".pnpm/b", user.join("node_modules/b")).unwrap();

        lend(&user, &checkout, &RepoPath::default()).unwrap();
        let target = |name: &str| fs::read_link(checkout.join(FOLDER).join(name)).ok();
        assert_eq!(target("@a/own"), Some(checkout.join("packages/own")));
        assert_eq!(target("b"), Some(user.join("node_modules/b")));
        assert_eq!(target(".vite"), None);
    }
}
