//! Which files `heads secrets --staged` and `--in` take. They go by one rule.

use serde_json::{Value, json};

use super::staged::git;
use super::{leaky, token};
use crate::support::Home;

fn with_tokens(home: Home, folder: &str, files: &[&str]) -> Home {
    files.iter().fold(home, |home, file| home.file(&format!("{folder}/{file}"), token()))
}

/// Makes `folder` a repository in which everything is staged.
fn stage(home: Home, folder: &str) -> Home {
    git(home, &[&format!("-C ../{folder} init"), &format!("-C ../{folder} add -f .")])
}

fn names(found: &Value, folder: &str) -> Vec<String> {
    assert_eq!(found["skipped"], json!([]));
    let short = |file: &&str| file.replace(&format!("~/{folder}/"), "");
    let mut names = Vec::from_iter(super::files(found).iter().map(short));
    names.sort();
    names.dedup();
    names
}

/// Puts a token into all these files, of which both searches must find just the `searched` ones.
fn check(home: Home, folder: &str, searched: &[&str], others: &[&str]) -> Home {
    let home = stage(with_tokens(with_tokens(home, folder, searched), folder, others), folder);
    let mut expected = searched.to_vec();
    expected.sort_unstable();
    assert_eq!(names(&home.json(&["secrets", "--staged", "--in", folder]), folder), expected);
    assert_eq!(names(&home.json(&["secrets", "--in", folder]), folder), expected);
    home
}

#[test]
fn repository_may_be_any_clients_user_folder() {
    for (folder, file) in [
        (".config/opencode", "plugins/a.js"),
        (".copilot", "hooks/a.sh"),
        (".config/zed", "settings.json"),
        (".config/Code/User", "prompts/a.md"),
        (".config/amp", "tools/a"),
        (".config", "opencode/plugins/a.js"),
    ] {
        let home = check(Home::new(), folder, &[file], &[]);
        let mut without_home = home.heads(&["secrets", "--staged", "--in", folder]);
        without_home.env_remove("HOME").env_remove("USERPROFILE").assert().code(1);
    }
    check(Home::new(), ".config/opencode/plugins", &["a.js"], &[]);
    check(Home::new().variable("COPILOT_HOME", "{{HOME}}/work"), "work", &["hooks/a.sh"], &[]);
    check(Home::new(), ".codex/worktrees/a/shop", &["CLAUDE.md"], &["src/a.py"]);
}

#[test]
fn dotfiles_hold_any_clients_user_folder() {
    let searched = [
        ".codeium/windsurf/global_workflows/a.md",
        ".config/opencode/plugins/a.js",
        ".copilot/hooks/a.sh",
        "mac/Library/Application Support/Code/User/tasks.json",
    ];
    check(Home::new(), "app", &searched, &[".config/other/a.js", "src/opencode/a.js"]);
}

#[test]
fn script_is_searched_however_a_command_leads_to_it() {
    let commands = [
        "cd scripts && ./a.sh",
        "D=$CLAUDE_PROJECT_DIR/scripts; bash $D/b.sh",
        "bash guard",
        "sh \"$(git rev-parse --show-toplevel)\"/tools/\"c d\".sh",
        "sh tools/e.sh; node tools/f",
    ];
    let hooks = commands.map(|command| json!({"type": "command", "command": command}));
    let servers = json!({"mcpServers": {
        "a": {"command": "uv", "args": ["--directory", "tools/srv", "run", "main.py"]},
        "b": {"command": "node", "args": ["i.js"], "cwd": "tools/web", "description": "See notes"},
    }});
    let home = Home::new()
        .file("app/.claude/settings.json", json!({"hooks": {"Stop": [{"hooks": hooks}]}}))
        .file("app/.codex/config.toml", "notify = ['python3', 'tools/notify.py']")
        .file("app/.gemini/settings.json", servers);
    let searched = [
        "guard",
        "scripts/a.sh",
        "scripts/b.sh",
        "tools/c d.sh",
        "tools/e.sh",
        "tools/f.js",
        "tools/notify.py",
        "tools/srv/main.py",
        "tools/web/i.js",
    ];
    check(home, "app", &searched, &["notes", "other/e.sh", "scripts/z.sh"]);
}

