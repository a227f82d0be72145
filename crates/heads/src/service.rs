use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use account_probe::{Config, ConfigError, ConfigFile};
use claude_model::{Inventory, Skipped, say};
use claude_scan::{AccountFolder, Depth, Machine, Registered, Request, Survey};

use crate::{Builder, CountsOnly, Error, ErrorKind, Query, builder};

/// One computer's clients. Each call reads the files afresh; nothing is cached.
#[derive(Clone)]
pub struct Heads {
    machine: Arc<Machine>,
}

impl Heads {
    /// Starts from this process's home and environment.
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(crate) fn new(machine: Machine) -> Self {
        Self { machine: Arc::new(machine) }
    }

    /// The same computer for a caller who must not learn any name.
    pub fn counts_only(&self) -> CountsOnly {
        CountsOnly::new(self.clone())
    }

    pub(crate) fn machine(&self) -> &Machine {
        &self.machine
    }

    pub(crate) fn config_file(&self) -> ConfigFile {
        let path = self.machine.configuration_folder().join("config.toml");
        ConfigFile::new(&path, &self.machine.home).allow_links_into(&self.machine.allow_links_into)
    }

    pub(crate) fn setup(&self) -> Setup {
        let config = self.config_file().load();
        let mut machine = Machine::clone(&self.machine);
        machine.allow_links_into.extend(config.iter().flat_map(|it| it.allow_links_into.clone()));
        let registry = config.iter().flat_map(|config| &config.accounts).map(|it| Registered {
            name: it.name.clone(),
            runner: it.runner,
            dir: it.dir.clone(),
            token_variable: it.token_variable.clone(),
        });
        let accounts = claude_scan::accounts(&machine, &registry.collect::<Vec<_>>());
        Setup { machine, config, accounts }
    }
}

/// The environment may hold secrets, and is left out.
impl fmt::Debug for Heads {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Heads").finish_non_exhaustive()
    }
}

/// The machine with heads' own configuration applied, for the length of one call.
pub(crate) struct Setup {
    pub(crate) machine: Machine,
    pub(crate) config: Result<Config, ConfigError>,
    pub(crate) accounts: Vec<AccountFolder>,
}

impl Setup {
    /// A broken configuration costs a scan its registry, and is listed like any other file.
    pub(crate) fn with_config_faults(&self, mut inventory: Inventory) -> Inventory {
        inventory.skipped.extend(self.config_faults());
        inventory
    }

    pub(crate) fn list(&self, request: &Request) -> Inventory {
        self.with_config_faults(claude_scan::list(&self.machine, &self.accounts, request))
    }

    /// What the list of problems is made from.
    pub(crate) fn survey(
        &self,
        request: &Request,
        working_folder: Option<&Path>,
        depth: Depth,
    ) -> Survey {
        let survey =
            claude_scan::survey(&self.machine, &self.accounts, request, working_folder, depth);
        Survey { inventory: self.with_config_faults(survey.inventory), ..survey }
    }

    /// The query's folder, or else the home, the recorded projects and the working folder.
    pub(crate) fn survey_for(&self, query: &Query, depth: Depth) -> Result<Survey, Error> {
        // A shell can be in a folder that has been removed.
        let working_folder = self.folder_of(&Query::new()).ok();
        Ok(self.survey(&self.request(query)?, working_folder.as_deref(), depth))
    }

    /// The query's folder, which by default is the working folder.
    pub(crate) fn folder_of(&self, query: &Query) -> Result<PathBuf, Error> {
        builder::existing(&self.machine, query.folder.as_deref().unwrap_or(Path::new(".")))
    }

    pub(crate) fn account(&self, name: &str) -> Result<&AccountFolder, Error> {
        self.accounts.iter().find(|it| it.account.name.as_str() == name).ok_or_else(|| {
            let names: Vec<_> = self.accounts.iter().map(|it| &it.account.name).collect();
            Error::new(
                ErrorKind::NoSuchAccount,
                say!("there is no account of that name; the accounts are {}", names),
            )
        })
    }

    pub(crate) fn request(&self, query: &Query) -> Result<Request, Error> {
        if query.kind.is_some() || query.state.is_some() {
            let message = say!("only `list` takes a kind or a state");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let account = query.account.as_deref().map(|name| self.account(name)).transpose()?;
        let runner = account.map(|it| it.account.runner.client());
        if let Some((asked, own)) = query.client.zip(runner).filter(|(asked, own)| asked != own) {
            return Err(Error::new(
                ErrorKind::NoSuchAccount,
                say!("that account is one of {}, not of {}", own.title(), asked.title()),
            ));
        }
        let folder = query
            .folder
            .as_deref()
            .map(|folder| builder::existing(&self.machine, folder))
            .transpose()?;
        Ok(Request {
            client: query.client,
            account: account.map(|it| it.account.name.clone()),
            folder,
            is_outside_projects: query.is_outside_projects,
            unrecorded_project: None,
        })
    }

    pub(crate) fn config_faults(&self) -> impl Iterator<Item = Skipped> {
        let faults =
            self.config.as_ref().map_or_else(std::slice::from_ref, |config| &config.faults);
        faults.iter().cloned().map(Skipped::from)
    }
}
