use super::*;

const CONFIG: &str = ".config/heads/config.toml";

fn listed(home: &Home) -> Vec<String> {
    lines(&home.clean(&["accounts"])["accounts"], &["name", "runner", "kind", "dir"])
}

#[test]
fn registry_names_a_found_folder_and_removing_gives_the_name_back() {
    let home = machine().fake("claude-work", json!({})).folder("project");
    assert_eq!(listed(&home), ["claude-work | claude | login | ~/.claude-work"]);
    assert_eq!(home.run(&["accounts", "remove", "claude-work"]).status, 2);

    let dir = "--dir=project/../.claude-work";
    home.clean(&["accounts", "add", "acme", "--runner=claude", dir, "--token-env=ACME_TOKEN"]);
    assert_eq!(listed(&home), ["acme | claude | token | ~/.claude-work"]);
    assert_eq!(home.clean(&["accounts", "remove", "acme"])["name"], "acme");
    assert_eq!(listed(&home), ["claude-work | claude | login | ~/.claude-work"]);
    assert_eq!(home.logged("claude-work", "arguments").len(), 0);
}

#[test]
fn additions_at_once_are_all_kept() {
    let home = machine();
    std::thread::scope(|scope| {
        for name in (0..8).map(|number| format!("a{number}")) {
            let home = &home;
            scope.spawn(move || {
                home.clean(&["accounts", "add", &name, "--runner=codex", "--dir", &name])
            });
        }
    });
    assert_eq!(listed(&home).len(), 8);
}

#[test]
fn token_given_for_its_variable_is_refused_without_being_repeated() {
    let home = machine();
    for token in [CANARY.into(), format!("--{CANARY}"), format!("KEY={CANARY}")] {
        let run = home.run(&[
            "accounts",
            "add",
            "a",
            "--runner=claude",
            "--dir=a",
            "--token-env",
            &token,
        ]);
        assert!(run.status == 2 && run.stderr.contains("variable's name"), "{}", run.stderr);
        assert!(!run.stderr.contains(CANARY) && !home.path.join(CONFIG).exists());
    }
}

#[test]
fn broken_configuration_is_reported_and_kept() {
    let text = format!("version = 1\ntoken = {CANARY}\n");
    let home = machine().fake("codex", json!({})).file(CONFIG, &text);
    let accounts = home.clean(&["accounts"]);
    assert_eq!(lines(&accounts["accounts"], &["name"]), ["codex"]);
    assert_eq!(lines(&accounts["skipped"], &["code", "line"]), ["invalid | 2"]);
    assert_eq!(home.run(&["accounts", "check"]).status, 1);
    let run = home.run(&["accounts", "add", "a", "--runner=claude", "--dir=a"]);
    assert!(run.status == 2 && run.stderr.contains("line 2") && !run.stderr.contains(CANARY));
    assert_eq!(fs::read_to_string(home.path.join(CONFIG)).unwrap(), text);
}

#[test]
fn configured_timeout_applies_unless_one_is_given() {
    let home = machine().fake("codex", json!({})).file(CONFIG, "probe_timeout_seconds = 0.000001");
    assert_eq!(codes(&home.probed("codex")), ["probe_failed"]);
    assert_eq!(
        codes(&home.clean(&["accounts", "show", "codex", "--mcp", "--timeout=60"])),
        [""; 0]
    );
}

#[test]
fn show_reports_a_faulty_configuration_and_does_not_probe() {
    let mistyped = "[accounts.ci]\nrunner = 'codex'\ndir = '~/.codex-ci'\ntoken-env = 'X'";
    for text in ["version = 2", "[", mistyped] {
        let home = machine().fake("codex-ci", json!({})).file(CONFIG, text);
        let account = home.clean(&["accounts", "show", "codex-ci"]);
        assert_eq!(lines(&account["skipped"], &["code"]), ["invalid"]);
        let shown = home.run(&["accounts", "show", "codex-ci"]).stdout;
        assert!(shown.contains("config.toml") && !shown.contains('✓'), "{shown}");
        let run = home.run(&["accounts", "show", "codex-ci", "--mcp"]);
        assert!(run.status == 2 && run.stderr.contains("config.toml"), "{}", run.stderr);
        assert_eq!(home.logged("codex-ci", "arguments").len(), 0);
    }
}

#[test]
fn other_runners_folder_is_refused_and_a_file_is_no_folder() {
    let home = machine().fake("claude", json!({})).file("notes", "");
    let run = home.run(&["accounts", "add", "wrong", "--runner=codex", "--dir=~/.claude"]);
    assert!(run.status == 2 && run.stderr.contains("one account"), "{}", run.stderr);
    for (name, dir) in [("a", "~/notes"), ("b", "~/notes/b")] {
        let account = home.clean(&["accounts", "add", name, "--runner=codex", "--dir", dir]);
        let said = lines(&account["attention"], &["message", "fix"]).concat();
        assert!(said.contains("is not a folder") && !said.contains("mkdir"), "{said}");
    }
}
