use std::sync::{Mutex, MutexGuard, PoisonError};

/// What the locks guard stays whole even if a thread panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
