//! Codex's app server.

use serde_json::{Value, json};

pub(crate) fn answerer(script: &Value) -> impl FnMut(&Value) -> Option<Value> {
    move |request| {
        let (id, method) = (request.get("id")?, &request["method"]);
        let result = match method.as_str() {
            _ if *method == script["ignores"] => return None,
            _ if *method == script["refuses"] => {
                let code = crate::or(&script["error_code"], (-32600).into());
                return Some(json!({"id": id, "error": {"code": code, "message": "CANARY-error"}}));
            }
            Some("initialize") => {
                for summary in script["warnings"].as_array().into_iter().flatten() {
                    println!(
                        "{}",
                        json!({"method": "configWarning", "params": {"summary": summary}})
                    );
                }
                let version = script["version"].as_str().unwrap_or("0.177.3");
                json!({"userAgent": format!("heads/{version} (Debian 12.0.0; x86_64)")})
            }
            Some("config/read") => {
                let trusted = script["trusted"].as_str().unwrap_or_default();
                let on_windows = trusted.replace('/', r"\").to_lowercase();
                let trusted = if cfg!(windows) { &on_windows } else { trusted };
                let projects = json!({trusted: {"trust_level": "trusted"}});
                let config = json!({
                    "mcp_servers": script["config"], "projects": projects,
                    "profile": script["profile"], "plugins": script["configured_plugins"],
                });
                let managed = json!({"type": "legacyManagedConfigTomlFromFile"});
                json!({"config": config, "layers": [{"name": managed, "config": script["managed"]}]})
            }
            Some("configRequirements/read") => {
                json!({"requirements": {"featureRequirements": script["required_features"]}})
            }
            Some("thread/start") => json!({"thread": {"id": "thread-1"}}),
            Some("account/read") => {
                crate::or(&script["login"], json!({"account": {"type": "apiKey"}}))
            }
            Some("mcpServerStatus/list") => page(script, &request["params"])?,
            _ => panic!("a probe sends nothing else, and never a prompt"),
        };
        Some(json!({"id": id, "result": result}))
    }
}

/// As with the real one, a page that holds a hanging server never comes.
fn page(script: &Value, params: &Value) -> Option<Value> {
    let name =
        if script["ignores_server_name"] == true { &Value::Null } else { &params["serverName"] };
    let mut asked: Vec<_> =
        crate::servers(script).filter(|it| name.is_null() || it["name"] == *name).collect();
    let mut any_server = script.get("any_server").cloned();
    if asked.is_empty() && params["threadId"].is_string() {
        any_server.iter_mut().for_each(|server| server["name"] = name.clone());
        asked.extend(&any_server);
    }
    let start = params["cursor"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
    let size = script["page_size"].as_u64().map_or(asked.len(), |size| size as usize);
    let end = asked.len().min(start + size);
    let (data, cursor) = (&asked[start..end], (end < asked.len()).then(|| end.to_string()));
    if std::env::var("RUST_LOG").is_ok_and(|filter| filter.contains("codex_rmcp_client=info")) {
        for line in data.iter().filter_map(|it| it["stderr"].as_str()).flat_map(str::lines) {
            eprintln!(
                "2026-01-01T00:00:00Z INFO codex_rmcp_client: MCP server stderr (npx): {line}"
            );
        }
    }
    data.iter().all(|it| it["hangs"] != true).then(|| json!({"data": data, "nextCursor": cursor}))
}
