//! What a scenario gave for one input, and what a test can expect of it.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ScenarioAnswer {
    /// These are in the order in which a reader would like to see them checked.
    Value(Vec<Reading>),
    Error(Raised),
}

/// A way to look at part of a value, as the code to write around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct View {
    pub before: String,
    /// It looks at this variable of the scenario or, if there is none, at the observed value.
    pub variable: Option<String>,
    pub after: String,
}

impl View {
    pub fn around(before: impl Into<String>, after: impl Into<String>) -> Self {
        Self {
            before: before.into(),
            variable: None,
            after: after.into(),
        }
    }

    pub fn of(&self, observed: &str) -> String {
        let subject = self.variable.as_deref().unwrap_or(observed);
        format!("{}{subject}{}", self.before, self.after)
    }
}

/// What one view showed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reading {
    pub view: View,
    /// This is source text that equals it.
    pub literal: String,
    /// This is the literal without the wording of messages. Only this is compared.
    pub essence: String,
    /// Whether it tells little, as the name of a type does, so that any other reading is preferred.
    pub is_weak: bool,
}

impl Reading {
    pub fn exact(view: View, literal: impl Into<String>) -> Self {
        let literal = literal.into();
        Self {
            view,
            essence: literal.clone(),
            literal,
            is_weak: false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Raised {
    /// This says what happened, as in `raises ValueError`. Two errors differ only if this does.
    pub summary: String,
    /// Whether the project's code meant to refuse the input. No test should expect any other error.
    pub is_deliberate: bool,
    /// These are the fields that the language needs to write a test that expects it.
    pub details: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expectation {
    Reads(Reading),
    Raises(Raised),
    /// The observed code checks for itself, and does not fail.
    Passes,
}

impl Expectation {
    pub fn summary(&self) -> &str {
        match self {
            Self::Reads(reading) => &reading.literal,
            Self::Raises(raised) => &raised.summary,
            Self::Passes => "passes",
        }
    }
}
