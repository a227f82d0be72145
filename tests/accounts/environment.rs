use super::*;

/// The variables of a probe, which must be those of `exec` apart from what only a probe needs.
fn variables(home: &Home, name: &str, folder: &str, keys: &[&str]) -> Vec<String> {
    let runner = if folder.starts_with("codex") { "codex" } else { "claude" };
    home.probed(name);
    assert_eq!(home.run(&["accounts", "exec", name, "--", runner, "mcp", "list"]).status, 0);
    let of_run = |run: &Value| {
        let set = keys.iter().filter_map(|key| Some((key, run["variables"][key].as_str()?)));
        let shown = set.map(|(key, value)| format!("{key}={value}"));
        shown.map(|it| it.replace(home.path.to_str().unwrap(), "~")).collect::<Vec<_>>()
    };
    let mut runs: Vec<_> = home.logged(folder, "arguments").iter().map(of_run).collect();
    assert!(runs.len() >= 3);
    runs.dedup();
    assert_eq!(runs.len(), 1, "{runs:?}");
    runs.remove(0)
}

#[test]
fn folder_keeps_the_spelling_by_which_the_keychain_names_its_login() {
    let home = machine()
        .fake("claude-work", json!({}))
        .variable("CLAUDE_CONFIG_DIR", "{{HOME}}/.claude-work/");
    let given = variables(&home, "claude-work", "claude-work", &["CLAUDE_CONFIG_DIR"]);
    assert_eq!(given, ["CLAUDE_CONFIG_DIR=~/.claude-work/"]);
}

#[test]
fn account_gets_its_own_folder_and_token_and_nobody_elses() {
    let home = ["claude-ci", "claude-work", "codex-ci"]
        .iter()
        .fold(machine(), |home, name| home.fake(name, json!({"login": {"account": null}})))
        .variable("CLAUDE_CONFIG_DIR", "{{HOME}}/.claude-work")
        .variable("ANTHROPIC_API_KEY", "ambient")
        .variable("CODEX_ACCESS_TOKEN", "ambient")
        .variable("A_TOKEN", "first")
        .variable("B_TOKEN", "second");
    home.run(&[
        "accounts",
        "add",
        "a",
        "--runner=claude",
        "--dir=~/.claude-ci",
        "--token-env=A_TOKEN",
    ]);
    home.run(&[
        "accounts",
        "add",
        "b",
        "--runner=codex",
        "--dir=~/.codex-ci",
        "--token-env=B_TOKEN",
    ]);

    let keys = ["CLAUDE_CONFIG_DIR", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "B_TOKEN"];
    let expected = ["CLAUDE_CONFIG_DIR=~/.claude-ci", "CLAUDE_CODE_OAUTH_TOKEN=first"];
    assert_eq!(variables(&home, "a", "claude-ci", &keys), expected);
    let expected = ["CLAUDE_CONFIG_DIR=~/.claude-work"];
    assert_eq!(variables(&home, "claude-work", "claude-work", &keys), expected);
    let keys = ["CODEX_HOME", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "A_TOKEN"];
    let expected = ["CODEX_HOME=~/.codex-ci", "CODEX_API_KEY=second"];
    assert_eq!(variables(&home, "b", "codex-ci", &keys), expected);
    assert_eq!(codes(&home.probed("b")), [""; 0]);
}

#[test]
fn own_login_gets_no_folder_variable_unless_the_person_set_it_to_that_folder() {
    for (set_to, expected) in [(".other", &[][..]), (".claude", &["CLAUDE_CONFIG_DIR=~/.claude"])] {
        let home = machine().fake("claude", json!({}));
        let home = home.variable("CLAUDE_CONFIG_DIR", &format!("{{{{HOME}}}}/{set_to}"));
        assert_eq!(variables(&home, "claude", "claude", &["CLAUDE_CONFIG_DIR"]), expected);
    }
}

