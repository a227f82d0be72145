//! Reading many things in one job, with the help of threads that have no job of their own.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::{iter, thread, vec};

use super::disk::Disk;
use super::lock::{lock, spin_then_lock};
use super::workers::thread_count;

/// Items that are being read. It never waits for a thread to become free, since all may hang.
pub(crate) struct Batch<T, R>(Arc<Work<T, R>>);

struct Work<T, R> {
    /// The job's own, so that a call that hangs counts against that job, on whichever thread.
    disk: Disk,
    read: Box<Read<T, R>>,
    count: usize,
    waiting: Mutex<iter::Enumerate<vec::IntoIter<T>>>,
    results: Mutex<Vec<(usize, thread::Result<R>)>>,
    all_read: Condvar,
}

type Read<T, R> = dyn Fn(&Disk, T) -> R + Send + Sync;

impl<T: Send + 'static, R: Send + 'static> Batch<T, R> {
    pub(crate) fn start(
        disk: &Disk,
        items: Vec<T>,
        read: impl Fn(&Disk, T) -> R + Send + Sync + 'static,
    ) -> Self {
        let count = items.len();
        let work = Arc::new(Work {
            disk: disk.clone(),
            read: Box::new(read),
            count,
            waiting: Mutex::new(items.into_iter().enumerate()),
            results: Mutex::new(Vec::with_capacity(count)),
            all_read: Condvar::new(),
        });
        for _ in 0..count.min(thread_count() - 1) {
            // A task that is still queued must not keep the batch's folders open.
            let work = Arc::downgrade(&work);
            disk.workers().run(move || {
                if let Some(work) = work.upgrade() {
                    work.read_waiting();
                }
            });
        }
        Self(work)
    }

    /// Reads what no other thread has taken, and gives all results in the order of the items.
    pub(crate) fn finish(self) -> Vec<R> {
        let work = &*self.0;
        work.read_waiting();
        let results = spin_then_lock(&work.results, |it| it.len() == work.count);
        let results = work.all_read.wait_while(results, |it| it.len() < work.count);
        let mut results = std::mem::take(&mut *results.unwrap_or_else(PoisonError::into_inner));
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|it| it.1.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    }
}

impl<T, R> Work<T, R> {
    fn read_waiting(&self) {
        loop {
            let Some((index, item)) = lock(&self.waiting).next() else { return };
            let result = catch_unwind(AssertUnwindSafe(|| (self.read)(&self.disk, item)));
            let mut results = lock(&self.results);
            results.push((index, result));
            if results.len() == self.count {
                self.all_read.notify_one();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::machine::Machine;
    use crate::read::SkillFolders;

    #[test]
    fn results_keep_their_order_whether_the_other_threads_help_or_hang() {
        let scratch = tempfile::tempdir().unwrap();
        let disk = Disk::new(&Machine::new(scratch.path().into()), SkillFolders::default(), false);
        let doubled = || Batch::start(&disk, (0..1000).collect(), |_, number| number * 2).finish();
        let expected: Vec<usize> = (0..2000).step_by(2).collect();
        assert_eq!(doubled(), expected);
        for _ in 0..thread_count() {
            disk.workers().run(|| thread::sleep(Duration::from_secs(3600)));
        }
        assert_eq!(doubled(), expected);
    }
}
