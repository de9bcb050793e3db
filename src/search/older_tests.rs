//! Tries each survivor on related tests that lie outside the commit's modules.

use super::confirm::{CONFIRMING_SEED, failure_in, passes};
use super::related::RelatedTest;
use super::{Search, SearchResult};
use crate::engine::{Engine, Executor, RunOptions};
use crate::error::Result;
use crate::observation::TestFilter;
use crate::overlay::Overlay;
use crate::process::Log;
use crate::receipt::Difference;
use crate::test_id::TestId;

pub fn try_on_each(
    search: &Search,
    engine: &mut Engine,
    tests: &[RelatedTest],
    results: &mut [SearchResult],
    log: &mut Log,
) -> Result<()> {
    let older = tests.iter().filter(|test| test.is_older);
    let older: Vec<TestId> = older.flat_map(|test| test.runs.clone()).collect();
    if older.is_empty() {
        return Ok(());
    }
    let time = search.context.mutant_time(engine.test_time());
    let mut overlays = search.survivors.iter().map(|one| one.mutant.overlay());
    engine.prepare(&mut overlays, &mut std::iter::empty(), log)?;

    for (survivor, result) in search.survivors.iter().zip(results) {
        let mutant = survivor.mutant.overlay();
        let filter = TestFilter::Only(older.clone());
        let run = engine.run(&mutant, RunOptions::new(&filter, time), log)?;
        let Some(suspect) = failure_in(&run, &older) else {
            continue;
        };

        // It has passed once already, in the baseline.
        let alone = [suspect.id.clone()];
        let filter = TestFilter::Only(alone.to_vec());
        let fresh = RunOptions::new(&filter, time).with_hash_seed(CONFIRMING_SEED);
        if passes(&engine.run(&Overlay::new(), fresh, log)?, &alone)
            && let Some(failure) = failure_in(&engine.run(&mutant, fresh, log)?, &alone)
        {
            result.difference = Some(Difference {
                input: suspect.id.to_string(),
                commit: "passes".to_owned(),
                mutant: format!("fails: {}", failure.first_line()),
                test: suspect.id.to_string(),
                patch: None,
            });
        }
    }
    Ok(())
}
