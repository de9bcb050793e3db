//! One check of a test, with only the statements that it needs.

use super::code::{Code, Slot};
use super::insertion::indented;
use super::step::Check;
use super::value::Value;
use crate::syntax::TestFunction;

/// An input gives a value to each of its slots.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub test: TestFunction,
    pub lines: Vec<ScenarioLine>,
    pub check: Check,
    /// Its lines bind these names.
    pub variables: Vec<String>,
    /// Where its lines change what outlives the test, this is what the test does last. It is not varied.
    pub clean_up: Option<Code>,
}

#[derive(Clone, Debug)]
pub struct ScenarioLine {
    pub code: Code,
    pub kind: LineKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LineKind {
    Plain,
    /// A slot, which comes before those of its code, says whether it is kept.
    Optional,
    /// All that follows lies in its block, which this text closes.
    Opens(String),
}

/// A line of a scenario, with values in its slots.
#[derive(Clone, Debug)]
pub struct WrittenLine {
    pub text: String,
    pub kind: LineKind,
    /// This is its place among the scenario's lines.
    pub index: usize,
    /// This is the number of its first slot.
    pub first_slot: usize,
}

impl Scenario {
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        for line in &self.lines {
            if line.kind == LineKind::Optional {
                slots.push(Slot::of(Value::Line(true)));
            }
            slots.extend(line.code.slots().cloned());
        }
        slots.extend(self.check.observed.slots().cloned());
        slots
    }

    /// Returns the last line of a new test, followed by the clean-up.
    pub fn ended(&self, last: &str, write_slot: impl FnMut(&Slot) -> String) -> String {
        match &self.clean_up {
            Some(code) => format!("{last}\n{}", code.written(write_slot)),
            None => last.to_owned(),
        }
    }

    /// Returns the values that the test itself has.
    pub fn own_values(&self) -> Vec<Value> {
        self.slots().into_iter().map(|slot| slot.value).collect()
    }

    /// Returns the lines that are kept, and the observed code. `write_slot` is given the number of
    /// each slot too.
    pub fn written(
        &self,
        values: &[Value],
        write_slot: &dyn Fn(usize, &Slot, &Value) -> String,
    ) -> (Vec<WrittenLine>, String) {
        let write = |code: &Code, next: &mut usize| {
            code.written(|slot| {
                *next += 1;
                write_slot(*next - 1, slot, &values[*next - 1])
            })
        };
        let mut lines = Vec::new();
        let mut next = 0;
        for (index, line) in self.lines.iter().enumerate() {
            let first_slot = next;
            let is_optional = line.kind == LineKind::Optional;
            next += usize::from(is_optional);
            let text = write(&line.code, &mut next);
            if !is_optional || values[first_slot] == Value::Line(true) {
                let kind = line.kind.clone();
                lines.push(WrittenLine {
                    text,
                    kind,
                    index,
                    first_slot,
                });
            }
        }
        (lines, write(&self.check.observed, &mut next))
    }
}

/// Returns these lines and then `last`, each inside the blocks that are open before it.
pub fn nested(lines: &[WrittenLine], last: &str, indent: &str) -> String {
    let mut text = last.to_owned();
    for line in lines.iter().rev() {
        text = match &line.kind {
            LineKind::Opens(closing) => {
                let block = format!("{}\n{}\n{closing}", line.text, indented(&text, indent));
                block.trim_end().to_owned()
            }
            LineKind::Plain | LineKind::Optional => format!("{}\n{text}", line.text),
        };
    }
    text
}
