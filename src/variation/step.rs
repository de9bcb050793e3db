//! A test, as a list of things that it sets up and things that it checks.

use super::code::Code;

const MOST_ROWS: usize = 64;

#[derive(Clone, Debug)]
pub enum Step {
    Statement(Statement),
    /// An earlier check may have changed some value, as a call of `next` does. This statement does
    /// the same, and checks nothing.
    Optional(Code),
    Check(Check),
    /// These names hold what no scenario may depend on, such as the message of an error.
    Barred(Vec<String>),
    /// The steps run under a statement that opens a block.
    Block {
        opening: Statement,
        closing: String,
        steps: Vec<Step>,
    },
    /// The steps run once after the statements of each row, as in a loop over a table.
    Cases {
        rows: Vec<Vec<Statement>>,
        steps: Vec<Step>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub code: Code,
    pub binds: Vec<String>,
    /// Whether it also changes what it uses, as a decorator does that registers a function.
    pub has_effect: bool,
    /// This is there if the statement only gives this value to its one name, and the value would read
    /// better in the name's place.
    pub value: Option<Code>,
}

/// Some code whose answer a test looks at.
#[derive(Clone, Debug)]
pub struct Check {
    pub observed: Code,
    /// Whether the code does the checking itself, so that all it tells is whether it fails.
    pub is_statement: bool,
}

impl Statement {
    /// Makes a statement that is there for what it does, and binds nothing.
    pub fn for_effect(code: Code) -> Self {
        Self {
            code,
            has_effect: true,
            ..Self::default()
        }
    }
}

impl Step {
    pub fn value(observed: Code) -> Self {
        Self::Check(Check {
            observed,
            is_statement: false,
        })
    }

    pub fn checking(observed: Code) -> Self {
        Self::Check(Check {
            observed,
            is_statement: true,
        })
    }
}

/// Returns some rows from all over a table, if it is long.
pub fn spread_sample<T>(rows: Vec<T>) -> impl Iterator<Item = T> {
    let step = rows.len().div_ceil(MOST_ROWS).max(1);
    rows.into_iter().step_by(step)
}
