//! Says whether a mutant only changes functions that the parent had as empty stubs.

use super::edits::{FileEdit, Mutant};
use crate::syntax::LineRange;

impl Mutant<'_> {
    pub fn only_changes_stubs(&self) -> bool {
        self.edits
            .iter()
            .all(|edit| edit.lines.iter().all(|lines| self.was_stub(edit, lines)))
    }

    fn was_stub(&self, edit: &FileEdit, lines: &LineRange) -> bool {
        let file = &self.change.files[edit.file];
        let Some(function) = file.new.outermost_function_at(lines.start) else {
            return false;
        };
        let mut namesakes = file.old.functions();
        namesakes.retain(|old| old.name == function.name);
        !namesakes.is_empty() && namesakes.iter().all(|old| file.old.is_empty_stub(old))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    #[test]
    fn a_stub_is_a_body_that_only_holds_its_place() {
        let was_stub = |body: &str| {
            let old = format!("def f(a):\n    {body}\n");
            let change = Sample::new().python(&old, "def f(a):\n    return [a]\n");
            let hunks: Vec<_> = change.hunks.keys().collect();
            Mutant::revert(&change, &hunks).only_changes_stubs()
        };
        for body in [
            "pass",
            "...  # later",
            "'Lists it.'",
            "'Lists it.'\n    pass",
        ] {
            assert!(was_stub(body), "{body}");
        }
        for body in ["[a]", "return a", "if a: pass", "'%d' % a"] {
            assert!(!was_stub(body), "{body}");
        }
    }
}
