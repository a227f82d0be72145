//! Merging the layers' servers key by key, and judging the result.

use std::rc::Rc;

use claude_model::{Code, Label, Location, Note, State, Verdict, say};
use foldhash::HashMap;
use indexmap::IndexMap;

use super::layers::{Layer, Layers};
use super::plugins::Resolved;
use super::{Account, entry};
use crate::Machine;
use crate::entry::{Definition, schema};
use crate::files::Loaded;
use crate::format::Node;
use crate::report::ServerRow;
use crate::workspace::View;

/// The rows, and the verdict for everything else if Codex refuses the configuration as a whole.
pub(super) fn decide(
    machine: &Machine,
    account: &Account,
    layers: &Layers<'_>,
    plugins: &[Resolved],
    view: View<'_>,
) -> (Vec<ServerRow>, Option<Verdict>) {
    let mut by_name = IndexMap::<_, Vec<_>>::new();
    for layer in layers.in_force() {
        layer
            .servers
            .iter()
            .for_each(|it| by_name.entry(it.name.clone()).or_default().push((it, layer)));
    }
    let mut rows: Vec<_> = by_name.values().flat_map(|parts| merge(parts, view)).collect();
    let bad_entry = rows.iter().find(|row| row.verdict.state == State::Invalid);
    let requirements =
        if let Loaded::Invalid(file, _) = &account.requirements { Some(file) } else { None };
    let broken = layers.in_force().find(|layer| layer.is_broken).map(|layer| &layer.location);
    let refusal = match (broken.or(requirements), bad_entry) {
        (Some(file), _) => Some((
            say!("{} is broken", file),
            say!("Mend that file. `heads doctor` says what is wrong with it."),
        )),
        (None, Some(row)) => Some((
            say!("the server {} is invalid", row.label()),
            say!("Correct or remove {} in {}.", row.label(), row.definition.file.location),
        )),
        (None, None) => None,
    };

    // A configured server replaces a plugin's, even when it is disabled; so does an earlier plugin's.
    let mut first: HashMap<Rc<str>, Location> = rows
        .iter()
        .rev()
        .map(|row| (row.listed_as.clone(), row.definition.file.location.clone()))
        .collect();
    for plugin in plugins {
        for mut row in plugin.servers.iter().cloned() {
            if row.verdict.is_active() {
                row.settle(
                    first.get(&row.listed_as).map(|file| {
                        shadowed(say!("The server of the same name in {} wins.", file))
                    }),
                );
                first
                    .entry(row.listed_as.clone())
                    .or_insert_with(|| row.definition.file.location.clone());
            }
            let setting = layers.strongest(&[
                "plugins",
                &plugin.id,
                "mcp_servers",
                &row.definition.name,
                "enabled",
            ]);
            let own = row
                .definition
                .node
                .get("enabled")
                .map(|flag| (flag, &row.definition.file.location));
            row.settle(switched_off(setting.map(|(flag, layer)| (flag, &layer.location)).or(own)));
            rows.push(row);
        }
    }
    for row in &mut rows {
        row.settle(not_required(account, row));
        row.warnings.extend(entry::warnings(&row.definition.node, machine));
    }
    rows.extend(layers.all().filter(|layer| layer.is_wanted(view)).flat_map(never_loaded));
    let refusal = refusal.map(|(cause, fix)| {
        Verdict::new(
            State::Blocked,
            Code::ClientCannotStart,
            say!("Codex refuses its whole configuration while {}.", cause),
        )
        .fix(fix)
    });
    (rows, refusal)
}

