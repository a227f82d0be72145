//! `heads list`: which rows there are, and what their fields hold.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, names, row, servers, skill, with_plugin};

fn ids(rows: &Value) -> Vec<&str> {
    rows.as_array().unwrap().iter().map(|row| row["id"].as_str().unwrap()).collect()
}

#[test]
#[cfg_attr(windows, ignore = "it expects paths as they are shown on Unix")]
fn every_source_of_claude_is_listed_in_order() {
    let state = json!({
        "mcpServers": {"mine": {"command": "demo-mcp"}},
        "projects": {"{{HOME}}/app": servers(&["local"]), "{{HOME}}/gone": servers(&["left"])},
        "claudeAiMcpEverConnected": ["Calendar", "Mail"],
    });
    let listing = with_plugin(Home::new(), true)
        .file(".claude.json", state)
        .file("app/.mcp.json", servers(&["shared"]))
        .file("app/.claude/skills/ours/SKILL.md", skill("ours"))
        .file(".claude/skills/tidy/SKILL.md", skill("tidy"))
        .file(".claude/commands/git/sync.md", "Syncs.\n")
        .file(".config/Claude/claude_desktop_config.json", servers(&["desk"]))
        .json(&["list"]);
    assert_eq!(
        ids(&listing["servers"]),
        [
            "code-local:~/gone:left",
            "code-local:~/app:local",
            "code-plugin:kit@shop:db",
            "code-project:~/app:shared",
            "code-user:mine",
            "desktop:desk"
        ]
    );
    assert_eq!(names(&listing["skills"]), ["git:sync", "kit:greet", "ours", "tidy"]);
    assert_eq!(row(&listing["skills"], "git:sync")["kind"], "command");
    assert_eq!(row(&listing["servers"], "shared")["state"], "pending");
    assert_eq!(listing["plugins"][0]["version"], "1.0.0");
    assert_eq!((&listing["connectors"], &listing["skipped"]), (&json!(2), &json!([])));
    assert_eq!(listing["projects"], json!(["~/app"]));
}

#[test]
fn server_is_reduced_to_its_shape() {
    let entry = json!({"command": "db-mcp", "args": ["--token", CANARY], "env": {"B": "1", "A_KEY": CANARY}});
    let listing =
        Home::new().file(".claude.json", json!({"mcpServers": {"db": entry}})).json(&["list"]);
    let expected = json!({
        "id": "code-user:db", "name": "db", "source": "code-user", "origin": null, "transport": "stdio",
        "command": "db-mcp", "arguments": 2, "host": null, "auth": "env", "env_keys": ["A_KEY", "B"],
        "header_keys": [], "status": "found", "file": "~/.claude.json", "fingerprint": "26e3e077dca8cf46",
        "client": "claude-code", "account": "claude", "listed_as": "db", "state": "active", "reason": null,
        "fix": null, "warnings": [], "secrets": [{"place": "env", "name": "A_KEY"}, {"place": "argument", "name": "2"}],
        "package": null, "launcher_host": null, "shadowed_by": null,
        "locator": {"file": "~/.claude.json", "format": "json", "keys": ["mcpServers", "db"]},
        "line": 1,
        "runs": {"programs": ["db-mcp"], "scripts": [], "packages": [], "hosts": [], "variables": []},
    });
    assert_eq!(listing["servers"], json!([expected]));
}

#[test]
fn auth_is_the_first_way_that_applies() {
    let remote = |url: &str| json!({"type": "http", "url": url});
    let entries = json!({
        "header": {"type": "sse", "url": "https://a.test/?k=1", "headers": {"X-Key": "${KEY}"}},
        "url": remote(&format!("https://a.test/{CANARY}/mcp")),
        "none-or-oauth": remote("https://a.test/mcp"),
        "env": {"command": "demo", "env": {"A": "1"}},
        "none": {"command": "heads", "args": ["mcp"]},
    });
    let listing = Home::new().file(".claude.json", json!({"mcpServers": entries})).json(&["list"]);
    for (name, _) in entries.as_object().unwrap() {
        assert_eq!(row(&listing["servers"], name)["auth"], **name);
    }
    assert_eq!(row(&listing["servers"], "none")["status"], "self");
}

#[test]
fn what_is_withheld_is_said_to_be() {
    let entry = json!({"command": format!("KEY={CANARY} npx"), "env": {format!("KEY={CANARY}"): "", "KEPT": ""}});
    let listing =
        Home::new().file(".claude.json", json!({"mcpServers": {"s": entry}})).json(&["list"]);
    let server = row(&listing["servers"], "s");
    assert_eq!((&server["command"], &server["env_keys"]), (&Value::Null, &json!(["KEPT"])));
    assert_eq!(
        server["warnings"].as_array().unwrap().iter().filter(|it| it["code"] == "withheld").count(),
        2
    );
}

