//! Says whether two answers differ in a way that a test should pin.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use crate::variation::{Expectation, Reading, ScenarioAnswer, View};

/// No maintainer would want to check a longer value.
const LONGEST_LITERAL: usize = 600;
/// A reading with a literal up to this long is as good as any.
const SHORT_LITERAL: usize = 60;

/// A float that is written with this many characters may differ by its rounding alone.
const LONG_NUMBER: usize = 8;
const RELATIVE_ROUNDING: f64 = 1e-6;
const ABSOLUTE_ROUNDING: f64 = 1e-12;

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("0x[0-9a-f]{9,}").expect("a fixed pattern"));
/// An input that the kernel refused would do what it tried, once its test ran unconfined.
static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?i)permission ?denied|operation not permitted").expect("a fixed pattern")
});
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?").expect("a fixed pattern"));

/// The best kind comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// A check fails on the mutant.
    FailedCheck,
    /// The mutant fails before the check, which may not count as a kill.
    MutantFails,
    /// The two differ only in a type, or in the kind of their errors.
    Weak,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contrast {
    pub strength: Strength,
    /// This holds on the commit.
    pub expectation: Expectation,
    /// This says what the mutant gives.
    pub mutant: String,
}

/// What tells nothing of the code.
#[derive(Default)]
pub struct Noise {
    /// These texts depend on the machine or the day.
    texts: Vec<String>,
    /// These texts show private state.
    private_texts: Vec<String>,
    /// Each of these views of a scenario has shown two things for one input.
    views: HashSet<(usize, View)>,
}

impl Noise {
    /// A test that held today's date, or the path of one of these folders, would not pass for long.
    pub fn new(folders: &[PathBuf], private_texts: &[String]) -> Self {
        let today = jiff::Timestamp::now().strftime("%Y-%m-%d").to_string();
        let paths = folders
            .iter()
            .map(|folder| folder.to_string_lossy().into_owned());
        Self {
            texts: paths.chain([today]).collect(),
            private_texts: private_texts.to_vec(),
            views: HashSet::new(),
        }
    }

    /// Learns from two answers that one tree gave to one input. Says whether they agree otherwise.
    pub fn learn(&mut self, scenario: usize, one: &ScenarioAnswer, other: &ScenarioAnswer) -> bool {
        let (ScenarioAnswer::Value(these), ScenarioAnswer::Value(those)) = (one, other) else {
            return one == other;
        };
        let unsteady = these.iter().filter(|reading| !those.contains(reading));
        self.views
            .extend(unsteady.map(|reading| (scenario, reading.view.clone())));
        true
    }

    fn allows(&self, scenario: usize, reading: &Reading) -> bool {
        reading.literal.len() <= LONGEST_LITERAL
            && !ADDRESS.is_match(&reading.literal)
            && !self.texts.iter().any(|text| reading.literal.contains(text))
            && !self
                .private_texts
                .iter()
                .any(|text| reading.essence.contains(text))
            && !self.views.contains(&(scenario, reading.view.clone()))
    }

    pub fn contrast(
        &self,
        scenario: usize,
        commit: &ScenarioAnswer,
        mutant: &ScenarioAnswer,
    ) -> Option<Contrast> {
        let allowed = |reading: &&Reading| self.allows(scenario, reading);
        let (strength, expectation, mutant) = match (commit, mutant) {
            _ if commit == mutant || was_refused(commit) || was_refused(mutant) => return None,
            (ScenarioAnswer::Value(these), ScenarioAnswer::Value(those)) => {
                let pairs = these.iter().filter_map(|one| {
                    let other = those.iter().find(|other| other.view == one.view)?;
                    (differ(one, other) && allowed(&one) && allowed(&other)).then_some((one, other))
                });
                let (one, other) = pairs.min_by_key(|(one, _)| preference(one))?;
                let strength = if one.is_weak {
                    Strength::Weak
                } else {
                    Strength::FailedCheck
                };
                (
                    strength,
                    Expectation::Reads(one.clone()),
                    other.literal.clone(),
                )
            }
            (ScenarioAnswer::Value(readings), ScenarioAnswer::Error(raised)) => {
                let best = readings
                    .iter()
                    .filter(allowed)
                    .min_by_key(|one| preference(one));
                let expectation = best
                    .cloned()
                    .map_or(Expectation::Passes, Expectation::Reads);
                (Strength::MutantFails, expectation, raised.summary.clone())
            }
            (ScenarioAnswer::Error(raised), _) if !raised.is_deliberate => return None,
            (ScenarioAnswer::Error(raised), ScenarioAnswer::Value(readings)) => {
                let of_result = readings.first().filter(|one| one.view == View::default());
                let shown = of_result
                    .filter(allowed)
                    .map_or("no error", |one| &one.literal);
                (
                    Strength::FailedCheck,
                    Expectation::Raises(raised.clone()),
                    shown.to_owned(),
                )
            }
            (ScenarioAnswer::Error(one), ScenarioAnswer::Error(other))
                if one.summary == other.summary =>
            {
                return None;
            }
            (ScenarioAnswer::Error(one), ScenarioAnswer::Error(other)) => (
                Strength::Weak,
                Expectation::Raises(one.clone()),
                other.summary.clone(),
            ),
        };
        Some(Contrast {
            strength,
            expectation,
            mutant,
        })
    }
}

