//! Cuts the steps of a test into scenarios: for each check, the statements that it needs.

use std::collections::HashSet;

use itertools::Itertools;

use crate::syntax::{Source, TestFunction};
use crate::variation::words;
use crate::variation::{Check, Code, CodePart, LineKind, Scenario, ScenarioLine, Statement, Step};

/// No maintainer would want a test with more lines than this.
const MOST_LINES: usize = 14;
const MOST_OPTIONAL_LINES: usize = 6;
/// Nested tables multiply, so one test gives no more scenarios than this.
const MOST_OF_ONE_TEST: usize = 300;

/// What came before a check.
#[derive(Clone)]
enum Earlier {
    Line(Statement, LineKind),
    Barred(Vec<String>),
}

/// A scenario that needs one of the `private` names is left out.
pub fn scenarios(
    module: &Source,
    test: &TestFunction,
    steps: &[Step],
    private: &HashSet<String>,
) -> Vec<Scenario> {
    let mut cutter = ScenarioCutter {
        test,
        private,
        parameters: module
            .test_node(test)
            .map(|node| node.child_text("parameters").into_owned())
            .unwrap_or_default(),
        with_lasting_effects: Vec::new(),
        earlier: Vec::new(),
        found: Vec::new(),
    };
    cutter.walk(steps);
    cutter.found
}

struct ScenarioCutter<'a> {
    test: &'a TestFunction,
    private: &'a HashSet<String>,
    /// This is the text of the test's parameters.
    parameters: String,
    /// These are the places in `found` of the scenarios that change what outlives the test.
    with_lasting_effects: Vec<usize>,
    earlier: Vec<Earlier>,
    found: Vec<Scenario>,
}

