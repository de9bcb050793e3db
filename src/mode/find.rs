//! Finds receipts, in the store and in git notes, by what users call them; and moves them between the two.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Invocation, short};
use crate::error::{At, Error, ErrorKind, Result};
use crate::git::Commit;
use crate::receipt::{Body, Sealed, Summary};

const LARGEST_INPUT: u64 = 64 << 20;

/// A receipt or ticket that the user names; `-` is stdin.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path).at("read", path)?)
    };
    let mut bytes = Vec::new();
    source
        .take(LARGEST_INPUT + 1)
        .read_to_end(&mut bytes)
        .at("read", path)?;
    if bytes.len() as u64 > LARGEST_INPUT {
        let message = format!(
            "{} is larger than 64 MiB, the fixed limit for a receipt or ticket",
            path.display()
        );
        return Err(Error::new(
            ErrorKind::LimitExceeded,
            message,
            "check that this is the right file",
        ));
    }
    Ok(bytes)
}

/// Every receipt that can be had here.
pub struct Archive<'a> {
    invocation: &'a Invocation,
    /// Newest first.
    pub summaries: Vec<Summary>,
    /// The text of those that only a note holds.
    noted: HashMap<String, Vec<u8>>,
    by_tree: HashMap<String, Vec<usize>>,
}

impl<'a> Archive<'a> {
    pub fn open(invocation: &'a Invocation) -> Result<Self> {
        Self::of(invocation, |_| true)
    }

    /// Only the receipts whose ids are wanted, which spares reading the rest.
    fn of(invocation: &'a Invocation, is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let stored: HashSet<String> = invocation
            .store
            .run_ids()?
            .into_iter()
            .filter(|id| is_wanted(id))
            .collect();
        let (mut summaries, mut noted) = (
            invocation.store.summaries(stored.iter().cloned().collect()),
            HashMap::new(),
        );
        for line in invocation
            .repo
            .notes()?
            .iter()
            .flat_map(|note| note.split(|&byte| byte == b'\n'))
        {
            let Ok(summary) = serde_json::from_slice::<Summary>(line) else {
                continue;
            };
            if is_wanted(&summary.run_id)
                && !stored.contains(&summary.run_id)
                && noted
                    .insert(summary.run_id.clone(), line.to_vec())
                    .is_none()
            {
                summaries.push(summary);
            }
        }
        Summary::sort(&mut summaries);
        let mut by_tree: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, summary) in summaries
            .iter()
            .enumerate()
            .filter(|(_, summary)| summary.run_id.starts_with("witness-commit-"))
        {
            // One that cannot be read is filed under the commit in its id.
            by_tree
                .entry(
                    summary
                        .tree
                        .clone()
                        .unwrap_or_else(|| short(&summary.run_id["witness-commit-".len()..])),
                )
                .or_default()
                .push(place);
        }
        Ok(Self {
            invocation,
            summaries,
            noted,
            by_tree,
        })
    }

    /// Fails with `bad-receipt` if it was changed.
    pub fn read(&self, run_id: &str) -> Result<Sealed> {
        let text = self
            .noted
            .get(run_id)
            .cloned()
            .map_or_else(|| self.invocation.store.text(run_id), |text| Ok(Some(text)))?;
        let sealed = Sealed::open(&text.unwrap_or_default(), run_id)?;
        if sealed.receipt.run_id != run_id {
            return Err(Error::new(
                ErrorKind::BadReceipt,
                format!("{run_id}: the file holds another receipt"),
                "witness it again",
            ));
        }
        Ok(sealed)
    }

    /// The receipts of the change that this commit makes, newest first, whatever commit they were made on.
    pub fn of_change(&self, commit: &Commit) -> Vec<&Summary> {
        let repo = &self.invocation.repo;
        let base_tree = repo.first_parent(commit).ok().map(|parent| {
            parent
                .map_or_else(|| repo.empty_tree(), |parent| parent.tree)
                .to_string()
        });
        let filed = |key: String| {
            self.by_tree
                .get(&key)
                .into_iter()
                .flatten()
                .map(|&place| &self.summaries[place])
        };
        let is_same = |summary: &&Summary| {
            summary.base_tree == base_tree
                || !summary.spans_commits && summary.commit == Some(commit.id.to_string())
        };
        filed(short(commit.id))
            .chain(filed(commit.tree.to_string()).filter(is_same))
            .collect()
    }

    /// Those with this id, or whose id starts so. gzkit's ids end in the same 32 digits as ours.
    pub fn named(&self, name: &str) -> Vec<&Summary> {
        let own = match name.strip_prefix("arb-red-") {
            Some(rest) if rest.starts_with("commit-") => format!("witness-{rest}"),
            Some(rest) => format!("witness-req-{rest}"),
            None => name.to_owned(),
        };
        self.summaries
            .iter()
            .filter(|summary| name.contains('-') && summary.run_id.starts_with(&own))
            .collect()
    }
}

