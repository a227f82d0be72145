//! `heads status`: what it says, and that it fits one screen.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, servers, skill, with_plugin};

fn column_names(status: &Value) -> Vec<&str> {
    let columns = status["grid"]["columns"].as_array().unwrap();
    columns.iter().map(|it| it["account"].as_str().or(it["client"].as_str()).unwrap()).collect()
}

/// The words of the grid's line for `name`.
fn signs<'a>(screen: &'a str, name: &str) -> Vec<&'a str> {
    let mut lines = screen.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    lines.find(|words| words.first() == Some(&name)).unwrap_or_else(|| panic!("{screen}"))
}

/// Many accounts, clients, servers and faults, with names of that length.
fn heavy(length: usize) -> Home {
    let name = |stem: &str, number: usize| format!("{stem}{number}{}", "-long".repeat(length / 5));
    let entries: serde_json::Map<_, _> = (0..60)
        .map(|number| {
            let env = json!({"API_TOKEN": CANARY, "OTHER": format!("${{UNSET_{number}}}")});
            (name("server", number), json!({"command": "demo-mcp", "env": env}))
        })
        .collect();
    let file = json!({"mcpServers": entries});
    let mut home = with_plugin(Home::new(), true).file(".codex/config.toml", "=");
    for path in
        [".claude.json", ".cursor/mcp.json", ".gemini/settings.json", ".kiro/settings/mcp.json"]
    {
        home = home.file(path, &file);
    }
    for number in 0..25 {
        let account = name(".claude-", number);
        home = home
            .file(&format!("{account}/.claude.json"), &file)
            .file(&format!("{account}/settings.json"), "{");
    }
    home.file(&format!("{}/.mcp.json", name("app", 0)), &file)
}

#[test]
fn screen_fits_80_by_40_however_heavy_the_home() {
    for length in [0, 20, 100] {
        let folder = format!("app0{}", "-long".repeat(length / 5));
        let screen = heavy(length).run(&["status", "--in", &folder]).stdout;
        assert!(screen.lines().count() <= 38, "{screen}");
        assert!(screen.lines().all(|line| line.chars().count() <= 80), "{screen}");
        for part in
            ["SERVER", "more columns", "Skipped (26)", "Needs attention", "Loads", "heads list"]
        {
            assert!(screen.contains(part), "{part} in\n{screen}");
        }
        assert!(!screen.contains(CANARY));
    }
}

#[test]
fn grid_has_a_column_for_an_account_without_servers_and_none_for_an_absent_client() {
    let home = Home::new()
        .file(".claude.json", servers(&["db"]))
        .file(".claude-work/settings.json", "{}")
        .file(".codex/config.toml", "[mcp_servers.db]\ncommand = 'demo'\nenabled = false\n");
    let status = home.json(&["status"]);
    assert_eq!(column_names(&status), ["claude", "claude-work", "codex"]);
    let cells = &status["grid"]["rows"][0]["cells"];
    assert_eq!(
        json!([cells[0]["ids"], cells[1], cells[2]["state"]]),
        json!([["code-user:db"], null, "disabled"])
    );
    assert_eq!(signs(&home.run(&["status"]).stdout, "db"), ["db", "✓", "·", "-"]);
    assert_eq!(
        column_names(&home.json(&["status", "--client", "claude"])),
        ["claude", "claude-work"]
    );
}

#[test]
fn what_was_not_read_is_neither_absent_nor_fine() {
    let home = Home::new()
        .file(".claude.json", "{")
        .file(".codex/config.toml", "[mcp_servers.db]\ncommand = 'demo'\n")
        .file(".cursor/mcp.json", servers(&["db"]));
    let screen = home.run(&["status"]).stdout;
    assert_eq!(signs(&screen, "db"), ["db", "?", "✓", "?"]);
    assert!(screen.contains("Skipped (1)") && screen.contains("~/.claude.json"), "{screen}");
    assert!(!screen.contains("Nothing"), "{screen}");
}

#[test]
fn folder_that_no_client_has_opened_is_judged_too() {
    let entry = json!({"command": "demo-mcp", "env": {"API_TOKEN": CANARY}});
    let home = Home::new()
        .file(".claude.json", servers(&["db"]))
        .file(".claude-work/.claude.json", servers(&["one", "two"]))
        .file("app/.mcp.json", json!({"mcpServers": {"theirs": entry}}));
    let status = home.json(&["status", "--in", "app"]);
    let here = &status["here"][0];
    assert_eq!(json!([here["account"], here["servers"], here["pending"]]), json!(["claude", 1, 1]));
    assert_eq!(status["totals"]["servers"], 3);
    assert_eq!(home.json(&["status", "--account", "claude-work"])["here"][0]["servers"], 2);

    // Each suggested command, followed to the letter, finds what it was suggested for.
    for (name, found) in [("secrets", "API_TOKEN"), ("server theirs", "pending")] {
        let problems = status["attention"].as_array().unwrap();
        let command = &problems.iter().find(|it| it["name"] == name).unwrap()["command"];
        let words: Vec<_> = command.as_str().unwrap().split(' ').skip(1).collect();
        assert!(home.run(&words).stdout.contains(found), "{command}");
    }
}

#[test]
fn shared_skill_counts_once_in_every_text() {
    let home = Home::new()
        .file(".claude/skills/tidy/SKILL.md", skill("tidy"))
        .file(".agents/skills/sort/SKILL.md", skill("sort"))
        .folder(".codex")
        .folder(".cursor");
    assert!(home.json(&["list"])["skills"].as_array().unwrap().len() > 2);
    assert!(home.run(&["status"]).stdout.starts_with("2 skills\n"));
    assert!(home.run(&["list"]).stdout.starts_with("Skills (2)\n"));
    assert_eq!(signs(&home.run(&["summary"]).stdout, "Total"), ["Total", "0", "2"]);
}

#[test]
fn plain_heads_is_the_status_also_in_a_pipe_and_with_options() {
    let home = Home::new().file(".claude.json", servers(&["db"]));
    assert!(home.run(&[]).stdout.starts_with("1 server"));
    for options in [&[][..], &["--json"], &["--client", "claude"]] {
        assert_eq!(home.run(options).stdout, home.run(&[&["status"], options].concat()).stdout);
    }
}
