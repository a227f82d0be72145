use super::*;

fn work(script: Value) -> Home {
    machine().fake("codex-work", script)
}

#[test]
fn pages_are_followed_and_unlisted_servers_get_a_source() {
    let servers = ["a", "b", "brought", "codex_apps"].map(codex_server);
    let off = with(codex_entry("off"), json!({"enabled": false}));
    let home = work(json!({
        "listing": [codex_entry("a"), codex_entry("b"), off],
        "servers": servers,
        "page_size": 1,
        "plugins": {"installed": [{"pluginId": "kit@shop", "enabled": false}]},
    }));
    let mcp = home.probed("codex-work")["mcp"].take();
    let expected = [
        "a | db | user | connected | 1",
        "b | db | user | connected | 1",
        "brought | plugin | connected | 1",
        "codex_apps | connector | connected | 1",
        "off | db | user | disabled",
    ];
    assert_eq!(lines(&mcp["servers"], &["name", "target", "source", "state", "tools"]), expected);
    assert_eq!(mcp["plugins"], json!([{"id": "kit@shop", "enabled": false}]));
}

#[test]
fn server_that_never_answers_is_unknown_and_hides_no_other() {
    let silent = with(codex_server("silent"), json!({"hangs": true}));
    let home = work(json!({
        "listing": [codex_entry("db"), codex_entry("silent")],
        "servers": [codex_server("codex_apps"), codex_server("db"), silent],
    }));
    let account = home.probed_briefly("codex-work");
    let silent = "silent | unknown | no answer before the deadline";
    assert_eq!(states(&account), ["codex_apps | connected | 1", "db | connected | 1", silent]);
    assert_eq!(codes(&account), ["mcp_no_answer"]);
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn name_is_cleaned_and_quoted_in_its_fix() {
    let name = "-a'; rm\u{1b}[2J x";
    let server = json!({"name": name, "toolsError": "Auth required", "authStatus": "notLoggedIn"});
    let account = work(json!({"servers": [server]})).probed("codex-work");
    let command = r"heads accounts exec codex-work -- codex mcp login -- '-a'\''; rm x'";
    assert_eq!(account["attention"][0]["command"], command);
}

#[test]
fn failed_server_gets_the_advice_of_check() {
    let error = format!("MCP startup failed: connection closed: {CANARY}");
    let failed = json!({"name": "db", "toolsError": error});
    let account = work(json!({"listing": [codex_entry("db")], "servers": [failed]}))
        .file(".codex-work/config.toml", "[mcp_servers.db]\ncommand = 'codex'\n")
        .probed("codex-work");
    assert_eq!(states(&account), ["db | failed | server exited or closed the connection"]);
    let fix = account["attention"][0]["fix"].as_str().unwrap();
    assert!(fix.contains("`command` with `args` of db in ~/.codex-work/config.toml"), "{fix}");
}

#[test]
fn sign_ins_have_their_commands() {
    let server =
        json!({"name": "docs", "toolsError": "Auth required", "authStatus": "notLoggedIn"});
    let home = work(json!({"servers": [server], "login": {"account": null}}));
    let expected = [
        "not_logged_in | heads accounts exec codex-work -- codex login",
        "mcp_needs_auth | heads accounts exec codex-work -- codex mcp login docs",
    ];
    assert_eq!(lines(&home.probed("codex-work")["attention"], &["code", "command"]), expected);
    let check = home.run(&["accounts", "check", "--mcp"]);
    assert!(check.status == 1 && check.stdout.contains("0/1 (1 need auth)"), "{}", check.stdout);
}

#[test]
fn older_cli_gives_its_listing_and_says_so() {
    for way in [json!({"refuses": "mcpServerStatus/list"}), json!({"session_fault": "usage"})] {
        let home = work(with(way, json!({"listing": [codex_entry("db")]})));
        let account = home.probed("codex-work");
        assert_eq!(states(&account), ["db | unknown | listed by the CLI, but not checked"]);
        assert_eq!((&account["mcp"]["via"], &account["attention"]), (&json!("list"), &json!([])));
        assert!(home.run(&["accounts", "--mcp"]).stdout.contains("only its listing"));
    }
}

#[test]
fn protocol_error_is_reported_beside_the_listing() {
    let script = json!({"refuses": "mcpServerStatus/list", "error_code": -32603, "listing": [codex_entry("db")]});
    let account = work(script).probed("codex-work");
    assert_eq!(lines(&account["mcp"]["servers"], &["name", "state"]), ["db | unknown"]);
    assert_eq!(account["mcp"]["error"], "codex answered with an error");
    assert_eq!(codes(&account), ["probe_failed"]);
}

#[test]
fn server_that_a_complete_answer_omits_is_not_pending() {
    let account = work(json!({"listing": [codex_entry("db")]})).probed("codex-work");
    assert_eq!(states(&account), ["db | unknown | listed by the CLI, but not checked"]);
    assert_eq!(codes(&account), [""; 0]);
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn variable_that_heads_removed_is_said_to_be_withheld() {
    let error = "Environment variable OPENAI_API_KEY for MCP server 'db' is not set";
    let home = work(json!({"servers": [{"name": "db", "toolsError": error}]}));
    let account = home.variable("OPENAI_API_KEY", CANARY).probed("codex-work");
    assert_eq!(states(&account), ["db | failed | variable OPENAI_API_KEY withheld by heads"]);
    let fix = account["attention"][0]["fix"].as_str().unwrap();
    assert!(fix.ends_with("export MCP_OPENAI_API_KEY=..."), "{fix}");
}
