//! Finds out why a server exited, by starting it again on its own. Codex labels a server's stderr
//! only with the program's name, which many servers share, so the first run cannot tell whose
//! message is whose.
//!
//! The reruns happen in parallel with the first run, because one silent server makes that run last
//! until the deadline.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Sender};
use std::thread;

use claude_model::{Connection, Detail, Label, Probe, ProbedServer};

use super::check;
use crate::check::{Approval, KnownServer, Selection, WorkingFolder};
use crate::job::{self, Job};

/// Each app server takes about 130 MB.
const AT_ONCE: usize = 6;

/// The queue of servers to start again.
pub(super) struct Reruns<'a> {
    /// `None` in a probe, where the servers are those that Codex has listed.
    selection: Option<&'a Selection>,
    seen: BTreeSet<Label>,
    queue: Sender<Selection>,
}

impl Reruns<'_> {
    /// Queues each of `servers` that has exited without a known cause, once.
    pub(super) fn notice<'s>(&mut self, servers: impl Iterator<Item = &'s ProbedServer> + Clone) {
        for server in servers.clone().filter(|server| server.detail == Some(Detail::Closed)) {
            if !self.seen.insert(server.name.clone()) {
                continue;
            }
            let listed = || Selection {
                wanted: servers.clone().map(known).collect(),
                ..Selection::default()
            };
            let all = self.selection.cloned().unwrap_or_else(listed);
            let alone = Selection { is_by_name: true, ..all.only(|it| it.name == server.name) };
            let _ = self.queue.send(alone);
        }
    }
}

/// Calls `first_run`, and gives the servers in its answer the causes that their reruns show.
pub(super) fn with_reruns(
    job: &Job<'_>,
    folder: &WorkingFolder,
    selection: Option<&Selection>,
    first_run: impl FnOnce(&mut Reruns<'_>) -> Probe,
) -> Probe {
    let (program, environment) = (job.program.clone(), job.environment.clone());
    let job = &Job { program, environment, progress: &|_, _| {}, ..*job };
    let (queue, queued) = mpsc::channel();
    thread::scope(|scope| {
        let causes = scope.spawn(move || {
            let mut causes = BTreeMap::new();
            while let Ok(first) = queued.recv() {
                let batch = Vec::from_iter([first].into_iter().chain(queued.try_iter()));
                let found = job::side_by_side(&batch, AT_ONCE, |alone| rerun(job, folder, alone));
                causes.extend(found.into_iter().flatten());
            }
            causes
        });
        let mut reruns = Reruns { selection, seen: BTreeSet::new(), queue };
        let mut probe = first_run(&mut reruns);
        reruns.notice(probe.servers.iter());
        drop(reruns);
        let mut causes = job::join(causes);
        for server in probe.servers.iter_mut().filter(|it| it.detail == Some(Detail::Closed)) {
            server.detail = causes.remove(&server.name).or(server.detail.take());
        }
        probe
    })
}

fn rerun(job: &Job<'_>, folder: &WorkingFolder, alone: &Selection) -> Option<(Label, Detail)> {
    if job.is_overdue() || alone.wanted.is_empty() {
        return None;
    }
    let mut servers = check::run(job, folder, alone, None).servers.into_iter();
    let server = servers.find(|it| alone.wants(&it.name) && it.state == Connection::Failed)?;
    Some((server.name, server.detail.filter(|detail| matches!(detail, Detail::Diagnosed(_)))?))
}

fn known(server: &ProbedServer) -> KnownServer {
    KnownServer {
        name: server.name.clone(),
        plugin: server.plugin.clone(),
        is_in_project: false,
        approval: Approval::NotNeeded,
    }
}
