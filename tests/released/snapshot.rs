//! A snapshot of each released format still opens, and still means what it did: the home that it
//! was taken of shows no change, and an edit shows as that edit. The key is made up.

// The snapshots hold paths as Unix writes them.
#![cfg(unix)]

use std::fs;

use serde_json::Value;

use crate::changes::changes;
use crate::support::{Home, repository};

fn read(name: &str) -> String {
    fs::read_to_string(repository("tests/released/snapshot-format-1").join(name)).unwrap()
}

/// The home that `files` describes, with the key.
fn home_of(files: &str) -> Home {
    let mut home = Home::new();
    for (name, content) in read(files).parse::<Value>().unwrap().as_object().unwrap() {
        home = home.file(name, content.as_str().map_or(content.to_string(), String::from));
    }
    home.file(".local/state/heads/key", read("key"))
}

fn home() -> Home {
    home_of("home.json")
        .file(".local/state/heads/snapshots/2-whole.json", read("2-whole.json"))
        .file(".local/state/heads/snapshots/1-fewer-kinds.json", read("1-fewer-kinds.json"))
}

#[test]
fn home_of_format_1_shows_no_change() {
    let diff = home().json(&["diff"]);
    assert_eq!(changes(&diff), [""; 0]);
    assert_eq!((&diff["snapshot"], &diff["ok"]), (&"whole".into(), &true.into()));
}

#[test]
fn snapshot_that_withheld_less_shows_no_change_and_no_secret() {
    let snapshot = read("withheld-less/1-old.json");
    assert!(snapshot.contains("PGPASSWORD=maple23"));
    let home = home_of("withheld-less/home.json")
        .file(".local/state/heads/snapshots/1-old.json", snapshot);
    assert!(!home.json(&["list"]).to_string().contains("aple"));
    let diff = home.json(&["diff"]);
    assert_eq!((changes(&diff), &diff["ok"]), (Vec::new(), &true.into()));

    let home = home
        .edit(".claude.json", r#""A":"1""#, r#""A":"2""#)
        .edit(".claude/agents/a.md", "psql", "pg_dump")
        .file(".claude/settings.json", "{}");
    let diff = home.json(&["diff"]);
    let expected = [
        "server db PASSWORD=[withheld] changed: env A",
        "agent a changed: description",
        "hook PreToolUse removed",
    ];
    assert_eq!(changes(&diff), expected);
    assert!(!diff.to_string().contains("aple"), "{diff}");
}

#[test]
fn kinds_that_a_snapshot_did_not_know_are_not_added() {
    let diff = home().json(&["diff", "--since", "fewer-kinds"]);
    assert_eq!(changes(&diff), [""; 0]);
    assert!(diff["not_compared"].as_u64() >= Some(3), "{diff}");
}

#[test]
fn edits_since_format_1_are_found() {
    let home = home()
        .edit(".claude.json", "@a/x", "@b/y")
        .edit(".claude.json", "[\"notes\"]", "[]")
        .edit(".claude/skills/tidy/scripts/run.sh", "tidy", "untidy")
        .file(".codex/config.toml", "");
    let diff = home.json(&["diff"]);
    let expected = [
        "server notes changed: package, state in ~/app",
        "skill tidy changed: file scripts/run.sh",
        "server wiki removed",
    ];
    assert_eq!(changes(&diff), expected);
    assert_eq!(diff["changes"][0]["fields"][0]["old"], "@a/x 1.0.0");
}

#[test]
fn what_format_1_did_not_cover_is_neither_added_nor_a_reason_to_fail() {
    use std::os::unix::fs::PermissionsExt;
    const KIT: &str = ".claude/plugins/cache/shop/kit/1.0.0";
    let home = home()
        .file(&format!("{KIT}/bin/tool"), "one")
        .file("../outside.sh", "one")
        .link(&format!("{KIT}/bin/out"), "{{HOME}}/../outside.sh");
    let script = home.path.join(".claude/skills/tidy/scripts/run.sh");
    fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    let diff = home.json(&["diff"]);
    assert_eq!((changes(&diff), &diff["ok"]), (Vec::new(), &true.into()));
    assert!(diff["skipped"].to_string().contains("bin/out"), "{diff}");
    assert!(diff["next"].to_string().contains("Take a new snapshot"), "{diff}");
}
