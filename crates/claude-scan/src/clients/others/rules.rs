//! The states that the table's [`Rules`](super::table::Rules) establish.

use std::path::Path;

use claude_model::{Code, Scope, Sentence, State, Verdict, say};
use foldhash::HashMap;

use super::read::{Layer, Personal};
use super::table::{Clash, Lists, Row};
use crate::entry::schema::{self, Type};
use crate::entry::{Definition, Dialect};
use crate::format::Node;
use crate::report::{ServerRow, SkillRow};
use crate::workspace::View;

pub(super) struct Context<'a> {
    pub(super) row: &'a Row,
    pub(super) personal: &'a Personal,
    /// Weakest first.
    pub(super) layers: &'a [&'a Layer],
    pub(super) view: View<'a>,
}

pub(super) fn servers(context: &Context<'_>, is_wanted: impl Fn(&Layer) -> bool) -> Vec<ServerRow> {
    let rules = &context.row.rules;
    let distrust = context.distrust();
    let mut rows: Vec<ServerRow> = Vec::new();
    let mut strongest = HashMap::default();
    for layer in context.layers {
        for definition in &layer.servers {
            let mut row = ServerRow {
                wanted: is_wanted(layer),
                ..ServerRow::new(definition.clone(), layer.provenance.clone())
            };
            row.settle(layer.refused.clone());
            let index = rows.len();
            let clashes = rules.clash != Clash::NotEstablished && row.verdict.is_active();
            let weaker =
                clashes.then(|| strongest.insert(definition.name.clone(), index)).flatten();
            if let Some(weaker) = weaker.and_then(|index| rows.get_mut(index)) {
                if rules.clash == Clash::MergedByKey {
                    row.definition.node = weaker.definition.node.merged(&definition.node);
                }
                let reason = say!("The entry of the same name in {} is stronger.", layer.location);
                weaker.settle(Some(
                    Verdict::new(State::Shadowed, Code::SameName, reason)
                        .fix(say!("Rename this one, or remove the other.")),
                ));
            }
            rows.push(row);
        }
    }
    for row in &mut rows {
        row.settle(context.switched_off(&row.definition));
        row.settle(schema::verdict(
            validate(&row.definition.node, &context.row.dialect),
            &row.definition.file.location,
        ));
        row.settle(
            rules.lists.as_ref().and_then(|lists| context.listed_off(lists, &row.definition.name)),
        );
        row.settle(distrust.clone());
        // Only where a clash has a known outcome is it known what a project's file does.
        let is_settled = rules.servers_settled
            && (row.scope() != Scope::Project || rules.clash != Clash::NotEstablished);
        row.settle((!is_settled).then(|| context.not_established("server")));
    }
    rows
}

/// `rows` are weakest first.
pub(super) fn skills(context: &Context<'_>, mut rows: Vec<SkillRow>) -> Vec<SkillRow> {
    let rules = &context.row.rules;
    let unknown =
        (!rules.skills_settled && !rows.is_empty()).then(|| context.not_established("skill"));
    let mut winners = HashMap::default();
    for row in rows.iter_mut().rev() {
        row.settle(unknown.clone());
        if !row.verdict.is_active() {
            continue;
        }
        let winner = winners.entry(row.name.clone()).or_insert_with(|| row.found.path.clone());
        if *winner != row.found.path {
            let reason = say!("{} has the same name, and wins.", *winner);
            row.verdict = Verdict::new(State::Shadowed, Code::SameName, reason)
                .fix(say!("Rename this one, or remove the other."));
        }
        let layer = rules
            .lists
            .as_ref()
            .and_then(|lists| context.listing(lists.disabled_skills, &row.name));
        row.settle(
            layer.map(|layer| {
                off(say!("A list of disabled skills in {} names it.", layer.location))
            }),
        );
    }
    rows
}

