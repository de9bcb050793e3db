//! Fits the entries of a proofs file to a tree: finds each test, and makes each edit.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use toml::Spanned;

use super::document::{ProofEdit, ProofEntry};
use super::file::{EntryFault, ProofsFile};
use crate::error::Result;
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::project::{FileRole, NamedTest, Project};
use crate::syntax::{self, Source, Splice};

/// An entry that fits the tree.
pub struct Proof {
    pub entry: ProofEntry,
    pub test: NamedTest,
    pub inject: Overlay,
    /// This holds the defect and the weakened test together. If the entry does not weaken its test,
    /// it is never run.
    pub weaken: Overlay,
    pub first_edit: EditPlace,
}

pub struct EditPlace {
    pub path: RepoPath,
    pub line: usize,
}

/// Returns the proofs with these ids, or all where no id is given. Every entry must fit, even one
/// that was not asked for.
pub fn proofs(file: &ProofsFile, ids: &[String], project: &Project) -> Result<Vec<Proof>> {
    file.require_entries(ids)?;
    let mut proofs = Vec::new();
    for entry in &file.entries {
        let proof = fit(file, entry, project)?;
        if ids.is_empty() || ids.contains(&proof.entry.id) {
            proofs.push(proof);
        }
    }
    Ok(proofs)
}

fn fit(file: &ProofsFile, table: &Spanned<ProofEntry>, project: &Project) -> Result<Proof> {
    let entry = table.get_ref();
    let Some(test) = project.test_named(&entry.test)? else {
        let problem = format!("`{}` is in no test module of this commit", entry.test);
        let fault = EntryFault::new(problem, "name it as <file>::<name>");
        return Err(file.error_at(table, entry, fault));
    };

    let mut edits = FittedEdits {
        file,
        entry,
        project,
        splices: BTreeMap::new(),
    };
    let mut places = Vec::new();
    for edit in &entry.inject {
        places.push(edits.add(edit, EditPurpose::Inject)?);
    }
    let inject = edits.overlay()?;
    for edit in &entry.weaken {
        edits.add(edit, EditPurpose::Weaken)?;
    }
    Ok(Proof {
        entry: entry.clone(),
        test,
        inject,
        weaken: edits.overlay()?,
        // A file with an empty `inject` was refused when it was read.
        first_edit: places.remove(0),
    })
}

#[derive(Clone, Copy)]
enum EditPurpose {
    Inject,
    Weaken,
}

/// The edits of one entry that have been fitted so far.
struct FittedEdits<'a> {
    file: &'a ProofsFile,
    entry: &'a ProofEntry,
    project: &'a Project,
    splices: BTreeMap<RepoPath, Vec<Splice>>,
}

impl FittedEdits<'_> {
    fn add(&mut self, table: &Spanned<ProofEdit>, purpose: EditPurpose) -> Result<EditPlace> {
        let edit = table.get_ref();
        let refuse = |fault| self.file.error_at(table, self.entry, fault);
        let path = file_to_edit(edit, self.project).map_err(refuse)?;
        let source = self.project.source(&path)?;
        let splice = splice_for(edit, &path, source.text()).map_err(refuse)?;
        let role = self.project.role(&path)?;
        if let Some(problem) = wrong_kind_of_code(purpose, &splice, &source, role) {
            return Err(refuse(EntryFault::new(
                format!("{problem}, in {path}"),
                "inject the defect into production code, and weaken the test",
            )));
        }

        let others = self.splices.entry(path.clone()).or_default();
        if others
            .iter()
            .any(|other| syntax::overlap(&other.range, &splice.range))
        {
            let problem = format!("two edits overlap in {path}");
            return Err(refuse(EntryFault::new(problem, "join them into one")));
        }
        let lines = source.lines.lines_of(&splice.range);
        let line = *source.lines.shown(&lines).start();
        others.push(splice);
        Ok(EditPlace { path, line })
    }

    fn overlay(&self) -> Result<Overlay> {
        let mut overlay = Overlay::new();
        for (path, splices) in &self.splices {
            let edited = Splice::apply(&self.project.text(path)?, splices);
            overlay.insert(path.clone(), Some(edited));
        }
        Ok(overlay)
    }
}

fn file_to_edit(edit: &ProofEdit, project: &Project) -> Result<RepoPath, EntryFault> {
    if let Some(path) = RepoPath::default().resolve(&edit.path)
        && project.tree.get(&path).is_some_and(|entry| entry.is_file())
    {
        return Ok(path);
    }
    let problem = format!("{} is not a file of this commit", edit.path);
    Err(EntryFault::new(
        problem,
        "give a path from the repository's root",
    ))
}

/// `text` is that of the file at `path`.
fn splice_for(edit: &ProofEdit, path: &RepoPath, text: &[u8]) -> Result<Splice, EntryFault> {
    // The edited file decides what ends a line.
    let with_line_ends = |words: &str| {
        if text.contains_str("\r\n") {
            words.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            words.to_owned()
        }
    };
    let splice = match (&edit.anchor, &edit.replace, &edit.append) {
        (Some(anchor), Some(replacement), None) if !anchor.is_empty() => {
            let anchor = with_line_ends(anchor);
            let start = find_anchor(&anchor, path, text)?;
            Splice::new(start..start + anchor.len(), with_line_ends(replacement))
        }
        (None, None, Some(more)) => Splice::new(text.len()..text.len(), with_line_ends(more)),
        _ => {
            return Err(EntryFault::new(
                "an edit is `anchor` with `replace`, or `append`",
                "write one or the other, and no empty anchor",
            ));
        }
    };
    if text[splice.range.clone()] == splice.text {
        return Err(EntryFault::new(
            "the edit changes nothing",
            "make `replace` differ from `anchor`",
        ));
    }
    Ok(splice)
}

fn find_anchor(anchor: &str, path: &RepoPath, text: &[u8]) -> Result<usize, EntryFault> {
    let Some(start) = text.find(anchor) else {
        return Err(EntryFault::new(
            format!("the anchor is not in {path}"),
            "copy it from the committed file, spaces and all",
        ));
    };
    if text.rfind(anchor) != Some(start) {
        return Err(EntryFault::new(
            format!("the anchor occurs more than once in {path}"),
            "lengthen it until it is unique",
        ));
    }
    Ok(start)
}

/// A defect may touch no test code, and a weakening nothing else.
fn wrong_kind_of_code(
    purpose: EditPurpose,
    splice: &Splice,
    source: &Source,
    role: FileRole,
) -> Option<&'static str> {
    // What is appended to a production file is production code, even after a test at its end.
    let may_be_inline_test = matches!(role, FileRole::Production(_)) && !splice.range.is_empty();
    let mask = source.test_mask();
    for line in source.lines.lines_of(&splice.range) {
        let is_inline_test = may_be_inline_test && mask.get(line) == Some(&true);
        let is_test_code = role.is_test_code() || is_inline_test;
        match purpose {
            EditPurpose::Inject if is_test_code => return Some("`inject` edits test code"),
            EditPurpose::Weaken if !is_test_code => {
                return Some("`weaken` edits what is not test code");
            }
            _ => {}
        }
    }
    None
}
