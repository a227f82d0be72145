//! The web head: the pages and their JSON, for whoever has the token.

mod accounts;
mod budget;
mod changes;
mod check;
mod claude;
mod filter;
mod form;
mod grid;
mod layout;
mod parts;
mod probes;
mod problems;
mod routes;
mod rows;
mod secrets;
mod skipped;
mod tiles;
mod why;

use std::sync::Arc;

use tokio::sync::Semaphore;

pub(super) use routes::{routes, takes_post};

use crate::serving::Refusal;
use crate::trust::Token;
use crate::{Heads, Owner, Probe};
use layout::Links;
use probes::Probes;

/// The pages have their own limit on scans, so that REST callers cannot keep them waiting.
const SCANS_AT_ONCE: usize = 2;

pub(super) struct WebState {
    heads: Heads,
    token: Arc<Token>,
    scans: Arc<Semaphore>,
    pub(super) probes: Probes,
}

impl WebState {
    pub(super) fn new(heads: Heads, token: Arc<Token>, probe_options: Probe) -> Self {
        let probes = Probes::new(heads.clone(), probe_options);
        Self { heads, token, scans: Arc::new(Semaphore::new(SCANS_AT_ONCE)), probes }
    }

    fn links(&self, owner: &Owner) -> Links {
        Links { token: self.token.reveal(owner).to_owned() }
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
}
