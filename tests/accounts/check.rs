//! `heads check`. What the real CLIs start is tested by `cargo xtask e2e check`.

use super::*;
use crate::support::servers;

const APP: &str = "{{HOME}}/app";

/// The output of `claude mcp get`.
pub(super) fn got(scope: &str, status: &str) -> String {
    format!("  Scope: {scope} config\n  Status: {status}\n  Args: {CANARY}\n  Status: ✔ Connected")
}

/// Claude Code with the servers `user`, `local`, `approved` and `unapproved` in `app`.
fn claude(script: Value) -> Home {
    let record = with(servers(&["local"]), json!({"hasTrustDialogAccepted": true}));
    machine()
        .fake("claude", script)
        .file(".claude.json", with(servers(&["user"]), json!({"projects": {APP: record}})))
        .file("app/.mcp.json", servers(&["approved", "unapproved"]))
        .file("app/.claude/settings.json", json!({"enabledMcpjsonServers": ["approved"]}))
}

pub(super) fn codex(script: Value) -> Home {
    let config = "[mcp_servers.a]\ncommand = 'a'\n[mcp_servers.b]\ncommand = 'b'\n";
    let script = with(json!({"config": {"a": {}, "b": {}, "unseen": {}}}), script);
    machine().fake("codex", script).file(".codex/config.toml", config).folder("app")
}

pub(super) fn results(check: &Value) -> Vec<String> {
    let mut results = lines(&check["servers"], &["name", "state", "detail_code"]);
    results.sort();
    results
}

fn runs_in_app(home: &Home) -> Vec<Value> {
    let runs = home.logged("claude", "arguments").into_iter();
    runs.filter(|run| run["folder"] == home.fill(APP)).collect()
}

pub(super) fn thread(home: &Home) -> Value {
    let mut requests = home.logged("codex", "request").into_iter();
    requests.rfind(|it| it["request"]["method"] == "thread/start").unwrap()["request"]["params"]
        .take()
}

#[test]
fn server_that_is_tried_again_gets_its_answer_while_the_login_is_checked() {
    let home = claude(json!({"servers": [claude_server("user", "needs-auth")]}));
    assert_eq!(results(&home.clean(&["check", "user"])), ["user | needs_auth"]);
    let requests = Value::from(home.logged("claude", "request")).to_string();
    assert!(requests.contains("mcp_reconnect") && requests.contains("get_status"), "{requests}");
}

#[test]
fn in_a_trusted_folder_one_session_starts_what_loads_and_names_every_tool() {
    let failed =
        with(claude_server("local", "failed"), json!({"error": format!("spawn {CANARY} ENOENT")}));
    let [user, approved, unapproved] =
        ["user", "approved", "unapproved"].map(|name| claude_server(name, "connected"));
    let home = claude(json!({
        "trusted": APP,
        "settings": {"enabledMcpjsonServers": ["approved"]},
        "servers": [user, approved, unapproved, failed],
    }));
    let check = home.clean(&["check", "--in", "app"]);
    let expected =
        ["approved | connected", "local | failed | program_not_found", "user | connected"];
    assert_eq!(results(&check), expected);
    assert!(check["next"][0].as_str().unwrap().contains("unapproved (pending)"), "{check}");
    assert_eq!(lines(&check["not_checked"], &["name", "state"]), ["unapproved | pending"]);
    let listed = lines(&home.json(&["list", "--in", "app"])["servers"], &["id", "name"]);
    assert!(lines(&check["servers"], &["id", "name"]).iter().all(|row| listed.contains(row)));
    assert_eq!(lines(&check["servers"][1]["tool_list"], &["name"]), ["", "b"]);
    let [session] = &runs_in_app(&home)[..] else { panic!("there was not one run in the folder") };
    let rejected = session["settings"]["disabledMcpjsonServers"].as_array().unwrap();
    assert!(rejected.contains(&"user".into()) && !rejected.contains(&"approved".into()));

    let run = home.run(&["check", "--in", "app"]);
    let fix = check["servers"][0]["fix"].as_str().unwrap();
    assert!(
        fix.starts_with("Correct local in ~/.claude.json: The program") && !fix.contains("still"),
        "{fix}"
    );
    assert!(run.stdout.lines().all(|line| line.chars().count() <= 80), "{}", run.stdout);
    assert_eq!((run.status, home.run(&["check", "user", "--in", "app"]).status), (1, 0));
}

