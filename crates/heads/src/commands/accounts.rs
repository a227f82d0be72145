//! The calls about accounts: looking, probing, registering, and running a command as one.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use account_probe::{EditError, Probing, Target};
use claude_model::{Checkup, Client, Details, Item, Runner, say};
use claude_scan::{AccountFolder, Depth, Request};

use crate::problems::accounts::{describe, entry_of, is_own_server};
use crate::service::Setup;
use crate::view::{Account, Accounts, Skipped};
use crate::{Error, ErrorKind, Heads, Owner, Probe, builder, problems};

/// The same time that Claude Code and Codex themselves wait for a server.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

impl Heads {
    /// Every account, and what needs attention. With a probe, also which servers connect.
    pub fn accounts(&self, owner: &Owner, probe: Option<&Probe>) -> Result<Accounts, Error> {
        let setup = self.setup();
        let accounts = setup.views(owner, &setup.check_all(probe)?);
        Ok(Accounts::new(accounts, &Vec::from_iter(setup.config_faults())))
    }

    /// One account. A probe of it also probes the machine's own login, to compare them.
    ///
    /// A probe is refused while heads' configuration has a fault.
    pub fn account(
        &self,
        owner: &Owner,
        name: &str,
        probe: Option<&Probe>,
    ) -> Result<Account, Error> {
        let setup = self.setup();
        // A name may be unknown only because the registry could not be read.
        let found = setup.account(name).or_else(|error| setup.whole_registry().and(Err(error)))?;
        if probe.is_some() {
            // If an entry could not be read, a token account could be probed as a login.
            setup.whole_registry()?;
        }
        let checkups = setup.check(|it| it.account == found.account, probe)?;
        let account = setup.views(owner, &checkups).pop().ok_or_else(no_such_account)?;
        Ok(Account { skipped: Skipped::all(&Vec::from_iter(setup.config_faults())), ..account })
    }

    /// The name of the account that `runner` would use if it were started from this process.
    pub fn current_account(&self, _: &Owner, runner: Runner) -> Option<String> {
        let accounts = self.setup().accounts;
        let current = accounts.iter().find(|it| it.selected && it.account.runner == runner);
        current.map(|it| it.account.name.to_string())
    }

    /// Puts an account in the registry. Its folder need not exist, and is not touched.
    pub fn add_account(&self, owner: &Owner, account: &NewAccount) -> Result<Account, Error> {
        let NewAccount { name, runner, dir, token_variable } = account;
        let setup = self.setup();
        let dir = resolve_parent_steps(builder::absolute(&setup.machine.expand_home(dir)));
        let real = |path: &Path| claude_scan::existing_folder(path).unwrap_or_else(|| path.into());
        let is_taken =
            |it: &&AccountFolder| it.account.runner != *runner && real(&it.path) == real(&dir);
        if let Some(AccountFolder { account, .. }) = setup.accounts.iter().find(is_taken) {
            let taken = say!(
                "that folder is the account {}, whose runner is {}; a folder is one account",
                account.name,
                account.runner.as_str()
            );
            return Err(Error::new(ErrorKind::InvalidAccount, taken));
        }
        self.config_file()
            .add(name, *runner, &dir, token_variable.as_deref())
            .map_err(edit_error)?;
        self.account(owner, name, None)
    }

    /// Takes an account out of the registry, and gives it as it was. Its folder is not touched.
    pub fn remove_account(&self, owner: &Owner, name: &str) -> Result<Account, Error> {
        let account = self.account(owner, name, None)?;
        self.config_file().remove(name).map_err(edit_error)?;
        Ok(account)
    }

