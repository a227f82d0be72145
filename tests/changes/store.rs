//! The snapshots and their key on disk.

use std::fs;

use serde_json::json;

use super::changes;
use crate::support::{Home, servers};

const KEY: &str = ".local/state/heads/key";
const FOLDER: &str = ".local/state/heads/snapshots";
const BASE: &str = ".local/state/heads/snapshots/1-base.json";

fn home() -> Home {
    let home = Home::new().file(".claude.json", servers(&["db"]));
    home.heads(&["snapshot", "base"]).assert().success();
    home
}

fn count(home: &Home) -> usize {
    let names = fs::read_dir(home.path.join(FOLDER)).unwrap().map(|it| it.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().ends_with(".json")).count()
}

#[track_caller]
fn assert_fails(home: &Home, arguments: &[&str], cause: &str) {
    let run = home.run(arguments);
    assert!(run.status == 2 && run.stderr.contains(cause), "{}: {}", run.status, run.stderr);
}

#[test]
fn diff_needs_a_snapshot_and_writes_nothing() {
    let empty = Home::new();
    assert_fails(&empty, &["diff"], "take one with `heads snapshot`");
    assert_eq!(fs::read_dir(&empty.path).unwrap().count(), 0);
    assert_fails(&home(), &["diff", "--since", "../key"], "they are base");
    assert_fails(&home(), &["diff", "--in", "."], "--in goes with");
}

#[test]
fn newest_or_named_snapshot_is_compared() {
    let home = home().file(".claude.json", servers(&["db", "new"])).with_snapshot();
    assert_eq!(home.json(&["diff"])["snapshot"], "auto-2");
    assert_eq!(changes(&home.json(&["diff"])), [""; 0]);
    assert_eq!(changes(&home.json(&["diff", "--since", "base"])), ["server new added"]);
    assert_eq!(home.json(&["snapshot", "base"])["replaced"], true);
    assert_eq!(changes(&home.json(&["diff", "--since", "base"])), [""; 0]);
    assert_eq!(count(&home), 2);
}

#[test]
fn name_is_one_plain_word() {
    let home = home();
    for name in ["", "../up", "a/b", "a b", ".hidden", "auto-7", &"n".repeat(65)] {
        assert_fails(&home, &["snapshot", name], "a snapshot's name");
    }
    assert_eq!(count(&home), 1);
}

#[test]
#[cfg(unix)]
fn files_are_private_and_follow_the_variable() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new().variable("XDG_STATE_HOME", "{{HOME}}/state").with_snapshot();
    for (path, mode) in [("", 0o700), ("key", 0o600), ("snapshots/1-auto-1.json", 0o600)] {
        let found = fs::metadata(home.path.join("state/heads").join(path)).unwrap();
        assert_eq!(found.permissions().mode() & 0o777, mode, "{path}");
    }
}

#[test]
fn number_is_bounded_and_no_named_or_damaged_one_goes() {
    let mut home = home().file(&format!("{FOLDER}/2-auto-2.json"), "{");
    for _ in 0..20 {
        home = home.with_snapshot();
    }
    assert_eq!(home.json(&["snapshot"])["removed"], json!(["auto-3"]));
    assert_eq!(count(&home), 22);
    for number in 100..149 {
        home = home.file(&format!("{FOLDER}/{number}-n{number}.json"), "{");
    }
    assert_fails(&home, &["snapshot", "more"], "50 named snapshots");
    home.heads(&["snapshot", "base"]).assert().success();
}

#[test]
fn runs_at_the_same_time_share_one_key_and_lose_nothing() {
    let home = Home::new().file(".claude.json", servers(&["db"]));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| home.heads(&["snapshot"]).assert().success());
        }
    });
    for number in 1..=4 {
        home.heads(&["diff", "--since", &format!("auto-{number}")]).assert().success();
    }
}

#[test]
fn damaged_or_newer_file_is_named_and_left_alone() {
    for (file, old, new, cause) in [
        (BASE, "\"items\"", "\"items", "is damaged"),
        (BASE, "\"active\"", "\"disabled\"", "is damaged or was edited"),
        (BASE, "\"version\":1,\"key_id\"", "\"version\":2,\"other\"", "has version 2"),
        (BASE, "\"key_id\":\"", "\"key_id\":\"0", "another key"),
        (KEY, "\"key\":\"", "\"key\":\"0", "is damaged"),
        (KEY, "\"version\":1", "\"version\":2", "has version 2"),
    ] {
        let home = home().edit(file, old, new);
        let before = fs::read(home.path.join(file)).unwrap();
        assert_fails(&home, &["diff"], cause);
        assert_fails(&home, &["snapshot", "base"], cause);
        assert_eq!((fs::read(home.path.join(file)).unwrap(), count(&home)), (before, 1));
    }
}

#[test]
fn missing_key_is_made_anew_only_when_no_snapshot_needs_it() {
    let home = home();
    fs::remove_file(home.path.join(KEY)).unwrap();
    assert_fails(&home, &["diff"], "key is missing");
    assert_fails(&home, &["snapshot"], "start again by removing");
    assert!(!home.path.join(KEY).exists());
    fs::remove_dir_all(home.path.join(FOLDER)).unwrap();
    home.with_snapshot().heads(&["diff"]).assert().success();
}
