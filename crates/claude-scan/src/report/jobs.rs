//! Runs jobs on threads, and gives up on one whose file system does not answer.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::read::{Activity, Disk, lock};

/// Time is counted in looks, not by the clock, so that a computer that was asleep blames no job.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(250);
const MOST_LOOKS: usize = 16;

/// How long one call to the file system may take.
pub(super) const SECONDS_TO_ANSWER: usize =
    MOST_LOOKS * TIME_BETWEEN_LOOKS.as_millis() as usize / 1000;

struct Jobs<R, W> {
    disk: Disk,
    work: W,
    progress: Mutex<Progress<R>>,
    all_done: Condvar,
}

struct Progress<R> {
    waiting: usize,
    running: BTreeMap<usize, Watch>,
    done: BTreeMap<usize, thread::Result<R>>,
}

#[derive(Default)]
struct Watch {
    activity: Arc<Activity>,
    /// The call that was under way at the last look, and at how many looks before it.
    call: Option<usize>,
    looks: usize,
}

/// The result of `work` for each job, in order, or `None` where a call did not answer. The thread
/// of such a job is left behind, since nothing can interrupt it.
pub(super) fn run<J, R, W>(disk: &Disk, jobs: Vec<J>, work: W) -> Vec<Option<R>>
where
    J: Send + 'static,
    R: Send + 'static,
    W: Fn(&Disk, J) -> R + Send + Sync + 'static,
{
    let count = jobs.len();
    let progress = Progress { waiting: count, running: BTreeMap::new(), done: BTreeMap::new() };
    let (progress, all_done) = (Mutex::new(progress), Condvar::new());
    let shared = Arc::new(Jobs { disk: disk.clone(), work, progress, all_done });
    for (number, job) in jobs.into_iter().enumerate() {
        let shared = shared.clone();
        disk.workers().run(move || shared.run(number, job));
    }

    let mut progress = lock(&shared.progress);
    loop {
        let waited =
            shared.all_done.wait_timeout_while(progress, TIME_BETWEEN_LOOKS, |it| !it.is_done());
        progress = waited.unwrap_or_else(PoisonError::into_inner).0;
        // Each stalled job gets another thread in its place, so that all projects on one dead
        // mount wait at the same time.
        let stalled = progress.look();
        let mut started = false;
        for _ in 0..stalled.max(usize::from(progress.running.is_empty())).min(progress.waiting) {
            started |= disk.workers().add_thread();
        }
        if progress.running.is_empty() && !started {
            break;
        }
    }
    let mut done = std::mem::take(&mut progress.done);
    drop(progress);
    (0..count)
        .map(|job| Some(done.remove(&job)?.unwrap_or_else(|panic| resume_unwind(panic))))
        .collect()
}

impl<R, W> Jobs<R, W> {
    fn run<J>(&self, number: usize, job: J)
    where
        W: Fn(&Disk, J) -> R,
    {
        let mut progress = lock(&self.progress);
        progress.waiting -= 1;
        let disk = self.disk.for_job(progress.running.entry(number).or_default().activity.clone());
        drop(progress);
        let result = catch_unwind(AssertUnwindSafe(|| (self.work)(&disk, job)));
        let mut progress = lock(&self.progress);
        if progress.running.remove(&number).is_some() {
            progress.done.insert(number, result);
        }
        if progress.is_done() {
            self.all_done.notify_one();
        }
    }
}

impl<R> Progress<R> {
    fn is_done(&self) -> bool {
        self.waiting == 0 && self.running.is_empty()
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