#[test]
fn home_named_by_hand_is_the_home_of_the_cli() {
    let home = machine().fake("codex", json!({})).variable("HOME", "{{HOME}}/../system");
    let home = home.variable("XDG_CACHE_HOME", "{{HOME}}/../system");
    home.clean(&["accounts", "--mcp", "--home", "{{HOME}}"]);
    let variables = &home.logged("codex", "arguments")[0]["variables"];
    assert_eq!(
        (&variables["HOME"], &variables["XDG_CACHE_HOME"]),
        (&json!(home.path), &Value::Null)
    );
}

#[test]
fn exec_passes_on_arguments_and_status() {
    let home = machine().fake("claude-work", json!({"fault": "exit"}));
    let run = home.run(&["accounts", "exec", "claude-work", "--", "claude", "--json", "--", "-x"]);
    assert_eq!(run.status, 3);
    assert_eq!(
        home.logged("claude-work", "arguments")[0]["arguments"],
        json!(["--json", "--", "-x"])
    );

    let run = home.run(&["accounts", "exec", "claude-work", "--", &format!("KEY={CANARY}")]);
    assert_eq!((run.status, run.stderr.as_str()), (2, "heads: the command was not found\n"));
}

#[test]
fn exec_does_not_run_a_token_account_as_somebody_else() {
    let entry = "[accounts.claude-ci]\nrunner = 'claude'\ndir = '~/.claude-ci'\n";
    for (line, cause) in [("token_env = 'CI_TOKEN'", "CI_TOKEN"), ("token-env = 'X'", "line 4")] {
        let home = machine().fake("claude-ci", json!({}));
        let home = home.file(".config/heads/config.toml", format!("{entry}{line}"));
        let run = home.run(&["accounts", "exec", "claude-ci", "--", "claude"]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{}", run.stderr);
        assert_eq!(home.logged("claude-ci", "arguments").len(), 0);
    }
}

#[test]
fn token_in_the_other_runners_usual_variable_is_kept_from_an_account() {
    let home = machine().fake("codex", json!({})).variable("ANTHROPIC_API_KEY", "first");
    let home = home.variable("OTHER", "kept");
    home.clean(&[
        "accounts",
        "add",
        "a",
        "--runner=claude",
        "--dir=a",
        "--token-env=ANTHROPIC_API_KEY",
    ]);
    assert_eq!(variables(&home, "codex", "codex", &["ANTHROPIC_API_KEY", "OTHER"]), ["OTHER=kept"]);
}

#[test]
fn only_the_user_can_read_what_a_probe_creates_while_exec_keeps_the_umask() {
    use std::os::unix::fs::PermissionsExt;

    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    for runner in ["claude", "codex"] {
        let home = machine().fake(runner, json!({})).variable("app.token", "kept");
        let log = home.path.join(format!("../{runner}.log"));
        home.probed(runner);
        assert_eq!(mode(log.clone()), 0o600);
        assert_eq!(home.logged(runner, "arguments")[0]["variables"]["app.token"], "kept");

        fs::remove_file(&log).unwrap();
        home.run(&["accounts", "exec", runner, "--", runner, "mcp", "list"]);
        assert_eq!(mode(log), mode(home.path.join(format!(".{runner}/fake.json"))));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn claude_codes_logs_go_to_a_folder_that_is_removed_and_its_servers_keep_their_cache() {
    let home = machine().fake("claude", json!({})).variable("XDG_CACHE_HOME", "{{HOME}}/cache");
    home.probed("claude");
    let runs = home.logged("claude", "settings");
    for name in ["XDG_CACHE_HOME", "CLAUDE_CODE_DEBUG_LOGS_DIR"] {
        let path = std::path::Path::new(runs[0]["variables"][name].as_str().unwrap());
        assert!(path.starts_with(home.path.with_file_name("tmp")) && !path.exists(), "{path:?}");
    }
    assert_eq!(runs[0]["settings"]["env"]["XDG_CACHE_HOME"], home.fill("{{HOME}}/cache"));
}
