//! The web head: two pages and their JSON, for whoever has the token.

mod accounts;
mod claude;
mod filter;
mod grid;
mod layout;
mod parts;
mod routes;
mod rows;
mod secrets;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;

pub(super) use routes::routes;

use crate::serving::{Refusal, SingleFlight};
use crate::trust::Token;
use crate::view::Accounts;
use crate::{Heads, Owner, Probe, Progress};

/// Each probe starts every server, so a second click or tab gets the first one's answer.
const PROBE_REUSED_FOR: Duration = Duration::from_secs(30);
/// The pages have their own limit on scans, so that REST callers cannot keep them waiting.
const SCANS_AT_ONCE: usize = 2;

pub(super) struct WebState {
    heads: Heads,
    token: Arc<Token>,
    scans: Arc<Semaphore>,
    probe_options: Probe,
    probe: SingleFlight<Option<Arc<Accounts>>>,
    progress: Arc<Mutex<Progress>>,
}

impl WebState {
    pub(super) fn new(heads: Heads, token: Arc<Token>, probe_options: Probe) -> Self {
        let progress = Arc::new(Mutex::new(Progress::default()));
        let latest = progress.clone();
        let store = move |now| *latest.lock().unwrap_or_else(PoisonError::into_inner) = now;
        Self {
            heads,
            token,
            scans: Arc::new(Semaphore::new(SCANS_AT_ONCE)),
            probe_options: probe_options.on_progress(store),
            probe: SingleFlight::reusing(PROBE_REUSED_FOR),
            progress,
        }
    }

    /// Waits until a cancelled probe has ended what it started.
    pub(super) async fn probe_ended(&self) {
        self.probe.idle().await;
    }

    async fn scan<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Heads) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let permit = self.scans.clone().acquire_owned().await.map_err(|_| Refusal::ShuttingDown)?;
        let heads = self.heads.clone();
        let work = move || {
            let _permit = permit;
            work(&heads)
        };
        tokio::task::spawn_blocking(work).await.map_err(|_| Refusal::Internal)
    }

    /// Only a cancelled probe has no answer.
    async fn accounts(&self, owner: Owner, probe: bool) -> Result<Arc<Accounts>, Refusal> {
        let options = probe.then(|| self.probe_options.clone());
        let ask = move |heads: &Heads| heads.accounts(&owner, options.as_ref()).ok().map(Arc::new);
        let answer = if probe {
            let heads = self.heads.clone();
            self.probe.run(move || ask(&heads)).await
        } else {
            self.scan(ask).await
        };
        answer?.ok_or(Refusal::ShuttingDown)
    }

    fn progress(&self, _: &Owner) -> Progress {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
