//! A bad file or entry is always reported, and does not affect the others.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use super::generate::{ClientFile, any_json, client_file};
use super::{every_view, list, seeded};
use crate::support::{CANARY, Home, skill, with_plugin};

/// Files other than the clients' lists of servers, each of which is in [`full_home`].
const OTHER_FILES: [&str; 8] = [
    ".claude/settings.json",
    ".claude/skills/other/SKILL.md",
    ".claude/plugins/installed_plugins.json",
    ".claude/plugins/known_marketplaces.json",
    ".claude/plugins/marketplaces/shop/.claude-plugin/marketplace.json",
    ".claude/plugins/cache/shop/kit/1.0.0/.mcp.json",
    ".config/heads/config.toml",
    ".git/index",
];

/// Every client, with one server. Its secret makes `secrets` read git's index.
fn full_home() -> Home {
    let servers = json!({"good": {"command": "npx", "args": ["--token", CANARY]}});
    let add = |home: Home, file: ClientFile| home.file(file.path, file.holding(&servers));
    with_plugin(ClientFile::all().into_iter().fold(Home::new(), add), true)
        .file(".claude/skills/good/SKILL.md", skill("good"))
        .file(".claude/skills/other/SKILL.md", skill("other"))
        .file(".config/heads/config.toml", "version = 1\nprobe_timeout_seconds = 9\n")
        .bytes(".git/index", include_bytes!("../git-indexes/version-2"))
}

/// The ways in which editors save one text.
fn saved(text: &str, line_end: &str, indent: &str, encoding: &str) -> Vec<u8> {
    let text = text.replace("  ", indent).replace('\n', line_end);
    let marked = format!("\u{feff}{text}");
    match encoding {
        "UTF-8" => text.into(),
        "UTF-8 with a mark" => marked.into(),
        "UTF-16LE" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.chars().map(|it| u8::try_from(it).unwrap()).collect(),
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn arbitrary_bytes_never_panic_and_never_cost_a_neighbour(
        path in prop_oneof![client_file().prop_map(|it| it.path), select(&OTHER_FILES[..])],
        (start, end) in any::<(Index, Index)>(),
        noise in prop::collection::vec(prop_oneof![any::<u8>(), select(&b"{}[]\",:=\\\n-*&"[..])], 0..24),
    ) {
        // Bytes spliced into a good file get further into a parser than bytes alone.
        let home = full_home();
        let mut bytes = std::fs::read(home.path.join(path)).unwrap();
        let start = start.index(bytes.len());
        bytes.splice(start..start + end.index(bytes.len() - start + 1), noise);
        let home = home.bytes(path, bytes);

        let listing = list(&home);
        for file in ClientFile::all().iter().filter(|file| file.path != path) {
            let is_its = |it: &heads::view::Server| it.name == "good" && it.file.ends_with(file.path);
            prop_assert!(listing.servers.iter().any(is_its), "{} is lost", file.path);
        }
        prop_assert!(listing.skills.iter().any(|skill| skill.name == "good"));
        prop_assert!(listing.skipped.iter().all(|skipped| skipped.path.ends_with(path)));
        prop_assert!(every_view(&home, "good").contains("Finding"));
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_entry_is_listed_and_costs_no_other(file in client_file(), entry in any_json()) {
        let servers = json!({"a": {"command": "npx"}, "odd": entry, "z": {"command": "uvx"}});
        let listing = list(&Home::new().file(file.path, file.holding(&servers)));
        let names: Vec<_> = listing.servers.iter().map(|server| &server.name).collect();
        prop_assert_eq!(names, ["a", "odd", "z"]);
        prop_assert_eq!(listing.servers[2].command.as_deref(), Some("uvx"));
    }

    #[test]
    fn file_as_people_save_it_is_read_or_listed_as_skipped(
        file in client_file(), line_end in "\n|\r\n| \n", indent in "  |\t|    ",
        encoding in "UTF-8|UTF-8 with a mark|UTF-16LE|UTF-16BE|Latin-1",
    ) {
        let servers = file.holding(&json!({"db": {"command": "npx", "args": ["café"]}}));
        let skill = "---\nname: tidy\ndescription: Café.\nmetadata:\n  a: b\n---\nBody.\n";
        let home = Home::new()
            .bytes(file.path, saved(&servers, &line_end, &indent, &encoding))
            .bytes(".claude/skills/tidy/SKILL.md", saved(skill, &line_end, &indent, &encoding));
        let listing = list(&home);
        prop_assert_eq!(listing.servers.len() + listing.skipped.len(), 1);
        prop_assert!(listing.skipped.is_empty() || encoding != "UTF-8");
        let skill = listing.skills.iter().find(|it| it.client == heads::Client::ClaudeCode).unwrap();
        prop_assert!(skill.description.starts_with("Caf") || !skill.warnings.is_empty(), "{:?}", skill);
    }
}