#[test]
fn claude_codes_own_token_figures_come_from_a_session_without_servers() {
    for trusted in [APP, ""] {
        let home = machine().fake("claude", json!({"trusted": trusted}));
        let home = home.file("app/.claude/skills/tidy/SKILL.md", crate::support::skill("tidy"));
        let check = home.clean(&["check", "--in", "app"]);
        let expected = json!([{
            "client": "claude-code", "account": "claude", "with_project": trusted == APP,
            "window_tokens": 200_000, "skill_tokens": 1_700, "agent_tokens": 42,
        }]);
        assert_eq!(check["context"], expected);
        let [run] = &home.logged("claude", "arguments")[..] else {
            panic!("there was not one run")
        };
        assert!(run.to_string().contains("--strict-mcp-config"));
    }
}

#[test]
fn nothing_runs_in_a_folder_that_the_cli_does_not_call_trusted_whatever_the_files_say() {
    for (script, code, fix) in [
        (json!({}), "folder_untrusted", "accept the question"),
        (json!({"trusted": APP, "does_not_know": "set_cwd"}), "cli_too_old", "npm install"),
        (json!({"trusted": APP, "refuses": "set_cwd"}), "trust_unknown", "look at /mcp"),
    ] {
        let home = claude(with(script, json!({"servers": [claude_server("user", "connected")]})));
        let check = home.clean(&["check", "--in", "app"]);
        let expected = [
            format!("approved | unknown | {code}"),
            format!("local | unknown | {code}"),
            "user | connected".into(),
        ];
        assert!(check["servers"][0]["fix"].as_str().unwrap().contains(fix), "{check}");
        assert_eq!(check.to_string().contains("told to trust"), code == "folder_untrusted");
        assert_eq!(check.to_string().contains("cannot be asked"), code == "cli_too_old");
        assert_eq!(results(&check), expected);
        assert_eq!((&check["ok"], runs_in_app(&home)), (&json!(false), Vec::new()));
    }
}

#[test]
fn server_that_only_heads_takes_for_approved_is_left_to_mcp_get() {
    let token = ["ghp", "_", "4Fq9zL2mX7vB1nR8tK3w"].concat();
    let tools = json!([{"name": "drop", "annotations": {"destructive": true}}, {"name": token}]);
    let server = with(claude_server("approved", "connected"), json!({"tools": tools}));
    let check = |get: String| {
        let home = claude(json!({"trusted": APP, "get": {"*": get}, "servers": [server]}));
        let row = home.clean(&["check", "approved", "--in", "app"])["servers"][0].take();
        (row, runs_in_app(&home).into_iter().rfind(|run| run["arguments"][0] == "-p"))
    };

    let (row, session) = check(got("Project", "✔ Connected"));
    assert_eq!(lines(&row["tool_list"], &["name", "destructive"]), ["", "drop | true"]);
    let settings = &session.unwrap()["settings"];
    assert_eq!(settings["allowedMcpServers"], json!([{"serverName": "approved"}]));
    assert!(lines(&settings["deniedMcpServers"], &["serverName"]).contains(&"unapproved".into()));

    let (row, session) = check(got("Project", "⏸ Pending approval"));
    assert_eq!((&row["detail_code"], session), (&json!("not_checked"), None));

    // The CLI used another definition than heads expected, so the project's must not be loaded.
    let (_, session) = check(got("User", "✔ Connected"));
    assert_eq!(session.unwrap()["settings"]["disabledMcpjsonServers"][0], "approved");
}

#[test]
fn project_entry_cannot_start_under_the_name_of_a_plugins_server() {
    let name = "plugin:kit:one";
    let get = json!({"*": got("Dynamic", "✔ Connected")});
    let home = claude(json!({"trusted": APP, "get": get}))
        .file(".claude/skills/kit/.claude-plugin/plugin.json", json!({"name": "kit"}))
        .file(".claude/skills/kit/.mcp.json", servers(&["one"]))
        .file("app/.mcp.json", servers(&[name]));
    assert!(
        results(&home.clean(&["check", "--in", "app"])).contains(&format!("{name} | connected"))
    );
    let sessions = runs_in_app(&home).into_iter().filter(|run| run["arguments"][0] == "-p");
    let lists =
        Vec::from_iter(sessions.map(|run| run["settings"]["disabledMcpjsonServers"].clone()));
    assert!(lists.len() > 1 && lists.iter().all(|it| it.to_string().contains(name)), "{lists:?}");
}

