//! Tests that hunks and patches are exact, on files that are made at random.

use proptest::prelude::*;
use proptest::sample::select;

use crate::change::Change;
use crate::grade::Rules;
use crate::ids::HunkId;
use crate::mutant::{Catalogue, Mutant};
use crate::syntax::Splice;
use crate::testing::{Sample, git, seeded};

/// Makes files of few distinct lines, so that blocks can slide, with every way to end a line.
fn any_file() -> impl Strategy<Value = Vec<u8>> {
    let lines: &[&[u8]] = &[
        b"def f(a):",
        b"    if a:",
        b"        return 1",
        b"    x = 2",
        b"",
        b"# c",
        b"s = '\xe9'",
        b"\xef\xbb\xbf",
    ];
    let endings: &[&[u8]] = &[b"\n", b"\n", b"\n", b"\r\n", b"\r", b""];
    let line = (select(lines), select(endings)).prop_map(|(line, ending)| [line, ending].concat());
    prop::collection::vec(line, 1..14).prop_map(|lines| lines.concat())
}

#[test]
fn reverting_every_hunk_gives_the_parents_bytes() {
    let sample = Sample::new();
    proptest!(seeded(600), |(old in any_file(), new in any_file())| {
        let change = sample.change(&[("a.py", &old)], &[("a.py", &new)]);
        let reverts = change.hunks.iter().map(|hunk| &hunk.lines.revert);
        prop_assert_eq!(Splice::apply(&new, reverts), old);
    });
}

/// Returns the revert of each hunk, the mutants inside each, and the revert of them all.
fn all_mutants(change: &Change) -> Vec<Mutant<'_>> {
    let catalogue = Catalogue::new(change, &[], Rules::STANDARD);
    let hunks: Vec<HunkId> = change.hunks.keys().collect();
    let mut mutants = Vec::new();
    for &hunk in &hunks {
        mutants.push(Mutant::revert(change, &[hunk]));
        for id in catalogue.mutants_inside(hunk) {
            mutants.push(catalogue.mutant(&id));
        }
    }
    if !hunks.is_empty() {
        mutants.push(Mutant::revert(change, &hunks));
    }
    mutants
}

#[test]
fn git_applies_each_mutants_diff_and_gets_the_mutant() {
    let (sample, name) = (Sample::new(), "sp ace \"é\".py");
    let (file, patch) = (
        sample.folder.path().join(name),
        sample.folder.path().join("patch"),
    );
    // JSON cannot hold other bytes than UTF-8, so a diff of those is only for reading.
    let text = || any_file().prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    proptest!(seeded(60), |(old in text(), new in text())| {
        let change = sample.change(&[(name, &old)], &[(name, &new)]);
        for mutant in all_mutants(&change) {
            std::fs::write(&file, &new).unwrap();
            std::fs::write(&patch, mutant.diff()).unwrap();
            let applies = git(sample.folder.path(), &["apply", "--whitespace=nowarn", "patch"]);
            prop_assert!(applies, "{}", mutant.diff());
            let expected = mutant.overlay().into_values().next().unwrap();
            prop_assert_eq!(std::fs::read(&file).ok(), expected);
        }
    });
}
