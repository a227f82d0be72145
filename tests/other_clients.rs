//! The clients beside Claude and Codex, where no recorded case can show the rule.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, names, row, servers, skill};

fn at(key: &str, name: &str, entry: Value) -> Value {
    json!({key: {name: entry}})
}

fn state_of(listing: &Value, name: &str) -> String {
    row(&listing["servers"], name)["state"].as_str().unwrap().into()
}

fn states_of<'a>(rows: &'a Value, name: &str) -> Vec<&'a str> {
    let rows = rows.as_array().unwrap().iter().filter(|row| row["name"] == name);
    rows.map(|row| row["state"].as_str().unwrap()).collect()
}

#[test]
fn home_with_all_fifteen_clients_lists_every_server() {
    let local = json!({"command": "demo", "args": ["a"], "env": {"TOKEN": CANARY}});
    let plain = |name| at("mcpServers", name, local.clone());
    let home = Home::new()
        .file(".claude.json", plain("claude-code"))
        .file(".config/Claude/claude_desktop_config.json", plain("claude-desktop"))
        .file(".codex/config.toml", format!("[mcp_servers.codex]\ncommand = 'demo'\nargs = ['a']\nenv.TOKEN = '{CANARY}'"))
        .file(".cursor/mcp.json", plain("cursor"))
        .file("Library/Application Support/Code/User/profiles/p/mcp.json", format!("// note\n{{\"servers\": {{\"vscode\": {local},}},}}"))
        .file(".codeium/windsurf/mcp_config.json", plain("windsurf"))
        .file(".gemini/settings.json", plain("gemini"))
        .file("AppData/Roaming/Zed/settings.json", at("context_servers", "zed", json!({"command": {"path": "demo", "args": ["a"], "env": {"TOKEN": CANARY}}})))
        .file(".config/opencode/opencode.jsonc", at("mcp", "opencode", json!({"type": "local", "command": ["demo", "a"], "environment": {"TOKEN": CANARY}})))
        .file(".copilot/mcp-config.json", plain("copilot"))
        .file(".cline/data/settings/cline_mcp_settings.json", at("mcpServers", "cline", json!({"transport": {"type": "stdio", "command": "demo", "args": ["a"], "env": {"TOKEN": CANARY}}})))
        .file(".kiro/settings/mcp.json", plain("kiro"))
        .file(".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json", plain("roo"))
        .file(".config/amp/settings.json", at("amp.mcpServers", "amp", local.clone()))
        .file(".gemini/antigravity/mcp_config.json", plain("antigravity"));
    let (listing, found) = (home.json(&["list"]), home.json(&["secrets"]));
    // VS Code also reads the file of Copilot CLI.
    assert_eq!(
        (names(&listing["servers"]).len(), found["findings"].as_array().unwrap().len()),
        (16, 15)
    );
    let is_borrowed = |it: &&Value| it["client"] == "vscode" && it["name"] == "copilot";
    for server in listing["servers"].as_array().unwrap().iter().filter(|it| !is_borrowed(it)) {
        let shape =
            json!([server["client"], server["command"], server["arguments"], server["env_keys"]]);
        assert_eq!(shape, json!([server["name"], "demo", 1, ["TOKEN"]]));
    }
    for (client, syntax) in [
        ("cursor", "${env:TOKEN}"),
        ("opencode", " {env:TOKEN}"),
        ("codex", "env_vars = [\"TOKEN\"]"),
    ] {
        let finding =
            found["findings"].as_array().unwrap().iter().find(|it| it["client"] == client).unwrap();
        assert!(finding["fix"].as_str().unwrap().contains(syntax), "{finding}");
    }
    assert!(!format!("{listing}{found}").contains(CANARY));
}

#[test]
fn shared_files_prove_no_other_client() {
    let home = Home::new()
        .file("app/.mcp.json", servers(&["db"]))
        .file("app/.agents/skills/x/SKILL.md", skill("x"));
    let listing = home.json(&["list", "--in", "app"]);
    assert_eq!(
        (&row(&listing["servers"], "db")["client"], &listing["skills"]),
        (&json!("claude-code"), &json!([]))
    );
    assert_eq!(
        home.json(&["list", "--in", "app", "--client", "copilot"])["servers"][0]["source"],
        "copilot-project"
    );
    assert_eq!(names(&home.folder("app/.zed").json(&["list", "--in", "app"])["skills"]), ["x"]);
}

