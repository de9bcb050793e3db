//! The files by which the search and a harness speak.
//!
//! Each line is a list of fields with tabs between them. In a field, `\\`, `\t` and `\n` stand for a
//! backslash, a tab and a line's end.
//!
//! Each scenario has a file of inputs, which the harness removes once it has read it. A line there
//! has the input's number, how to start it, and a field for each slot. The harness adds these lines
//! to the file of answers:
//!
//! | line | meaning |
//! | --- | --- |
//! | `start`, a number | the lines that follow are of this input |
//! | `mark`, a number | the input ran this probe |
//! | `cost`, a number | it made this many calls |
//! | `value`, fields | it gave a value, which the language reads from these fields |
//! | `error`, a summary, `true` if deliberate, details | it failed |
//! | `end` | the answer is whole; an input without this line is lost |

use std::collections::HashMap;

use itertools::Itertools;

use super::marks::Marks;
use crate::variation::{Raised, Reading, ScenarioAnswer};

/// How the harness is to start an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputStart {
    /// It may see what earlier inputs of its scenario have left behind.
    Together,
    /// It sees as little of them as the language allows.
    Alone,
    /// As under `Together`, but only its marks are wanted, so its value need not be read.
    Traced,
    /// As under `Traced`, and its cost is counted.
    Measured,
}

#[derive(Clone, Debug)]
pub struct Response {
    pub answer: ScenarioAnswer,
    pub marks: Marks,
    pub cost: usize,
}

pub fn input_line(number: usize, start: InputStart, fields: &[String]) -> String {
    let start = match start {
        InputStart::Together => "together",
        InputStart::Alone => "alone",
        InputStart::Traced => "traced",
        InputStart::Measured => "measured",
    };
    let mut line = format!("{number}\t{start}");
    for field in fields {
        let escaped = field.replace('\\', r"\\").replace('\t', r"\t");
        line += &format!("\t{}", escaped.replace('\n', r"\n"));
    }
    line + "\n"
}

/// Returns the response to each input that was started. There is none for one that was lost.
pub fn read_answers(
    text: &str,
    readings: impl Fn(&[String]) -> Vec<Reading>,
) -> HashMap<usize, Option<Response>> {
    let empty = || Response {
        answer: ScenarioAnswer::Value(Vec::new()),
        marks: Marks::new(),
        cost: 0,
    };
    let mut responses = HashMap::new();
    let (mut number, mut response) = (None, empty());
    for line in text.split('\n') {
        let (word, rest) = line.split_once('\t').unwrap_or((line, ""));
        let fields = || rest.split('\t').map(unescaped).collect_vec();
        match (word, &mut response.answer) {
            ("start", _) => {
                (number, response) = (rest.parse().ok(), empty());
                responses.extend(number.map(|number: usize| (number, None)));
            }
            ("mark", _) => response.marks.extend(rest.parse::<usize>()),
            ("cost", _) => response.cost = rest.parse().unwrap_or_default(),
            ("value", ScenarioAnswer::Value(so_far)) => so_far.extend(readings(&fields())),
            ("error", answer) => {
                if let [summary, is_deliberate, details @ ..] = &fields()[..] {
                    *answer = ScenarioAnswer::Error(Raised {
                        summary: summary.clone(),
                        is_deliberate: is_deliberate == "true",
                        details: details.to_vec(),
                    });
                }
            }
            ("end", _) => {
                let whole = std::mem::replace(&mut response, empty());
                responses.extend(number.take().map(|number| (number, Some(whole))));
            }
            _ => {}
        }
    }
    responses
}

fn unescaped(field: &str) -> String {
    let parts = field.split(r"\\");
    parts
        .map(|part| part.replace(r"\t", "\t").replace(r"\n", "\n"))
        .join("\\")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::variation::View;

    #[test]
    fn a_field_comes_back_as_it_was() {
        let field = "a\tb\n\\n\\\\t\\";
        let line = input_line(0, InputStart::Alone, &[field.to_owned()]);
        assert_eq!(
            unescaped(line.trim_end().rsplit('\t').next().unwrap()),
            field
        );
    }

    #[test]
    fn an_input_with_no_end_is_lost_and_leaves_nothing_to_the_next() {
        let text = "mark\t9\nstart\t0\nmark\t1\nvalue\tcut of\nstart\t1\nmark\t2\nvalue\t7\nend\n";
        let read = |fields: &[String]| vec![Reading::exact(View::default(), &fields[0])];
        let responses = read_answers(text, read);
        assert!(responses[&0].is_none());
        let response = responses[&1].clone().unwrap();
        assert_eq!(response.marks, Marks::from([2]));
        assert_eq!(
            response.answer,
            ScenarioAnswer::Value(read(&["7".to_owned()]))
        );
    }
}
