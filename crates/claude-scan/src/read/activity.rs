use std::sync::atomic::{AtomicUsize, Ordering};

/// Counts one job's calls to the file system, so that another thread can tell when one hangs.
#[derive(Default)]
pub(crate) struct Activity {
    started: AtomicUsize,
    ended: AtomicUsize,
}

impl Activity {
    pub(crate) fn during<T>(&self, call: impl FnOnce() -> T) -> T {
        self.started.fetch_add(1, Ordering::Relaxed);
        let outcome = call();
        self.ended.fetch_add(1, Ordering::Relaxed);
        outcome
    }

    /// While a call is under way, the number of calls that have ended.
    pub(crate) fn waiting_after(&self) -> Option<usize> {
        let ended = self.ended.load(Ordering::Relaxed);
        (self.started.load(Ordering::Relaxed) > ended).then_some(ended)
    }
}
