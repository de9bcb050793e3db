//! Runs work whose child processes the kernel keeps from writing to some folders.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    path_beneath_rules,
};

/// This is the first version of Landlock that covers truncating a file.
pub(super) const LANDLOCK_VERSION: ABI = ABI::V3;

/// Does the work on a thread that cannot write in `protected`, other than in `allowed`. Returns
/// `None`, and does no work, where the system cannot see to that.
pub fn without_writes_to<T: Send>(
    protected: &[&Path],
    allowed: &[&Path],
    work: impl FnOnce() -> T + Send,
) -> Option<T> {
    let mut writable = all_but(protected);
    writable.extend(allowed.iter().map(PathBuf::from));
    std::thread::scope(|scope| {
        let thread = scope.spawn(|| allow_writes_only_in(&writable).ok().map(|()| work()));
        thread.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// The kernel takes only a list of what is allowed. That is all that lies beside the way down to a
/// protected folder, other than links, which could lead into one.
fn all_but(protected: &[&Path]) -> Vec<PathBuf> {
    let overlaps = |path: &Path| {
        let mut folders = protected.iter();
        folders.any(|folder| folder.starts_with(path) || path.starts_with(folder))
    };
    let above = protected
        .iter()
        .flat_map(|folder| folder.ancestors().skip(1));
    above
        .flat_map(|folder| folder.read_dir().into_iter().flatten().flatten())
        .map(|entry| entry.path())
        .filter(|path| !path.is_symlink() && !overlaps(path))
        .collect()
}

fn allow_writes_only_in(writable: &[PathBuf]) -> Result<(), RulesetError> {
    let writes = AccessFs::from_write(LANDLOCK_VERSION);
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(writes)?
        .create()?
        .add_rules(path_beneath_rules(writable, writes))?
        .restrict_self()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process;

    #[test]
    fn a_child_writes_beside_a_protected_folder_and_never_in_it() {
        let top = tempfile::tempdir().unwrap();
        let top = top.path().canonicalize().unwrap();
        let (tree, cache) = (top.join("tree"), top.join("tree/cache"));
        for folder in [&cache, &top.join("other")] {
            std::fs::create_dir_all(folder).unwrap();
        }
        std::os::unix::fs::symlink(&tree, top.join("link")).unwrap();
        let can_write = |file: &str| {
            let mut command = process::command("touch");
            command.arg(top.join(file));
            let answer = without_writes_to(&[&tree], &[&cache], || process::ask(command));
            answer.expect("the kernel has Landlock").unwrap().is_some()
        };
        let files = ["other/a", "tree/cache/a", "tree/a", "link/a"];
        assert_eq!(files.map(can_write), [true, true, false, false]);
    }
}
