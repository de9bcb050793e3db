//! Reads `witness-proofs.toml`, and refuses one that is wrong before anything runs.

use std::collections::BTreeMap;
use std::path::Path;

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::error::{Error, ErrorKind, Result};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::project::{FileRole, NamedTest, Project};
use crate::settings::{decode, parse_toml, read_typed};
use crate::syntax::Splice;

pub const NAME: &str = "witness-proofs.toml";

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    #[serde(default)]
    #[schemars(with = "Vec<Entry>")]
    proof: Vec<Spanned<Entry>>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub id: String,
    /// `<file>::<name>`.
    pub test: String,
    /// The defect that `inject` imitates.
    pub note: String,
    pub watches: Option<String>,
    pub blind_to: Option<String>,
    pub package: Option<String>,
    /// Edits to production code that must turn the test red.
    #[schemars(with = "Vec<Edit>")]
    inject: Vec<Spanned<Edit>>,
    /// Edits to test code that must let the defect through again.
    #[serde(default)]
    #[schemars(with = "Vec<Edit>")]
    weaken: Vec<Spanned<Edit>>,
}

/// `anchor` with `replace`, or `append`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Edit {
    path: String,
    anchor: Option<String>,
    replace: Option<String>,
    append: Option<String>,
}

/// An entry that fits the tree.
pub struct Proof {
    pub entry: Entry,
    pub test: NamedTest,
    pub inject: Overlay,
    /// The defect and the weakened test together.
    pub weaken: Option<Overlay>,
    /// Where the first edit is made.
    pub place: (RepoPath, usize),
}

impl Entry {
    pub fn weakens(&self) -> bool {
        !self.weaken.is_empty()
    }
}

pub struct ProofsFile {
    name: String,
    pub text: String,
    entries: Vec<Spanned<Entry>>,
}

type Splices = BTreeMap<RepoPath, Vec<Splice>>;

impl ProofsFile {
    /// The named file, or else the project's own; one that it lacks has no entries.
    pub fn read(named: Option<&Path>, project: &Project) -> Result<Self> {
        match named {
            Some(path) => Self::parse(
                &read_typed(path, ErrorKind::BadProof)?,
                &path.to_string_lossy(),
            ),
            None => Self::parse(
                &decode(
                    &project.text(&RepoPath::new(NAME))?,
                    NAME,
                    ErrorKind::BadProof,
                )?,
                NAME,
            ),
        }
    }

    fn parse(text: &str, name: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let this = Self {
            entries: parse_toml::<Written>(&text, name, ErrorKind::BadProof)?.proof,
            name: name.to_owned(),
            text,
        };
        for (place, spanned) in this.entries.iter().enumerate() {
            let (entry, bad) = (spanned.get_ref(), |problem: &str, hint: &str| {
                Err(this.bad(spanned, spanned.get_ref(), problem, hint))
            });
            if entry.id.is_empty()
                || entry.id == "none"
                || entry
                    .id
                    .contains(|letter: char| letter.is_whitespace() || letter == ',')
            {
                return bad(
                    "its id is not one that a marker could cite",
                    "use one word, other than `none`",
                );
            } else if this.entries[..place]
                .iter()
                .any(|earlier| earlier.get_ref().id == entry.id)
            {
                return bad("an earlier entry has the same id", "give each its own");
            } else if entry.note.trim().is_empty() {
                return bad("its note is empty", "say what defect the edit imitates");
            } else if entry.inject.is_empty() {
                return bad(
                    "its `inject` is empty",
                    "add an edit that puts the defect in",
                );
            }
        }
        Ok(this)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().map(Spanned::get_ref)
    }

    /// The entries with these ids, or all for none, each fitted to the tree.
    pub fn proofs(&self, ids: &[String], project: &Project) -> Result<Vec<Proof>> {
        if self.entries.is_empty() {
            return Err(Error::new(
                ErrorKind::BadProof,
                format!("{} has no entry", self.name),
                "add a [[proof]] table",
            ));
        }
        if let Some(unknown) = ids
            .iter()
            .find(|id| self.entries().all(|entry| entry.id != **id))
        {
            let known: Vec<&str> = self.entries().take(12).map(|entry| &*entry.id).collect();
            return Err(Error::new(
                ErrorKind::BadProof,
                format!("{} has no proof `{unknown}`", self.name),
                format!("it has {}", known.join(", ")),
            ));
        }
        let mut proofs = self
            .entries
            .iter()
            .map(|entry| self.fit(entry, project))
            .collect::<Result<Vec<_>>>()?;
        proofs.retain(|proof| ids.is_empty() || ids.contains(&proof.entry.id));
        Ok(proofs)
    }

