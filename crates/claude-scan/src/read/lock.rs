use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// What the locks guard stays whole even if a thread panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Polls for a moment, then gives the lock whether or not `is_ready` holds. Call it before
/// `Condvar::wait`: waking a core that has gone to sleep takes as long as reading a skill.
pub(super) fn spin_then_lock<T>(
    mutex: &Mutex<T>,
    is_ready: impl Fn(&T) -> bool,
) -> MutexGuard<'_, T> {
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
