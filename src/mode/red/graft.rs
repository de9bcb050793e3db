//! Lays older production code under newer tests, and sees whether that takes anything away.

use crate::change;
use crate::error::Result;
use crate::overlay::Overlay;
use crate::project::{LanguageId, Project};
use crate::syntax::Normalization;

pub struct Graft {
    /// This goes over the newer tree.
    pub overlay: Overlay,
    /// Whether it takes away anything that runs.
    pub withholds_code: bool,
}

impl Graft {
    pub fn new(old: &Project, new: &Project, language: LanguageId) -> Result<Self> {
        let overlay = change::graft(old, new, Some(language))?;
        let mut withholds_code = false;
        for (path, old_text) in &overlay {
            let source = new.source(path)?;
            let runs_the_same = |text: &Vec<u8>| {
                let old_source = source.version(text.clone());
                source.first_equal_under(&old_source) == Some(Normalization::Annotation)
            };
            withholds_code = withholds_code || !old_text.as_ref().is_some_and(runs_the_same);
        }
        Ok(Self {
            overlay,
            withholds_code,
        })
    }
}
