//! The one list of problems: what `health` covers, how it groups, and who else shows it.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, servers, skill, with_plugin};

fn untyped(name: &str) -> Value {
    json!({"mcpServers": {name: {"url": "https://docs.example/mcp"}}})
}

/// The rows that are `warn` or `fail`, apart from the accounts': no test here installs a CLI.
fn problems(health: &Value) -> Vec<&Value> {
    let rows = health["rows"].as_array().unwrap().iter();
    let is_problem = |row: &&Value| row["level"] == "warn" || row["level"] == "fail";
    rows.filter(is_problem).filter(|row| row["group"] != "accounts").collect()
}

fn names(health: &Value) -> Vec<&str> {
    problems(health).iter().map(|row| row["name"].as_str().unwrap()).collect()
}

fn json_in(home: &Home, folder: &str, arguments: &[&str]) -> Value {
    let mut command = home.heads(&[&["--json"], arguments].concat());
    serde_json::from_slice(&command.current_dir(home.path.join(folder)).output().unwrap().stdout)
        .unwrap()
}

#[test]
fn working_folder_is_covered_and_comes_first() {
    let home = Home::new()
        .file(".claude.json", untyped("a"))
        .file("app/.mcp.json", format!("{:#}", untyped("z")));
    let health = json_in(&home, "app", &["health"]);
    assert_eq!(names(&health), ["server z (code-project:~/app)", "server a (code-user)"]);
    let first = problems(&health)[0];
    let place = ["code", "client", "account", "line", "here"].map(|key| first[key].clone());
    assert_eq!(
        place,
        [json!("invalid_entry"), json!("claude-code"), json!("claude"), json!(3), json!(true)]
    );
    assert!(first["file"].as_str().unwrap().ends_with(".mcp.json"));
}

#[test]
fn folder_client_and_account_narrow_it() {
    let mut state = untyped("a");
    state["projects"] = json!({"{{HOME}}/other": {}});
    let home = Home::new()
        .file(".claude.json", state)
        .file(".claude-work/.claude.json", untyped("b"))
        .file("other/.mcp.json", "{")
        .file(".codex/config.toml", "=")
        .folder("app");
    assert_eq!(names(&home.json(&["health"])).len(), 4);
    assert_eq!(
        names(&home.json(&["health", "--in", "app"])),
        ["~/.codex/config.toml", "server a (code-user)"]
    );
    assert_eq!(names(&home.json(&["health", "--client", "codex"])), ["~/.codex/config.toml"]);
    let work = home.json(&["health", "--account", "claude-work"]);
    assert_eq!(names(&work), ["server b (claude-work/code-user)"]);
}

#[test]
fn files_that_a_client_passes_over_are_problems_unless_they_are_for_people() {
    let home = Home::new()
        .file(".claude/skills/tidy.md", skill("tidy"))
        .file(".claude/skills/README.md", "About these skills.")
        .file(".claude/skills/shared/helper.py", "")
        .file(".claude/agents/planner.md", "Plans things.")
        .file(".claude/agents/README.md", "About these subagents.");
    assert_eq!(
        names(&home.json(&["health"])),
        ["skill tidy (code-user)", "agent planner (code-user)"]
    );
}

#[test]
fn broken_file_and_the_rows_that_it_blocks_are_one_problem() {
    let home = Home::new()
        .file(".codex/config.toml", "=")
        .file(".codex/skills/a/SKILL.md", skill("a"))
        .file(".codex/skills/b/SKILL.md", skill("b"));
    let health = home.json(&["health"]);
    let causes: Vec<_> = problems(&health).iter().map(|row| &row["cause"]).collect();
    assert_eq!(causes, [1, 1, 1]);
    let text = home.run(&["health", "--client", "codex"]).stdout;
    assert_eq!(text.matches("does not start").count(), 1, "{text}");
}

#[test]
fn command_of_a_fix_is_a_field() {
    let home = Home::new().file(".claude.json", "{}").file("app/.mcp.json", servers(&["db"]));
    let health = home.json(&["health", "--in", "app"]);
    let pending =
        problems(&health).into_iter().find(|row| row["code"] == "needs_approval").unwrap();
    assert_eq!(pending["command"], if cfg!(windows) { "claude" } else { "cd ~/app && claude" });
}

#[test]
fn secret_in_the_users_settings_counts_in_every_folder() {
    let home = Home::new()
        .file(".claude/settings.json", json!({"env": {"API_TOKEN": CANARY}}))
        .folder("app");
    let health = home.json(&["health", "--in", "app"]);
    assert_eq!(problems(&health)[0]["code"], "plain_text_secret");
    assert!(!health.to_string().contains(CANARY));
}

