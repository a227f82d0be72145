use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use account_probe::Progress;

use crate::Owner;

/// A request to probe, with its options.
///
/// A probe runs each account's own CLI, which starts every server that the account has and writes
/// to the account's folder. Without a `Probe`, no call starts anything.
#[derive(Clone, Default)]
#[must_use]
pub struct Probe {
    pub(crate) timeout: Option<Duration>,
    pub(crate) cancel: Arc<AtomicBool>,
    progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Probe {
    /// A probe with the configuration's time for each account, or else 30 seconds.
    pub fn new() -> Self {
        Self::default()
    }

    /// How long each account may take.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Once `flag` is set, by another thread or a signal handler, the probe ends what it has
    /// started and fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: flag, ..self }
    }

    /// `report` is called from the probing threads as servers and accounts settle.
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(report) = &self.progress {
            report(progress);
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}

impl fmt::Debug for Probe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Probe").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

/// The owner's permission for [`CountsOnly`](crate::CountsOnly) to probe when anyone asks.
#[derive(Debug)]
pub struct ProbePermit(pub(crate) Probe);

impl ProbePermit {
    /// Permits probes with these options.
    pub fn new(_: &Owner, probe: Probe) -> Self {
        Self(probe)
    }
}

/// Why [`CountsOnly`](crate::CountsOnly) has no probe's counts to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotProbed {
    /// It holds no [`ProbePermit`].
    #[error("a probe starts every server, so it is refused unless heads runs with --allow-probe")]
    NotPermitted,
    /// The permit's probe was cancelled.
    #[error("the probe was cancelled")]
    Cancelled,
}