#[test]
fn known_projects_are_searched_for_every_clients_files() {
    let listing = Home::new()
        .file(".claude.json", json!({"projects": {"{{HOME}}/app": {}}}))
        .file(
            "app/.vscode/mcp.json",
            at("servers", "code", json!({"type": "sse", "url": "https://a.test/sse"})),
        )
        .file("app/.github/mcp.json", json!({"bare": {"type": "local", "command": "demo"}}))
        .file(
            "app/.gemini/settings.json",
            at("mcpServers", "gem", json!({"httpUrl": "https://g.test/mcp"})),
        )
        .json(&["list"]);
    assert_eq!(names(&listing["servers"]), ["bare", "code", "gem"]);
    assert_eq!(row(&listing["servers"], "gem")["host"], "https://g.test");
}

#[test]
fn editors_user_entry_is_active_and_a_projects_is_unknown() {
    let entry = |key: &str, value| json!({"command": "demo", key: value});
    let zed = json!({"zed-off": entry("enabled", false), "zed": {"settings": {}}, "empty": {"command": ""}});
    let home = Home::new()
        .file(".cursor/mcp.json", servers(&["cursor", "both"]))
        .file("app/.cursor/mcp.json", servers(&["project", "both"]))
        .file(".config/Code/User/mcp.json", at("servers", "code", entry("disabled", true)))
        .file(".config/zed/settings.json", json!({"context_servers": zed}))
        .file(".config/devin/mcp_config.json", servers(&["devin"]))
        .file(
            "app/.devin/mcp_config.local.json",
            at("mcpServers", "devin-off", entry("disabled", true)),
        );
    let listing = home.json(&["list", "--in", "app"]);
    for (state, names) in [
        ("active", &["cursor", "code", "zed"][..]),
        ("unknown", &["project", "devin"]),
        ("disabled", &["zed-off", "devin-off"]),
        ("invalid", &["empty"]),
    ] {
        for name in names {
            assert_eq!(state_of(&listing, name), state, "{name}");
        }
    }
    assert_eq!(states_of(&listing["servers"], "both"), ["unknown"; 2]);
    assert_eq!(row(&listing["servers"], "zed")["warnings"], json!([]));
}

#[test]
fn warning_of_an_editors_own_switch_is_shown_once() {
    let home = Home::new().file(".cursor/mcp.json", servers(&["a", "b"]));
    let listing = home.json(&["list"]);
    for name in ["a", "b"] {
        assert_eq!(row(&listing["servers"], name)["warnings"][0]["code"], "switch_not_read");
    }
    for command in [&["list"][..], &["health"], &["why", "a"]] {
        let text = home.run(command).stdout;
        assert_eq!(text.matches("database").count(), 1, "{text}");
    }
}

#[test]
fn editors_main_switch_covers_its_own_servers() {
    let server = |name| at("servers", name, json!({"command": "demo"}));
    let listing = Home::new()
        .file(".config/Code/User/settings.json", json!({"chat.mcp.access": "none"}))
        .file(".config/Code/User/mcp.json", server("stable"))
        .file(".config/Code - Insiders/User/mcp.json", server("insiders"))
        .file(
            ".config/zed/settings.json",
            json!({"disable_ai": true, "context_servers": {"zed": {"command": "demo"}}}),
        )
        .json(&["list"]);
    let states = ["stable", "insiders", "zed"].map(|name| state_of(&listing, name));
    assert_eq!(states, ["disabled", "active", "disabled"]);
}

#[test]
fn new_word_costs_its_own_entry_and_another_clients_word_is_refused() {
    let plain = json!({"command": "demo"});
    for (file, key, good, beside_refused) in [
        (
            ".config/opencode/opencode.json",
            "mcp",
            json!({"type": "local", "command": ["demo"]}),
            "blocked",
        ),
        (".cline/data/settings/cline_mcp_settings.json", "mcpServers", plain.clone(), "blocked"),
        (".copilot/mcp-config.json", "mcpServers", plain.clone(), "active"),
    ] {
        let with_type = |word| {
            let entries = json!({"good": good, "odd": {"type": word, "url": "https://a.test"}});
            Home::new().file(file, json!({key: entries})).json(&["list"])
        };
        let (new, refused) = (with_type("novel"), with_type("ws"));
        assert_eq!(
            ["good", "odd"].map(|name| state_of(&new, name)),
            ["active", "unknown"],
            "{file}"
        );
        assert_eq!(row(&new["servers"], "odd")["warnings"][0]["code"], "unknown_value");
        assert_eq!(
            ["good", "odd"].map(|name| state_of(&refused, name)),
            [beside_refused, "invalid"]
        );
    }

    let with_level = |level: Value| {
        let home = Home::new().file(".gemini/settings.json", servers(&["x"]));
        home.file(".gemini/trustedFolders.json", json!({"/app": level})).json(&["list"])
    };
    let new = with_level(json!("TRUST_ONCE"));
    assert_eq!(state_of(&new, "x"), "active");
    assert_eq!(new["servers"][0]["warnings"][0]["code"], "unknown_value");
    assert_eq!(state_of(&with_level(json!(true)), "x"), "blocked");
}

