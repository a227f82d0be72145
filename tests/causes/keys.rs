//! Keys that a client ignores.

use serde_json::json;

use super::*;

#[test]
fn ignored_field_is_named_with_the_one_that_was_meant() {
    let local = |key: &str, value| json!({"command": "node", key: value});
    let remote = |key: &str| json!({"type": "http", "url": "https://a.example", key: {"A": "b"}});
    let (map, list) = (|| json!({"A": "b"}), || json!(["A"]));
    for (file, entry, says) in [
        (DESKTOP, local("envVars", map()), "ignores `envVars`. Rename it to `env`"),
        (CLAUDE, local("environment", map()), "ignores `environment`. Rename it to `env`"),
        (CURSOR, local("Env", map()), "ignores `Env`. Rename it to `env`"),
        (CODEX, local("envVars", list()), "Rename it to `env_vars`"),
        (GEMINI, local("arguments", list()), "Rename it to `args`"),
        (
            CLAUDE,
            local("args ", list()),
            "stray space or other character in it. Retype it as `args`",
        ),
        (CLAUDE, local("env", json!({"A ": "b"})), "A name in `env` starts or ends with a space"),
        (CLAUDE, json!({"comand": "node"}), "Rename it to `command`"),
        (CODEX, remote("headers"), "ignores `headers`. Rename it to `http_headers`"),
        (CODEX, local("startup_timeout", json!(9)), "Rename it to `startup_timeout_sec`"),
        (CODEX, local("enabledTools", list()), "Rename it to `enabled_tools`"),
        (CODEX, local("disabled", json!(true)), "Write `enabled = false`"),
        (GEMINI, local("workingDirectory", json!("/")), "Rename it to `cwd`"),
        (DESKTOP, local("workingDir", json!("/")), "has no key for a working folder"),
        (CLAUDE, remote("http_headers"), "Rename it to `headers`"),
    ] {
        assert_says(&warnings(&with_server(home(), file, &entry).json(&["list"])).1, &[says]);
    }
    for (file, entry) in [
        (CLAUDE, local("tags", list())),
        (CLAUDE, local("autoApprove", list())),
        (CODEX, local("env_vars", list())),
        (CODEX, local("startup_timeout_ms", json!(9))),
        (CODEX, local("startup_readiness", json!("a"))),
        (CODEX, remote("http_headers")),
    ] {
        assert_eq!(warnings(&with_server(home(), file, &entry).json(&["list"])).1, "", "{entry}");
    }
}

#[test]
fn server_that_misses_the_map_of_servers_is_found() {
    const X: &str = r#"{"x": {"command": "node"}}"#;
    for (text, says) in [
        (format!(r#"{{"mcpservers": {X}}}"#), "ignores `mcpservers`"),
        (format!(r#"{{"mcpServer": {X}}}"#), "ignores `mcpServer`"),
        (format!(r#"{{"mcpServers ": {X}}}"#), "stray space"),
        (format!(r#"{{"mcpServers": {{"mcpServers": {X}}}}}"#), "one level too deep"),
        (format!(r#"{{"mcpServers": {X}, "mcpServers": {{}}}}"#), "`mcpServers` twice"),
    ] {
        for file in [CLAUDE, DESKTOP, CURSOR, ".mcp.json"] {
            let answer = printed(&home().file(file, &text), &["why", "x"]);
            assert_says(&answer, &["x does not load here", "ignored", says]);
        }
    }
    let inside = r#"{"mcpServers": {"a": {"command": "node", "x": {"command": "node"}}}}"#;
    for file in [CLAUDE, DESKTOP, CURSOR] {
        assert_says(&printed(&home().file(file, inside), &["why", "x"]), &["inside another"]);
    }
    let below = home().file(DESKTOP, format!(r#"{{"preferences": {{"mcpServers": {X}}}}}"#));
    assert_says(&printed(&below, &["why", "x"]), &["move the entry into `mcpServers`"]);
    for (text, says) in [
        (format!(r#"{{"mcp": {X}, "mcp": {{}}}}"#), "`mcp` twice"),
        (format!(r#"{{"mcp": {{"mcp": {X}}}}}"#), "too deep"),
    ] {
        let home = home().file(".config/opencode/opencode.json", text);
        assert_says(&printed(&home, &["why", "x"]), &[says]);
    }
    let list = home().file(DESKTOP, json!({"mcp_servers": [{"name": "x"}]}));
    assert_says(&printed(&list, &["why", "x"]), &["`mcpServers`", "in a list"]);
    for (table, says) in
        [("mcpservers", "ignores `mcpservers`"), ("mcp_servers.mcp_servers", "too deep")]
    {
        let home = home().file(CODEX, format!("[{table}.x]\ncommand = \"node\"\n"));
        assert_says(&printed(&home, &["why", "x"]), &[says]);
    }
}

#[test]
fn remote_server_in_desktops_file_is_sent_to_the_connectors() {
    let entry = json!({"transport": {"type": "http", "url": "https://a.example"}});
    assert_says(&printed(&with_server(home(), DESKTOP, &entry), &["why", "x"]), &["Connectors"]);
}

#[test]
fn names_that_hold_no_secret_are_shown_and_count_in_the_fingerprint() {
    let row = |entry| with_server(home(), CURSOR, &entry).json(&["list"])["servers"][0].take();
    let name = "NPM_CONFIG_//npm.example/:_authToken";
    let shown = row(json!({"command": "node", "env": {name: "${env:A}"}}));
    assert_eq!(shown["env_keys"], json!([name]));
    assert_ne!(shown["fingerprint"], row(json!({"command": "node"}))["fingerprint"]);
    let with_path =
        row(json!({"command": "node", "env": {"NPM_CONFIG_//a.example/key/:_auth": ""}}));
    assert_eq!(with_path["env_keys"], json!([]));

    let shown = row(json!({"url": "https://${input:site}.notes.example/mcp"}));
    assert_eq!(shown["host"], "https://*.notes.example");
    assert!(!shown["warnings"].to_string().contains("withheld"));
    assert_ne!(shown["fingerprint"], row(json!({"url": "${URL}"}))["fingerprint"]);
}
