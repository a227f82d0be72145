//! The accounts of one machine: looking at them, probing them, and running a command as one.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant, SystemTime};

use claude_model::{
    Account, Checkup, Connection, Detail, Label, Probe, ProbeError, Runner, ServerSource, Supply,
};
use safe_fs::{Kind, Refusal, kind_ambient};

use crate::job::{self, Job};
use crate::{Check, Environment, Subject, claude, codex, environment};

/// How many CLIs run at once. Each takes about 120 MB, and starts all of its servers at once.
const AT_ONCE: usize = 6;
/// The cap on a timeout. A longer timeout is as good as none, and could overflow the deadline.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// An account, with what it takes to start its CLI.
#[derive(Clone, Debug)]
pub struct Target {
    /// The account.
    pub account: Account,
    /// Its folder, as an absolute path.
    pub folder: PathBuf,
    /// Whether the CLI is given the folder in a variable. The default account's CLI is not, because
    /// Claude Code would then look for `.claude.json`, and for the login in the keychain, in a
    /// different place.
    pub sets_folder: bool,
}

/// The options and callbacks of a probe.
#[derive(Clone, Copy)]
pub struct Probing<'a> {
    /// How long each account may take.
    pub timeout: Duration,
    /// Once this is set, every CLI is ended and the probe returns.
    pub cancel: &'a AtomicBool,
    /// Is called from the probing threads as servers settle.
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Returns the names of the servers in an account's files. They are used to tell the real rows
    /// of a CLI's listing from text that only looks like a row.
    pub listed: &'a (dyn Fn(&Account) -> Vec<Label> + Sync),
}

/// How far a probe has come, over all of its accounts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The accounts to probe.
    pub accounts: usize,
    /// Those that are done.
    pub accounts_done: usize,
    /// The servers heard of so far.
    pub servers: usize,
    /// Those whose state is known.
    pub servers_done: usize,
}

/// All accounts of one machine. Each has a folder of its own.
#[derive(Clone, Debug)]
pub struct Accounts {
    targets: Vec<Target>,
    home: PathBuf,
    environment: Environment,
}

impl Accounts {
    /// The CLIs are found on the `PATH` of `environment`, and are given `home` as theirs.
    pub fn new(targets: Vec<Target>, home: &Path, mut environment: Environment) -> Self {
        environment.set(if cfg!(windows) { "USERPROFILE" } else { "HOME" }, home);
        Self { targets, home: home.into(), environment }
    }

    /// The accounts, in the order given.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// What can be told of the `wanted` accounts without starting anything.
    pub fn look(&self, wanted: impl Fn(&Account) -> bool) -> Vec<Checkup> {
        let checkup = |target: &Target| Checkup {
            account: target.account.clone(),
            obstacles: self.obstacles(target).collect(),
            probe: None,
            lacks: None,
        };
        self.targets.iter().filter(|target| wanted(&target.account)).map(checkup).collect()
    }

    /// Probes the `wanted` accounts, and the machine's own logins to compare them with.
    pub fn probe(&self, wanted: impl Fn(&Account) -> bool, terms: Probing<'_>) -> Vec<Checkup> {
        let is_compared = |own: &Account| {
            let mut others = self.targets.iter().filter(|other| wanted(&other.account));
            others.any(|it| it.account.runner == own.runner && self.obstacles(it).next().is_none())
        };
        let needed = |it: &&Target| {
            wanted(&it.account)
                || (it.account.own && self.has_files(it) && is_compared(&it.account))
        };
        let targets: Vec<_> = self.targets.iter().filter(needed).collect();
        let probes = with_progress(&targets, terms, |target, progress| {
            let is_codex = target.account.runner == Runner::Codex;
            self.run(
                Some(target),
                terms,
                progress,
                if is_codex { codex::probe } else { claude::probe },
            )
        });
        let probed = || targets.iter().zip(&probes);
        let checkup = |(target, probe): (&&Target, &Probe)| {
            let Account { runner, own, .. } = target.account;
            let own_login = probed().find(|(it, _)| it.account.own && it.account.runner == runner);
            Checkup {
                account: target.account.clone(),
                obstacles: self.obstacles(target).collect(),
                probe: Some(probe.clone()),
                lacks: own_login
                    .filter(|_| !own)
                    .and_then(|(it, has)| Some((it.account.name.clone(), lacking(has, probe)?))),
            }
        };
        probed().filter(|(target, _)| wanted(&target.account)).map(checkup).collect()
    }

