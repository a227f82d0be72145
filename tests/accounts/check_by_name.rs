//! `heads check NAME`: the server starts alone, and the names of its tools give no value away.

use super::check::{codex, got, results, thread};
use super::*;
use crate::support::servers;

/// Claude Code with these user servers, of which it reports the first. It does not trust `app`.
fn claude(names: &[&str], script: Value) -> Home {
    let script = with(json!({"servers": [claude_server(names[0], "connected")]}), script);
    machine().fake("claude", script).file(".claude.json", servers(names)).folder("app")
}

/// The settings of each session that could start a server.
fn sessions(home: &Home) -> Vec<Value> {
    let mut runs = home.logged("claude", "settings");
    runs.retain(|run| !run["arguments"].to_string().contains("--strict-mcp-config"));
    runs.into_iter().map(|mut run| run["settings"].take()).collect()
}

#[test]
fn claude_code_gets_an_allow_list_for_the_servers_that_heads_cannot_name() {
    let home = claude(&["db", "other", "zero\u{200b}width"], json!({}));
    assert_eq!(results(&home.clean(&["check", "db", "--in", "app"])), ["db | connected"]);
    let settings = &sessions(&home)[0];
    assert_eq!(settings["allowedMcpServers"], json!([{"serverName": "db"}]));
    assert!(lines(&settings["deniedMcpServers"], &["serverName"]).contains(&"other".into()));
}

#[test]
fn claude_code_starts_nothing_if_neither_list_keeps_the_others_off() {
    for (name, settings) in [
        ("my.db", json!({})),
        ("db", json!({"allowedMcpServers": [{"serverUrl": "https://*"}]})),
        ("db", json!({"allowManagedMcpServersOnly": true})),
    ] {
        let with_other = |other| claude(&[name, other], json!({"settings": settings}));
        let check = |home: &Home| results(&home.clean(&["check", name, "--in", "app"]));
        let home = with_other("other");
        assert_eq!(check(&home), [format!("{name} | connected")]);
        assert_eq!(sessions(&home)[0]["allowedMcpServers"], Value::Null);

        let unread = with_other("other").folder(".claude/settings.json");
        for home in [with_other("two  spaces"), unread] {
            assert_eq!(check(&home), [format!("{name} | unknown | cannot_start_alone")]);
            assert_eq!(sessions(&home).len(), 0);
        }
    }
}

#[test]
fn session_that_asks_about_trust_can_start_no_server() {
    // An allow list is joined with any other, so it does not cover a server that heads cannot name.
    for (other, sources) in [("other", "user,project,local"), ("two  spaces", "")] {
        let home = claude(&["db", other], json!({}));
        home.clean(&["check", "db", "--in", "app"]);
        let first = &home.logged("claude", "settings")[0];
        assert!(first["arguments"].as_array().unwrap().contains(&sources.into()), "{first}");
        assert_eq!(first["settings"]["allowedMcpServers"], json!([]));
        let denied = lines(&first["settings"]["deniedMcpServers"], &["serverName"]);
        assert!(denied.contains(&"db".into()) && denied.len() > 1, "{denied:?}");
    }
}

#[test]
fn no_projects_settings_are_read_in_a_temporary_folder_inside_a_repository() {
    let home = claude(&["db"], json!({})).folder("../tmp/.git");
    assert_eq!(results(&home.clean(&["check", "db", "--in", "app"])), ["db | connected"]);
    assert!(!json!(home.logged("claude", "arguments")).to_string().contains("user,project"));
}

#[test]
fn server_that_started_all_the_same_is_reported() {
    let started = [
        claude_server("db", "connected"),
        with(claude_server("managed", "connected"), json!({"source": "managed"})),
    ];
    let get = json!({"*": got("User", "✔ Connected")});
    let home = claude(&["db"], json!({"servers": started, "get": get}));
    for folder in ["app", "."] {
        let check = home.clean(&["check", "db", "--in", folder]);
        assert_eq!(results(&check), ["db | connected", "managed | connected"]);
    }
}

