//! What heads does not understand, it still shows: any one edit is exactly one change.

use std::collections::BTreeMap;

use heads::{ChangeKind, Owner, Query};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::{library, seeded};
use crate::support::Home;

const SETTINGS_FILES: [&str; 14] = [
    ".claude/settings.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    ".copilot/settings.json",
    ".config/opencode/opencode.json",
    ".config/zed/settings.json",
    ".config/Claude/claude_desktop_config.json",
    ".cline/data/settings/global-settings.json",
    "app/.claude/settings.local.json",
    "app/.codex/config.toml",
    "app/.gemini/settings.json",
    "app/.vscode/settings.json",
    "app/.amp/settings.json",
    "app/opencode.json",
];

const FOLDERS: [&str; 11] = [
    ".claude/rules",
    ".codex/prompts",
    ".config/opencode/plugins",
    "app/.claude",
    "app/.claude/hooks",
    "app/.codex",
    "app/.cursor",
    "app/.gemini",
    "app/.github/hooks",
    "app/.kiro",
    "app/.opencode",
];

/// A key in a table of a settings file, or a file below a client's folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Key { file: &'static str, table: Option<String>, key: String },
    File(String),
}

fn place() -> impl Strategy<Value = Place> {
    let key = (select(&SETTINGS_FILES[..]), proptest::option::of("x[a-c]_table"), "x[a-z]{3,8}");
    let file = (select(&FOLDERS[..]), "(x[a-c]/){0,2}x[a-z]{3,8}\\.(md|sh|json|dat)");
    prop_oneof![
        key.prop_map(|(file, table, key)| Place::Key { file, table, key }),
        file.prop_map(|(folder, name)| Place::File(format!("{folder}/{name}"))),
    ]
}

fn value() -> impl Strategy<Value = Value> {
    prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<u16>().prop_map(Value::from),
        "[a-z ]{0,12}".prop_map(Value::from),
        proptest::collection::vec("[a-z]{1,4}", 0..3).prop_map(Value::from),
    ]
}

fn write(mut home: Home, configuration: &BTreeMap<Place, Value>) -> Home {
    let mut settings =
        BTreeMap::from(SETTINGS_FILES.map(|file| (file, (json!({}), String::new()))));
    for (place, value) in configuration {
        match place {
            Place::File(path) => home = home.file(path, value),
            Place::Key { file, table, key } => {
                let (json, toml) = settings.get_mut(file).unwrap();
                let dotted = table.iter().chain([key]).cloned().collect::<Vec<_>>().join(".");
                *toml += &format!("{dotted} = {value}\n");
                table.iter().fold(json, |json, table| &mut json[table])[key] = value.clone();
            }
        }
    }
    for (file, (json, toml)) in settings {
        home = home.file(file, if file.ends_with(".toml") { toml } else { json.to_string() });
    }
    home
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn changing_one_key_or_file_is_exactly_one_change(
        mut configuration in proptest::collection::btree_map(place(), value(), 1..25),
        (chosen, new_place, new_value) in (any::<Index>(), place(), value()),
        kind in select(ChangeKind::ALL),
    ) {
        let home = Home::new().file(".claude.json", json!({"projects": {"{{HOME}}/app": {}}}));
        let home = write(home, &configuration);
        let (heads, owner) = (library(&home), Owner::local_process());
        heads.snapshot(&owner, None).unwrap();

        let existing = configuration.keys().nth(chosen.index(configuration.len())).unwrap().clone();
        let place = if kind == ChangeKind::Added { new_place } else { existing };
        if kind == ChangeKind::Removed {
            configuration.remove(&place);
            if let Place::File(path) = &place {
                std::fs::remove_file(home.path.join(path)).unwrap();
            }
        } else {
            let old = configuration.insert(place.clone(), new_value.clone());
            prop_assume!(old != Some(new_value) && old.is_none() == (kind == ChangeKind::Added));
        }
        let _home = write(home, &configuration);

        let diff = heads.diff(&owner, None, &Query::new()).unwrap();
        prop_assert_eq!(diff.changes.len(), 1, "{:?}", diff);
        let (file, name) = match &place {
            Place::Key { file, key, .. } => (*file, key.as_str()),
            Place::File(path) => (path.as_str(), path.rsplit('/').next().unwrap()),
        };
        let change = &diff.changes[0];
        prop_assert_eq!(change.file.replace('\\', "/"), format!("~/{file}"));
        prop_assert!(change.change == kind && change.name.ends_with(name), "{:?}", change);
    }
}
