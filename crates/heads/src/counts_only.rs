use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use claude_scan::{Depth, Request};

use crate::view::{AccountCounts, DoctorCounts, Summary};
use crate::{Heads, NotProbed, ProbePermit};

/// Anyone may ask, and each probe starts every server, so its counts are reused this long.
const REUSED_FOR: Duration = Duration::from_secs(30);

/// A computer as anyone may see it. Whatever it returns is [`NameFree`](crate::NameFree), and it
/// takes no filter, since a count for one name would confirm that name.
#[derive(Clone, Debug)]
pub struct CountsOnly {
    heads: Heads,
    probing: Option<Arc<SharedProbe>>,
}

/// The permit, and the last probe's counts with the time at which it ended.
#[derive(Debug)]
struct SharedProbe {
    permit: ProbePermit,
    last: Mutex<Option<(Instant, AccountCounts)>>,
}

impl CountsOnly {
    pub(crate) fn new(heads: Heads) -> Self {
        Self { heads, probing: None }
    }

    /// How many servers and skills each source has.
    pub fn summary(&self) -> Summary {
        Summary::new(&self.heads.setup().survey(&Request::default(), None, Depth::Files).inventory)
    }

    /// Whether every file could be read, and how many could not for each reason.
    pub fn doctor(&self) -> DoctorCounts {
        DoctorCounts::new(
            &self.heads.setup().survey(&Request::default(), None, Depth::Files).inventory,
        )
    }

    /// How many accounts there are, and what needs attention. It starts nothing.
    pub fn accounts(&self) -> AccountCounts {
        let setup = self.heads.setup();
        // Only a probe can fail, by being cancelled.
        AccountCounts::new(
            &setup.check_all(None).unwrap_or_default(),
            false,
            setup.config_faults().count(),
        )
    }

    /// Lets [`Self::probe_accounts`] probe, here and in every later clone.
    #[must_use]
    pub fn allow_probes(self, permit: ProbePermit) -> Self {
        Self { probing: Some(Arc::new(SharedProbe { permit, last: Mutex::default() })), ..self }
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn may_probe(&self) -> bool {
        self.probing.is_some()
    }

    /// The same counts after a probe, with the number of servers in each state. It blocks. Calls
    /// at once share one probe, whose counts are reused for 30 seconds.
    pub fn probe_accounts(&self) -> Result<AccountCounts, NotProbed> {
        let SharedProbe { permit: ProbePermit(probe), last } =
            self.probing.as_deref().ok_or(NotProbed::NotPermitted)?;
        let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, counts)) = last.filter(|(ended, _)| ended.elapsed() < REUSED_FOR) {
            return Ok(counts);
        }
        let setup = self.heads.setup();
        let checkups = setup.check_all(Some(probe)).map_err(|_| NotProbed::Cancelled)?;
        let counts = AccountCounts::new(&checkups, true, setup.config_faults().count());
        *last = Some((Instant::now(), counts));
        Ok(counts)
    }
}
