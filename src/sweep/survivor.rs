//! Looks up the facts by which a survivor may be excused.

use super::compiler::{self, Compiler};
use super::probes;
use super::reach::Reach;
use super::test_set::TestSet;
use crate::error::Result;
use crate::grade::{MutantId, SkipReason, SurvivorFacts};
use crate::ids::FileLine;
use crate::mutant::{self, Mutant};
use crate::project::Presence;
use crate::syntax::ConditionChange;

pub struct Survivor<'s, 'a> {
    pub id: &'s MutantId,
    pub mutant: &'s Mutant<'s>,
    pub log_name: &'s str,
    pub tests: &'s mut TestSet<'a>,
    pub reach: &'s mut Reach<'a>,
    pub compiler: &'s mut Compiler<'a>,
}

impl SurvivorFacts for Survivor<'_, '_> {
    fn is_unbuilt(&mut self) -> Result<bool> {
        let edit = &self.mutant.edits[0];
        match compiler::presence(self.mutant, edit)? {
            Presence::Certain => Ok(false),
            Presence::IfReached(lines) => {
                let file = edit.file;
                let lines = lines.into_iter().map(|line| FileLine { file, line });
                Ok(self.reach.of_lines(self.tests, lines.collect())? == Some(false))
            }
            Presence::IfBuildBreaks(errors) => {
                // Lines that run are built, and it may take no build to learn that they run.
                let lines = probes::lines_of(self.id, self.mutant);
                if self.reach.is_prepared_for(self.tests, &lines)
                    && self.reach.of_lines(self.tests, lines)? == Some(true)
                {
                    return Ok(false);
                }
                let executor = &mut *self.tests.executor;
                self.compiler
                    .builds_despite(&errors, self.mutant, executor, self.log_name)
            }
        }
    }

    fn harmless_reason(&self) -> Option<SkipReason> {
        mutant::harmless_reason(self.mutant)
    }

    fn condition_change(&self) -> Option<ConditionChange> {
        compiler::condition_change(self.mutant)
    }

    fn compiles_the_same(&mut self) -> Result<bool> {
        if !compiler::may_compile_the_same(self.mutant) {
            return Ok(false);
        }
        let executor = &mut *self.tests.executor;
        self.compiler
            .compiles_the_same(self.mutant, executor, self.log_name)
    }
}
