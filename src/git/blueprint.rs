//! Everything that a checkout must hold: the tree, its submodules, and a git folder of its own.

use std::collections::BTreeMap;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use parking_lot::Mutex;

use super::{FileKind, Id, Reading, Repo, Tree};
use crate::error::{At, Result};
use crate::path::RepoPath;

pub struct Blueprint {
    items: BTreeMap<RepoPath, Item>,
    /// Present when `.gitattributes` may ask for other line endings or encodings than git stores.
    conversion: Option<Mutex<Conversion>>,
    repo: Arc<Repo>,
    /// Submodules whose commit is not on this machine.
    pub empty_submodules: Vec<RepoPath>,
}

pub struct Item {
    pub kind: FileKind,
    /// Two items with one key have the same kind and content.
    pub key: u128,
    origin: Origin,
}

enum Origin {
    Blob(Arc<Repo>, Id),
    Bytes(Vec<u8>),
    Disk(PathBuf),
}

struct Conversion {
    attributes: gix::worktree::Stack,
    pipeline: gix::filter::plumbing::Pipeline,
}

impl Item {
    fn new(kind: FileKind, identity: &[&[u8]], origin: Origin) -> Self {
        Self {
            kind,
            key: crate::digest([&[kind as u8][..]].iter().chain(identity)),
            origin,
        }
    }
}

impl Blueprint {
    /// `head` is what `git rev-parse HEAD` gives in the checkout.
    pub fn new(repo: &Arc<Repo>, tree: &Tree, head: Option<Id>) -> Result<Self> {
        let mut this = Self {
            items: BTreeMap::new(),
            conversion: None,
            repo: repo.clone(),
            empty_submodules: Vec::new(),
        };
        let mut rules = Vec::new();
        for (_, entry) in tree
            .iter()
            .filter(|(path, entry)| entry.is_file() && path.name() == ".gitattributes")
        {
            rules.extend(repo.blob(entry.id)?);
        }
        if ["crlf", "ident", "working-tree-encoding"]
            .iter()
            .any(|word| rules.contains_str(word))
        {
            this.conversion = Some(Mutex::new(Conversion::new(repo, tree.id)?));
        } else {
            rules.clear();
        }
        this.add_repository(
            &RepoPath::default(),
            repo,
            tree,
            head,
            &crate::digest([rules]).to_be_bytes(),
        )?;
        Ok(this)
    }

    /// Adds a file of the user's working tree that git does not track.
    pub fn carry(&mut self, path: RepoPath, from: &Path) -> Result<()> {
        let about = from.metadata().at("read", from)?;
        let kind = if about.mode() & 0o100 == 0 {
            FileKind::Plain
        } else {
            FileKind::Executable
        };
        let identity = format!(
            "{} {} {} {}",
            about.ino(),
            about.size(),
            about.ctime(),
            about.ctime_nsec()
        );
        if !self.items.contains_key(&path)
            && !path
                .folders()
                .any(|folder| self.items.contains_key(&folder))
        {
            self.items.insert(
                path,
                Item::new(kind, &[identity.as_bytes()], Origin::Disk(from.to_owned())),
            );
        }
        Ok(())
    }

    pub fn items(&self) -> &BTreeMap<RepoPath, Item> {
        &self.items
    }

    /// The bytes to write for an item.
    pub fn content(&self, path: &RepoPath, item: &Item) -> Result<Vec<u8>> {
        match &item.origin {
            Origin::Blob(repo, id) if item.kind == FileKind::Link => repo.blob(*id),
            Origin::Blob(repo, id) => self.convert(path, repo.blob(*id)?),
            Origin::Bytes(bytes) => Ok(bytes.clone()),
            Origin::Disk(from) => std::fs::read(from).at("read", from),
        }
    }

    /// Content as git stores it, turned into what git would check out.
    pub fn convert(&self, path: &RepoPath, stored: Vec<u8>) -> Result<Vec<u8>> {
        let Some(conversion) = &self.conversion else {
            return Ok(stored);
        };
        let Conversion {
            attributes,
            pipeline,
        } = &mut *conversion.lock();
        let name = path.bytes().as_bstr();
        let rules = attributes
            .at_entry(name, None, &self.repo.gix().objects)
            .at("convert", path.as_path())?;
        let mut converted = Vec::new();
        let mut select = |_: &bstr::BStr, found: &mut _| _ = rules.matching_attributes(found);
        let mut reader = pipeline
            .convert_to_worktree(&stored, name, &mut select, Default::default())
            .reading("a file")?;
        reader
            .read_to_end(&mut converted)
            .at("convert", path.as_path())?;
        Ok(converted)
    }