#[test]
fn skill_has_its_description_keys_and_bundled_files() {
    let listing = Home::new()
        .file(
            ".claude/skills/folder/SKILL.md",
            "---\nname: tidy\ndescription: >\n  One\n  two\nmodel: x\n---\nBody\n",
        )
        .file(".claude/skills/folder/scripts/deep/run.sh", "")
        .file(".claude/skills/folder/scripts/a.sh", "")
        .file(".claude/skills/folder/other/b", "")
        .file(".claude/skills/bare/SKILL.md", format!("\n## {}\n", "word ".repeat(40)))
        .json(&["list"]);
    let tidy = row(&listing["skills"], "tidy");
    assert_eq!(tidy["description"], "One two");
    assert_eq!(tidy["frontmatter_keys"], json!(["description", "model", "name"]));
    assert_eq!(
        (&tidy["files"], &tidy["path"]),
        (&json!({"scripts": 2}), &json!("~/.claude/skills/folder"))
    );
    assert_eq!(
        row(&listing["skills"], "bare")["description"],
        format!("{}wo...", "word ".repeat(19))
    );
}

#[test]
fn desktop_is_found_in_each_platforms_folder() {
    let folders = [
        ".config/Claude",
        "Library/Application Support/Claude",
        "AppData/Roaming/Claude",
        "AppData/Local/Claude-3p",
    ];
    let add = |home: Home, folder| {
        home.file(&format!("{folder}/claude_desktop_config.json"), servers(&["s"]))
    };
    let listing = folders.into_iter().fold(Home::new(), add).json(&["list"]);
    assert_eq!(
        ids(&listing["servers"]),
        ["desktop:s", "desktop:s#2", "desktop:s#3", "desktop:s#4"]
    );
    assert_eq!(
        listing["servers"][3]["file"],
        "~/Library/Application Support/Claude/claude_desktop_config.json"
    );
}

#[test]
fn desktop_package_reads_its_own_copy_of_the_file() {
    let copy = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";
    let home = Home::new()
        .file("AppData/Roaming/Claude/claude_desktop_config.json", servers(&["outside"]))
        .file(copy, servers(&["inside"]));
    let listed = home.json(&["list"])["servers"].take();
    assert_eq!(row(&listed, "inside")["state"], "active");
    assert_eq!(row(&listed, "outside")["state"], "ignored");
    assert!(row(&listed, "outside")["fix"].as_str().unwrap().contains(copy));

    let with_older_install = home.folder("AppData/Local/AnthropicClaude").json(&["list"]);
    assert_eq!(row(&with_older_install["servers"], "outside")["state"], "unknown");
}

#[test]
fn desktop_refuses_a_byte_order_mark() {
    let text = format!("\u{feff}{}", servers(&["db"]));
    let home = Home::new().file("AppData/Roaming/Claude/claude_desktop_config.json", text);
    assert_eq!(row(&home.json(&["why", "db"])["servers"], "db")["state"], "invalid");
    assert!(
        home.json(&["list"])["skipped"][0]["reason"].as_str().unwrap().contains("byte-order mark")
    );
}

#[test]
fn folder_is_one_project_however_it_is_spelled() {
    let home = Home::new()
        .file(".claude.json", json!({"projects": {"{{HOME}}/app": {}, "{{HOME}}/app/../app": {}}}))
        .folder("app");
    assert_eq!(home.json(&["list"])["projects"], json!(["~/app"]));
}

#[test]
fn desktop_takes_no_remote_server_and_keeps_only_an_extensions_switch() {
    let manifest = |name: &str| {
        json!({"name": name, "server": {"mcp_config": {"command": "node", "args": ["${__dirname}/a.js"]}},
               "user_config": {"key": {"sensitive": true}}})
    };
    let listing = Home::new()
        .file(
            ".config/Claude/claude_desktop_config.json",
            json!({"mcpServers": {"remote": {"url": "https://a.test"}}}),
        )
        .file(".config/Claude/Claude Extensions/a/manifest.json", manifest("on"))
        .file(".config/Claude/Claude Extensions/b/manifest.json", manifest("off"))
        .file(".config/Claude/Claude Extensions/c/manifest.json", manifest("unsaid"))
        .file(
            ".config/Claude/Claude Extensions Settings/a.json",
            json!({"isEnabled": true, "userConfig": {"key": CANARY}}),
        )
        .file(".config/Claude/Claude Extensions Settings/b.json", json!({"isEnabled": false}))
        .json(&["list"]);
    for (name, state) in
        [("remote", "invalid"), ("on", "active"), ("off", "disabled"), ("unsaid", "unknown")]
    {
        assert_eq!(row(&listing["servers"], name)["state"], state);
    }
    let on = row(&listing["servers"], "on");
    assert_eq!((&on["auth"], &on["secrets"]), (&json!("keychain"), &json!([])));
}

