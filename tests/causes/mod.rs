//! Why something that is configured does not work, as far as the files show.

mod hooks;
mod keys;
mod places;
mod refusals;
mod start;
mod syntax;
mod text;

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::Home;

const CLAUDE: &str = ".claude.json";
const DESKTOP: &str = ".config/Claude/claude_desktop_config.json";
const CODEX: &str = ".codex/config.toml";
const GEMINI: &str = ".gemini/settings.json";
const CURSOR: &str = ".cursor/mcp.json";

/// A home whose `PATH` is its `bin`, with the usual launchers, and with `app/serve.js`.
fn home() -> Home {
    let mut home = Home::new().variable("PATH", "{{HOME}}/bin").file("app/serve.js", "");
    for name in ["node", "npx", "python3", "uv", "uvx", "sh", "docker", "java"] {
        home = with_program(home, &format!("bin/{name}"));
    }
    home
}

fn with_program(home: Home, path: &str) -> Home {
    let home = home.file(path, "");
    set_permissions(home.path.join(path), Permissions::from_mode(0o755)).unwrap();
    home
}

/// Writes `entry` as the server `x` of that file.
fn with_server(home: Home, file: &str, entry: &Value) -> Home {
    if !file.ends_with(".toml") {
        return home.file(file, json!({"mcpServers": {"x": entry}}));
    }
    let mut text = String::from("[mcp_servers.x]\n");
    for (key, value) in entry.as_object().unwrap() {
        text += &format!("{key:?} = {}\n", value.to_string().replace("\":", "\" = "));
    }
    home.file(file, text)
}

/// The codes of the warnings that the one server of a result has, and their messages.
#[track_caller]
fn warnings(result: &Value) -> (Vec<String>, String) {
    let [server] = &result["servers"].as_array().unwrap()[..] else { panic!("{result:#}") };
    let all = |key| {
        let warnings = server["warnings"].as_array().unwrap().iter();
        // Every server of an editor has this one.
        let warnings = warnings.filter(|it| it["code"] != "switch_not_read");
        warnings.map(|it| it[key].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    (all("code"), all("message").join(" "))
}

/// What a command prints, on one line.
fn printed(home: &Home, arguments: &[&str]) -> String {
    home.run(arguments).stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in: {text}");
    }
}
