//! Sees that every check cites a proof that names it, or says that it has none.

use std::collections::HashSet;
use std::path::Path;

use super::document::ProofEntry;
use super::file::{NO_PROOF, ProofsFile};
use crate::error::Result;
use crate::mode::invocation::Invocation;
use crate::path::RepoPath;
use crate::project::{NamedTest, Project};
use crate::receipt::{Lint, Violation, ViolationKind};
use crate::test_id::TestId;

pub fn lint(invocation: &Invocation, named_file: Option<&Path>) -> Result<Lint> {
    let project = invocation.project(invocation.repo.working_tree()?)?;
    let file = ProofsFile::read(named_file, &project)?;
    let mut linter = Linter {
        project: &project,
        file: &file,
        cited: HashSet::new(),
        answer: Lint::default(),
    };

    // Every file mentions the empty word.
    for test in project.tests_mentioning("")? {
        let markers = match &test.written {
            Some(written) => &written.proofs[..],
            None => &[],
        };
        let checks = invocation.settings.checks.as_ref();
        if checks.is_none_or(|checks| checks.matches(&test.id.file)) {
            linter.count_check(&test, markers);
        }
        for marker in markers.iter().filter(|marker| *marker != NO_PROOF) {
            linter.follow_marker(&test, marker);
        }
    }
    linter.report_uncited_proofs()?;
    if linter.answer.checks == 0 {
        linter.report(ViolationKind::NoChecks, None, None);
    }
    Ok(linter.answer)
}

struct Linter<'a> {
    project: &'a Project,
    file: &'a ProofsFile,
    /// The test that each of these proofs names has cited it.
    cited: HashSet<&'a str>,
    answer: Lint,
}

impl Linter<'_> {
    fn report(&mut self, kind: ViolationKind, test: Option<String>, proof: Option<&str>) {
        self.answer.violations.push(Violation {
            kind,
            test,
            proof: proof.map(str::to_owned),
        });
    }

    /// Counts a test that must have a marker.
    fn count_check(&mut self, test: &NamedTest, markers: &[String]) {
        self.answer.checks += 1;
        if markers.is_empty() {
            self.report(
                ViolationKind::MissingMarker,
                Some(test.id.to_string()),
                None,
            );
        } else if markers.iter().all(|marker| marker == NO_PROOF) {
            self.answer.none += 1;
        }
    }

    fn follow_marker(&mut self, test: &NamedTest, marker: &str) {
        let kind = match self.file.entry(marker) {
            None => ViolationKind::UnknownProof,
            Some(entry) if !self.names_test(entry, test) => ViolationKind::WrongTest,
            Some(entry) => {
                let is_first_citation = self.cited.insert(&entry.id);
                if entry.weakens() || !is_first_citation {
                    return;
                }
                ViolationKind::NoWeaken
            }
        };
        self.report(kind, Some(test.id.to_string()), Some(marker));
    }

    /// Whether the entry names this test or one of its cases.
    fn names_test(&self, entry: &ProofEntry, test: &NamedTest) -> bool {
        let Some((file, name)) = entry.test.split_once("::") else {
            return false;
        };
        let file = RepoPath::new(file.trim_start_matches("./"));
        let name = self.project.language(test.language).test_name(name);
        TestId::new(file, name).is_within(&test.id)
    }

    fn report_uncited_proofs(&mut self) -> Result<()> {
        for table in &self.file.entries {
            let entry = table.get_ref();
            if !self.cited.contains(&*entry.id) && self.could_be_cited(entry)? {
                let test = Some(entry.test.clone());
                self.report(ViolationKind::UncitedProof, test, Some(&entry.id));
            }
        }
        Ok(())
    }

    /// A test in a language with no grammar has no place for a marker that could be read.
    fn could_be_cited(&self, entry: &ProofEntry) -> Result<bool> {
        let Some(test) = self.project.test_named(&entry.test)? else {
            return Ok(true);
        };
        let dialect = self.project.language(test.language).dialect();
        Ok(dialect.grammar().is_some())
    }
}
