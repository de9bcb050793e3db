//! One Rust build that holds many mutants, each behind a number that is read at run time.
//!
//! The number is the length of a file whose path is compiled in, so a child process with no environment finds it too.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::change::Overlay;
use crate::error::{At, Result};
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::BuildFailure;
use crate::syntax::rust::{Body, other_bodies};

/// Every variant is compiled with every build, so past this much code a second build is the cheaper.
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Switchboard {
    /// By the key of each mutant's overlay. Its number is its place in `order`, from 1.
    variants: HashMap<u128, Vec<(RepoPath, Body)>>,
    order: Vec<u128>,
    bytes: usize,
}

/// The combined source, and where in it each mutant lies.
pub struct Wired {
    pub overlay: Overlay,
    places: Vec<(RepoPath, Range<usize>, u128)>,
}

/// The bodies that this overlay changes, if it changes nothing else.
pub fn bodies(project: &Project, overlay: &Overlay) -> Result<Option<Vec<(RepoPath, Body)>>> {
    let mut found = Vec::new();
    for (path, text) in overlay {
        let Some(text) = text.as_ref().filter(|_| project.tree.has(path)) else {
            return Ok(None);
        };
        let source = project.source(path)?;
        let Some(bodies) = other_bodies(&source, &source.version(text.clone())) else {
            return Ok(None);
        };
        found.extend(bodies.into_iter().map(|body| (path.clone(), body)));
    }
    Ok(Some(found))
}

impl Switchboard {
    pub fn add(&mut self, key: u128, bodies: Vec<(RepoPath, Body)>) {
        if self.bytes < MOST_BYTES && !self.variants.contains_key(&key) {
            self.bytes += bodies
                .iter()
                .map(|(_, body)| body.text.len())
                .sum::<usize>();
            self.variants.insert(key, bodies);
            self.order.push(key);
        }
    }

    pub fn remove(&mut self, key: u128) {
        self.variants.remove(&key);
    }

    pub fn is_empty(&self) -> bool {
        self.variants.is_empty()
    }

    pub fn number(&self, key: u128) -> Option<u64> {
        self.order
            .iter()
            .position(|known| *known == key && self.variants.contains_key(known))
            .map(|place| place as u64 + 1)
    }

    pub fn wire(&self, project: &Project, switch: &Switch) -> Result<Wired> {
        type Function<'a> = (usize, Vec<(usize, u128, &'a [u8])>);
        let mut files: BTreeMap<&RepoPath, BTreeMap<usize, Function>> = BTreeMap::new();
        for (place, key) in self.order.iter().enumerate() {
            for (path, body) in self.variants.get(key).into_iter().flatten() {
                files
                    .entry(path)
                    .or_default()
                    .entry(body.range.start)
                    .or_insert((body.range.end, Vec::new()))
                    .1
                    .push((place + 1, *key, &body.text));
            }
        }
        let mut wired = Wired {
            overlay: Overlay::new(),
            places: Vec::new(),
        };
        for (path, functions) in files {
            let source = project.source(path)?;
            let (mut text, mut done) = (Vec::new(), 0);
            for (start, (end, variants)) in functions {
                text.extend(
                    [
                        &source.text()[done..start],
                        b"{ match ",
                        switch.reader().as_bytes(),
                        b" { ",
                    ]
                    .concat(),
                );
                for (number, key, body) in variants {
                    let from = text.len();
                    text.extend([format!("{number} => return ").as_bytes(), body, b", "].concat());
                    wired.places.push((path.clone(), from..text.len(), key));
                }
                text.extend([b"_ => {} }; ", &source.text()[start..end], b" }"].concat());
                done = end;
            }
            text.extend(&source.text()[done..]);
            wired.overlay.insert(path.clone(), Some(text));
        }
        Ok(wired)
    }
}

impl Wired {
    /// The mutants that do not compile, each with the error's message. `None` if some error lies in none of them.
    pub fn culprits(&self, failure: &BuildFailure) -> Option<Vec<(u128, String)>> {
        let holder = |(file, byte): &(RepoPath, usize)| {
            self.places
                .iter()
                .find(|(path, range, _)| path == file && range.contains(byte))
        };
        let culprits = failure.errors.iter().map(|error| {
            Some((
                error.places.iter().find_map(holder)?.2,
                error.message.clone(),
            ))
        });
        culprits
            .collect::<Option<Vec<_>>>()
            .filter(|culprits| !culprits.is_empty())
    }
}

pub struct Switch {
    file: PathBuf,
}

impl Switch {
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            file: folder.join("switch"),
        }
    }

    /// Made by code that looks for the switch while there is none, which is during the build.
    fn early_mark(&self) -> PathBuf {
        self.file.with_extension("early")
    }

    pub fn take_away(&self) {
        let _ = std::fs::remove_file(&self.file);
        let _ = std::fs::remove_file(self.early_mark());
    }

    /// Whether a macro or a build script ran switched code, which no switch at run time can then change.
    pub fn was_read_early(&self) -> bool {
        self.early_mark().exists()
    }

    pub fn set(&self, number: u64) -> Result<()> {
        std::fs::File::create(&self.file)
            .and_then(|file| file.set_len(number))
            .at("write", &self.file)
    }

    /// An expression for the number. It takes no lock, and allocates nothing for a path of ordinary length.
    fn reader(&self) -> String {
        format!(
            "{{ extern crate std as witness_std; \
             static WITNESS: witness_std::sync::atomic::AtomicUsize = witness_std::sync::atomic::AtomicUsize::new(!0); \
             if WITNESS.load(witness_std::sync::atomic::Ordering::Relaxed) == !0 {{ \
             WITNESS.store(match witness_std::fs::metadata({:?}) {{ \
             witness_std::result::Result::Ok(witness_file) => witness_file.len() as usize, \
             _ => {{ let _ = witness_std::fs::File::create({:?}); 0 }} \
             }}, witness_std::sync::atomic::Ordering::Relaxed) }} \
             WITNESS.load(witness_std::sync::atomic::Ordering::Relaxed) }}",
            self.file,
            self.early_mark(),
        )
    }
}
