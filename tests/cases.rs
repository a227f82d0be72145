//! Small homes with the answer that the real client gave, and a snapshot of the reasons that heads
//! gives for it. `tests/cases/README.md` has both formats.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::embedding::rows;
use crate::support::{Home, names, repository, row};

/// No key leads to an entry that a duplicate key hides, and serde_json refuses half an emoji.
const CANNOT_BE_FOLLOWED: [&str; 2] = ["syntax-duplicate-keys", "syntax-lone-surrogate"];

#[test]
fn each_client_loads_what_heads_says_and_for_the_same_reasons_as_before() {
    let mut failures = Vec::new();
    for client in clients() {
        let paths = sorted_entries(&repository("tests/cases").join(&client));
        assert!(!paths.is_empty(), "{client} has no cases");
        let mut snapshot = Vec::new();
        for path in paths {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let case = read(&path);
            let (home, folder) = build(&case);
            // The clients follow links anywhere, and heads only where it is allowed to.
            let list = ["list", "--client", &client, "--allow-links-into", "{{HOME}}"];
            let in_folder = home.json(&[&list[..], &["--in", folder]].concat());
            if let Err(difference) = compare_with_recording(&case, &in_folder) {
                failures.push(format!("{client}/{name}: {difference}"));
            }
            let plain = home.json(&list);
            for listing in
                [&in_folder, &plain].into_iter().filter(|_| !CANNOT_BE_FOLLOWED.contains(&name))
            {
                let faults = rows::faults(&home, listing).into_iter();
                failures.extend(faults.map(|fault| format!("{client}/{name}: {fault}")));
            }
            snapshot.extend(snapshot_lines(name, &home, &in_folder, &plain));
        }
        failures.extend(compare_with_snapshot(&client, &snapshot));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn each_snapshot_has_its_folder_of_cases() {
    for path in sorted_entries(&repository("tests/snapshots")) {
        let client = path.file_stem().unwrap().to_str().unwrap().to_owned();
        assert!(clients().contains(&client), "tests/cases/{client} is gone");
    }
}

/// Each folder of cases is named with the id of its client.
fn clients() -> Vec<String> {
    let folders = sorted_entries(&repository("tests/cases")).into_iter().filter(|it| it.is_dir());
    folders.map(|folder| folder.file_name().unwrap().to_str().unwrap().into()).collect()
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn compare_with_recording(case: &Value, listing: &Value) -> Result<(), String> {
    if let Some(code) = case.get("warns_instead") {
        let servers = listing["servers"].as_array().unwrap().iter();
        let mut warnings = servers.flat_map(|row| row["warnings"].as_array().unwrap());
        let warns = warnings.any(|warning| warning["code"] == *code);
        return if warns { Ok(()) } else { Err(format!("no server has the warning {code}")) };
    }
    let rows = |kind: &str, active: bool| {
        let rows = listing[kind].as_array().unwrap().iter();
        Value::from_iter(rows.filter(|row| (row["state"] == "active") == active).cloned())
    };
    let (active, inactive) = (rows("servers", true), rows("servers", false));
    let (hooks, agents) = (rows("hooks", true), rows("agents", true));
    for (key, found) in [
        ("active_servers", json!(names(&active))),
        ("skills", json!(names(&rows("skills", true)))),
        ("agents", json!(names(&agents))),
        ("active_hooks", describe_hooks(&hooks, |_| true)),
        (
            "unreviewed_hooks",
            describe_hooks(&listing["hooks"], |it| it["reason"]["code"] == "needs_approval"),
        ),
    ] {
        if let Some(expected) = case["expect"].get(key).filter(|expected| **expected != found) {
            return Err(format!("{key} are {found}, not {expected}"));
        }
    }
    for name in case["expect"]["inactive_servers"].as_array().into_iter().flatten() {
        if !names(&inactive).contains(&name.as_str().unwrap()) {
            return Err(format!("{name} is not listed as inactive"));
        }
    }
    for rows in [inactive, rows("skills", false), rows("hooks", false), rows("agents", false)] {
        for row in rows.as_array().unwrap() {
            if row["reason"].is_null() || row["fix"].is_null() {
                return Err(format!("{} has no reason or no fix", row["id"]));
            }
        }
    }
    for (name, source) in entries(&case["winners"]) {
        if row(&active, name)["source"] != *source {
            return Err(format!("{name} does not come from {source}"));
        }
    }
    Ok(())
}

/// Each as its event, and its program or else its type.
fn describe_hooks(hooks: &Value, counts: impl Fn(&Value) -> bool) -> Value {
    let mut lines = Vec::new();
    for hook in hooks.as_array().unwrap().iter().filter(|hook| counts(hook)) {
        let what = hook["command"].as_str().or(hook["type"].as_str()).unwrap();
        lines.push(format!("{} {what}", hook["event"].as_str().unwrap()));
    }
    lines.sort();
    json!(lines)
}

/// One line for each row. A row that is the same in both listings is written once.
fn snapshot_lines(case: &str, home: &Home, in_folder: &Value, plain: &Value) -> Vec<String> {
    let (in_folder, plain) = (describe_rows(home, in_folder), describe_rows(home, plain));
    let mut lines = Vec::new();
    for row in in_folder.union(&plain) {
        let listings = match (in_folder.contains(row), plain.contains(row)) {
            (true, true) => "both",
            (true, false) => "--in",
            (false, _) => "list",
        };
        lines.push(format!("{case} {listings} {row}"));
    }
    if lines.is_empty() {
        lines.push(format!("{case} both nothing"));
    }
    lines
}

fn describe_rows(home: &Home, listing: &Value) -> BTreeSet<String> {
    let scratch = home.path.parent().unwrap().to_str().unwrap();
    let mut lines = BTreeSet::new();
    let mut add = |line: String| {
        let mut line = line.replace(scratch, "{{SCRATCH}}");
        // Plugins of several accounts or projects can share an id, and none may go unnoticed.
        while !lines.insert(line.clone()) {
            line += " (again)";
        }
    };
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    for kind in ["server", "skill", "plugin", "hook", "agent"] {
        for row in listing[format!("{kind}s")].as_array().unwrap() {
            let mut line = format!("{kind} {}", text(&row["id"]));
            if kind == "plugin" && !row["origin"].is_null() {
                line += &format!(" in {}", text(&row["origin"]));
            }
            line += &format!(" => {}", text(&row["state"]));
            if !row["reason"].is_null() {
                line += &format!(" {}", text(&row["reason"]["code"]));
            }
            let warnings = row["warnings"].as_array().into_iter().flatten();
            let mut codes: Vec<_> = warnings.map(|warning| text(&warning["code"])).collect();
            codes.sort();
            for code in codes {
                line += &format!(" +{code}");
            }
            add(line);
        }
    }
    for file in listing["skipped"].as_array().unwrap() {
        add(format!("file {} => skipped {}", text(&file["path"]), text(&file["code"])));
    }
    lines
}

/// The lines that differ from the committed snapshot, if any do.
fn compare_with_snapshot(client: &str, lines: &[String]) -> Option<String> {
    let name = format!("tests/snapshots/{client}.txt");
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(repository(&name), lines.join("\n") + "\n").unwrap();
    }
    let committed = fs::read_to_string(repository(&name)).unwrap_or_default();
    let before: BTreeSet<_> = committed.lines().collect();
    let now: BTreeSet<_> = lines.iter().map(String::as_str).collect();
    if before == now {
        return None;
    }
    let mut report = format!("{name} differs:\n");
    for line in before.symmetric_difference(&now) {
        report += &format!("{} {line}\n", if now.contains(line) { '+' } else { '-' });
    }
    Some(report + "If that is intended, run `UPDATE_SNAPSHOTS=1 cargo test cases`.")
}

pub(crate) fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The case's home, and the folder in which the client was started.
pub(crate) fn build(case: &Value) -> (Home, &str) {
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
    for (name, target) in entries(&case["links"]) {
        home = home.link(name, target.as_str().unwrap());
    }
    for (name, value) in entries(&case["env"]) {
        home = home.variable(name, value.as_str().unwrap());
    }
    let folder = case["cwd"].as_str().unwrap_or(".");
    (home.folder(folder), folder)
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}
