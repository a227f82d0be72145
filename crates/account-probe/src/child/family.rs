//! Ending a CLI with everything that it started.
//!
//! Signalling its process group is not enough: Codex gives each server a group of its own, and a
//! server may start a session of its own. So the family is whatever is in the CLI's session,
//! whatever descends from that, and any orphan that still works in the probe's private folder.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, getpgid, getsid};

use super::TICK;

/// Both CLIs tidy up and end within 0.1 s of `SIGTERM`; a killed one leaves stale files.
const GRACE: Duration = Duration::from_millis(700);
/// How long to go on killing what is forked meanwhile. A process stuck in the kernel outlasts any.
const LAST_ROUNDS: Duration = Duration::from_millis(500);

pub(super) struct Family<'a> {
    leader: Option<Pid>,
    folder: &'a Path,
    members: BTreeSet<Identity>,
}

/// With its start time, so that a number that has been given to a new process is not taken for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    id: i32,
    started: u64,
}

/// A process that runs now.
struct Process {
    identity: Identity,
    parent: i32,
    has_terminal: bool,
    in_folder: bool,
}

impl<'a> Family<'a> {
    /// The family of `leader`, which was started in `folder` in a session of its own.
    pub(super) fn of(leader: u32, folder: &'a Path) -> Self {
        let leader = leader.try_into().ok().map(Pid::from_raw);
        let mut family = Self { leader, folder, members: BTreeSet::new() };
        family.look_again();
        family
    }

    /// Asks all to end, then makes them. `leader_runs` also reaps the leader.
    pub(super) fn end(mut self, mut leader_runs: impl FnMut() -> bool) {
        for (signal, patience) in [(Signal::SIGTERM, GRACE), (Signal::SIGKILL, LAST_ROUNDS)] {
            let (until, mut told) = (Instant::now() + patience, BTreeSet::new());
            // While the leader has not been reaped, its number can be no other group's.
            if let Some(leader) = self.leader.filter(|_| leader_runs()) {
                let _ = killpg(leader, signal);
            }
            while Instant::now() < until {
                if !leader_runs() && self.members.is_empty() {
                    return;
                }
                let untold = self.members.iter().filter(|member| told.insert(**member));
                for member in untold.map(|member| Pid::from_raw(member.id)) {
                    // A second `SIGTERM` tells many programs to skip their tidying up.
                    let group = getpgid(Some(member)).ok();
                    if group != self.leader || signal == Signal::SIGKILL || !leader_runs() {
                        let _ = kill(member, signal);
                    }
                }
                std::thread::sleep(TICK);
                self.look_again();
            }
        }
    }

    fn look_again(&mut self) {
        let (mut members, mut others): (Vec<_>, Vec<_>) =
            running(self.folder).into_iter().partition(|process| {
                let session = getsid(Some(Pid::from_raw(process.identity.id)));
                self.members.contains(&process.identity)
                    || self.leader.is_some_and(|leader| session == Ok(leader))
                    // With a terminal, it is a person who came to look.
                    || (process.in_folder && !process.has_terminal)
            });
        self.members.clear();
        while let Some(Process { identity, .. }) = members.pop() {
            self.members.insert(identity);
            members.extend(others.extract_if(.., |other| other.parent == identity.id));
        }
    }
}

#[cfg(target_os = "linux")]
fn running(folder: &Path) -> Vec<Process> {
    let process = |listed: safe_fs::ListedProcess| {
        // The name before these fields is in brackets, and may itself hold any character.
        let fields: Vec<_> = listed.stat.rsplit_once(')')?.1.split_whitespace().collect();
        let [state, parent, _, _, terminal, ..] = fields.as_slice() else { return None };
        (!matches!(*state, "Z" | "X")).then_some(Process {
            identity: Identity { id: listed.id, started: fields.get(19)?.parse().ok()? },
            parent: parent.parse().ok()?,
            has_terminal: *terminal != "0",
            in_folder: listed.folder.is_some_and(|own| own.starts_with(folder)),
        })
    };
    safe_fs::list_processes_ambient().into_iter().filter_map(process).collect()
}

#[cfg(target_os = "macos")]
fn running(folder: &Path) -> Vec<Process> {
    use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

    let mut system = System::new();
    let wanted = ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let process = |process: &sysinfo::Process| {
        let id = process.pid().as_u32().try_into().ok()?;
        let parent = process.parent()?.as_u32().try_into().ok()?;
        (process.status() != ProcessStatus::Zombie).then(|| Process {
            identity: Identity { id, started: process.start_time() },
            parent,
            // The terminal is not reported, but only an orphan has `launchd` for a parent.
            has_terminal: parent != 1,
            in_folder: process.cwd().is_some_and(|own| own.starts_with(folder)),
        })
    };
    system.processes().values().filter_map(process).collect()
}

/// Elsewhere only the CLI's own group is ended.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn running(_: &Path) -> Vec<Process> {
    Vec::new()
}