#[test]
fn codex_gets_no_thread_if_it_would_start_other_servers() {
    let managed = json!({"mcp_servers": {"b": {"enabled": true}}});
    for script in [json!({"version": "0.134.0"}), json!({"managed": managed})] {
        let home = codex(with(script, json!({"servers": [codex_server("a"), codex_server("b")]})));
        let check = home.clean(&["check", "a"]);
        assert_eq!(results(&check), ["a | unknown | cannot_start_alone"]);
        assert!(!json!(home.logged("codex", "request")).to_string().contains("thread/start"));

        assert!(check["servers"][0]["fix"].as_str().unwrap().ends_with("`heads check`"));
        assert_eq!(results(&home.clean(&["check"])), ["a | connected", "b | connected"]);
    }
}

#[test]
fn codex_switches_off_the_other_plugins_that_it_knows_of() {
    let plugins = json!({"kit@shop": {}, "unseen@shop": {}});
    let plugin = ".codex/plugins/cache/shop/kit/1.0.0";
    let home = codex(json!({"configured_plugins": plugins, "servers": [codex_server("first")]}))
        .file(".codex/config.toml", "[plugins.'kit@shop']\nenabled = true\n")
        .file(&format!("{plugin}/.codex-plugin/plugin.json"), json!({"name": "kit"}))
        .file(&format!("{plugin}/.mcp.json"), servers(&["first", "second"]));
    assert_eq!(results(&home.clean(&["check", "first"])), ["first | connected"]);
    let off = json!({"enabled": false});
    let expected = json!({"kit@shop": {"mcp_servers": {"second": off}}, "unseen@shop": off});
    assert_eq!(thread(&home)["config"]["plugins"], expected);
}

#[test]
fn tool_name_that_holds_a_value_of_its_server_is_withheld() {
    let shown = ["playwright_click", "postgres_query", "read_true"];
    let withheld = [
        "query_tulip",
        "as_blue_moon",
        "get_marigold",
        "use_orchid",
        "db_begonia",
        "pin_4711",
        "from_lavender",
        "inherited_autumn_77",
    ];
    let names = || shown.iter().chain(&withheld);
    let arguments = json!(["playwright", "--password", "marigold", "--key=orchid"]);
    let url = "postgres://app:begonia@db/app";

    let env =
        json!({"A": "tulip", "B": "Blue-Moon!", "C": url, "D": "4711", "E": "${SET}", "F": "true"});
    let tools: Vec<_> = names().map(|name| json!({"name": name})).collect();
    let server = with(claude_server("db", "connected"), json!({"tools": tools}));
    let entry = json!({"command": "demo", "args": arguments, "env": env});
    let claude = claude(&["db"], json!({"servers": [server]}))
        .file(".claude.json", json!({"mcpServers": {"db": entry}}));

    let tools: Value = names().map(|name| (*name, json!({}))).collect();
    let config = format!(
        "[mcp_servers.db]\ncommand = 'demo'\nargs = {arguments}\nenv_vars = ['SET']\n\
         env = {{ A = 'tulip', B = 'Blue-Moon!', C = '{url}', D = '4711', F = 'true' }}\n"
    );
    let codex = codex(json!({"servers": [with(codex_server("db"), json!({"tools": tools}))]}))
        .file(".codex/config.toml", config);

    for home in [claude, codex] {
        let home = home.variable("SET", "lavender").variable("UNNAMED", "Autumn-77");
        let expected = [&[""; 8][..], &shown].concat();
        for arguments in [&["check", "db", "--in", "app"][..], &["check", "--in", "app"]] {
            let check = home.clean(arguments);
            assert_eq!(lines(&check["servers"][0]["tool_list"], &["name"]), expected);
        }
    }
}

#[test]
fn tool_name_that_holds_a_header_of_its_server_is_withheld() {
    let tools = json!({"as_tulip": {}, "read": {}});
    let config = "[mcp_servers.a]\nurl = 'https://example.com/mcp'\n\
        http_headers = { Authorization = 'Bearer tulip' }\n";
    let home = codex(json!({"servers": [with(codex_server("a"), json!({"tools": tools}))]}))
        .file(".codex/config.toml", config);
    let check = home.clean(&["check", "a"]);
    assert_eq!(lines(&check["servers"][0]["tool_list"], &["name"]), ["", "read"]);
}
