//! Keeps a test's id the same where its name holds a clock or a random id.

use std::collections::HashMap;

use parking_lot::Mutex;

use crate::observation::TestResult;
use crate::path::RepoPath;
use crate::test_id::TestId;

/// The ids of each module's tests when it first ran, which was in the commit.
#[derive(Default)]
pub struct FirstIds(Mutex<HashMap<RepoPath, Vec<TestId>>>);

impl FirstIds {
    /// Gives a test the id that stood at its place then, if the two differ only in numbers.
    pub fn restore(&self, results: &mut [TestResult]) {
        let mut by_module: HashMap<RepoPath, Vec<&mut TestId>> = HashMap::new();
        for result in results {
            let ids = by_module.entry(result.id.file.clone()).or_default();
            ids.push(&mut result.id);
        }
        let mut known = self.0.lock();
        for (module, ids) in by_module {
            let now: Vec<TestId> = ids.iter().map(|id| (**id).clone()).collect();
            let first = known.entry(module).or_insert_with(|| now.clone());
            if first.len() != now.len() {
                continue;
            }
            for (id, earlier) in ids.into_iter().zip(first.iter()) {
                let is_replaced = !now.contains(earlier) && !first.contains(id);
                if is_replaced && fixed_words(id) == fixed_words(earlier) {
                    *id = earlier.clone();
                }
            }
        }
    }
}

fn fixed_words(id: &TestId) -> Vec<&str> {
    let may_vary = |word: &str| {
        word.contains(|letter: char| letter.is_ascii_digit())
            || word.chars().all(|letter| letter.is_ascii_hexdigit())
    };
    let words = id.name().split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !may_vary(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::suite::test_name;
    use crate::observation::Status;

    #[test]
    fn only_a_name_that_differs_in_its_numbers_is_restored() {
        let first_ids = FirstIds::default();
        let run = |names: [&str; 3]| {
            let id = |name| TestId::new(RepoPath::new("t"), test_name::parse(name));
            let mut results = names.map(|name| TestResult::new(id(name), Status::Passed, ""));
            first_ids.restore(&mut results);
            results.map(|result| result.id.name().to_owned())
        };
        run(["at 12:01 id 9f-abcd", "takes 1", "takes 2"]);
        assert_eq!(
            run(["at 12:02 id fe-07aa", "takes 2", "takes 1"]),
            ["at 12:01 id 9f-abcd", "takes 2", "takes 1"]
        );
        assert_eq!(run(["other", "takes 1", "takes 2"])[0], "other");
    }
}
