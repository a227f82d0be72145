//! Codex.

mod entry;
mod layers;
mod plugins;
mod servers;
mod skills;

use std::path::{Path, PathBuf};

use claude_model::{Client, Code, Quoted, Scope, Sentence, State, Verdict, say};

use crate::AccountFolder;
use crate::files::{Files, Format, Loaded};
use crate::locations::Folder;
use crate::report::{Report, SkillRow, Whose};
use crate::workspace::{Claims, View};
use layers::{Layer, Layers};

const TOML: Format = Format::toml(Client::Codex);
const SYSTEM: [&str; 3] = ["/etc/codex", "/etc/codex", "C:/ProgramData/OpenAI/Codex"];

/// One account's files, and the administrator's.
pub(crate) struct Account {
    whose: Whose,
    /// How a suggested command starts this account's Codex.
    cli: Sentence,
    folder: Option<Folder>,
    path: PathBuf,
    /// The system's and the person's configuration, which are weaker than a project's.
    below: Vec<Layer>,
    /// `managed_config.toml`, which is stronger.
    above: Option<Layer>,
    requirements: Loaded,
    skills: Vec<SkillRow>,
    plugins: plugins::Cache,
    /// Whether anything but a project shows that this account is in use.
    in_use: bool,
    /// Why Codex does not start, whatever its files say.
    cannot_start: Option<Verdict>,
    claims: Claims,
}

/// The projects that an account has a trust entry for.
pub(crate) fn projects(files: &Files<'_>, folder: Option<&Folder>) -> Vec<PathBuf> {
    let config = files.load_in(folder, "config.toml", TOML).root();
    config.fields_of("projects").map(|(key, _)| key.into()).collect()
}

impl Account {
    /// `asked_for` has an account without any files scanned all the same.
    pub(crate) fn read(
        files: &Files<'_>,
        account: &AccountFolder,
        folder: Option<Folder>,
        asked_for: bool,
    ) -> Self {
        let whose = Whose { client: Client::Codex, account: Some(account.account.clone()) };
        let system = files.root(&files.machine.system_path(SYSTEM));
        let layer = |folder: &Option<Folder>, name, scope| {
            Layer::read(files, folder.as_ref(), name, whose.at(scope, None))
        };
        let below = [
            layer(&system, "config.toml", Scope::Managed),
            layer(&folder, "config.toml", Scope::User),
        ];
        let in_use = asked_for || account.exists || system.is_some();
        Self {
            below: below
                .into_iter()
                .flatten()
                .chain(layers::profiles(
                    files,
                    folder.as_ref(),
                    &whose.at(Scope::User, None),
                    &account.cli(),
                ))
                .collect(),
            above: layer(&system, "managed_config.toml", Scope::Managed),
            requirements: files.load_in(system.as_ref(), "requirements.toml", TOML),
            skills: if in_use {
                skills::of_account(files, &whose, folder.as_ref(), system.as_ref())
            } else {
                Vec::new()
            },
            plugins: plugins::Cache::open(files, folder.as_ref()),
            path: account.path.clone(),
            claims: Claims::among(projects(files, folder.as_ref())),
            in_use,
            cannot_start: (account.needs_variable && !account.exists).then(|| {
                let reason = say!(
                    "Codex does not start while its folder, {}, does not exist.",
                    account.account.dir
                );
                let fix = say!("Run `mkdir -p {}`.", Quoted(&account.account.dir));
                Verdict::new(State::Blocked, Code::ClientCannotStart, reason).fix(fix)
            }),
            whose,
            cli: account.cli(),
            folder,
        }
    }

    pub(crate) fn knows(&self, project: &Path) -> bool {
        self.claims.knows(project)
    }

    pub(crate) fn is_own(&self) -> bool {
        self.whose.account.as_ref().is_some_and(|account| account.own)
    }

    pub(crate) fn report(&self, files: &Files<'_>, view: View<'_>, report: &mut Report<'_>) {
        if view.wants_account_rows() {
            report.inventory.looked_in.push(files.locate(&self.path));
        }
        let sites =
            view.workspace().map(|workspace| layers::sites(self, workspace)).unwrap_or_default();
        let has = |name| sites.iter().any(|site| site.has(name));
        let has_own_folder = sites
            .iter()
            .any(|site| !site.is_home && site.has(".codex") && site.folder.enter(".codex").is_ok());
        if !(self.in_use || has_own_folder)
            || !(view.wants_account_rows() || has(".codex") || has(".agents"))
        {
            return;
        }
        let layers = Layers::read(files, self, view, sites);
        let plugins = plugins::resolve(files, self, &layers, view);
        let (rows, refusal) = servers::decide(files.machine, self, &layers, &plugins, view);
        let refusal = self.cannot_start.clone().or(refusal);

        for layer in layers.all().filter(|layer| layer.is_wanted(view)) {
            layer
                .servers
                .iter()
                .chain(&layer.misplaced)
                .for_each(|it| report.exposures(it, &layer.provenance));
        }
        for mut row in rows {
            row.settle(refusal.clone());
            match row.scope() {
                Scope::Plugin => report.server(row, &entry::DIALECT),
                _ => report.merged_server(row, &entry::DIALECT),
            }
        }
        for mut row in skills::decide(files, self, view, sites, &plugins) {
            row.settle(refusal.clone());
            let file = row.found.file.clone();
            report.skill(row, file.for_codex());
        }
        for mut plugin in plugins.into_iter().filter_map(|plugin| plugin.record) {
            plugin.verdict.settle(refusal.clone());
            report.plugin(plugin);
        }
    }
}
