//! Why a server does not start: its stderr, joined with its entry and the shell's variables.

use super::check::results;
use super::*;

/// Claude Code with the one server `db`, of which it says `said`.
fn claude(entry: Value, said: Value) -> Home {
    let server =
        with(json!({"name": "db", "status": "failed", "error": "Connection closed"}), said);
    machine()
        .fake("claude", json!({"servers": [server]}))
        .file(".claude.json", json!({"mcpServers": {"db": entry}}))
}

/// An entry whose program exists, so that the files show no fault.
fn local(more: Value) -> Value {
    with(json!({"command": "claude"}), more)
}

fn codex(lines_of_entry: &str, stderr: &str) -> Home {
    let server = json!({"name": "db", "toolsError": "connection closed", "stderr": stderr});
    let config = format!("[mcp_servers.db]\ncommand = 'codex'\n{lines_of_entry}");
    machine().fake("codex", json!({"servers": [server]})).file(".codex/config.toml", config)
}

#[track_caller]
fn cause_and_fix(home: &Home, arguments: &[&str]) -> String {
    let check = home.clean(&[&["check"], arguments].concat());
    lines(&check["servers"], &["detail_code", "detail", "fix"]).concat()
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn fix_for_a_variable_depends_on_where_it_is_lost() {
    let text = "APP_KEY is required";
    let said = || json!({"stderr": text});
    let container = json!({"command": "docker", "args": ["run", "-i", "image"]});
    for (home, fix) in [
        (
            codex("", text).variable("APP_KEY", CANARY),
            "Your shell has APP_KEY, which Codex does not",
        ),
        (codex("", text), "`env_vars = [\"APP_KEY\"]` to db in ~/.codex/config.toml, and"),
        (codex("env_vars = ['APP_KEY']", text), "Before you start Codex: `export APP_KEY"),
        (claude(local(json!({})), said()), "Add APP_KEY to `env` of db in ~/.claude.json"),
        (claude(local(json!({"env": {"APP_KEY": ""}})), said()), "not empty"),
        (claude(local(json!({"env": {"APP_KEY": "${APP_KEY}"}})), said()), "export APP_KEY"),
        (claude(container, said()), "`-e APP_KEY`"),
    ] {
        let answer = cause_and_fix(&home, &[]);
        assert!(answer.starts_with("needs_variable | it needs the variable APP_KEY"), "{answer}");
        assert!(answer.contains(fix), "{answer}");
    }
    let home = claude(local(json!({})), json!({"stderr": "ANTHROPIC_API_KEY is required"}));
    let answer = cause_and_fix(&home.variable("ANTHROPIC_API_KEY", CANARY), &[]);
    assert!(answer.contains("which heads keeps from a check"), "{answer}");
}

#[test]
fn name_that_is_a_value_of_the_entry_or_the_shell_is_withheld_in_every_command() {
    for (stderr, name, code) in [
        ("BLUE_TULIP_BULB is required", "BLUE_TULIP_BULB", "needs_variable"),
        ("Missing option '--blue-tulip'", "--blue-tulip", "needs_argument"),
        ("No module named 'blue_tulip'", "blue_tulip", "module_missing"),
        ("BlueTulipError: x\n    at a.js:1:2", "BlueTulipError", "server_crashed"),
    ] {
        let with_entry = |more| claude(local(more), json!({"stderr": stderr}));
        assert!(cause_and_fix(&with_entry(json!({})), &[]).contains(name));
        for home in [
            with_entry(json!({"env": {"A": name}})),
            with_entry(json!({"env": {"A": "tulip"}})),
            with_entry(json!({"env": {"A": format!("my {name} 7!")}})),
            with_entry(json!({"args": [name]})),
            with_entry(json!({})).variable("UNRELATED", name),
        ] {
            for answer in [home.clean(&["check"]), home.probed("claude")] {
                let answer = answer.to_string().to_lowercase();
                assert!(answer.contains(code) && !answer.contains("tulip"), "{answer}");
            }
        }
    }
}

#[test]
fn piece_of_a_value_is_withheld_wherever_the_value_comes_from() {
    for (stderr, word, variable, value) in [
        ("No module named 'correcthorse_driver'", "correcthorse", "DB_PASSWORD", "correcthorse"),
        ("unknown option --pw-hunter2", "hunter2", "PIN_PASS", "hunter2"),
        ("missing field near OPEN_UP", "OPEN_UP", "CFG", r#"{"pw":"OPEN_UP"}"#),
        ("No module named 'tulips'", "tulips", "THING", "tulips#garden"),
        ("No module named 'tulips_driver'", "tulips", "DB_PASSWORD", "tulips#garden"),
        ("unknown option --blue-moon", "blue-moon", "DSN", "postgres://u:blue%2Dmoon@h/db"),
    ] {
        let with_entry = |more| claude(local(more), json!({"stderr": stderr}));
        let (plain, env) = (|| with_entry(json!({})), json!({"env": {variable: value}}));
        let shown = cause_and_fix(&plain(), &[]);
        assert!(shown.contains(word), "{shown}");
        let state = with(json!({"mcpServers": {"db": local(json!({}))}}), env.clone());
        for home in [
            with_entry(env.clone()),
            plain().variable(variable, value),
            plain().file(".claude/settings.json", env.clone()),
            plain().file(".claude.json", state),
        ] {
            let answer = cause_and_fix(&home, &[]);
            assert_eq!(answer.split(" | ").next(), shown.split(" | ").next());
            assert!(!answer.contains(word), "{answer}");
        }
    }
}

#[test]
fn name_of_the_service_in_a_package_url_or_reference_withholds_no_variable() {
    let env = json!({"API": "https://gitlab.example/api", "AUTH_KEY": "${GITLAB_KEY}"});
    let entry = local(json!({"args": ["@demo/server-gitlab"], "env": env}));
    let home = claude(entry, json!({"stderr": "GITLAB_TOKEN is required"}));
    assert!(cause_and_fix(&home, &[]).contains("needs the variable GITLAB_TOKEN"));
}

#[test]
fn name_that_may_be_in_codexs_env_file_is_withheld() {
    for (entry, stderr, is_kept) in [
        ("", "No module named 'tulip'", false),
        ("", "unknown option --tulip", false),
        ("", "TULIP_KEY is required", true),
        ("env_vars = ['OTHER']", "TULIP_KEY is required", false),
    ] {
        let shows = |home: &Home| cause_and_fix(home, &[]).to_lowercase().contains("tulip");
        assert!(shows(&codex(entry, stderr)));
        assert_eq!(shows(&codex(entry, stderr).file(".codex/.env", "A=b")), is_kept, "{stderr}");
    }
}

#[test]
fn unknown_option_is_given_by_its_number() {
    let home = codex("args = ['serve', '--repo-path=a']", "Error: No such option: --repo-path");
    let answer = cause_and_fix(&home, &[]);
    assert!(answer.contains("remove argument 2 in `args`") && !answer.contains("repo"), "{answer}");
}

#[test]
fn codex_servers_with_one_program_each_get_their_own_cause() {
    let failed =
        |name, stderr| json!({"name": name, "toolsError": "connection closed", "stderr": stderr});
    let servers = [failed("a", "EADDRINUSE"), failed("b", "Cannot find module 'zod'")];
    let home = super::check::codex(json!({"servers": servers}));
    let expected = ["a | failed | port_in_use", "b | failed | module_missing"];
    assert_eq!(results(&home.clean(&["check"])), expected);
    assert_eq!(results(&home.probed("codex")["mcp"]), expected);

    // A silent server takes all of the time, so the cause must be sought meanwhile.
    let servers = [failed("a", "EADDRINUSE"), json!({"name": "b", "hangs": true})];
    let check = super::check::codex(json!({"servers": servers})).clean(&["check", "--timeout=4"]);
    assert_eq!(results(&check), ["a | failed | port_in_use", "b | unknown | no_answer"]);
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn unknown_text_gets_the_command_that_shows_it() {
    let home = claude(local(json!({})), json!({"stderr": format!("wobbly {CANARY}")}));
    let row = home.clean(&["check"])["servers"][0].take();
    let command = "cd ~ && claude --debug-to-stderr mcp get db 2>&1 | grep -i 'server stderr'";
    assert_eq!(
        (&row["detail_code"], &row["command"]),
        (&json!("connection_closed"), &json!(command))
    );
    assert!(row["fix"].as_str().unwrap().contains("may hold secrets"));
    for stderr in ["APP_KEY is required", "Node.js 20 is required"] {
        let home = claude(local(json!({})), json!({"stderr": stderr}));
        assert_eq!(home.clean(&["check"])["servers"][0]["command"], command);
    }
}

#[test]
fn no_token_is_called_rejected_if_none_was_sent() {
    let said = || json!({"error": "Dynamic Client Registration rejected (HTTP 404)"});
    let entry = json!({"type": "http", "url": "http://127.0.0.1:1/mcp"});
    let with_key = with(entry.clone(), json!({"headers": {"X-Key": CANARY}}));
    for entry in [with(entry.clone(), json!({"headers": {"X-Client": "me"}})), entry] {
        assert!(cause_and_fix(&claude(entry, said()), &[]).starts_with("no_credential"));
    }
    assert!(cause_and_fix(&claude(with_key, said()), &[]).starts_with("token_rejected"));
}

#[test]
fn only_a_launchers_silence_is_put_down_to_a_download() {
    for (command, is_fetched) in [("npx", true), ("claude", false)] {
        let home =
            claude(json!({"command": command, "args": ["demo"]}), json!({"error": "timed out"}));
        let answer = cause_and_fix(&home, &[]);
        assert_eq!(
            (answer.contains("download"), answer.contains("stdout")),
            (is_fetched, !is_fetched)
        );
        assert!(answer.contains("MCP_TIMEOUT"), "{answer}");
    }
}