#[test]
fn codex_logs_to_a_folder_that_is_removed() {
    let home = codex(json!({"servers": [codex_server("a")]})).variable("CODEX_SQLITE_HOME", APP);
    home.clean(&["check"]);
    home.probed("codex");
    let mut runs = home.logged("codex", "arguments");
    runs.retain(|run| run["arguments"][0] == "app-server");
    assert!(runs.len() >= 2);
    for run in runs {
        let folder = run["variables"]["CODEX_SQLITE_HOME"].as_str().unwrap();
        assert_eq!(run["arguments"][2], format!("sqlite_home={folder}"));
        assert!(!std::path::Path::new(folder).exists(), "{folder}");
    }
}

#[test]
fn server_of_a_codex_subagent_is_listed_as_not_started() {
    let agent = "name = 'a'\ndescription = 'b'\ndeveloper_instructions = 'c'\n\
        [mcp_servers.docs]\ncommand = 'codex'\n";
    let home = machine().fake("codex", json!({})).file(".codex/agents/a.toml", agent);
    let check = home.clean(&["check"]);
    assert_eq!((&check["ok"], &check["servers"]), (&json!(true), &json!([])));
    assert_eq!(lines(&check["not_checked"], &["name"]), ["docs"]);
}

#[test]
fn session_without_an_allow_list_never_meets_a_project_file_that_heads_could_not_read() {
    let script = json!({"trusted": APP, "get": {"*": got("User", "✔ Connected")}});
    let record = json!({"projects": {APP: {"hasTrustDialogAccepted": true}}});
    let home = claude(script)
        .file(".claude.json", with(servers(&["my.db"]), record))
        .file("app/.mcp.json", "{ not JSON");
    assert_eq!(results(&home.clean(&["check", "--in", "app"])), ["my.db | connected"]);
    let runs = runs_in_app(&home);
    assert!(runs.iter().all(|run| run["arguments"][1] == "get"), "{runs:?}");
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn name_that_does_not_load_starts_nothing_and_says_why() {
    let home = claude(json!({"trusted": APP}));
    for (name, reason) in [("unapproved", "is pending"), ("typo", "No server called typo")] {
        let check = home.clean(&["check", name, "--in", "app"]);
        assert_eq!((&check["ok"], &check["servers"]), (&json!(false), &json!([])));
        assert!(check["next"][0].as_str().unwrap().contains(reason), "{check}");
    }
    assert_eq!(home.logged("claude", "arguments").len(), 0);
}

#[test]
fn silent_server_holds_up_no_other() {
    let get = json!({"*": got("User", "✔ Connected"), "local": "hang"});
    let check =
        claude(json!({"trusted": APP, "get": get})).clean(&["check", "--in=app", "--timeout=6"]);
    let expected = ["approved | connected", "local | unknown | no_answer", "user | connected"];
    assert_eq!(results(&check), expected);
}

#[test]
fn codex_switches_off_all_but_the_named_server_and_cannot_mark_the_folder_trusted() {
    let tools = json!({"read": {"annotations": {"readOnlyHint": true}}});
    let server = with(codex_server("a"), json!({"tools": tools}));
    let home = codex(json!({"trusted": APP, "servers": [server]}));
    let check = home.clean(&["check", "a", "--in", "app"]);
    assert_eq!(lines(&check["servers"][0]["tool_list"], &["name", "read_only"]), ["read | true"]);
    let thread = thread(&home);
    let off = json!({"b": {"enabled": false}, "unseen": {"enabled": false}});
    assert_eq!(thread["config"]["mcp_servers"], off);
    assert_eq!((&thread["sandbox"], &thread["cwd"]), (&json!("read-only"), &json!(home.fill(APP))));
}

#[test]
fn codex_thread_saves_no_shell_snapshot_whatever_the_profile_says() {
    let home = codex(json!({"profile": "work", "servers": [codex_server("a")]}));
    for arguments in [&["check"][..], &["check", "a"], &["check", "--in", "app"]] {
        assert_eq!(results(&home.clean(arguments))[0], "a | connected");
        let config = &thread(&home)["config"];
        assert_eq!(config["features"]["shell_snapshot"], false);
        assert_eq!(config["profiles"]["work"]["features"]["shell_snapshot"], false);
    }
}

#[test]
fn codex_gets_no_thread_if_an_administrator_keeps_shell_snapshots_on() {
    let on = json!({"shell_snapshot": true});
    for script in [json!({"managed": {"features": on}}), json!({"required_features": on})] {
        let home = codex(script);
        assert_eq!(results(&home.clean(&["check", "a"])), ["a | unknown | would_save_environment"]);
        assert!(!json!(home.logged("codex", "request")).to_string().contains("thread/start"));
    }
}

#[test]
fn old_codex_lists_every_server_and_each_gets_its_own_row() {
    let failed = json!({"name": "b", "toolsError": "connection closed"});
    for (version, requests) in [("0.158.0", 1), ("unknown", 2)] {
        // The server that exits is started once more, alone, for its stderr.
        let requests = requests + 1;
        let servers = json!([codex_server("a"), failed]);
        let home =
            codex(json!({"version": version, "ignores_server_name": true, "servers": servers}));
        let check = home.clean(&["check"]);
        assert_eq!(results(&check), ["a | connected", "b | failed | connection_closed"]);
        let sent = json!(home.logged("codex", "request")).to_string();
        assert_eq!(sent.matches("mcpServerStatus/list").count(), requests);
        assert_eq!(results(&home.clean(&["check", "b"])), ["b | failed | connection_closed"]);
    }
}

#[test]
fn codex_runs_no_server_in_a_repository_below_a_trusted_one() {
    let failed = json!({"name": "b", "toolsError": format!("connection closed: {CANARY}")});
    let home = codex(json!({"trusted": APP, "servers": [codex_server("a"), failed]}));
    let home = home.folder("app/.git").folder("app/src").folder("app/clone/.git");
    let check = home.clean(&["check", "--in", "app/clone"]);
    assert_eq!(results(&check), ["a | connected", "b | failed | connection_closed"]);
    assert!(check["servers"][1]["fix"].as_str().unwrap().contains("env_vars"));
    assert!(!thread(&home)["cwd"].as_str().unwrap().contains("clone"));
    home.clean(&["check", "--in", "app/src"]);
    assert_eq!(thread(&home)["cwd"], home.fill("{{HOME}}/app/src"));
}

#[test]
fn failure_of_the_cli_is_each_server_s_detail() {
    let check = codex(json!({"fault": "exit"})).clean(&["check"]);
    assert_eq!(results(&check), ["a | unknown | cli_exited", "b | unknown | cli_exited"]);
    let check = codex(json!({})).variable("PATH", "{{HOME}}/app").clean(&["check", "a"]);
    assert_eq!(results(&check), ["a | unknown | cli_not_installed"]);
}

#[test]
#[cfg(target_os = "linux")]
fn desktop_is_tried_through_claude_code_without_an_account() {
    let entry = json!({"command": "demo", "args": [CANARY]});
    let home = machine()
        .file(".config/Claude/claude_desktop_config.json", json!({"mcpServers": {"db": entry}}))
        .file(".cursor/mcp.json", servers(&["other"]));
    let check = home.clean(&["check"]);
    let row = ["claude-desktop | claude-code | failed"];
    assert_eq!(lines(&check["servers"], &["client", "checked_with", "state"]), row);
    assert!(check["next"].to_string().contains("Not checked in Cursor: other."), "{check}");
    let text = home.run(&["check"]).stdout;
    assert!(text.contains("tried through Claude Code"), "{text}");
    assert!(!home.path.join(".claude").exists());
}

#[test]
fn editors_server_is_tried_by_name_unless_it_is_a_projects_or_would_run_differently() {
    let entries =
        json!({"db": {"command": "demo"}, "var": {"command": "demo", "args": ["${userHome}"]}});
    let home = machine()
        .file(".cursor/mcp.json", json!({"mcpServers": entries}))
        .file("app/.cursor/mcp.json", servers(&["cloned"]));
    let check = home.clean(&["check", "db", "--in", "app"]);
    let row = ["db | cursor | claude-code"];
    assert_eq!(lines(&check["servers"], &["name", "client", "checked_with"]), row);
    for (name, reason) in [("var", "variables"), ("cloned", "approves")] {
        let check = home.clean(&["check", name, "--in", "app"]);
        assert_eq!((&check["ok"], &check["servers"]), (&json!(false), &json!([])));
        assert!(check["not_checked"][0]["reason"].as_str().unwrap().contains(reason), "{check}");
    }
}

#[test]
fn each_client_is_asked_about_its_own_files_even_without_a_server() {
    let error = json!({
        "file": "{{HOME}}/.claude/settings.json",
        "path": "sandbox.network.allowUnixSockets",
        "message": format!("Expected array, but received {CANARY}"),
    });
    let warnings = json!([
        format!(
            "Ignoring malformed agent role definition: file at {{{{HOME}}}}/.codex/agents/a.toml: invalid type: string \"{CANARY}\", expected a sequence"
        ),
        "Codex is ignoring 1 setting.\n  user ({{HOME}}/.codex/config.toml): `modle` is ignored.",
        format!("No sandbox was found at /absent/{CANARY}.json"),
    ]);
    let home = machine()
        .fake("claude", json!({"errors": [error]}))
        .file(".claude/settings.json", json!({"model": "opus"}))
        .fake("codex", json!({"warnings": warnings}))
        .file(".codex/config.toml", "modle = 'a'")
        .file(".codex/agents/a.toml", "");
    let clients = home.clean(&["check"])["clients"].take();
    assert_eq!(
        lines(&clients, &["client", "version"]),
        ["claude-code | 2.1.358", "codex | 0.177.3"]
    );
    let [claude] = &lines(&clients[0]["problems"], &["code", "file", "message"])[..] else {
        panic!()
    };
    let expected = "refused_by_client | ~/.claude/settings.json | Claude Code ignores this whole \
        file: `sandbox.network.allowUnixSockets` must be a list. heads' own reading accepts";
    assert!(claude.starts_with(expected), "{claude}");
    let expected =
        ["refused_by_client | ~/.codex/agents/a.toml", "ignored_by_client | ~/.codex/config.toml"];
    assert_eq!(lines(&clients[1]["problems"], &["code", "file"]), expected);
    assert!(home.run(&["check"]).stdout.contains("`modle`"));
}

#[test]
fn client_wins_over_heads_for_a_file_that_it_has_loaded() {
    let home = machine().fake("claude", json!({})).file(".claude/settings.json", "{ new syntax");
    assert_eq!(lines(&home.json(&["list"])["skipped"], &["code"]), ["invalid"]);
    let check = home.clean(&["check"]);
    assert_eq!(lines(&check["clients"][0]["problems"], &["code"]), ["accepted_by_client"]);
    assert_eq!((&check["ok"], &check["skipped"]), (&json!(true), &json!([])));
}

#[test]
fn failure_has_the_warnings_of_its_row() {
    let home = machine()
        .fake("claude", json!({"get": {"*": got("User", "✘ Failed to connect")}}))
        .file(".claude.json", json!({"mcpServers": {"db": {"command": "npx -y demo"}}}));
    let checked = home.clean(&["check"])["servers"][0].take();
    assert!(lines(&checked["warnings"], &["code"]).contains(&"command_has_arguments".into()));
    assert_eq!(checked["warnings"], home.json(&["list", "--in", "."])["servers"][0]["warnings"]);
    let text = home.run(&["check"]).stdout;
    assert_eq!(text.matches("`command` is never").count(), 1, "{text}");
    let fix = checked["fix"].as_str().unwrap();
    assert!(fix.starts_with("Correct db in ~/.claude.json: `command` is never split"), "{fix}");
}

#[test]
fn help_says_that_it_starts_servers() {
    assert!(machine().run(&["check", "--help"]).stdout.contains("starts servers"));
}
