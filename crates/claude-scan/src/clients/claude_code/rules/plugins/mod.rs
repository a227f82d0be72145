//! Which plugins load, and the rows of what they bring. [plugin-*, install-*]

mod contents;
mod manifest;
mod marketplace;
mod options;

use claude_model::{
    Client, Code, Label, Quoted, Scope, State, Verdict, Winner, Within, command, say,
};
use foldhash::{HashMap, HashSet};

pub(super) use contents::server_name;
pub(super) use options::variables;

use super::policy;
use crate::clients::claude_code::facts::{Contents, Origin, PLUGIN_DIRS, Plugin};
use crate::clients::claude_code::settings::Settings;
use crate::decide::shadowing::{CanWin, first_wins};
use crate::decide::{self, Check, Row, Rows, verdicts};
use crate::format::Node;

/// A plugin in one folder.
struct Candidate<'a> {
    plugin: &'a Plugin,
    /// Whether the project enables, disables, installs or contains the plugin.
    is_of_project: bool,
    /// Whether the plugin is enabled and installed. If it is not, its contents are not listed.
    is_in_place: bool,
}

impl CanWin for Candidate<'_> {
    fn as_winner(&self) -> Winner {
        Winner::Plugin(Label::new(&self.plugin.id))
    }
}

/// The plugins' own rows, and their servers and skills in the order in which they load.
pub(super) fn decide(settings: &Settings<'_>, of_account: &[Plugin]) -> Rows {
    let mut candidates = candidates(settings, of_account);
    for row in &mut candidates {
        check_in_place(row, settings);
        row.item.is_in_place = row.may_load_if_approved();
        if let Some(contents) = &row.item.plugin.contents {
            row.apply(manifest::check(contents));
            if row.may_load_if_approved() {
                row.warnings.extend(manifest::warning(contents));
            }
        }
    }
    shadow(&mut candidates);
    require_dependencies(&mut candidates, settings);

    let mut rows = Rows::default();
    for mut row in candidates {
        let Candidate { plugin, is_of_project, is_in_place } = row.item;
        if let Some(contents) = &plugin.contents {
            let mut brought = contents::rows(settings, plugin, contents, &row.check());
            if !is_in_place {
                brought.unlist();
            }
            rows.append(brought);
        }
        let project = settings.project.filter(|_| is_of_project);
        let within = project.map(|project| Within::Project(project.location.clone()));
        let contents = plugin.contents.as_ref();
        row.plugin_folder = contents.map(|contents| contents.path.as_path().into());
        rows.plugins.push(row.with_item(decide::Plugin {
            provenance: settings.account.owner.at(Scope::Plugin, within),
            location: plugin.location.clone(),
            version: plugin.version.clone(),
            files: contents.map(|it| it.files.clone()).unwrap_or_default(),
            marketplace: match &plugin.origin {
                Origin::Marketplace(Some(listing)) => listing.source.clone(),
                _ => None,
            },
            catalogue_entry: contents.map(|it| it.catalogue_entry.clone()).unwrap_or_default(),
        }));
    }
    rows
}

