//! What `heads secrets` flags appears in no output.

use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::seeded;
use crate::support::{Home, row};

/// Ways to write a secret into a text. `@@` stands for the secret.
const PHRASES: [&str; 15] = [
    "PGPASSWORD=@@ psql",
    "deploy --password @@",
    "deploy --api-key=@@",
    "the password is @@",
    "secret: @@",
    "mysql -p@@",
    "jo:@@@db",
    "scott/@@@db:1521",
    "https://jo:@@@host.test/a",
    "https://host.test/?a=1&token=@@",
    "Authorization: Bearer @@",
    r#"{"apiKey": "@@"}"#,
    "API_TOKEN='first1 @@'",
    "Server=db;Password=first;@@",
    "TOKEN=${TOKEN:-@@}",
];

/// Every secret holds this word, which does not look generated. Only its place gives it away.
const STEM: &str = "maple";

/// The files that show `text`. Each holds it once, so a finding in the file is a finding of it.
fn files_with(text: &str) -> Vec<(&'static str, String)> {
    let markdown = |name: &str, description: &str| {
        format!("---\nname: {}\ndescription: {}\n---\nBody\n", json!(name), json!(description))
    };
    let hook = json!({"matcher": text, "hooks": [{"type": "command", "command": "lint"}]});
    vec![
        (".claude/skills/described/SKILL.md", markdown("described", text)),
        (".claude/skills/named/SKILL.md", markdown(text, "Plain")),
        (".claude/commands/command.md", markdown("command", text)),
        (".claude/agents/described.md", markdown("helper", text)),
        (".claude/agents/named.md", markdown(text, "Plain")),
        (".claude/settings.json", json!({"hooks": {"PreToolUse": [hook]}}).to_string()),
    ]
}

/// What every command prints as text and as JSON, the pages, and the snapshots' files. A snapshot of
/// the empty home is called `empty`.
fn every_output(home: &Home, name: &str) -> String {
    let commands =
        ["status", "list", "summary", "context", "doctor", "health", "secrets", "snapshot"];
    let with_arguments =
        [&["why", name][..], &["diff", "--since", "empty"], &["diff", "claude", "codex"]];
    let mut output = String::new();
    for command in commands.iter().map(std::slice::from_ref).chain(with_arguments) {
        for style in [&[][..], &["--json"]] {
            let run = home.run(&[command, style].concat());
            assert!(run.status < 2 && !run.stdout.is_empty(), "{command:?}: {}", run.stderr);
            output += &(run.stdout + &run.stderr);
        }
    }
    for file in fs::read_dir(home.path.join(".local/state/heads/snapshots")).unwrap() {
        output += &fs::read_to_string(file.unwrap().path()).unwrap();
    }
    #[cfg(all(feature = "http", feature = "mcp"))]
    {
        let server = crate::serve::client::Http::start(home, &[]);
        for path in ["/", "/computer/budget", "/computer/changes", "/api/list"] {
            let page = server.get_as_owner(path);
            assert_eq!(page.status, 200, "{path}");
            output += &page.body;
        }
    }
    // A table may wrap a line in the middle of a word.
    output.to_lowercase().replace(char::is_whitespace, "")
}

fn assert_no_secret(output: &str) {
    if let Some((before, _)) = output.split_once(STEM) {
        let start = before.floor_char_boundary(before.len().saturating_sub(200));
        panic!("a secret follows {}", &before[start..]);
    }
}

fn empty_home() -> Home {
    let home = Home::new().file(".codex/config.toml", "").folder(".claude");
    assert_eq!(home.run(&["snapshot", "empty"]).status, 0);
    home
}

fn is_flagged(findings: &Value, key: &str, value: &str) -> bool {
    findings["findings"].as_array().unwrap().iter().any(|finding| finding[key] == value)
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn flagged_secret_in_any_shown_text_appears_in_no_output(
        passwords in prop::collection::vec("(Red|Old)maple[1-9]{2}[!#]?", PHRASES.len()),
        lead in select(&["", "Run ", "`a` <b>, then "][..]),
    ) {
        let mut home = empty_home();
        let (mut flagged_files, mut projects, mut servers) = (Vec::new(), json!({}), json!({}));
        for (number, (phrase, password)) in PHRASES.iter().zip(&passwords).enumerate() {
            let text = format!("{lead}{}", phrase.replace("@@", password));
            for (file, content) in files_with(&text) {
                let file = format!("project{number}/{file}");
                home = home.file(&file, content);
                flagged_files.push(format!("~/{file}"));
            }
            // `secrets` does not search these texts, and they are withheld by the same rule.
            home = home.file(&format!(".claude/commands/first-line{number}.md"), &text);
            servers[format!("db{number} {text}")] = json!({"command": "demo"});
            projects[format!("{{{{HOME}}}}/project{number}")] = json!({});
        }
        let password = &passwords[0];
        let home = home
            .file(".claude.json", json!({"projects": projects, "mcpServers": servers}))
            .file(&format!(".claude/skills/TOKEN={password}/SKILL.md"), "In a folder")
            .file(&format!(".claude/skills/TOKEN={password}/PASSWORD={password}"), "");
        #[cfg(unix)]
        let home = home.link(".claude/agents/a.md", &format!("https://jo:{password}@git.test/a.md"));

        let (listing, findings) = (home.json(&["list"]), home.json(&["secrets"]));
        for file in &flagged_files {
            prop_assert!(is_flagged(&findings, "file", file), "{file} is not flagged");
            prop_assert!(listing.to_string().contains(file.trim_end_matches("/SKILL.md")), "{file}");
        }
        prop_assert_eq!(listing["servers"].as_array().unwrap().len(), PHRASES.len());
        prop_assert_eq!(listing["skills"].as_array().unwrap().len(), 4 * PHRASES.len() + 1);
        prop_assert!(cfg!(windows) || listing["skipped"].to_string().contains("@git.test/a.md"));
        assert_no_secret(&every_output(&home, "helper"));
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn value_flagged_by_its_place_is_no_package_program_or_host(word in "(red|old)?maple[1-9]{2}") {
        let env = json!({"DB_PASSWORD": word});
        let servers = json!({
            "package": {"command": "npx", "args": [word], "env": env},
            "option": {"command": "uvx", "args": [format!("--from={word}"), "--password", word]},
            "image": {"command": "docker", "args": ["run", "-e", format!("TOKEN={word}"), word]},
            "program": {"command": word, "env": env},
            "host": {"type": "http", "url": format!("https://{word}.test"), "headers": {"X-Token": word}},
            "bridge": {"command": "npx", "args": ["mcp-remote", format!("https://{word}.test")], "env": env},
        });
        let hook = json!({"type": "command", "command": format!("{word} --password {word}")});
        let home = empty_home()
            .variable("PATH", "{{HOME}}")
            .file(".claude.json", json!({"mcpServers": servers}))
            .file(".claude/settings.json", json!({"hooks": {"Stop": [{"hooks": [hook]}]}}));
        let (listing, findings) = (home.json(&["list"]), home.json(&["secrets"]));
        for name in servers.as_object().unwrap().keys() {
            row(&listing["servers"], name);
            prop_assert!(is_flagged(&findings, "server", name), "{name} is not flagged");
        }
        prop_assert_eq!(&listing["hooks"][0]["event"], "Stop");
        prop_assert!(is_flagged(&findings, "file", "~/.claude/settings.json"));
        assert_no_secret(&every_output(&home, "program"));
    }
}
