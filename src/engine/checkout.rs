//! A folder that is kept equal to a tree, by writing only what differs.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;

use crate::error::{At, Error, ErrorKind, Result};
use crate::git::{Blueprint, FileKind};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::process::signal;
use crate::runner::Capabilities;

/// Who wrote a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maker {
    Tree,
    Setup,
    Build,
}

/// Changes whenever a file is written, replaced or given another mode.
type Stamp = [i64; 5];

fn stamp(about: &Metadata) -> Stamp {
    if about.is_dir() {
        return [0; 5];
    }
    let nanos = |seconds: i64, nanos: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(nanos);
    [
        about.ino() as i64,
        about.size() as i64,
        about.mode().into(),
        nanos(about.mtime(), about.mtime_nsec()),
        nanos(about.ctime(), about.ctime_nsec()),
    ]
}

#[derive(Clone, Copy, Debug)]
struct Held {
    /// Of the content that was wanted at this path when it was written; 0 if none was.
    key: u128,
    stamp: Stamp,
    maker: Maker,
}

pub struct Checkout {
    root: PathBuf,
    record: PathBuf,
    blueprint: Arc<Blueprint>,
    capabilities: Capabilities,
    held: HashMap<RepoPath, Held>,
    /// The overlay's paths as of the last sync, and the key of each; 0 for a file taken away.
    laid: HashMap<RepoPath, u128>,
}

impl Checkout {
    /// `record` lists what an earlier run left. Whatever it does not vouch for is written again.
    pub fn open(
        root: PathBuf,
        record: PathBuf,
        blueprint: Arc<Blueprint>,
        capabilities: Capabilities,
    ) -> Result<Self> {
        let parse = |line: &[u8]| {
            let mut fields = line.splitn_str(8, " ");
            let mut next = || fields.next()?.to_str().ok();
            let (key, maker) = (
                next()?.parse().ok()?,
                if next()? == "built" {
                    Maker::Build
                } else {
                    Maker::Tree
                },
            );
            let stamp: Vec<i64> = (0..5)
                .map(|_| next()?.parse().ok())
                .collect::<Option<_>>()?;
            Some((
                RepoPath::new(fields.next()?),
                Held {
                    key,
                    stamp: stamp.try_into().ok()?,
                    maker,
                },
            ))
        };
        let held = fs::read(&record)
            .unwrap_or_default()
            .split_str("\0")
            .filter_map(parse)
            .collect();
        Ok(Self {
            root,
            record,
            blueprint,
            capabilities,
            held,
            laid: HashMap::new(),
        })
    }

    /// Makes the folder hold the tree under this overlay, and nothing that a test left.
    /// False if something that the setup command made had to go.
    pub fn sync(&mut self, overlay: &Overlay, keeps_build: bool) -> Result<bool> {
        let keys = overlay.iter().map(|(path, text)| {
            (
                path.clone(),
                text.as_ref().map_or(0, |text| crate::digest([text])),
            )
        });
        let before = std::mem::replace(&mut self.laid, keys.collect());
        if !self
            .root
            .symlink_metadata()
            .is_ok_and(|about| about.is_dir())
        {
            let _ = fs::remove_file(&self.root);
            fs::create_dir_all(&self.root).at("create", &self.root)?;
        }
        let mut intact = HashSet::with_capacity(self.held.len());
        self.clear(&RepoPath::default(), keeps_build, &mut intact)?;
        let has_setup_output = self.held.iter().all(|(path, held)| {
            held.maker != Maker::Setup || intact.contains(path) || overlay.contains_key(path)
        });
        self.held.retain(|path, _| intact.contains(path));

        let blueprint = self.blueprint.clone();
        for (path, item) in blueprint
            .files()
            .iter()
            .filter(|(path, _)| !intact.contains(*path) && !overlay.contains_key(*path))
        {
            signal::check()?;
            let content = blueprint.content(path, item)?;
            self.write(path, item.kind, &content, item.key)?;
            if before.contains_key(path) {
                self.verify(path, &content)?;
            }
        }
        for (path, text) in overlay.iter().filter(|(path, _)| !intact.contains(*path)) {
            let Some(text) = text else { continue };
            let kind = blueprint
                .files()
                .get(path)
                .map(|item| item.kind)
                .filter(|kind| *kind == FileKind::Executable);
            let content = blueprint.convert(path, text.clone())?;
            self.write(
                path,
                kind.unwrap_or(FileKind::Plain),
                &content,
                self.laid[path],
            )?;
            self.verify(path, &content)?;
        }
        Ok(has_setup_output)
    }

    /// Takes what has appeared or changed since the last sync as part of the tree. Gives an overlaid file that was
    /// written over, if there is one.
    pub fn adopt(&mut self, maker: Maker) -> Result<Option<RepoPath>> {
        let mut overwritten = None;
        for entry in walkdir::WalkDir::new(&self.root)
            .min_depth(1)
            .into_iter()
            .flatten()
        {
            let (Some(path), Ok(about)) = (
                RepoPath::within(&self.root, entry.path()),
                entry.path().symlink_metadata(),
            ) else {
                continue;
            };
            let is_filled_folder = about.is_dir()
                && fs::read_dir(entry.path()).is_ok_and(|mut inside| inside.next().is_some());
            if is_filled_folder
                || self
                    .held
                    .get(&path)
                    .is_some_and(|held| held.stamp == stamp(&about))
            {
                continue;
            }
            if self.laid.contains_key(&path) {
                overwritten = Some(path);
            } else {
                self.held.insert(
                    path.clone(),
                    Held {
                        key: self.wanted(&path),
                        stamp: stamp(&about),
                        maker,
                    },
                );
            }
        }
        Ok(overwritten)
    }