#[test]
fn account_has_the_problems_of_its_own_entries() {
    let home =
        Home::new().file(".claude.json", "{}").file(".claude-work/.claude.json", untyped("b"));
    let accounts = home.json(&["accounts"]);
    assert_eq!(accounts["accounts"][0]["problems"], json!([]));
    assert_eq!(accounts["accounts"][1]["problems"][0]["name"], "server b (claude-work/code-user)");
    assert!(home.run(&["accounts"]).stdout.contains("server b in Claude Code (claude-work)"));
}

#[test]
fn skipped_file_names_the_clients_that_would_read_it() {
    let home = with_plugin(Home::new(), false)
        .file(".claude/plugins/cache/shop/kit/1.0.0/.mcp.json", "{")
        .file(".codex/config.toml", "")
        .file(".gemini/settings.json", "{}")
        .folder(".agents/skills/x/SKILL.md");
    let skipped = home.json(&["doctor"])["skipped"].clone();
    assert_eq!(
        (&skipped[0]["clients"], &skipped[1]["clients"]),
        (&json!(["codex", "gemini"]), &json!([]))
    );
}

#[test]
fn why_answers_for_a_client_that_lacks_what_another_has() {
    let home = Home::new()
        .file(".claude.json", json!({"projects": {"{{HOME}}/shop": servers(&["db"])}}))
        .file(".cursor/mcp.json", servers(&["db"]))
        .folder("shop")
        .folder("app");
    let text = home.run(&["why", "db", "--in", "app"]).stdout;
    assert!(text.contains("It does not load here in Claude Code."), "{text}");
    assert!(text.contains("It belongs to the project ~/shop"), "{text}");
    let check = home.json(&["check", "db", "--in", "app", "--client", "claude"]);
    assert!(check["next"].to_string().contains("It belongs to the project ~/shop"), "{check}");
}

#[test]
fn row_that_may_be_off_or_cannot_load_has_no_tick() {
    let entry = json!({"mcpServers": {"db": {"type": "http", "url": "https://db.example"}}});
    let cursor = Home::new().file(".cursor/mcp.json", &entry);
    assert!(cursor.run(&["list"]).stdout.contains("? db"));
    assert_eq!(cursor.json(&["status"])["grid"]["rows"][0]["cells"][0]["mark"], "unknown");
    let gone = Home::new().file(".claude.json", json!({"projects": {"{{HOME}}/gone": entry}}));
    assert!(gone.run(&["list"]).stdout.contains("- db"));
}

#[cfg(unix)]
mod links {
    use super::*;

    fn fixes(home: &Home) -> Vec<String> {
        let skipped = home.json(&["doctor"])["skipped"].as_array().unwrap().clone();
        skipped.iter().map(|file| file["fix"].as_str().unwrap().to_owned()).collect()
    }

    fn linked() -> Home {
        Home::new()
            .file("../store/aaa-source/a/SKILL.md", skill("a"))
            .file("../store/bbb-source/b/SKILL.md", skill("b"))
            .file("dotfiles/.git/HEAD", "")
            .file("dotfiles/claude/agents/c.md", skill("c"))
            .link(".claude/skills/a", "{{HOME}}/../store/aaa-source/a")
            .link(".claude/skills/b", "{{HOME}}/../store/bbb-source/b")
            .link(".claude/agents/c.md", "{{HOME}}/dotfiles/claude/agents/c.md")
    }

