//! How the program behaves in a terminal and in a pipe.

use std::process::Stdio;

use predicates::str::contains;
use serde_json::json;

use crate::support::{Home, servers, skill};

fn crowded() -> Home {
    let long = "a-name-that-goes-on-".repeat(6);
    let entry = json!({"type": "http", "url": format!("https://{long}x.test"), "headers": {"X-First-Header": "${UNSET}", "X-Second-Header": ""}});
    Home::new()
        .file(".claude.json", json!({"mcpServers": {&long: entry, "short": {"args": 1}}}))
        .file(
            &format!(".claude/skills/{long}/SKILL.md"),
            skill(&long).replace("Does", &"words ".repeat(90)),
        )
        .file(&format!(".claude-{long}/settings.json"), "{")
}

#[test]
fn text_fits_the_terminal() {
    for width in [60, 80] {
        let home = crowded().variable("COLUMNS", &width.to_string());
        for arguments in [&["list"][..], &["why", "short"], &["doctor"], &["summary"], &["secrets"]]
        {
            let text = home.run(arguments).stdout;
            assert!(!text.is_empty());
            for line in text.lines().filter(|line| line.chars().count() > width) {
                // A name or a command is never broken, so it gets a line of its own.
                let line = line.trim_start_matches(|it: char| !it.is_ascii_graphic() || it == '!');
                assert!(!line.contains(' ') || line.starts_with('`'), "{line} in\n{text}");
            }
        }
    }
}

