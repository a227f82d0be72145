//! The fixes. `cargo xtask e2e secrets` applies them, and starts the real clients.

use serde_json::{Value, json};

use super::leaky;
use crate::support::{CANARY, Home};

fn fixes(found: &Value) -> Vec<&str> {
    found["findings"].as_array().unwrap().iter().map(|it| it["fix"].as_str().unwrap()).collect()
}

#[test]
fn no_two_secrets_get_the_same_variable() {
    let entry = leaky()["mcpServers"]["db"].clone();
    let named = |servers: Value| {
        let found =
            Home::new().file(".claude.json", json!({"mcpServers": servers})).json(&["secrets"]);
        fixes(&found)
            .iter()
            .map(|fix| fix.split(['{', '}']).nth(1).unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let other = json!({"env": {"API_KEY": "hunter22"}});
    assert_eq!(named(json!({"a": entry, "b": entry})), ["API_KEY", "API_KEY"]);
    assert_eq!(named(json!({"a": entry, "b": other})), ["A_API_KEY", "B_API_KEY"]);
    assert_eq!(named(json!({"a": entry, "b": {"env": {"K": "${API_KEY}"}}})), ["A_API_KEY"]);
}

#[test]
fn codex_fix_names_the_table_that_takes_the_line() {
    let config = format!(
        "[mcp_servers.x]\ncommand = 'a'\n[mcp_servers.x.env]\nAPI_KEY = '{CANARY}'\n\
         [mcp_servers.y]\nurl = 'https://a.test'\nhttp_headers.Authorization = 'Basic {CANARY}'\n"
    );
    let found = Home::new().file(".codex/config.toml", config).json(&["secrets"]);
    let fixes = fixes(&found);
    assert!(
        fixes[0].contains("`env_vars = [\"API_KEY\"]`")
            && fixes[0].contains("below `[mcp_servers.x]`")
    );
    assert!(
        fixes[1].contains("env_http_headers = { \"Authorization\" = \"Y_TOKEN\" }"),
        "{fixes:?}"
    );
}

#[test]
fn codex_fix_names_no_line_that_the_file_lacks() {
    let config = format!("[mcp_servers]\nx = {{ command = 'a', env.API_KEY = '{CANARY}' }}\n");
    let found = Home::new().file(".codex/config.toml", config).json(&["secrets"]);
    let fix = fixes(&found)[0];
    assert!(
        fix.contains("`env_vars = [\"API_KEY\"]`") && !fix.contains("[mcp_servers.x]"),
        "{fix}"
    );
}

#[test]
fn fix_for_a_hooks_header_allows_the_variable() {
    let hook = json!({"type": "http", "url": "https://a.test", "headers": {"X-Key": CANARY}});
    let settings = json!({"hooks": {"Stop": [{"hooks": [hook]}]}});
    let found = Home::new().file(".claude/settings.json", settings).json(&["secrets"]);
    assert!(
        fixes(&found)[0].contains("add \"MY_TOKEN\" to the hook's `allowedEnvVars`"),
        "{found}"
    );
}
