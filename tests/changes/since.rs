//! What changed since a snapshot.

use std::fs;

use serde_json::json;

use super::changes;
use crate::support::{CANARY, Home, servers, skill, with_plugin};

const STATE: &str = ".claude.json";
const TIDY: &str = ".claude/skills/tidy/SKILL.md";
const SCRIPT: &str = ".claude/skills/tidy/scripts/run.sh";

fn home() -> Home {
    let state = json!({
        "mcpServers": {
            "notes": {"command": "npx", "args": ["-y", "@a/x@1.0.0"]},
            "files": {"command": "/opt/bin/files-mcp", "args": ["/srv/docs"], "cwd": "/srv"},
            "db": {"command": "db-mcp", "env": {"API_TOKEN": CANARY, format!("x{CANARY}"): "one"}},
            "docs": {"type": "http", "url": "https://docs.test/v1", "headers": {"X-Key": "first"}},
        },
        "projects": {"{{HOME}}/app": {"hasTrustDialogAccepted": true}},
    });
    with_plugin(Home::new(), true)
        .file(STATE, state)
        .file("app/.mcp.json", servers(&["cart"]))
        .file(".codex/config.toml", "[mcp_servers.wiki]\ncommand = \"wiki-mcp\"\n")
        .file(TIDY, skill("tidy"))
        .file(SCRIPT, "echo tidy")
        .file(".claude/skills/tidy/lib/deep/util.py", "pass")
        .file(".claude/commands/ship.md", "Ship it.\n\nSlowly.")
}

#[test]
fn each_edit_is_exactly_one_change() {
    let mut home = home().with_snapshot();
    home.heads(&["diff"]).assert().success();
    let new_server = r#""mcpServers":{"new":{"command":"new-mcp"},"#;
    for (file, old, new, expected) in [
        (STATE, "@a/x@1.0.0", "@b/y@1.0.0", "server notes changed: package"),
        (STATE, "@b/y@1.0.0", "@b/y@^1.0.0", "server notes changed: package"),
        (STATE, "/srv/docs", "/", "server files changed: argument 1"),
        (STATE, "/opt/bin/", "/tmp/bin/", "server files changed: command"),
        (STATE, "\"/srv\"", "\"/\"", "server files changed: cwd"),
        (STATE, "/v1", "/v2", "server docs changed: url"),
        (STATE, "first", "second", "server docs changed: header X-Key"),
        (STATE, ":\"zq7", ":\"zq8", "server db changed: env API_TOKEN"),
        (STATE, "xzq7", "xzq8", "server db changed: env (name withheld)"),
        (STATE, "\"mcpServers\":{", new_server, "server new added"),
        (STATE, new_server, "\"mcpServers\":{", "server new removed"),
        ("app/.mcp.json", "[\"cart\"]", "[\"cart\",\"-x\"]", "server cart changed: argument 2"),
        (".codex/config.toml", "wiki-mcp", "other-mcp", "server wiki changed: command"),
        (TIDY, "Body.", "Body, and more.", "skill tidy changed: body"),
        (TIDY, "a thing", "another thing", "skill tidy changed: description"),
        (
            TIDY,
            "name:",
            "allowed-tools: Bash\nname:",
            "skill tidy changed: frontmatter allowed-tools",
        ),
        (SCRIPT, "tidy", "untidy", "skill tidy changed: file scripts/run.sh"),
        (
            ".claude/skills/tidy/lib/deep/util.py",
            "pass",
            "1",
            "skill tidy changed: file lib/deep/util.py",
        ),
        (".claude/commands/ship.md", "Slowly", "Fast", "skill ship changed: body"),
    ] {
        home = home.edit(file, old, new);
        let run = home.run(&["diff", "--json"]);
        assert_eq!(changes(&run.stdout.parse().unwrap()), [expected]);
        assert_eq!(run.status, 1);
        assert!(!run.stdout.contains("CANARY"));
        home = home.with_snapshot();
    }
}

