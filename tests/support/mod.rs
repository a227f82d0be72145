//! Made-up homes, and running the real binary in them.

pub(crate) mod fakes;
mod home;
mod run;

pub(crate) use home::Home;
pub(crate) use run::{names, row, with_forward_slashes};

/// In every made-up secret. It looks generated, as real tokens do.
pub(crate) const CANARY: &str = "zq7CANARY01x9Kp";

/// A file or folder of this repository.
pub(crate) fn repository(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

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

/// Installs the plugin `kit@shop` for Claude Code, with the server `db` and the skill `greet`.
pub(crate) fn with_plugin(home: Home, enabled: bool) -> Home {
    use serde_json::json;
    let (market, install) =
        (".claude/plugins/marketplaces/shop", ".claude/plugins/cache/shop/kit/1.0.0");
    let known = json!({"source": {"source": "github", "repo": "demo/shop"}, "installLocation": home.path.join(market)});
    let record =
        json!({"scope": "user", "installPath": home.path.join(install), "version": "1.0.0"});
    home.file(".claude/settings.json", json!({"enabledPlugins": {"kit@shop": enabled}}))
        .file(".claude/plugins/known_marketplaces.json", json!({"shop": known}))
        .file(
            ".claude/plugins/installed_plugins.json",
            json!({"version": 2, "plugins": {"kit@shop": [record]}}),
        )
        .file(
            &format!("{market}/.claude-plugin/marketplace.json"),
            json!({"plugins": [{"name": "kit", "source": "./kit"}]}),
        )
        .file(&format!("{install}/.mcp.json"), json!({"db": {"command": "kit-mcp"}}))
        .file(&format!("{install}/skills/greet/SKILL.md"), skill("greet"))
}
