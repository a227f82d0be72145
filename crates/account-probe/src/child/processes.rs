//! The table of processes, as each system shows it.

pub(super) use system::{all, has_in_path};

/// A process id with its start time, since the system reuses ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity {
    pub(super) id: i32,
    pub(super) started: u64,
}

pub(super) struct Process {
    pub(super) identity: Identity,
    pub(super) parent: i32,
    /// Whether it is a zombie.
    pub(super) has_ended: bool,
}

#[cfg(target_os = "linux")]
mod system {
    pub(crate) use safe_fs::process_has_in_path_ambient as has_in_path;

    use super::{Identity, Process};

    pub(in crate::child) fn all() -> Vec<Process> {
        safe_fs::process_stats_ambient().iter().filter_map(|stat| process(stat)).collect()
    }

    fn process(stat: &str) -> Option<Process> {
        let (id, rest) = stat.split_once(' ')?;
        // The name before these fields is in brackets, and may itself hold any character.
        let (_, after_name) = rest.rsplit_once(')')?;
        let mut fields = after_name.split_whitespace();
        let (state, parent, started) = (fields.next()?, fields.next()?, fields.nth(17)?);
        Some(Process {
            identity: Identity { id: id.parse().ok()?, started: started.parse().ok()? },
            parent: parent.parse().ok()?,
            has_ended: matches!(state, "Z" | "X"),
        })
    }
}

#[cfg(target_os = "macos")]
mod system {
    use std::path::Path;

    use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

    use super::{Identity, Process};

    pub(in crate::child) fn all() -> Vec<Process> {
        let process = |process: &sysinfo::Process| {
            let id = process.pid().as_u32().try_into().ok().filter(|id| *id > 0)?;
            Some(Process {
                identity: Identity { id, started: process.start_time() },
                parent: process.parent()?.as_u32().try_into().ok()?,
                has_ended: process.status() == ProcessStatus::Zombie,
            })
        };
        let system = look(ProcessesToUpdate::All, ProcessRefreshKind::nothing());
        system.processes().values().filter_map(process).collect()
    }

    pub(in crate::child) fn has_in_path(id: i32, folder: &Path) -> bool {
        let wanted = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
        let system = look(ProcessesToUpdate::Some(&[Pid::from_u32(id.cast_unsigned())]), wanted);
        let mut variables = system.processes().values().flat_map(|process| process.environ());
        let path = variables.find_map(|variable| variable.to_str()?.strip_prefix("PATH="));
        path.is_some_and(|path| std::env::split_paths(path).any(|it| it == folder))
    }

    fn look(which: ProcessesToUpdate<'_>, wanted: ProcessRefreshKind) -> System {
        let mut system = System::new();
        system.refresh_processes_specifics(which, true, wanted);
        system
    }
}

/// Elsewhere only the CLI's own group is ended.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod system {
    pub(in crate::child) fn all() -> Vec<super::Process> {
        Vec::new()
    }

    pub(in crate::child) fn has_in_path(_: i32, _: &std::path::Path) -> bool {
        false
    }
}