    /// `program`, set up to run as that account: with the environment that a probe gets.
    pub fn account_command(
        &self,
        _: &Owner,
        name: &str,
        program: impl AsRef<OsStr>,
    ) -> Result<AccountCommand, Error> {
        let setup = self.setup();
        // If an entry could not be read, a token account could be taken for a login of the same name.
        setup.whole_registry()?;
        let target = target(setup.account(name)?);
        let command = setup.prober().command(&target, program.as_ref());
        command
            .map(AccountCommand)
            .map_err(|error| Error::new(ErrorKind::MissingSecret, describe(&target.account, error)))
    }
}

/// An account to put in the registry.
#[derive(Clone)]
#[must_use]
pub struct NewAccount {
    name: String,
    runner: Runner,
    dir: PathBuf,
    token_variable: Option<String>,
}

impl NewAccount {
    /// A login account. A leading `~` in `dir` is the home.
    pub fn new(name: impl Into<String>, runner: Runner, dir: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), runner, dir: dir.into(), token_variable: None }
    }

    /// Makes it a token account. This is the variable's name, never the token.
    pub fn token_variable(self, name: impl Into<String>) -> Self {
        Self { token_variable: Some(name.into()), ..self }
    }
}

/// Leaves out the token variable. It has not been validated yet, and may be the token itself.
impl fmt::Debug for NewAccount {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("NewAccount").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A program with an account's environment, not yet started.
pub struct AccountCommand(Command);

impl AccountCommand {
    /// The command, to add arguments to and run. It holds the account's token and the rest of the
    /// environment, and its `Debug` prints them.
    pub fn expose_command(self) -> Command {
        self.0
    }
}

impl fmt::Debug for AccountCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("AccountCommand").finish_non_exhaustive()
    }
}

impl Setup {
    /// Checks every account, except the default account of a CLI that has never run on this
    /// machine.
    pub(crate) fn check_all(&self, probe: Option<&Probe>) -> Result<Vec<Checkup>, Error> {
        self.check_wanted(&Request::default(), probe)
    }

    /// Checks the accounts that a scan for `request` covers.
    pub(crate) fn check_wanted(
        &self,
        request: &Request,
        probe: Option<&Probe>,
    ) -> Result<Vec<Checkup>, Error> {
        let is_wanted = |it: &AccountFolder| match &request.account {
            Some(name) => *name == it.account.name,
            None => {
                (it.exists || it.configured || !it.account.own)
                    && request.client.is_none_or(|client| client == it.account.runner.client())
                    && (it.selected || request.folder.is_none())
            }
        };
        self.check(is_wanted, probe)
    }

    fn views(&self, owner: &Owner, checkups: &[Checkup]) -> Vec<Account> {
        let survey = self.survey(&Request::default(), None, Depth::Items);
        let problems = problems::list(&survey, checkups);
        checkups.iter().map(|it| Account::new(owner, it, &survey.inventory, &problems)).collect()
    }

    fn check(
        &self,
        wanted: impl Fn(&AccountFolder) -> bool,
        probe: Option<&Probe>,
    ) -> Result<Vec<Checkup>, Error> {
        let wanted =
            |account: &_| self.accounts.iter().any(|it| *it.account == *account && wanted(it));
        let Some(probe) = probe else { return Ok(self.prober().look(wanted)) };
        let request = Request { client: Some(Client::ClaudeCode), ..Request::default() };
        let (machine, accounts) = (&self.machine, &self.accounts);
        let listed = LazyLock::new(|| claude_scan::list(machine, accounts, &request).items);
        let terms = Probing {
            listed: &|account| {
                let own = listed.iter().filter(|it| is_own_server(it, account));
                own.map(|it| it.listed_as.clone()).collect()
            },
            timeout: self.timeout(probe),
            cancel: &probe.cancel,
            progress: &|progress| probe.report(progress),
        };
        let mut checkups = self.prober().probe(wanted, terms);
        if probe.is_cancelled() {
            return Err(cancelled());
        }
        for checkup in checkups.iter_mut().filter(|it| it.account.runner == Runner::Claude) {
            show_targets_as_written(checkup, &listed);
        }
        for Checkup { account, probe, .. } in &mut checkups {
            let Some(probe) = probe else { continue };
            let request = Request {
                client: Some(account.runner.client()),
                account: Some(account.name.clone()),
                ..Request::default()
            };
            let (home, servers) = (&machine.home, &mut probe.servers);
            claude_scan::compare_with_entries(machine, accounts, &request, home, servers);
        }
        Ok(checkups)
    }