    fn add_repository(
        &mut self,
        at: &RepoPath,
        repo: &Arc<Repo>,
        tree: &Tree,
        head: Option<Id>,
        rules: &[u8],
    ) -> Result<()> {
        for (inner, entry) in tree.iter() {
            let path = at.join(inner.bytes());
            if entry.kind != FileKind::Folder {
                let origin = Origin::Blob(repo.clone(), entry.id);
                self.items.insert(
                    path,
                    Item::new(entry.kind, &[entry.id.as_bytes(), rules], origin),
                );
            } else if let Some(module) = repo.submodule(tree, inner, entry.id) {
                let tree = module.tree(module.commit(entry.id)?.tree)?;
                self.add_repository(&path, &Arc::new(module), &tree, Some(entry.id), rules)?;
            } else {
                self.empty_submodules.push(path.clone());
                self.items.insert(
                    path,
                    Item::new(FileKind::Folder, &[], Origin::Bytes(Vec::new())),
                );
            }
        }
        let git = at.join(".git");
        self.items.insert(
            git.join("refs"),
            Item::new(FileKind::Folder, &[], Origin::Bytes(Vec::new())),
        );
        for (name, bytes) in repo.borrowing_git_folder(tree.id, head)? {
            let item = Item::new(
                FileKind::Plain,
                &[&crate::digest([&bytes]).to_be_bytes()],
                Origin::Bytes(bytes),
            );
            self.items.insert(git.join(name), item);
        }
        Ok(())
    }
}

impl Conversion {
    /// Filter drivers are left out: they run commands, and may fetch.
    fn new(repo: &Repo, tree: Id) -> Result<Self> {
        use gix::worktree::stack::state::attributes::Source;

        let repo = repo.gix();
        let index = repo.index_from_tree(&tree).reading("the tree")?;
        Ok(Self {
            attributes: repo
                .attributes_only(&index, Source::IdMapping)
                .reading(".gitattributes")?
                .detach(),
            pipeline: gix::filter::plumbing::Pipeline::new(
                Default::default(),
                repo.object_hash(),
                Default::default(),
            ),
        })
    }
}

impl Repo {
    /// The files of a git folder that reads this repository's objects and shares nothing else with it.
    fn borrowing_git_folder(
        &self,
        tree: Id,
        head: Option<Id>,
    ) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let repo = self.gix();
        let config = match repo.object_hash() {
            gix::hash::Kind::Sha1 => "[core]\n\trepositoryformatversion = 0\n",
            _ => "[extensions]\n\tobjectformat = sha256\n[core]\n\trepositoryformatversion = 1\n",
        };
        let head_line = head.map_or_else(
            || "ref: refs/heads/main\n".to_owned(),
            |id| format!("{id}\n"),
        );
        let mut index = Vec::new();
        repo.index_from_tree(&tree)
            .and_then(|file| file.write_to(&mut index, Default::default()))
            .reading("the tree")?;
        // Version tools call `git describe`.
        let mut tags = Vec::new();
        for tag in repo
            .references()
            .reading("the tags")?
            .tags()
            .reading("the tags")?
            .flatten()
        {
            if let Some(id) = tag.try_id() {
                tags.extend(
                    [id.to_string().as_bytes(), b" ", tag.name().as_bstr(), b"\n"].concat(),
                );
            }
        }
        let mut files = vec![
            ("HEAD", head_line.into_bytes()),
            (
                "config",
                format!("{config}\tbare = false\n[gc]\n\tauto = 0\n").into_bytes(),
            ),
            ("index", index),
            (
                "objects/info/alternates",
                [
                    self.common_dir.join("objects").as_os_str().as_bytes(),
                    b"\n",
                ]
                .concat(),
            ),
            ("packed-refs", tags),
        ];
        files.extend(
            std::fs::read(self.common_dir.join("shallow"))
                .ok()
                .map(|edge| ("shallow", edge)),
        );
        Ok(files)
    }

    /// The local repository that holds `commit` of the submodule at `path`.
    fn submodule(&self, tree: &Tree, path: &RepoPath, commit: Id) -> Option<Repo> {
        let listing = tree
            .get(&RepoPath::new(".gitmodules"))
            .and_then(|entry| self.blob(entry.id).ok());
        let modules = gix::submodule::File::from_bytes(
            &listing.unwrap_or_default(),
            None,
            &Default::default(),
        )
        .ok()?;
        let name = modules
            .name_by_path(path.bytes().as_bstr())
            .ok()?
            .and_then(|name| RepoPath::default().resolve(name));
        let git_dirs = [self.gix().git_dir().to_owned(), self.common_dir.clone()];
        let stored = name.iter().flat_map(|name| {
            git_dirs
                .iter()
                .map(|dir| dir.join("modules").join(name.as_path()))
        });
        (stored.chain(self.workdir.iter().map(|root| root.join(path.as_path()))))
            .filter_map(|place| gix::open_opts(place, gix::open::Options::isolated()).ok())
            .find(|module| module.has_object(commit))
            .and_then(|module| Repo::from_gix(module).ok())
    }
}
