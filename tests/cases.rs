//! Small homes with the answer that the real client gave. `tests/cases/README.md` has the format.
#![cfg(unix)]

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Home, names};

#[test]
fn claude_code_loads_what_heads_says() {
    check_all("claude-code");
}

#[test]
fn codex_loads_what_heads_says() {
    check_all("codex");
}

fn check_all(client: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases").join(client);
    let paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 30, "the cases of {client} are there");
    let misses = paths.iter().filter_map(|path| {
        let case: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        Some(format!("{}: {}", path.file_name()?.display(), miss(&case, client)?))
    });
    let misses: Vec<_> = misses.collect();
    assert!(
        misses.is_empty(),
        "{} of {} cases differ:\n{}",
        misses.len(),
        paths.len(),
        misses.join("\n")
    );
}

fn miss(case: &Value, client: &str) -> Option<String> {
    let folder = case["cwd"].as_str().unwrap_or(".");
    let home = build(case).folder(folder);
    // The clients follow links anywhere, and heads only where it is allowed to.
    let listing =
        home.json(&["list", "--in", folder, "--client", client, "--allow-links-into", "{{HOME}}"]);
    let rows = |kind: &str, active: bool| {
        let rows = listing[kind]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| (row["state"] == "active") == active);
        Value::from_iter(rows.cloned())
    };
    let (active, inactive) = (rows("servers", true), rows("servers", false));
    for (key, found) in [("active_servers", &active), ("skills", &rows("skills", true))] {
        if json!(names(found)) != case["expect"][key] {
            return Some(format!("{key} are {:?}, not {}", names(found), case["expect"][key]));
        }
    }
    let mut expected = case["expect"]["inactive_servers"].as_array().unwrap().iter();
    if let Some(name) = expected.find(|name| !names(&inactive).contains(&name.as_str().unwrap())) {
        return Some(format!("{name} is not listed as inactive"));
    }
    let unexplained = [inactive, rows("skills", false)]
        .into_iter()
        .flat_map(|rows| rows.as_array().unwrap().clone());
    if let Some(row) =
        unexplained.into_iter().find(|row| row["reason"].is_null() || row["fix"].is_null())
    {
        return Some(format!("{} has no reason or no fix", row["id"]));
    }
    let (name, source) = entries(&case["winners"])
        .find(|(name, source)| crate::support::row(&active, name)["source"] != **source)?;
    Some(format!("{name} does not come from {source}"))
}

fn build(case: &Value) -> Home {
    let mut home = Home::new();
    for (prefix, key) in [("", "files"), ("../system/etc/", "etc")] {
        for (name, content) in entries(&case[key]) {
            let name = format!("{prefix}{name}");
            home = match content.as_str() {
                Some(text) => home.file(&name, text),
                None => home.bytes(
                    &name,
                    BASE64_STANDARD.decode(content["base64"].as_str().unwrap()).unwrap(),
                ),
            };
        }
    }
    for repository in case["git"].as_array().into_iter().flatten() {
        home = home
            .file(&format!("{}/.git/HEAD", repository.as_str().unwrap()), "ref: refs/heads/main\n");
    }
    home = entries(&case["links"])
        .fold(home, |home, (name, target)| home.link(name, target.as_str().unwrap()));
    entries(&case["env"])
        .fold(home, |home, (name, value)| home.variable(name, value.as_str().unwrap()))
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}