#[test]
fn names_hosts_and_variables_are_never_broken() {
    for lengths in
        [[12, 20, 24], [30, 30, 30], [38, 38, 38], [60, 12, 12], [12, 60, 12], [78, 70, 76]]
    {
        let word = |part: &str, length: usize| part.repeat(length)[..length - 1].to_owned() + "z";
        let name = word("name-", lengths[0]);
        let host = format!("https://{}", word("host.", lengths[1]));
        let variable = "LONG_NAME_".repeat(8)[..lengths[2]].to_owned();
        let servers = json!({
            &name: {"type": "http", "url": host, "headers": {&variable: "", "X-Other": ""}},
            "short": {"command": "demo-mcp"},
        });
        let text =
            Home::new().file(".claude.json", json!({"mcpServers": servers})).run(&["list"]).stdout;
        let words: Vec<_> = text.split([' ', '\n', ',']).collect();
        for whole in [&name, &host, &variable, "X-Other", "active"] {
            assert!(words.contains(&whole), "{whole} is broken in\n{text}");
        }
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it expects a command for a Unix shell")]
fn listing_is_grouped_and_aligned() {
    let home = Home::new()
        .file(".claude.json", servers(&["db", "search"]))
        .file(".mcp.json", json!({"mcpServers": {"docs": {"type": "http", "url": "https://a.test", "headers": {"X-Key": "hunter22hunter"}}}}));
    let expected = "\
MCP servers (3)
  NAME    STATE    RUNS             ENV / HEADERS
Claude Code · user · ~/.claude.json
✓ db      active   demo-mcp +1 arg
✓ search  active   demo-mcp +1 arg

Claude Code · project · ~/.mcp.json
! docs    pending  https://a.test   X-Key*
    A project's server must be approved, and this one has not been.
    Fix: Run `cd ~ && claude`, and approve it when asked.

* Seems to be a secret in plain text. `heads secrets` has the fix for each.
`heads why NAME` explains one name, and what would make it load.
";
    assert_eq!(home.run(&["list"]).stdout, expected);
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let has_colour = |home: Home| home.run(&["list"]).stdout.contains('\u{1b}');
    assert!(!has_colour(crowded()));
    assert!(has_colour(crowded().variable("CLICOLOR_FORCE", "1")));
    assert!(!has_colour(crowded().variable("CLICOLOR_FORCE", "1").variable("NO_COLOR", "1")));
}

#[test]
#[cfg_attr(windows, ignore = "it expects paths as they are shown on Unix")]
fn empty_home_says_where_heads_looked() {
    Home::new()
        .heads(&["list"])
        .assert()
        .success()
        .stdout(contains("Nothing found"))
        .stdout(contains("~/.claude.json"));
}

#[test]
fn closed_pipe_ends_quietly() {
    let home = crowded();
    for arguments in [&["list"][..], &["list", "--json"], &["completions", "bash"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = home.command(env!("CARGO_BIN_EXE_heads").as_ref());
        let output =
            command.args(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
#[cfg_attr(windows, ignore = "it expects paths as they are shown on Unix")]
fn what_cannot_be_done_names_its_cause_and_exits_with_two() {
    for (arguments, cause) in [
        (["--in", "nowhere"], "~/nowhere is not a folder"),
        (["--home", "nowhere"], "/home/nowhere is not a folder"),
        (["--allow-links-into", "nowhere"], "nowhere is not a folder"),
        (["--account", "nobody"], "the accounts are claude, codex"),
        (["--client", "nothing"], "claude-code"),
    ] {
        Home::new().heads(&arguments).assert().code(2).stdout("").stderr(contains(cause));
    }
}

#[test]
fn filter_before_a_command_that_cannot_use_it_is_an_error() {
    let home = Home::new().file(".claude.json", servers(&["db"]));
    for filter in [["--in", "."], ["--client", "codex"], ["--account", "claude"]] {
        for command in [&["accounts"][..], &["accounts", "check"], &["snapshot"], &["man"]] {
            let arguments = [&filter, command].concat();
            let cause = format!("does not take {}", filter[0]);
            home.heads(&arguments).assert().code(2).stdout("").stderr(contains(cause));
        }
        home.heads(&[&filter[..], &["list"]].concat()).assert().success();
    }
}

#[test]
fn completions_and_manual_name_the_commands() {
    for arguments in [&["completions", "zsh"][..], &["man"]] {
        Home::new().heads(arguments).assert().success().stdout(contains("doctor"));
    }
}

#[test]
fn home_is_never_guessed() {
    let home = Home::new();
    // Should heads ever guess, the missing folder still stops it before it reads the real home.
    let mut command = home.heads(&["summary", "--allow-links-into", "nowhere"]);
    command
        .env_remove("HOME")
        .env_remove("USERPROFILE")
        .assert()
        .code(2)
        .stderr(contains("--home"));
}

#[test]
fn word_that_is_wider_than_the_terminal_stays_whole() {
    let (home, long) = (crowded(), "a-name-that-goes-on-".repeat(6));
    for arguments in [&["list"][..], &["why", &long], &["doctor"], &["health"], &["accounts"]] {
        let text = home.run(arguments).stdout;
        assert!(text.contains(&long[..110]), "{text}");
    }
}

#[test]
fn with_json_an_error_is_json_on_stderr() {
    for (arguments, code) in [
        (&["--account", "nobody"][..], "no_such_account"),
        (&["why", "db", "--in", "nowhere"], "no_such_folder"),
        (&["diff"], "no_such_snapshot"),
        (&["why"], "usage"),
        (&["list", "--state", "asleep"], "usage"),
        (&["--state", "active", "doctor"], "usage"),
    ] {
        let run = Home::new().run(&[arguments, &["--json"]].concat());
        let error: serde_json::Value = run.stderr.parse().expect(&run.stderr);
        assert_eq!((run.status, run.stdout.as_str(), &error["code"]), (2, "", &json!(code)));
        assert!(error["message"].as_str().unwrap().len() > 10);
    }
}

#[test]
fn help_fits_80_columns_and_has_each_command_under_a_question() {
    let home = Home::new().variable("COLUMNS", "200");
    let help = home.run(&["--help"]).stdout;
    let has_commands = |section: &&str| section.lines().next().unwrap().ends_with('?');
    let lines = help.split("\n\n").filter(has_commands).flat_map(|section| section.lines().skip(1));
    let commands: Vec<_> = lines.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"status") && commands.contains(&"man"), "{help}");
    let pages = commands.iter().map(|command| home.run(&[command, "--help"]).stdout);
    for page in pages.chain([help.clone()]) {
        assert!(
            page.contains("Usage:") && page.lines().all(|it| it.chars().count() <= 80),
            "{page}"
        );
    }
}
