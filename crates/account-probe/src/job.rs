//! One account's probe: what it starts, with what, and until when.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

use claude_model::{Connection, Label, Location, ProbeError, ProbedPlugin, ProbedServer, Runner};
use safe_fs::Scratch;

use crate::Environment;
use crate::child::Child;
use crate::wire::Object;

/// Plugins are listed in 0.1 s. A remote catalogue that hangs must not hold up the servers.
const PLUGIN_TIMEOUT: Duration = Duration::from_secs(10);

/// The variable that names the folder for temporary files.
const TEMPORARY_FOLDER: &str = if cfg!(windows) { "TEMP" } else { "TMPDIR" };

pub(crate) struct Job<'a> {
    pub(crate) program: PathBuf,
    pub(crate) environment: Environment,
    pub(crate) home: &'a Path,
    pub(crate) started: Instant,
    pub(crate) deadline: Instant,
    pub(crate) cancel: &'a AtomicBool,
    /// Is told how many servers have settled, and how many there are.
    pub(crate) progress: &'a (dyn Fn(usize, usize) + Sync),
    /// The names of the servers in the account's files.
    pub(crate) listed: &'a (dyn Fn() -> Vec<Label> + Sync),
}

impl Job<'_> {
    /// The time that the probe has in all.
    pub(crate) fn timeout(&self) -> Duration {
        self.deadline.duration_since(self.started)
    }

    pub(crate) fn is_overdue(&self) -> bool {
        Instant::now() >= self.deadline
    }

    pub(crate) fn stop_if_cancelled(&self) -> Result<(), ProbeError> {
        if self.cancel.load(Ordering::Relaxed) { Err(ProbeError::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn report<'a>(&self, servers: impl ExactSizeIterator<Item = &'a ProbedServer>) {
        let all = servers.len();
        (self.progress)(servers.filter(|server| server.state != Connection::Unknown).count(), all);
    }

    /// `path` as a scan shows it.
    pub(crate) fn locate(&self, path: &Path) -> Location {
        Location::new(&path.to_string_lossy(), &[self.home.to_string_lossy()])
    }

    /// The folder in which the CLI keeps this account's files.
    pub(crate) fn account_folder(&self, runner: Runner) -> PathBuf {
        let named = self.environment.value(runner.folder_variable());
        named.map_or_else(|| self.home.join(format!(".{runner}")), PathBuf::from)
    }

    /// An empty folder, in the account's place for temporary files if that can be used.
    pub(crate) fn scratch_folder(&self) -> Result<Scratch, ProbeError> {
        let named = self.environment.value(TEMPORARY_FOLDER);
        let fallback = if cfg!(unix) { Some(Path::new("/tmp")) } else { None };
        Scratch::create_ambient(named.map(Path::new))
            .or_else(|_| Scratch::create_ambient(fallback))
            .map_err(|_| ProbeError::NoScratchFolder)
    }

    /// Lists the installed plugins. Both CLIs take the same command. A version without that command
    /// rejects `--json`, and so never takes the other words for a prompt.
    pub(crate) fn plugins(
        &self,
        read: fn(&str) -> Result<Vec<ProbedPlugin>, ProbeError>,
    ) -> Option<Vec<ProbedPlugin>> {
        let mut child = Child::start(self, &["plugin", "list", "--json"]).ok()?;
        let mut plugins = child.finish(self.started + PLUGIN_TIMEOUT, read).ok()?;
        plugins.sort_by(|left, right| (&left.id, right.enabled).cmp(&(&right.id, left.enabled)));
        plugins.dedup_by(|later, earlier| later.id == earlier.id);
        Some(plugins)
    }
}

/// A plugin in either CLI's listing, which has its id under `id_key`.
pub(crate) fn plugin(entry: &Object<'_>, id_key: &str) -> ProbedPlugin {
    let version = entry.text("version").filter(|version| version != "unknown");
    ProbedPlugin {
        id: name(entry, id_key),
        version: version.as_deref().map(Label::new),
        enabled: entry.flag("enabled").unwrap_or(true),
    }
}

/// An entry without a name is still listed.
pub(crate) fn name(entry: &Object<'_>, key: &str) -> Label {
    Label::new(entry.text(key).as_deref().unwrap_or("(unnamed)"))
}

/// The numbers at the start of a text such as `2.1.358-beta`. They compare as versions do.
pub(crate) fn version(text: &str) -> Vec<u32> {
    text.split(['.', '-', ' ']).map_while(|number| number.parse().ok()).collect()
}

/// A version as it is shown, unless it has no numbers.
pub(crate) fn version_label(numbers: &[u32]) -> Option<Label> {
    let numbers: Vec<_> = numbers.iter().map(u32::to_string).collect();
    (!numbers.is_empty()).then(|| Label::new(&numbers.join(".")))
}

/// Calls `work` for each item, on up to `at_once` threads, and gives the results in order.
pub(crate) fn side_by_side<I: Sync, T: Send>(
    items: &[I],
    at_once: usize,
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take_items = || {
        let mut results = Vec::new();
        loop {
            let place = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(place) else { return results };
            results.push((place, work(item)));
        }
    };
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..at_once.min(items.len())).map(|_| scope.spawn(take_items)).collect();
        threads.into_iter().flat_map(join).collect()
    });
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}

/// A thread's result. If the thread panicked, so does the caller.
pub(crate) fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
