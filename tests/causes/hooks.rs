//! Hooks that cannot run, or never fire.

use super::*;
use crate::support::{CANARY, with_plugin};

const USERS: &str = ".claude/settings.json";
const PROJECTS: &str = "app/.claude/settings.json";

fn command(line: &str) -> Value {
    json!({"type": "command", "command": line})
}

/// Each group is one hook of `event`. Gives each hook's codes, and its messages on one line.
fn judge(home: Home, file: &str, event: &str, groups: Vec<Value>) -> Vec<(String, String)> {
    let count = groups.len();
    let home = home.file("app/.git/HEAD", "").file(file, json!({"hooks": {event: groups}}));
    let listing = home.json(&["list", "--in", "app"]);
    let hooks = listing["hooks"].as_array().unwrap();
    assert_eq!(hooks.len(), count, "{listing:#}");
    let all = |hook: &Value, key: &str| {
        let warnings = hook["warnings"].as_array().unwrap().iter();
        let warnings =
            warnings.filter(|it| it["code"] != "program_not_known" && it["code"] != "withheld");
        warnings.map(|it| it[key].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    hooks.iter().map(|hook| (all(hook, "code"), all(hook, "message"))).collect()
}

#[track_caller]
fn assert_codes(home: Home, file: &str, cases: &[(&str, &str)]) {
    let groups = cases.iter().map(|(line, _)| json!({"hooks": [command(line)]})).collect();
    let judged = judge(home, file, "Stop", groups);
    let found: Vec<_> = cases.iter().zip(&judged).map(|(it, found)| (it.0, &*found.0)).collect();
    let wrong: Vec<_> = found.iter().zip(cases).filter(|(found, case)| found != case).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(judged.iter().all(|(_, message)| !message.contains("SECRET")), "{judged:#?}");
}

#[test]
fn mistake_in_the_project_is_told_from_what_this_computer_lacks() {
    let cases = [
        (r#"python3 "$CLAUDE_PROJECT_DIR"/SECRET.py"#, "script_not_found"),
        ("sh hooks/SECRET.sh", "script_not_found"),
        ("./gone.sh || true", "script_not_found"),
        ("uv run --frozen hooks/gone.py", "script_not_found"),
        ("[ -f other ] && ./gone.sh", "script_not_found"),
        ("type jq >/dev/null || exit 0; ./gone.sh", "script_not_found"),
        (r#"cd "$(git rev-parse --show-toplevel)" && node SECRET.js"#, "script_not_found"),
        ("$CLAUDE_PROJECT_DIR/serve.js", "script_not_executable"),
        ("gone --write", "program_not_found"),
        ("node serve.js | timeout 5 gone", "program_not_found"),
        ("sh -c 'node serve.js && gone'", "program_not_found"),
        ("node_modules/.bin/prettier", "program_not_found"),
        ("~/SECRET/gone.sh", "program_not_found"),
        ("node dist/SECRET.js", "path_not_found"),
        ("node ~/SECRET.js", "path_not_found"),
        ("$TOOLS/check.sh", "unset_variable"),
        ("sh /path/to/SECRET.sh", "placeholder"),
        (r#"sh "~/SECRET.sh""#, "unexpanded_tilde"),
        ("${CLAUDE_PLUGIN_ROOT}/check.sh", "unexpanded_syntax"),
    ];
    assert_codes(with_program(with_program(home(), "bin/git"), "bin/timeout"), PROJECTS, &cases);
}

#[test]
fn line_that_provides_for_what_it_runs_gets_no_warning() {
    let lines = [
        "node serve.js; echo done; exit 0",
        "[ -x ~/gone.sh ] && ~/gone.sh || true",
        r#"[[ -f "$HOME/gone.sh" ]] && sh ~/gone.sh"#,
        "test -d hooks && hooks/gone.sh",
        "if [ -x ./gone.sh ]; then ./gone.sh; fi",
        r#"S=./gone.sh; [ -e "$S" ] || exit 0; "$S""#,
        "command -v gone >/dev/null && gone",
        "type gone || exit 0; gone",
        r#"[ "$OS" = Darwin ] && afplay /System/ping.aiff"#,
        r#"case "$OS" in Darwin) /Applications/gone;; esac"#,
        "gone serve.js || node serve.js",
        "if gone; then echo; fi",
        "gone() { echo; }; gone",
        "uv sync && node dist/gone.js",
        "echo > gone.sh; sh gone.sh",
        "uv run gone",
        "uv run ./serve.js",
        "PATH=/opt/bin gone",
        "export PATH=/opt/bin; gone",
        ". ./serve.js; gone",
        "sh -lc gone",
        "read DIR; $DIR/gone.sh",
        r#": "${DIR:=.}"; node $DIR/serve.js"#,
        "cd /; cd -; node serve.js",
        "compgen -c",
        "P=./gone.js; [ -f $P ] || P=./serve.js; node $P",
        "node ./serve",
        "node -e 'gone()' ./gone.js",
        "sh ./hooks/*.sh",
        "docker run image /gone.sh",
    ];
    assert_codes(home(), PROJECTS, &lines.map(|line| (line, "")));
}

#[test]
fn plugin_has_its_own_scripts_and_the_user_has_none() {
    let plugin = with_plugin(home(), true);
    let folder = ".claude/plugins/cache/shop/kit/1.0.0";
    let cases = [
        ("${CLAUDE_PLUGIN_ROOT}/gone.sh", "script_not_found"),
        (r#"sh "${CLAUDE_PLUGIN_ROOT:-.}/hooks/hooks.json""#, ""),
        ("${CLAUDE_PLUGIN_ROOT}/hooks/hooks.json", "script_not_executable"),
        ("sh ./hooks/gone.sh", "relative_path"),
        ("${CLAUDE_PLUGIN_DATA}/bin/gone", ""),
    ];
    assert_codes(plugin, &format!("{folder}/hooks/hooks.json"), &cases);
    let cases = [("~/app/serve.js", "program_not_executable"), ("sh gone.sh", "relative_path")];
    assert_codes(home(), USERS, &cases);
    let cases =
        [("$CLAUDE_PROJECT_DIR/serve.js", "unexpanded_syntax"), ("sh gone.sh", "script_not_found")];
    assert_codes(home(), "app/.codex/hooks.json", &cases);
}

#[test]
fn variables_of_the_settings_count() {
    let env = json!({"env": {"PATH": "{{HOME}}/tools", "TOOLS": "{{HOME}}/tools"}});
    let home = with_program(home(), "tools/check").file(USERS, env);
    let cases = [("check", ""), ("$TOOLS/check", ""), ("node", "program_not_found")];
    assert_codes(home, PROJECTS, &cases);
}

#[test]
fn command_with_args_gets_no_shell() {
    let hooks = [
        ("node", "${CLAUDE_PROJECT_DIR}/serve.js", ""),
        ("node", "${CLAUDE_PROJECT_DIR}/gone.js", "script_not_found"),
        ("node", "~/app/serve.js", "unexpanded_tilde"),
        ("node", "${HOME}/app/serve.js", "unexpanded_syntax"),
        ("node serve.js", "--quiet", "command_has_arguments"),
    ];
    let groups =
        hooks.map(|it| json!({"hooks": [{"type": "command", "command": it.0, "args": [it.1]}]}));
    let judged = judge(home(), PROJECTS, "Stop", groups.into());
    assert_eq!(Vec::from_iter(judged.iter().map(|it| &*it.0)), hooks.map(|it| it.2));
}

#[test]
fn part_of_a_password_is_not_named_as_a_program() {
    let line = format!("node serve.js --password={CANARY};river");
    let judged = judge(home(), PROJECTS, "Stop", vec![json!({"hooks": [command(&line)]})]);
    assert!(judged[0].0.contains("program_not_found"), "{judged:?}");
    assert!(!judged[0].1.contains("river"), "{judged:?}");
}

#[test]
fn matcher_that_can_never_match_is_named() {
    for (event, matchers, says) in [
        (
            "PreToolUse",
            &["*.py", "**", "Edit|(", "(?i)bash", "a**"][..],
            "not a regular expression",
        ),
        ("PreToolUse", &["bash", "Edit|bash", "^(Read|BASH)$"], "Write `Bash`"),
        ("PreToolUse", &["Bash(git commit:*)"], "permission rule"),
        ("PreToolUse", &["Edit Write"], "Put `|` between"),
        ("PostToolUse", &["mcp__memory", "mcp__memory__"], "__.*"),
        ("SessionStart", &["Startup"], "Write `startup`"),
        (
            "PreToolUse",
            &["", "*", "Edit, Write", "Novel", "mcp__a__b", "mcp__a.*", "(?!Bash).*"],
            "",
        ),
        ("PreToolUse", &["Task(Create|Update)", "Bash(.*)", "Bash|a{", "Bash|bash"], ""),
        ("Stop", &["*.py"], ""),
        ("FileChanged", &["*.py"], ""),
    ] {
        let groups = matchers.iter().map(|it| json!({"matcher": it, "hooks": [command("node")]}));
        let judged = judge(home(), USERS, event, groups.collect());
        for (matcher, (code, message)) in matchers.iter().zip(judged) {
            assert_eq!(code, if says.is_empty() { "" } else { "hook_never_fires" }, "{matcher}");
            assert_says(&message, &[says]);
        }
    }
}

#[test]
fn event_rules_out_a_condition_or_a_type() {
    let conditional = json!({"type": "command", "command": "node", "if": "Bash(git *)"});
    let http = json!({"type": "http", "url": "https://hooks.test/a"});
    for (event, code) in [("SessionStart", "hook_never_fires"), ("PostToolUse", "")] {
        let groups = vec![json!({"hooks": [conditional]}), json!({"hooks": [http]})];
        assert!(judge(home(), USERS, event, groups).iter().all(|it| it.0 == code), "{event}");
    }
}

#[test]
fn address_must_be_allowed_and_the_file_must_be_read() {
    let to = |host: &str| json!({"type": "http", "url": format!("https://{host}/a")});
    let hooks = json!({"Stop": [{"hooks": [to("in.test"), to("out.test")]}]});
    let settings = json!({"allowedHttpHookUrls": ["https://in.test/*"], "hooks": hooks});
    let stray = json!({"hooks": {"Setup": [{"hooks": [command("node")]}]}});
    let home = home().file(USERS, settings).file("app/.claude/hooks.json", stray);
    let listing = home.json(&["list", "--in", "app"]);
    let mut reasons = Vec::from_iter(
        listing["hooks"].as_array().unwrap().iter().map(|it| it["reason"]["code"].as_str()),
    );
    reasons.sort();
    assert_eq!(reasons, [None, Some("file_not_read"), Some("not_allowed_by_policy")]);
}
