//! Writes the source of a shared build: each changed function with every mutant's body in it.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::Result;
use crate::overlay::{Overlay, OverlayKey};
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::{BuildFailure, MutantSwitch, NumberedBody, SwitchFiles};
use crate::syntax::Splice;

/// Every variant is compiled in every build, so past this much code a second build is cheaper.
const MOST_BYTES: usize = 1 << 20;

/// The function bodies that one overlay replaces, each with its file.
pub type Bodies = Vec<(RepoPath, Splice)>;

/// The overlays that one build holds.
#[derive(Default)]
pub struct Variants {
    list: Vec<Variant>,
    /// This counts the variants ever added, so that taking one out changes no other's number.
    added: u64,
    /// This is the size of all their bodies.
    bytes: usize,
}

struct Variant {
    key: OverlayKey,
    /// The switch shows this to select it. 0 selects the commit's own code.
    number: u64,
    bodies: Bodies,
}

/// The source with all the variants in it.
#[derive(Default)]
pub struct SwitchedSource {
    pub overlay: Overlay,
    places: Vec<VariantPlace>,
}

/// Where in the switched source one variant's body lies.
struct VariantPlace {
    path: RepoPath,
    bytes: Range<usize>,
    key: OverlayKey,
}

/// The other bodies for one function.
struct Alternatives<'a> {
    /// The function's own body lies here.
    original: Range<usize>,
    keys: Vec<OverlayKey>,
    bodies: Vec<NumberedBody<'a>>,
}

/// Returns the bodies that this overlay replaces, if it changes nothing else.
pub fn bodies(
    switch: &dyn MutantSwitch,
    project: &Project,
    overlay: &Overlay,
) -> Result<Option<Bodies>> {
    let mut found = Vec::new();
    for (path, text) in overlay {
        let (Some(text), true) = (text, project.tree.has(path)) else {
            return Ok(None);
        };
        // A build script or an included file has its effect before any switch is read.
        if project.loader_of(path)?.is_some() {
            return Ok(None);
        }
        let source = project.source(path)?;
        let Some(bodies) = switch.other_bodies(&source, &source.version(text.clone())) else {
            return Ok(None);
        };
        found.extend(bodies.into_iter().map(|body| (path.clone(), body)));
    }
    Ok(Some(found))
}

impl Variants {
    pub fn add(&mut self, key: OverlayKey, bodies: Bodies) {
        if self.bytes >= MOST_BYTES || self.number(key).is_some() {
            return;
        }
        self.bytes += bodies
            .iter()
            .map(|(_, body)| body.text.len())
            .sum::<usize>();
        self.added += 1;
        self.list.push(Variant {
            key,
            number: self.added,
            bodies,
        });
    }

    pub fn remove(&mut self, key: OverlayKey) {
        self.list.retain(|variant| variant.key != key);
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn number(&self, key: OverlayKey) -> Option<u64> {
        let variant = self.list.iter().find(|variant| variant.key == key)?;
        Some(variant.number)
    }

    /// Returns the source for the worker whose switch is in these files.
    pub fn source(
        &self,
        switch: &dyn MutantSwitch,
        project: &Project,
        files: &SwitchFiles,
    ) -> Result<SwitchedSource> {
        let mut switched = SwitchedSource::default();
        for (path, functions) in self.by_file_and_function() {
            let source = project.source(path)?;
            let original = source.text();
            let mut text = Vec::new();
            let mut copied = 0;
            for function in functions.into_values() {
                text.extend(&original[copied..function.original.start]);
                copied = function.original.end;
                let body =
                    switch.switched_body(&source, function.original, &function.bodies, files);
                for (place, key) in body.places.iter().zip(function.keys) {
                    switched.places.push(VariantPlace {
                        path: path.clone(),
                        bytes: text.len() + place.start..text.len() + place.end,
                        key,
                    });
                }
                text.extend(body.text);
            }
            text.extend(&original[copied..]);
            text.extend(switch.file_ending(files));
            switched.overlay.insert(path.clone(), Some(text));
        }
        Ok(switched)
    }

    /// A function is known by the byte at which its body starts.
    fn by_file_and_function(&self) -> BTreeMap<&RepoPath, BTreeMap<usize, Alternatives<'_>>> {
        let mut files: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for variant in &self.list {
            for (path, body) in &variant.bodies {
                let functions = files.entry(path).or_default();
                let function = functions.entry(body.range.start).or_insert(Alternatives {
                    original: body.range.clone(),
                    keys: Vec::new(),
                    bodies: Vec::new(),
                });
                function.keys.push(variant.key);
                function.bodies.push(NumberedBody {
                    number: variant.number,
                    text: &body.text,
                });
            }
        }
        files
    }
}

impl SwitchedSource {
    /// Returns the variant that holds each error, with the error's message. Returns `None` if the
    /// failure cannot be put down to variants alone.
    pub fn variants_at_fault(&self, failure: &BuildFailure) -> Option<Vec<(OverlayKey, String)>> {
        if failure.errors.is_empty() {
            return None;
        }
        let mut at_fault = Vec::new();
        for error in &failure.errors {
            let mut places = error.places.iter();
            let key = places.find_map(|(path, byte)| self.variant_at(path, *byte))?;
            at_fault.push((key, error.message.clone()));
        }
        Some(at_fault)
    }

    fn variant_at(&self, path: &RepoPath, byte: usize) -> Option<OverlayKey> {
        let holds = |place: &&VariantPlace| place.path == *path && place.bytes.contains(&byte);
        Some(self.places.iter().find(holds)?.key)
    }
}
