//! Problems that people have reported about what loads and about secrets, each with its answer.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, names, row, servers};

#[track_caller]
fn assert_says(text: &Value, part: &str) {
    assert!(text.as_str().unwrap().contains(part), "{text} lacks {part}");
}

#[test]
fn literal_authorization_header_is_named_and_never_shown() {
    let entry = json!({"type": "http", "url": "https://a.test/mcp", "headers": {"Authorization": format!("Bearer {CANARY}")}});
    let home = Home::new().file(".claude.json", json!({"mcpServers": {"docs": entry}}));
    assert_eq!(
        home.json(&["list"])["servers"][0]["secrets"],
        json!([{"place": "header", "name": "Authorization"}])
    );
    for command in ["list", "secrets"] {
        let text = home.run(&[command]).stdout;
        assert!(
            text.contains("Authorization") && text.contains("plain") && !text.contains(CANARY),
            "{text}"
        );
    }
}

#[test]
fn literal_key_in_a_project_says_file_field_and_tracking() {
    let home = Home::new()
        .file(
            "app/.mcp.json",
            json!({"mcpServers": {"db": {"command": "demo", "env": {"API_KEY": CANARY}}}}),
        )
        .bytes("app/.git/index", include_bytes!("git-indexes/version-2"));
    let found = home.json(&["secrets", "--in", "app"]);
    let finding = &found["findings"][0];
    assert_eq!(
        json!([finding["file"], finding["name"], finding["git_tracked"], found["files_read"]]),
        json!(["~/app/.mcp.json", "API_KEY", true, 1])
    );
    assert_says(&finding["fix"], "${API_KEY}");
}

#[test]
fn servers_in_settings_are_ignored_and_told_where_to_go() {
    let listing = Home::new().file(".claude/settings.json", servers(&["db"])).json(&["list"]);
    assert_eq!(row(&listing["servers"], "db")["state"], "ignored");
    assert_says(&listing["servers"][0]["fix"], "~/.claude.json");
}

#[test]
fn second_account_with_only_an_mcp_json_is_explained() {
    let home = Home::new()
        .file(".claude.json", servers(&["db"]))
        .file(".claude-work/mcp.json", servers(&["db"]));
    let why = home.json(&["why", "db", "--account", "claude-work"]);
    let (ignored, elsewhere) = (&why["servers"][0], &why["servers"][1]);
    assert_eq!(
        (&ignored["file"], &ignored["state"]),
        (&json!("~/.claude-work/mcp.json"), &json!("ignored"))
    );
    assert_says(&ignored["fix"], "~/.claude-work/.claude.json");
    assert_eq!(
        (&elsewhere["account"], &elsewhere["reason"]["code"]),
        (&json!("claude"), &json!("other_account"))
    );
}

#[test]
#[cfg_attr(windows, ignore = "it expects paths as they are shown on Unix")]
fn windows_keys_for_one_folder_warn_of_each_other() {
    let projects = json!({"C:/code/app": servers(&["one"]), "c:\\code\\app": servers(&["two"]), "c:/code/app": {}, "C:/other": servers(&["alone"])});
    let listing = Home::new().file(".claude.json", json!({"projects": projects})).json(&["list"]);
    for name in ["one", "two"] {
        let warning = &row(&listing["servers"], name)["warnings"][0];
        assert_eq!(warning["code"], "duplicate_project");
        for part in [
            "C:/code/app (holds one)",
            "c:\\code\\app (holds two)",
            "c:/code/app (holds no servers)",
        ] {
            assert_says(&warning["message"], part);
        }
    }
    assert_eq!(row(&listing["servers"], "alone")["warnings"], json!([]));
}

#[test]
fn codex_project_without_trust_says_where_trust_is_set() {
    let home = Home::new().file("app/.codex/config.toml", "[mcp_servers.db]\ncommand = 'demo'\n");
    let server = &home.json(&["list", "--in", "app"])["servers"][0];
    assert_eq!(
        (&server["state"], &server["reason"]["code"]),
        (&json!("pending"), &json!("needs_trust"))
    );
    assert_says(&server["fix"], "under `[projects]` in ~/.codex/config.toml");
}

#[test]
fn hundred_megabytes_of_history_give_the_server_alone() {
    let history = format!("\"{CANARY} {}\",", "x".repeat(1000)).repeat(100_000);
    let state = format!(
        r#"{{"projects": {{"/gone": {{"history": [{history}0]}}}}, "mcpServers": {{"db": {{"command": "demo"}}}}}}"#
    );
    let listing = Home::new().bytes(".claude.json", state).json(&["list"]);
    assert_eq!(names(&listing["servers"]), ["db"]);
    assert!(!listing.to_string().contains(CANARY));
}

#[test]
fn cut_off_state_file_is_invalid_and_never_nothing() {
    let home = Home::new().file(
        ".claude.json",
        format!("{{\"mcpServers\": {{\n\"db\": {{\"env\": {{\"K\": \"{CANARY}"),
    );
    let skipped = &home.json(&["list"])["skipped"][0];
    assert_eq!((&skipped["code"], &skipped["line"]), (&json!("invalid"), &json!(2)));
    let text = home.run(&["list"]).stdout;
    assert!(
        text.contains("line 2") && !text.contains("Nothing found") && !text.contains(CANARY),
        "{text}"
    );
}

#[cfg(unix)]
#[test]
fn skills_folder_linked_to_dotfiles_in_the_home_is_read() {
    let home = Home::new()
        .file("dotfiles/skills/tidy/SKILL.md", crate::support::skill("tidy"))
        .link(".claude/skills", "{{HOME}}/dotfiles/skills");
    assert_eq!(names(&home.json(&["list"])["skills"]), ["tidy"]);
}

#[test]
fn unquoted_colon_keeps_the_description_with_a_warning() {
    let text = "---\nname: tidy\ndescription: Use when: asked\n---\n";
    let listing = Home::new()
        .file(".claude/skills/a/SKILL.md", text)
        .file(".codex/skills/a/SKILL.md", text)
        .json(&["list"]);
    for found in [&listing["skills"][0], &listing["skills"][1]] {
        assert_eq!(
            (&found["description"], &found["state"]),
            (&json!("Use when: asked"), &json!("active"))
        );
        assert_says(&found["warnings"][0]["message"], "strict parsers reject it");
    }
}

#[test]
fn unset_variable_and_foreign_syntax_are_warned_of() {
    let entry = |value: &str| json!({"type": "http", "url": "https://a.test", "headers": {"Authorization": value}});
    let entries = json!({"unset": entry("Bearer ${DOCS_TOKEN}"), "foreign": entry("${env:SET}"), "set": entry("${SET}${OTHER:-}")});
    let listing = Home::new()
        .file(".claude.json", json!({"mcpServers": entries}))
        .variable("SET", CANARY)
        .json(&["list"]);
    assert_says(
        &row(&listing["servers"], "unset")["warnings"][0]["message"],
        "DOCS_TOKEN is not set",
    );
    assert_says(
        &row(&listing["servers"], "foreign")["warnings"][0]["message"],
        "does not expand `${env:NAME}`. Write `${SET}`",
    );
    assert_eq!(row(&listing["servers"], "set")["warnings"], json!([]));
    assert!(!listing.to_string().contains(CANARY));
}
