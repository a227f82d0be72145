//! Made-up homes, and running the real binary in them.

mod home;
mod run;

pub(crate) use home::Home;
pub(crate) use run::{Run, names, row};

/// In every made-up secret. It looks generated, as real tokens do.
pub(crate) const CANARY: &str = "zq7CANARY01x9Kp";

/// A `SKILL.md` with that name.
pub(crate) fn skill(name: &str) -> String {
    format!("---\nname: {name}\ndescription: Does a thing.\n---\nBody.\n")
}

/// A file with one plain server for each name.
pub(crate) fn servers(names: &[&str]) -> serde_json::Value {
    let entry = |name: &&str| {
        (name.to_string(), serde_json::json!({"command": "demo-mcp", "args": [name]}))
    };
    serde_json::json!({"mcpServers": names.iter().map(entry).collect::<serde_json::Map<_, _>>()})
}
