//! Ending a CLI with everything that it started.
//!
//! Signalling its process group is not enough: Codex gives each server a group of its own, and a
//! server may start a session of its own and be left without a parent. So the tree is whatever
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
/// How long to keep killing newly forked processes. One that is stuck in the kernel is given up on.
const KILL_TIME: Duration = Duration::from_millis(500);

/// `search_path` with the mark at its end: the CLI's empty folder, whose name is unique. Codex
/// passes few variables on to its servers, and `PATH` is one.
pub(super) fn marked_path(search_path: Option<&OsStr>, folder: &Path) -> OsString {
    let search_path = search_path.unwrap_or_default();
    let folders = std::env::split_paths(search_path).chain([folder.into()]);
    std::env::join_paths(folders).unwrap_or_else(|_| search_path.into())
}

pub(super) struct ProcessTree {
    leader: Pid,
    /// When the leader started. No older process can have the mark, so their variables are not read.
    leader_started: Option<u64>,
    mark: PathBuf,
    members: BTreeSet<Identity>,
}

impl ProcessTree {
    /// The tree of `leader`, which has just been started in `folder` in a session of its own.
    pub(super) fn new(leader: u32, folder: &Path) -> Self {
        let id = leader.cast_signed();
        let listed = processes::all().into_iter().find(|process| process.identity.id == id);
        let leader_started = listed.map(|process| process.identity.started);
        Self {
            leader: Pid::from_raw(id),
            leader_started,
            mark: folder.into(),
            members: BTreeSet::new(),
        }
    }

    /// Sends `SIGTERM`, and later `SIGKILL`. `leader_runs` also reaps the leader.
    pub(super) fn end(&mut self, mut leader_runs: impl FnMut() -> bool) {
        for (signal, time) in [(Signal::SIGTERM, GRACE), (Signal::SIGKILL, KILL_TIME)] {
            let until = Instant::now() + time;
            let mut signalled = BTreeSet::new();
            // While the leader has not been reaped, no other group can have its number.
            let signalled_group = leader_runs();
            if signalled_group {
                let _ = killpg(self.leader, signal);
            }
            // At least one round, however long this thread was kept waiting.
            loop {
                if !leader_runs() && self.members.is_empty() {
                    return;
                }
                for member in &self.members {
                    let id = Pid::from_raw(member.id);
                    // A second `SIGTERM` tells many programs to skip their tidying up.
                    let has_had_it = signal == Signal::SIGTERM
                        && signalled_group
                        && getpgid(Some(id)) == Ok(self.leader);
                    if signalled.insert(*member) && !has_had_it {
                        let _ = kill(id, signal);
                    }
                }
                std::thread::sleep(TICK);
                self.refresh();
                if Instant::now() >= until {
                    break;
                }
            }
        }
    }

    pub(super) fn refresh(&mut self) {
        let running = processes::all().into_iter().filter(|process| !process.has_ended);
        let (mut members, mut others): (Vec<_>, Vec<_>) = running.partition(|it| self.contains(it));
        self.members.clear();
        while let Some(Process { identity, .. }) = members.pop() {
            self.members.insert(identity);
            members.extend(others.extract_if(.., |other| other.parent == identity.id));
        }
    }

    fn contains(&self, Process { identity, .. }: &Process) -> bool {
        self.members.contains(identity)
            || getsid(Some(Pid::from_raw(identity.id))) == Ok(self.leader)
            || (self
                .leader_started
                .is_some_and(|leader_started| identity.started >= leader_started)
                && processes::has_in_path(identity.id, &self.mark))
    }
}
