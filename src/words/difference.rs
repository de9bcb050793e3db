//! The sentences about what the search found for a survivor, or how far it went.

use super::phrases::{brief, count};
use crate::receipt::{CutShort, Difference, Searched};

const LONGEST_LINE: usize = 200;

/// Returns the input and both answers, as lines that are set in a fixed width.
pub fn example(difference: &Difference) -> Vec<String> {
    let mut lines = Vec::new();
    for (label, text) in [
        ("input:", &difference.input),
        ("commit:", &difference.commit),
        ("mutant:", &difference.mutant),
    ] {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        let labelled = labels.zip(text.lines());
        lines.extend(
            labelled.map(|(label, line)| format!("{label:8}{}", brief(line, LONGEST_LINE))),
        );
    }
    lines
}

pub fn advice(difference: &Difference) -> String {
    let test = &difference.test;
    match difference.patch {
        Some(_) => {
            format!("if the commit's answer is right, add {test}, which `witness suggest` prints")
        }
        None => format!("{test} checks this already; --tests all lets it count"),
    }
}

/// This is for a survivor with no difference. It must not read as if the survivor were harmless.
pub fn extent(searched: &Searched) -> String {
    let why = searched.cut_short.map(|cut_short| match cut_short {
        CutShort::NothingToVary => "no test that can be varied gets near it through the public API",
        CutShort::Language => "none is varied in this language",
        CutShort::Unconfined => "this system cannot confine a varied input",
        CutShort::Slow => "the inputs took too long",
        CutShort::Unconfirmed => {
            "some inputs seemed to differ, and their tests did not bear that out"
        }
        CutShort::Budget => "the budget was spent",
        CutShort::Failed => "the varied tests could not be built or run",
    });
    if searched.inputs == 0 {
        return format!(
            "no input was tried: {}",
            why.unwrap_or("the tests have none")
        );
    }
    let mut sentence = format!("{} tried", count(searched.inputs, "input"));
    match searched.reached {
        Some(0) => sentence += " from the tests that can be varied, none reached it",
        Some(reached) => sentence += &format!(", {reached} reached it"),
        None => {}
    }
    sentence += ", and none showed a difference; there may still be one";
    match why {
        Some(why) => format!("{sentence} (cut short: {why})"),
        None => sentence,
    }
}
