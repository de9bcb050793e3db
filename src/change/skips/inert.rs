//! The skip reasons `comment`, `format` and `annotation`: a hunk leaves the syntax tree as it was.
//!
//! The proof is that the file has the same shape with the hunk reverted. That takes a parse, so
//! only hunks that keep their words are tried, and many at once.

use crate::change::cut::ChangedLines;
use crate::change::file::ChangedFile;
use crate::change::hunk::{Hunk, WhySkipped};
use crate::grade::SkipReason;
use crate::syntax::Normalization;

pub fn mark(file: &ChangedFile, hunks: &mut [Hunk]) {
    if !file.parsed_cleanly() {
        return;
    }
    for index in inert_under(Normalization::Format, file, hunks) {
        let lines = &hunks[index].lines;
        let reason = if file.old.uncommented(&lines.old) == file.new.uncommented(&lines.new) {
            SkipReason::Comment
        } else {
            SkipReason::Format
        };
        hunks[index].skip = Some(WhySkipped::new(reason));
    }
    for index in inert_under(Normalization::Annotation, file, hunks) {
        hunks[index].skip = Some(WhySkipped::new(SkipReason::Annotation));
    }
}

/// Returns the indices of the hunks that change only what this normalization ignores.
fn inert_under(normalization: Normalization, file: &ChangedFile, hunks: &[Hunk]) -> Vec<usize> {
    let search = InertSearch {
        file,
        hunks,
        normalization,
    };
    search.inert_among(&search.candidates())
}

/// A set, here, is a list of indices into `hunks`.
struct InertSearch<'a> {
    file: &'a ChangedFile,
    hunks: &'a [Hunk],
    normalization: Normalization,
}

impl InertSearch<'_> {
    /// Returns the sets of hunks that keep their words, and so may be inert.
    fn candidates(&self) -> Vec<Vec<usize>> {
        let unskipped: Vec<usize> = (0..self.hunks.len())
            .filter(|&index| self.hunks[index].skip.is_none())
            .collect();

        // The hunks of one statement go together, as one may open a bracket that another closes.
        let mut sets = Vec::new();
        for set in unskipped.chunk_by(|&one, &next| self.share_a_statement(one, next)) {
            if self.keeps_words(set) {
                sets.push(set.to_vec());
                continue;
            }
            for &index in set {
                if self.keeps_words(&[index]) {
                    sets.push(vec![index]);
                }
            }
        }

        // A reformatted file can be cut so that words pass from one hunk to the next.
        let leaves_some_out = sets.iter().map(Vec::len).sum::<usize>() < unskipped.len();
        if leaves_some_out && self.is_inert(&unskipped) {
            return vec![unskipped];
        }
        sets
    }

    fn share_a_statement(&self, one: usize, next: usize) -> bool {
        let lines = &self.hunks[one].lines.new;
        let last_line = lines.end.saturating_sub(1).max(lines.start);
        let next_line = self.hunks[next].lines.new.start;
        self.file.new.statement_at(last_line) == self.file.new.statement_at(next_line)
    }

    /// Tries all the sets at once, then each half. Usually all are inert, which takes one parse.
    fn inert_among(&self, sets: &[Vec<usize>]) -> Vec<usize> {
        let mut all = sets.concat();
        if all.is_empty() || self.keeps_shape(&all) {
            return all;
        }
        if all.len() == 1 {
            return Vec::new();
        }
        if sets.len() == 1 {
            all.retain(|&index| self.is_inert(&[index]));
            return all;
        }
        let (first, second) = sets.split_at(sets.len().div_ceil(2));
        [self.inert_among(first), self.inert_among(second)].concat()
    }

    fn is_inert(&self, set: &[usize]) -> bool {
        self.keeps_words(set) && self.keeps_shape(set)
    }

    fn keeps_words(&self, set: &[usize]) -> bool {
        let mut old_words = Vec::new();
        let mut new_words = Vec::new();
        for lines in self.lines_of(set) {
            old_words.extend(self.file.old.words(&lines.old, self.normalization));
            new_words.extend(self.file.new.words(&lines.new, self.normalization));
        }
        // A string that spans several hunks is one word in each.
        old_words.dedup();
        new_words.dedup();
        old_words == new_words
    }

    fn keeps_shape(&self, set: &[usize]) -> bool {
        let new = &self.file.new;
        let reverted = new.edited(self.lines_of(set).map(|lines| &lines.revert));
        reverted.parsed_cleanly
            && reverted.shape().fingerprint(self.normalization)
                == new.shape().fingerprint(self.normalization)
    }

    fn lines_of(&self, set: &[usize]) -> impl Iterator<Item = &ChangedLines> {
        set.iter().map(|&index| &self.hunks[index].lines)
    }
}
