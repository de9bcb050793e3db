//! Decides how many threads to use for some jobs, which workers each has, and which job it takes.
//!
//! The first worker holds the shared build, if there is one. Any other worker must repeat that
//! build before it can run a job that is in it, and a job with a build of its own would destroy it.

use std::collections::VecDeque;
use std::time::Duration;

/// Another worker repeats the shared build only for tests that take this many times as long.
const TESTING_PER_BUILD: f64 = 4.0;

/// A worker whose first build would take longer than this is spared, unless it has more builds to make.
const LONG_FIRST_BUILD: Duration = Duration::from_secs(10);
const FEW_BUILDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkerId(pub usize);

impl WorkerId {
    pub const FIRST: Self = Self(0);
}

/// The workers that one thread may use. They differ only for the first thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub for_shared_build: WorkerId,
    pub for_own_build: WorkerId,
}

impl Assignment {
    pub fn only(worker: WorkerId) -> Self {
        Self {
            for_shared_build: worker,
            for_own_build: worker,
        }
    }
}

/// The jobs that no thread has taken yet.
pub struct Queues<T> {
    pub in_shared_build: VecDeque<T>,
    pub others: VecDeque<T>,
}

/// What is known of the cost of jobs.
#[derive(Clone, Copy)]
pub struct Costs {
    /// The shared build took this long, if there is one.
    pub shared_build: Option<Duration>,
    pub all_tests: Duration,
    /// Whether the second worker would have to compile the whole project, where the first compiles a change.
    pub is_second_worker_cold: bool,
}

impl Costs {
    /// Whether it is quickest to make this many builds on the first worker, and the shared build again after them.
    pub fn favour_one_worker(self, builds: usize) -> bool {
        self.is_second_worker_cold
            && builds <= FEW_BUILDS
            && self.shared_build > Some(LONG_FIRST_BUILD)
    }
}

pub struct Schedule {
    pub threads: usize,
    /// The first this many threads take jobs that are in the shared build. The first always does.
    sharing_threads: usize,
    first_takes_others: bool,
    /// The first thread uses this worker for jobs that are not in the shared build.
    spare: WorkerId,
}

impl Schedule {
    pub fn new<T>(queues: &Queues<T>, costs: Costs, most_threads: usize) -> Self {
        let others = queues.others.len();
        let Some(build_time) = costs.shared_build else {
            return Self {
                threads: others.clamp(1, most_threads),
                sharing_threads: 0,
                first_takes_others: true,
                spare: WorkerId::FIRST,
            };
        };

        if costs.favour_one_worker(others) {
            return Self {
                threads: 1,
                sharing_threads: 1,
                first_takes_others: true,
                spare: WorkerId::FIRST,
            };
        }

        let shared = queues.in_shared_build.len();
        let testing = costs.all_tests.as_secs_f64() * shared as f64;
        let building = (TESTING_PER_BUILD * build_time.as_secs_f64()).max(0.01);
        let sharing_threads = (testing / building) as usize;
        let threads = (others + 1)
            .max(sharing_threads.min(shared))
            .clamp(1, most_threads);

        // A spare worker is costly to set up, so the first thread gets one only if it is alone or
        // the others have much to do.
        let first_takes_others = threads == 1 || others > 2 * threads;
        let spare = if first_takes_others && others > 0 {
            WorkerId(threads)
        } else {
            WorkerId::FIRST
        };
        Self {
            threads,
            sharing_threads,
            first_takes_others,
            spare,
        }
    }

    pub fn workers(&self) -> usize {
        self.threads.max(self.spare.0 + 1)
    }

    pub fn assignment(&self, thread: usize) -> Assignment {
        if thread == 0 {
            Assignment {
                for_shared_build: WorkerId::FIRST,
                for_own_build: self.spare,
            }
        } else {
            Assignment::only(WorkerId(thread))
        }
    }

    /// Takes the next job for this thread, if there is one that it may do.
    pub fn next_job<T>(&self, thread: usize, queues: &mut Queues<T>) -> Option<T> {
        let (preferred, other, may_take_other) = if thread == 0 {
            (
                &mut queues.in_shared_build,
                &mut queues.others,
                self.first_takes_others,
            )
        } else {
            (
                &mut queues.others,
                &mut queues.in_shared_build,
                thread < self.sharing_threads,
            )
        };
        if preferred.is_empty() && may_take_other {
            other.pop_front()
        } else {
            preferred.pop_front()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queues(in_shared_build: usize, others: usize) -> Queues<()> {
        Queues {
            in_shared_build: vec![(); in_shared_build].into(),
            others: vec![(); others].into(),
        }
    }

    fn costs(build_seconds: u64, test_seconds: u64) -> Costs {
        Costs {
            shared_build: Some(Duration::from_secs(build_seconds)),
            all_tests: Duration::from_secs(test_seconds),
            is_second_worker_cold: false,
        }
    }

    #[test]
    fn the_shared_build_is_repeated_only_for_slow_tests() {
        let threads = |costs| Schedule::new(&queues(10, 0), costs, 4).threads;
        assert_eq!(threads(costs(10, 1)), 1);
        assert_eq!(threads(costs(1, 10)), 4);
    }

    #[test]
    fn a_second_worker_that_is_slow_to_start_is_used_only_for_many_builds() {
        let workers = |build_seconds, others| {
            let costs = Costs {
                is_second_worker_cold: true,
                ..costs(build_seconds, 1)
            };
            Schedule::new(&queues(3, others), costs, 2).workers()
        };
        assert_eq!([workers(30, 2), workers(3, 2), workers(30, 20)], [1, 2, 3]);
    }

    #[test]
    fn every_job_is_taken_and_no_other_build_displaces_the_shared_one() {
        for (shared, others, most) in [(3, 0, 2), (3, 1, 1), (3, 1, 2), (0, 9, 2), (8, 9, 4)] {
            let mut queues = queues(shared, others);
            let schedule = Schedule::new(&queues, costs(1, 1), most);
            assert!(schedule.threads <= most);
            for thread in 0..schedule.threads {
                let others_before = queues.others.len();
                while schedule.next_job(thread, &mut queues).is_some() {}
                let worker = schedule.assignment(thread).for_own_build;
                assert!(worker.0 < schedule.workers());
                assert!(queues.others.len() == others_before || worker != WorkerId::FIRST);
            }
            assert!(queues.in_shared_build.is_empty() && queues.others.is_empty());
        }
    }
}
