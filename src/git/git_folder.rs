//! Makes the files of a checkout's own git folder, so that tests and build tools can call git.
//!
//! The folder reads the objects of the user's repository, and shares nothing else with it.

use std::os::unix::ffi::OsStrExt;

use bstr::ByteVec;

use super::errors::WhileReading;
use super::{Id, Repo};
use crate::error::Result;

impl Repo {
    /// Returns the name and content of each file in the git folder of a checkout of `tree`.
    pub(super) fn git_folder_files(
        &self,
        tree: Id,
        head: Option<Id>,
    ) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let mut files = vec![
            ("HEAD", head_file(head)),
            ("config", self.config_file()),
            ("index", self.index_file(tree)?),
            ("objects/info/alternates", self.alternates_file()),
            ("packed-refs", self.tags_file()?),
        ];
        if let Ok(shallow_commits) = std::fs::read(self.common_dir().join("shallow")) {
            files.push(("shallow", shallow_commits));
        }
        Ok(files)
    }

    fn config_file(&self) -> Vec<u8> {
        let format = if self.has_sha1_ids() {
            "[core]\n\trepositoryformatversion = 0\n"
        } else {
            "[extensions]\n\tobjectformat = sha256\n[core]\n\trepositoryformatversion = 1\n"
        };
        format!("{format}\tbare = false\n[gc]\n\tauto = 0\n").into_bytes()
    }

    fn index_file(&self, tree: Id) -> Result<Vec<u8>> {
        let index = self.gix().index_from_tree(&tree).reading("the tree")?;
        let mut content = Vec::new();
        index
            .write_to(&mut content, Default::default())
            .reading("the tree")?;
        Ok(content)
    }

    fn alternates_file(&self) -> Vec<u8> {
        let objects = self.common_dir().join("objects");
        [objects.as_os_str().as_bytes(), b"\n"].concat()
    }

    /// The tags are there because tools that work out a version call `git describe`.
    fn tags_file(&self) -> Result<Vec<u8>> {
        if let Some(refs) = &self.reftable {
            return Ok(refs.tags());
        }
        let repo = self.gix();
        let references = repo.references().reading("the tags")?;
        let mut content = Vec::new();
        for tag in references.tags().reading("the tags")?.flatten() {
            if let Some(id) = tag.try_id() {
                content.push_str(format!("{id} "));
                content.push_str(tag.name().as_bstr());
                content.push(b'\n');
            }
        }
        Ok(content)
    }
}

fn head_file(head: Option<Id>) -> Vec<u8> {
    match head {
        Some(id) => format!("{id}\n").into_bytes(),
        None => b"ref: refs/heads/main\n".to_vec(),
    }
}
