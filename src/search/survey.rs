//! Runs the tests' own inputs once, to learn where each gets and what it costs.

use itertools::Itertools;

use super::harness::Harness;
use super::marks::SurvivorMarks;
use super::protocol::{InputStart, Response};
use super::scenarios::Input;
use super::seeds::{ScenarioHabits, Seed};
use crate::error::Result;

const MOST_INPUTS: usize = 1200;
/// An input counts once more for each this many calls that it makes.
const CALLS_OF_AN_INPUT: usize = 4000;
/// A scenario is left out if each of its inputs counts as more than this many.
const MOST_EXTRA_WORK: usize = 100;

pub struct Survey {
    /// These responses have marks, and no values.
    pub traced: Vec<(Seed, Response)>,
    /// These are in the order of the scenarios.
    pub habits: Vec<ScenarioHabits>,
}

impl Survey {
    pub fn take(harness: &mut Harness) -> Result<Self> {
        let mut seeds = Vec::new();
        for (scenario, known) in harness.scenarios.iter().enumerate() {
            for (place, values) in known.examples.iter().enumerate() {
                let input = Input {
                    scenario,
                    values: values.clone(),
                };
                seeds.push((
                    place,
                    Seed {
                        input,
                        origin: values.clone(),
                    },
                ));
            }
        }
        seeds.retain(|(_, seed)| harness.is_usable(seed.input.scenario));
        seeds.sort_by_key(|(place, _)| *place);
        seeds.truncate(MOST_INPUTS);
        let start = |place| {
            if place == 0 {
                InputStart::Measured
            } else {
                InputStart::Traced
            }
        };
        let inputs = seeds
            .iter()
            .map(|(place, seed)| (&seed.input, start(*place)));
        let responses = harness.on_commit(&inputs.collect_vec())?;

        let mut habits = vec![ScenarioHabits::default(); harness.scenarios.len()];
        let mut traced = Vec::new();
        for ((_, seed), response) in seeds.into_iter().zip(responses) {
            let counted = response.as_ref().map(|one| one.cost / CALLS_OF_AN_INPUT);
            habits[seed.input.scenario].extra_work += counted.unwrap_or(MOST_EXTRA_WORK / 2);
            traced.extend(response.map(|response| (seed, response)));
        }
        traced.retain(|(seed, _)| habits[seed.input.scenario].extra_work <= MOST_EXTRA_WORK);
        Ok(Self { traced, habits })
    }

    /// Returns the inputs that get nearest to a survivor. If none gets near, any may once it is varied.
    pub fn starting_points(&self, marks: &SurvivorMarks) -> Vec<(Seed, Response)> {
        let mut found = self.traced.clone();
        found.retain(|(_, response)| !marks.on_the_way.is_disjoint(&response.marks));
        if found.is_empty() {
            found = self.traced.clone();
        }
        found.sort_by_key(|(_, response)| !marks.is_reached_by(&response.marks));
        found
    }
}
