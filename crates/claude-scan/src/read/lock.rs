use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// What the locks guard stays whole even if a thread panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Locks as soon as `is_ready` holds, or after a moment. It comes before waiting on a condition,
/// since waking a core that has gone to sleep takes as long as reading a skill.
pub(super) fn lock_when<T>(mutex: &Mutex<T>, is_ready: impl Fn(&T) -> bool) -> MutexGuard<'_, T> {
    const MOMENT: Duration = Duration::from_micros(200);
    let started = Instant::now();
    loop {
        let guard = lock(mutex);
        if is_ready(&guard) || started.elapsed() > MOMENT {
            return guard;
        }
        drop(guard);
        thread::yield_now();
    }
}
