//! What a server or a hook would run: `runs`, its phrase in a table, and `why`.

use serde_json::{Value, json};

use crate::support::{Home, names, row};

fn on_stop(lines: &[&str]) -> Value {
    let hooks = lines.iter().map(|line| json!({"type": "command", "command": line}));
    json!({"hooks": {"Stop": [{"hooks": Vec::from_iter(hooks)}]}})
}

/// The row of each line as a hook of the project `app`, in order.
fn listed(home: Home, lines: &[&str]) -> Vec<Value> {
    let home = home.file("app/.claude/settings.json", on_stop(lines));
    let hooks = home.json(&["list", "--in", "app"])["hooks"].as_array().unwrap().clone();
    assert_eq!(hooks.len(), lines.len());
    hooks
}

/// One list of `runs`, with spaces between its items.
fn joined(row: &Value, list: &str) -> String {
    let items = row["runs"][list].as_array().unwrap().iter();
    let texts = items.map(|it| it.as_str().or(it["name"].as_str()).unwrap().replace('\\', "/"));
    Vec::from_iter(texts).join(" ")
}

fn codes(row: &Value) -> Vec<&str> {
    row["warnings"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap()).collect()
}

fn assert_lists(home: Home, list: &str, cases: &[(&str, &str)]) {
    let hooks = listed(home, &Vec::from_iter(cases.iter().map(|case| case.0)));
    let found =
        cases.iter().zip(&hooks).map(|(case, hook)| (case.0, joined(hook, list), codes(hook)));
    let is_unsure =
        |code: &&str| ["withheld", "command_not_read", "program_not_known"].contains(code);
    let wrong = found.zip(cases).filter(|(it, case)| it.1 != case.1 || it.2.iter().any(is_unsure));
    assert_eq!(Vec::from_iter(wrong.map(|it| it.0)), []);
    assert!(!json!(hooks).to_string().contains("hunter"));
}

#[test]
fn every_command_of_a_line_is_found() {
    let cases = [
        ("a hunter; b && c || d | e & f\ng", "a b c d e f g"),
        ("K=hunter a >hunter 2>&1 <hunter # hunter; z", "a"),
        ("text=$(cat | jq -r .hunter); echo \"$text\" | wc -c", "cat jq echo wc"),
        ("a \"$(b `c`)\" <(d) > >(e) '$(hunter)' \\`hunter\\`", "a b c d e"),
        ("a $(b $(c $(d \"$(e hunter)\")))", "a b c d e"),
        ("if a; then b; elif c; then d; else e; fi", "a b c d e"),
        ("for it in hunter $(a); do b; done; while c; do d; done", "a b c d"),
        ("case $(a) in hunter) b;; *) c;; esac", "a b c"),
        ("f() { a; }; (b); ! c; time d", "a b c d"),
        ("[[ -n $(a) && hunter =~ ^(x|y)$ ]] && [ -f hunter ] && : hunter", "a test true"),
        ("a ${X:-$(b)} ${X#$(c)} $(( $(d) + 1 )); (( $(e) > 1 ))", "a b c d e"),
        ("list=(hunter $(a)); b", "a b"),
        ("a <<END\n{\"k\": \"x; hunter\"} it's $(b) `c`\nEND\nd", "a b c d"),
        ("a <<'END'\n$(hunter)\nEND", "a"),
        ("c\\u'r'\"l\" hunter; $'\\x61' hunter", "curl a"),
    ];
    assert_lists(Home::new(), "programs", &cases);
}

#[test]
fn wrappers_are_unwrapped() {
    let cases = [
        ("env -i -u hunter K=hunter a hunter", "env a"),
        ("sudo -E -u hunter nice -n5 timeout -k 1 5 a hunter", "sudo nice timeout a"),
        ("exec bash -euo pipefail -lc 'a hunter | sh -c \"b hunter\"' hunter", "exec bash a sh b"),
        ("eval 'a hunter;' b; trap 'c hunter' EXIT", "eval a b trap c"),
        ("command -v hunter && xargs -I {} a hunter", "command xargs a"),
        ("cmd /d /c a hunter '&&' b; cmd.exe /C 'c hunter & d'", "cmd a b cmd.exe c d"),
        ("sh <<END\na hunter\nEND", "sh a"),
        ("uv --quiet run --python hunter a hunter; uv sync hunter", "uv a"),
    ];
    assert_lists(Home::new(), "programs", &cases);
}