    fn bad<T>(&self, at: &Spanned<T>, entry: &Entry, problem: &str, hint: &str) -> Error {
        let line = self
            .text
            .bytes()
            .take(at.span().start)
            .filter(|&byte| byte == b'\n')
            .count()
            + 1;
        Error::new(
            ErrorKind::BadProof,
            format!(
                "{}, line {line}: proof `{}`: {problem}",
                self.name, entry.id
            ),
            hint,
        )
    }

    fn fit(&self, spanned: &Spanned<Entry>, project: &Project) -> Result<Proof> {
        let entry = spanned.get_ref();
        let test = project.test_named(&entry.test)?;
        let test = test.ok_or_else(|| {
            self.bad(
                spanned,
                entry,
                &format!("`{}` is in no test module of this commit", entry.test),
                "name it as <file>::<name>",
            )
        })?;
        let mut splices = Splices::new();
        let places = entry
            .inject
            .iter()
            .map(|edit| self.add(edit, entry, false, project, &mut splices))
            .collect::<Result<Vec<_>>>()?;
        let inject = overlay(project, &splices)?;
        entry
            .weaken
            .iter()
            .try_for_each(|edit| self.add(edit, entry, true, project, &mut splices).map(drop))?;
        let weaken = entry
            .weakens()
            .then(|| overlay(project, &splices))
            .transpose()?;
        Ok(Proof {
            entry: entry.clone(),
            test,
            inject,
            weaken,
            place: places[0].clone(),
        })
    }

    /// Gives the file and line of the edit.
    fn add(
        &self,
        spanned: &Spanned<Edit>,
        entry: &Entry,
        is_weaken: bool,
        project: &Project,
        splices: &mut Splices,
    ) -> Result<(RepoPath, usize)> {
        let (edit, bad) = (spanned.get_ref(), |problem: String, hint: &str| {
            self.bad(spanned, entry, &problem, hint)
        });
        let path = RepoPath::default()
            .resolve(&edit.path)
            .filter(|path| project.tree.get(path).is_some_and(|entry| entry.is_file()));
        let path = path.ok_or_else(|| {
            bad(
                format!("{} is not a file of this commit", edit.path),
                "give a path from the repository's root",
            )
        })?;
        let source = project.source(&path)?;
        let text = source.text();
        // The file decides what ends a line.
        let written = |words: &String| {
            if text.contains_str("\r\n") {
                words.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                words.clone()
            }
        };
        let splice = match (&edit.anchor, &edit.replace, &edit.append) {
            (Some(anchor), Some(replacement), None) if !anchor.is_empty() => {
                let anchor = written(anchor);
                match (text.find(&anchor), text.rfind(&anchor)) {
                    (Some(first), Some(last)) if first == last => {
                        Splice::new(first..first + anchor.len(), written(replacement))
                    }
                    (None, _) => {
                        return Err(bad(
                            format!("the anchor is not in {path}"),
                            "copy it from the committed file, spaces and all",
                        ));
                    }
                    _ => {
                        return Err(bad(
                            format!("the anchor occurs more than once in {path}"),
                            "lengthen it until it is unique",
                        ));
                    }
                }
            }
            (None, None, Some(more)) => Splice::new(text.len()..text.len(), written(more)),
            _ => {
                return Err(bad(
                    "an edit is `anchor` with `replace`, or `append`".to_owned(),
                    "write one or the other, and no empty anchor",
                ));
            }
        };
        if text[splice.range.clone()] == splice.text {
            return Err(bad(
                "the edit changes nothing".to_owned(),
                "make `replace` differ from `anchor`",
            ));
        }
        let (lines, role, mask) = (
            source.lines.lines_of(&splice.range),
            project.role(&path)?,
            source.test_mask(),
        );
        let mut is_test_code = lines.clone().map(|line| {
            role.is_test_code()
                || matches!(role, FileRole::Production(_))
                    && !splice.range.is_empty()
                    && mask.get(line) == Some(&true)
        });
        if is_test_code.any(|is_test_code| is_test_code != is_weaken) {
            let problem = if is_weaken {
                "`weaken` edits what is not test code"
            } else {
                "`inject` edits test code"
            };
            return Err(bad(
                format!("{problem}, in {path}"),
                "inject the defect into production code, and weaken the test",
            ));
        }
        let others = splices.entry(path.clone()).or_default();
        if others
            .iter()
            .any(|other| crate::syntax::overlap(&other.range, &splice.range))
        {
            return Err(bad(
                format!("two edits overlap in {path}"),
                "join them into one",
            ));
        }
        others.push(splice);
        Ok((path, *source.lines.shown(&lines).start()))
    }
}

fn overlay(project: &Project, splices: &Splices) -> Result<Overlay> {
    splices
        .iter()
        .map(|(path, splices)| {
            Ok((
                path.clone(),
                Some(Splice::apply(&project.text(path)?, splices)),
            ))
        })
        .collect()
}