/// Only what no client could start is called invalid: their schemas were not tried.
fn validate(entry: &Node, dialect: &Dialect) -> Result<(), Sentence> {
    let is_given = |it: &Node| {
        it.text().is_some_and(|text| !text.is_empty())
            || !it.items().is_empty()
            || it.get("path").is_some()
    };
    let says_what_to_run =
        entry.get("command").is_some_and(is_given) || dialect.address(entry).is_some_and(is_given);
    // An extension's server in Zed has only `settings`.
    let is_extension =
        entry.get("settings").is_some() || entry.text_of("source") == Some("extension");
    schema::require(says_what_to_run || is_extension, "it has neither a command nor an address")?;
    schema::check(entry, &[("args", Type::List)])
}

fn off(reason: Sentence) -> Verdict {
    Verdict::new(State::Disabled, Code::SwitchedOff, reason).fix(say!("Switch it on in that file."))
}

impl Context<'_> {
    fn not_established(&self, what: &'static str) -> Verdict {
        let client = self.row.client.title();
        let reason = say!("The files do not show whether {} loads this {}.", client, what);
        Verdict::new(State::Unknown, Code::RulesNotEstablished, reason).fix(say!(
            "Look at the list of {}s in {}.",
            what,
            client
        ))
    }

    fn switched_off(&self, definition: &Definition) -> Option<Verdict> {
        let (key, _) = self
            .row
            .rules
            .off_switch
            .filter(|(key, value)| definition.node.flag_of(key) == Some(*value))?;
        Some(off(say!("`{}` in {} switches it off.", key, definition.file.location)))
    }

    /// The layer whose list at `path` has `name`.
    fn listing(&self, path: &[&str], name: &str) -> Option<&Layer> {
        let has_name = |list: &Node| list.items().iter().any(|item| item.text() == Some(name));
        self.layers.iter().copied().find(|layer| layer.root.at(path).is_some_and(has_name))
    }

    fn listed_off(&self, lists: &Lists, name: &str) -> Option<Verdict> {
        let blocked = |code, reason| {
            Some(Verdict::new(State::Blocked, code, reason).fix(say!("Change that list.")))
        };
        let allowed = self
            .layers
            .iter()
            .rev()
            .find_map(|layer| Some((layer.root.at(lists.allowed)?.items(), layer)));
        if let Some(layer) = self.listing(lists.excluded, name) {
            blocked(
                Code::DeniedByPolicy,
                say!("The list of excluded servers in {} names it.", layer.location),
            )
        } else if let Some((names, layer)) = allowed
            && !names.is_empty()
            && !names.iter().any(|item| item.text() == Some(name))
        {
            blocked(
                Code::NotAllowedByPolicy,
                say!("It is not on the list of allowed servers in {}.", layer.location),
            )
        } else {
            let document = self.personal.enablement.valid()?;
            let entry = document.root.get(name).or(document.root.get(&name.to_lowercase()))?;
            (entry.flag_of("enabled") == Some(false))
                .then(|| off(say!("{} switches it off.", document.file.location)))
        }
    }

    /// No server connects in a folder that is not trusted. The rule for the nearest folder decides.
    fn distrust(&self) -> Option<Verdict> {
        let here = self.view.workspace()?.here.path();
        let rules = self.personal.trust.valid()?;
        let covering = rules.root.fields().filter_map(|(folder, level)| {
            let (folder, level) = (Path::new(folder), level.text()?);
            let folder = if level == "TRUST_PARENT" { folder.parent()? } else { folder };
            here.starts_with(folder)
                .then_some((folder.components().count(), level != "DO_NOT_TRUST"))
        });
        let (client, file) = (self.row.client.title(), &rules.file.location);
        let fix = say!("Start {} in the folder, and trust it.", client);
        match covering.max() {
            Some((_, true)) => None,
            Some(_) => Some(
                Verdict::new(
                    State::Pending,
                    Code::NeedsTrust,
                    say!("{} marks this folder as not trusted.", file),
                )
                .fix(fix),
            ),
            None => Some(
                Verdict::new(
                    State::Unknown,
                    Code::NeedsTrust,
                    say!("{} does not say whether this folder is trusted.", file),
                )
                .fix(fix),
            ),
        }
    }
}
