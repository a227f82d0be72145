use super::*;

fn work(script: Value) -> Home {
    machine().fake("claude-work", script)
}

#[test]
fn pending_server_is_asked_for_again_and_no_secret_survives() {
    let url = format!("https://u:{CANARY}@mcp.example.com/{CANARY}?k={CANARY}");
    let config = json!({"type": "http", "url": url, "headers": {"Authorization": CANARY}});
    let failed = json!({"config": config, "error": format!("{CANARY} (ECONNREFUSED)")});
    let home = work(json!({
        "stdout": format!("not JSON {CANARY}"),
        "servers": [
            with(claude_server("slow", "connected"), json!({"pending_for": 3})),
            with(claude_server("down", "failed"), failed),
            with(claude_server("odd", "failed"), json!({"error": CANARY})),
        ],
    }));
    let account = home.probed("claude-work");
    let expected = [
        "down | failed | connection refused",
        "odd | failed | error text withheld",
        "slow | connected | 2",
    ];
    assert_eq!(states(&account), expected);
    assert_eq!(
        lines(&account["mcp"]["servers"], &["target"]),
        ["https://mcp.example.com", "db", "db"]
    );
    assert_eq!(account["mcp"]["via"], "status");
    // `initialize`, the login and four status requests: it stops as soon as nothing is pending.
    assert_eq!(home.logged("claude-work", "request").len(), 6);
    assert_eq!(account["mcp"]["servers"][0]["detail_code"], "connection_refused");

    let text = home.run(&["accounts", "show", "claude-work", "--mcp"]);
    assert!(text.stdout.contains("1/3 (2 failed)") && !text.stdout.contains(CANARY));
    assert_eq!(text.stderr, "");
}

#[test]
fn expired_login_is_told_from_a_good_one() {
    let status = |label, value| json!({"sections": [{"rows": [{"label": label, "value": value}]}]});
    let good = work(json!({"status": status("Login method", CANARY)})).probed("claude-work");
    assert_eq!(codes(&good), [""; 0]);
    let expired = work(json!({"status": status("Login", "Expired — log in again")}));
    assert_eq!(codes(&expired.probed("claude-work")), ["login_expired"]);
}

#[test]
fn account_with_only_project_servers_is_not_said_to_have_none() {
    let state = json!({"projects": {"{{HOME}}/app": crate::support::servers(&["a", "b"])}});
    let home = work(json!({})).file(".claude-work/.claude.json", state).folder("app");
    assert_eq!(home.probed("claude-work")["mcp"]["project_servers"], 2);
    let text = home.run(&["accounts", "--mcp"]).stdout;
    assert!(
        text.contains("0/0 (2 more in projects)") && text.contains("heads check --in"),
        "{text}"
    );
}

#[test]
fn plugin_server_names_its_plugin() {
    let plugin =
        json!({"id": "kit@shop", "version": "1.0", "enabled": true, "mcpServers": {"env": CANARY}});
    let server = with(claude_server("plugin:kit:db", "connected"), json!({"source": "plugin"}));
    let mcp =
        work(json!({"servers": [server], "plugins": [plugin]})).probed("claude-work")["mcp"].take();
    assert_eq!(lines(&mcp["servers"], &["source", "plugin"]), ["plugin | kit@shop"]);
    assert_eq!(mcp["plugins"], json!([{"id": "kit@shop", "version": "1.0", "enabled": true}]));
}

fn connector(absent_ms: u64) -> Value {
    let more = json!({"source": "claudeai", "absent_ms": absent_ms});
    with(claude_server("claude.ai Calendar", "connected"), more)
}

#[test]
fn late_connector_is_awaited_whether_or_not_the_cli_announces_it() {
    for greeting in [Value::Null, json!({"account": {"email": "someone@example.com"}})] {
        let account =
            work(json!({"greeting": greeting, "servers": [connector(700)]})).probed("claude-work");
        let rows = lines(&account["mcp"]["servers"], &["name", "source"]);
        assert_eq!(rows, ["claude.ai Calendar | connector"]);
    }
}

#[test]
fn connectors_that_never_come_are_not_passed_over_in_silence() {
    let home = work(json!({"servers": [connector(600_000), claude_server("db", "connected")]}));
    let account = home.probed_briefly("claude-work");
    assert_eq!(states(&account), ["db | connected | 2"]);
    assert_eq!(account["mcp"]["error"], "the connectors had not arrived by the deadline");
}

#[test]
fn logged_out_account_is_probed_without_a_wait_for_connectors() {
    let greeting = json!({"account": {"tokenSource": "none"}});
    let home = work(json!({"greeting": greeting, "servers": [claude_server("db", "connected")]}));
    let account = home.probed("claude-work");
    assert_eq!(states(&account), ["db | connected | 2"]);
    let attention = lines(&account["attention"], &["code", "fix"]);
    assert_eq!(attention, ["not_logged_in | heads accounts exec claude-work -- claude auth login"]);
    assert_eq!(home.logged("claude-work", "request").len(), 2);
}

#[test]
fn cli_without_mcp_status_falls_back_to_its_listing() {
    let listing = format!("Checking…\n\ndb: /bin/db --key {CANARY} - ✓ Connected\n");
    for way in [
        json!({"refuses": "mcp_status"}),
        json!({"ignores": "mcp_status", "greeting": {}}),
        json!({"session_fault": "usage"}),
        json!({"session_fault": "hang"}),
    ] {
        let home = work(with(way.clone(), json!({"listing": listing})));
        let account = home.clean(&["accounts", "show", "claude-work", "--mcp", "--timeout", "6"]);
        assert_eq!(states(&account), ["db | connected"], "{way}");
        assert_eq!((&account["mcp"]["via"], &account["attention"]), (&json!("list"), &json!([])));
    }
}

