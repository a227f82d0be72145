//! `heads why`.

use serde_json::{Value, json};

use crate::support::{Home, servers, skill, with_plugin};

/// The first row's reason code and the last step, for a name that does not load in `app`.
#[track_caller]
fn cause(home: Home, name: &str, more: &[&str]) -> (String, String) {
    let (home, arguments) = (home.folder("app"), [&["why", name, "--in", "app"], more].concat());
    let why = home.json(&arguments);
    assert_eq!(why["active"], false);
    let mut rows = ["servers", "skills", "plugins"].into_iter().filter_map(|kind| why[kind].get(0));
    let code = rows.next().map_or("", |row| row["reason"]["code"].as_str().unwrap());
    let step = why["next"].as_array().unwrap().last().unwrap().as_str().unwrap();

    let run = home.run(&arguments);
    assert_eq!(run.status, 1);
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    assert!(
        squeezed(&run.stdout).ends_with(&squeezed(step)),
        "the text ends with the fix:\n{}",
        run.stdout
    );
    (code.into(), step.into())
}

#[track_caller]
fn assert_cause(home: Home, name: &str, code: &str, fix: &str) {
    let (found, step) = cause(home, name, &[]);
    assert_eq!(found, code);
    assert!(step.contains(fix), "{step}");
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn five_causes_of_no_such_server_are_told_apart() {
    let other_project = json!({"projects": {"{{HOME}}/my site": servers(&["db"])}});
    assert_cause(
        Home::new().file(".claude.json", other_project).folder("my site"),
        "db",
        "other_project",
        "cd ~/'my site'",
    );
    assert_cause(
        Home::new().file(".claude-work/.claude.json", servers(&["db"])),
        "db",
        "other_account",
        "accounts exec claude-work -- claude",
    );
    assert_cause(
        Home::new().file(".claude/settings.json", servers(&["db"])),
        "db",
        "in_settings_file",
        "~/.claude.json",
    );
    assert_cause(
        Home::new().file("app/.claude/mcp.json", servers(&["db"])),
        "db",
        "file_not_read",
        "~/app/.mcp.json",
    );
    assert_cause(
        with_plugin(Home::new(), false),
        "db",
        "plugin_disabled",
        "claude plugin enable kit@shop",
    );
}

#[test]
fn winner_and_losers_are_named_with_their_files() {
    let home = Home::new()
        .file(".claude.json", servers(&["db", "other"]))
        .file(".claude/settings.json", json!({"enableAllProjectMcpServers": true}))
        .file("app/.mcp.json", servers(&["db"]));
    let why = home.json(&["why", "db", "--in", "app"]);
    let rows: Vec<_> = why["servers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["state"], it["file"]]))
        .collect();
    assert_eq!(
        Value::from(rows),
        json!([["active", "~/app/.mcp.json"], ["shadowed", "~/.claude.json"]])
    );
    home.heads(&["why", "db"]).current_dir(home.path.join("app")).assert().success();
}

#[test]
fn plugin_and_its_parts_answer_to_each_of_their_names() {
    let home = with_plugin(Home::new(), true);
    for (name, kind) in [
        ("kit", "plugins"),
        ("kit@shop", "plugins"),
        ("db", "servers"),
        ("plugin:kit:db", "servers"),
        ("greet", "skills"),
        ("/kit:greet", "skills"),
    ] {
        assert_eq!(home.json(&["why", name])[kind][0]["state"], "active", "{name}");
    }
}

#[test]
fn skill_in_the_wrong_layout_or_folder_is_found() {
    for path in [
        ".claude/skills/tidy.md",
        ".claude/skills/group/tidy/SKILL.md",
        ".claude/skills/tidy/skills.md",
    ] {
        assert_cause(
            Home::new().file(path, skill("tidy")),
            "tidy",
            "wrong_layout",
            "~/.claude/skills/tidy/SKILL.md",
        );
    }
    assert_cause(
        Home::new().file(".agents/skills/tidy/SKILL.md", skill("tidy")),
        "tidy",
        "wrong_folder",
        "~/.claude/skills/tidy",
    );
    assert_cause(
        Home::new().file("app/skills/tidy/SKILL.md", skill("tidy")),
        "tidy",
        "wrong_folder",
        "~/app/.claude/skills/tidy",
    );
}

#[cfg(unix)]
#[test]
fn dangling_link_is_the_answer() {
    assert_cause(
        Home::new().link(".claude/skills/tidy", "gone"),
        "tidy",
        "",
        "~/.claude/skills/tidy: It is a link to nothing",
    );
}

#[test]
fn file_that_the_client_refuses_is_looked_into() {
    assert_cause(
        Home::new().file("app/.mcp.json", format!("// mine\n{}", servers(&["db"]))),
        "db",
        "invalid_file",
        "Correct ~/app/.mcp.json at line 1",
    );
    assert_cause(
        Home::new().file(".claude.json", "{\"mcpServers\": {\"db"),
        "db",
        "",
        "It may be in ~/.claude.json",
    );
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn near_spelling_is_suggested_and_quoted() {
    let home = || Home::new().file(".claude.json", servers(&["github", "my; db", "unrelated"]));
    assert_cause(home(), "Githbu", "", "heads why github");
    assert_cause(home(), "my-db", "", "heads why 'my; db'");
    assert_cause(home(), "slack", "", "No client has");
}

#[test]
fn server_given_to_another_client_only_is_found() {
    let home = || Home::new().file(".cursor/mcp.json", servers(&["db"]));
    let server = &home().json(&["why", "db"])["servers"][0];
    assert_eq!(
        (&server["client"], &server["file"]),
        (&json!("cursor"), &json!("~/.cursor/mcp.json"))
    );
    let (code, step) = cause(home(), "db", &["--client", "claude-code"]);
    assert_eq!(
        (code.as_str(), step.as_str()),
        ("other_client", "Add it to ~/.claude.json as well.")
    );
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn fix_for_a_second_account_starts_that_account() {
    let home = Home::new().folder(".claude-work").file("app/.mcp.json", servers(&["db"]));
    let (_, step) = cause(home, "db", &["--account", "claude-work"]);
    assert!(step.contains("`cd ~/app && heads accounts exec claude-work -- claude`"), "{step}");
}

#[test]
fn broken_settings_are_the_cause_of_what_they_would_switch_on() {
    let settings = r#"{"enabledPlugins": {"kit@shop": true}, "enableAllProjectMcpServers": true,}"#;
    let home = || {
        with_plugin(Home::new(), true)
            .file(".claude/settings.json", settings)
            .file("app/.mcp.json", servers(&["shared"]))
    };
    for name in ["db", "shared"] {
        assert_cause(home(), name, "invalid_file", "Correct ~/.claude/settings.json");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn folders_that_no_account_lists_are_looked_into() {
    assert_cause(
        Home::new().file("app/pkg/.mcp.json", servers(&["db"])),
        "db",
        "other_project",
        "cd ~/app/pkg",
    );
    let cursor = Home::new().file("app/.cursor/mcp.json", servers(&["db"]));
    assert_eq!(cause(cursor, "db", &["--client", "claude-code"]).0, "other_client");
    let moved = json!({"projects": {"{{HOME}}/gone": servers(&["db"])}});
    assert_cause(Home::new().file(".claude.json", moved), "db", "other_project", "Add it again in");
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn long_command_stays_on_one_line() {
    let folder = "a long name ".repeat(8) + "app";
    let home = Home::new().file(&format!("{folder}/.mcp.json"), servers(&["db"]));
    assert!(
        home.run(&["why", "db", "--in", &folder])
            .stdout
            .contains(&format!("`cd ~/'{folder}' && claude`"))
    );
}

#[test]
fn first_line_names_no_client_without_a_file_in_the_home() {
    let home = Home::new()
        .file(".claude.json", "{}")
        .file("app/.claude/skills/tidy/SKILL.md", skill("tidy"))
        .file("app/.opencode/skills/sort/SKILL.md", skill("sort"));
    let text = home.run(&["why", "tidy", "--in", "app"]).stdout;
    assert!(
        text.starts_with("tidy loads here, in Claude Code.\n") && text.contains("OpenCode"),
        "{text}"
    );
    let text = home.run(&["why", "sort", "--in", "app"]).stdout;
    assert!(text.starts_with("sort is known to load here only in a client with no file"), "{text}");
}

#[test]
fn broken_file_comes_before_a_definition_elsewhere() {
    let home = Home::new()
        .file(".claude.json", r#"{"mcpServers": {"#)
        .file(".codex/config.toml", "[mcp_servers.docs]\ncommand = 'demo'\n");
    let why = home.json(&["why", "docs", "--client", "claude"]);
    assert_eq!(why["servers"][0]["reason"]["code"], "other_client");
    let step = why["next"].as_array().unwrap().last().unwrap().as_str().unwrap();
    assert!(step.starts_with("It may be in ~/.claude.json."), "{step}");
}
