//! Turns a file as git stores it into the file that git would check out, where `.gitattributes`
//! asks for other line endings or another encoding.

use std::io::Read;

use bstr::{BStr, ByteSlice};
use gix::filter::plumbing::Pipeline;
use gix::worktree::stack::state::attributes::Source;

use super::errors::WhileReading;
use super::{Id, Repo, Tree};
use crate::error::{At, Result};
use crate::path::RepoPath;

/// Attributes that hold none of these words leave every file as it is stored.
const CONVERTING_WORDS: &[&str] = &["crlf", "ident", "working-tree-encoding"];

/// Returns the text of all the tree's `.gitattributes` files, if they may ask for a conversion.
pub fn converting_attributes(repo: &Repo, tree: &Tree) -> Result<Option<Vec<u8>>> {
    let text = all_attributes(repo, tree)?;
    let may_convert = CONVERTING_WORDS.iter().any(|word| text.contains_str(word));
    Ok(may_convert.then_some(text))
}

pub fn uses_lfs(repo: &Repo, tree: &Tree) -> Result<bool> {
    Ok(all_attributes(repo, tree)?.contains_str("filter=lfs"))
}

fn all_attributes(repo: &Repo, tree: &Tree) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for (path, entry) in tree.iter() {
        if entry.is_file() && path.name() == ".gitattributes" {
            text.extend(repo.blob(entry.id)?);
        }
    }
    Ok(text)
}

/// Applies the attributes of one tree. Filter drivers are left out, since they run commands and
/// may fetch.
pub struct Conversion {
    attributes: gix::worktree::Stack,
    pipeline: Pipeline,
}

impl Conversion {
    pub fn new(repo: &Repo, tree: Id) -> Result<Self> {
        let repo = repo.gix();
        let index = repo.index_from_tree(&tree).reading("the tree")?;
        let attributes = repo
            .attributes_only(&index, Source::IdMapping)
            .reading(".gitattributes")?;
        Ok(Self {
            attributes: attributes.detach(),
            pipeline: Pipeline::new(Default::default(), repo.object_hash(), Default::default()),
        })
    }

    pub fn convert(&mut self, repo: &Repo, path: &RepoPath, stored: &[u8]) -> Result<Vec<u8>> {
        let name = path.bytes().as_bstr();
        let attributes = self
            .attributes
            .at_entry(name, None, &repo.gix().objects)
            .at("convert", path.as_path())?;
        let mut look_up = |_: &BStr, found: &mut _| {
            attributes.matching_attributes(found);
        };
        let mut reader = self
            .pipeline
            .convert_to_worktree(stored, name, &mut look_up, Default::default())
            .reading("a file")?;
        let mut converted = Vec::new();
        reader
            .read_to_end(&mut converted)
            .at("convert", path.as_path())?;
        Ok(converted)
    }
}