    #[test]
    fn one_line_has_them_all_read() {
        let home = linked();
        let fixes = fixes(&home);
        assert_eq!(fixes, [fixes[0].as_str(); 3]);
        assert!(fixes[0].contains("~/.config/heads/config.toml"), "{}", fixes[0]);
        let line = fixes[0].split('`').nth(1).unwrap();
        assert!(line.contains(r#""~/dotfiles""#) && line.contains(r#"/store""#), "{line}");
        assert_eq!(home.run(&["health"]).stdout.matches("allow_links_into").count(), 1);
        let listing = home.file(".config/heads/config.toml", line).json(&["list"]);
        assert_eq!(
            (&listing["skipped"], listing["skills"].as_array().unwrap().len()),
            (&json!([]), 2)
        );
    }

    #[test]
    fn project_adds_no_folder_to_the_users_line() {
        let home = linked()
            .file(".claude.json", json!({"projects": {"{{HOME}}/app": {}}}))
            .file("private/notes.json", "{}")
            .link("app/.mcp.json", "{{HOME}}/private/notes.json");
        let with_private = fixes(&home).into_iter().filter(|fix| fix.contains("~/private"));
        assert!(matches!(&Vec::from_iter(with_private)[..], [only] if !only.contains("dotfiles")));
    }

    #[test]
    fn nothing_read_is_no_tick() {
        let home = linked();
        assert_eq!(problems(&home.json(&["health"]))[0]["code"], "nothing_read");
        for command in ["status", "health", "doctor", "secrets"] {
            let text = home.run(&[command]).stdout;
            assert!(text.contains("~/.claude/skills/a") || command == "status", "{text}");
            assert!(!text.contains('✓'), "{text}");
        }
    }
}

#[test]
fn shared_report_has_the_same_problems_and_the_same_bytes_whatever_the_names() {
    let report = |[first, second, work, other]: [&str; 4]| {
        let lost = json!({"command": format!("{first}-mcp"), "cwd": "/srv"});
        let entries = json!({first: lost, second: {"url": format!("https://{second}.test")}});
        let home = Home::new()
            .file(&format!(".claude-{work}/.claude.json"), json!({"mcpServers": entries}))
            .file(&format!(".claude-{other}/.claude.json"), json!({"mcpServers": {second: lost}}))
            .file(&format!(".claude-{other}/settings.json"), "{");
        let codes = |rows: &Value| {
            let codes = rows.as_array().unwrap().iter().map(|row| row["code"].to_string());
            let mut codes = Vec::from_iter(codes.filter(|code| code != "\"checked\""));
            codes.sort();
            codes
        };
        let shared = home.json(&["health", "--share"]);
        assert_eq!(codes(&shared["problems"]), codes(&home.json(&["health"])["rows"]));
        let run = home.run(&["health", "--share"]);
        assert_eq!(run.status, 1);
        format!("{}{shared}", run.stdout)
    };
    let text = report(["acme", "zeta", "bolt", "yew"]);
    assert!(text.contains("ignored_cwd") && text.contains(env!("CARGO_PKG_VERSION")));
    assert_eq!(text, report(["zulu", "initech-tickets", "yard", "bay"]));
}

#[test]
fn subagent_without_frontmatter_is_a_problem_unless_it_is_a_document() {
    for (name, count) in [("QA", 1), ("审查", 1), ("README", 0)] {
        let home = Home::new().file(&format!(".claude/agents/{name}.md"), "Review the code.");
        assert_eq!(problems(&home.json(&["health"])).len(), count, "{name}");
    }
}

#[test]
fn first_accounts_folder_is_no_project_of_the_second() {
    let hook = json!({"hooks": [{"type": "command", "command": "true"}]});
    let home = Home::new()
        .file(".claude/settings.json", json!({"hooks": {"Stop": [hook]}}))
        .file(".claude-work/.claude.json", "{}");
    assert_eq!(problems(&home.json(&["health", "--account", "claude-work"])), [&Value::Null; 0]);
}

#[cfg(unix)]
#[test]
fn no_fix_allows_links_into_the_whole_home() {
    let home = Home::new().file("notes.md", "a").link(".claude/commands/a.md", "{{HOME}}/notes.md");
    let skipped = &home.json(&["doctor"])["skipped"][0];
    assert_eq!(json!([skipped["code"], skipped["fix"]]), json!(["link_leaves", null]));
}

#[test]
fn password_that_an_item_repeats_is_withheld_there_too() {
    const WORD: &str = "Maple703river";
    let hook = json!({"matcher": WORD, "hooks": [{"type": "command", "command": format!("PASSWORD={WORD} a")}]});
    let settings = json!({
        "env": {"DB_PASSWORD": WORD, "ANTHROPIC_BASE_URL": format!("https://{WORD}.test")},
        "permissions": {"allow": [format!("Bash({WORD})")]},
        "hooks": {"PreToolUse": [hook]},
    });
    let server = json!({"command": "a", "env": {"PASSWORD": WORD, WORD: ""}});
    let text = format!("---\nname: tidy\ndescription: Log in with {WORD}\npassword: {WORD}\n---\n");
    let home = Home::new()
        .file(".claude.json", json!({"mcpServers": {"db": server}}))
        .file(".claude/settings.json", settings)
        .file(".claude/skills/tidy/SKILL.md", &text)
        .file(".claude/agents/tidy.md", &text);
    let listing = home.json(&["list"]);
    let counts = ["servers", "hooks", "skills", "agents", "settings"]
        .map(|it| listing[it].as_array().unwrap().len());
    assert_eq!(counts, [1, 1, 1, 1, 3]);
    let saved = home.json(&["snapshot"])["path"].as_str().unwrap().replacen('~', "{{HOME}}", 1);
    let all = format!("{listing}{}", std::fs::read_to_string(home.fill(&saved)).unwrap());
    assert!(!all.to_lowercase().contains(&WORD.to_lowercase()), "{all}");
}

#[test]
fn profile_of_an_administrator_makes_what_loads_unknown() {
    let home = Home::new().file(".claude.json", servers(&["db"]));
    assert_eq!(home.json(&["list"])["servers"][0]["state"], "active");
    let home =
        home.file("../system/Library/Managed Preferences/com.anthropic.claudecode.plist", "");
    let row = &home.json(&["list"])["servers"][0];
    assert!(row["state"] == "unknown" && row["reason"].to_string().contains(".plist"), "{row}");
}
