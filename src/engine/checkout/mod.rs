//! Keeps a folder equal to a tree, by writing only what differs.
//!
//! For each file, a checkout records which content was wanted and how the file looked just after it
//! was written. A file is *intact* if it still looks so, and that content is still wanted. A sync
//! removes all that is not intact, and then writes all that is missing.

mod clean;
mod record;
mod write;

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub use record::Maker;

use crate::error::{At, Result};
use crate::git::{Blueprint, FileKind};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::process;
use crate::runner::Capabilities;
use record::{FileRecord, FileRecords, NO_CONTENT, Stamp};
use write::{COARSE_STEP, FileTime, NewFile, has_coarse_times};

/// The key of the content at each path of an overlay.
type OverlaidKeys = HashMap<RepoPath, u128>;

pub struct Checkout {
    root: PathBuf,
    record_file: PathBuf,
    blueprint: Arc<Blueprint>,
    capabilities: Capabilities,
    records: FileRecords,
    /// This is of the overlay of the latest sync.
    overlaid: OverlaidKeys,
}

impl Checkout {
    /// `record_file` lists what an earlier run left. Whatever it does not list is written again.
    pub fn open(
        root: PathBuf,
        record_file: PathBuf,
        blueprint: Arc<Blueprint>,
        capabilities: Capabilities,
    ) -> Result<Self> {
        Ok(Self {
            root,
            records: record::load(&record_file),
            record_file,
            blueprint,
            capabilities,
            overlaid: OverlaidKeys::new(),
        })
    }

    /// Makes the folder hold the tree under this overlay, and nothing that a test left. Returns
    /// false if something that the setup command made is lost, so that it must run again.
    pub fn sync(&mut self, overlay: &Overlay, keeps_build: bool) -> Result<bool> {
        let overlaid_before = std::mem::replace(&mut self.overlaid, keys_of(overlay));
        let intact = clean::remove_all_but_intact(&self.root, |path, metadata| {
            self.is_intact(path, metadata, keeps_build)
        })?;
        let has_lost_setup_output = self.records.iter().any(|(path, record)| {
            record.maker == Maker::Setup && !intact.contains(path) && !overlay.contains_key(path)
        });
        self.records.retain(|path, _| intact.contains(path));

        self.write_tree(&intact, &overlaid_before)?;
        self.write_overlay(overlay, &intact)?;
        Ok(!has_lost_setup_output)
    }

    /// Records all that has appeared or changed since the latest sync as the work of `maker`, so
    /// that later syncs can keep it. Returns a file of the overlay that was written over, if any.
    pub fn adopt(&mut self, maker: Maker) -> Result<Option<RepoPath>> {
        let mut overwritten = None;
        let walk = walkdir::WalkDir::new(&self.root).min_depth(1);
        for entry in walk.into_iter().flatten() {
            let Some(path) = RepoPath::within(&self.root, entry.path()) else {
                continue;
            };
            let Ok(metadata) = entry.path().symlink_metadata() else {
                continue;
            };
            // A folder that holds something needs no record: it stays as long as its files do.
            if metadata.is_dir() && holds_anything(entry.path()) {
                continue;
            }
            let stamp = Stamp::of(&metadata);
            if self.recorded_stamp(&path) == Some(stamp) {
                continue;
            }
            if self.overlaid.contains_key(&path) {
                overwritten = Some(path);
            } else {
                let key = self.wanted_key(&path);
                self.records.insert(path, FileRecord { key, stamp, maker });
            }
        }
        Ok(overwritten)
    }

    /// Makes the next sync write every file again, so that all are newer than any build.
    pub fn forget(&mut self) {
        self.records.clear();
    }

    /// Whether a build made this file, and so makes it anew for each overlay.
    pub fn is_build_output(&self, path: &RepoPath) -> bool {
        let record = self.records.get(path);
        record.is_some_and(|record| record.maker == Maker::Build)
    }

    fn recorded_stamp(&self, path: &RepoPath) -> Option<Stamp> {
        self.records.get(path).map(|record| record.stamp)
    }

