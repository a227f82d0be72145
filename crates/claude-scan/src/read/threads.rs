use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Each thread holds folders open and may parse a large file, and more gain little.
const MOST_THREADS: usize = 4;

pub(crate) fn thread_count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS));
    *COUNT
}

/// The results of both, which run at the same time if a thread can be started.
pub(crate) fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, &second);
        let first = first();
        match other {
            Ok(other) => (first, other.join().unwrap_or_else(|panic| resume_unwind(panic))),
            Err(_) => (first, second()),
        }
    })
}

/// `read` of each item, in order. There is at most one thread for each `worth` items.
pub(crate) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    worth: usize,
    read: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let read_some = || {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return results };
            results.push((index, read(item)));
        }
    };
    let mut results = thread::scope(|scope| {
        let mut others = Vec::new();
        for _ in 1..thread_count().min(items.len() / worth) {
            others.extend(thread::Builder::new().spawn_scoped(scope, read_some));
        }
        let mut results = read_some();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
