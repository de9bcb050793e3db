//! One build that holds many mutants, each behind a number that is read at run time.
//!
//! The number is the length of a file whose path is compiled in, so a child process with no environment finds it too.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;

use crate::error::{At, Result};
use crate::overlay::Overlay;
use crate::overlay::OverlayKey;
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::{BuildFailure, MutantSwitch, NumberedBody, SwitchFiles};
use crate::syntax::Splice;

/// Every variant is compiled with every build, so past this much code a second build is the cheaper.
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Switchboard {
    /// By the key of each mutant's overlay. Its number is its place in `order`, from 1.
    variants: HashMap<OverlayKey, Vec<(RepoPath, Splice)>>,
    order: Vec<OverlayKey>,
    bytes: usize,
}

/// The combined source, and where in it each mutant lies.
pub struct Wired {
    pub overlay: Overlay,
    places: Vec<(RepoPath, Range<usize>, OverlayKey)>,
}

/// The bodies that this overlay changes, if it changes nothing else.
pub fn bodies(
    language: &dyn MutantSwitch,
    project: &Project,
    overlay: &Overlay,
) -> Result<Option<Vec<(RepoPath, Splice)>>> {
    let mut found = Vec::new();
    for (path, text) in overlay {
        let Some(text) = text.as_ref().filter(|_| project.tree.has(path)) else {
            return Ok(None);
        };
        let source = project.source(path)?;
        let Some(bodies) = language.other_bodies(&source, &source.version(text.clone())) else {
            return Ok(None);
        };
        found.extend(bodies.into_iter().map(|body| (path.clone(), body)));
    }
    Ok(Some(found))
}

impl Switchboard {
    pub fn add(&mut self, key: OverlayKey, bodies: Vec<(RepoPath, Splice)>) {
        if self.bytes < MOST_BYTES && !self.variants.contains_key(&key) {
            self.bytes += bodies
                .iter()
                .map(|(_, body)| body.text.len())
                .sum::<usize>();
            self.variants.insert(key, bodies);
            self.order.push(key);
        }
    }

    pub fn remove(&mut self, key: OverlayKey) {
        self.variants.remove(&key);
    }

    pub fn is_empty(&self) -> bool {
        self.variants.is_empty()
    }

    pub fn number(&self, key: OverlayKey) -> Option<u64> {
        self.order
            .iter()
            .position(|known| *known == key && self.variants.contains_key(known))
            .map(|place| place as u64 + 1)
    }

    pub fn wire(
        &self,
        language: &dyn MutantSwitch,
        project: &Project,
        switch: &Switch,
    ) -> Result<Wired> {
        type Function<'a> = (usize, Vec<(usize, OverlayKey, &'a [u8])>);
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
                text.extend(&source.text()[done..start]);
                let others: Vec<_> = variants
                    .iter()
                    .map(|&(number, _, text)| NumberedBody {
                        number: number as u64,
                        text,
                    })
                    .collect();
                let body = language.switched_body(&source.text()[start..end], &others, &switch.0);
                for (place, (_, key, _)) in body.places.iter().zip(variants) {
                    wired.places.push((
                        path.clone(),
                        text.len() + place.start..text.len() + place.end,
                        key,
                    ));
                }
                text.extend(body.text);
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
    pub fn culprits(&self, failure: &BuildFailure) -> Option<Vec<(OverlayKey, String)>> {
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

pub struct Switch(SwitchFiles);

impl Switch {
    pub fn in_folder(folder: &Path) -> Self {
        Self(SwitchFiles::in_folder(folder))
    }

    pub fn take_away(&self) {
        let _ = std::fs::remove_file(&self.0.number);
        let _ = std::fs::remove_file(&self.0.read_early);
    }

    /// Whether a macro or a build script ran switched code, which no switch at run time can then change.
    pub fn was_read_early(&self) -> bool {
        self.0.read_early.exists()
    }

    pub fn set(&self, number: u64) -> Result<()> {
        std::fs::File::create(&self.0.number)
            .and_then(|file| file.set_len(number))
            .at("write", &self.0.number)
    }
}
