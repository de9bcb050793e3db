//! Tells from the words of a test whether anything in it can fail.

use super::function::Function;
use super::source::Source;
use super::test_code::TestFunction;

impl Source {
    /// Whether this test, or a helper of this file that it calls, holds anything that can fail it.
    pub fn holds_a_check(&self, test: &TestFunction) -> bool {
        let checks = &self.conventions().checks;
        let helpers = self.test_helpers();
        let mut pending = vec![test.lines.clone()];
        let mut seen = Vec::new();
        while let Some(lines) = pending.pop() {
            let mut words = self.spelling(&lines);
            // The test's own name may sound like a check.
            words.retain(|word| Some(word) != test.path.last());
            if words.iter().any(|word| checks.matches(word)) {
                return true;
            }

            seen.push(lines);
            for helper in &helpers {
                let is_called = words.iter().any(|word| word == helper.own_name());
                if is_called && !seen.contains(&helper.lines) {
                    pending.push(helper.lines.clone());
                }
            }
        }
        false
    }

    /// Returns all functions, but in a file that mixes production and test code only the latter's.
    fn test_helpers(&self) -> Vec<Function> {
        let mut functions = self.functions();
        let is_test_line = self.test_mask();
        if is_test_line.contains(&true) {
            functions.retain(|function| is_test_line[function.lines.start]);
        }
        functions
    }
}
