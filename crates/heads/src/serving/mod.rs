//! What the HTTP and MCP heads share: bounded work, fixed refusals, and a runtime.

mod refusal;
mod single_flight;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

pub(crate) use refusal::Refusal;
use single_flight::SingleFlight;

use crate::view::{AccountCounts, DoctorCounts, Summary};
use crate::{CountsOnly, NameFree};

/// A signal handler can only set a flag, so the flag is polled at this interval.
const STOP_POLL: Duration = Duration::from_millis(100);

/// One thread for each job that can run at once: the four questions of [`Counts`], and either the
/// page's two scans and its check, or stdin and stdout. More threads would only hold more memory.
const THREADS: usize = 7;

/// Everything that REST and MCP can reach. Each question takes one thread, however many callers ask.
pub(crate) struct Counts {
    counts: CountsOnly,
    summary: SingleFlight<Summary>,
    doctor: SingleFlight<DoctorCounts>,
    accounts: SingleFlight<AccountCounts>,
    probe: SingleFlight<Result<AccountCounts, Refusal>>,
}

impl Counts {
    pub(crate) fn new(counts: CountsOnly) -> Self {
        Self {
            counts,
            summary: SingleFlight::new(),
            doctor: SingleFlight::new(),
            accounts: SingleFlight::new(),
            probe: SingleFlight::new(),
        }
    }

    pub(crate) async fn summary(&self) -> Result<Summary, Refusal> {
        let counts = self.counts.clone();
        self.summary.run(move || counts.summary()).await
    }

    pub(crate) async fn doctor(&self) -> Result<DoctorCounts, Refusal> {
        let counts = self.counts.clone();
        self.doctor.run(move || counts.doctor()).await
    }

    pub(crate) async fn accounts(&self, probe: bool) -> Result<AccountCounts, Refusal> {
        let counts = self.counts.clone();
        if probe {
            self.probe.run(move || Ok(counts.probe_accounts()?)).await?
        } else {
            self.accounts.run(move || counts.accounts()).await
        }
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn may_probe(&self) -> bool {
        self.counts.may_probe()
    }

    /// Waits until a cancelled probe has ended what it started.
    pub(crate) async fn probe_ended(&self) {
        self.probe.idle().await;
    }
}

/// The JSON Schema of what a count-only view serialises to.
pub(crate) fn schema<T: NameFree + JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().for_serialize().with(|it| it.meta_schema = None);
    // Validators warn of formats such as `uint32`, which only Rust knows.
    let plain = RecursiveTransform(|schema: &mut Schema| drop(schema.remove("format")));
    let mut schema = settings.with_transform(plain).into_generator().into_root_schema_for::<T>();
    std::mem::take(schema.ensure_object())
}

/// Runs `server` on this thread. Threads that are still reading are not waited for.
pub(crate) fn block_on<T>(server: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(THREADS)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(server);
    runtime.shutdown_background();
    outcome
}

/// Returns the result of `work`, or `None` once `stop` is set. Either way `stop` is set afterwards.
pub(crate) async fn until<T>(stop: &AtomicBool, work: impl Future<Output = T>) -> Option<T> {
    let stopped = async {
        while !stop.load(Ordering::Relaxed) {
            tokio::time::sleep(STOP_POLL).await;
        }
    };
    let outcome = tokio::select! {
        outcome = work => Some(outcome),
        () = stopped => None,
    };
    stop.store(true, Ordering::Relaxed);
    outcome
}
