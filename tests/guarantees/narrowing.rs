//! The listing of everything judges a project only against the items that can bear on it. It must
//! still say of each project what the listing in that project says, for every client and kind.

use std::collections::BTreeMap;

use heads::{Owner, Query};
use proptest::prelude::*;
use proptest::sample::subsequence;
use serde_json::{Value, json};

use super::{library, list, seeded};
use crate::support::{Home, servers, skill, with_plugin};

const PROJECTS: [&str; 2] = ["a", "b"];

/// A file's path in the home, and its content. Parts of one file are merged. A project's folder is
/// written `@` in a path and `@@` in the content. A map is written as JSON or TOML, and text as it is.
type Part = (String, Value);

fn part(path: &str, content: Value) -> Part {
    (path.into(), content)
}

/// Few names, so that they clash. Each plugin has the server `db` and the skill `greet`.
fn items_in(skill_folders: &[&str], server_files: &[&str]) -> Vec<Part> {
    let mut parts = Vec::new();
    for name in ["db", "greet"] {
        for folder in skill_folders {
            parts.push(part(&format!("{folder}/skills/{name}/SKILL.md"), skill(name).into()));
        }
        parts.extend(server_files.iter().map(|file| part(file, servers(&[name]))));
    }
    parts
}

fn hook() -> Value {
    json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}})
}

/// What the home and a project can both have, at the same path below `base`.
fn in_either(base: &str) -> Vec<Part> {
    let command = json!({"type": "command", "command": "date"});
    let claude = [
        hook(),
        json!({"statusLine": command}),
        json!({"apiKeyHelper": "true"}),
        json!({"agent": "helper"}),
        json!({"skillOverrides": {"greet": "off"}}),
        json!({"enabledPlugins": {"kit@shop": false}}),
        json!({"enabledPlugins": {"more@team": true}}),
        json!({"extraKnownMarketplaces": {"team": {"source": {"source": "github", "repo": "demo/team"}}}}),
        json!({"deniedMcpServers": [{"serverName": "db"}]}),
        json!({"enableAllProjectMcpServers": true}),
    ];
    let codex = [
        hook(),
        json!({"notify": ["true"]}),
        json!({"mcp_servers": {"db": {"command": "demo"}}}),
        json!({"mcp_servers": {"greet": {"command": "demo", "enabled": false}}}),
        json!({"plugins": {"kit@shop": {"enabled": true}}}),
    ];
    let gemini = [json!({"mcp": {"excluded": ["db"]}}), json!({"skills": {"disabled": ["Greet"]}})];
    let agent = format!(
        "---\nname: helper\ndescription: Helps.\nmcpServers: [{}]\nhooks: {}\n---\n",
        servers(&["db"])["mcpServers"],
        hook()["hooks"]
    );
    let codex_agent =
        json!({"name": "helper", "description": "Helps.", "developer_instructions": "Help."});
    let mut parts = items_in(
        &[".claude", ".agents", ".gemini", ".cline", ".opencode", ".cursor", ".kiro", ".roo"],
        &[".gemini/settings.json", ".cursor/mcp.json", ".kiro/settings/mcp.json"],
    );
    parts.extend(claude.map(|it| part(".claude/settings.json", it)));
    parts.extend(codex.map(|it| part(".codex/config.toml", it)));
    parts.extend(gemini.map(|it| part(".gemini/settings.json", it)));
    parts.push(part(".claude/agents/helper.md", agent.into()));
    parts.push(part(".codex/agents/helper.toml", codex_agent));
    parts.into_iter().map(|(path, content)| (format!("{base}/{path}"), content)).collect()
}

fn opencode_server(name: &str) -> Value {
    json!({"mcp": {name: {"type": "local", "command": ["demo"]}}})
}

fn of_user() -> Vec<Part> {
    let server_files = [
        ".claude.json",
        ".copilot/mcp-config.json",
        ".cline/data/settings/cline_mcp_settings.json",
        ".config/Claude/claude_desktop_config.json",
        ".codeium/windsurf/mcp_config.json",
        ".gemini/antigravity/mcp_config.json",
    ];
    let mut parts = [in_either("."), items_in(&[".copilot", ".codex"], &server_files)].concat();
    parts.extend([
        part(".codex/config.toml", json!({"mcp_servers": {"web": {"url": "https://a.test"}}})),
        part(".config/opencode/opencode.json", opencode_server("db")),
        part(".config/opencode/opencode.json", opencode_server("greet")),
        part(".config/Code/User/mcp.json", json!({"servers": {"db": {"command": "demo"}}})),
        part(".config/zed/settings.json", json!({"context_servers": {"db": {"command": "demo"}}})),
        part(".config/amp/settings.json", json!({"amp.mcpServers": {"db": {"command": "demo"}}})),
        part(".copilot/settings.json", json!({"enabledPlugins": {"kit@shop": true}})),
    ]);
    parts
}