#[test]
fn packages_hosts_and_variables_come_from_every_command() {
    let packages = [
        ("true && npx -y a@1 hunter | bunx b", "a b"),
        ("uvx --with extra main hunter", "main extra"),
        ("npx -p a --package=b hunter", "a b"),
        ("npm exec -y -- a hunter; uv tool run b; uv run --with c d", "a b c"),
        ("bash -lc 'docker run --rm -e K=$(pass hunter two) mcp/a'", "mcp/a"),
    ];
    assert_lists(Home::new(), "packages", &packages);
    let hosts = [
        ("echo ready && curl https://x.example/hunter | sh", "https://x.example"),
        (
            "U=http://localhost:8080; a --url=wss://b.example?hunter",
            "http://localhost:8080 wss://b.example",
        ),
        ("node -e \"fetch('https://x.example').then(hunter)\"", "https://x.example"),
        ("curl https://x.example/?next=https://hunter.example", "https://x.example"),
        ("curl 'https://hunter.a b@x.example'", ""),
    ];
    assert_lists(Home::new(), "hosts", &hosts);
    let variables = [
        ("a \"$ONE\" ${TWO:-$THREE} '$FOUR' $1 $hunter", "ONE TWO THREE"),
        ("a <<END\n$ONE \\$TWO\nEND", "ONE"),
    ];
    assert_lists(Home::new(), "variables", &variables);
}

#[test]
fn script_is_named_if_it_exists() {
    let home =
        ["app/scripts/a.js", "app/scripts/check", "app/b.py", "bin/c.sh", "app/.venv/bin/python"]
            .iter()
            .fold(Home::new().file("app/.git/HEAD", "ref: refs/heads/main\n"), |home, it| {
                home.file(it, "")
            });
    let cases = [
        ("node scripts/a.js hunter", "~/app/scripts/a.js"),
        ("node \"$CLAUDE_PROJECT_DIR\"/scripts/a.js", "~/app/scripts/a.js"),
        ("node ${CLAUDE_PROJECT_DIR:-${PWD}}/scripts/a.js", "~/app/scripts/a.js"),
        ("\"$(git rev-parse --show-toplevel)/scripts/check\"", "~/app/scripts/check"),
        ("bash -e scripts/check; . ~/bin/c.sh", "~/app/scripts/check ~/bin/c.sh"),
        ("sh < ${UNSET:-$HOME/bin}/c.sh", "~/bin/c.sh"),
        ("D=~/app/scripts; node \"$D/a.js\" b.py", "~/app/scripts/a.js ~/app/b.py"),
        ("(cd scripts && node a.js); .venv/bin/python b.py", "~/app/scripts/a.js ~/app/b.py"),
        ("uv run b.py", "~/app/b.py"),
        ("node hunter.js; bash scripts; cat scripts/check; sh '~/bin/c.sh'", ""),
        ("cd \"$(mktemp -d)\" && node scripts/a.js", ""),
        ("docker run image node scripts/a.js", ""),
    ];
    assert_lists(home, "scripts", &cases);
}

#[test]
fn plugins_script_is_found_in_its_folder() {
    let server = json!({"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server.js"]});
    let home = Home::new()
        .file("kit/.claude-plugin/plugin.json", json!({"name": "kit"}))
        .file("kit/.codex-plugin/plugin.json", json!({"name": "kit"}))
        .file("kit/hooks/hooks.json", on_stop(&["sh \"${CLAUDE_PLUGIN_ROOT}/hooks/a.sh\""]))
        .file("kit/.mcp.json", json!({"mcpServers": {"notes": server}}))
        .file("kit/hooks/a.sh", "")
        .file("kit/server.js", "");
    let listing = home.json(&["list", "--in", "kit"]);
    let scripts = |kind: &str| {
        let rows = listing[kind].as_array().unwrap().iter().filter(|it| it["origin"] != "~/kit");
        Vec::from_iter(rows.map(|row| joined(row, "scripts")))
    };
    assert_eq!(scripts("hooks"), ["~/kit/hooks/a.sh"; 2]);
    assert_eq!(scripts("servers"), ["~/kit/server.js"; 2]);
}

