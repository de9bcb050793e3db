//! Finds the hunks that leave the syntax tree as it was.

use super::{ChangedFile, Hunk, WhySkipped};
use crate::grade::SkipReason;
use crate::syntax::Normalization;

/// Marks the comment, format and annotation hunks of one file.
pub fn mark(file: &ChangedFile, hunks: &mut [Hunk]) {
    if !file.old.parsed_cleanly || !file.new.parsed_cleanly {
        return;
    }
    for (normalization, reason) in [
        (Normalization::Format, SkipReason::Format),
        (Normalization::Annotation, SkipReason::Annotation),
    ] {
        let search = Search {
            file,
            hunks,
            normalization,
        };
        for index in search.inert(&search.candidates()) {
            let cut = &hunks[index].lines;
            let only_comments = normalization == Normalization::Format
                && file.old.uncommented(&cut.old) == file.new.uncommented(&cut.new);
            hunks[index].skip = Some(WhySkipped::new(if only_comments {
                SkipReason::Comment
            } else {
                reason
            }));
        }
    }
}

struct Search<'a> {
    file: &'a ChangedFile,
    hunks: &'a [Hunk],
    normalization: Normalization,
}

impl Search<'_> {
    /// Sets of hunks that keep their words. Those of one statement go together, as one may open a bracket that
    /// another closes.
    fn candidates(&self) -> Vec<Vec<usize>> {
        let open: Vec<usize> = (0..self.hunks.len())
            .filter(|&index| self.hunks[index].skip.is_none())
            .collect();
        let statement = |line: usize| self.file.new.statement_at(line);
        let together = |&a: &usize, &b: &usize| {
            let (first, second) = (&self.hunks[a].lines.new, &self.hunks[b].lines.new);
            statement(first.end.saturating_sub(1).max(first.start)) == statement(second.start)
        };
        let mut sets = Vec::new();
        for set in open.chunk_by(together) {
            if self.keeps_words(set) {
                sets.push(set.to_vec());
            } else {
                sets.extend(
                    set.iter()
                        .map(|&index| vec![index])
                        .filter(|single| self.keeps_words(single)),
                );
            }
        }
        // A reformatted file can be cut so that words pass from one hunk to the next.
        if sets.iter().map(Vec::len).sum::<usize>() < open.len()
            && self.keeps_words(&open)
            && self.keeps_tree(&open)
        {
            return vec![open];
        }
        sets
    }

    fn keeps_words(&self, set: &[usize]) -> bool {
        let cuts = || set.iter().map(|&index| &self.hunks[index].lines);
        let old = cuts().flat_map(|cut| self.file.old.words(&cut.old, self.normalization));
        let new = cuts().flat_map(|cut| self.file.new.words(&cut.new, self.normalization));
        // A string that spans several hunks is one word in each.
        let distinct = |words: &mut dyn Iterator<Item = u64>| {
            let mut words: Vec<u64> = words.collect();
            words.dedup();
            words
        };
        distinct(&mut { old }) == distinct(&mut { new })
    }

    fn keeps_tree(&self, set: &[usize]) -> bool {
        let new = &self.file.new;
        let reverted = new.edited(set.iter().map(|&index| &self.hunks[index].lines.revert));
        reverted.parsed_cleanly
            && reverted.shape().fingerprint(self.normalization)
                == new.shape().fingerprint(self.normalization)
    }

    /// Tries all at once, then halves: a file is parsed once where every candidate is inert, as is usual.
    fn inert(&self, sets: &[Vec<usize>]) -> Vec<usize> {
        let all = sets.concat();
        match sets {
            [] => all,
            _ if self.keeps_tree(&all) => all,
            [set] if set.len() == 1 => Vec::new(),
            [set] => set
                .iter()
                .copied()
                .filter(|&index| self.keeps_words(&[index]) && self.keeps_tree(&[index]))
                .collect(),
            _ => sets
                .chunks(sets.len().div_ceil(2))
                .flat_map(|half| self.inert(half))
                .collect(),
        }
    }
}
