//! Which tests ran each statement of the changed functions, where a runner can tell.
//!
//! This lets a mutant face only a few tests by itself, and spares the others a run with probes.

use std::collections::{BTreeMap, BTreeSet};

use crate::path::RepoPath;

/// A test is known by its place among the results of its run.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// This has the tests of each watched statement, by its file and first line. It has `None` for one
    /// that ran outside any test, since any test may then depend on it.
    pub statements: BTreeMap<(RepoPath, usize), Option<Vec<usize>>>,
    /// These tests may have run any statement unseen, as in a child process that is not watched.
    pub unseen: BTreeSet<usize>,
}

impl Coverage {
    /// Returns the tests that ran the first of these statements to be watched, if they are known.
    pub fn tests_of(&self, path: &RepoPath, statements: &[usize]) -> Option<&[usize]> {
        let mut keys = statements.iter().map(|&line| (path.clone(), line));
        keys.find_map(|key| self.statements.get(&key))?.as_deref()
    }

    /// Adds a later part of the same run, which came after this many results.
    pub fn extend(&mut self, later: Self, results_before: usize) {
        let moved = |test: usize| test + results_before;
        self.unseen.extend(later.unseen.into_iter().map(moved));
        for (statement, tests) in later.statements {
            let known = self.statements.entry(statement).or_insert(Some(Vec::new()));
            match (known.as_mut(), tests) {
                (Some(known), Some(tests)) => known.extend(tests.into_iter().map(moved)),
                _ => *known = None,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coverage(statements: &[(usize, Option<&[usize]>)]) -> Coverage {
        let entry = |&(line, tests): &(usize, Option<&[usize]>)| {
            ((RepoPath::new("a"), line), tests.map(<[usize]>::to_vec))
        };
        Coverage {
            statements: statements.iter().map(entry).collect(),
            unseen: BTreeSet::from([0]),
        }
    }

    #[test]
    fn a_later_part_adds_its_tests_and_its_doubts() {
        let mut whole = coverage(&[(1, Some(&[1])), (2, Some(&[0])), (3, None)]);
        whole.extend(coverage(&[(1, Some(&[0])), (2, None), (3, Some(&[0]))]), 5);
        let tests_of = |lines: &[usize]| whole.tests_of(&RepoPath::new("a"), lines);
        assert_eq!(tests_of(&[9, 1, 2]), Some(&[1, 5][..]));
        assert_eq!(
            [tests_of(&[2, 1]), tests_of(&[3]), tests_of(&[9])],
            [None; 3]
        );
        assert_eq!(whole.unseen, BTreeSet::from([0, 5]));
    }
}
