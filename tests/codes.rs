//! Each code of a reason or a warning is shown by a recorded case, or else by an example here.

use std::fs;

use heads::Code;
use serde_json::json;

use crate::support::{Home, repository, servers, skill};

/// A home in which that command gives the server or skill `x` the code, as its reason or as a
/// warning, and the state that `x` then has.
fn example(code: Code) -> Option<(Home, &'static str, &'static str)> {
    let home = Home::new();
    Some(match code {
        Code::WrongFolder => {
            (home.file(".claude/skill/x/SKILL.md", skill("x")), "why x", "ignored")
        }
        Code::OtherProject => {
            let state = json!({"projects": {"{{HOME}}/app": servers(&["x"])}});
            (home.file(".claude.json", state).folder("app"), "why x --in .", "ignored")
        }
        Code::OtherAccount => (
            home.file(".claude.json", "{}").file(".claude-work/.claude.json", servers(&["x"])),
            "why x --account claude",
            "ignored",
        ),
        Code::OtherClient => {
            (home.file(".claude.json", servers(&["x"])), "why x --client codex", "ignored")
        }
        Code::FileUnread => (
            home.file("app/.mcp.json", servers(&["x"])).folder(".claude/settings.json"),
            "list --in app",
            "unknown",
        ),
        Code::RulesNotEstablished => {
            (home.file(".kiro/settings/mcp.json", servers(&["x"])), "list", "unknown")
        }
        Code::SwitchNotRead => (home.file(".cursor/mcp.json", servers(&["x"])), "list", "active"),
        Code::IgnoredField => {
            let state = json!({"mcpServers": {"x": {"command": "demo", "disabled": true}}});
            (home.file(".claude.json", state), "list", "active")
        }
        Code::UnknownValue => {
            let config = "sandbox_mode = 'novel'\n[mcp_servers.x]\ncommand = 'demo'\n";
            (home.file(".codex/config.toml", config), "list", "active")
        }
        Code::DescriptionDropped => {
            let home = home.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET", "100");
            (home.file(".claude/skills/x/SKILL.md", skill("x")), "list", "active")
        }
        Code::DuplicateProject => {
            let state = json!({"projects": {"C:/app": servers(&["x"]), "c:/app": {}}});
            (home.file(".claude.json", state), "list", "active")
        }
        Code::FrontmatterTooLarge => {
            let text = format!("---\ndescription: {}\n---\n", "long ".repeat(4000));
            (home.file(".codex/skills/x/SKILL.md", text), "list", "unknown")
        }
        Code::ProjectGone => {
            let state = json!({"projects": {"{{HOME}}/old": servers(&["x"])}});
            (home.file(".claude.json", state), "list", "active")
        }
        Code::InPluginFolder => {
            let home = home.file("kit/.claude-plugin/plugin.json", json!({"name": "kit"}));
            (home.file("kit/skills/x/SKILL.md", skill("x")), "list --in kit", "on-demand")
        }
        Code::FetchedFromElsewhere => {
            let settings = json!({"enabledPlugins": {"x": true}});
            (home.file("app/.claude/settings.json", settings), "review app", "unknown")
        }
        Code::ManyFiles => {
            let mut home = home.file(".claude/skills/x/SKILL.md", skill("x"));
            for number in 0..2001 {
                home = home.bytes(&format!(".claude/skills/x/assets/{number}"), "");
            }
            (home, "list", "active")
        }
        Code::ProgramNotFound => starting(json!({"command": "{{HOME}}/gone"})),
        Code::ProgramNotExecutable => starting(json!({"command": "{{HOME}}/.config"})),
        Code::PathNotFound => starting(json!({"command": "node", "args": ["{{HOME}}/gone.js"]})),
        Code::Placeholder => starting(json!({"command": "node", "args": ["/path/to/a.js"]})),
        Code::UnexpandedTilde => starting(json!({"command": "~/serve"})),
        Code::RelativePath => starting(json!({"command": "node", "args": ["a.js"]})),
        Code::IgnoredCwd => starting(json!({"command": "demo", "cwd": "/srv"})),
        Code::CmdWithoutSwitch => starting(json!({"command": "cmd", "args": ["C:/", "demo"]})),
        Code::CommandNotRead => starting(json!({"command": "sh", "args": ["-c", "if"]})),
        Code::ProgramNotKnown => starting(json!({"command": "sh", "args": ["-c", "$SERVER"]})),
        Code::MisnamedField => starting(json!({"command": "demo", "envVars": {"A": "b"}})),
        _ => return None,
    })
}

fn starting(entry: serde_json::Value) -> (Home, &'static str, &'static str) {
    let config = json!({"mcpServers": {"x": entry}});
    (Home::new().file(".config/Claude/claude_desktop_config.json", config), "list", "active")
}

#[test]
fn each_example_gives_its_code() {
    for &code in Code::ALL {
        let Some((home, command, state)) = example(code) else { continue };
        let result = home.json(&Vec::from_iter(command.split(' ')));
        let rows = ["servers", "skills", "plugins"]
            .iter()
            .flat_map(|kind| result[kind].as_array().unwrap());
        let mut states = Vec::new();
        for row in rows.filter(|row| row["name"] == "x" || row["id"] == "x") {
            let mut notes = row["warnings"].as_array().unwrap().iter().chain([&row["reason"]]);
            if notes.any(|note| note["code"] == code.as_str()) {
                states.push(&row["state"]);
            }
        }
        assert_eq!(states, [state], "the states of the rows with {code} in {result:#}");
    }
}

#[test]
fn each_code_is_in_a_snapshot_or_has_an_example() {
    let mut snapshots = String::new();
    for entry in fs::read_dir(repository("tests/snapshots")).unwrap() {
        snapshots += &fs::read_to_string(entry.unwrap().path()).unwrap();
    }
    // After the arrow come the state, the reason's code, and `+` with each warning's code.
    let verdicts = snapshots.lines().filter_map(|line| line.rsplit_once(" => "));
    let words = verdicts.flat_map(|(_, verdict)| verdict.split(' ').skip(1));
    let recorded: Vec<_> = words.map(|word| word.trim_start_matches('+')).collect();

    let mut untested = Code::ALL.to_vec();
    // These need links, modes, or another kind of row, and are in `causes`.
    untested.retain(|code| {
        !matches!(code, Code::ProgramOnlyInShell | Code::PluginOutdated | Code::Linked)
            && !matches!(
                code,
                Code::ScriptNotFound
                    | Code::ScriptNotExecutable
                    | Code::HookNeverFires
                    | Code::ValueDropped
                    | Code::MisspeltName
                    | Code::OldestNodeFirst
            )
    });
    untested.retain(|code| !recorded.contains(&code.as_str()) && example(*code).is_none());
    assert_eq!(untested, [], "record a case for each, or add an example to tests/codes.rs");
}
