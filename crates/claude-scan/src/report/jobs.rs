//! Runs jobs on a few threads, and gives up on a job whose file system does not answer.
//!
//! A call to a dead network mount cannot be interrupted, so its thread must be left behind. Scoped
//! threads and thread pools such as rayon wait for all their threads, and would hang with it.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;
use std::{iter, thread, vec};

use crate::read::{Activity, Disk, lock};

/// Each thread holds folders open and may parse a large file, and more threads gain little.
const MOST_THREADS: usize = 4;

/// How often the running jobs are inspected. A timeout is counted in these looks and not by the
/// clock, so that no job times out because the computer was asleep.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(250);
const MOST_LOOKS: usize = 16;

/// How long one call to the file system may take.
pub(super) const SECONDS_TO_ANSWER: usize =
    MOST_LOOKS * TIME_BETWEEN_LOOKS.as_millis() as usize / 1000;

struct Jobs<J, R, W> {
    disk: Disk,
    work: W,
    progress: Mutex<Progress<J, R>>,
    all_done: Condvar,
}

struct Progress<J, R> {
    waiting: iter::Enumerate<vec::IntoIter<J>>,
    running: BTreeMap<usize, Watch>,
    done: BTreeMap<usize, thread::Result<R>>,
}

#[derive(Default)]
struct Watch {
    activity: Arc<Activity>,
    /// The file system call that was in progress at the last look. `looks` counts how many looks in
    /// a row have found the same call.
    call: Option<usize>,
    looks: usize,
}

/// Runs `work` for each job, and returns the results in order. A result is `None` if a file system
/// call timed out. That job's thread is left running, since nothing can interrupt it.
pub(super) fn run<J, R, W>(disk: &Disk, jobs: Vec<J>, work: W) -> Vec<Option<R>>
where
    J: Send + 'static,
    R: Send + 'static,
    W: Fn(&Disk, J) -> R + Send + Sync + 'static,
{
    let count = jobs.len();
    let waiting = jobs.into_iter().enumerate();
    let progress = Progress { waiting, running: BTreeMap::new(), done: BTreeMap::new() };
    let (progress, all_done) = (Mutex::new(progress), Condvar::new());
    let shared = Arc::new(Jobs { disk: disk.clone(), work, progress, all_done });
    // Gives the number of threads that the system really started.
    let start_threads = |wanted: usize| {
        let started = (0..wanted).map(|_| {
            let shared = shared.clone();
            thread::Builder::new().spawn(move || shared.run_waiting())
        });
        started.flatten().count()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    if start_threads(count.min(cores).min(MOST_THREADS)) == 0 {
        shared.run_waiting();
    }

    let mut progress = lock(&shared.progress);
    loop {
        let waited =
            shared.all_done.wait_timeout_while(progress, TIME_BETWEEN_LOOKS, |it| !it.is_done());
        progress = waited.unwrap_or_else(PoisonError::into_inner).0;
        // Each stalled job gets another thread in its place, so that all projects on one dead
        // mount wait at the same time.
        let stalled = progress.look();
        let wanted = stalled.max(usize::from(progress.running.is_empty()));
        let started = start_threads(wanted.min(progress.waiting.len()));
        if progress.running.is_empty() && started == 0 {
            break;
        }
    }
    let mut done = std::mem::take(&mut progress.done);
    drop(progress);
    (0..count)
        .map(|job| Some(done.remove(&job)?.unwrap_or_else(|panic| resume_unwind(panic))))
        .collect()
}

impl<J, R, W: Fn(&Disk, J) -> R> Jobs<J, R, W> {
    /// Runs one waiting job after another, until none is left.
    fn run_waiting(&self) {
        let mut progress = lock(&self.progress);
        while let Some((number, job)) = progress.waiting.next() {
            let activity = progress.running.entry(number).or_default().activity.clone();
            drop(progress);
            let disk = self.disk.for_job(activity);
            let result = catch_unwind(AssertUnwindSafe(|| (self.work)(&disk, job)));
            progress = lock(&self.progress);
            // A job that was given up on is no longer among the running ones.
            if progress.running.remove(&number).is_some() {
                progress.done.insert(number, result);
            }
        }
        if progress.is_done() {
            self.all_done.notify_one();
        }
    }
}

impl<J, R> Progress<J, R> {
    fn is_done(&self) -> bool {
        self.waiting.len() == 0 && self.running.is_empty()
    }

    /// Gives up on the jobs that have waited too long, and counts those that are stalled.
    fn look(&mut self) -> usize {
        let mut stalled = 0;
        self.running.retain(|_, watch| {
            let call = watch.activity.waiting_after();
            watch.looks = if call.is_some() && call == watch.call { watch.looks + 1 } else { 0 };
            watch.call = call;
            stalled += usize::from(watch.looks > 0);
            watch.looks < MOST_LOOKS
        });
        stalled
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Machine;
    use crate::read::SkillFolders;

    #[test]
    fn jobs_that_never_answer_cost_only_themselves() {
        let scratch = tempfile::tempdir().unwrap();
        let disk = Disk::new(&Machine::new(scratch.path().into()), SkillFolders::default(), false);
        let results = run(&disk, (0..40).collect(), |disk, number: usize| {
            if number.is_multiple_of(2) {
                disk.activity.during(|| thread::sleep(Duration::from_secs(3600)));
            }
            number
        });
        let expected: Vec<_> = (0..40).map(|number| (number % 2 == 1).then_some(number)).collect();
        assert_eq!(results, expected);
    }
}