impl ScenarioCutter<'_> {
    fn walk(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                _ if self.found.len() >= MOST_OF_ONE_TEST => return,
                Step::Statement(statement) => {
                    if self.outlives_the_test(statement) {
                        for &index in &self.with_lasting_effects {
                            self.found[index].clean_up = Some(statement.code.clone());
                        }
                    }
                    self.push(statement, LineKind::Plain);
                }
                Step::Optional(code) => {
                    self.push(&Statement::for_effect(code.clone()), LineKind::Optional);
                }
                Step::Barred(names) => self.earlier.push(Earlier::Barred(names.clone())),
                Step::Check(check) => self.add_scenario(check),
                Step::Block {
                    opening,
                    closing,
                    steps,
                } => {
                    let outside = self.earlier.len();
                    self.push(opening, LineKind::Opens(closing.clone()));
                    self.walk(steps);
                    // What follows may need what the block has bound, so it may come to lie inside.
                    if let Earlier::Line(opening, _) = &mut self.earlier[outside] {
                        opening.has_effect = false;
                    }
                }
                Step::Cases { rows, steps } => {
                    for row in rows {
                        let outside = self.earlier.len();
                        row.iter().for_each(|one| self.push(one, LineKind::Plain));
                        self.walk(steps);
                        self.earlier.truncate(outside);
                    }
                }
            }
        }
    }

    fn push(&mut self, statement: &Statement, kind: LineKind) {
        self.earlier.push(Earlier::Line(statement.clone(), kind));
    }

    fn add_scenario(&mut self, check: &Check) {
        let Some(scenario) = self.scenario(check) else {
            return;
        };
        let lasts = |earlier: &Earlier| matches!(earlier, Earlier::Line(one, LineKind::Plain) if self.outlives_the_test(one));
        if self.earlier.iter().any(lasts) {
            self.with_lasting_effects.push(self.found.len());
        }
        self.found.push(scenario);
    }

    /// Whether this is there for its effect on something that is not the test's own.
    fn outlives_the_test(&self, statement: &Statement) -> bool {
        let is_own = |name: &str| self.is_local(name) || words(&self.parameters).contains(&name);
        let mut names = statement.code.names().peekable();
        statement.has_effect && names.peek().is_some() && !names.any(is_own)
    }

    fn is_local(&self, name: &str) -> bool {
        self.earlier.iter().any(|earlier| match earlier {
            Earlier::Line(Statement { binds, .. }, _) | Earlier::Barred(binds) => {
                binds.iter().any(|bound| bound == name)
            }
        })
    }

    fn scenario(&self, check: &Check) -> Option<Scenario> {
        let mut needed: HashSet<&str> = check.observed.names().collect();
        let mut kept: Vec<(Statement, LineKind)> = Vec::new();
        for earlier in self.earlier.iter().rev() {
            let is_needed = |name: &String| needed.contains(name.as_str());
            let (statement, kind) = match earlier {
                Earlier::Barred(names) if names.iter().any(is_needed) => return None,
                Earlier::Barred(_) => continue,
                Earlier::Line(statement, kind) => (statement, kind),
            };
            // A statement is taken to change the first thing that it names.
            let subject = statement.code.names().next();
            let is_kept = if *kind == LineKind::Optional {
                let optional = kept.iter().filter(|(_, other)| other == kind).count();
                optional < MOST_OPTIONAL_LINES
                    && subject.is_some_and(|name| self.is_local(name) && needed.contains(name))
                    && !statement
                        .code
                        .names()
                        .any(|name| self.private.contains(name))
            } else {
                let changes_what_matters =
                    subject.is_none_or(|name| needed.contains(name) || !self.is_local(name));
                statement.binds.iter().any(is_needed)
                    || (statement.has_effect && changes_what_matters)
            };
            if is_kept {
                needed.retain(|name| !statement.binds.iter().any(|bound| bound == name));
                needed.extend(statement.code.names());
                // The search may do without a change to a variable, though not without the variable.
                let only_changes = *kind == LineKind::Plain
                    && statement.binds.is_empty()
                    && subject.is_some_and(|name| self.is_local(name));
                kept.push((
                    statement.clone(),
                    if only_changes {
                        LineKind::Optional
                    } else {
                        kind.clone()
                    },
                ));
            }
        }
        if needed.is_empty() || needed.iter().any(|name| self.private.contains(*name)) {
            return None;
        }

        kept.reverse();
        let mut check = check.clone();
        inline_values(&mut kept, &mut check.observed);
        let variables = kept
            .iter()
            .flat_map(|(statement, _)| statement.binds.clone());
        let variables = variables.unique().collect();
        let lines = kept.into_iter().map(|(statement, kind)| ScenarioLine {
            code: statement.code,
            kind,
        });
        Some(Scenario {
            test: self.test.clone(),
            variables,
            clean_up: None,
            lines: lines.collect(),
            check,
        })
        .filter(|scenario| scenario.lines.len() <= MOST_LINES)
    }
}

/// Writes each value that is used only once in the place of its name.
fn inline_values(lines: &mut Vec<(Statement, LineKind)>, observed: &mut Code) {
    for index in (0..lines.len()).rev() {
        let (statement, _) = lines[index].clone();
        let (Some(value), [name]) = (statement.value, &statement.binds[..]) else {
            continue;
        };
        let later = lines[index + 1..].iter_mut();
        let mut users: Vec<&mut Code> = later.map(|(statement, _)| &mut statement.code).collect();
        users.push(observed);
        let uses = users.iter().flat_map(|code| code.names());
        if uses.filter(|used| used == name).count() != 1 {
            continue;
        }
        let variable = CodePart::Variable(name.clone());
        let place = users.into_iter().find_map(|code| {
            let at = code.parts.iter().position(|part| *part == variable)?;
            Some((code, at))
        });
        if let Some((code, at)) = place {
            code.parts.splice(at..=at, value.parts);
            lines.remove(index);
            // The value of a later statement may have named this one, and is now out of date.
            for (later, _) in &mut lines[index..] {
                later.value = None;
            }
        }
    }
}
