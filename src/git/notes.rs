//! Notes under `refs/notes/witness`: the one thing that witness ever writes to a repository.

use super::{Id, Reading, Repo, explain};
use crate::error::{Error, ErrorKind, Result};

pub const NOTES_REF: &str = "refs/notes/witness";

impl Repo {
    /// The text of every note.
    pub fn notes(&self) -> Result<Vec<Vec<u8>>> {
        if self
            .gix()
            .try_find_reference(NOTES_REF)
            .reading("the notes")?
            .is_none()
        {
            return Ok(Vec::new());
        }
        let tree = self.tree(self.resolve(NOTES_REF)?.tree)?;
        tree.iter()
            .filter(|(_, entry)| entry.is_file())
            .map(|(_, entry)| self.blob(entry.id))
            .collect()
    }

    /// Adds a line to a commit's note, unless it is there. One record a line lets `git notes merge -s cat_sort_uniq`
    /// join the notes of two clones.
    pub fn add_to_note(&self, commit: Id, line: &str) -> Result<()> {
        let failed = |cause: gix::Error| {
            Error::new(
                ErrorKind::Io,
                format!("cannot write {NOTES_REF}: {}", explain(&cause)),
                "check that the repository can be written, and try again",
            )
        };
        // The usual handle keeps what it writes in memory.
        let mut repo = gix::open(self.gix().git_dir()).map_err(failed)?;
        repo.committer_or_set_fallback("witness", "witness@localhost")
            .map_err(failed)?;
        if repo.author().is_none() {
            let mut config = repo.config_snapshot_mut();
            config
                .append_config(
                    ["author.name=witness", "author.email=witness@localhost"],
                    gix::config::Source::Api,
                )
                .map_err(failed)?;
        }
        let mut notes = repo
            .notes()
            .and_then(|notes| notes.with_refs([NOTES_REF]))
            .map_err(failed)?
            .with_commit_message("Publish a receipt");
        let mut text = notes
            .get(commit)
            .map_err(failed)?
            .first()
            .map(|note| note.blob.data.clone())
            .unwrap_or_default();
        if text
            .split(|&byte| byte == b'\n')
            .all(|known| known != line.as_bytes())
        {
            text.extend(text.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
            text.extend(line.bytes().chain([b'\n']));
            notes.replace(NOTES_REF, commit, text).map_err(failed)?;
        }
        Ok(())
    }
}
