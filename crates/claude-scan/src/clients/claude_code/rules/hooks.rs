//! Hooks, and the other settings that run a command. Hooks add up: none replaces another. [hook-*]

use claude_model::{Code, HookType, Label, Scope, State, Verdict, Within, say};

use super::variables::Variables;
use super::{agents, firing, policy, url_pattern};
use crate::clients::claude_code::hook_entry::{self, DISPLAY_COMMANDS};
use crate::clients::claude_code::settings::Settings;
use crate::decide::recorded::claude_events;
use crate::decide::verdicts::{blocked, switched_off};
use crate::decide::{Check, Row, Rows, glob, schema};
use crate::facts::{Document, Hook, HookForm};
use crate::machine::Machine;

/// `rows` has the plugins' hooks, and the skills and subagents, whose frontmatter may hold more.
pub(super) fn decide(
    settings: &Settings<'_>,
    of_account: &[Hook],
    safe_mode: &Check,
    rows: &mut Rows,
    machine: &Machine,
) {
    for row in &mut rows.hooks {
        apply_rules(row, settings);
    }
    let of_project = settings.project.map_or(&[][..], |project| &project.items.hooks);
    for hook in of_account.iter().chain(of_project) {
        let mut row = Row::hook(hook);
        row.apply(check_is_read(hook));
        apply_rules(&mut row, settings);
        if scope(hook) != Scope::Managed && is_switched_like_a_hook(hook) {
            row.apply(safe_mode.clone());
        }
        if matches!(scope(hook), Scope::Project | Scope::Local) {
            row.apply(settings.check_trust());
        }
        rows.hooks.push(row);
    }

    for agent in &rows.agents {
        let document = Document::new(agent.item.file.clone(), agent.item.node.clone());
        for hook in document.hooks(agent.item.node.get("hooks"), &agent.item.provenance) {
            let mut row = Row::hook(&hook);
            row.is_listed &= agent.is_listed;
            row.plugin_folder = agent.plugin_folder.clone();
            apply_rules(&mut row, settings);
            row.apply(agents::check_frontmatter_counts(settings, agent, "hooks"));
            row.apply(agents::check_is_running(settings, agent));
            rows.hooks.push(row);
        }
    }
    for skill in &rows.skills {
        let Some(events) = skill.item.frontmatter.get("hooks") else { continue };
        let found = &skill.item.found;
        for hook in found.frontmatter_document().hooks(Some(events), &found.provenance) {
            let mut row = Row::hook(&hook);
            row.is_listed &= skill.is_listed;
            row.plugin_folder = skill.plugin_folder.clone();
            apply_rules(&mut row, settings);
            row.apply(skill.check());
            let name = Label::new(&skill.listed_as);
            let reason = say!("It belongs to the skill {}, and runs once that is used.", name);
            let fix = say!(
                "To have it from the start, move it from {} to `hooks` in {}/settings.json.",
                hook.entry.file.location,
                settings.account.folder.account.dir
            );
            row.apply(Err(Verdict::new(State::OnDemand, Code::InSkill, reason).fix(fix)));
            rows.hooks.push(row);
        }
    }

    let variables = Variables::new(machine, settings).in_settings();
    for row in rows.hooks.iter_mut().filter(|row| row.may_ever_load()) {
        row.item.settings_env = variables.clone();
        row.warnings.extend(firing::warning(&row.item));
    }
}

/// Fails for a hook in a separate hooks file beside the settings. Claude Code reads such a file
/// only in a plugin.
fn check_is_read(hook: &Hook) -> Check {
    let file = &hook.entry.file.location;
    if !file.as_str().ends_with(hook_entry::STRAY_FILE) || scope(hook) == Scope::Managed {
        return Ok(());
    }
    let reason = say!("Claude Code does not read {}.", file);
    let fix = say!("Move the hooks from {} to `hooks` in the settings.json beside it.", file);
    Err(Verdict::new(State::Ignored, Code::FileNotRead, reason).fix(fix))
}

