//! What a checkout knows of each file that it holds, and how that is kept for the next run.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use bstr::ByteSlice;

use crate::path::RepoPath;

/// This is the key of a path at which no content is wanted.
pub const NO_CONTENT: u128 = 0;

/// Says what wrote a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maker {
    /// Witness wrote it, from the tree or from an overlay.
    Tree,
    /// The `setup` command of `witness.toml` wrote it.
    Setup,
    Build,
}

/// Changes whenever a file is written, replaced or given another mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp([i64; 5]);

impl Stamp {
    /// All folders have one stamp, since a folder's times change with what it holds.
    pub const FOLDER: Self = Self([0; 5]);

    pub fn of(metadata: &Metadata) -> Self {
        if metadata.is_dir() {
            return Self::FOLDER;
        }
        Self([
            metadata.ino() as i64,
            metadata.size() as i64,
            metadata.mode().into(),
            in_nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            in_nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        ])
    }
}

fn in_nanoseconds(seconds: i64, nanoseconds: i64) -> i64 {
    seconds
        .wrapping_mul(1_000_000_000)
        .wrapping_add(nanoseconds)
}

#[derive(Clone, Copy, Debug)]
pub struct FileRecord {
    /// This is the key of the content that was wanted at the file's path when it was written.
    pub key: u128,
    pub stamp: Stamp,
    pub maker: Maker,
}

pub type FileRecords = HashMap<RepoPath, FileRecord>;

/// Reads what [`save`] wrote, and passes over whatever makes no sense.
pub fn load(file: &Path) -> FileRecords {
    let text = fs::read(file).unwrap_or_default();
    text.split_str("\0").filter_map(parse_record).collect()
}

/// Writes for each file its key, its maker, the numbers of its stamp and its path, with spaces
/// between them and a NUL after. What the setup command made is left out, so the next run removes
/// it.
pub fn save(file: &Path, records: &FileRecords) -> std::io::Result<()> {
    let mut text = Vec::new();
    for (path, record) in records {
        let maker = match record.maker {
            Maker::Tree => "tree",
            Maker::Build => "built",
            Maker::Setup => continue,
        };
        let Stamp([inode, size, mode, modified, changed]) = record.stamp;
        let key = record.key;
        let fields = format!("{key} {maker} {inode} {size} {mode} {modified} {changed} ");
        text.extend_from_slice(fields.as_bytes());
        text.extend_from_slice(path.bytes());
        text.push(b'\0');
    }
    fs::write(file, text)
}

fn parse_record(text: &[u8]) -> Option<(RepoPath, FileRecord)> {
    let fields: Vec<&[u8]> = text.splitn_str(8, " ").collect();
    let [key, maker, inode, size, mode, modified, changed, path] = fields[..] else {
        return None;
    };
    let record = FileRecord {
        key: parse_number(key)?,
        maker: match maker.to_str().ok()? {
            "built" => Maker::Build,
            _ => Maker::Tree,
        },
        stamp: Stamp([
            parse_number(inode)?,
            parse_number(size)?,
            parse_number(mode)?,
            parse_number(modified)?,
            parse_number(changed)?,
        ]),
    };
    Some((RepoPath::new(path), record))
}

fn parse_number<T: std::str::FromStr>(field: &[u8]) -> Option<T> {
    field.to_str().ok()?.parse().ok()
}
