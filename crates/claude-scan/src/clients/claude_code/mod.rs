//! Claude Code.
//!
//! [`Account::read`] and [`project::Project::read`] gather layers. The modules under `rules` are
//! pure functions over them, and [`Account::report`] runs those in the order that the client does.

mod misplaced;
mod plugins;
mod project;
mod rules;
mod servers;
mod settings;
mod skills;
mod state;

use std::path::{Path, PathBuf};

use claude_model::{Client, Code, Location, Scope, Sentence, State, Verdict, say};

use crate::AccountFolder;
use crate::entry::{self, Dialect};
use crate::files::{Files, Format, Loaded};
use crate::format::Node;
use crate::locations::Folder;
use crate::report::{Report, ServerRow, Whose};
use crate::workspace::{Claims, View};
use project::Project;
use settings::{Layer, Settings, Tier};

const JSON: Format = Format::json(Client::ClaudeCode);

const MANAGED: [&str; 3] =
    ["/etc/claude-code", "/Library/Application Support/ClaudeCode", "C:/Program Files/ClaudeCode"];

/// One account's files, and the administrator's: all that does not depend on the working folder.
pub(crate) struct Account {
    whose: Whose,
    cli: Sentence,
    folder: Option<Folder>,
    path: PathBuf,
    state: state::StateFile,
    user_settings: Option<Layer>,
    managed_settings: Vec<Layer>,
    /// `managed-mcp.json`, which has its effect even when it is broken.
    managed_servers: Option<Location>,
    servers: Vec<ServerRow>,
    skills: skills::AccountSkills,
    plugins: plugins::Store,
    /// Why Claude Code does not start at all.
    cannot_start: Option<Verdict>,
    claims: Claims,
}

/// The projects that an account lists.
pub(crate) fn projects(
    files: &Files<'_>,
    account: &AccountFolder,
    folder: Option<&Folder>,
) -> Vec<PathBuf> {
    state::StateFile::read(files, account, folder).projects().collect()
}

impl Account {
    pub(crate) fn read(files: &Files<'_>, account: &AccountFolder, folder: Option<Folder>) -> Self {
        let whose = Whose { client: Client::ClaudeCode, account: Some(account.account.clone()) };
        let managed = files.root(&files.machine.system_path(MANAGED));
        let state = state::StateFile::read(files, account, folder.as_ref());
        let user_settings = Layer::read(files, folder.as_ref(), "settings.json", Tier::User);
        let managed_settings = settings::read_managed(files, managed.as_ref());
        let managed_file = files.load_in(managed.as_ref(), "managed-mcp.json", JSON);

        let mut servers = rows(files, &managed_file, &whose, Scope::Managed);
        servers.extend(
            managed_settings.iter().flat_map(|layer| servers::managed_by_setting(layer, &whose)),
        );
        servers.extend(rows(files, &state.loaded, &whose, Scope::User));
        servers.extend(misplaced::in_account(
            files,
            &whose,
            folder.as_ref(),
            &state,
            &account.cli(),
        ));

        let broken_settings = managed_settings.iter().find(|layer| layer.is_broken());
        let cannot_start =
            state.stops_client.as_ref().or(broken_settings.map(|layer| &layer.location));
        Self {
            cannot_start: cannot_start.map(|file| {
                let reason = say!("Claude Code does not start while {} is broken.", file);
                let fix =
                    say!("Mend or restore that file. `heads doctor` says what is wrong with it.");
                Verdict::new(State::Blocked, Code::ClientCannotStart, reason).fix(fix)
            }),
            managed_servers: managed
                .as_ref()
                .filter(|_| managed_file.exists())
                .map(|it| files.locate(&it.join("managed-mcp.json"))),
            skills: skills::AccountSkills::read(files, &whose, folder.as_ref(), managed.as_ref()),
            plugins: plugins::Store::read(files, account, folder.as_ref()),
            claims: Claims::among(state.projects()),
            path: account.path.clone(),
            whose,
            cli: account.cli(),
            folder,
            state,
            user_settings,
            managed_settings,
            servers,
        }
    }

    pub(crate) fn knows(&self, project: &Path) -> bool {
        self.claims.knows(project)
    }

    pub(crate) fn is_own(&self) -> bool {
        self.whose.account.as_ref().is_some_and(|account| account.own)
    }

    pub(crate) fn report(&self, files: &Files<'_>, view: View<'_>, report: &mut Report<'_>) {
        let project = Project::read(files, self, view);
        let settings = Settings::of(self, project.as_ref());
        let plugins = plugins::resolve(files, self, &settings, view, project.as_ref());
        let context =
            Context { files, account: self, view, project: project.as_ref(), settings: &settings };

        for mut row in servers::decide(&context, &plugins) {
            row.settle(self.cannot_start.clone());
            report.server(row, &Dialect::COMMON);
        }
        for mut row in skills::decide(&context, &plugins) {
            row.settle(self.cannot_start.clone());
            let file = row.found.file.clone();
            report.skill(row, file.for_claude());
        }
        for mut plugin in plugins.iter().filter_map(|plugin| plugin.record.clone()) {
            plugin.verdict.settle(self.cannot_start.clone());
            report.plugin(plugin);
        }
        if view.wants_account_rows() {
            report.inventory.connectors +=
                self.state.root.items_of("claudeAiMcpEverConnected").len();
            let places = [self.state.location.clone(), files.locate(&self.path)];
            report.inventory.looked_in.extend(places);
        }
    }

    /// Reports the local servers of a listed project whose folder is gone, as they would load.
    pub(crate) fn report_gone(&self, files: &Files<'_>, path: &Path, report: &mut Report<'_>) {
        let settings = Settings::of(self, None);
        let context = Context {
            files,
            account: self,
            view: View::Nowhere,
            project: None,
            settings: &settings,
        };
        for key in self.state.keys_of(path) {
            for mut row in servers::decide_for_gone(&context, key) {
                row.settle(self.cannot_start.clone());
                report.server(row, &Dialect::COMMON);
            }
        }
    }
}

/// Everything that a rule may look at.
struct Context<'a> {
    files: &'a Files<'a>,
    account: &'a Account,
    view: View<'a>,
    project: Option<&'a Project<'a>>,
    settings: &'a Settings<'a>,
}

impl Context<'_> {
    /// The project's record in the state file.
    fn record(&self) -> Node {
        self.project.map(|project| project.record.clone()).unwrap_or_default()
    }
}

/// The servers under `mcpServers` in a file that belongs to no project.
fn rows(files: &Files<'_>, loaded: &Loaded, whose: &Whose, scope: Scope) -> Vec<ServerRow> {
    let Some((document, verdict)) = entry::usable(files, loaded) else { return Vec::new() };
    let definitions = entry::servers_at(files, document, &document.root, &["mcpServers"]);
    servers::checked(definitions, &whose.at(scope, None), verdict.as_ref())
}
