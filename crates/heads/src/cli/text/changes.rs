use heads::view::{Change, ChangedField, Diff, Snapshot};
use heads::{ChangeKind, ItemKind, Scope, State};

use super::doctor;
use crate::cli::page::{DIM, Mark, PLAIN, Page};
use crate::phrases::{clients_of, counted, fields_to_name, grouped};

pub(crate) fn snapshot(page: &mut Page, snapshot: &Snapshot) {
    let (name, items) = (&snapshot.name, counted(snapshot.items, "item"));
    let verb = if snapshot.replaced { "Replaced" } else { "Saved" };
    page.item(Mark::Good, &format!("{verb} the snapshot {name}, with {items}."));
    page.wrapped(2, DIM, &snapshot.path);
    if !snapshot.removed.is_empty() {
        page.wrapped(2, DIM, &format!("Removed the oldest: {}.", snapshot.removed.join(", ")));
    }
    doctor::skipped(page, &snapshot.skipped);
    page.gap();
    page.wrapped(0, DIM, "`heads diff` shows what changes from now on.");
}

pub(crate) fn diff(page: &mut Page, diff: &Diff) {
    match &diff.between[..] {
        [from, to] => between(page, diff, from, to),
        _ => since(page, diff),
    }
    if diff.not_compared > 0 {
        page.gap();
        let items = counted(diff.not_compared, "item");
        page.item(Mark::Unknown, &format!("{items} could not be compared."));
    }
    doctor::skipped(page, &diff.skipped);
    page.gap();
    for hint in &diff.next {
        page.wrapped(0, DIM, hint);
    }
}

fn since(page: &mut Page, diff: &Diff) {
    let name = diff.snapshot.as_deref().unwrap_or_default();
    let time = diff.taken_at.as_deref().unwrap_or_default().replace('T', " ").replace('Z', " UTC");
    summary(page, diff, "change", &format!("since the snapshot {name} of {time}"));
    let (first, others): (Vec<_>, Vec<_>) =
        diff.changes.iter().partition(|change| change.runs_something_new);
    let (access, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|it| it.changes_access());
    let other_title = if others.len() == diff.changes.len() { "Changes" } else { "Other changes" };
    for (title, changes) in [
        ("Something new can run", first),
        ("What is allowed, or where requests go", access),
        (other_title, others),
    ] {
        if !changes.is_empty() {
            page.title(&format!("{title} ({})", changes.len()));
        }
        for group in by_plugin(&changes) {
            let Some(&change) = group.first() else { continue };
            let mark = match change.change {
                _ if change.runs_something_new || change.changes_access() => Mark::Warn,
                ChangeKind::Removed => Mark::Off,
                _ => Mark::None,
            };
            let verb =
                if change.change == ChangeKind::Changed { "" } else { change.change.as_str() };
            item(page, mark, &group, verb, |field| format!("{} {}", field.name, field.change));
            page.wrapped(4, DIM, &format!("{} · {}", clients_of(change), place(&group)));
        }
    }
}

fn between(page: &mut Page, diff: &Diff, from: &str, to: &str) {
    summary(page, diff, "difference", &format!("between {from} and {to}"));
    let (servers, others): (Vec<_>, Vec<_>) =
        diff.changes.iter().partition(|change| change.kind == ItemKind::Server);
    differences(page, &servers, "server", from, to);
    differences(page, &others, if servers.is_empty() { "item" } else { "other item" }, from, to);
}

fn differences(page: &mut Page, all: &[&Change], noun: &str, from: &str, to: &str) {
    for (kind, title) in [
        (ChangeKind::Removed, format!("Only in {from}")),
        (ChangeKind::Added, format!("Only in {to}")),
        (ChangeKind::Changed, format!("Different, {from} → {to}")),
    ] {
        let changes: Vec<_> = all.iter().copied().filter(|it| it.change == kind).collect();
        if !changes.is_empty() {
            page.title(&format!("{title} ({})", counted(changes.len(), noun)));
        }
        for group in by_plugin(&changes) {
            let Some(&change) = group.first() else { continue };
            item(page, Mark::None, &group, "", |field| match field.change {
                ChangeKind::Removed => format!("{} only in {from}", field.name),
                ChangeKind::Added => format!("{} only in {to}", field.name),
                _ => format!("{} differs", field.name),
            });
            page.wrapped(4, DIM, &place(&group));
            if let Some(command) = &change.add_command {
                // It is not wrapped, so that it can be pasted.
                page.line(&format!("    {command}"));
            }
            if let Some(note) = &change.add_note {
                page.wrapped(4, PLAIN, note);
            }
        }
    }
}