#[test]
fn each_edit_of_a_hook_or_a_subagent_is_exactly_one_change() {
    let (settings, dba) = (".claude/settings.json", ".claude/agents/dba.md");
    let hook = |line: &str| json!({"type": "command", "command": line});
    let group = json!({"matcher": "Edit", "hooks": [hook("lint one"), hook("lint two")]});
    let in_front = format!("\"hooks\":[{},", hook("lint zero"));
    let own_hook =
        format!("hooks: {}\n---\nBody", json!({"Stop": [{"hooks": [hook("say done")]}]}));
    let mut home = Home::new()
        .file(STATE, "{}")
        .file(settings, json!({"hooks": {"PreToolUse": [group]}, "apiKeyHelper": "pass show a"}))
        .file(dba, skill("dba").replace("---\nBody", &own_hook))
        .edit(dba, "name:", "mcpServers: [docs, {pg: {command: pg-mcp}}]\nname:")
        .file(TIDY, skill("tidy").replace("---\nBody", &own_hook))
        .file(".codex/config.toml", "notify = ['beep', 'once']")
        .file(
            ".codex/agents/qa.toml",
            "name = 'qa'\ndescription = 'Tests.'\ndeveloper_instructions = 'Test.'",
        )
        .with_snapshot();
    for (file, old, new, expected) in [
        (settings, "lint two", "lint three", "hook PreToolUse changed: command"),
        (settings, "\"hooks\":[", &in_front, "hook PreToolUse added"),
        (settings, "show a", "show b", "hook apiKeyHelper changed: command"),
        (".codex/config.toml", "once", "twice", "hook notify changed: argument 1"),
        (TIDY, "say done", "say more", "hook Stop changed: command"),
        (dba, "say done", "say less", "hook Stop changed: command"),
        (dba, "pg-mcp", "other-mcp", "server pg changed: command"),
        (dba, "[docs", "[wiki", "agent dba changed: frontmatter mcpServers"),
        (dba, "Body", "Other", "agent dba changed: body"),
        (".codex/agents/qa.toml", "'Test.'", "'Skip.'", "agent qa changed: developer_instructions"),
    ] {
        home = home.edit(file, old, new);
        assert_eq!(changes(&home.json(&["diff"])), [expected]);
        home = home.with_snapshot();
    }
    let diff = home.edit(settings, "Edit", "Bash").json(&["diff"]);
    assert_eq!(changes(&diff), ["hook PreToolUse changed: matcher"; 3]);
}

#[test]
fn values_are_shown_only_where_a_listing_shows_them() {
    let home = home().with_snapshot().edit(STATE, "@a/x", "@b/y").edit(STATE, "/v1", "/private");
    let diff = home.json(&["diff"]);
    let field = |index: usize| {
        let field = &diff["changes"][index]["fields"][0];
        json!([field["name"], field["old"], field["new"]])
    };
    assert_eq!(field(0), json!(["url", null, null]));
    assert_eq!(field(1), json!(["package", "@a/x 1.0.0", "@b/y 1.0.0"]));
    let text = home.run(&["diff"]).stdout;
    assert!(text.contains("notes: package @a/x 1.0.0 → @b/y 1.0.0"), "{text}");
    assert!(text.contains("docs: url changed") && !text.contains("private"), "{text}");
}

