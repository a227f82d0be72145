//! Runs what starts servers: a probe of all accounts, or a check in one folder. One runs at a time,
//! and the last answer of each is kept in memory, so that a reload shows it and starts nothing.
//! An answer is shown only while the files say of the servers what they said when it was asked for.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use claude_model::{Item, ItemKind};
use claude_scan::DigestKey;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::filter::query_in;
use crate::serving::Refusal;
use crate::view::{Accounts, Check};
use crate::{Error, Heads, Owner, Probe, Progress, Query};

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
    accounts: Option<Arc<Probed>>,
    servers: Option<Arc<Checked>>,
}

/// What a page knows of the runs of its button.
pub(super) enum Last<T> {
    Never,
    Running,
    Done(Arc<T>),
}

/// What the files say of some servers, with a digest of each value.
#[derive(PartialEq)]
struct Servers(Vec<Item>);

impl Servers {
    fn read(heads: &Heads, query: &Query) -> Self {
        let setup = heads.setup();
        let Ok(request) = setup.request(query) else { return Self(Vec::new()) };
        // The digests stay in memory and are only compared, so the key need not be secret.
        let key = DigestKey::new([0; 32]);
        let mut items =
            claude_scan::with_fields(&setup.machine, &setup.accounts, &request, key).items;
        items.retain(|item| item.key.kind == ItemKind::Server);
        Self(items)
    }
}

pub(super) struct Probed {
    started: Instant,
    ended: Instant,
    pub(super) accounts: Arc<Accounts>,
    servers: Servers,
}

impl Probed {
    pub(super) fn is_current(&self, heads: &Heads) -> bool {
        self.servers == Servers::read(heads, &Query::new())
    }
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
    /// A folder that was typed, which takes the place of `project`.
    folder: String,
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
    servers: Servers,
}

impl Checked {
    pub(super) fn is_current(&self, heads: &Heads) -> bool {
        self.servers == self.subject.servers(heads)
    }
}

impl Subject {
    pub(super) fn with_typed_folder(self) -> Self {
        match self.folder.trim() {
            "" => self,
            folder => Self { project: folder.into(), ..self },
        }
    }

    fn query(&self) -> Result<Query, Error> {
        query_in(&self.project, &self.client, &self.account)
    }

    fn servers(&self, heads: &Heads) -> Servers {
        self.query().map_or(Servers(Vec::new()), |query| Servers::read(heads, &query))
    }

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
            let last = lock(latest).accounts.clone();
            if let Some(last) = last {
                let good_until = match reuse {
                    Reuse::Recent => last.ended + REUSED_FOR,
                    Reuse::Never => last.started,
                };
                if asked < good_until && last.is_current(heads) {
                    return Ok(last.accounts.clone());
                }
            }
            let (started, servers) = (Instant::now(), Servers::read(heads, &Query::new()));
            // Only a cancelled probe has no answer.
            let answer =
                heads.accounts(&owner, Some(options)).map_err(|_| Refusal::ShuttingDown)?;
            let accounts = Arc::new(answer);
            lock(latest).accounts = Some(Arc::new(Probed {
                started,
                ended: Instant::now(),
                accounts: accounts.clone(),
                servers,
            }));
            Ok(accounts)
        };
        self.run(probe).await?
    }

    pub(super) async fn servers(&self, owner: Owner, subject: Subject) -> Result<(), Refusal> {
        let check = move |heads: &Heads, options: &Probe, latest: &Mutex<Latest>| {
            let name = (!subject.server.is_empty()).then_some(subject.server.trim());
            let servers = subject.servers(heads);
            let answer =
                subject.query().and_then(|query| heads.check(&owner, name, &query, options));
            let at = format!("{:.0}", jiff::Timestamp::now());
            lock(latest).servers = Some(Arc::new(Checked { subject, at, answer, servers }));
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

    pub(super) fn last_accounts(&self, _: &Owner) -> Last<Probed> {
        self.last(|latest| latest.accounts.clone())
    }

    pub(super) fn last_servers(&self, _: &Owner) -> Last<Checked> {
        self.last(|latest| latest.servers.clone())
    }

    fn last<T>(&self, answer: impl FnOnce(&Latest) -> Option<Arc<T>>) -> Last<T> {
        if self.is_running() {
            return Last::Running;
        }
        answer(&lock(&self.latest)).map_or(Last::Never, Last::Done)
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.try_lock().is_err()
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
