//! Names need trust.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::generate::{ClientFile, client_file, entry, shape};
use super::{library, list, seeded};
use crate::support::{CANARY, Home, skill};

/// A server, a skill, an account, a project and a broken file, all called `name`.
fn home(name: &str, file: ClientFile, entry: &Value) -> Home {
    let state = json!({"projects": {format!("{{{{HOME}}}}/{name}"): {}}});
    Home::new()
        .file(file.path, file.holding(&json!({name: entry})))
        .file(&format!(".claude-{name}/.claude.json"), state)
        .file(&format!("{name}/.mcp.json"), json!({"mcpServers": {name: {"command": name}}}))
        .file(&format!("{name}/.claude/skills/{name}/SKILL.md"), skill(name))
        .file(&format!("{name}/.claude/settings.json"), name)
}

fn for_anyone(home: &Home) -> String {
    let counts = library(home).counts_only();
    let views =
        (counts.summary(), counts.doctor(), counts.accounts(), counts.probe_accounts().ok());
    format!("{}\n{views:?}\n{counts:?}", serde_json::to_string(&views).unwrap())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn other_names_change_nothing_that_anyone_may_see(
        file in client_file(), shape in shape(), names in ["co([bdkmr][aeiou]){2,4}"; 2],
    ) {
        let homes = names.each_ref().map(|name| home(name, file, &entry(&shape, CANARY)));
        for (home, name) in homes.iter().zip(&names) {
            let listing = list(home);
            prop_assert!(listing.servers.iter().filter(|it| it.name == *name).count() >= 2);
            prop_assert!(listing.skills[0].name == *name && listing.skipped[0].path.contains(name));
            prop_assert_eq!(library(home).counts_only().summary().servers.total(), listing.servers.len());
        }
        prop_assert_eq!(for_anyone(&homes[0]), for_anyone(&homes[1]));
    }
}