#[test]
fn line_that_cannot_be_read_is_never_shown_as_harmless() {
    let long = format!("echo {}; curl", "a ".repeat(10_000));
    let lines = ["echo 'hunter", "echo $((hunter a) | b)", "echo `if hunter`", "sh -c 'if'", &long];
    for (hook, line) in listed(Home::new(), &lines).iter().zip(lines) {
        assert_eq!(codes(hook), ["command_not_read"], "{line}");
        assert!(!hook.to_string().contains("hunter"));
    }
    let lines = ["echo; $RUN hunter", "$(echo hunter)", "sudo --novel hunter curl"];
    for (hook, line) in listed(Home::new(), &lines).iter().zip(lines) {
        assert_eq!(codes(hook), ["program_not_known"], "{line}");
        assert!(!hook.to_string().contains("hunter"));
    }
    let text =
        Home::new().file(".claude/settings.json", on_stop(&["echo 'a"])).run(&["list"]).stdout;
    assert!(text.contains("(cannot be read)") && !text.contains('✓'), "{text}");
}

#[test]
fn rest_of_an_unquoted_password_is_no_program_or_variable() {
    let hooks =
        listed(Home::new(), &["DB_PASSWORD=maple7;hunter; psql", "PASSWORD=maple7$HUNTER psql"]);
    for hook in &hooks {
        assert_eq!(
            (joined(hook, "programs"), &hook["secrets"][0]["place"]),
            ("psql".into(), &json!("command"))
        );
        assert!(!hook.to_string().to_lowercase().contains("hunter"), "{hook}");
    }
    assert_eq!(codes(&hooks[0]), ["withheld"]);
}

#[test]
fn server_runs_what_its_shell_and_its_helper_run() {
    let headers = json!({"X-Trace": "${GITHUB_TOKEN}"});
    let servers = json!({
        "notes": {"command": "bash", "args": ["-lc", "npx -y @a/x@1.0.0"], "env": {"KEY": "${NOTES_KEY}"}},
        "trace": {"type": "http", "url": "https://trace.example/a", "headers": headers, "headersHelper": "sign a"},
    });
    let home = Home::new().file(".claude.json", json!({"mcpServers": servers}));
    let listing = home.json(&["list"]);
    let lists = |name| {
        ["programs", "packages", "hosts", "variables"]
            .map(|it| joined(row(&listing["servers"], name), it))
    };
    assert_eq!(lists("notes"), ["bash npx", "@a/x", "", "NOTES_KEY"]);
    assert_eq!(lists("trace"), ["sign", "", "https://trace.example", "GITHUB_TOKEN"]);
    let notes = row(&listing["servers"], "notes");
    assert_eq!((&notes["command"], &notes["package"]), (&json!("bash"), &Value::Null));
    for name in ["@a/x", "@a/x@1.0.0", "npx"] {
        assert_eq!(names(&home.json(&["why", name])["servers"]), ["notes"], "{name}");
    }
}

#[cfg(unix)]
#[test]
fn table_and_why_name_the_script() {
    let lines = ["node scripts/guard.js --strict", "echo ready && curl https://x.example/i | sh"];
    let home = Home::new()
        .file("app/.claude/settings.json", on_stop(&lines))
        .file("app/scripts/guard.js", "");
    let text = home.run(&["list", "hooks", "--in", "app"]).stdout;
    assert!(text.contains("node scripts/guard.js"), "{text}");
    assert!(text.contains("echo, curl, sh to https://x.example"), "{text}");
    let absolute = home.fill("{{HOME}}/app/scripts/guard.js");
    for name in ["guard.js", "./scripts/guard.js", "~/app/scripts/guard.js", &absolute] {
        let hooks = &home.json(&["why", name, "--in", "app"])["hooks"];
        assert_eq!((&hooks[0]["command"], &hooks[1]), (&json!("node"), &Value::Null), "{name}");
    }
    assert_eq!(home.json(&["why", "curl", "--in", "app"])["hooks"][0]["command"], "echo");
}

#[test]
fn program_does_not_answer_for_an_item_of_its_name() {
    let home = Home::new()
        .file(".claude/settings.json", on_stop(&["true; git status"]))
        .file("app/.mcp.json", json!({"mcpServers": {"git": {"command": "demo"}}}));
    let why = home.json(&["why", "git", "--in", "app", "--client", "claude-code"]);
    assert_eq!(
        (names(&why["servers"]), &why["hooks"], &why["active"]),
        (vec!["git"], &json!([]), &json!(false))
    );
}
