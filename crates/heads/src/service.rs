use std::fmt;
use std::path::Path;
use std::sync::Arc;

use account_probe::{Config, ConfigError, ConfigFile};
use claude_model::{Inventory, Label, Skipped, say};
use claude_scan::{AccountFolder, Machine, Registered, Request};

use crate::view::{Context, Doctor, Here, Listing, Overview, Summary, Why};
use crate::{Builder, CountsOnly, Error, ErrorKind, Owner, Query, builder};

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

    /// An overview: totals, who has which server, what needs attention, and what loads in the
    /// query's folder, by default the working one. That folder narrows nothing else.
    pub fn status(&self, owner: &Owner, query: &Query) -> Result<Overview, Error> {
        let setup = self.setup();
        let (machine, request) = (&setup.machine, setup.request(query)?);
        let folder = builder::existing(machine, query.folder.as_deref().unwrap_or(Path::new(".")))?;
        let (mut inventory, items) =
            claude_scan::status(machine, &setup.accounts, &request, &folder);
        inventory.skipped.extend(setup.config_faults());
        let mut checkups = setup.check_all(None)?;
        checkups.retain(|it| {
            request.client.is_none_or(|client| client == it.account.runner.client())
                && request.account.as_ref().is_none_or(|name| *name == it.account.name)
        });
        let here =
            Here { folder: machine.locate(&folder), is_named: query.folder.is_some(), items };
        Ok(Overview::new(owner, inventory, here, &checkups))
    }

    /// The servers, skills, plugins, hooks and subagents, each with its state.
    pub fn list(&self, owner: &Owner, query: &Query) -> Result<Listing, Error> {
        let setup = self.setup();
        let request = setup.request(&Query { kind: None, state: None, ..query.clone() })?;
        let listing = Listing::new(owner, setup.scan(claude_scan::list, &request));
        Ok(listing.only(query.kind, query.state))
    }

    /// Why the server, skill or plugin called `name` does or does not load in the query's folder,
    /// which by default is the working folder.
    pub fn why(&self, owner: &Owner, name: &str, query: &Query) -> Result<Why, Error> {
        let (setup, name) = (self.setup(), Label::new(name));
        let folder =
            builder::existing(&setup.machine, query.folder.as_deref().unwrap_or(Path::new(".")))?;
        let mut answer = claude_scan::why(
            &setup.machine,
            &setup.accounts,
            &setup.request(query)?,
            &folder,
            &name,
        );
        if !answer.active {
            answer.found.skipped.extend(setup.config_faults());
        }
        Ok(Why::new(owner, &name, answer))
    }

    /// What the skills, subagents and plugins that load in the query's folder put into the model's
    /// context. The default folder is the working one.
    pub fn context(&self, owner: &Owner, query: &Query) -> Result<Context, Error> {
        let setup = self.setup();
        let (machine, request) = (&setup.machine, setup.request(query)?);
        let folder = builder::existing(machine, query.folder.as_deref().unwrap_or(Path::new(".")))?;
        let mut inventory = claude_scan::context(machine, &setup.accounts, &request, &folder);
        inventory.skipped.extend(setup.config_faults());
        Ok(Context::new(owner, machine.locate(&folder).into(), &inventory))
    }

    /// Whether every file could be read.
    pub fn doctor(&self, owner: &Owner, query: &Query) -> Result<Doctor, Error> {
        let setup = self.setup();
        Ok(Doctor::new(owner, setup.scan(claude_scan::list, &setup.request(query)?)))
    }

    /// Counts. It takes an owner because a count for one account or folder confirms that name;
    /// [`CountsOnly::summary`] is for anyone.
    pub fn summary(&self, _: &Owner, query: &Query) -> Result<Summary, Error> {
        let setup = self.setup();
        Ok(Summary::new(&setup.list_with_secrets(&setup.request(query)?)))
    }

    /// The same computer for a caller who must not learn any name.
    pub fn counts_only(&self) -> CountsOnly {
        CountsOnly::new(self.clone())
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

type Scan = fn(&Machine, &[AccountFolder], &Request) -> Inventory;

impl Setup {
    /// A broken configuration costs a scan its registry, and is listed like any other file.
    pub(crate) fn scan(&self, scan: Scan, request: &Request) -> Inventory {
        let mut inventory = scan(&self.machine, &self.accounts, request);
        inventory.skipped.extend(self.config_faults());
        inventory
    }

    /// The listing with its findings, from one scan. A search for secrets in one folder covers
    /// other files than the listing there does, and so is a scan of its own.
    pub(crate) fn list_with_secrets(&self, request: &Request) -> Inventory {
        let searched = self.scan(claude_scan::secrets, request);
        if request.folder.is_none() {
            return searched;
        }
        let mut inventory = self.scan(claude_scan::list, request);
        inventory.findings = searched.findings;
        inventory.skipped.extend(searched.skipped);
        inventory.skipped.sort();
        inventory.skipped.dedup();
        inventory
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
        })
    }

    pub(crate) fn config_faults(&self) -> impl Iterator<Item = Skipped> {
        let faults =
            self.config.as_ref().map_or_else(std::slice::from_ref, |config| &config.faults);
        faults.iter().cloned().map(Skipped::from)
    }
}
