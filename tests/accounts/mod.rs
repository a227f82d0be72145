//! Accounts, probes and health, with the fake `claude` and `codex`.

mod check;
mod check_by_name;
mod check_causes;
mod claude;
mod codex;
#[cfg(unix)]
mod containment;
#[cfg(unix)]
mod environment;
mod faults;
mod health;
mod library;
mod registry;

use std::fs;

use serde_json::{Value, json};

use crate::support::{CANARY, Home, fakes, with_forward_slashes};

/// A home with the fakes alone on its `PATH`.
fn machine() -> Home {
    let home = Home::new().folder("../tmp");
    fakes::install(&home.path.join("../bin"));
    home.variable("PATH", "{{HOME}}/../bin").variable("TMPDIR", "{{HOME}}/../tmp")
}

impl Home {
    /// An account that is found by its folder, such as `claude-work`, and acts out `script`.
    fn fake(self, name: &str, mut script: Value) -> Self {
        script["log"] = json!(self.path.join(format!("../{name}.log")));
        script["stderr"] = format!("token={CANARY}").into();
        self.folder(&format!(".{name}/skills")).file(&format!(".{name}/fake.json"), script)
    }

    /// The entries of that account's log that have `key`.
    fn logged(&self, name: &str, key: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.path.join(format!("../{name}.log"))).unwrap_or_default();
        let entries =
            log.lines().filter_map(|line| with_forward_slashes(line).parse::<Value>().ok());
        entries.filter(|entry| !entry[key].is_null()).collect()
    }

    /// How often that account's CLI was started with this first argument.
    fn starts(&self, name: &str, first: &str) -> usize {
        self.logged(name, "arguments").iter().filter(|run| run["arguments"][0] == first).count()
    }

    /// The document that the command prints, which must hold no planted secret.
    #[track_caller]
    fn clean(&self, arguments: &[&str]) -> Value {
        let run = self.run(&[&["--json"], arguments].concat());
        let printed = format!("{}{}", run.stdout, run.stderr);
        assert!(!printed.to_uppercase().contains("CANARY"), "{printed}");
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no JSON: {printed}"))
    }

    #[track_caller]
    fn probed(&self, name: &str) -> Value {
        self.clean(&["accounts", "show", name, "--mcp"])
    }

    /// For a probe that is meant to run out of time.
    #[track_caller]
    fn probed_briefly(&self, name: &str) -> Value {
        self.clean(&["accounts", "show", name, "--mcp", "--timeout", "3"])
    }
}

/// A local server in Claude Code's answer, with a secret in each place that can hold one.
fn claude_server(name: &str, status: &str) -> Value {
    let config = json!({"type": "stdio", "command": format!("/bin/db {CANARY}"), "args": [CANARY]});
    let tools = json!([{"name": CANARY}, {"name": "b"}]);
    json!({"name": name, "status": status, "config": config, "source": "user", "tools": tools})
}

/// A local server in Codex's listing.
fn codex_entry(name: &str) -> Value {
    let transport =
        json!({"type": "stdio", "command": "db", "args": [CANARY], "env": {"K": CANARY}});
    json!({"name": name, "enabled": true, "transport": transport})
}

/// A connected server in the answer of Codex's app server.
fn codex_server(name: &str) -> Value {
    json!({"name": name, "serverInfo": {"name": CANARY}, "tools": {"a": {"description": CANARY}}})
}

fn with(mut entry: Value, more: Value) -> Value {
    entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    entry
}

/// These fields of each row, on one line a row.
fn lines(rows: &Value, keys: &[&str]) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let line = |row: &Value| {
        let cells = keys.iter().map(|key| &row[key]).filter(|value| !value.is_null()).map(cell);
        cells.collect::<Vec<_>>().join(" | ")
    };
    rows.as_array().unwrap().iter().map(line).collect()
}

fn states(account: &Value) -> Vec<String> {
    lines(&account["mcp"]["servers"], &["name", "state", "tools", "detail"])
}

fn codes(account: &Value) -> Vec<String> {
    lines(&account["attention"], &["code"])
}