#[test]
fn server_that_never_answers_is_unknown_and_hides_no_other() {
    let silent = with(claude_server("silent", "connected"), json!({"hangs": true}));
    let home = work(json!({"servers": [silent, claude_server("db", "connected")]}));
    let account = home.probed_briefly("claude-work");
    let expected = ["db | connected | 2", "silent | unknown | no answer before the deadline"];
    assert_eq!(states(&account), expected);
    assert_eq!(codes(&account), ["mcp_no_answer"]);
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn header_with_an_unset_variable_names_it() {
    let headers = json!({"Authorization": "Bearer ${DOCS_TOKEN}"});
    let config = json!({"type": "http", "url": "https://docs.example.com", "headers": headers});
    let error = "Server rejected the configured Authorization header (HTTP 401).";
    let server = with(claude_server("docs", "failed"), json!({"config": config, "error": error}));
    let account = work(json!({"servers": [server]})).probed("claude-work");
    assert_eq!(states(&account), ["docs | failed | variable DOCS_TOKEN not set"]);
    let fix = account["attention"][0]["fix"].as_str().unwrap();
    assert!(fix.ends_with("export DOCS_TOKEN=..."), "{fix}");
}

#[test]
fn what_a_variable_expands_to_is_not_shown() {
    let server = |name: &str| {
        let config = json!({"type": "http", "url": format!("https://{name}-canary.example.com")});
        with(claude_server(name, "connected"), json!({"config": config}))
    };
    let written = json!({"type": "http", "url": "https://${FROM_SETTINGS}.example.com"});
    let home = work(json!({"servers": [server("a"), server("b")]}))
        .file(".claude-work/.claude.json", json!({"mcpServers": {"a": written}}))
        .variable("TENANT", "b-canary");
    let account = home.probed("claude-work");
    assert_eq!(
        lines(&account["mcp"]["servers"], &["name", "target"]),
        ["a | https://*.example.com", "b"]
    );
}

#[test]
fn servers_that_only_the_own_login_has_are_named_and_it_is_probed_once() {
    let (shared, own) = (claude_server("shared", "connected"), claude_server("own", "connected"));
    let home = work(json!({"servers": [shared]}))
        .fake("claude-all", json!({"servers": [shared, own]}))
        .fake("claude", json!({"servers": [shared, own, connector(0)]}));
    let accounts = home.clean(&["accounts", "--mcp"])["accounts"].take();
    assert_eq!(lines(&accounts, &["name"]), ["claude", "claude-all", "claude-work"]);
    assert_eq!(accounts[1]["attention"], json!([]));
    let missing = ["mcp_missing | info | lacks servers that the account claude has: own"];
    assert_eq!(lines(&accounts[2]["attention"], &["code", "level", "message"]), missing);
    assert_eq!(home.starts("claude", "-p"), 1);
    assert_eq!(codes(&home.probed("claude-work")), ["mcp_missing"]);
    assert_eq!(home.run(&["accounts", "check", "--mcp"]).status, 0);
}

#[test]
fn unset_variable_is_blamed_only_where_it_is_plainly_the_cause() {
    let failed = |name, config: Value, error: &str| {
        with(claude_server(name, "failed"), json!({"config": config, "error": error}))
    };
    let header = |value: &str| json!({"url": "https://a.example.com", "headers": {"A": value}});
    let servers = [
        failed("a", json!({"command": "sh", "args": ["ab${CANARYpw}cd"]}), "Connection closed"),
        failed("b", header("${OPT}"), "HTTP 500"),
        failed("c", header("${OPT}"), "HTTP 403"),
        failed("d", header("ab${CANARYpw}cd"), "HTTP 401"),
    ];
    let expected = [
        "a | failed | server exited or closed the connection",
        "b | failed | HTTP 500",
        "c | failed | variable OPT not set",
        "d | failed | a variable is not set (its name is withheld)",
    ];
    assert_eq!(states(&work(json!({"servers": servers})).probed("claude-work")), expected);
}

#[test]
fn files_confirm_a_name_and_give_a_target_that_the_cli_omits() {
    let entry = json!({"type": "ws", "url": "ws://127.0.0.1:9/x"});
    for script in [
        json!({"servers": [{"name": "my server", "status": "failed"}]}),
        json!({"refuses": "mcp_status", "listing": "my server: - ✗ Failed to connect"}),
    ] {
        let file = json!({"mcpServers": {"my server": entry}});
        let account = work(script).file(".claude-work/.claude.json", file).probed("claude-work");
        let rows = lines(&account["mcp"]["servers"], &["name", "target"]);
        assert_eq!(rows, ["my server | ws://127.0.0.1:9"]);
    }
}

#[test]
fn failed_plugin_server_warns_that_it_is_remembered() {
    let server = with(claude_server("plugin:kit:db", "failed"), json!({"source": "plugin"}));
    let account = work(json!({"servers": [server]})).probed("claude-work");
    let fix = account["attention"][0]["fix"].as_str().unwrap();
    assert!(fix.contains("15 minutes") && fix.contains("/mcp"), "{fix}");
}