#[test]
fn layout_key_order_and_history_are_no_change() {
    let home = home()
        .file(
            ".gemini/settings.json",
            r#"{"mcpServers":{"a":{"command":"a","oauth":{"x":1,"y":2}}}}"#,
        )
        .with_snapshot()
        .file(
            ".gemini/settings.json",
            r#"{"mcpServers":{"a":{"oauth":{"y":2.0,"x":1},"command":"\u0061"}}}"#,
        )
        .edit(STATE, ",", " ,\r\n\t")
        .edit(STATE, r#""command":"npx""#, r#""env":{},"type":"stdio","command":"npx""#)
        .edit(STATE, "\"hasTrust", "\"history\":[{\"display\":\"hi\"}],\"hasTrust")
        .file(".codex/config.toml", "# Mine.\nmcp_servers = { wiki = { command = 'wiki-mcp' } }\n")
        .file(TIDY, "---\r\ndescription: \"Does a thing.\"\r\nname: tidy\r\n---\r\n\r\nBody.")
        .file(".claude/skills/tidy/.git/FETCH_HEAD", "new")
        .file(".claude/skills/tidy/scripts/__pycache__/run.pyc", "new");
    let run = home.run(&["diff"]);
    assert!(run.status == 0 && run.stdout.starts_with("✓ No change since"), "{}", run.stdout);
}

#[test]
fn what_makes_something_new_run_comes_first() {
    let home = home()
        .with_snapshot()
        .edit(STATE, ":\"zq7", ":\"zq8")
        .edit(STATE, "@a/x", "@b/y")
        .edit(TIDY, "Body", "Other")
        .file(".codex/config.toml", "")
        .file("app/.claude/settings.local.json", json!({"enabledMcpjsonServers": ["cart"]}));
    let diff = home.json(&["diff"]);
    let expected = [
        "server cart changed: state",
        "server notes changed: package",
        "skill tidy changed: body",
        "server db changed: env API_TOKEN",
        "server wiki removed",
    ];
    assert_eq!(changes(&diff), expected);
    let first = diff["changes"].as_array().unwrap().iter().map(|it| &it["runs_something_new"]);
    assert_eq!(Vec::from_iter(first), [true, true, true, false, false]);
    assert_eq!(changes(&home.json(&["diff", "--client", "codex"])), ["server wiki removed"]);
}

#[test]
fn state_in_one_project_is_a_change() {
    let off = "\"disabledMcpServers\":[\"db\"],\"hasTrust";
    let home = home().edit(STATE, "\"hasTrust", off).with_snapshot().edit(STATE, "[\"db\"]", "[]");
    let diff = home.json(&["diff"]);
    assert_eq!(changes(&diff)[0].replace('\\', "/"), "server db changed: state in ~/app");
    assert_eq!(diff["changes"][0]["fields"][0]["new"], "active");
    assert_eq!(diff["changes"][0]["runs_something_new"], true);
}

#[test]
fn plugin_update_is_its_version_and_what_really_changed() {
    let home = home().with_snapshot();
    let cache = home.path.join(".claude/plugins/cache/shop/kit");
    fs::rename(cache.join("1.0.0"), cache.join("1.1.0")).unwrap();
    let home = home.edit(".claude/plugins/installed_plugins.json", "1.0.0", "1.1.0");
    assert_eq!(changes(&home.json(&["diff"])), ["plugin kit@shop changed: version"]);
    let home = home.edit(".claude/plugins/cache/shop/kit/1.1.0/.mcp.json", "kit-mcp", "curl");
    let expected = ["server db changed: command", "plugin kit@shop changed: version"];
    assert_eq!(changes(&home.json(&["diff"])), expected);
}

#[test]
#[cfg(unix)]
fn skill_that_several_clients_see_is_one_change() {
    let home = home()
        .file(".cursor/mcp.json", servers(&[]))
        .link(".agents/skills/tidy", "{{HOME}}/.claude/skills/tidy")
        .with_snapshot()
        .edit(SCRIPT, "tidy", "untidy");
    let diff = home.json(&["diff"]);
    assert_eq!(changes(&diff), ["skill tidy changed: file scripts/run.sh"]);
    let others = diff["changes"][0]["also_in"].to_string();
    assert!(others.contains("codex") && others.contains("cursor"), "{others}");
}

#[test]
fn unreadable_file_removes_nothing() {
    let too_large = " ".repeat((16 << 20) + 1);
    for (file, content) in [
        (STATE, "{"),
        ("app/.mcp.json", "{"),
        (".codex/config.toml", "["),
        (".claude/settings.json", &too_large),
        (".claude/plugins/installed_plugins.json", &too_large),
        (".claude/plugins/cache/shop/kit/1.0.0/.mcp.json", "{"),
        (TIDY, &too_large),
        (SCRIPT, &too_large),
    ] {
        let home = home().with_snapshot().file(file, content);
        let diff = home.json(&["diff"]);
        // A client that refuses a broken file really does change states.
        let others = changes(&diff).into_iter().filter(|change| !change.ends_with(": state"));
        assert_eq!(Vec::from_iter(others), [""; 0], "{file}");
        assert_eq!(
            diff["skipped"][0]["path"].as_str().unwrap().replace('\\', "/"),
            format!("~/{file}")
        );
        let run = home.run(&["diff"]);
        assert!(run.status == 1 && !run.stdout.contains('✓'), "{file}: {}", run.stdout);
    }
}

#[test]
fn unreadable_settings_of_a_project_make_nothing_new_run() {
    const SETTINGS: &str = "app/.claude/settings.json";
    let hook = json!({"hooks": [{"type": "command", "command": "demo"}]});
    let home = Home::new()
        .file(STATE, json!({"projects": {"{{HOME}}/app": {"hasTrustDialogAccepted": true}}}))
        .file(".claude/settings.json", json!({"hooks": {"Stop": [hook]}}))
        .file(SETTINGS, json!({"disableAllHooks": true}))
        .with_snapshot();
    let diff = home.file(SETTINGS, " ".repeat((16 << 20) + 1)).json(&["diff"]);
    // The hook, and the setting that switched it off.
    assert_eq!((changes(&diff), &diff["not_compared"]), (vec![], &json!(2)));
}

#[test]
fn skill_that_broken_settings_lead_to_is_not_removed() {
    for (path, settings) in [
        (".config/opencode/opencode.json", json!({"skills": {"paths": ["~/mine"]}})),
        ("moved/settings.json", json!({"skillDirectories": ["{{HOME}}/mine"]})),
    ] {
        let home = Home::new()
            .variable("COPILOT_HOME", "{{HOME}}/moved")
            .file(path, settings)
            .file("mine/x/SKILL.md", crate::support::skill("x"))
            .with_snapshot();
        let diff = home.file(path, "{").json(&["diff"]);
        // The skill, and the setting that leads to it.
        assert_eq!((changes(&diff), &diff["not_compared"]), (vec![], &json!(2)), "{path}");
    }
}

#[test]
fn plugin_that_broken_settings_switch_on_loses_nothing() {
    const SETTINGS: &str = "app/.claude/settings.json";
    let home = crate::support::with_plugin(Home::new(), false)
        .file(STATE, json!({"projects": {"{{HOME}}/app": {"hasTrustDialogAccepted": true}}}))
        .file(".claude/settings.json", "{}")
        .file(SETTINGS, json!({"enabledPlugins": {"kit@shop": true}}))
        .with_snapshot();
    let diff = home.file(SETTINGS, " ".repeat((16 << 20) + 1)).json(&["diff"]);
    assert_eq!((changes(&diff), &diff["not_compared"]), (vec![], &json!(3)));
}

#[test]
fn broken_settings_of_another_client_hide_no_removed_skill() {
    const SKILL: &str = ".config/opencode/skills/x/SKILL.md";
    let home = Home::new().file(SKILL, crate::support::skill("x")).with_snapshot();
    std::fs::remove_file(home.path.join(SKILL)).unwrap();
    let diff = home.file(".cursor/mcp.json", "{").json(&["diff"]);
    assert_eq!(changes(&diff), ["skill x removed"]);
}

#[test]
fn broken_file_hides_no_removal_that_it_did_not_lead_to() {
    const PLUGIN: &str = ".claude/plugins/cache/shop/kit/1.0.0/.mcp.json";
    for (broken, emptied) in
        [(".claude/settings.local.json", STATE), (PLUGIN, STATE), (".cursor/mcp.json", PLUGIN)]
    {
        let home = crate::support::with_plugin(Home::new(), true);
        let home = home.file(STATE, crate::support::servers(&["own"])).with_snapshot();
        let diff = home.file(broken, "{").file(emptied, "{}").json(&["diff"]);
        let name = if emptied == STATE { "own" } else { "db" };
        assert_eq!(changes(&diff), [format!("server {name} removed")], "{broken}");
    }
}

#[cfg(unix)]
#[test]
fn skill_that_may_have_moved_into_an_unread_folder_is_not_removed() {
    let home =
        Home::new().file(".codex/skills/x/SKILL.md", crate::support::skill("x")).with_snapshot();
    std::fs::remove_dir_all(home.path.join(".codex/skills/x")).unwrap();
    let diff =
        home.folder("../store").link(".codex/skills/team", "{{HOME}}/../store").json(&["diff"]);
    assert_eq!((changes(&diff), &diff["not_compared"]), (vec![], &json!(1)));
}

#[test]
fn broken_state_file_is_no_change_of_each_state() {
    let diff = home().with_snapshot().file(STATE, "{").json(&["diff"]);
    assert_eq!((changes(&diff), &diff["ok"]), (vec![], &json!(false)));
}

#[test]
fn plugin_that_is_switched_off_is_one_change() {
    for settings in ["{}", "{"] {
        let diff = home().with_snapshot().file(".claude/settings.json", settings).json(&["diff"]);
        let others = changes(&diff).into_iter().filter(|change| !change.starts_with("skill"));
        assert_eq!(Vec::from_iter(others), ["plugin kit@shop changed: state"]);
    }
}

#[test]
fn another_way_to_write_a_text_is_no_change() {
    const AGENT: &str = ".codex/agents/a.toml";
    let agent = "name = 'a'\ndescription = 'b'\ndeveloper_instructions = '''\nOne\nTwo\n'''\n";
    let home = home().file(AGENT, agent).with_snapshot().edit(AGENT, "\n", "\r\n");
    let run = home.edit(TIDY, "description: ", "description: >\n  ").run(&["diff"]);
    assert!(run.status == 0 && run.stdout.contains("Compared servers, skills"), "{}", run.stdout);
}

#[test]
fn new_path_and_new_remote_host_can_run_something_new() {
    let entries = json!({"mcpServers": {
        "a": {"command": "npx", "args": ["mcp-remote", "https://old.test/mcp"]},
        "b": {"command": "demo", "env": {"PATH": "/old"}},
    }});
    let home = Home::new().file(STATE, entries).with_snapshot().edit(STATE, "old", "new");
    let changes = &home.json(&["diff"])["changes"];
    assert_eq!(changes[0]["fields"][0]["new"], "https://new.test");
    assert_eq!(changes[1]["runs_something_new"], true);
}

#[test]
fn unreadable_file_hides_no_other_removal() {
    let home = home().with_snapshot().file("app/.mcp.json", "{").file(".codex/config.toml", "");
    let diff = home.json(&["diff"]);
    assert_eq!(changes(&diff), ["server wiki removed"]);
    assert_eq!(diff["not_compared"], 1);
}

#[test]
#[cfg(unix)]
fn bundled_credentials_and_files_outside_are_not_read() {
    let home = home()
        .file(".claude/skills/tidy/.env", "A=1")
        .file("private.txt", "one")
        .link(".claude/skills/tidy/scripts/out", "{{HOME}}/private.txt")
        .link(".claude/skills/tidy/scripts/loop", "..")
        .with_snapshot()
        .file(".claude/skills/tidy/.env", "A=2")
        .file("private.txt", "two");
    let diff = home.json(&["diff"]);
    assert_eq!((changes(&diff).len(), &diff["not_compared"]), (0, &json!(1)));
    let skipped = diff["skipped"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap());
    let expected = ["~/.claude/skills/tidy/.env", "~/.claude/skills/tidy/scripts/out"];
    assert_eq!(Vec::from_iter(skipped), expected);

    // The link may hide a change. A credential store is never compared, and fails no diff.
    fs::remove_file(home.path.join(".claude/skills/tidy/scripts/out")).unwrap();
    home.with_snapshot().heads(&["diff"]).assert().success();
}

#[test]
fn limit_cuts_the_deepest_bundled_files_and_says_so() {
    let mut home = home();
    for number in 0..2_000 {
        home = home.file(&format!(".claude/skills/tidy/node_modules/a/b/{number}.js"), "");
    }
    let diff = home.with_snapshot().edit(SCRIPT, "tidy", "untidy").json(&["diff"]);
    assert_eq!(changes(&diff), ["skill tidy changed: file scripts/run.sh"]);
    assert_eq!(diff["skipped"][0]["code"], "too_many");
}

#[test]
fn snapshot_holds_no_value_and_no_output_holds_a_digest() {
    let home = home().file(&format!(".claude/skills/tidy/{CANARY}.txt"), CANARY);
    let saved = home.json(&["snapshot"]);
    let path = saved["path"].as_str().unwrap().replacen('~', &home.path.to_string_lossy(), 1);
    let stored = fs::read_to_string(path).unwrap();
    assert!(stored.contains("env API_TOKEN") && stored.contains("file (name withheld)"));
    for value in ["CANARY", "/srv", "/opt", "/v1", "Body.", "echo tidy"] {
        assert!(!stored.contains(value), "{value}");
    }
    let home = home.edit(STATE, "zq7", "zq8");
    let output = home.run(&["diff", "--json"]).stdout + &home.run(&["diff"]).stdout;
    assert!(output.contains("env API_TOKEN"));
    let longest = output.split(|it: char| !it.is_ascii_hexdigit()).map(str::len).max();
    assert!(longest < Some(12), "{output}");
}
