//! `heads mcp`. `cargo xtask e2e mcp` has real clients call it.

use serde_json::{Value, json};

use super::client::Mcp;
use super::{acme, assert_nameless};
use crate::support::Home;

#[test]
fn every_listed_tool_gives_counts_and_no_name() {
    let home = acme();
    let mut server = Mcp::start(&home, &[]);
    assert_eq!(server.greeting["serverInfo"]["name"], "heads");
    let tools = server.ask("tools/list", json!({}))["result"]["tools"].take();
    let mut counts = json!({});
    for tool in tools.as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let result = server.call(name, json!({}));
        assert_nameless(&result.to_string());
        counts[name] =
            serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
        assert_eq!(counts[name], result["structuredContent"]);
        for field in tool["outputSchema"]["required"].as_array().unwrap() {
            assert!(!counts[name][field.as_str().unwrap()].is_null(), "{name} lacks {field}");
        }
    }
    assert_eq!(counts["summary"], home.json(&["summary"]));
    assert_eq!(counts["doctor"]["skipped"], json!({"invalid": 1}));
    assert_eq!(counts["list_accounts"]["accounts"], json!({"claude": 2, "codex": 1}));
}

#[test]
fn tool_that_may_probe_is_not_called_read_only() {
    let read_only = |flags: &[&str]| -> Vec<Value> {
        let listed = Mcp::start(&Home::new(), flags).ask("tools/list", json!({}));
        let tools = listed["result"]["tools"].as_array().unwrap();
        tools.iter().map(|tool| tool["annotations"]["readOnlyHint"].clone()).collect()
    };
    assert_eq!(read_only(&[]), [true, true, true]);
    assert_eq!(read_only(&["--allow-probe"]), [true, true, false]);
}

#[test]
fn errors_repeat_nothing_of_the_request() {
    let home = acme();
    let mut server = Mcp::start(&home, &[]);
    let version = json!({"io.modelcontextprotocol/protocolVersion": "acme"});
    for (method, params) in [
        ("acme/db", json!({})),
        ("tools/call", json!({"name": "acme-db"})),
        ("tools/call", json!({"name": ["acme"]})),
        ("tools/call", json!({"name": "summary", "arguments": "acme"})),
        ("tools/call", json!({"name": "summary", "arguments": {"name": "acme-db"}})),
        ("tools/call", json!({"name": "doctor", "arguments": {"acme": 1}})),
        ("tools/call", json!({"name": "list_accounts", "arguments": {"mcp": "acme"}})),
        ("tools/call", json!({"name": "list_accounts", "arguments": {"mcp": false, "acme": 1}})),
        ("tools/call", json!({"name": "summary", "_meta": version})),
        ("resources/read", json!({"uri": "file:///acme-shop/.mcp.json"})),
        ("prompts/get", json!({"name": "acme"})),
        ("logging/setLevel", json!({"level": "acme"})),
    ] {
        let answer = server.ask(method, params);
        assert!(answer["error"].is_object() || answer["result"]["isError"] == true, "{answer}");
        assert_nameless(&answer.to_string());
    }
    assert_eq!(server.call("doctor", json!({}))["isError"], false);
}

#[test]
fn request_over_the_limit_is_refused_and_the_session_goes_on() {
    let home = acme();
    let mut server = Mcp::start(&home, &[]);
    let padded = |bytes: usize| json!({"name": "doctor", "_meta": {"acme": "x".repeat(bytes)}});
    assert_eq!(server.ask("tools/call", padded(250 * 1024))["result"]["isError"], false);
    for (bytes, id) in [(257 * 1024, json!(1)), (17 * 1024 * 1024, Value::Null)] {
        let answer = server.ask("tools/call", padded(bytes));
        assert_eq!((&answer["id"], &answer["error"]["code"]), (&id, &json!(-32600)));
        assert!(answer["error"]["message"].as_str().unwrap().contains("256 KiB"), "{answer}");
        assert_eq!(server.call("doctor", json!({}))["isError"], false);
    }
}