    /// `program` with the environment that a probe of `target` gets.
    ///
    /// A token account without its token is refused: it would run as the folder's login instead.
    pub fn command(&self, target: &Target, program: &OsStr) -> Result<Command, ProbeError> {
        if self.lacks_token(target) {
            return Err(ProbeError::MissingToken);
        }
        // Windows itself would find `claude.exe`, but not the `claude.cmd` that npm installs.
        let found = program.to_str().filter(|_| cfg!(windows)).and_then(|name| self.find(name));
        let environment = self.environment.of_account(target, &self.targets);
        Ok(environment.command(found.as_deref().map_or(program, Path::as_os_str)))
    }

    /// Runs each check, and gives what its CLI said, in the same order.
    pub fn check(&self, checks: &[Check], terms: Probing<'_>) -> Vec<Probe> {
        with_progress(checks, terms, |Check { subject, selection }, progress| match subject {
            Subject::Account { target, folder } => {
                self.run(Some(target), terms, progress, |job| match target.account.runner {
                    Runner::Codex => codex::check::in_folder(job, folder, selection),
                    _ => claude::check::in_folder(job, folder, selection),
                })
            }
            Subject::File(file) => {
                self.run(None, terms, progress, |job| claude::check::in_file(job, file, selection))
            }
        })
    }

