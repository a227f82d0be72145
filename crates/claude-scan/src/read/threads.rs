use std::sync::LazyLock;
use std::thread;

/// Each thread holds folders open and may parse a large file, and more gain little.
const MOST_THREADS: usize = 4;

pub(crate) fn thread_count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS));
    *COUNT
}

/// `read` of each item, in order. A thread is started only for a share of at least `worth` items.
pub(crate) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    worth: usize,
    read: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let read_all = |share: &[T]| share.iter().map(&read).collect::<Vec<R>>();
    let threads = thread_count().min(items.len() / worth).max(1);
    let mut shares = items.chunks(items.len().div_ceil(threads).max(1));
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        let start =
            |share| (share, thread::Builder::new().spawn_scoped(scope, move || read_all(share)));
        let others: Vec<_> = shares.map(start).collect();
        let mut results = read_all(own);
        for (share, started) in others {
            results.extend(match started {
                Ok(thread) => {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                }
                Err(_) => read_all(share),
            });
        }
        results
    })
}
