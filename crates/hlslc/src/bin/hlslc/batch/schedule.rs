//! Which thread runs which job. Neighbouring jobs share the most work, so each thread keeps to a long run of them.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::thread;

use hlslc::driver;

/// Results wait in memory for those of all earlier jobs.
const LONGEST_RUN: usize = 1024;

/// Calls `work` once for each job, on this thread and others.
pub fn in_parallel(jobs: Range<usize>, threads: usize, work: impl Fn(usize) + Sync) {
    let threads = threads.clamp(1, jobs.len().max(1));
    let schedule = Mutex::new(Schedule::new(jobs, threads));
    let run = |thread| {
        std::iter::from_fn(|| schedule.lock().unwrap_or_else(PoisonError::into_inner).next(thread)).for_each(&work);
    };
    thread::scope(|scope| {
        for thread in 1..threads {
            // If a thread cannot start, the others do its share.
            let _ = driver::spawn_worker(scope, move || run(thread));
        }
        run(0);
    });
}

struct Schedule {
    unclaimed: Range<usize>,
    run_length: usize,
    /// What each thread has claimed and not yet begun.
    runs: Vec<Range<usize>>,
}

impl Schedule {
    fn new(jobs: Range<usize>, threads: usize) -> Schedule {
        Schedule {
            run_length: jobs.len().div_ceil(threads).min(LONGEST_RUN),
            unclaimed: jobs,
            runs: vec![0..0; threads],
        }
    }

    fn next(&mut self, thread: usize) -> Option<usize> {
        if self.runs[thread].is_empty() {
            self.runs[thread] = self.claim()?;
        }
        self.runs[thread].next()
    }

    /// The next run, or once there is none, the later half of the longest that is left.
    fn claim(&mut self) -> Option<Range<usize>> {
        if !self.unclaimed.is_empty() {
            let end = self.unclaimed.end.min(self.unclaimed.start + self.run_length);
            return Some(std::mem::replace(&mut self.unclaimed.start, end)..end);
        }
        let longest = self.runs.iter_mut().max_by_key(|run| run.len())?;
        let middle = longest.start + longest.len() / 2;
        Some(middle..std::mem::replace(&mut longest.end, middle))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_that_ends_early_takes_half_of_the_rest() {
        let mut schedule = Schedule::new(10..20, 2);
        let jobs = [0, 1, 1, 1, 1, 1, 1, 0, 1, 1, 0, 1].map(|thread| schedule.next(thread).unwrap_or(0));
        assert_eq!(jobs, [10, 15, 16, 17, 18, 19, 13, 11, 14, 12, 0, 0]);
    }

    #[test]
    fn every_job_runs_once() {
        for (count, threads) in [(0, 2), (1, 8), (7, 3), (5000, 3)] {
            let done = Mutex::new(Vec::new());
            in_parallel(0..count, threads, |job| done.lock().unwrap().push(job));
            let mut done = done.into_inner().unwrap();
            done.sort_unstable();
            assert_eq!(done, Vec::from_iter(0..count));
        }
    }
}
