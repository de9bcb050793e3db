//! Searches for one survivor's difference, in rounds of inputs that grow larger.
//!
//! The rounds do not depend on how many inputs are allowed, so a longer search repeats a shorter one
//! and then goes on.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::compare::Noise;
use super::confirm::Confirmer;
use super::harness::Harness;
use super::leads::MOST_FAILED_TESTS;
use super::protocol::{InputStart, Response};
use super::scenarios::Input;
use super::seeds::{Seed, Seeds};
use super::survey::Survey;
use super::vocabulary::Vocabulary;
use super::{Search, SearchResult};
use crate::error::Result;
use crate::receipt::{CutShort, Searched};

/// A search ends when its inputs count as this many times the number allowed.
const MOST_WORK: usize = 3;
/// Where calls cannot be counted, this bounds the time for each usual number of inputs.
const LONGEST_USUAL_SEARCH: Duration = Duration::from_secs(15);
/// A round grows to at most this many times the usual number of inputs.
const LARGEST_ROUND: usize = 3;

/// What one survivor's inputs have taken on the commit.
#[derive(Default)]
struct Effort {
    made: usize,
    lost: usize,
    /// Here each input counts for as many as its calls would make.
    work: usize,
    time: Duration,
}

impl Effort {
    fn is_too_slow(&self, allowed: usize, usual: usize) -> bool {
        let usual_searches = (allowed as f64 / usual as f64).max(1.0);
        2 * self.lost > self.made
            || self.work > allowed.saturating_mul(MOST_WORK)
            || self.time.as_secs_f64() > LONGEST_USUAL_SEARCH.as_secs_f64() * usual_searches
    }
}

pub struct Searcher<'a> {
    pub search: &'a Search<'a>,
    pub harness: Harness<'a>,
    pub survey: Survey,
    /// Each of these has shown a survivor.
    pub shown: HashSet<Input>,
    pub noise: Noise,
    pub confirmer: Confirmer,
}

impl<'a> Searcher<'a> {
    pub fn new(search: &'a Search<'a>, mut harness: Harness<'a>) -> Result<Self> {
        Ok(Self {
            search,
            survey: Survey::take(&mut harness)?,
            noise: Noise::new(&harness.engine.private_folders(), &harness.private_texts),
            harness,
            shown: HashSet::new(),
            confirmer: Confirmer::default(),
        })
    }

    /// Keeps `result` up to date, so that it is right even if the budget ends the search.
    pub fn search(&mut self, survivor: usize, result: &mut SearchResult) -> Result<()> {
        let (allowed, usual) = (
            self.search.inputs_for_each(),
            self.harness.variation.usual_inputs(),
        );
        let (mut seeds, mut inputs) = self.first_seeds(survivor);
        inputs.truncate(allowed.min(usual / 4));

        let (mut effort, mut failed_tests) = (Effort::default(), Vec::new());
        let mut round_end = usual;
        while effort.made < allowed {
            let count = round_end
                .min(allowed)
                .saturating_sub(effort.made + inputs.len());
            inputs.extend(seeds.next(count, &self.harness.scenarios, &self.survey.habits));
            if inputs.is_empty() {
                break;
            }
            round_end += round_end.min(LARGEST_ROUND * usual);

            let answered = self.on_commit(std::mem::take(&mut inputs), &mut effort)?;
            let near = self.take_in(survivor, answered, &mut seeds, &mut result.searched);
            let Some(pairs) = self.pairs_for(survivor, near)? else {
                result.searched.cut_short = Some(CutShort::Failed);
                break;
            };
            result.difference = self.difference_in(survivor, pairs, &mut failed_tests)?;
            if result.difference.is_some() {
                break;
            }
            if failed_tests.len() >= MOST_FAILED_TESTS {
                result.searched.cut_short = Some(CutShort::Unconfirmed);
                break;
            }
            if effort.made < allowed && effort.is_too_slow(allowed, usual) {
                result.searched.cut_short = Some(CutShort::Slow);
                break;
            }
        }
        if self.survey.traced.is_empty() {
            result.searched.cut_short = Some(CutShort::Failed);
        } else if effort.made == 0 {
            result.searched.cut_short = Some(CutShort::NothingToVary);
        }
        Ok(())
    }

    /// Counts a round's inputs and keeps the best as seeds. Returns those that the mutant may answer
    /// differently.
    fn take_in(
        &self,
        survivor: usize,
        mut answered: Vec<(Seed, Response)>,
        seeds: &mut Seeds,
        searched: &mut Searched,
    ) -> Vec<(Seed, Response)> {
        let marks = &self.harness.marks[survivor];
        for (seed, response) in &answered {
            seeds.offer(seed, response, marks);
        }
        let is_reaching = |(_, response): &(Seed, Response)| marks.is_reached_by(&response.marks);
        searched.inputs += answered.len();
        if !marks.at.is_empty() {
            *searched.reached.get_or_insert(0) +=
                answered.iter().filter(|one| is_reaching(one)).count();
        }
        if self.search.survivors[survivor].is_trap {
            answered.retain(is_reaching);
        }
        answered.retain(|(_, response)| marks.is_neared_by(&response.marks));
        answered
    }

    /// Also returns the inputs to try as they are, since a test may not look at all that its input gives.
    fn first_seeds(&self, survivor: usize) -> (Seeds, Vec<Seed>) {
        let marks = &self.harness.marks[survivor];
        let starting_points = self.survey.starting_points(marks);
        let examples = starting_points.iter().flat_map(|(seed, _)| &seed.origin);
        let mutant = &self.search.survivors[survivor].mutant;
        let mut seeds = Seeds::new(Vocabulary::new(mutant, self.harness.variation, examples));
        starting_points
            .iter()
            .for_each(|(seed, response)| seeds.offer(seed, response, marks));
        let near = starting_points
            .into_iter()
            .filter(|(_, response)| marks.is_neared_by(&response.marks));
        (seeds, near.map(|(seed, _)| seed).collect_vec())
    }

    pub fn starts<'s>(
        &self,
        seeds: impl Iterator<Item = &'s Seed>,
    ) -> Vec<(&'s Input, InputStart)> {
        let start = |input: &Input| match self.survey.habits[input.scenario].keeps_state {
            true => InputStart::Alone,
            false => InputStart::Together,
        };
        seeds
            .map(|seed| (&seed.input, start(&seed.input)))
            .collect()
    }

    /// Returns the inputs that got an answer.
    fn on_commit(
        &mut self,
        seeds: Vec<Seed>,
        effort: &mut Effort,
    ) -> Result<Vec<(Seed, Response)>> {
        let started = Instant::now();
        let responses = self.harness.on_commit(&self.starts(seeds.iter()))?;
        effort.time += started.elapsed();
        effort.made += seeds.len();
        let mut answered = Vec::new();
        for (seed, response) in seeds.into_iter().zip(responses) {
            let habits = &mut self.survey.habits[seed.input.scenario];
            habits.has_lost_an_input |= response.is_none();
            effort.lost += usize::from(response.is_none());
            effort.work += 1 + habits.extra_work;
            answered.extend(response.map(|response| (seed, response)));
        }
        Ok(answered)
    }

    pub fn offer_to_later_survivors(&mut self, seed: Seed) -> Result<()> {
        if self.search.survivors.len() > 1 && self.shown.insert(seed.input.clone()) {
            let answered = self.on_commit(vec![seed], &mut Effort::default())?;
            self.survey.traced.splice(..0, answered);
        }
        Ok(())
    }
}
