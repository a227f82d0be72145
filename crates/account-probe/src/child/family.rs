//! Ending a CLI with everything that it started.
//!
//! Signalling its process group is not enough: Codex gives each server a group of its own, and a
//! server may start a session of its own and be left without a parent. So the family is whatever
//! is in the CLI's session, whatever has inherited its mark, and whatever descends from those.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, getpgid, getsid};

use super::TICK;
use super::processes::{self, Identity, Process};

/// Both CLIs tidy up and end within 0.1 s of `SIGTERM`; a killed one leaves stale files.
const GRACE: Duration = Duration::from_millis(700);
/// How long to go on killing what is forked meanwhile. A process stuck in the kernel outlasts any.
const LAST_ROUNDS: Duration = Duration::from_millis(500);

/// `search_path` with the mark at its end: the CLI's empty folder, whose name is unique. Codex
/// passes few variables on to its servers, and `PATH` is one.
pub(super) fn marked(search_path: Option<&OsStr>, folder: &Path) -> OsString {
    let search_path = search_path.unwrap_or_default();
    let folders = std::env::split_paths(search_path).chain([folder.into()]);
    std::env::join_paths(folders).unwrap_or_else(|_| search_path.into())
}

pub(super) struct Family {
    leader: Pid,
    /// When the leader started. Nothing older can have the mark, so nothing older is looked into.
    since: Option<u64>,
    mark: PathBuf,
    members: BTreeSet<Identity>,
}

impl Family {
    /// The family of `leader`, which has just been started in `folder` in a session of its own.
    pub(super) fn new(leader: u32, folder: &Path) -> Self {
        let id = leader.cast_signed();
        let listed = processes::all().into_iter().find(|process| process.identity.id == id);
        let since = listed.map(|process| process.identity.started);
        Self { leader: Pid::from_raw(id), since, mark: folder.into(), members: BTreeSet::new() }
    }

    /// Asks all to end, then makes them. `leader_runs` also reaps the leader.
    pub(super) fn end(&mut self, mut leader_runs: impl FnMut() -> bool) {
        for (signal, patience) in [(Signal::SIGTERM, GRACE), (Signal::SIGKILL, LAST_ROUNDS)] {
            let (until, mut told) = (Instant::now() + patience, BTreeSet::new());
            // While the leader has not been reaped, its number can be no other group's.
            if leader_runs() {
                let _ = killpg(self.leader, signal);
            }
            while Instant::now() < until {
                if !leader_runs() && self.members.is_empty() {
                    return;
                }
                let untold = self.members.iter().filter(|member| told.insert(**member));
                for member in untold.map(|member| Pid::from_raw(member.id)) {
                    // A second `SIGTERM` tells many programs to skip their tidying up.
                    let group = getpgid(Some(member)).ok();
                    if group != Some(self.leader) || signal == Signal::SIGKILL || !leader_runs() {
                        let _ = kill(member, signal);
                    }
                }
                std::thread::sleep(TICK);
                self.look_again();
            }
        }
    }

    pub(super) fn look_again(&mut self) {
        let running = processes::all().into_iter().filter(|process| !process.has_ended);
        let (mut members, mut others): (Vec<_>, Vec<_>) = running.partition(|it| self.has(it));
        self.members.clear();
        while let Some(Process { identity, .. }) = members.pop() {
            self.members.insert(identity);
            members.extend(others.extract_if(.., |other| other.parent == identity.id));
        }
    }

    fn has(&self, Process { identity, .. }: &Process) -> bool {
        self.members.contains(identity)
            || getsid(Some(Pid::from_raw(identity.id))) == Ok(self.leader)
            || (self.since.is_some_and(|since| identity.started >= since)
                && processes::has_in_path(identity.id, &self.mark))
    }
}