pub fn looks_like_an_id(name: &str) -> bool {
    name.starts_with("witness-") || name.starts_with("arb-red-")
}

/// Every receipt in the store, newest first.
pub fn list(invocation: &Invocation) -> Result<Vec<Summary>> {
    Ok(invocation.store.summaries(invocation.store.run_ids()?))
}

/// The receipt with this id or unique start of one, or the newest of this commit.
pub fn find(invocation: &Invocation, name: &str) -> Result<Sealed> {
    let unknown = |message: String| {
        Error::new(
            ErrorKind::UnknownReceipt,
            message,
            "`witness list` shows the stored receipts",
        )
    };
    if looks_like_an_id(name) {
        let archive = Archive::of(invocation, |id| {
            id.starts_with(name) || name.starts_with("arb-red-")
        })?;
        match archive.named(name)[..] {
            [] => {}
            [only] => return archive.read(&only.run_id),
            ref several => {
                return Err(unknown(format!(
                    "{} receipts start with {name}",
                    several.len()
                )));
            }
        }
    }
    let commit = invocation
        .repo
        .resolve(name)
        .map_err(|_| unknown(format!("`{name}` is neither a stored receipt nor a commit")))?;
    let own = Archive::of(invocation, |id| {
        id.starts_with(&format!("witness-commit-{}-", short(commit.id)))
    })?;
    if let Some(newest) = own.summaries.first() {
        return own.read(&newest.run_id);
    }
    let archive = Archive::open(invocation)?;
    archive.read(
        &archive
            .of_change(&commit)
            .first()
            .ok_or_else(|| unknown(format!("commit {} has no receipt", short(commit.id))))?
            .run_id,
    )
}

/// Takes in all of these files or none. Gives the ids that were new, and those that were there already.
pub fn import(invocation: &Invocation, files: &[PathBuf]) -> Result<(Vec<String>, Vec<String>)> {
    let read = |file: &PathBuf| {
        let sealed = Sealed::open(&read_input(file)?, &file.to_string_lossy())?;
        let id = &sealed.receipt.run_id;
        let known = invocation
            .store
            .text(id)?
            .and_then(|text| Sealed::open(&text, id).ok());
        if known
            .as_ref()
            .is_some_and(|known| known.receipt.digest != sealed.receipt.digest)
        {
            return Err(Error::new(
                ErrorKind::BadReceipt,
                format!(
                    "{}: the store holds another receipt with the id {id}",
                    file.display()
                ),
                "one of the two was edited; witness it again",
            ));
        }
        Ok((sealed, known.is_some()))
    };
    // Files are read twice, so that many receipts need not be held at once. A pipe can be read only once.
    let held = files
        .iter()
        .map(|file| read(file).map(|found| (!file.is_file()).then_some(found)))
        .collect::<Result<Vec<_>>>()?;
    let (mut new, mut known) = (Vec::new(), Vec::new());
    for (file, held) in files.iter().zip(held) {
        let (sealed, is_known) = held.map_or_else(|| read(file), Ok)?;
        if !is_known {
            invocation.store.save(
                &sealed,
                invocation.store.begin(sealed.receipt.run_id.clone())?,
            )?;
        }
        if is_known { &mut known } else { &mut new }.push(sealed.receipt.run_id);
    }
    Ok((new, known))
}

/// Attaches a receipt to its commit. Gives the ids of both.
pub fn publish(invocation: &Invocation, name: &str) -> Result<(String, String)> {
    let Sealed { receipt, json } = find(invocation, name)?;
    let recorded = match &receipt.body {
        Body::Commit(own) => own.commit.clone(),
        Body::Proof(own) => Some(own.commit.clone()),
        Body::Audit(_) | Body::Red(_) => receipt.git.commit.clone(),
    };
    // A receipt of staged work, or of a commit since reworded, goes to the commit that has its tree now.
    let has_its_tree = |commit: &Commit| json["tree"] == commit.tree.to_string();
    let named = invocation
        .repo
        .resolve(if looks_like_an_id(name) { "HEAD" } else { name })
        .ok()
        .filter(has_its_tree);
    let own = || invocation.repo.resolve(recorded.as_ref()?).ok();
    let commit = if looks_like_an_id(name) {
        own().or(named)
    } else {
        named.or_else(own)
    }
    .ok_or_else(|| {
        Error::new(
            ErrorKind::Usage,
            format!("{} is of work that no commit here holds", receipt.run_id),
            "commit that work, then publish the commit",
        )
    })?;
    invocation.repo.add_to_note(commit.id, &json.to_string())?;
    Ok((receipt.run_id, commit.id.to_string()))
}
