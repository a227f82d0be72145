//! Running a probe from the terminal: it shows its progress, and Ctrl-C stops it.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use heads::{Probe, Progress};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Failure;
use super::arguments::Common;

/// The signals that stop a probe. The CLIs run in their own sessions, so heads must end them.
#[cfg(unix)]
pub(super) fn signals() -> Vec<i32> {
    use signal_hook::consts::{SIGHUP, SIGQUIT};

    // A handler would undo `nohup`, which ignores the signal and takes stderr off the terminal.
    let detached = account_probe::ignores_hangup().unwrap_or_else(|| !stderr().is_terminal());
    if detached { vec![SIGINT, SIGTERM, SIGQUIT] } else { vec![SIGINT, SIGTERM, SIGQUIT, SIGHUP] }
}

#[cfg(not(unix))]
pub(super) fn signals() -> Vec<i32> {
    vec![SIGINT, SIGTERM]
}

/// Each line of progress covers the one before, and fits the narrowest terminal.
const LINE: usize = 39;

/// Calls `ask`, with a probe if one is `wanted`.
pub(super) fn maybe_probe<T>(
    wanted: bool,
    common: &Common,
    ask: impl FnOnce(Option<&Probe>) -> Result<T, heads::Error>,
) -> Result<T, Failure> {
    if wanted { probe(common, |probe| ask(Some(probe))) } else { Ok(ask(None)?) }
}

/// Calls `ask` with a probe. After a signal, heads exits as soon as the probe has ended the
/// processes that it started.
pub(super) fn probe<T>(
    common: &Common,
    ask: impl FnOnce(&Probe) -> Result<T, heads::Error>,
) -> Result<T, Failure> {
    let cancel = Arc::new(AtomicBool::new(false));
    let is_over = Arc::new(AtomicBool::new(false));
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in signals() {
        flag::register_conditional_default(signal, is_over.clone())?;
        flag::register_usize(signal, caught.clone(), signal.try_into().map_err(io::Error::other)?)?;
        flag::register(signal, cancel.clone())?;
    }
    let answer = ask(&common.probe().cancel_on(cancel).on_progress(show_progress));
    is_over.store(true, Ordering::SeqCst);
    overwrite("");
    match caught.load(Ordering::SeqCst) {
        0 => Ok(answer?),
        // The status that a shell gives a command that was ended by this signal.
        signal => std::process::exit(128 + i32::try_from(signal).map_err(io::Error::other)?),
    }
}

fn show_progress(Progress { accounts, accounts_done, servers, servers_done, .. }: Progress) {
    overwrite(&format!(
        "Probing: {accounts_done}/{accounts} accounts, {servers_done}/{servers} servers"
    ));
}

#[expect(clippy::disallowed_methods, reason = "progress is only counts, and goes to stderr")]
fn stderr() -> io::Stderr {
    io::stderr()
}

fn overwrite(line: &str) {
    let mut stderr = stderr().lock();
    if stderr.is_terminal() {
        let _ = stderr.write_all(format!("\r{line:LINE$.LINE$}\r").as_bytes());
    }
}
