//! Remembers which test killed each edit, so that it can go first when that edit is tried again.
//!
//! That is all that is reused. The kill itself is always made and confirmed anew.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::mutant::Mutant;
use crate::test_id::TestId;

const MOST_REMEMBERED: usize = 5000;

pub struct PastKillers {
    file: PathBuf,
    /// These are from earlier runs of witness, and so stay the same while a trial is under way.
    earlier: HashMap<String, String>,
    /// These are the key of each edit and its killer, with the newest last.
    all: Vec<(String, String)>,
    has_news: bool,
}

impl PastKillers {
    /// A file that cannot be read only loses a hint.
    pub fn load(folder: &Path) -> Self {
        let file = folder.join("killers.json");
        let text = std::fs::read(&file).unwrap_or_default();
        let all: Vec<(String, String)> = serde_json::from_slice(&text).unwrap_or_default();
        Self {
            file,
            earlier: all.iter().cloned().collect(),
            all,
            has_news: false,
        }
    }

    pub fn among(&self, tests: &[TestId], mutant: &Mutant) -> Option<TestId> {
        let name = self.earlier.get(&key(mutant))?;
        tests.iter().find(|test| test.to_string() == *name).cloned()
    }

    pub fn note(&mut self, mutant: &Mutant, killer: &TestId) {
        let key = key(mutant);
        self.all.retain(|(other, _)| *other != key);
        self.has_news = true;
        self.all.push((key, killer.to_string()));
    }
}

impl Drop for PastKillers {
    fn drop(&mut self) {
        if !self.has_news {
            return;
        }
        let newest = &self.all[self.all.len().saturating_sub(MOST_REMEMBERED)..];
        if let Ok(text) = serde_json::to_vec(newest) {
            let _ = std::fs::write(&self.file, text);
        }
    }
}

/// An edit keeps its key when other lines of its file come and go.
fn key(mutant: &Mutant) -> String {
    let mut parts = Vec::new();
    for edit in &mutant.edits {
        let source = mutant.source(edit);
        parts.push(mutant.change.files[edit.file].path.bytes().to_vec());
        for (lines, splice) in edit.lines.iter().zip(&edit.splices) {
            let function = source.function_at(lines.start).map(|one| one.name);
            parts.push(function.unwrap_or_default().into_bytes());
            parts.extend([source.lines.slice(lines).to_vec(), splice.text.clone()]);
        }
    }
    format!("{:x}", crate::digest(parts) as u64)
}