    /// Returns the key of the content that belongs at this path now.
    fn wanted_key(&self, path: &RepoPath) -> u128 {
        if let Some(&key) = self.overlaid.get(path) {
            return key;
        }
        match self.blueprint.files().get(path) {
            Some(file) => file.key,
            None => NO_CONTENT,
        }
    }

    fn is_intact(&self, path: &RepoPath, metadata: &Metadata, keeps_build: bool) -> bool {
        let Some(record) = self.records.get(path) else {
            return false;
        };
        if record.stamp != Stamp::of(metadata) || record.key != self.wanted_key(path) {
            return false;
        }
        match record.maker {
            Maker::Tree => !may_have_changed_unseen(metadata),
            Maker::Setup => true,
            Maker::Build => keeps_build,
        }
    }

    /// Writes the missing files of the tree, other than those that the overlay covers.
    fn write_tree(
        &mut self,
        intact: &HashSet<RepoPath>,
        overlaid_before: &OverlaidKeys,
    ) -> Result<()> {
        let blueprint = self.blueprint.clone();
        for (path, file) in blueprint.files() {
            if intact.contains(path) || self.overlaid.contains_key(path) {
                continue;
            }
            process::may_go_on()?;
            let content = blueprint.content(path, file)?;
            self.write(path, file.kind, &content)?;
            if overlaid_before.contains_key(path) {
                write::verify(&self.place_of(path), &content)?;
            }
        }
        Ok(())
    }

    fn write_overlay(&mut self, overlay: &Overlay, intact: &HashSet<RepoPath>) -> Result<()> {
        for (path, text) in overlay {
            let Some(text) = text else { continue };
            if intact.contains(path) {
                continue;
            }
            let kind = match self.blueprint.files().get(path) {
                Some(file) if file.kind == FileKind::Executable => FileKind::Executable,
                _ => FileKind::Plain,
            };
            let content = self.blueprint.convert(path, text.clone())?;
            self.write(path, kind, &content)?;
            write::verify(&self.place_of(path), &content)?;
        }
        Ok(())
    }

    /// Writes and records the content that is wanted at this path.
    fn write(&mut self, path: &RepoPath, kind: FileKind, content: &[u8]) -> Result<()> {
        self.remove_link_above(path)?;
        let key = self.wanted_key(path);
        let time = if self.capabilities.dated_by_content == Some(path.extension()) {
            FileTime::OfContent(key)
        } else {
            FileTime::Now
        };
        let file = NewFile {
            kind,
            content,
            time,
        };
        let place = self.place_of(path);
        let metadata = file.create(&place).at("write", &place)?;
        let record = FileRecord {
            key,
            stamp: Stamp::of(&metadata),
            maker: Maker::Tree,
        };
        self.records.insert(path.clone(), record);
        Ok(())
    }

    /// The tree may have a link, or a file, where the overlay has a folder. Nothing may be written
    /// through such a link.
    fn remove_link_above(&mut self, path: &RepoPath) -> Result<()> {
        for folder in path.folders() {
            if let Some(stamp) = self.recorded_stamp(&folder)
                && stamp != Stamp::FOLDER
            {
                self.records.remove(&folder);
                return fs::remove_file(self.place_of(&folder)).at("remove", folder.as_path());
            }
        }
        Ok(())
    }

    fn place_of(&self, path: &RepoPath) -> PathBuf {
        self.root.join(path.as_path())
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        // If this fails or never happens, the next run only has more to write.
        let _ = record::save(&self.record_file, &self.records);
    }
}

fn keys_of(overlay: &Overlay) -> OverlaidKeys {
    let mut keys = OverlaidKeys::new();
    for (path, text) in overlay {
        let key = match text {
            Some(text) => crate::digest([text]),
            None => NO_CONTENT,
        };
        keys.insert(path.clone(), key);
    }
    keys
}

fn holds_anything(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
}

/// Where file times are coarse, a second write soon after the first leaves the stamp as it was.
fn may_have_changed_unseen(metadata: &Metadata) -> bool {
    if !metadata.is_file() || !has_coarse_times(metadata) {
        return false;
    }
    let Ok(now) = SystemTime::UNIX_EPOCH.elapsed() else {
        return false;
    };
    let age_in_seconds = now.as_secs() as i64 - metadata.ctime();
    age_in_seconds <= COARSE_STEP.as_secs() as i64
}