#[test]
fn second_accounts_are_found_and_can_be_selected() {
    let home = Home::new()
        .file(".claude.json", servers(&["own"]))
        .file(".claude-work/.claude.json", servers(&["work"]))
        .file(".claude-helper/config.json", servers(&["no-account"]))
        .file(".codex-side/config.toml", "[mcp_servers.side]\ncommand = 'demo'\n")
        .file("other/claude-work/.claude.json", servers(&["named"]))
        .variable("CLAUDE_CONFIG_DIR", "{{HOME}}/other/claude-work");
    assert_eq!(
        ids(&home.json(&["list"])["servers"]),
        [
            "claude-work-2/code-user:named",
            "code-user:own",
            "claude-work/code-user:work",
            "codex-side/codex-user:side"
        ]
    );
    assert_eq!(names(&home.json(&["list", "--in", "."])["servers"]), ["named"]);
    assert_eq!(
        names(&home.json(&["list", "--in", ".", "--account", "claude-work"])["servers"]),
        ["work"]
    );
    assert_eq!(names(&home.json(&["list", "--in", ".", "--home", "{{HOME}}"])["servers"]), ["own"]);
    assert_eq!(names(&home.json(&["list", "--client", "codex"])["servers"]), ["side"]);
}

#[test]
fn file_that_several_projects_reach_is_listed_once() {
    let projects =
        json!({"projects": {"{{HOME}}/code/a": {}, "{{HOME}}/code/b": {}, "{{HOME}}/code/b/": {}}});
    let listing = Home::new()
        .file(".claude.json", projects)
        .file(".mcp.json", servers(&["in-home"]))
        .file("code/.mcp.json", servers(&["above"]))
        .file("code/.claude/skills/above/SKILL.md", skill("above"))
        .file("code/b/.mcp.json", servers(&["own"]))
        .folder("code/a")
        .json(&["list"]);
    assert_eq!(
        ids(&listing["servers"]),
        ["code-project:~/code:above", "code-project:~:in-home", "code-project:~/code/b:own"]
    );
    assert_eq!(names(&listing["skills"]), ["above"]);
}

