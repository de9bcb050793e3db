//! Keeps the inputs that get near one survivor, and makes new ones from them.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use itertools::Itertools;

use super::marks::{Marks, SurvivorMarks};
use super::protocol::Response;
use super::scenarios::{Input, KnownScenario};
use super::vary::Variator;
use super::vocabulary::Vocabulary;
use crate::variation::{ScenarioAnswer, Value};

/// An input is varied this many times as often for getting to the survivor's function, and again for
/// getting to its lines.
const WEIGHT_OF_A_STEP: f64 = 8.0;
const MOST_GROWTH_BY_LUCK: usize = 20;
const MOST_SEEDS_OF_A_SCENARIO: usize = 200;
/// For each input that is wanted, this many may be made and found to be old.
const MOST_TRIES: usize = 6;

/// An input, and the values of the test that it comes from.
#[derive(Clone, Debug)]
pub struct Seed {
    pub input: Input,
    pub origin: Vec<Value>,
}

/// What is known of how a scenario runs.
#[derive(Clone, Copy, Default)]
pub struct ScenarioHabits {
    /// One of its inputs counts as this many more, for the time that it takes.
    pub extra_work: usize,
    /// Whether one of its inputs has run out of time or memory.
    pub has_lost_an_input: bool,
    /// Whether one input can change the answer to the next.
    pub keeps_state: bool,
}

pub struct Seeds {
    random: Rng,
    vocabulary: Vocabulary,
    /// For each scenario, these come with their weights.
    by_scenario: BTreeMap<usize, Vec<(Seed, f64)>>,
    paths: HashSet<(usize, Marks, bool)>,
    tried: HashSet<Input>,
}

impl Seeds {
    pub fn new(vocabulary: Vocabulary) -> Self {
        Self {
            random: Rng::with_seed(0),
            vocabulary,
            by_scenario: BTreeMap::new(),
            paths: HashSet::new(),
            tried: HashSet::new(),
        }
    }

    /// Keeps an input of the tests' own, or one that took a new path. Of those that reach the
    /// survivor it keeps some more, so that changes can add up.
    pub fn offer(&mut self, seed: &Seed, response: &Response, survivor: &SurvivorMarks) {
        self.tried.insert(seed.input.clone());
        let marks = &response.marks & &survivor.on_the_way;
        let is_reaching = survivor.is_reached_by(&marks);
        let is_value = matches!(response.answer, ScenarioAnswer::Value(_));
        let is_new_path = self
            .paths
            .insert((seed.input.scenario, marks.clone(), is_value))
            && !marks.is_empty();
        let size_of = |values: &[Value]| values.iter().map(Value::size).sum::<usize>();
        let size = size_of(&seed.input.values);
        let is_short = size <= size_of(&seed.origin) + MOST_GROWTH_BY_LUCK;
        let is_lucky = is_reaching && is_value && is_short && self.random.usize(..20) == 0;
        let kept = self.by_scenario.entry(seed.input.scenario).or_default();
        let has_room = kept.len() < MOST_SEEDS_OF_A_SCENARIO;
        if is_new_path || seed.input.values == seed.origin || (is_lucky && has_room) {
            let steps = i32::from(is_reaching) + i32::from(survivor.is_neared_by(&marks));
            let progress = WEIGHT_OF_A_STEP.powi(steps);
            let weight = progress * (marks.len() as f64 + 1.0) / (size as f64 + 20.0).sqrt();
            kept.push((seed.clone(), weight));
        }
    }

    /// Returns up to this many inputs that have not been tried.
    pub fn next(
        &mut self,
        count: usize,
        scenarios: &[KnownScenario],
        habits: &[ScenarioHabits],
    ) -> Vec<Seed> {
        let mut weighted = Vec::new();
        let mut total = 0.0;
        for (&scenario, seeds) in &self.by_scenario {
            // A scenario with many seeds gets a larger share, but not in proportion.
            let share = (seeds.len() as f64).powf(-0.5) / (1 + habits[scenario].extra_work) as f64;
            for (seed, weight) in seeds.iter().filter(|(seed, _)| !seed.origin.is_empty()) {
                total += weight * share;
                weighted.push((total, seed));
            }
        }

        let mut made = Vec::new();
        for _ in 0..count * MOST_TRIES {
            let point = self.random.f64() * total;
            let chosen = weighted.get(weighted.partition_point(|(up_to, _)| *up_to < point));
            let Some(&(_, seed)) = chosen else {
                break;
            };
            let (mut seed, number) = (seed.clone(), seed.input.scenario);
            let changes = [1, 1, 1, 2, 2, 3][self.random.usize(..6)];
            for _ in 0..changes {
                let is_tame = habits[number].has_lost_an_input;
                vary_a_slot(
                    &mut seed.input.values,
                    &scenarios[number],
                    &mut self.random,
                    &self.vocabulary,
                    is_tame,
                );
            }
            if self.tried.insert(seed.input.clone()) {
                made.push(seed);
            }
            if made.len() == count {
                break;
            }
        }
        made
    }
}

fn vary_a_slot(
    values: &mut [Value],
    known: &KnownScenario,
    random: &mut Rng,
    vocabulary: &Vocabulary,
    is_tame: bool,
) {
    // Text has many more variations than a flag has.
    let chances = |value: &Value| match value {
        Value::Text(_) | Value::Bytes(_) | Value::List(_) => 8,
        Value::Integer(_) | Value::Float(_) | Value::Character(_) => 4,
        _ => 1,
    };
    let slots =
        (0..values.len()).flat_map(|slot| std::iter::repeat_n(slot, chances(&values[slot])));
    let Some(slot) = random.choice(slots.collect_vec()) else {
        return;
    };
    let samples = &known.slots[slot].samples;
    let others = known.examples.iter().map(|example| &example[slot]);
    let others = others
        .filter(|value| **value != Value::Absent)
        .chain(samples)
        .collect_vec();
    let mut variator = Variator {
        random,
        vocabulary,
        others: &others,
        is_tame: is_tame || known.slots[slot].is_count,
    };
    values[slot] = variator.vary(&values[slot]);
}
