//! The workers of one engine, and the threads that keep them busy.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::{Mutex, MutexGuard, RwLock};

use super::schedule::{Assignment, Queues, Schedule, WorkerId};
use super::worker::{Worker, WorkerSpec};
use crate::error::{Error, Result};
use crate::runner::{Runner, WorkerDirs};

pub struct Pool<'a> {
    workers: Vec<Mutex<Worker>>,
    spec: WorkerSpec<'a>,
    /// Tests run under a read lock, or under the write lock where no others may run meanwhile.
    testing: RwLock<()>,
}

impl<'a> Pool<'a> {
    /// Opens the first worker. Others are opened when there is work for them.
    pub fn open(spec: WorkerSpec<'a>) -> Result<Self> {
        Ok(Self {
            workers: vec![Mutex::new(Worker::open(&spec, None)?)],
            spec,
            testing: RwLock::new(()),
        })
    }

    pub fn spec(&self) -> &WorkerSpec<'a> {
        &self.spec
    }

    pub fn worker(&self, id: WorkerId) -> MutexGuard<'_, Worker> {
        self.workers[id.0].lock()
    }

    pub fn first_dirs(&self) -> WorkerDirs {
        self.worker(WorkerId::FIRST).dirs.clone()
    }

    pub fn marks_folder(&self) -> PathBuf {
        self.first_dirs().scratch.join("marks")
    }

    pub fn grow_to(&mut self, count: usize) -> Result<()> {
        while self.workers.len() < count {
            let worker = Worker::open(&self.spec, Some(&self.first_dirs()))?;
            self.workers.push(Mutex::new(worker));
        }
        Ok(())
    }

    /// Returns the runner that it had.
    pub fn set_runner(&mut self, runner: Box<dyn Runner>) -> Result<Box<dyn Runner>> {
        let earlier = std::mem::replace(&mut self.spec.runner, runner);
        self.spec.capabilities = self.spec.runner.capabilities();
        for worker in &mut self.workers {
            worker.get_mut().restart(&self.spec)?;
        }
        Ok(earlier)
    }

    /// Calls `test` once it may run: beside others or, if `is_exclusive`, while no other does.
    pub fn in_turn<T>(&self, is_exclusive: bool, test: impl FnOnce() -> T) -> T {
        if is_exclusive {
            let _alone = self.testing.write();
            test()
        } else {
            let _among_others = self.testing.read();
            test()
        }
    }

    /// Does `work`, which may use the first worker, while all the others warm up.
    pub fn while_warming<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let warm_up = || {
            let mut others = self.workers[1..].iter();
            others.try_for_each(|worker| worker.lock().warm_up(&self.spec))
        };
        Ok(self.side_by_side(work, warm_up)?.0)
    }

    /// Does two things at once, which must use different workers.
    pub fn side_by_side<T, U: Send>(
        &self,
        one: impl FnOnce() -> Result<T>,
        other: impl FnOnce() -> Result<U> + Send,
    ) -> Result<(T, U)> {
        std::thread::scope(|scope| {
            let other = scope.spawn(other);
            let result = one()?;
            let other = other
                .join()
                .map_err(|_| Error::internal("a worker failed"))?;
            Ok((result, other?))
        })
    }

    /// Does every job, on the threads of this schedule. After an error no further job starts.
    pub fn run_jobs<T: Send>(
        &self,
        schedule: &Schedule,
        queues: Queues<T>,
        work: impl Fn(Assignment, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let queues = Mutex::new(queues);
        let has_failed = AtomicBool::new(false);
        let take_jobs = |thread: usize| {
            while !has_failed.load(Relaxed) {
                let next = schedule.next_job(thread, &mut queues.lock());
                let Some(job) = next else { break };
                work(schedule.assignment(thread), job)?;
            }
            Ok(())
        };

        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(schedule.threads)
            .build()
            .map_err(Error::internal)?;
        self.spec.busy_workers.store(schedule.threads, Relaxed);
        let results = threads.broadcast(|thread| {
            let result = take_jobs(thread.index());
            has_failed.fetch_or(result.is_err(), Relaxed);
            self.spec.busy_workers.fetch_sub(1, Relaxed);
            result
        });
        results.into_iter().collect()
    }
}
