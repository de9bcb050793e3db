//! Follows the inputs that seem to differ, from the best on, until one has a test that bears it out.

use itertools::Itertools;

use super::compare::{Contrast, Strength};
use super::edits::TreeEdits;
use super::protocol::{InputStart, Response};
use super::rounds::Searcher;
use super::seeds::Seed;
use super::shrink::{oddness, simpler};
use crate::error::Result;
use crate::project::is_named_for;
use crate::receipt::Difference;
use crate::variation::ScenarioAnswer;

const MOST_RECHECKED: usize = 12;
const MOST_RECHECKS: usize = 3;
const MOST_SHRINKINGS: usize = 3;
/// A test in a module that is not named for a changed file counts as this many lines longer.
const LINES_FOR_ANOTHER_MODULE: usize = 4;
/// A survivor is given up after this many of its tests have not told it from the commit.
pub const MOST_FAILED_TESTS: usize = 3;

/// An input, with what the commit and the mutant gave.
pub struct AnswerPair {
    seed: Seed,
    commit: ScenarioAnswer,
    mutant: ScenarioAnswer,
}

/// An input that gave the same difference each time that it ran alone.
#[derive(Clone)]
struct Lead {
    seed: Seed,
    contrast: Contrast,
}

impl Searcher<'_> {
    /// Gives the mutant these inputs, to which the commit has answered. Returns `None` if it answers
    /// none of them.
    pub fn pairs_for(
        &mut self,
        survivor: usize,
        mut batch: Vec<(Seed, Response)>,
    ) -> Result<Option<Vec<AnswerPair>>> {
        let edits = TreeEdits::of(&self.search.survivors[survivor].mutant);
        // No test will expect an error that the commit did not mean.
        batch.retain(
            |(_, one)| !matches!(&one.answer, ScenarioAnswer::Error(raised) if !raised.is_deliberate),
        );
        let responses = self
            .harness
            .on_mutant(&edits, &self.starts(batch.iter().map(|(seed, _)| seed)))?;
        let pair = |((seed, commit), mutant): ((Seed, Response), Option<Response>)| {
            Some(AnswerPair {
                seed,
                commit: commit.answer,
                mutant: mutant?.answer,
            })
        };
        let was_asked = !batch.is_empty();
        let pairs = batch
            .into_iter()
            .zip(responses)
            .filter_map(pair)
            .collect_vec();
        Ok((!was_asked || !pairs.is_empty()).then_some(pairs))
    }

    /// `failed_tests` has the scenario of each test that did not tell the two apart.
    pub fn difference_in(
        &mut self,
        survivor: usize,
        mut pairs: Vec<AnswerPair>,
        failed_tests: &mut Vec<usize>,
    ) -> Result<Option<Difference>> {
        let survivor = &self.search.survivors[survivor];
        let edits = TreeEdits::of(&survivor.mutant);
        for _ in 0..MOST_RECHECKS {
            pairs.retain(|pair| !failed_tests.contains(&pair.seed.input.scenario));
            let best = self.take_best(&mut pairs);
            if best.is_empty() || failed_tests.len() >= MOST_FAILED_TESTS {
                break;
            }
            let Some(lead) = self.best_lead(&edits, best)? else {
                continue;
            };
            let Lead { seed, contrast } = self.shrunk(&edits, lead)?;
            match self.confirmer.confirm(
                self.search,
                &mut self.harness,
                survivor,
                &seed,
                &contrast,
            )? {
                Some(difference) => {
                    self.offer_to_later_survivors(seed)?;
                    return Ok(Some(difference));
                }
                None => failed_tests.push(seed.input.scenario),
            }
        }
        Ok(None)
    }

    /// Takes out the pairs that differ and would make the best tests.
    fn take_best(&self, pairs: &mut Vec<AnswerPair>) -> Vec<Seed> {
        let mut ranked = Vec::new();
        for pair in pairs.drain(..) {
            if let Some(contrast) =
                self.noise
                    .contrast(pair.seed.input.scenario, &pair.commit, &pair.mutant)
            {
                ranked.push((self.rank(&pair.seed, &contrast), pair));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        pairs.extend(ranked.into_iter().map(|(_, pair)| pair));
        let best = pairs.drain(..pairs.len().min(MOST_RECHECKED));
        best.map(|pair| pair.seed).collect()
    }

    /// The least is the best. A test that is suggested already comes before one more.
    fn rank(&self, seed: &Seed, contrast: &Contrast) -> (Strength, bool, usize) {
        let known = &self.harness.scenarios[seed.input.scenario];
        let mut changed = self.search.change.files.iter();
        let dialect = self.search.language().dialect();
        let is_named_for_change =
            changed.any(|file| is_named_for(&known.module, &file.path, dialect));
        let lines = known.scenario.lines.len()
            + if is_named_for_change {
                0
            } else {
                LINES_FOR_ANOTHER_MODULE
            };
        let length = 8 * lines + contrast.expectation.summary().len() / 8;
        (
            contrast.strength,
            !self.shown.contains(&seed.input),
            oddness(seed) + length,
        )
    }

    /// Runs each input alone, twice on each tree, and returns the best that still differs.
    fn best_lead(&mut self, mutant: &TreeEdits, seeds: Vec<Seed>) -> Result<Option<Lead>> {
        let twice = seeds
            .iter()
            .flat_map(|seed| [(&seed.input, InputStart::Alone); 2])
            .collect_vec();
        let on_commit = self.harness.on_commit(&twice)?;
        let on_mutant = self.harness.on_mutant(mutant, &twice)?;

        let mut steady = Vec::new();
        for (seed, responses) in seeds
            .iter()
            .zip(on_commit.chunks(2).zip(on_mutant.chunks(2)))
        {
            let scenario = seed.input.scenario;
            if let ([Some(commit), Some(commit_again)], [Some(mutant), Some(mutant_again)]) =
                responses
                && self
                    .noise
                    .learn(scenario, &commit.answer, &commit_again.answer)
                && self
                    .noise
                    .learn(scenario, &mutant.answer, &mutant_again.answer)
            {
                self.survey.habits[scenario].keeps_state |= commit.answer == mutant.answer;
                steady.push((seed, commit, mutant));
            }
        }
        let leads = steady.into_iter().filter_map(|(seed, commit, mutant)| {
            let contrast =
                self.noise
                    .contrast(seed.input.scenario, &commit.answer, &mutant.answer)?;
            Some(Lead {
                seed: seed.clone(),
                contrast,
            })
        });
        Ok(leads.min_by_key(|lead| self.rank(&lead.seed, &lead.contrast)))
    }

    fn shrunk(&mut self, mutant: &TreeEdits, mut lead: Lead) -> Result<Lead> {
        for _ in 0..MOST_SHRINKINGS {
            if self.shown.contains(&lead.seed.input) {
                break;
            }
            let seeds = simpler(&lead.seed);
            let inputs = self.starts(seeds.iter());
            let on_commit = self.harness.on_commit(&inputs)?;
            let on_mutant = self.harness.on_mutant(mutant, &inputs)?;
            let leads = itertools::izip!(&seeds, on_commit, on_mutant).filter_map(
                |(seed, commit, mutant)| {
                    let contrast = self.noise.contrast(
                        seed.input.scenario,
                        &commit?.answer,
                        &mutant?.answer,
                    )?;
                    Some(Lead {
                        seed: seed.clone(),
                        contrast,
                    })
                },
            );
            let rank = |lead: &Lead| self.rank(&lead.seed, &lead.contrast);
            match leads
                .min_by_key(rank)
                .filter(|best| rank(best) < rank(&lead))
            {
                Some(better) => lead = better,
                None => break,
            }
        }
        Ok(lead)
    }
}
