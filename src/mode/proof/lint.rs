//! Sees that every check cites a proof that names it, or says that it has none.

use std::collections::HashSet;

use super::file::ProofsFile;
use crate::error::Result;
use crate::mode::Invocation;
use crate::path::RepoPath;
use crate::receipt::{Lint, Violation, ViolationKind};
use crate::test_id::TestId;

pub fn lint(invocation: &Invocation, named_file: Option<&std::path::Path>) -> Result<Lint> {
    let project = invocation.project(invocation.repo.working_tree()?)?;
    let proofs = ProofsFile::read(named_file, &project)?;
    let (mut lint, mut cited) = (Lint::default(), HashSet::new());
    let mut violations = Vec::new();
    let mut violation = |kind, test: Option<String>, proof: Option<&str>| {
        violations.push(Violation {
            kind,
            test,
            proof: proof.map(str::to_owned),
        })
    };
    for test in project.tests_mentioning("")? {
        let markers = test
            .written
            .map(|written| written.proofs)
            .unwrap_or_default();
        let name = || Some(test.id.to_string());
        if invocation
            .settings
            .checks
            .as_ref()
            .is_none_or(|checks| checks.matches(&test.id.file))
        {
            lint.checks += 1;
            lint.none +=
                usize::from(!markers.is_empty() && markers.iter().all(|marker| marker == "none"));
            if markers.is_empty() {
                violation(ViolationKind::MissingMarker, name(), None);
            }
        }
        for marker in markers.iter().filter(|marker| *marker != "none") {
            let Some(entry) = proofs.entries().find(|entry| entry.id == *marker) else {
                violation(ViolationKind::UnknownProof, name(), Some(marker));
                continue;
            };
            let named = entry.test.split_once("::").map(|(file, name)| {
                TestId::new(
                    RepoPath::new(file.trim_start_matches("./")),
                    project.language(test.language).test_name(name),
                )
            });
            if !named.is_some_and(|named| named.is_within(&test.id)) {
                violation(ViolationKind::WrongTest, name(), Some(marker));
            } else if cited.insert(&entry.id) && !entry.weakens() {
                violation(ViolationKind::NoWeaken, name(), Some(marker));
            }
        }
    }
    for entry in proofs.entries().filter(|entry| !cited.contains(&entry.id)) {
        // A test in a language with no grammar has no place for a marker that could be read.
        if project.test_named(&entry.test)?.is_none_or(|test| {
            project
                .language(test.language)
                .dialect()
                .grammar()
                .is_some()
        }) {
            violation(
                ViolationKind::UncitedProof,
                Some(entry.test.clone()),
                Some(&entry.id),
            );
        }
    }
    if lint.checks == 0 {
        violation(ViolationKind::NoChecks, None, None);
    }
    Ok(Lint { violations, ..lint })
}