/// The least is the best. Among equals, the language's order holds.
fn preference(reading: &Reading) -> (bool, bool) {
    (reading.is_weak, reading.literal.len() > SHORT_LITERAL)
}

fn was_refused(answer: &ScenarioAnswer) -> bool {
    matches!(answer, ScenarioAnswer::Value(readings) if readings.iter().any(|one| REFUSAL.is_match(&one.literal)))
}

/// Sums in another order differ in their last digits, and that is no change of behaviour.
fn differ(one: &Reading, other: &Reading) -> bool {
    let (one, other) = (&one.essence, &other.essence);
    let is_rounded = |text: &str| text.len() >= LONG_NUMBER && text.contains(['.', 'e']);
    let agree = |this: &str, that: &str| match (this.parse::<f64>(), that.parse::<f64>()) {
        (Ok(x), Ok(y)) if is_rounded(this) || is_rounded(that) => {
            (x - y).abs() <= ABSOLUTE_ROUNDING.max(RELATIVE_ROUNDING * x.abs())
        }
        _ => this == that,
    };
    let mut numbers = NUMBER.find_iter(one).zip(NUMBER.find_iter(other));
    one != other
        && (NUMBER.split(one).ne(NUMBER.split(other))
            || !numbers.all(|(this, that)| agree(this.as_str(), that.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::variation::Raised;

    fn value(literals: &[&str]) -> ScenarioAnswer {
        let reading =
            |(index, literal)| Reading::exact(View::around("", format!("[{index}]")), literal);
        ScenarioAnswer::Value(literals.iter().copied().enumerate().map(reading).collect())
    }

    fn error(summary: &str, is_deliberate: bool) -> ScenarioAnswer {
        ScenarioAnswer::Error(Raised {
            summary: summary.to_owned(),
            is_deliberate,
            details: Vec::new(),
        })
    }

    fn strength(commit: &ScenarioAnswer, mutant: &ScenarioAnswer) -> Option<Strength> {
        let noise = Noise::new(&["/cache".into()], &["Set {".to_owned()]);
        noise
            .contrast(0, commit, mutant)
            .map(|contrast| contrast.strength)
    }

    #[test]
    fn addresses_paths_and_last_digits_are_no_difference() {
        assert_eq!(
            strength(&value(&["1"]), &value(&["2"])),
            Some(Strength::FailedCheck)
        );
        for (one, other) in [
            ("<a at 0x7f00aa10bb20>", "<a at 0x7f00aa10bb40>"),
            ("/cache/1", "/cache/2"),
            ("0.30000000000000004", "0.3"),
            ("[7, 0]", "[7.000000000000001, -5.551115123125783e-17]"),
            ("Set { cache: 1 }", "Set { cache: 2 }"),
        ] {
            assert_eq!(strength(&value(&[one]), &value(&[other])), None, "{one}");
        }
    }

    #[test]
    fn only_an_error_that_the_commit_means_is_pinned() {
        let (meant, accident) = (error("raises A", true), error("raises B", false));
        assert_eq!(
            strength(&meant, &value(&["1"])),
            Some(Strength::FailedCheck)
        );
        assert_eq!(strength(&meant, &accident), Some(Strength::Weak));
        assert_eq!(strength(&meant, &error("raises A", false)), None);
        assert_eq!(strength(&accident, &value(&["1"])), None);
        assert_eq!(
            strength(&value(&["Err(PermissionDenied)"]), &accident),
            None
        );
        assert_eq!(
            strength(&value(&["1"]), &accident),
            Some(Strength::MutantFails)
        );
    }

    #[test]
    fn a_view_that_changes_by_itself_hides_no_other() {
        let mut noise = Noise::default();
        assert!(noise.learn(0, &value(&["id1", "3"]), &value(&["id2", "3"])));
        assert_eq!(
            noise.contrast(0, &value(&["id3", "3"]), &value(&["id4", "3"])),
            None
        );
        let contrast = noise.contrast(0, &value(&["id3", "3"]), &value(&["id4", "4"]));
        assert_eq!(contrast.unwrap().mutant, "4");
    }
}
