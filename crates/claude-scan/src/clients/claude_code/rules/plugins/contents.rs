//! The rows of all that one plugin brings.

use std::cell::OnceCell;
use std::sync::Arc;

use claude_model::{Code, SkillKind, State, Verdict, say};

use super::{manifest, options};
use crate::clients::claude_code::facts::{Contents, Origin, Plugin, ServerOrigin};
use crate::clients::claude_code::rules::entry::{self, DIALECT};
use crate::clients::claude_code::settings::Settings;
use crate::decide::shadowing::{first_wins, same_skill_name};
use crate::decide::{Check, Row, Rows, schema};
use crate::facts::Entry;

/// `of_plugin` is the verdict on the plugin itself.
pub(super) fn rows(
    settings: &Settings<'_>,
    plugin: &Plugin,
    contents: &Contents,
    of_plugin: &Check,
) -> Rows {
    let mut rows = Rows::default();
    let variables = options::variables(settings, &plugin.id, contents);
    // All inline servers come from one manifest or one entry, so they are checked once.
    let of_inline = OnceCell::new();
    for (entry, origin) in contents.servers.iter().rev() {
        let mut row = Row::server(entry, &DIALECT);
        row.listed_as = server_name(contents, entry);
        row.item.variables = variables.clone();
        row.item.is_from_project =
            plugin.is_for_projects && matches!(plugin.origin, Origin::SkillsFolder);
        row.overrule(of_plugin.clone());
        if let ServerOrigin::Inline(declarer) = origin {
            let checked = of_inline.get_or_init(|| manifest::validate_servers(&declarer.root));
            row.apply(schema::check_entry(entry, |_| checked.clone()));
        }
        row.apply(schema::check_entry(entry, entry::validate));
        rows.servers.push(row);
    }
    // The last valid definition of a name wins.
    first_wins(
        &mut rows.servers,
        |row| row.may_load().then(|| row.listed_as.clone()),
        |winner, _| {
            let reason = say!("The plugin defines it again in {}, which wins.", winner.file());
            let fix = say!("Nothing to do: the one in {} loads.", winner.file());
            Some(Verdict::new(State::Shadowed, Code::SameName, reason).fix(fix))
        },
    );
    rows.servers.reverse();
    for (row, (entry, origin)) in rows.servers.iter_mut().zip(&contents.servers) {
        row.apply(options::check(settings, &plugin.id, contents, entry, origin));
    }

    for skill in &contents.skills {
        let mut row = Row::skill(skill);
        row.apply(of_plugin.clone());
        rows.skills.push(row);
    }
    // Within a plugin, a command wins over a skill. [plugin-command-beats-skill]
    rows.skills.sort_by_key(|row| row.item.found.kind == SkillKind::Skill);
    first_wins(
        &mut rows.skills,
        |row| row.may_load().then(|| row.item.found.path_name.clone()).filter(|it| !it.is_empty()),
        |winner, other| {
            let (winner, other) = (&winner.item.found, &other.item.found);
            let reason =
                say!("The plugin's command {} has the same name, and wins.", winner.location);
            (winner.kind != other.kind).then(|| same_skill_name(reason, winner, other))
        },
    );
    for hook in &contents.hooks {
        let mut row = Row::hook(hook);
        row.apply(of_plugin.clone());
        rows.hooks.push(row);
    }
    for agent in &contents.agents {
        let mut row = Row::agent(agent);
        row.listed_as = format!("{}:{}", contents.prefix, agent.name).into();
        row.apply(of_plugin.clone());
        rows.agents.push(row);
    }
    rows.set_plugin_folder(&contents.path);
    rows
}

pub(crate) fn server_name(contents: &Contents, entry: &Entry) -> Arc<str> {
    format!("plugin:{}:{}", contents.prefix, entry.name).into()
}
