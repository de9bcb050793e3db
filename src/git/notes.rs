//! Reads and writes `refs/notes/witness`, the one thing that witness ever writes to a repository.

use bstr::ByteSlice;

use super::errors::{WhileReading, root_cause};
use super::{Id, Repo};
use crate::error::{Error, ErrorKind, Result};

pub const NOTES_REF: &str = "refs/notes/witness";

impl Repo {
    /// Returns the text of every note.
    pub fn notes(&self) -> Result<Vec<Vec<u8>>> {
        if !self.has_notes()? {
            return Ok(Vec::new());
        }
        let tree = self.tree(self.resolve(NOTES_REF)?.tree)?;
        tree.iter()
            .filter(|(_, entry)| entry.is_file())
            .map(|(_, entry)| self.blob(entry.id))
            .collect()
    }

    /// Adds a line to a commit's note, unless it is there. With one record on each line,
    /// `git notes merge -s cat_sort_uniq` can join the notes of two clones.
    pub fn add_to_note(&self, commit: Id, line: &str) -> Result<()> {
        let written = match &self.reftable {
            Some(refs) => refs
                .add_to_note(NOTES_REF, commit, line)
                .map_err(|cause| cause.to_string()),
            None => self
                .write_note_line(commit, line)
                .map_err(|cause| root_cause(&cause)),
        };
        written.map_err(|cause| {
            Error::new(
                ErrorKind::Io,
                format!("cannot write {NOTES_REF}: {cause}"),
                "check that the repository can be written, and try again",
            )
        })
    }

    fn has_notes(&self) -> Result<bool> {
        if let Some(refs) = &self.reftable {
            return Ok(refs.commit_id(NOTES_REF).is_some());
        }
        let repo = self.gix();
        let reference = repo.try_find_reference(NOTES_REF).reading("the notes")?;
        Ok(reference.is_some())
    }

    fn write_note_line(&self, commit: Id, line: &str) -> gix::Result<()> {
        let repo = self.open_for_writing()?;
        let mut notes = repo
            .notes()?
            .with_refs([NOTES_REF])?
            .with_commit_message("Publish a receipt");
        let mut text = match notes.get(commit)?.first() {
            Some(note) => note.blob.data.clone(),
            None => Vec::new(),
        };
        if text.split_str("\n").any(|known| known == line.as_bytes()) {
            return Ok(());
        }
        if !text.is_empty() && !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        text.extend_from_slice(line.as_bytes());
        text.push(b'\n');
        notes.replace(NOTES_REF, commit, text)?;
        Ok(())
    }

    /// Opens a second handle, since the usual one keeps what it writes in memory. It can commit
    /// even where the user has set no name.
    fn open_for_writing(&self) -> gix::Result<gix::Repository> {
        let mut repo = gix::open(self.gix().git_dir())?;
        repo.committer_or_set_fallback("witness", "witness@localhost")?;
        if repo.author().is_none() {
            repo.config_snapshot_mut().append_config(
                ["author.name=witness", "author.email=witness@localhost"],
                gix::config::Source::Api,
            )?;
        }
        Ok(repo)
    }
}
