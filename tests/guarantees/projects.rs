//! No state depends on what the projects are called, or on the order in which they are recorded.

use std::collections::BTreeMap;

use heads::view::Listing;
use heads::{Code, State};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use super::{list, seeded};
use crate::support::{Home, servers, skill, with_plugin};

/// Few names, so that they clash. The plugin has the server `db` and the skill `greet`.
const NAMES: [&str; 3] = ["db", "greet", "notes"];

/// What the user's files, or one project's, hold.
#[derive(Clone, Debug)]
struct Place {
    is_trusted: bool,
    plugin_switch: Option<bool>,
    servers: Vec<&'static str>,
    local_servers: Vec<&'static str>,
    approved: Vec<&'static str>,
    disabled: Vec<&'static str>,
    skills: Vec<&'static str>,
    skills_off: Vec<&'static str>,
    codex_servers: Vec<&'static str>,
    codex_enabled: bool,
}

prop_compose! {
    fn place()(
        flags in any::<(bool, bool)>(),
        plugin_switch in select(vec![None, Some(true), Some(false)]),
        lists in proptest::array::uniform6(subsequence(NAMES.to_vec(), 0..=2)),
        disabled in subsequence(vec!["db", "notes", "plugin:kit:db"], 0..=2),
    ) -> Place {
        let [servers, local_servers, approved, skills, skills_off, codex_servers] = lists;
        let (is_trusted, codex_enabled) = flags;
        Place {
            is_trusted, plugin_switch, servers, local_servers, approved, disabled, skills,
            skills_off, codex_servers, codex_enabled,
        }
    }
}

fn write(user: &Place, projects: &[(&str, &Place)]) -> Home {
    let mut home = with_plugin(Home::new(), true);
    let (mut records, mut trust) = (Vec::new(), String::new());
    for (folder, place) in projects {
        let record = json!({
            "hasTrustDialogAccepted": place.is_trusted,
            "mcpServers": servers(&place.local_servers)["mcpServers"],
            "disabledMcpServers": place.disabled,
        });
        records.push(format!("\"{{{{HOME}}}}/{folder}\": {record}"));
        let level = if place.is_trusted { "trusted" } else { "untrusted" };
        trust += &format!("[projects.\"{{{{HOME}}}}/{folder}\"]\ntrust_level = \"{level}\"\n");
        home = write_place(home, folder, place, "")
            .file(&format!("{folder}/.mcp.json"), servers(&place.servers));
    }
    // Written by hand, since a JSON value would sort the projects.
    let own = &servers(&user.servers)["mcpServers"];
    let state = format!("{{\"mcpServers\": {own}, \"projects\": {{{}}}}}", records.join(", "));
    write_place(home, ".", user, &trust).file(".claude.json", state)
}

fn write_place(mut home: Home, folder: &str, place: &Place, trust: &str) -> Home {
    let overrides: BTreeMap<_, _> = place.skills_off.iter().map(|name| (name, "off")).collect();
    let plugins: BTreeMap<_, _> =
        place.plugin_switch.map(|is_on| ("kit@shop", is_on)).into_iter().collect();
    let settings: Value = json!({"enabledMcpjsonServers": place.approved, "skillOverrides": overrides, "enabledPlugins": plugins});
    for name in &place.skills {
        home = home.file(&format!("{folder}/.claude/skills/{name}/SKILL.md"), skill(name));
    }
    let mut config = trust.to_owned();
    for name in &place.codex_servers {
        config += &format!(
            "[mcp_servers.{name}]\ncommand = \"demo\"\nenabled = {}\n",
            place.codex_enabled
        );
    }
    home.file(&format!("{folder}/.claude/settings.json"), settings)
        .file(&format!("{folder}/.codex/config.toml"), config)
}

/// A row's state, its project or plugin, and whether it is said to differ by project.
type Seen = (State, Option<String>, bool);

/// Each row by its id.
fn rows(listing: &Listing) -> BTreeMap<String, Seen> {
    let mut rows = BTreeMap::new();
    let mut add = |id, state, origin: &Option<String>, warnings: &[heads::view::Note]| {
        let differs = warnings.iter().any(|warning| warning.code == Code::DiffersByProject);
        rows.insert(id, (state, origin.clone(), differs));
    };
    for row in &listing.servers {
        add(format!("server {}", row.id), row.state, &row.origin, &row.warnings);
    }
    for row in &listing.skills {
        add(format!("skill {}", row.id), row.state, &row.origin, &row.warnings);
    }
    for row in &listing.plugins {
        add(format!("plugin {} {:?}", row.id, row.origin), row.state, &row.origin, &row.warnings);
    }
    rows
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn renaming_or_reordering_projects_changes_no_state(user in place(), a in place(), b in place()) {
        let states = |projects: &[(&str, &Place)]| -> BTreeMap<_, _> {
            let rows = rows(&list(&write(&user, projects)));
            rows.into_iter().map(|(id, (state, _, differs))| (id.replace("~/z", "~/a"), (state, differs))).collect()
        };
        let first = states(&[("a", &a), ("b", &b)]);
        prop_assert_eq!(&first, &states(&[("z", &a), ("b", &b)]));
        prop_assert_eq!(&first, &states(&[("b", &b), ("a", &a)]));
    }
}
