//! Writes one file of a checkout, with a time that no cached build of other content can match.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, symlink};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::error::{At, Error, ErrorKind, Result};
use crate::git::FileKind;

/// On a file system with coarse times, two times may have to be this far apart to differ.
pub const COARSE_STEP: Duration = Duration::from_secs(2);

/// Whether this file lies on a file system that keeps times in whole seconds.
pub fn has_coarse_times(metadata: &Metadata) -> bool {
    metadata.ctime_nsec() == 0
}

/// Which modification time a new file gets.
#[derive(Clone, Copy)]
pub enum FileTime {
    /// The time stands for the content with this key. This suits a tool that trusts a compiled copy
    /// as long as the source has the same size and time.
    OfContent(u128),
    /// This suits a tool that rebuilds only for a source that is strictly newer than the build.
    Now,
}

impl FileTime {
    fn set_on(self, file: &File) -> io::Result<()> {
        let time = match self {
            Self::OfContent(key) => {
                // This is some second between 2001 and 2020.
                let seconds = 1_000_000_000 + (key % 600_000_000) as u64;
                SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
            }
            Self::Now if has_coarse_times(&file.metadata()?) => SystemTime::now() + COARSE_STEP,
            // The time that the kernel gave the file will not do, since its clock moves in ticks.
            Self::Now => SystemTime::now(),
        };
        file.set_modified(time)
    }
}

/// A file, link or folder that is about to be made.
pub struct NewFile<'a> {
    pub kind: FileKind,
    /// For a link, this is its target.
    pub content: &'a [u8],
    pub time: FileTime,
}

impl NewFile<'_> {
    /// Makes the file, and the folders above it. No file may be there yet.
    pub fn create(&self, place: &Path) -> io::Result<Metadata> {
        // The folder is nearly always there, so it is made only after a failure.
        match self.create_in_existing_folder(place) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                fs::create_dir_all(place.parent().unwrap_or(place))?;
                self.create_in_existing_folder(place)?;
            }
            other => other?,
        }
        place.symlink_metadata()
    }

    fn create_in_existing_folder(&self, place: &Path) -> io::Result<()> {
        let mode = match self.kind {
            FileKind::Folder => return fs::create_dir_all(place),
            FileKind::Link => return symlink(OsStr::from_bytes(self.content), place),
            FileKind::Executable => 0o777,
            FileKind::Plain => 0o666,
        };
        let mut file = File::options()
            .write(true)
            .create_new(true)
            .mode(mode)
            .open(place)?;
        file.write_all(self.content)?;
        self.time.set_on(&file)
    }
}

/// Reads a file back, since an edit that did not reach the disk would be graded as if it had.
pub fn verify(place: &Path, content: &[u8]) -> Result<()> {
    if fs::read(place).at("read", place)? == content {
        return Ok(());
    }
    let place = place.display();
    Err(Error::new(
        ErrorKind::Io,
        format!("{place} does not hold what was just written to it"),
        "check that disk, and that no other program writes to the cache",
    ))
}