/// The plugins in the order in which Claude Code loads them: those that a variable names, those
/// from marketplaces in the order of `enabledPlugins`, those in a skills folder, and the synced
/// ones.
fn candidates<'a>(settings: &Settings<'a>, of_account: &'a [Plugin]) -> Vec<Row<Candidate<'a>>> {
    let of_project = settings.project.map_or(&[][..], |project| &project.items.plugins);
    let from_marketplace = |plugin: &Plugin| matches!(plugin.origin, Origin::Marketplace(_));
    let read_again: HashSet<_> =
        of_project.iter().filter(|it| from_marketplace(it)).map(|it| &it.id).collect();
    let mentions = |id: &str, in_project: bool| {
        let layers = settings.all.iter().enumerate();
        layers.filter(|(_, layer)| !in_project || layer.is_in_project()).find_map(
            |(number, layer)| {
                Some((number, layer.loaded.valid()?.root.get("enabledPlugins")?.position_of(id)?))
            },
        )
    };

    let mut rows = Vec::new();
    let of_account = of_account.iter().filter(|plugin| !read_again.contains(&plugin.id));
    let all = of_account.map(|plugin| (plugin, false));
    for (plugin, is_held) in all.chain(of_project.iter().map(|it| (it, it.is_for_projects))) {
        // Outside any project, an install for some project is that project's row.
        if settings.project.is_none()
            && plugin.is_for_projects
            && mentions(&plugin.id, false).is_none()
        {
            continue;
        }
        let is_of_project = is_held || mentions(&plugin.id, true).is_some();
        let candidate = Candidate { plugin, is_of_project, is_in_place: false };
        rows.push(Row::new(candidate, plugin.id.clone()));
    }
    rows.sort_by_cached_key(|row| match row.item.plugin.origin {
        Origin::Variable => (0, None),
        Origin::Marketplace(_) => (1, mentions(&row.listed_as, false)),
        Origin::SkillsFolder => (2, None),
        Origin::Synced | Origin::Offered => (3, None),
    });
    rows
}

fn check_in_place(row: &mut Row<Candidate<'_>>, settings: &Settings<'_>) {
    let plugin = row.item.plugin;
    match &plugin.origin {
        Origin::Variable => row.apply(check_variable(settings)),
        Origin::Synced => {
            row.apply(check_switch(settings, &plugin.id, true));
            row.apply(Err(verdicts::of_online_account(Client::ClaudeCode)));
        }
        Origin::Offered => row.apply(Err(marketplace::only_offered(settings, plugin))),
        Origin::Marketplace(listing) => {
            row.apply(check_switch(settings, &plugin.id, false));
            let Some(listing) = listing else { return };
            if listing.is_named_by_project {
                row.apply(settings.check_trust());
            }
            if let Some(source) = &listing.source {
                row.apply(marketplace::check_policy(settings, source, plugin.marketplace()));
            }
            row.apply(marketplace::check_catalogue(settings, plugin, listing));
            row.apply(marketplace::check_install(settings, plugin, listing));
            if row.may_load() {
                row.warnings.extend(marketplace::outdated(settings, plugin, listing));
            }
        }
        Origin::SkillsFolder => {
            let source = Node::map_of(&[("source", plugin.marketplace())]);
            let declared = plugin.contents.as_ref().map(|contents| &contents.declared);
            let is_on_by_default =
                declared.and_then(|it| it.flag_of("defaultEnabled")) != Some(false);
            row.apply(policy::check_plugins_only(settings, "skills"));
            row.apply(marketplace::check_policy(settings, &source, plugin.marketplace()));
            row.apply(check_switch(settings, &plugin.id, is_on_by_default));
            if plugin.is_for_projects {
                row.apply(settings.check_trust());
            }
        }
    }
}

fn check_switch(settings: &Settings<'_>, id: &str, is_on_by_default: bool) -> Check {
    let switch = settings.plugin_switch(id)?;
    if switch.map_or(is_on_by_default, |(is_on, _)| is_on) {
        return Ok(());
    }
    let label = Label::new(id);
    let mut fix =
        say!("Run `{}`.", command!("{} plugin enable {}", settings.account.cli, Quoted(&label)));
    let reason = if let Some((_, layer)) = switch {
        if layer.scope() != Scope::User {
            fix = say!("Set {} to true under `enabledPlugins` in {}.", label, layer.location);
        }
        say!("The plugin {} is switched off in {}.", label, layer.location)
    } else {
        let mentions_it = |file: &Node| file.at(&["enabledPlugins", id]).is_some();
        if let Some(verdict) = settings.lost_with_file(State::Disabled, mentions_it) {
            return Err(verdict);
        }
        say!("No settings file that applies here switches the plugin {} on.", label)
    };
    Err(Verdict::new(State::Disabled, Code::PluginDisabled, reason).fix(fix))
}

