//! One build that holds many mutants, each behind a number that is read at run time.

use std::collections::HashMap;
use std::fs;
use std::time::{Duration, Instant};

use super::pool::Pool;
use super::schedule::WorkerId;
use super::variants::{self, Bodies, Variants};
use super::worker::{Worker, WorkerSpec};
use crate::error::{At, Error, Result};
use crate::overlay::{Overlay, OverlayKey};
use crate::process::Log;
use crate::runner::{BuildResult, ErrorsWanted, MutantSwitch, SwitchFiles};

/// One error can hide another in the same function, so the compiler may refuse mutants in rounds.
const MOST_ROUNDS: usize = 6;

pub struct SharedBuild {
    /// This is `None` where the language has no switch, or once it has been given up.
    switch: Option<&'static dyn MutantSwitch>,
    /// These are built on the first worker.
    variants: Variants,
    /// This is that of the longest build so far, which is what a new worker would need.
    build_time: Duration,
    /// The compiler refused these as part of a shared build, with this message.
    refused: HashMap<OverlayKey, String>,
}

impl SharedBuild {
    pub fn new(switch: Option<&'static dyn MutantSwitch>) -> Self {
        Self {
            switch,
            variants: Variants::default(),
            build_time: Duration::ZERO,
            refused: HashMap::new(),
        }
    }

    pub fn switch(&self) -> Option<&'static dyn MutantSwitch> {
        self.switch
    }

    pub fn exists(&self) -> bool {
        !self.variants.is_empty()
    }

    pub fn build_time(&self) -> Option<Duration> {
        self.exists().then_some(self.build_time)
    }

    pub fn give_up(&mut self) {
        self.switch = None;
        self.variants = Variants::default();
    }

    /// Returns the number that selects this overlay, if the build holds it.
    pub fn number(&self, key: OverlayKey) -> Option<u64> {
        if self.exists() && key == OverlayKey::of(&Overlay::new()) {
            Some(0)
        } else {
            self.variants.number(key)
        }
    }

    /// Returns what the compiler said, if it refused this overlay.
    pub fn refusal(&self, key: OverlayKey) -> Option<&str> {
        self.refused.get(&key).map(String::as_str)
    }

    /// Whether this overlay needs no build of its own: it is built, or is known not to build.
    pub fn covers(&self, key: OverlayKey) -> bool {
        self.number(key).is_some() || self.refusal(key).is_some()
    }

    /// Puts the build in place on this worker, with its switch at this number.
    pub fn select(
        &self,
        number: u64,
        worker: &mut Worker,
        spec: &WorkerSpec,
        log: &mut Log,
    ) -> Result<BuildResult> {
        let switch = self
            .switch
            .ok_or_else(|| Error::internal("there is no shared build"))?;
        let files = SwitchFiles::in_folder(&worker.dirs.scratch);
        log.note(&format!("switch at {number}"));
        fs::File::create(&files.number)
            .and_then(|file| file.set_len(number))
            .at("write", &files.number)?;
        let source = self.variants.source(switch, &spec.project, &files)?;
        worker.put_in_place(&source.overlay, ErrorsWanted::All, spec, log)
    }

    /// Builds as many of these overlays as it can, unless it has all those that are `needed`.
    pub fn prepare(
        &mut self,
        pool: &Pool,
        needed: &mut dyn Iterator<Item = Overlay>,
        likely: &mut dyn Iterator<Item = Overlay>,
        log: &mut Log,
    ) -> Result<()> {
        let Some(switch) = self.switch else {
            return Ok(());
        };
        let mut variants = Variants::default();
        let mut lacks_any = false;
        for overlay in needed {
            if let Some((key, bodies)) = self.as_variant(switch, &overlay, pool.spec())? {
                lacks_any |= !self.covers(key);
                variants.add(key, bodies);
            }
        }
        if !lacks_any {
            return Ok(());
        }
        for overlay in likely {
            if let Some((key, bodies)) = self.as_variant(switch, &overlay, pool.spec())? {
                variants.add(key, bodies);
            }
        }
        if !self.build(switch, variants, pool, log)? {
            log.note("the mutants cannot share one build, so each gets its own");
            self.give_up();
        }
        Ok(())
    }

    /// Returns the overlay's key and bodies, if it can be part of a shared build.
    fn as_variant(
        &self,
        switch: &dyn MutantSwitch,
        overlay: &Overlay,
        spec: &WorkerSpec,
    ) -> Result<Option<(OverlayKey, Bodies)>> {
        let key = OverlayKey::of(overlay);
        if self.refused.contains_key(&key) {
            return Ok(None);
        }
        for (path, text) in overlay {
            let Some(text) = text else { return Ok(None) };
            // The compiler points into the file as it is checked out, so git must not convert it.
            let checked_out = spec.blueprint.convert(path, text.clone());
            if !checked_out.is_ok_and(|checked_out| checked_out == *text) {
                return Ok(None);
            }
        }
        let bodies = variants::bodies(switch, &spec.project, overlay)?;
        Ok(bodies.map(|bodies| (key, bodies)))
    }

    /// Builds on the first worker, leaving out each variant that the compiler refuses. Returns
    /// whether that gave a build that can be used.
    fn build(
        &mut self,
        switch: &dyn MutantSwitch,
        mut variants: Variants,
        pool: &Pool,
        log: &mut Log,
    ) -> Result<bool> {
        let mut worker = pool.worker(WorkerId::FIRST);
        let files = SwitchFiles::in_folder(&worker.dirs.scratch);
        let mut refused = HashMap::new();
        log.begin("with the mutants behind a switch");
        for _ in 0..MOST_ROUNDS {
            let started = Instant::now();
            let source = variants.source(switch, &pool.spec().project, &files)?;
            let _ = fs::remove_file(&files.number);
            let _ = fs::remove_file(&files.read_early);

            let Err(failure) =
                worker.put_in_place(&source.overlay, ErrorsWanted::All, pool.spec(), log)?
            else {
                // No switch at run time can change what switched code did during the build.
                if files.read_early.exists() {
                    return Ok(false);
                }
                self.variants = variants;
                self.build_time = self.build_time.max(started.elapsed());
                self.refused.extend(refused);
                return Ok(true);
            };
            let Some(at_fault) = source.variants_at_fault(&failure) else {
                return Ok(false);
            };
            for (key, message) in at_fault {
                if switch.may_cause(&message) {
                    return Ok(false);
                }
                variants.remove(key);
                refused.entry(key).or_insert(message);
            }
        }
        Ok(false)
    }
}
