//! Runs what starts servers: a probe of all accounts, or a check in one folder. One runs at a time,
//! and the last answer of each is kept in memory, so that a reload shows it and starts nothing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::filter::query_in;
use crate::serving::Refusal;
use crate::view::{Accounts, Check};
use crate::{Error, Heads, Owner, Probe, Progress};

/// A probe starts every server, so a program that keeps asking gets one answer for this long.
const REUSED_FOR: Duration = Duration::from_secs(30);

pub(in crate::http) struct Probes {
    heads: Heads,
    options: Probe,
    running: Arc<tokio::sync::Mutex<()>>,
    latest: Arc<Mutex<Latest>>,
}

#[derive(Default)]
struct Latest {
    progress: Progress,
    accounts: Option<Probed>,
    servers: Option<Arc<Checked>>,
}

struct Probed {
    started: Instant,
    ended: Instant,
    accounts: Arc<Accounts>,
}

/// Whether a probe that began before the request may answer it.
#[derive(Clone, Copy)]
pub(super) enum Reuse {
    Recent,
    /// Whoever presses the button may just have fixed something.
    Never,
}

/// What to check. An empty field means all, or for the project the home.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Subject {
    pub(super) server: String,
    pub(super) project: String,
    pub(super) client: String,
    pub(super) account: String,
    #[serde(rename = "token")]
    _token: IgnoredAny,
}

pub(super) struct Checked {
    pub(super) subject: Subject,
    /// RFC 3339, in UTC.
    pub(super) at: String,
    pub(super) answer: Result<Check, Error>,
}

impl Subject {
    pub(super) fn fields(&self) -> [(&str, &str); 4] {
        let Self { server, project, client, account, .. } = self;
        [("server", server), ("project", project), ("client", client), ("account", account)]
    }
}

impl Probes {
    pub(super) fn new(heads: Heads, options: Probe) -> Self {
        let latest = Arc::<Mutex<Latest>>::default();
        let shared = latest.clone();
        let options = options.on_progress(move |progress| lock(&shared).progress = progress);
        Self { heads, options, running: Arc::default(), latest }
    }

    pub(super) async fn accounts(
        &self,
        owner: Arc<Owner>,
        reuse: Reuse,
    ) -> Result<Arc<Accounts>, Refusal> {
        let asked = Instant::now();
        let probe = move |heads: &Heads, options: &Probe, latest: &Mutex<Latest>| {
            if let Some(last) = &lock(latest).accounts {
                let good_until = match reuse {
                    Reuse::Recent => last.ended + REUSED_FOR,
                    Reuse::Never => last.started,
                };
                if asked < good_until {
                    return Ok(last.accounts.clone());
                }
            }
            let started = Instant::now();
            // Only a cancelled probe has no answer.
            let answer =
                heads.accounts(&owner, Some(options)).map_err(|_| Refusal::ShuttingDown)?;
            let accounts = Arc::new(answer);
            lock(latest).accounts =
                Some(Probed { started, ended: Instant::now(), accounts: accounts.clone() });
            Ok(accounts)
        };
        self.run(probe).await?
    }

    pub(super) async fn servers(&self, owner: Owner, subject: Subject) -> Result<(), Refusal> {
        let check = move |heads: &Heads, options: &Probe, latest: &Mutex<Latest>| {
            let name = (!subject.server.is_empty()).then_some(subject.server.trim());
            let answer = query_in(&subject.project, &subject.client, &subject.account)
                .and_then(|query| heads.check(&owner, name, &query, options));
            let at = format!("{:.0}", jiff::Timestamp::now());
            lock(latest).servers = Some(Arc::new(Checked { subject, at, answer }));
        };
        self.run(check).await
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Heads, &Probe, &Mutex<Latest>) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = self.running.clone().lock_owned().await;
        let (heads, options, latest) =
            (self.heads.clone(), self.options.clone(), self.latest.clone());
        lock(&latest).progress = Progress::default();
        // The thread holds the lock, so a caller that hangs up does not make room for a second run.
        let work = move || {
            let _turn = turn;
            work(&heads, &options, &latest)
        };
        tokio::task::spawn_blocking(work).await.map_err(|_| Refusal::Internal)
    }

    pub(super) fn last_accounts(&self, _: &Owner) -> Option<Arc<Accounts>> {
        lock(&self.latest).accounts.as_ref().map(|last| last.accounts.clone())
    }

    pub(super) fn last_servers(&self, _: &Owner) -> Option<Arc<Checked>> {
        lock(&self.latest).servers.clone()
    }

    pub(super) fn progress(&self, _: &Owner) -> Progress {
        lock(&self.latest).progress
    }

    /// Waits until a cancelled probe has ended what it started.
    pub(in crate::http) async fn idle(&self) {
        drop(self.running.lock().await);
    }
}

fn lock(latest: &Mutex<Latest>) -> MutexGuard<'_, Latest> {
    latest.lock().unwrap_or_else(PoisonError::into_inner)
}