#[test]
fn each_row_is_judged_in_its_own_project() {
    let mut state = servers(&["db"]);
    state["projects"] = json!({"{{HOME}}/app": servers(&["db"])});
    let home = with_plugin(Home::new(), false)
        .file(".claude.json", state)
        .file(".claude/skills/tidy/SKILL.md", skill("tidy"))
        .file("app/.claude/skills/tidy/SKILL.md", skill("tidy"))
        .file("app/.claude/settings.json", json!({"enabledPlugins": {"kit@shop": true}}));
    let states = |rows: &Value| {
        rows.as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {}", it["id"], it["state"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    let listing = home.json(&["list"]);
    assert_eq!(
        states(&listing["servers"]),
        ["code-local:~/app:db active", "code-plugin:kit@shop:db active", "code-user:db active"]
    );
    assert_eq!(
        states(&listing["skills"]),
        [
            "code-plugin:kit@shop:greet active",
            "code-project:~/app:tidy shadowed",
            "code-user:tidy active"
        ]
    );
    assert_eq!(states(&listing["plugins"]), ["kit@shop disabled", "kit@shop active"]);
    assert_eq!(listing["plugins"][1]["origin"], "~/app");
    assert_eq!(states(&home.json(&["list", "--in", "app"])["servers"])[2], "code-user:db shadowed");
}

#[test]
fn disabled_plugin_brings_no_row_and_its_broken_file_is_no_clients() {
    let listing = with_plugin(Home::new(), false)
        .file(".claude/plugins/cache/shop/kit/1.0.0/.mcp.json", "{")
        .json(&["list"]);
    assert_eq!(listing["plugins"][0]["state"], "disabled");
    assert_eq!((&listing["servers"], &listing["skipped"][0]["clients"]), (&json!([]), &json!([])));
}

#[test]
fn nested_skills_are_on_demand_and_only_searched_for_in_a_folder() {
    let home = Home::new()
        .file(".claude.json", json!({"projects": {"{{HOME}}/mono": {}}}))
        .file("mono/packages/web/.claude/skills/deploy/SKILL.md", skill("deploy"))
        .file("mono/node_modules/dep/.claude/skills/theirs/SKILL.md", skill("theirs"));
    assert_eq!(home.json(&["list"])["skills"], json!([]));
    let skills = &home.json(&["list", "--in", "mono"])["skills"];
    assert_eq!(names(skills), ["deploy"]);
    assert_eq!(
        (&skills[0]["state"], &skills[0]["origin"]),
        (&json!("on-demand"), &json!("~/mono/packages/web"))
    );
}

#[test]
fn summary_counts_the_listing_without_a_name() {
    let home = with_plugin(Home::new(), true).file(
        ".claude.json",
        json!({"mcpServers": {"acme": {"command": "demo", "env": {"TOKEN": CANARY}}, "bad": {}}}),
    );
    let expected = json!({
        "schema_version": 1, "servers": {"code-user": 2, "code-plugin": 1}, "skills": {"code-plugin": 1},
        "states": {"active": 2, "invalid": 1}, "plugins": 1, "connectors": 0, "skipped": 0, "secrets": 1,
        "distinct_skills": 1, "distinct_skills_by_source": {"code-plugin": 1},
    });
    assert_eq!(home.json(&["summary"]), expected);
}

#[test]
fn codex_profile_is_on_demand() {
    let listing = Home::new()
        .file(".codex/work.config.toml", "[mcp_servers.db]\ncommand = 'demo'\n")
        .json(&["list"]);
    let server = row(&listing["servers"], "db");
    assert_eq!(
        json!([server["state"], server["fix"]]),
        json!(["on-demand", "Run `codex --profile work`."])
    );
}

#[test]
fn filter_leaves_out_the_faults_of_files_that_it_does_not_need() {
    let home =
        Home::new().file(".claude.json", "{").file(".claude-work/.claude.json", servers(&["db"]));
    home.heads(&["doctor"]).assert().code(1);
    home.heads(&["doctor", "--account", "claude-work"]).assert().success();
    home.heads(&["doctor", "--client", "claude-desktop"]).assert().success();
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn codex_without_its_named_folder_loads_nothing() {
    let home = Home::new()
        .file(".agents/skills/x/SKILL.md", skill("x"))
        .variable("CODEX_HOME", "{{HOME}}/gone");
    let found = &home.json(&["list", "--in", ".", "--client", "codex"])["skills"][0];
    assert_eq!(json!([found["state"], found["fix"]]), json!(["blocked", "Run `mkdir -p ~/gone`."]));
}

#[test]
fn caches_in_a_state_file_are_no_servers() {
    let mut state = servers(&["db"]);
    state["noticeCache"] = json!({"url": "https://a.test/notice"});
    let listing = Home::new()
        .file(".claude.json", &state)
        .file(".claude/.claude.json", &state)
        .json(&["list"]);
    assert_eq!(names(&listing["servers"]), ["db", "db"]);
}

#[test]
fn kind_and_state_narrow_the_rows_in_text_and_json() {
    let home = with_plugin(Home::new(), true).file(".mcp.json", servers(&["theirs"]));
    let listing = home.json(&["list", "servers"]);
    assert_eq!(names(&listing["servers"]), ["plugin:kit:db", "theirs"]);
    assert_eq!((&listing["skills"], &listing["plugins"]), (&json!([]), &json!([])));
    assert_eq!(names(&home.json(&["list", "--state", "pending"])["servers"]), ["theirs"]);
    let text = home.run(&["list", "plugins"]).stdout;
    assert!(text.contains("kit@shop") && !text.contains("theirs"), "{text}");
    let text = home.run(&["list", "skills", "--state", "pending"]).stdout;
    assert!(text.starts_with("Found no skill that is pending."), "{text}");
}

#[test]
fn narrowed_skill_never_points_to_a_row_that_is_gone() {
    let home = Home::new().file(".claude/skills/tidy/SKILL.md", skill("tidy")).folder(".cursor");
    assert_eq!(home.json(&["list"])["skills"][1]["same_file_as"], "code-user:tidy");
    let narrowed = home.json(&["list", "--state", "unknown"]);
    assert_eq!(row(&narrowed["skills"], "tidy")["same_file_as"], Value::Null);
}

#[test]
fn plugins_skills_are_one_line_unless_skills_are_asked_for() {
    let home = with_plugin(Home::new(), true)
        .file(".claude/plugins/cache/shop/kit/1.0.0/skills/odd/SKILL.md", "---\n: [\n---\n");
    let text = home.run(&["list"]).stdout;
    assert!(text.contains("! kit@shop  active  2 skills, 1 with a warning\n"), "{text}");
    assert!(!text.contains("kit:greet"), "{text}");
    assert!(home.run(&["list", "skills"]).stdout.contains("kit:greet"));
}