/// One name's tables, weakest first. The row belongs to the strongest file that says what to run.
fn merge(parts: &[(&Definition, &Layer)], view: View<'_>) -> Vec<ServerRow> {
    let defines = |it: &&(&Definition, &Layer)| {
        it.0.node.get("command").is_some() || it.0.node.get("url").is_some()
    };
    let Some(&(main, layer)) = parts.iter().rfind(defines).or(parts.last()) else {
        return Vec::new();
    };
    let row_of = |definition: Definition, layer: &Layer| ServerRow {
        wanted: layer.is_wanted(view),
        ..ServerRow::new(definition, layer.provenance.clone())
    };
    let node = parts.iter().fold(Node::map_of(&[]), |merged, (part, _)| merged.merged(&part.node));
    let mut row = row_of(Definition { node, ..main.clone() }, layer);
    let others = || parts.iter().filter(|(part, _)| !std::ptr::eq(*part, main));
    let other_files: Vec<_> = others().map(|(_, layer)| &layer.location).collect();
    if !other_files.is_empty() {
        row.warnings.push(Note::new(
            Code::Merged,
            say!("Codex merges it key by key with the entry in {}.", other_files),
        ));
    }
    row.settle(schema::verdict(entry::validate(&row.definition.node), &layer.location));
    row.settle(switched_off(
        parts
            .iter()
            .rev()
            .find_map(|(part, layer)| Some((part.node.get("enabled")?, &layer.location))),
    ));

    let weaker = others().filter(defines).map(|(part, weaker)| ServerRow {
        verdict: shadowed(say!(
            "The entry in {} is laid over this one, key by key.",
            layer.location
        )),
        ..row_of((*part).clone(), weaker)
    });
    std::iter::once(row).chain(weaker).collect()
}

fn shadowed(reason: claude_model::Sentence) -> Verdict {
    Verdict::new(State::Shadowed, Code::SameName, reason)
        .fix(say!("Rename one of the two, or remove the other."))
}

fn switched_off(enabled: Option<(&Node, &Location)>) -> Option<Verdict> {
    let (_, file) = enabled.filter(|(flag, _)| flag.flag() == Some(false))?;
    let reason = say!("`enabled = false` in {} switches it off.", file);
    Some(
        Verdict::new(State::Disabled, Code::SwitchedOff, reason)
            .fix(say!("Set `enabled = true` there.")),
    )
}

/// `requirements.toml` allows servers by name and identity. Only an empty list touches plugins'.
fn not_required(account: &Account, row: &ServerRow) -> Option<Verdict> {
    let document = account.requirements.valid()?;
    let list = document.root.get("mcp_servers")?;
    let is_same = |identity: &Node| {
        ["command", "url"]
            .iter()
            .any(|key| identity.get(key).is_some_and(|it| row.definition.node.get(key) == Some(it)))
    };
    let is_exempt = row.scope() == claude_model::Scope::Plugin && list.fields().next().is_some();
    (!is_exempt && !list.at(&[&row.definition.name, "identity"]).is_some_and(is_same)).then(|| {
        let reason = say!(
            "{} does not allow a server of this name with this command or URL.",
            document.file.location
        );
        Verdict::new(State::Blocked, Code::NotAllowedByPolicy, reason)
            .fix(say!("Ask whoever keeps that file to allow it."))
    })
}

/// The servers of a file that does not count, and those under a key that Codex does not read.
fn never_loaded(layer: &Layer) -> impl Iterator<Item = ServerRow> {
    let row = |definition: &Definition, verdict| ServerRow {
        verdict,
        ..ServerRow::new(definition.clone(), layer.provenance.clone())
    };
    let dormant = layer
        .dormant
        .iter()
        .flat_map(move |verdict| layer.servers.iter().map(move |it| row(it, verdict.clone())));
    dormant.chain(layer.misplaced.iter().map(move |definition| {
        let reason = say!("Codex reads servers only from `[mcp_servers.<name>]`.");
        let fix = say!(
            "In {}, rename its table to `[mcp_servers.\"{}\"]`.",
            layer.location,
            Label::new(&definition.name)
        );
        row(definition, Verdict::new(State::Ignored, Code::WrongKey, reason).fix(fix))
    }))
}
