//! Claude Code's plugins: which are on, where each one is, and whether it then loads.

mod components;
mod contents;
mod loose;
mod manifest;
mod marketplace;
mod options;
mod store;

use std::rc::Rc;

use claude_model::{Code, Label, Plugin, Quoted, Scope, State, Verdict, Within, say};
use foldhash::HashSet;
use indexmap::IndexSet;

use super::Account;
use super::project::Project;
use super::settings::{Settings, strongest};
use crate::files::Files;
use crate::report::{ServerRow, SkillRow};
use crate::workspace::View;
use contents::Contents;

pub(super) use store::Store;

/// A plugin as it stands in one folder.
struct Candidate {
    /// `name@marketplace`.
    id: Rc<str>,
    verdict: Verdict,
    version: Option<Label>,
    /// Not read for a plugin that is off, except by a thorough scan.
    contents: Option<Rc<Contents>>,
    /// Whether it is the project at hand that mentions, installs or holds it.
    of_project: bool,
    /// Whether it is among the project's own files, so that its servers need approval.
    in_project: bool,
}

impl Candidate {
    fn settle(&mut self, verdict: Option<Verdict>) {
        self.verdict.settle(verdict);
    }

    fn name(&self) -> &str {
        self.id.split('@').next().unwrap_or_default()
    }
}

/// A plugin's own row, and what it brings.
pub(super) struct Resolved {
    pub(super) record: Option<Plugin>,
    pub(super) servers: Vec<ServerRow>,
    pub(super) skills: Vec<SkillRow>,
}

/// The plugins in the order in which they load.
pub(super) fn resolve(
    files: &Files<'_>,
    account: &Account,
    settings: &Settings<'_>,
    view: View<'_>,
    project: Option<&Project<'_>>,
) -> Vec<Resolved> {
    let store = &account.plugins;
    let mentioned = |in_project: bool| {
        let layers = settings.all().filter(move |layer| !in_project || layer.is_in_project());
        layers.flat_map(|layer| layer.root.fields_of("enabledPlugins")).map(|(id, _)| id)
    };
    let of_project: IndexSet<&str> = mentioned(true).chain(store.installed_for(project)).collect();
    let in_project =
        project.map(|project| loose::in_project(files, settings, project)).unwrap_or_default();
    if !view.wants_account_rows() && of_project.is_empty() && in_project.is_empty() {
        return Vec::new();
    }

    let mut candidates = loose::named_by_variable(files);
    let is_elsewhere = matches!(view, View::In(_));
    let ids: IndexSet<&str> = mentioned(false)
        .chain(store.installed(is_elsewhere))
        .chain(of_project.iter().copied())
        .collect();
    let from_marketplaces = ids.into_iter().filter(|id| !loose::owns(id));
    candidates.extend(
        from_marketplaces.map(|id| marketplace::candidate(files, store, settings, project, id)),
    );
    candidates.extend(loose::in_account(files, settings, account.folder.as_ref()));
    candidates.extend(in_project);
    for candidate in &mut candidates {
        candidate.of_project |= of_project.contains(&*candidate.id);
        candidate.settle(candidate.contents.as_ref().and_then(|contents| contents.fault.clone()));
    }
    loose::shadow(&mut candidates);
    require_dependencies(&mut candidates, settings);
    candidates
        .iter()
        .map(|candidate| rows(files, account, settings, view, project, candidate))
        .collect()
}

/// The verdict of `enabledPlugins`, where only `true` is on. `default` holds if no file says.
fn switch(settings: &Settings<'_>, id: &str, default: bool) -> Option<Verdict> {
    let label = Label::new(id);
    let enable = || say!("Run `{} plugin enable {}`.", settings.cli, Quoted(&label));
    match (strongest(settings.all(), &["enabledPlugins", id]), settings.unread) {
        (Some((value, _)), _) if value.flag() == Some(true) => None,
        (Some((_, layer)), _) => {
            let reason = say!("The plugin {} is switched off in {}.", label, layer.location);
            let fix = match layer.tier {
                super::Tier::User => enable(),
                _ => say!("Set it to true under `enabledPlugins` in that file."),
            };
            Some(Verdict::new(State::Disabled, Code::PluginDisabled, reason).fix(fix))
        }
        (None, _) if default => None,
        (None, Some(file)) => {
            let reason =
                say!("The plugin {} may be switched on in {}, which was not read.", label, file);
            Some(
                Verdict::new(State::Unknown, Code::FileUnread, reason)
                    .fix(say!("`heads doctor` says why.")),
            )
        }
        (None, None) => {
            let spoiled = settings
                .spoiled(State::Disabled, |root| root.at(&["enabledPlugins", id]).is_some());
            let reason =
                say!("No settings file that applies here switches the plugin {} on.", label);
            spoiled
                .or(Some(Verdict::new(State::Disabled, Code::PluginDisabled, reason).fix(enable())))
        }
    }
}

