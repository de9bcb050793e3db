//! Reads `witness-proofs.toml`, and refuses one that is wrong before anything runs.

use std::path::Path;

use toml::Spanned;

use super::document::{ProofEntry, ProofsDocument};
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;
use crate::project::Project;
use crate::settings::{decode, parse_toml, read_typed};

pub const FILE_NAME: &str = "witness-proofs.toml";

/// A marker cites this in place of an id, to say that its test has no proof.
pub const NO_PROOF: &str = "none";

/// The hint for an unknown id lists this many of the known ones.
const MOST_IDS_IN_HINT: usize = 12;

pub struct ProofsFile {
    /// Messages call the file by this.
    name: String,
    pub text: String,
    pub entries: Vec<Spanned<ProofEntry>>,
}

/// What is wrong with an entry or with one of its edits.
pub struct EntryFault {
    problem: String,
    hint: &'static str,
}

impl EntryFault {
    pub fn new(problem: impl Into<String>, hint: &'static str) -> Self {
        Self {
            problem: problem.into(),
            hint,
        }
    }
}

impl ProofsFile {
    /// Reads the named file, or else the project's own. A project that lacks one has no entries.
    pub fn read(named: Option<&Path>, project: &Project) -> Result<Self> {
        if let Some(path) = named {
            let text = read_typed(path, ErrorKind::BadProof)?;
            return Self::parse(&text, &path.to_string_lossy());
        }
        let bytes = project.text(&RepoPath::new(FILE_NAME))?;
        Self::parse(&decode(&bytes, FILE_NAME, ErrorKind::BadProof)?, FILE_NAME)
    }

    fn parse(text: &str, name: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let document: ProofsDocument = parse_toml(&text, name, ErrorKind::BadProof)?;
        let file = Self {
            name: name.to_owned(),
            text,
            entries: document.proof,
        };
        for (index, entry) in file.entries.iter().enumerate() {
            if let Some(fault) = fault_in(entry.get_ref(), &file.entries[..index]) {
                return Err(file.error_at(entry, entry.get_ref(), fault));
            }
        }
        Ok(file)
    }

    pub fn entry(&self, id: &str) -> Option<&ProofEntry> {
        let mut entries = self.entries.iter().map(Spanned::get_ref);
        entries.find(|entry| entry.id == id)
    }

    /// Fails if the file is empty, or lacks one of these ids.
    pub fn require_entries(&self, ids: &[String]) -> Result<()> {
        if self.entries.is_empty() {
            return Err(Error::new(
                ErrorKind::BadProof,
                format!("{} has no entry", self.name),
                "add a [[proof]] table",
            ));
        }
        if let Some(unknown) = ids.iter().find(|id| self.entry(id).is_none()) {
            let listed = self.entries.iter().take(MOST_IDS_IN_HINT);
            let known: Vec<&str> = listed.map(|entry| &*entry.get_ref().id).collect();
            return Err(Error::new(
                ErrorKind::BadProof,
                format!("{} has no proof `{unknown}`", self.name),
                format!("it has {}", known.join(", ")),
            ));
        }
        Ok(())
    }

    /// Words a fault, with the line of `table`, which is `entry` itself or one of its edits.
    pub fn error_at<T>(&self, table: &Spanned<T>, entry: &ProofEntry, fault: EntryFault) -> Error {
        let before = self.text.bytes().take(table.span().start);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        let message = format!(
            "{}, line {line}: proof `{}`: {}",
            self.name, entry.id, fault.problem
        );
        Error::new(ErrorKind::BadProof, message, fault.hint)
    }
}

/// Finds what is wrong with an entry whatever the tree holds.
fn fault_in(entry: &ProofEntry, earlier: &[Spanned<ProofEntry>]) -> Option<EntryFault> {
    let (problem, hint) = if !can_be_cited(&entry.id) {
        (
            "its id is not one that a marker could cite",
            "use one word, other than `none`",
        )
    } else if earlier.iter().any(|other| other.get_ref().id == entry.id) {
        ("an earlier entry has the same id", "give each its own")
    } else if entry.note.trim().is_empty() {
        ("its note is empty", "say what defect the edit imitates")
    } else if entry.inject.is_empty() {
        (
            "its `inject` is empty",
            "add an edit that puts the defect in",
        )
    } else {
        return None;
    };
    Some(EntryFault::new(problem, hint))
}

fn can_be_cited(id: &str) -> bool {
    let is_separator = |letter: char| letter.is_whitespace() || letter == ',';
    !id.is_empty() && id != NO_PROOF && !id.contains(is_separator)
}