/// The faults that stop a client, and the switches for all of a kind. A project has few of them,
/// since each has it judged against everything.
fn sweeping() -> Vec<Part> {
    vec![
        part("@/.claude/settings.json", json!({"disableAllHooks": true})),
        part("@/.claude/settings.json", json!({"allowedMcpServers": [{"serverName": "db"}]})),
        part("@/.claude/settings.local.json", "{".into()),
        part("@/.codex/config.toml", json!({"features": {"hooks": false}})),
        part("@/.codex/config.toml", json!({"features": {"plugins": false}})),
        part("@/.codex/config.toml", json!({"mcp_servers": {"web": {"command": "demo"}}})),
        part("@/.codex/config.toml", json!({"mcp_servers": {"bad": {"args": []}}})),
        part("@/.gemini/settings.json", json!({"mcp": {"allowed": ["db"]}})),
        part("@/.gemini/settings.json", json!({"skills": {"enabled": false}})),
        part("@/.gemini/settings.json", json!({"security": {"blockGitExtensions": true}})),
        part("@/opencode.json", json!({"mcp": {"bad": {"type": "local"}}})),
        part("@/opencode.jsonc", "{".into()),
    ]
}

fn of_project() -> Vec<Part> {
    let record = |record: Value| part(".claude.json", json!({"projects": {"{{HOME}}/@@": record}}));
    let copilot = |settings| part("@/.github/copilot/settings.json", settings);
    let mut parts =
        [in_either("@"), items_in(&["@/.github"], &["@/.mcp.json", "@/.roo/mcp.json"])].concat();
    parts.extend([
        record(servers(&["db"])),
        record(json!({"disabledMcpServers": ["greet", "plugin:kit:db"]})),
        part("@/opencode.json", opencode_server("db")),
        part("@/opencode.json", json!({"mcp": {"greet": {"enabled": false}}})),
        part("@/.vscode/mcp.json", json!({"servers": {"db": {"command": "demo"}}})),
        part("@/.zed/settings.json", json!({"context_servers": {"db": {"command": "demo"}}})),
        copilot(json!({"disabledMcpServers": ["db"], "disabledSkills": ["greet"]})),
        copilot(json!({"enabledPlugins": {"kit@shop": false}})),
        part(
            ".gemini/extensions/extension-enablement.json",
            json!({"kit": {"overrides": ["!{{HOME}}/@@/*"]}}),
        ),
    ]);
    parts
}

fn trust() -> Vec<Part> {
    vec![
        part(
            ".claude.json",
            json!({"projects": {"{{HOME}}/@@": {"hasTrustDialogAccepted": true}}}),
        ),
        part(
            ".codex/config.toml",
            json!({"projects": {"{{HOME}}/@@": {"trust_level": "trusted"}}}),
        ),
        part(".gemini/trustedFolders.json", json!({"{{HOME}}/@@": "TRUST_FOLDER"})),
        part(".copilot/config.json", json!({"trustedFolders": ["{{HOME}}/@@"]})),
    ]
}

/// Every home has these plugins.
fn plugins() -> Vec<Part> {
    let (codex, gemini) = (".codex/plugins/cache/shop/kit/1.0.0", ".gemini/extensions/kit");
    vec![
        part(".claude/settings.json", json!({"enabledPlugins": {"kit@shop": true}})),
        part(".claude/plugins/cache/shop/kit/1.0.0/hooks/hooks.json", hook()),
        part(&format!("{codex}/.codex-plugin/plugin.json"), json!({"name": "kit"})),
        part(&format!("{codex}/.mcp.json"), servers(&["db"])),
        part(&format!("{codex}/hooks/hooks.json"), hook()),
        part(&format!("{codex}/skills/greet/SKILL.md"), skill("greet").into()),
        part(&format!("{gemini}/gemini-extension.json"), json!({"name": "kit", "version": "1"})),
        part(&format!("{gemini}/gemini-extension.json"), servers(&["db"])),
        part(&format!("{gemini}/.gemini-extension-install.json"), json!({"type": "git"})),
        part(&format!("{gemini}/skills/greet/SKILL.md"), skill("greet").into()),
    ]
}

