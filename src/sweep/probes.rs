//! Puts probes in the commit's files. A probe is code that makes a file, its mark, when it runs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use crate::change::Change;
use crate::grade::MutantId;
use crate::ids::{FileId, FileLine};
use crate::mutant::Mutant;
use crate::overlay::Overlay;
use crate::syntax::{Source, Splice};

/// Some of the commit's files, with a probe on some lines.
#[derive(Default)]
pub struct Probes {
    pub overlay: Overlay,
    /// This holds the name of each line's mark. A line that cannot take a probe has none.
    pub marks: HashMap<FileLine, String>,
}

impl Probes {
    /// Probes these lines of the commit. The marks will be made in `folder`.
    pub fn new(change: &Change, lines: impl IntoIterator<Item = FileLine>, folder: &Path) -> Self {
        let mut by_file: BTreeMap<FileId, Vec<usize>> = BTreeMap::new();
        for at in lines {
            by_file.entry(at.file).or_default().push(at.line);
        }
        let mut probes = Self::default();
        for (file, lines) in by_file {
            probes.add_file(change, file, &change.files[file].new, &lines, folder);
        }
        probes
    }

    /// Probes these lines of `source`, which is to stand in the place of the change's `file`.
    pub fn add_file(
        &mut self,
        change: &Change,
        file: FileId,
        source: &Source,
        lines: &[usize],
        folder: &Path,
    ) {
        let mut splices = Vec::new();
        // The lines of one statement get their probes in the same place, and so share one.
        let mut mark_by_place: HashMap<Vec<usize>, String> = HashMap::new();
        for &line in lines {
            let mark = format!("{}-{line}", usize::from(file));
            let Some(probe) = source.reach_probe(line, &folder.join(&mark).to_string_lossy())
            else {
                continue;
            };
            let place = probe.iter().map(|splice| splice.range.start).collect();
            let mark = mark_by_place.entry(place).or_insert_with(|| {
                splices.extend(probe);
                mark
            });
            self.marks.insert(FileLine { file, line }, mark.clone());
        }
        if !mark_by_place.is_empty() {
            let text = Splice::apply(source.text(), &splices);
            self.overlay
                .insert(change.files[file].path.clone(), Some(text));
        }
    }
}

/// Returns the names of the marks that have been made in this folder.
pub fn marks_in(folder: &Path) -> HashSet<String> {
    let Ok(entries) = std::fs::read_dir(folder) else {
        return HashSet::new();
    };
    entries
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect()
}

/// Returns the lines such that, if any of them runs, this mutant's code has run.
pub fn lines_of(id: &MutantId, mutant: &Mutant) -> Vec<FileLine> {
    let mut found = Vec::new();
    for edit in &mutant.edits {
        for lines in &edit.lines {
            // A guard or a function runs if its first line does.
            let lines = if id.reverts_hunks() {
                mutant.source(edit).lines_to_probe(lines)
            } else {
                vec![lines.start]
            };
            found.extend(lines.into_iter().map(|line| FileLine {
                file: edit.file,
                line,
            }));
        }
    }
    found
}