fn summary(page: &mut Page, diff: &Diff, noun: &str, of_what: &str) {
    if !diff.changes.is_empty() {
        page.title(&format!("{} {of_what}.", counted(diff.changes.len(), noun)));
    } else if diff.skipped.is_empty() && diff.not_compared == 0 {
        page.item(Mark::Good, &format!("No {noun} {of_what}."));
    } else {
        page.item(Mark::Unknown, &format!("No {noun} {of_what}, in what could be compared."));
    }
}

/// The skills that come or go with one plugin are one group, as are its subagents. Any other change
/// is a group of its own.
fn by_plugin<'a>(changes: &[&'a Change]) -> Vec<Vec<&'a Change>> {
    grouped(changes.iter().copied(), |it| {
        let is_alone = it.source.scope != Scope::Plugin
            || it.change == ChangeKind::Changed
            || !matches!(it.kind, ItemKind::Skill | ItemKind::Agent);
        let seen_by = (it.client, &it.account, it.also_in.len());
        (
            is_alone.then_some(std::ptr::from_ref(it)),
            it.kind,
            it.change,
            it.state,
            &it.origin,
            seen_by,
        )
    })
}

/// `without_values` words a field of which no old and new value can be shown.
fn item(
    page: &mut Page,
    mark: Mark,
    group: &[&Change],
    verb: &str,
    without_values: impl Fn(&ChangedField) -> String,
) {
    page.item(mark, &describe(group, verb, without_values));
}

/// One change, or several of one kind, in words.
pub(crate) fn describe(
    group: &[&Change],
    verb: &str,
    without_values: impl Fn(&ChangedField) -> String,
) -> String {
    let [change] = group else {
        let kind = group.first().map_or("", |it| it.kind.as_str());
        let names: Vec<_> = group.iter().map(|it| it.name.as_str()).collect();
        let what = format!("{} {verb}", counted(names.len(), kind));
        return format!("{}: {}", what.trim_end(), names.join(", "));
    };
    let is_whole = change.change != ChangeKind::Changed;
    let mut parts = Vec::new();
    let (named, others) = change.fields.split_at(fields_to_name(change));
    for field in named {
        let name = &field.name;
        match (&field.old, &field.new) {
            _ if is_whole && ["transport", "description"].contains(&name.as_str()) => {}
            (Some(old), Some(new)) if name == "description" => {
                parts.push(format!("{name} “{old}” → “{new}”"));
            }
            (Some(old), Some(new)) => parts.push(format!("{name} {old} → {new}")),
            (Some(value), None) | (None, Some(value)) if is_whole => {
                parts.push(format!("{name} {value}"));
            }
            (Some(old), None) => parts.push(format!("{} (was {old})", without_values(field))),
            (None, Some(new)) => parts.push(format!("{} ({new})", without_values(field))),
            (None, None) => parts.push(without_values(field)),
        }
    }
    if !others.is_empty() {
        parts.push(format!("and {} more in documents or dependencies", others.len()));
    }
    let mut line = format!("{} {} {verb}", change.kind, change.name).trim_end().to_owned();
    if !parts.is_empty() {
        line = format!("{line}: {}", parts.join(", "));
    }
    line
}

/// The plugin, or else the project and the file. Then the state, unless it is active or is shown.
fn place(group: &[&Change]) -> String {
    let Some(change) = group.first() else { return String::new() };
    let mut place = Vec::new();
    match &change.origin {
        Some(plugin) if change.source.scope == Scope::Plugin => {
            place.push(format!("plugin {plugin}"))
        }
        origin => place.extend(origin.clone().filter(|origin| !change.file.starts_with(origin))),
    }
    // Where a plugin keeps a file matters only if that file has changed.
    if change.source.scope != Scope::Plugin
        || change.change == ChangeKind::Changed
        || place.is_empty()
    {
        place.push(change.file.clone());
    }
    if change.kind.is_other() {
        place.push(format!("effect: {}", change.effect));
    } else if change.state != State::Active
        && !change.fields.iter().any(|field| field.name == "state")
    {
        place.push(change.state.to_string());
    }
    place.join(" · ")
}