#[test]
fn state_that_depends_on_an_unread_file_is_unknown() {
    let opencode = at("mcp", "x", json!({"type": "local", "command": ["demo"]}));
    let trust = json!({"{{HOME}}": "TRUST_FOLDER"});
    for (file, content, unread) in [
        (".gemini/settings.json", servers(&["x"]), ".gemini/mcp-server-enablement.json"),
        (".gemini/settings.json", servers(&["x"]), "app/.gemini/settings.json"),
        (".config/opencode/opencode.json", opencode, "app/opencode.json"),
        (".copilot/mcp-config.json", servers(&["x"]), ".copilot/settings.json"),
        (".copilot/mcp-config.json", servers(&["x"]), ".copilot/config.json"),
    ] {
        let home = Home::new()
            .file(file, content)
            .file(".gemini/trustedFolders.json", &trust)
            .folder("app");
        assert_eq!(state_of(&home.json(&["list", "--in", "app"]), "x"), "active", "{file}");
        let listing = home.folder(unread).json(&["list", "--in", "app"]);
        assert_eq!(state_of(&listing, "x"), "unknown", "{unread}");
    }
}

#[test]
fn projects_switch_leaves_the_server_the_users() {
    let home = Home::new()
        .file(".claude.json", json!({"projects": {"{{HOME}}/app": {}}}))
        .file(
            ".config/opencode/opencode.json",
            at("mcp", "db", json!({"type": "remote", "url": "https://a.test"})),
        )
        .file("app/opencode.json", at("mcp", "db", json!({"enabled": false})));
    let (there, everywhere) = (home.json(&["list", "--in", "app"]), home.json(&["list"]));
    let server = row(&there["servers"], "db");
    assert_eq!(
        json!([server["source"], server["state"], server["host"]]),
        json!(["opencode-user", "disabled", "https://a.test"])
    );
    let server = row(&everywhere["servers"], "db");
    assert_eq!(
        json!([server["state"], server["warnings"][0]["code"]]),
        json!(["active", "differs_by_project"])
    );
}

#[test]
fn project_cannot_have_skills_read_outside_itself() {
    let paths = json!({"skills": {"paths": ["team", "../private", "~/private"]}});
    let listing = Home::new()
        .file("app/opencode.json", paths)
        .file("app/team/inside/SKILL.md", skill("inside"))
        .file("private/outside/SKILL.md", skill("outside"))
        .json(&["list", "--in", "app"]);
    assert_eq!(names(&listing["skills"]), ["inside"]);
    assert_eq!(listing["skipped"][0]["code"], "link_leaves");
}

#[test]
fn opencode_names_the_entry_with_a_missing_file_but_not_the_path() {
    let entry = json!({"type": "local", "command": ["demo"], "environment": {"K": format!("{{file:{CANARY}}}")}});
    let home = Home::new().file(".config/opencode/opencode.json", at("mcp", "db", entry));
    let listing = home.json(&["list"]);
    assert_eq!(state_of(&listing, "db"), "blocked");
    assert!(listing["servers"][0]["fix"].as_str().unwrap().contains("its entry db"));
    assert!(!listing.to_string().contains(CANARY));
    let home = home.file(&format!(".config/opencode/{CANARY}"), "value");
    assert_eq!(state_of(&home.json(&["list"]), "db"), "active");
}

#[cfg(unix)]
#[test]
fn gemini_passes_over_a_moved_system_file_that_others_could_replace() {
    use std::os::unix::fs::PermissionsExt;

    let home = Home::new()
        .file("open/settings.json", servers(&["x"]))
        .variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "{{HOME}}/open/settings.json");
    std::fs::set_permissions(home.path.join("open"), PermissionsExt::from_mode(0o777)).unwrap();
    let listing = home.json(&["list", "--client", "gemini"]);
    assert_eq!(listing["skipped"][0]["path"], "~/open/settings.json");
    assert_eq!(listing["servers"], json!([]));
}

#[cfg(unix)]
#[test]
fn skill_that_several_clients_see_is_one_line() {
    let home = Home::new()
        .file(".agents/skills/tidy/SKILL.md", skill("tidy"))
        .link(".claude/skills/tidy", "../../.agents/skills/tidy")
        .folder(".codex")
        .folder(".cursor");
    assert_eq!(names(&home.json(&["list"])["skills"]), ["tidy"; 3]);
    let text = home.run(&["list"]).stdout;
    assert!(
        text.matches("tidy").count() == 1 && text.contains("Claude Code, Codex, Cursor"),
        "{text}"
    );
}