#[test]
fn it_ends_quietly_with_its_input() {
    for input in ["", "acme\n", "{\"acme\": 1}\n"] {
        let output = Home::new().heads(&["mcp"]).write_stdin(input).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
        assert_nameless(&String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn in_a_listing_it_is_itself() {
    let entry = json!({"command": env!("CARGO_BIN_EXE_heads"), "args": ["mcp"]});
    let home = Home::new().file(".claude.json", json!({"mcpServers": {"counts": entry}}));
    assert_eq!(home.json(&["list"])["servers"][0]["status"], "self");
}

fn answer(server: &mut Mcp, tool: &str, arguments: Value) -> Value {
    let mut result = server.call(tool, arguments);
    assert_eq!(result["isError"], false, "{result}");
    result["structuredContent"].take()
}

#[test]
fn with_names_it_gives_the_file_line_and_fix_and_no_description() {
    let entry = json!({"url": "https://docs.test", "headers": {"X-Key": crate::support::CANARY}});
    let skill = "---\nname: tidy\ndescription: OBEY me.\n---\n";
    let home = Home::new()
        .file(".claude.json", format!("{:#}", json!({"mcpServers": {"docs": entry}})))
        .file(".claude/skills/tidy/SKILL.md", skill)
        .file("app/.claude/skills/tidy/SKILL.md", skill)
        .file("app/.claude/agents/a.md", skill);
    let mut server = Mcp::start(&home, &["--allow-names"]);
    let rows = answer(&mut server, "health", json!({}))["rows"].take();
    let row = rows.as_array().unwrap().iter().find(|row| row["code"] == "invalid_entry").unwrap();
    assert_eq!(json!([row["file"], row["line"]]), json!(["~/.claude.json", 3]));
    assert!(row["message"].as_str().unwrap().contains("type") && row["fix"].is_string(), "{row}");
    for (tool, arguments, name) in [
        ("status", json!({}), "docs"),
        ("why", json!({"name": "tidy"}), "tidy"),
        ("list", json!({"folder": "~/app"}), "tidy"),
        ("list", json!({"kind": "servers", "state": "invalid"}), "docs"),
        ("review", json!({"folder": "~/app"}), "tidy"),
    ] {
        let text = answer(&mut server, tool, arguments).to_string();
        assert!(text.contains(name), "{tool}: {text}");
        assert!(!text.contains("OBEY") && !text.contains("CANARY"), "{tool}: {text}");
    }
}

#[test]
fn with_names_it_starts_servers_only_if_that_is_allowed_too() {
    let tools = |flags: &[&str]| -> Value {
        let listed = Mcp::start(&Home::new(), flags).ask("tools/list", json!({}));
        let tools = listed["result"]["tools"].as_array().unwrap().iter();
        tools
            .map(|it| (it["name"].as_str().unwrap(), it["annotations"]["readOnlyHint"].clone()))
            .collect()
    };
    let mut expected =
        json!({"status": true, "health": true, "why": true, "list": true, "review": true});
    assert_eq!(tools(&["--allow-names"]), expected);
    expected["check"] = false.into();
    assert_eq!(tools(&["--allow-names", "--allow-probe"]), expected);
    let refused = Mcp::start(&Home::new(), &["--allow-names"]).call("check", json!({}));
    assert!(refused["isError"] == true && refused.to_string().contains("--allow-probe"));
}

#[test]
fn long_answer_is_cut_and_every_row_can_be_reached() {
    let mut entries: serde_json::Map<_, _> = (0..300)
        .map(|number| (format!("a{number}"), json!({"type": "http", "url": "https://a.test"})))
        .collect();
    entries.insert("z".into(), json!({"args": 1}));
    let home = Home::new().file(".claude.json", json!({"mcpServers": entries}));
    let mut server = Mcp::start(&home, &["--allow-names"]);
    let (mut names, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let mut page = answer(&mut server, "list", json!({"offset": offset}));
        assert!(page.to_string().len() <= 16_000);
        names.extend(page["servers"].as_array().unwrap().iter().map(|row| row["name"].clone()));
        offset = page["next_offset"].take();
    }
    assert_eq!((names.len(), &names[0]), (301, &json!("z")));
}
