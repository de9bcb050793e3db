//! One run of changed production lines, and whether it is to be witnessed.

use super::cut::ChangedLines;
use crate::grade::SkipReason;
use crate::ids::FileId;
use crate::syntax::LineRange;

#[derive(Clone, Debug)]
pub struct Hunk {
    pub file: FileId,
    pub lines: ChangedLines,
    pub skip: Option<WhySkipped>,
    /// This is false for a hunk that `--only` leaves out.
    pub is_wanted: bool,
    /// Where `--only` names lines of it, only what is on those is tried below the hunk's revert.
    pub wanted_lines: Vec<usize>,
}

impl Hunk {
    pub(super) fn new(file: FileId, lines: ChangedLines) -> Self {
        Self {
            file,
            lines,
            skip: None,
            is_wanted: true,
            wanted_lines: Vec::new(),
        }
    }

    pub fn is_witnessed(&self) -> bool {
        self.is_wanted && self.skip.is_none()
    }

    /// Whether `--only` asks about any of these lines of the hunk.
    pub fn wants(&self, lines: &LineRange) -> bool {
        self.wanted_lines.is_empty() || self.wanted_lines.iter().any(|line| lines.contains(line))
    }

    pub fn skip_reason(&self) -> Option<SkipReason> {
        self.skip.as_ref().map(|skip| skip.reason)
    }

    /// Whether undoing it could change what the program does, or whether the program builds.
    pub fn may_matter(&self) -> bool {
        !matches!(
            self.skip_reason(),
            Some(SkipReason::Comment | SkipReason::Format | SkipReason::Annotation)
        )
    }
}

/// Why a hunk, or a part of one, has no row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WhySkipped {
    pub reason: SkipReason,
    /// For a waiver, this is the reason that its author gave.
    pub note: Option<String>,
}

impl WhySkipped {
    pub fn new(reason: SkipReason) -> Self {
        Self { reason, note: None }
    }

    pub fn waived(why: String) -> Self {
        Self {
            reason: SkipReason::Waived,
            note: Some(why),
        }
    }
}