/// A plugin loads only if those that it depends on do, and theirs in turn.
fn require_dependencies(candidates: &mut [Candidate], settings: &Settings<'_>) {
    let mut changed =
        candidates.iter().flat_map(|it| &it.contents).any(|it| !it.dependencies.is_empty());
    while std::mem::take(&mut changed) {
        let loading: HashSet<_> =
            candidates.iter().filter(|it| it.verdict.is_active()).map(|it| it.id.clone()).collect();
        for candidate in candidates.iter_mut().filter(|it| it.verdict.is_active()) {
            let marketplace = candidate.id.split_once('@').map_or("", |it| it.1);
            let is_met = |needed: &&String| match needed.contains('@') {
                true => loading.contains(needed.as_str()),
                false if loose::owns(&candidate.id) => {
                    loading.iter().any(|id| id.split('@').next() == Some(needed))
                }
                false => loading.contains(format!("{needed}@{marketplace}").as_str()),
            };
            if let Some(missing) =
                candidate.contents.iter().flat_map(|it| &it.dependencies).find(|it| !is_met(it))
            {
                let (id, missing) = (Label::new(&candidate.id), Label::new(missing));
                let reason = say!("The plugin {} needs {}, which does not load.", id, missing);
                let fix = say!(
                    "Run `{} plugin install {}`, or enable it.",
                    settings.cli,
                    Quoted(&missing)
                );
                candidate.verdict =
                    Verdict::new(State::Invalid, Code::DependencyMissing, reason).fix(fix);
                changed = true;
            }
        }
    }
}

fn rows(
    files: &Files<'_>,
    account: &Account,
    settings: &Settings<'_>,
    view: View<'_>,
    project: Option<&Project<'_>>,
    candidate: &Candidate,
) -> Resolved {
    let id = Label::new(&candidate.id);
    let within = project.filter(|_| candidate.of_project).map(|it| it.workspace.here.within(files));
    let wanted = view.wants_account_rows() || candidate.of_project;
    let version =
        candidate.version.clone().or_else(|| candidate.contents.as_ref()?.version.clone());
    let provenance = account.whose.at(Scope::Plugin, within);
    let record = wanted.then(|| Plugin {
        id: id.clone(),
        version,
        provenance,
        verdict: candidate.verdict.clone(),
    });
    let Some(contents) = &candidate.contents else {
        return Resolved { record, servers: Vec::new(), skills: Vec::new() };
    };

    // Many projects may switch one install on; a listing of everything shows its contents once.
    let is_active = candidate.verdict.is_active();
    let wanted =
        matches!(view, View::In(_)) || (wanted && account.plugins.first_sight(contents, is_active));
    let provenance = account.whose.at(Scope::Plugin, Some(Within::Plugin(id)));
    let verdict = (!is_active).then(|| candidate.verdict.clone());
    let options = options::Options::new(settings, &candidate.id, contents);
    let servers = contents.servers.iter().map(|server| {
        let mut row = ServerRow::new(server.definition.clone(), provenance.clone());
        row.listed_as = format!("plugin:{}:{}", contents.prefix, server.definition.name).into();
        (row.wanted, row.needs_approval, row.variables) =
            (wanted, candidate.in_project, options.variables());
        row.settle(verdict.clone());
        row.settle(server.verdict.clone());
        row.settle(options.missing(server));
        row
    });
    let skills = contents.skills.iter().filter(|_| wanted).map(|found| {
        let mut row = SkillRow {
            prefix: Some(contents.prefix.clone()),
            ..SkillRow::new(found, provenance.clone())
        };
        row.settle(verdict.clone());
        row
    });
    Resolved { record, servers: servers.collect(), skills: skills.collect() }
}
