use std::sync::Arc;
use std::time::Instant;

use tokio::sync::Mutex;

use super::Refusal;

/// Blocking work that runs once at a time, and whose result serves everyone who waited for it.
/// Each caller gets the result of work that began after it asked, so none is ever stale.
pub(crate) struct SingleFlight<T> {
    last: Arc<Mutex<Option<Run<T>>>>,
}

struct Run<T> {
    started: Instant,
    result: T,
}

impl<T: Clone + Send + 'static> SingleFlight<T> {
    pub(crate) fn new() -> Self {
        Self { last: Arc::default() }
    }

    pub(crate) async fn run(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let asked = Instant::now();
        let mut last = self.last.clone().lock_owned().await;
        if let Some(run) = last.as_ref().filter(|run| asked < run.started) {
            return Ok(run.result.clone());
        }
        // The thread holds the lock, so a caller that hangs up does not make room for a second run.
        let run = move || {
            let started = Instant::now();
            let result = work();
            *last = Some(Run { started, result: result.clone() });
            result
        };
        tokio::task::spawn_blocking(run).await.map_err(|_| Refusal::Internal)
    }

    pub(crate) async fn idle(&self) {
        drop(self.last.lock().await);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    /// Fifty callers ask while a first run is under way. Gives the number of the run each got.
    async fn burst(flight: SingleFlight<usize>) -> Vec<usize> {
        let (flight, runs) = (Arc::new(flight), Arc::new(AtomicUsize::new(1)));
        let (release, released) = mpsc::channel();
        let (start, started) = tokio::sync::oneshot::channel();
        let first = flight.clone();
        let hold = move || start.send(()).map(|()| released.recv()).map_or(0, |_| 1);
        let first = tokio::spawn(async move { first.run(hold).await });
        started.await.unwrap();
        // Its caller hangs up, which must not let another run begin.
        first.abort();
        let ask = |_| {
            let (flight, runs) = (flight.clone(), runs.clone());
            tokio::spawn(async move {
                flight.run(move || runs.fetch_add(1, Ordering::SeqCst) + 1).await
            })
        };
        let callers: Vec<_> = (0..50).map(ask).collect();
        tokio::time::sleep(Duration::from_millis(20)).await;
        assert_eq!(runs.load(Ordering::SeqCst), 1);
        release.send(()).unwrap();
        let mut answers = Vec::new();
        for caller in callers {
            answers.push(caller.await.unwrap().unwrap());
        }
        answers
    }

    #[tokio::test]
    async fn burst_shares_one_run_that_began_after_it() {
        assert_eq!(burst(SingleFlight::new()).await, [2; 50]);
    }

    #[tokio::test]
    async fn panic_costs_one_answer() {
        let flight = SingleFlight::new();
        assert_eq!(flight.run(|| panic!("on purpose")).await, Err(Refusal::Internal));
        assert_eq!(flight.run(|| 2).await, Ok(2));
    }
}
