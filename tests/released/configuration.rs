//! A `config.toml` of each released format still opens, and every key in it has its effect.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Home, fakes};

const PATH: &str = ".config/heads/config.toml";
const FORMAT_1: &str = include_str!("config-format-1.toml");

fn home() -> Home {
    Home::new().file(PATH, FORMAT_1).folder("accounts/work").folder("accounts/ci")
}

#[test]
fn accounts_of_format_1_are_listed() {
    let home = home();
    assert_eq!(home.json(&["doctor"])["skipped"], json!([]));
    for (name, expected) in [
        ("work", ["claude", "login", "~/accounts/work"]),
        ("ci@example.com", ["codex", "token", "~/accounts/ci"]),
    ] {
        let account = home.json(&["accounts", "show", name]);
        let dir = account["dir"].as_str().unwrap().replace('\\', "/");
        assert_eq!(json!([account["runner"], account["kind"], dir]), json!(expected));
    }
    let attention = home.json(&["accounts", "show", "ci@example.com"])["attention"].to_string();
    assert!(attention.contains("CI_CODEX_TOKEN"), "{attention}");
}

#[test]
#[cfg(unix)]
fn allowed_links_of_format_1_are_followed() {
    let home = home()
        .file("../dotfiles/tidy/SKILL.md", crate::support::skill("tidy"))
        .link("accounts/work/skills/tidy", "{{HOME}}/../dotfiles/tidy");
    assert_eq!(crate::support::names(&home.json(&["list"])["skills"]), ["tidy"]);
}

#[test]
fn timeout_of_format_1_ends_a_probe() {
    let home = home().file("accounts/work/fake.json", json!({"fault": "hang"}));
    fakes::install(&home.path.join("../bin"));
    let started = Instant::now();
    let account =
        home.variable("PATH", "{{HOME}}/../bin").json(&["accounts", "show", "work", "--mcp"]);
    assert!(account["mcp"]["error"].as_str().unwrap().contains("timed out"), "{account}");
    assert!(started.elapsed() < Duration::from_secs(29), "it waited for the default of 30 s");
}

#[test]
fn editing_format_1_loses_nothing() {
    let home = home();
    home.json(&["accounts", "add", "new", "--runner", "claude", "--dir", "new"]);
    home.json(&["accounts", "remove", "new"]);
    assert_eq!(fs::read_to_string(home.path.join(PATH)).unwrap(), FORMAT_1);
}