/// Gives `unknown` if a settings file was not read, because that file may set the variable to other
/// folders.
fn check_variable(settings: &Settings<'_>) -> Check {
    settings.own_variable(PLUGIN_DIRS)?;
    Ok(())
}

/// Of two plugins with one name the first loads, unless both come from marketplaces.
fn shadow<'a>(rows: &mut [Row<Candidate<'a>>]) {
    let from_marketplace =
        |row: &Row<Candidate<'_>>| matches!(row.item.plugin.origin, Origin::Marketplace(_));
    first_wins(
        rows,
        |row| -> Option<&'a str> { row.may_load().then(|| row.item.plugin.name()) },
        |winner, other| {
            if from_marketplace(winner) && from_marketplace(other) {
                return None;
            }
            let reason =
                say!("Another plugin of this name, {}, wins.", Label::new(&winner.listed_as));
            let fix = match other.item.plugin.origin {
                Origin::Synced => say!("Nothing to do: {} loads.", Label::new(&winner.listed_as)),
                _ => say!(
                    "Rename or remove one of the two plugins, in {} or in {}.",
                    other.item.plugin.location,
                    winner.item.plugin.location
                ),
            };
            Some(Verdict::new(State::Shadowed, Code::SameName, reason).fix(fix))
        },
    );
}

/// A plugin loads only if those that it depends on do, and theirs in turn.
fn require_dependencies(rows: &mut [Row<Candidate<'_>>], settings: &Settings<'_>) {
    let needs: Vec<Vec<String>> = rows
        .iter()
        .map(|row| row.item.plugin.contents.as_deref().map(dependencies).unwrap_or_default())
        .collect();
    let mut changed = needs.iter().any(|needs| !needs.is_empty());
    while std::mem::take(&mut changed) {
        // Each plugin that may load, by its id and by its name alone.
        let mut loading = HashMap::default();
        for row in rows.iter().filter(|row| row.may_load()) {
            let plugin = row.item.plugin;
            loading.extend([(&*plugin.id, row.check()), (plugin.name(), row.check())]);
        }
        for (row, needs) in rows.iter_mut().zip(&needs).filter(|(row, _)| row.may_load()) {
            let (plugin, before) = (row.item.plugin, row.verdict().state);
            for needed in needs {
                let id = match plugin.origin {
                    Origin::Marketplace(_) if !needed.contains('@') => {
                        format!("{needed}@{}", plugin.marketplace())
                    }
                    _ => needed.clone(),
                };
                let found = loading.get(id.as_str()).cloned();
                row.apply(
                    found.unwrap_or_else(|| Err(missing_dependency(settings, plugin, needed))),
                );
            }
            changed |= row.verdict().state != before;
        }
    }
}

fn missing_dependency(settings: &Settings<'_>, plugin: &Plugin, needed: &str) -> Verdict {
    let (id, needed, cli) = (Label::new(&plugin.id), Label::new(needed), &settings.account.cli);
    let reason = say!("The plugin {} needs {}, which does not load.", id, needed);
    let fix =
        say!("Run `{}`, or enable it.", command!("{} plugin install {}", cli, Quoted(&needed)));
    Verdict::new(State::Invalid, Code::DependencyMissing, reason).fix(fix)
}

/// Each as `name` or `name@marketplace`.
pub(super) fn dependencies(contents: &Contents) -> Vec<String> {
    let mut needed = Vec::new();
    for item in contents.declared.items_of("dependencies") {
        let Some(name) = item.text().or(item.text_of("name")) else { continue };
        needed.push(match item.text_of("marketplace") {
            Some(marketplace) => format!("{name}@{marketplace}"),
            None => name.split("@^").next().unwrap_or(name).into(),
        });
    }
    needed
}