fn apply_rules(row: &mut Row<Hook>, settings: &Settings<'_>) {
    let hook = row.item.clone();
    row.apply(hook.check_event(claude_events().map(|(event, _)| event)));
    row.apply(schema::check_entry(&hook.entry, |_| hook_entry::validate(hook.written())));
    if hook.form == HookForm::Setting {
        row.apply(hook.check_is_strongest(&settings.all));
    }
    if is_switched_like_a_hook(&hook) {
        row.apply(check_policy(settings, &hook));
        row.apply(check_switch(settings, &hook));
    }
    if hook.kind() == HookType::Http {
        row.apply(check_address(settings, &hook));
    }
}

/// Checks an HTTP hook's URL against `allowedHttpHookUrls`. The lists in all settings files are
/// combined, and an empty list allows no URL.
fn check_address(settings: &Settings<'_>, hook: &Hook) -> Check {
    const ALLOWED: &[&str] = &[hook_entry::ALLOWED_URLS];
    let url = hook.entry.node.text_of("url").unwrap_or_default();
    let (patterns, unread) = settings.all.joined(ALLOWED);
    let mut patterns = patterns.into_iter().filter_map(|(pattern, _)| pattern.text());
    if patterns.any(|pattern| url_pattern::matches(pattern, url) || glob(pattern, url)) {
        return Ok(());
    }
    let Some((_, layer)) = settings.all.strongest(ALLOWED)? else { return Ok(()) };
    if let Some(unread) = unread {
        return Err(unread.into());
    }
    let file = &layer.location;
    let reason = say!("Its address is not on `allowedHttpHookUrls` in {}, so it never runs.", file);
    let verdict = blocked(Code::NotAllowedByPolicy, reason, file);
    if layer.scope() == Scope::Managed {
        return Err(verdict);
    }
    Err(verdict.fix(say!("Add its address to `allowedHttpHookUrls` in {}.", file)))
}

fn is_switched_like_a_hook(hook: &Hook) -> bool {
    hook.form != HookForm::Setting || DISPLAY_COMMANDS.contains(&&*hook.entry.name)
}

fn scope(hook: &Hook) -> Scope {
    hook.entry.provenance.source.scope
}

/// The hooks of a plugin that managed settings switch on count as the administrator's.
fn is_administrators(settings: &Settings<'_>, hook: &Hook) -> bool {
    match &hook.entry.provenance.within {
        Some(Within::Plugin(id)) => {
            matches!(settings.managed.setting(&["enabledPlugins", id.as_str()], true), Ok(Some(_)))
        }
        _ => scope(hook) == Scope::Managed,
    }
}

fn check_policy(settings: &Settings<'_>, hook: &Hook) -> Check {
    if is_administrators(settings, hook) {
        return Ok(());
    }
    if let Some(layer) = settings.managed.setting(&["allowManagedHooksOnly"], true)? {
        let reason = say!(
            "`allowManagedHooksOnly` in {} allows only the administrator's hooks.",
            layer.location
        );
        return Err(blocked(Code::ManagedOnly, reason, &layer.location));
    }
    if scope(hook) == Scope::Plugin || hook.form == HookForm::Setting {
        return Ok(());
    }
    policy::check_plugins_only(settings, "hooks")
}

/// Only the administrator can switch the administrator's hooks off, and a project's shared
/// settings cannot switch hooks on again.
fn check_switch(settings: &Settings<'_>, hook: &Hook) -> Check {
    const OFF: &[&str] = &["disableAllHooks"];
    let layers = if is_administrators(settings, hook) { &settings.managed } else { &settings.all };
    let layers = layers.only(|layer| {
        let switches_on = matches!(layer.loaded.at(OFF), Ok(Some(it)) if it.flag() == Some(false));
        layer.scope() != Scope::Project || !switches_on
    });
    let Some(layer) = layers.setting(OFF, true)? else { return Ok(()) };
    let reason = say!("`disableAllHooks` in {} switches it off.", layer.location);
    Err(switched_off(reason, say!("Remove `disableAllHooks` from {}.", layer.location)))
}