    pub(crate) fn timeout(&self, probe: &Probe) -> Duration {
        let configured = self.config.as_ref().ok().and_then(|config| config.probe_timeout);
        probe.timeout.or(configured).unwrap_or(DEFAULT_TIMEOUT)
    }

    pub(crate) fn prober(&self) -> account_probe::Accounts {
        let machine = &self.machine;
        let kept = |name: &OsStr| machine.variables_move_folders || !moves_a_folder(name);
        let environment = machine.variables.iter().filter(|(name, _)| kept(name)).collect();
        let targets = self.accounts.iter().map(target).collect();
        account_probe::Accounts::new(targets, &machine.home, environment)
    }

    pub(crate) fn whole_registry(&self) -> Result<(), Error> {
        let fault = self.config.as_ref().map_or_else(Some, |config| config.faults.first());
        fault.map_or(Ok(()), |fault| Err(Error::new(ErrorKind::Configuration, fault.sentence())))
    }
}

/// Takes each server's program or host from its file. Claude Code reports them with variables
/// expanded, which may reveal a value from its settings, and for some servers not at all.
fn show_targets_as_written(Checkup { account, probe, .. }: &mut Checkup, listed: &[Item]) {
    for server in probe.iter_mut().flat_map(|probe| &mut probe.servers) {
        if let Some(Item { details: Details::Server(entry), .. }) =
            entry_of(listed, account, &server.name)
        {
            server.program = entry.shape.program.clone();
            server.origin = entry.shape.origin.clone();
        }
    }
}

/// With `--home`, these variables are withheld from a CLI: they would lead it to the usual home.
fn moves_a_folder(variable: &OsStr) -> bool {
    let name = if cfg!(windows) { variable.to_ascii_uppercase() } else { variable.into() };
    let name = name.to_string_lossy();
    Runner::ALL.iter().any(|runner| name == runner.folder_variable())
        || (name.starts_with("XDG_") && name.ends_with("_HOME"))
        || name.starts_with("CLAUDE_CODE_PLUGIN_") && name.contains("_DIR")
        || name == "CODEX_SQLITE_HOME"
}

/// Resolves each `..`, so that a registered `../work` does not depend on the folder in which it was
/// typed. The operating system resolves it, because `..` after a link leads to the target's parent.
fn resolve_parent_steps(dir: PathBuf) -> PathBuf {
    if let Some(start) = dir.ancestors().find(|start| start.ends_with(".."))
        && let Some(resolved) = claude_scan::existing_folder(start)
        && let Ok(rest) = dir.strip_prefix(start)
    {
        return resolved.join(rest);
    }
    dir
}

pub(crate) fn target(folder: &AccountFolder) -> Target {
    Target {
        account: (*folder.account).clone(),
        folder: folder.path.clone(),
        sets_folder: folder.needs_variable,
    }
}

pub(crate) fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, say!("the probe was cancelled"))
}

fn no_such_account() -> Error {
    Error::new(ErrorKind::NoSuchAccount, say!("there is no account of that name"))
}

fn edit_error(error: EditError) -> Error {
    match error {
        EditError::Config(_) | EditError::Unwritable(..) => {
            Error::new(ErrorKind::Configuration, error.sentence())
        }
        EditError::NotRegistered => Error::new(
            ErrorKind::NoSuchAccount,
            say!("that account is not in the registry: it is listed because its folder exists"),
        ),
        _ => Error::new(ErrorKind::InvalidAccount, error.sentence()),
    }
}
