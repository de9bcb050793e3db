//! Says which mutants may be in force together, and makes one mutant of them.

use super::edits::{FileEdit, Mutant};
use crate::syntax::{LineRange, StateNames};

/// What is compared of two mutants.
pub struct Footprint<'a> {
    edits: &'a [FileEdit],
    state: StateNames,
}

impl<'a> Footprint<'a> {
    pub fn of(mutant: &'a Mutant) -> Self {
        let mut state = StateNames::default();
        for edit in &mutant.edits {
            let commit = mutant.source(edit);
            for (lines, splice) in edit.lines.iter().zip(&edit.splices) {
                let edited = commit.edited([splice]);
                let put_in = splice.range.start..splice.range.start + splice.text.len();
                let put_in = edited.lines.lines_of(&put_in);
                for names in [commit.state_names(lines), edited.state_names(&put_in)] {
                    state.changed.extend(names.changed);
                    state.used.extend(names.used);
                    state.may_keep_results |= names.may_keep_results;
                }
            }
        }
        Self {
            edits: &mutant.edits,
            state,
        }
    }

    /// Two mutants that change and use the same state could make up for each other, in a test that
    /// runs neither. Each alone would then fail a test that they pass together.
    pub fn may_join(&self, other: &Self) -> bool {
        !(self.state.may_keep_results && other.state.may_keep_results)
            && self.state.changed.is_disjoint(&other.state.used)
            && other.state.changed.is_disjoint(&self.state.used)
            && !itertools::iproduct!(self.edits, other.edits).any(|(one, other)| meet(one, other))
    }
}

fn meet(one: &FileEdit, other: &FileEdit) -> bool {
    let touch =
        |this: &LineRange, that: &LineRange| this.start <= that.end && that.start <= this.end;
    let mut splices = itertools::iproduct!(&one.splices, &other.splices);
    one.file == other.file && splices.any(|(this, that)| touch(&this.range, &that.range))
}

impl<'a> Mutant<'a> {
    /// Returns this with the edits of another, which [may join](Footprint::may_join) it.
    pub fn and(mut self, other: &Self) -> Self {
        for edit in &other.edits {
            match self.edits.iter_mut().find(|own| own.file == edit.file) {
                Some(own) => {
                    own.splices.extend_from_slice(&edit.splices);
                    own.lines.extend_from_slice(&edit.lines);
                }
                None => self.edits.push(edit.clone()),
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    /// Whether the reverts of the two hunks may join, where each `N` was 1 and is now 2.
    fn may_join(code: &str) -> bool {
        let version = |number| [("a.py", code.replace('N', number))];
        let change = Sample::new().change(&version("1"), &version("2"));
        let (_, hunks) = change.witnessed().pop_first().unwrap();
        let [one, other] = [0, 1].map(|index| Mutant::revert(&change, &[hunks[index]]));
        assert_eq!(
            one.clone().and(&other).overlay(),
            Mutant::revert(&change, &hunks).overlay()
        );
        Footprint::of(&one).may_join(&Footprint::of(&other))
    }

    #[test]
    fn mutants_that_share_only_locals_and_constants_may_join() {
        let function = "():\n    found = []\n    found.append(size + N)\n    return found\n";
        assert!(may_join(&format!(
            "size = 3\ndef f{function}def g{function}"
        )));
    }

    #[test]
    fn mutants_that_may_pass_state_to_each_other_stay_apart() {
        for code in [
            "def put(v):\n    key = N\n    cache[key] = v\ndef get():\n    return cache.get(N)\n",
            "def up():\n    global level\n    level += N\ndef down():\n    global level\n    level -= N\n",
            "@lru_cache\ndef up():\n    return N\n@lru_cache\ndef down():\n    return N\n",
            "def up():\n    global _up\n    _up = N\ndef down():\n    global _down\n    _down = N\n",
            "def note():\n    log.append(N)\ndef last():\n    return log[-N]\n",
            "class A:\n    def up(self):\n        self.level += N\n    def down(self):\n        return self.level - N\n",
        ] {
            assert!(!may_join(code), "{code}");
        }
    }
}