    /// Prepares a job for the CLI of `target`, and passes it to `ask`. Without a target, the job is
    /// for Claude Code with a new, empty account folder, so that no account's settings or login
    /// affect the answer.
    fn run(
        &self,
        target: Option<&Target>,
        terms: Probing<'_>,
        progress: &(dyn Fn(usize, usize) + Sync),
        ask: impl FnOnce(&Job<'_>) -> Probe,
    ) -> Probe {
        let runner = target.map_or(Runner::Claude, |target| target.account.runner);
        let attempt = || {
            if let Some(obstacle) = target.and_then(|target| self.obstacles(target).next()) {
                return Err(obstacle);
            }
            let started = Instant::now();
            let mut job = Job {
                program: self.find(runner.as_str()).ok_or(ProbeError::NotInstalled)?,
                environment: match target {
                    Some(target) => self.environment.of_account(target, &self.targets),
                    None => self.environment.without_account(runner, &self.targets),
                },
                home: &self.home,
                started,
                deadline: started + terms.timeout.min(LONGEST_TIMEOUT),
                cancel: terms.cancel,
                progress,
                listed: &|| target.map(|it| (terms.listed)(&it.account)).unwrap_or_default(),
            };
            match runner {
                Runner::Codex => codex::prepare(&mut job.environment),
                _ => claude::prepare(&mut job.environment),
            }
            if target.is_some() {
                return Ok(ask(&job));
            }
            let account_folder = job.scratch_folder()?;
            job.environment.set(runner.folder_variable(), account_folder.path());
            Ok(ask(&job))
        };
        let mut probe =
            attempt().unwrap_or_else(|error| Probe { error: Some(error), ..Probe::default() });
        for server in &mut probe.servers {
            if let Some(Detail::MissingVariable(Some(name))) = &server.detail
                && environment::is_withheld(name.as_str(), runner, &self.targets)
            {
                server.detail = Some(Detail::WithheldVariable(name.clone()));
            }
            if let Some(Detail::Diagnosed(diagnosis)) = &mut server.detail {
                for mention in &mut diagnosis.mentions {
                    mention.supply = self.supply(mention.name.as_str(), runner);
                }
            }
        }
        probe.servers.sort_by(|left, right| left.name.cmp(&right.name));
        probe.checked_at = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        probe
    }

    fn supply(&self, variable: &str, runner: Runner) -> Supply {
        match self.environment.value(variable) {
            None => Supply::Unset,
            Some(_) if environment::is_withheld(variable, runner, &self.targets) => {
                Supply::Withheld
            }
            Some(_) => Supply::InShell,
        }
    }

    /// The problems that prevent an account from being probed. A missing folder is one, because
    /// Claude Code would create it.
    fn obstacles(&self, target: &Target) -> impl Iterator<Item = ProbeError> {
        let lacks_folder = !self.has_files(target);
        let is_obstructed = lacks_folder && target.folder.ancestors().any(is_in_the_way);
        let obstacles = [
            (is_obstructed, ProbeError::FolderObstructed),
            (lacks_folder && !is_obstructed, ProbeError::FolderMissing),
            (self.find(target.account.runner.as_str()).is_none(), ProbeError::NotInstalled),
            (self.lacks_token(target), ProbeError::MissingToken),
        ];
        obstacles.into_iter().filter_map(|(applies, obstacle)| applies.then_some(obstacle))
    }

    /// Whether the account has any files. Claude Code's default account keeps its servers in
    /// `~/.claude.json`, outside its folder, and may have only that file.
    fn has_files(&self, target: &Target) -> bool {
        let beside = || kind_ambient(&self.home, ".claude.json");
        !matches!(kind_ambient(&target.folder, "."), Err(Refusal::Absent | Refusal::BrokenLink))
            || (target.account.runner == Runner::Claude && !target.sets_folder && beside().is_ok())
    }

    fn lacks_token(&self, target: &Target) -> bool {
        let variable = target.account.token_variable.as_ref();
        variable.is_some_and(|name| self.environment.value(name.as_str()).is_none())
    }

    fn find(&self, program: &str) -> Option<PathBuf> {
        safe_fs::find_program_ambient(program, self.environment.value("PATH")?)
    }
}

/// Whether something exists at `path` that is neither a folder nor a link to a folder.
fn is_in_the_way(path: &Path) -> bool {
    let place = path.parent().zip(path.file_name().and_then(|name| name.to_str()));
    place
        .is_some_and(|(parent, name)| kind_ambient(parent, name).is_ok_and(|it| it != Kind::Folder))
        && kind_ambient(path, ".").is_err()
}

/// The servers that `has` lists and `probe` does not. `None` if there are none, or if either answer
/// is incomplete. Disabled servers are left out, and so are connectors, which belong to a login.
fn lacking(has: &Probe, probe: &Probe) -> Option<Vec<Label>> {
    let compared = has.servers.iter().filter(|server| {
        server.source != Some(ServerSource::Connector) && server.state != Connection::Disabled
    });
    let lacking = compared.filter(|it| probe.servers.iter().all(|other| other.name != it.name));
    let names: Vec<_> = lacking.map(|server| server.name.clone()).collect();
    (probe.error.is_none() && has.error.is_none() && !names.is_empty()).then_some(names)
}

/// Probes the items side by side, and adds up how far they have come.
fn with_progress<T: Sync>(
    items: &[T],
    terms: Probing<'_>,
    probe: impl Fn(&T, &(dyn Fn(usize, usize) + Sync)) -> Probe + Sync,
) -> Vec<Probe> {
    let items: Vec<_> = items.iter().map(|item| (item, ServerCounts::default())).collect();
    let accounts_done = AtomicUsize::new(0);
    let report = || {
        let mut progress = Progress { accounts: items.len(), ..Progress::default() };
        progress.accounts_done = accounts_done.load(Ordering::Relaxed);
        for (_, counts) in &items {
            progress.servers += counts.all.load(Ordering::Relaxed);
            progress.servers_done += counts.done.load(Ordering::Relaxed);
        }
        (terms.progress)(progress);
    };
    report();
    job::side_by_side(&items, AT_ONCE, |(item, counts)| {
        let answer = probe(item, &|done, all| {
            let old_all = counts.all.swap(all, Ordering::Relaxed);
            let old_done = counts.done.swap(done, Ordering::Relaxed);
            if (old_done, old_all) != (done, all) {
                report();
            }
        });
        accounts_done.fetch_add(1, Ordering::Relaxed);
        report();
        answer
    })
}

#[derive(Default)]
struct ServerCounts {
    all: AtomicUsize,
    done: AtomicUsize,
}