    /// Forgets that anything was written, so that all of it is newer than any build.
    pub fn forget(&mut self) {
        self.held.clear();
    }

    fn wanted(&self, path: &RepoPath) -> u128 {
        self.laid
            .get(path)
            .copied()
            .or_else(|| Some(self.blueprint.files().get(path)?.key))
            .unwrap_or(0)
    }

    /// Removes all below `folder` that is not as it should be. True if anything is left.
    fn clear(
        &self,
        folder: &RepoPath,
        keeps_build: bool,
        intact: &mut HashSet<RepoPath>,
    ) -> Result<bool> {
        let place = self.root.join(folder.as_path());
        let mut is_used = false;
        for entry in fs::read_dir(&place).at("read", &place)? {
            let entry = entry.at("read", &place)?;
            let (path, about) = (
                folder.join(entry.file_name().as_bytes()),
                entry.metadata().at("read", &entry.path())?,
            );
            let is_intact = self.held.get(&path).is_some_and(|held| {
                // Where file times are coarse, a write in the same second leaves the stamp as it was.
                let is_recent = about.ctime_nsec() == 0
                    && about.is_file()
                    && SystemTime::UNIX_EPOCH
                        .elapsed()
                        .is_ok_and(|now| now.as_secs() as i64 - about.ctime() < 3);
                held.stamp == stamp(&about)
                    && held.key == self.wanted(&path)
                    && (held.maker != Maker::Build || keeps_build)
                    && !(is_recent && held.maker == Maker::Tree)
            });
            if about.is_dir() && about.mode() & 0o700 != 0o700 {
                fs::set_permissions(entry.path(), PermissionsExt::from_mode(0o755))
                    .at("unlock", &entry.path())?;
            }
            let is_kept =
                about.is_dir() && self.clear(&path, keeps_build, intact)? | is_intact || is_intact;
            if !is_kept {
                if about.is_dir() {
                    fs::remove_dir(entry.path())
                } else {
                    fs::remove_file(entry.path())
                }
                .at("remove", &entry.path())?;
            }
            intact.extend(is_intact.then_some(path));
            is_used |= is_kept;
        }
        Ok(is_used)
    }

    fn write(&mut self, path: &RepoPath, kind: FileKind, content: &[u8], key: u128) -> Result<()> {
        let place = self.root.join(path.as_path());
        // A link in the tree may stand where the overlay has a folder; nothing is written through it.
        if let Some(link) = path.folders().find(|folder| {
            self.held
                .get(folder)
                .is_some_and(|held| held.stamp != [0; 5])
        }) {
            self.held.remove(&link);
            fs::remove_file(self.root.join(link.as_path())).at("remove", link.as_path())?;
        }
        let create = || -> std::io::Result<()> {
            match kind {
                FileKind::Folder => fs::create_dir_all(&place),
                FileKind::Link => {
                    std::os::unix::fs::symlink(std::ffi::OsStr::from_bytes(content), &place)
                }
                FileKind::Plain | FileKind::Executable => {
                    let mode = if kind == FileKind::Executable {
                        0o777
                    } else {
                        0o666
                    };
                    let mut file = File::options()
                        .write(true)
                        .create_new(true)
                        .mode(mode)
                        .open(&place)?;
                    file.write_all(content)?;
                    self.date(&file, path, key)
                }
            }
        };
        let created = create().or_else(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => {
                fs::create_dir_all(place.parent().unwrap_or(&place)).and_then(|()| create())
            }
            _ => Err(cause),
        });
        let about = created
            .and_then(|()| place.symlink_metadata())
            .at("write", &place)?;
        self.held.insert(
            path.clone(),
            Held {
                key,
                stamp: stamp(&about),
                maker: Maker::Tree,
            },
        );
        Ok(())
    }

    /// Gives a new file a time that no cached build of other content can match.
    fn date(&self, file: &File, path: &RepoPath, key: u128) -> std::io::Result<()> {
        if self.capabilities.dated_by_content == Some(path.extension()) {
            // Some second between 2001 and 2020.
            return file.set_modified(
                SystemTime::UNIX_EPOCH
                    + Duration::from_secs(1_000_000_000 + (key % 600_000_000) as u64),
            );
        }
        // cargo rebuilds only for a strictly newer time, and the kernel's own clock moves in ticks.
        let is_coarse = file.metadata()?.ctime_nsec() == 0;
        file.set_modified(SystemTime::now() + Duration::from_secs(if is_coarse { 2 } else { 0 }))
    }

    fn verify(&self, path: &RepoPath, content: &[u8]) -> Result<()> {
        let place = self.root.join(path.as_path());
        if crate::digest([fs::read(&place).at("read", &place)?]) != crate::digest([content]) {
            let message = format!(
                "{} does not hold what was just written to it",
                place.display()
            );
            return Err(Error::new(
                ErrorKind::Io,
                message,
                "check that disk, and that no other program writes to the cache",
            ));
        }
        Ok(())
    }
}

impl Drop for Checkout {
    /// If this fails or never happens, the next run only has more to write.
    fn drop(&mut self) {
        let mut text = Vec::new();
        for (path, held) in self
            .held
            .iter()
            .filter(|(_, held)| held.maker != Maker::Setup)
        {
            let (maker, [a, b, c, d, e]) = (
                if held.maker == Maker::Build {
                    "built"
                } else {
                    "tree"
                },
                held.stamp,
            );
            text.extend(
                [
                    format!("{} {maker} {a} {b} {c} {d} {e} ", held.key).as_bytes(),
                    path.bytes(),
                    b"\0",
                ]
                .concat(),
            );
        }
        let _ = fs::write(&self.record, text);
    }
}
