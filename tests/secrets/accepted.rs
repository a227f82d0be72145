//! Accepting a finding.

use serde_json::json;

use super::{places, token};
use crate::support::Home;

const SEARCH: [&str; 3] = ["secrets", "--in", "app"];
const SETTINGS: &str = "app/.claude/settings.json";
const COMMAND: &str = "app/.claude/commands/db.md";
const RULE: &str = "Bash(PGPASSWORD=SummerCANARY17 psql:*)";
const LOGIN: &str = "Use postgres://app:SummerCANARY17@db/shop\n";

fn project() -> Home {
    Home::new()
        .folder("app/.git")
        .file(
            "app/.mcp.json",
            json!({"mcpServers": {"db": {"env": {"PASSWORD": "SummerCANARY17"}}}}),
        )
        .file(SETTINGS, json!({"permissions": {"allow": [RULE]}}))
        .file(COMMAND, LOGIN)
}

fn accept_lines(home: &Home) -> Vec<String> {
    let found = home.json(&SEARCH);
    let findings = found["findings"].as_array().unwrap().iter();
    let mut lines: Vec<String> =
        findings.map(|it| it["accept_line"].as_str().unwrap().into()).collect();
    lines.dedup();
    lines
}

fn accepted_project(list: &str) -> Home {
    let home = project();
    let lines = accept_lines(&home).join("  # for the test database\r\n");
    let home = home.file(list, format!("# Ours\r\n{lines}"));
    let run = home.run(&SEARCH);
    assert!(run.status == 0 && run.stdout.contains("3 accepted"), "{}", run.stdout);
    home
}

#[test]
fn line_names_the_file_the_place_and_the_kind() {
    let expected = [
        ".claude/commands/db.md: text (URL password)",
        ".claude/settings.json: other permissions.allow (password near PGPASSWORD)",
        ".mcp.json: db env PASSWORD (password)",
    ];
    assert_eq!(accept_lines(&project()), expected);
}

#[test]
fn finding_stays_accepted_when_it_moves() {
    for list in ["app/.heads-accepted", ".config/heads/accepted"] {
        let home = accepted_project(list)
            .file(SETTINGS, json!({"permissions": {"allow": ["Bash(ls:*)", RULE]}}))
            .file(COMMAND, format!("A new first line.\n{LOGIN}"));
        assert!(home.run(&SEARCH).stdout.contains("3 accepted"));
    }
}

#[test]
fn other_kind_of_secret_in_the_same_place_is_a_new_finding() {
    for file in ["app/.mcp.json", SETTINGS, COMMAND] {
        let home = accepted_project("app/.heads-accepted").edit(file, "SummerCANARY17", &token());
        let lines = accept_lines(&home);
        assert!(matches!(&lines[..], [line] if line.contains("(GitHub token")), "{lines:?}");
    }
}

#[test]
fn second_secret_of_the_same_kind_is_a_new_finding() {
    let two = format!("{LOGIN}{}", LOGIN.replace("Summer", "Winter"));
    let home = accepted_project("app/.heads-accepted").file(COMMAND, two);
    assert_eq!(places(&home.json(&SEARCH)), ["2 .claude/commands/db.md: text line 2"]);
    assert_eq!(accept_lines(&home), [".claude/commands/db.md: text (URL password) 2"]);
}

#[test]
fn list_of_the_first_release_still_accepts_any_secret_in_its_places() {
    let released = ".claude/commands/db.md: text line 1\n\
                    .claude/settings.json: other permissions.allow[0]\n\
                    ~/app/.mcp.json: db env PASSWORD\n";
    for (list, text) in [
        ("app/.heads-accepted", released.replace("~/app/", "")),
        (".config/heads/accepted", released.into()),
    ] {
        let home = project().edit("app/.mcp.json", "SummerCANARY17", &token()).file(list, text);
        let run = home.run(&SEARCH);
        assert!(run.status == 0 && run.stdout.contains("3 accepted"), "{}", run.stdout);
    }
}

/// The lines of the findings that are new once the accepted `before` has become `after`.
fn new_after(file: &str, before: &str, after: &str) -> Vec<String> {
    let home = Home::new().folder("app/.git").file(file, before);
    let lines = accept_lines(&home);
    assert!(!lines.is_empty(), "{before}");
    accept_lines(&home.file("app/.heads-accepted", lines.join("\n")).file(file, after))
}

#[test]
fn argument_stays_accepted_when_another_is_put_before_it() {
    let server = |args: &[&str]| json!({"mcpServers": {"a": {"command": "x", "args": args}}});
    let before = server(&["--token", &token()]).to_string();
    let after = server(&["-v", "--token", &token()]).to_string();
    assert_eq!(new_after("app/.mcp.json", &before, &after), [""; 0]);

    let other = token().replace("r8", "k9");
    let home = Home::new()
        .file("app/.mcp.json", server(&["-v", &token(), &other]))
        .file("app/.heads-accepted", ".mcp.json: a argument 1 (GitHub token) # ours\n");
    assert_eq!(accept_lines(&home), [".mcp.json: a argument (GitHub token) 2"]);
    let both = ".mcp.json: a argument 1 (GitHub token)\n.mcp.json: a argument 2 (GitHub token)";
    assert!(home.file("app/.heads-accepted", both).run(&SEARCH).stdout.contains("2 accepted"));
}

#[test]
fn rewording_the_text_around_a_secret_makes_no_new_finding() {
    let reworded = format!("{LOGIN}With debug=1, {LOGIN}");
    assert_eq!(new_after(COMMAND, &LOGIN.repeat(2), &reworded), [""; 0]);
    let (script, line) = ("app/.claude/hooks/a.sh", "mysql -pSummer17x shop");
    let reworded = format!("A=1 {line} # since 9fceb02d0ae598e95dc970b74767f19372d61af8");
    assert_eq!(new_after(script, line, &reworded), [""; 0]);
}

#[test]
fn second_secret_on_an_accepted_line_is_a_new_finding() {
    let two = format!("{} {}", token(), token().replace("r8", "k9"));
    assert_eq!(
        new_after(COMMAND, &token(), &two),
        [".claude/commands/db.md: text (2 GitHub tokens)"]
    );
    let key = |body: &str| {
        format!("-----BEGIN {0}-----\n{1}\n-----END {0}-----\n", "PRIVATE KEY", body.repeat(8))
    };
    let keys = key("r8Tq2Zc7") + &key("Lm9Xv4Kd");
    assert_eq!(
        new_after(COMMAND, &key("r8Tq2Zc7"), &keys),
        [".claude/commands/db.md: text (private key) 2"]
    );
}
