//! Claude Code's control protocol.

use std::path::Path;

use std::time::Instant;

use serde_json::{Value, json};

pub(crate) fn answerer(script: &Value) -> impl FnMut(&Value) -> Option<Value> {
    let (started, mut answers) = (Instant::now(), 0);
    let login =
        json!({"claude_code_version": "2.1.358", "account": {"email": "CANARY@example.com"}});
    let greeting = crate::or(&script["greeting"], login);
    move |request| {
        let subtype = &request["request"]["subtype"];
        let mut response = match subtype.as_str() {
            _ if *subtype == script["ignores"] => return None,
            _ if *subtype == script["refuses"] => {
                json!({"subtype": "error", "error": "CANARY-error"})
            }
            Some(name) if *subtype == script["does_not_know"] => {
                let error = format!("Unsupported control request subtype: {name}");
                json!({"subtype": "error", "error": error})
            }
            Some("get_settings") => {
                let settings = crate::or(&script["settings"], json!({}));
                let mut sources = vec![json!({"source": "userSettings", "settings": settings})];
                sources.retain(|_| script["errors"].is_null());
                let body =
                    json!({"effective": settings, "sources": sources, "errors": script["errors"]});
                json!({"subtype": "success", "response": body})
            }
            Some("get_binary_version") => {
                json!({"subtype": "success", "response": {"version": "2.1.358"}})
            }
            Some("reload_plugins" | "mcp_reconnect") => json!({"subtype": "success"}),
            Some("initialize") => json!({"subtype": "success", "response": greeting}),
            Some("get_status") => json!({"subtype": "success", "response": script["status"]}),
            Some("get_context_usage") if request["request"]["detail"] == "summary" => {
                let agents = json!([{"agentType": "CANARY-agent", "tokens": 30}, {"tokens": 12}]);
                let usage =
                    json!({"maxTokens": 200_000, "skills": {"tokens": 1_700}, "agents": agents});
                json!({"subtype": "success", "response": usage})
            }
            Some("set_cwd") => {
                let is_trusted = request["request"]["path"].as_str().map(Path::new)
                    == script["trusted"].as_str().map(Path::new);
                let status = if is_trusted { "ok" } else { "needs_trust" };
                json!({"subtype": "success", "response": {"status": status}})
            }
            Some("mcp_status") => {
                answers += 1;
                let (listed, absent): (Vec<_>, Vec<_>) = crate::servers(script).partition(|it| {
                    it["absent_ms"]
                        .as_u64()
                        .is_none_or(|ms| started.elapsed().as_millis() > ms.into())
                });
                let listed: Vec<_> = listed.into_iter().map(|it| entry(it, answers)).collect();
                let mut status = json!({"mcpServers": listed});
                // A version that has this key also names itself.
                if !absent.is_empty() && !greeting["claude_code_version"].is_null() {
                    status["connectorsPending"] = true.into();
                }
                json!({"subtype": "success", "response": status})
            }
            _ => panic!("a probe sends nothing else, and never a prompt"),
        };
        response["request_id"] = request["request_id"].clone();
        Some(json!({"type": "control_response", "response": response}))
    }
}

pub(crate) fn log_stderr(server: &Value) {
    if let Some(text) = server["stderr"].as_str() {
        let message = format!("MCP server {} Server stderr: {text}", server["name"]);
        eprintln!("2026-01-01T00:00:00.000Z [ERROR] {}", Value::from(message));
    }
}

fn entry(server: &Value, answers: u64) -> Value {
    let mut entry = server.clone();
    if server["hangs"] == true || server["pending_for"].as_u64().is_some_and(|it| answers <= it) {
        entry["status"] = "pending".into();
    }
    entry
}
