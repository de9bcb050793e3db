//! Gives a test that has run its name, and ties that to the call in the source that made it.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::notation::NAME_SEPARATOR;
use crate::syntax::{Source, TestFunction};
use crate::test_id::{TestKind, TestName};

/// A runner or a template fills these parts of a title in.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{[^}]*\}|\$[\w.#]+|%[a-zA-Z#$]").expect("a fixed pattern"));

/// Names the tests of one run of one module.
pub struct Titles {
    written: Vec<(TestFunction, Option<Regex>)>,
    counts: HashMap<Vec<String>, usize>,
}

impl Titles {
    pub fn of(module: &Source) -> Self {
        let with_pattern = |test: TestFunction| {
            let whole = test.path.join(NAME_SEPARATOR);
            let fixed: Vec<String> = PLACEHOLDER.split(&whole).map(regex::escape).collect();
            let pattern =
                (fixed.len() > 1).then(|| Regex::new(&format!("(?s)^{}$", fixed.join(".*"))).ok());
            (test, pattern.flatten())
        };
        Self {
            written: module
                .test_functions()
                .into_iter()
                .map(with_pattern)
                .collect(),
            counts: HashMap::new(),
        }
    }

    /// Returns the name that a run gives the test which is spelled so.
    pub fn named(mut self, spelled: &str) -> TestName {
        let path_of = |text: &str| Vec::from_iter(text.split(NAME_SEPARATOR).map(str::to_owned));
        let is_written = self
            .written
            .iter()
            .any(|(test, _)| test.path == path_of(spelled));
        let numbered = spelled.rsplit_once(" #").filter(|_parts| !is_written);
        match numbered.and_then(|(title, count)| Some((title, count.parse::<usize>().ok()?))) {
            Some((title, count @ 2..)) => {
                self.counts.insert(path_of(title), count - 1);
                self.name(path_of(title))
            }
            _ => self.name(path_of(spelled)),
        }
    }

    /// Call this for each test in its module's order, as the second of two with one title is numbered.
    pub fn name(&mut self, titles: Vec<String>) -> TestName {
        let count = self.counts.entry(titles.clone()).or_default();
        *count += 1;
        let mut name = TestName::function(titles);
        if !self
            .written
            .iter()
            .any(|(test, _)| name.path.starts_with(&test.path))
        {
            let mut patterns = self.written.iter();
            if let Some((test, _)) = patterns.find(|(_, pattern)| {
                pattern
                    .as_ref()
                    .is_some_and(|one| one.is_match(&name.spelled))
            }) {
                name = TestName {
                    spelled: name.spelled,
                    kind: TestKind::Case,
                    ..TestName::function(test.path.clone())
                };
            }
        }
        if *count > 1 {
            name.spelled += &format!(" #{count}");
            name.kind = TestKind::Case;
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::javascript::syntax::JAVASCRIPT;

    #[test]
    fn a_case_is_tied_to_its_call_and_a_repeat_is_numbered() {
        let code = "describe('sums', () => { it('adds', () => {}); it.each([1])('takes %i', (n) => {}); });";
        let mut titles = Titles::of(&Source::parse(&JAVASCRIPT, code.into()));
        let mut name = |title: &str| titles.name(vec!["sums".to_owned(), title.to_owned()]);
        assert_eq!(
            [name("adds").spelled, name("adds").spelled],
            ["sums::adds", "sums::adds #2"]
        );
        let case = name("takes 1");
        assert_eq!(
            (&*case.spelled, &*case.path[1]),
            ("sums::takes 1", "takes %i")
        );

        let named = |spelled| Titles::of(&Source::parse(&JAVASCRIPT, code.into())).named(spelled);
        assert_eq!(named("sums::takes 1"), case);
        assert_eq!(named("sums::adds #3"), name("adds"));
    }
}