#[test]
fn what_a_diff_passes_over_is_still_searched() {
    let searched = [
        ".claude/agent-memory/a/MEMORY.md",
        ".claude/commands/vendor/update.md",
        ".claude/hooks/a.log",
        ".claude/hooks/vendor/a.sh",
        ".claude/projects/a/memory/MEMORY.md",
        ".opencode/package.json",
    ];
    check(Home::new(), "app", &searched, &[".opencode/node_modules/a/index.js"]);
}

#[test]
fn plugins_and_skills_are_searched_whole_in_any_folder() {
    let catalogue = json!({"plugins": [{"source": {"source": "local", "path": "./listed"}}]});
    let home = Home::new()
        .file("app/.agents/plugins/marketplace.json", catalogue)
        .file("app/extension/gemini-extension.json", "{}")
        .file("app/grafana/plugin.json", "{}")
        .file("app/plugins/a/.claude-plugin/plugin.json", json!({"name": "a"}));
    let searched = [
        "extension/lib/a.js",
        "listed/run.sh",
        "plugins/a/commands/vendor/a.md",
        "plugins/a/lib/.env.js",
        "plugins/a/lib/a.js",
        "skills/a/.env.example",
        "skills/a/SKILL.md",
    ];
    let home = check(home, "app", &searched, &["grafana/a.js", "plugins/a/vendor/a.go", "a.py"]);
    for arguments in [&["secrets", "--in", "app/plugins/a/lib"][..], &["secrets"]] {
        let state = json!({"projects": {home.path.join("app/plugins/a").to_str().unwrap(): {}}});
        std::fs::write(home.path.join(".claude.json"), state.to_string()).unwrap();
        assert_eq!(names(&home.json(arguments), "app"), searched[2..5]);
    }
}

#[test]
fn file_with_servers_is_found_in_built_and_hidden_folders_but_in_no_cache() {
    let mut home = Home::new().file("app/target/CACHEDIR.TAG", "").folder("app/.clones/a/.git");
    for folder in [".hidden", "dist", "target", ".clones/a"] {
        home = home.file(&format!("app/{folder}/x.json"), leaky());
    }
    let found = home.json(&["secrets", "--in", "app"]);
    assert_eq!(names(&found, "app"), [".hidden/x.json", "dist/x.json"]);
}

#[test]
fn staged_history_and_logins_are_reported_by_their_names() {
    for (folder, file, place) in [
        (".claude", "history.jsonl", "history"),
        (".claude", "shell-snapshots/a.sh", "history"),
        ("app", "home/.codex/sessions/2026/a.jsonl", "history"),
        (".config/Code/User", "workspaceStorage/a/chat.json", "history"),
        (".copilot", "config.json", "credential_store"),
        ("app", ".gemini/.env.production", "credential_store"),
    ] {
        let home = Home::new().file(&format!("{folder}/{file}"), leaky());
        let home = stage(home.file("app/.claude/todos/.gitkeep", ""), folder);
        let found = home.json(&["secrets", "--staged", "--in", folder]);
        assert_eq!(names(&found, folder), [file]);
        assert_eq!(found["findings"][0]["place"], place);
        assert!(found["findings"][0]["fix"].as_str().unwrap().starts_with("Take the file out"));
        assert_eq!(home.json(&["secrets", "--in", folder])["findings"], json!([]), "{file}");
    }
}

#[test]
fn plugin_may_have_large_programs_and_files_that_are_named_like_stores() {
    let home = Home::new()
        .file("app/.claude-plugin/plugin.json", json!({"name": "a"}))
        .file("app/locales/en/auth.json", json!({"login": "Log in"}))
        .file("app/.env.d.ts", "declare const token: string;")
        .file("app/.env.test", "DEBUG=1")
        .file("app/CLAUDE.md", " ".repeat(1_200_000) + "\n" + &token())
        .bytes("app/bin/server", vec![0; 17 << 20]);
    let home = stage(home, "app");
    assert_eq!(names(&home.json(&["secrets", "--staged", "--in", "app"]), "app"), ["CLAUDE.md"]);
    let home = stage(home.bytes("app/bin/server", vec![b' '; 17 << 20]), "app");
    assert_eq!(home.run(&["secrets", "--staged", "--in", "app"]).status, 2);
}