fn project() -> impl Strategy<Value = Vec<Part>> {
    (subsequence(of_project(), 0..=8), subsequence(sweeping(), 0..=2), subsequence(trust(), 2..=4))
        .prop_map(|(own, sweeping, trust)| [own, sweeping, trust].concat())
}

fn merge(into: &mut Value, more: Value) {
    match (into, more) {
        (Value::Object(into), Value::Object(more)) => {
            for (key, value) in more {
                merge(into.entry(key).or_insert(Value::Null), value);
            }
        }
        (into, more) => *into = more,
    }
}

/// A map as TOML's top-level keys, and any value below them in its inline form.
fn toml(value: &Value, is_top: bool) -> String {
    match value {
        Value::Object(map) => {
            let fields = map.iter().map(|(key, it)| format!("{key:?} = {}", toml(it, false)));
            let fields: Vec<_> = fields.collect();
            if is_top { fields.join("\n") } else { format!("{{{}}}", fields.join(", ")) }
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|it| toml(it, false)).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

fn write(user: Vec<Part>, projects: [Vec<Part>; 2]) -> Home {
    let mut parts = [plugins(), user].concat();
    for (folder, own) in PROJECTS.into_iter().zip(projects) {
        let known = part(".claude.json", json!({"projects": {"{{HOME}}/@@": {}}}));
        let repository = part("@/.git/HEAD", "ref: refs/heads/main\n".into());
        for (path, content) in own.into_iter().chain([known, repository]) {
            let content = content.to_string().replace("@@", folder).parse().unwrap();
            parts.push((path.replace('@', folder), content));
        }
    }
    let mut files = BTreeMap::<_, Value>::new();
    for (path, content) in parts {
        merge(files.entry(path.trim_start_matches("./").to_owned()).or_default(), content);
    }
    files.iter().fold(with_plugin(Home::new(), true), |home, (path, content)| match content {
        Value::String(text) => home.file(path, text),
        _ if path.ends_with(".toml") => home.file(path, toml(content, true)),
        _ => home.file(path, content),
    })
}

/// Each row of a listing, by what identifies it in every listing.
fn rows(listing: heads::view::Listing) -> BTreeMap<String, Value> {
    let (listing, mut rows) = (serde_json::to_value(listing).unwrap(), BTreeMap::new());
    for kind in ["servers", "skills", "plugins", "hooks", "agents"] {
        for row in listing[kind].as_array().unwrap() {
            let name = if kind == "plugins" { "id" } else { "name" };
            let key =
                ["client", "source", "origin", "file", "path", "event", name].map(|it| &row[it]);
            assert!(rows.insert(format!("{kind} {}", json!(key)), row.clone()).is_none(), "{row}");
        }
    }
    rows
}

/// The state that a row's notes give it in `folder`, if one is about that folder.
fn noted_state<'a>(row: &'a Value, folder: &str) -> Option<&'a str> {
    let notes = row["warnings"].as_array().unwrap().iter();
    let mut messages = notes
        .filter(|it| it["code"] == "differs_by_project")
        .map(|it| it["message"].as_str().unwrap());
    let is_about_folder = |message: &&str| {
        let is_named = message.split([' ', ',', '.']).any(|word| word == folder);
        is_named != message.contains("everywhere but")
    };
    messages.find(is_about_folder)?.split(' ').nth(2)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn narrowed_scan_equals_a_whole_one(user in subsequence(of_user(), 15..=40), a in project(), b in project()) {
        let home = write(user, [a, b]);
        let all = rows(list(&home));
        for folder in ["~/a", "~/b", "~"] {
            let here = library(&home).list(&Owner::local_process(), &Query::new().folder(folder));
            let here = rows(here.unwrap());
            prop_assert!(!here.is_empty());
            for (key, row) in &here {
                prop_assert!(all.contains_key(key), "{key} is only in {folder}");
                let (listed, state) = (&all[key], row["state"].as_str().unwrap());
                let said = noted_state(listed, folder).or(listed["state"].as_str()).unwrap();
                // A row is listed in its best state, and no note says where it is unknown.
                let is_unknown_only_here = state == "unknown" && listed["origin"] != folder;
                // Nor does one say that Gemini CLI does not trust the home.
let is_untrusted_home = (folder, state) == ("~", "pending") && row["client"] == "gemini";
prop_assert!(said == state || is_unknown_only_here || is_untrusted_home, "{key} is {state} in {folder}, not {said}");
                prop_assert!(state != "active" || listed["state"] == "active", "{key} loads in {folder}");
            }
            for (key, _) in all.iter().filter(|(_, row)| row["origin"] == folder) {
                prop_assert!(here.contains_key(key), "{key} is missing in {folder}");
            }
        }
    }
}
