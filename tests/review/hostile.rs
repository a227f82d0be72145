//! A folder that is built to make heads read outside it, or work without end.

use serde_json::json;

use super::{hook, review};
use crate::support::{CANARY, Home, servers, skill};

/// A folder whose links, paths and git files all lead to `outside`, beside it.
fn reaching_out(home: Home, folder: &str) -> Home {
    let plugins =
        json!([{"name": "up", "source": "../outside"}, {"name": "linked", "source": "./linked"}]);
    let at = |name: &str| format!("{folder}/{name}");
    home.file(&at(".claude/settings.json"), hook("Stop", "sh ../outside/ring.sh ~/ring.sh $SCRIPT"))
        .file(
            &at(".claude-plugin/marketplace.json"),
            json!({"name": "shop", "owner": {"name": "a"}, "plugins": plugins}),
        )
        .file(
            &at("opencode.json"),
            json!({"model": "{file:../outside/model}", "skills": {"paths": ["../outside/skills"]}}),
        )
        .file(&at(".git"), "gitdir: ../outside/git")
        .file(&at("CLAUDE.md"), format!("psql postgres://a:{CANARY}@db.test/a"))
        .link(&at(".mcp.json"), "../outside/.mcp.json")
        .link(&at(".claude/skills"), "/nonexistent/../tmp")
        .link(&at("linked"), "../outside")
        .link(&at(".heads-accepted"), "../outside/accepted")
}

#[test]
fn answer_is_the_same_whatever_lies_outside() {
    let bare = reaching_out(Home::new(), "app");
    let full = reaching_out(Home::new(), "deep/other-name")
        .file("deep/outside/.mcp.json", servers(&["outer"]))
        .file("deep/outside/skills/outer/SKILL.md", skill("outer"))
        .file("deep/outside/accepted", "CLAUDE.md: text line 1")
        .file("deep/outside/ring.sh", "")
        .file("deep/outside/model", "")
        .file("deep/outside/git/index", "broken")
        .file("deep/.mcp.json", servers(&["outer"]))
        .file("deep/CLAUDE.md", "")
        .file("ring.sh", "")
        .file(".claude/settings.json", json!({"disableAllHooks": true}))
        .file(".config/heads/config.toml", "allow_links_into = ['~/deep']")
        .variable("SCRIPT", "{{HOME}}/ring.sh")
        .variable("PATH", "/usr/bin:/bin");
    let expected = bare.json(&["review", "app"]);
    assert_eq!(expected["hooks"][0]["runs"]["programs"], json!(["sh"]));
    assert_eq!(expected["problems"].as_array().unwrap().len(), 2, "{expected:#}");
    assert!(expected["skipped"].as_array().unwrap().iter().any(|it| it["path"] == ".mcp.json"));
    assert_eq!(full.json(&["review", "deep/other-name", "--allow-links-into", "deep"]), expected);
}

#[test]
fn link_inside_is_followed_and_a_new_one_that_leaves_fails_the_gate() {
    let home = (Home::new().file("app/shared/tidy/SKILL.md", skill("tidy") + "!`date`"))
        .link("app/.claude/skills/tidy", "../../shared/tidy")
        .link("app/.claude/skills/circle", "circle")
        .link("app/.codex/skills", "../made")
        .file("app/.gitignore", "made\n");
    let (_, text) = review(&home, &["app"]);
    assert!(
        text.contains("/tidy: date")
            && text.contains("Mistakes (1)")
            && text.contains("that git ignores"),
        "{text}"
    );
    let home = home.folder("base").link("pr/.mcp.json", "../elsewhere.json");
    assert_eq!((review(&home, &["pr"]).0, review(&home, &["pr", "--base", "base"]).0), (0, 1));
}

#[test]
fn pipe_is_not_opened() {
    let home = Home::new().folder("app/.cursor");
    for name in [".mcp.json", ".gitignore", ".cursor/hooks.json"] {
        let made =
            std::process::Command::new("mkfifo").arg(home.path.join("app").join(name)).status();
        assert!(made.unwrap().success());
    }
    let (status, text) = review(&home, &["app"]);
    assert!(status == 1 && text.contains("not a regular file"), "{text}");
}

#[test]
fn catalogue_that_multiplies_the_work_is_refused() {
    let plugins = Vec::from_iter(
        (0..5000).map(|number| json!({"name": format!("p{number}"), "source": "./kit"})),
    );
    let mut home = Home::new()
        .file("shop/.claude-plugin/marketplace.json", json!({"name": "s", "plugins": plugins}));
    for number in 0..2000 {
        home = home.bytes(&format!("shop/kit/commands/{number}"), "");
    }
    let run = home.run(&["review", "shop"]);
    assert!(run.status == 2 && run.stderr.contains("too many files"), "{}", run.stderr);
}

#[test]
fn manifest_that_names_one_file_thousands_of_times_is_refused() {
    let plugin = |times: usize| {
        let server = json!({"command": "node", "args": vec![""; 2000]});
        let manifest = json!({"name": "kit", "mcpServers": vec!["./servers.json"; times]});
        (Home::new().file("kit/.claude-plugin/plugin.json", manifest))
            .file("kit/servers.json", json!({"mcpServers": {"db": server}}))
    };
    assert_eq!(plugin(3).json(&["review", "kit"])["servers"][0]["name"], "db");
    let run = plugin(5000).run(&["review", "kit"]);
    assert!(run.status == 2 && run.stderr.contains("too many files"), "{}", run.stderr);
}
