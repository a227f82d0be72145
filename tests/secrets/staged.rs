//! `heads secrets --staged`, on repositories that the real git makes.

use std::process::Command;

use serde_json::{Value, json};

use super::{leaky, places, token};
use crate::support::{Home, servers};

const FOUND: [&str; 1] = ["1 .mcp.json: db env API_KEY"];
const NONE: [&str; 0] = [];

/// Runs each of these git commands in `app`.
pub(super) fn git(home: Home, commands: &[&str]) -> Home {
    let home = home.folder("app");
    for command in commands {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.env("HOME", &home.path)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .envs(home.variables.iter().cloned());
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let output =
            git.args(command.split(' ')).current_dir(home.path.join("app")).output().unwrap();
        assert!(
            output.status.success(),
            "git {command}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    home
}

fn staged(home: &Home) -> Value {
    let found = home.json(&["secrets", "--staged", "--in", "app"]);
    assert_eq!(found["skipped"], json!([]));
    found
}

#[test]
fn index_is_judged_and_not_the_working_tree() {
    for init in ["init", "init --object-format=sha256"] {
        let home = git(Home::new().file("app/.mcp.json", leaky()), &[init]);
        assert_eq!(places(&staged(&home)), NONE);
        let home = git(home, &["add ."]).file("app/.mcp.json", servers(&["db"]));
        assert_eq!(places(&staged(&home)), FOUND);
        assert_eq!(home.run(&["secrets", "--staged", "--in", "app"]).status, 1);
        let home = git(home, &["add ."]).file("app/.claude/settings.local.json", token());
        assert_eq!(home.run(&["secrets", "--staged", "--in", "app"]).status, 0);
    }
}

#[test]
fn history_is_claimed_only_of_what_was_committed() {
    let claim = |home: &Home| {
        let finding = &staged(home)["findings"][0];
        (finding["committed"].clone(), finding["fix"].as_str().unwrap().contains("history"))
    };
    let home = git(Home::new().file("app/.mcp.json", leaky()), &["init", "add ."]);
    assert_eq!(claim(&home), (json!(false), false));
    let home = git(home.file("app/.mcp.json", servers(&["db"])), &["commit -am clean"]);
    let home = git(home.file("app/.mcp.json", leaky()), &["add ."]);
    assert_eq!(claim(&home), (json!(false), false));
    let home = git(home, &["commit -m leak", "gc --prune=now"]);
    assert_eq!(claim(&home), (json!(true), true));
    let renamed = git(home.edit("app/.mcp.json", "db", "shop"), &["add ."]);
    assert_eq!(claim(&renamed), (json!(true), true));
    let rotated = renamed.edit("app/.mcp.json", "shop", "db").edit("app/.mcp.json", "zq7", "zq8");
    assert_eq!(claim(&git(rotated, &["add ."])), (Value::Null, false));
}

#[cfg(unix)]
#[test]
fn folder_that_was_a_link_in_the_last_commit_held_no_secret() {
    let home = Home::new().folder("app/shared").link("app/.cursor", "shared");
    let home = git(home, &["init -b main", "add .", "commit -m link", "rm .cursor"]);
    let found = staged(&git(home.file("app/.cursor/mcp.json", leaky()), &["add ."]));
    assert_eq!(json!([found["findings"][0]["committed"], found["skipped"]]), json!([false, []]));
}

#[test]
fn unread_last_commit_is_reported_and_not_taken_for_none() {
    let committed = |last: &str| {
        let home = Home::new().file("app/.mcp.json", leaky());
        let home = git(home, &["init -b main", "add .", "commit -m leak", last]);
        assert_eq!(staged(&home)["findings"][0]["committed"], true);
        home
    };
    let skipped = |home: Home| {
        let in_index = ["secrets", "--staged", "--in", "app"];
        assert_eq!(home.json(&in_index)["findings"][0].get("committed"), Some(&Value::Null));
        assert_eq!(home.run(&in_index).status, 2);
        let found = home.json(&["secrets", "--in", "app"]);
        assert_eq!(found["findings"][0].get("committed"), Some(&Value::Null));
        let skipped = found["skipped"].as_array().unwrap();
        skipped.iter().map(|it| it["path"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let branch = "app/.git/refs/heads/main";
    for (last, file, limit) in [
        ("status", "app/.git/HEAD", 16 << 20),
        ("status", branch, 16 << 20),
        ("pack-refs --all", "app/.git/packed-refs", 64 << 20),
    ] {
        let home = committed(last).bytes(file, vec![b' '; limit + 1]);
        assert_eq!(skipped(home), [format!("~/{file}")]);
    }
    for damaged in ["1".repeat(40), "garbage".into(), String::new()] {
        assert_eq!(skipped(committed("status").bytes(branch, damaged)), ["~/app/.git"]);
    }
}

#[test]
fn unread_commondir_is_reported_and_the_index_still_counts() {
    let home = Home::new().file("app/.mcp.json", leaky());
    let home = git(home, &["init", "add .", "commit -m leak", "worktree add ../other"]);
    let home = home.bytes("app/.git/worktrees/other/commondir", vec![b' '; (16 << 20) + 1]);
    let found = home.json(&["secrets", "--in", "other"]);
    assert_eq!(found["findings"][0]["git_tracked"], true);
    assert_eq!(found["findings"][0].get("committed"), Some(&Value::Null));
    let run = home.run(&["secrets", "--staged", "--in", "other"]);
    let said = run.stdout + &run.stderr;
    assert!(run.status == 2 && said.contains("commondir"), "{said}");
}

#[test]
fn packed_file_is_read_through_its_deltas() {
    let mut home = git(Home::new(), &["init"]);
    for count in (1..5).rev() {
        let mut file = leaky();
        file["notes"] = (0..count * 200).map(|number| format!("note {number}")).collect();
        home = git(home.file("app/.mcp.json", file), &["add .", "commit -m next"]);
    }
    for repack in ["repack -adf", "-c repack.useDeltaBaseOffset=false repack -adf"] {
        home = git(home, &[repack, "prune-packed"]);
        assert_eq!(places(&staged(&home)), FOUND);
    }
    let home = git(home, &["clone --shared . ../copy", "worktree add ../other"]);
    for folder in ["copy", "other"] {
        let found = home.json(&["secrets", "--staged", "--in", folder]);
        assert_eq!(
            (places(&found), &found["findings"][0]["committed"]),
            (vec![FOUND[0].into()], &json!(true))
        );
    }
}

#[test]
fn split_index_has_its_replaced_and_removed_files() {
    let home = Home::new().file("app/.mcp.json", servers(&["db"])).file("app/a/.mcp.json", leaky());
    let split =
        ["init", "config splitIndex.maxPercentChange 100", "add .", "update-index --split-index"];
    let home = git(
        git(home, &split).file("app/.mcp.json", leaky()),
        &["add .mcp.json", "rm --cached a/.mcp.json"],
    );
    assert_eq!(places(&staged(&home)), FOUND);
    assert_eq!(home.json(&["secrets", "--in", "app"])["findings"][1]["git_tracked"], false);
}

#[test]
fn index_that_git_names_for_a_hook_is_the_one_that_is_read() {
    let home = git(Home::new().file("app/.mcp.json", leaky()), &["init"]);
    let mut home =
        git(home.variable("GIT_INDEX_FILE", "{{HOME}}/app/.git/next-index.lock"), &["add ."]);
    assert_eq!(places(&staged(&home)), FOUND);
    home.variables.clear();
    assert_eq!(places(&staged(&home)), NONE);
}

#[test]
fn plugins_dotfiles_and_credential_stores_count_and_other_files_do_not() {
    let mut home = Home::new().file("app/kit/.claude-plugin/plugin.json", "{}");
    for file in [
        "kit/agents/a.md",
        ".config/zed/settings.json",
        ".codex/auth.json",
        "docs/agents/a.md",
        "a.json",
    ] {
        home = home.file(&format!("app/{file}"), token());
    }
    let found = staged(&git(home, &["init", "add ."]));
    let expected =
        ["~/app/.codex/auth.json", "~/app/.config/zed/settings.json", "~/app/kit/agents/a.md"];
    assert_eq!(super::files(&found), expected);
}

#[test]
fn list_of_accepted_findings_must_be_staged_too() {
    let home = git(Home::new().file("app/.mcp.json", leaky()), &["init", "add ."]);
    let home = home.file("app/.heads-accepted", ".mcp.json: db env API_KEY\n");
    assert_eq!(places(&staged(&home)), FOUND);
    assert_eq!(places(&staged(&git(home, &["add ."]))), NONE);
}

#[test]
fn what_cannot_be_read_stops_the_commit() {
    let fails = |home: &Home, cause: &str| {
        let run = home.run(&["secrets", "--staged", "--in", "app"]);
        let said = run.stdout + &run.stderr;
        assert!(run.status == 2 && said.contains(cause), "{said}");
    };
    let home = Home::new().file("app/.mcp.json", leaky());
    fails(&home, "not in a git repository");
    let home = git(home, &["init", "add ."]);
    std::fs::rename(home.path.join("app/.git/objects"), home.path.join("gone")).unwrap();
    fails(&home, "missing");
    fails(&home.file("app/.git/index", "DIRC broken"), "not a git index");
}

fn staged_files(home: Home) -> Vec<String> {
    let found = staged(&git(home, &["init", "add -f ."]));
    let mut files: Vec<_> =
        super::files(&found).iter().map(|it| it.replace("~/app/", "")).collect();
    files.sort();
    files
}

#[test]
fn every_file_of_a_client_a_skill_or_a_plugin_is_searched() {
    let searched = [
        ".Cursor/Hooks.json",
        ".claude/new-feature/a.txt",
        ".gemini/.env",
        "CLAUDE.md",
        "kit/src/server.js",
        "listed/run.sh",
        "skill/scripts/run.py",
        "sub/AGENTS.md",
    ];
    let others = ["kit/logo.png", "kit/node_modules/a.js", "src/a.py", "README.md"];
    let home = Home::new()
        .file("app/.claude-plugin/marketplace.json", json!({"plugins": [{"source": "./listed"}]}))
        .file("app/kit/.codex-plugin/plugin.json", "{}")
        .file("app/skill/SKILL.md", "");
    let files = searched.iter().chain(&others);
    let home = files.fold(home, |home, file| home.file(&format!("app/{file}"), token()));
    assert_eq!(staged_files(home), searched);
}

#[test]
fn scripts_that_entries_name_are_searched() {
    let hook =
        "cd x && \"$CLAUDE_PROJECT_DIR\"/tools/a.sh|sh '${CLAUDE_PROJECT_DIR}/my tools/b.sh'";
    let settings = json!({
        "hooks": {"Stop": [{"hooks": [{"command": hook}]}]},
        "permissions": {"deny": ["Read(./tools/other.sh)"]},
    });
    let mut home = Home::new().file("app/.claude/settings.json", settings).file(
        "app/web/ci.JSON",
        json!({"mcpServers": {"a": {"command": "node", "args": ["c.js"]}}}),
    );
    for file in ["tools/a.sh", "my tools/b.sh", "web/c.js", "tools/other.sh"] {
        home = home.file(&format!("app/{file}"), token());
    }
    assert_eq!(staged_files(home), ["my tools/b.sh", "tools/a.sh", "web/c.js"]);
}

#[cfg(unix)]
#[test]
fn file_is_searched_if_a_client_reaches_it_through_links() {
    let home = Home::new()
        .file("app/.ai/settings.json", token())
        .file("app/shared/a.sh", token())
        .file("app/unlinked/a.sh", token())
        .link("app/.claude", ".ai")
        .link("app/.ai/hooks", "../shared")
        .link("app/shared/circle", ".");
    assert_eq!(staged_files(home), [".ai/settings.json", "shared/a.sh"]);
}

#[cfg(unix)]
#[test]
fn repository_may_be_an_accounts_folder_or_a_part_of_it() {
    let home = || Home::new().file("app/settings.json", token()).folder("app/work");
    assert_eq!(staged_files(home()), NONE);
    assert_eq!(staged_files(home().link(".claude", "app")), ["settings.json"]);
    let by_variable = home().variable("CLAUDE_CONFIG_DIR", "{{HOME}}/app");
    assert_eq!(staged_files(by_variable), ["settings.json"]);
    let one_file =
        home().file("app/a.sh", token()).link(".claude/settings.json", "../app/settings.json");
    assert_eq!(staged_files(one_file), ["settings.json"]);
    let below = home().file("app/work/auth.json", "").link(".codex", "app/work");
    assert_eq!(staged_files(below), ["work/auth.json"]);
}

#[test]
fn file_that_a_partial_clone_lacks_is_no_part_of_the_commit() {
    let home = Home::new().file("app/.mcp.json", leaky()).file("app/b/.mcp.json", servers(&["a"]));
    let clone =
        format!("clone --filter=blob:none --sparse file://{}/app ../copy", home.path.display());
    let home =
        git(home, &["init", "add .", "commit -m a", "config uploadpack.allowFilter true", &clone]);
    let found = home.json(&["secrets", "--staged", "--in", "copy"]);
    assert_eq!((places(&found), &found["skipped"]), (vec![FOUND[0].into()], &json!([])));
}

#[test]
fn hook_needs_no_home() {
    let home = git(Home::new().file("app/.mcp.json", leaky()), &["init", "add ."]);
    let arguments = ["secrets", "--staged", "--in", "app"];
    home.heads(&arguments).env_remove("HOME").env_remove("USERPROFILE").assert().code(1);
    home.heads(&arguments).env("HOME", home.path.join("gone")).assert().code(1);
}
