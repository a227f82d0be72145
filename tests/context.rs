//! The budget of a client's list of skills, and `heads context`. `cargo xtask e2e context` compares
//! the same rules with the real clients.

use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use crate::support::Home;

/// With Claude Code's own skills, this leaves 690 characters.
const BUDGET: &str = "7006";

fn skill(length: usize) -> String {
    format!("---\ndescription: {}\n---\nSteps.\n", "x".repeat(length))
}

fn with_skills(mut home: Home, folder: &str, skills: &[(&str, usize)]) -> Home {
    for (name, length) in skills {
        home = home.file(&format!("{folder}/{name}/SKILL.md"), skill(*length));
    }
    home
}

fn tight(skills: &[(&str, usize)]) -> Home {
    let home = Home::new().variable("SLASH_COMMAND_TOOL_CHAR_BUDGET", BUDGET);
    with_skills(home, ".claude/skills", skills)
}

fn with_plugins(mut home: Home, plugins: &[(&str, usize)]) -> Home {
    let (mut entries, mut switches) = (Vec::new(), json!({}));
    for (name, length) in plugins {
        home = home.file(&format!("shop/{name}/skills/tidy/SKILL.md"), skill(*length));
        entries.push(json!({"name": name, "source": format!("./{name}")}));
        switches[format!("{name}@shop")] = true.into();
    }
    let source = json!({"shop": {"source": {"source": "directory", "path": "{{HOME}}/shop"}}});
    let catalogue = json!({"name": "shop", "owner": {"name": "Shop"}, "plugins": entries});
    home.file("shop/.claude-plugin/marketplace.json", catalogue).file(
        ".claude/settings.json",
        json!({"extraKnownMarketplaces": source, "enabledPlugins": switches}),
    )
}

/// Each skill with the warning, and its message.
fn warned(listing: &Value) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    for row in listing["skills"].as_array().unwrap() {
        for warning in row["warnings"].as_array().unwrap() {
            if warning["code"] == "description_dropped" {
                found.push((
                    row["listed_as"].as_str().unwrap(),
                    warning["message"].as_str().unwrap(),
                ));
            }
        }
    }
    found.sort_unstable();
    found
}

fn dropped(home: &Home) -> Vec<String> {
    warned(&home.json(&["list", "--in", "."])).into_iter().map(|(name, _)| name.into()).collect()
}

#[test]
fn descriptions_get_room_in_order_and_a_later_short_one_still_fits() {
    assert_eq!(dropped(&tight(&[("a", 300), ("B", 300), ("c", 300), ("d", 50)])), ["c"]);
    // 690, less the name's 4 and the colon's 2.
    assert!(dropped(&tight(&[("a", 684)])).is_empty());
    assert_eq!(dropped(&tight(&[("a", 685)])), ["a"]);
}

#[test]
fn skills_that_were_used_lately_get_room_first() {
    let days_ago = |days: u64| (UNIX_EPOCH.elapsed().unwrap().as_secs() - days * 86_400) * 1000;
    let used = |count, days| json!({"usageCount": count, "lastUsedAt": days_ago(days)});
    let state = json!({"skillUsage": {"b": used(5, 14), "c": used(2, 0), "d": used(16, 300)}});
    let home = tight(&[("a", 300), ("b", 300), ("c", 300), ("d", 300)]).file(".claude.json", state);
    assert_eq!(dropped(&home), ["a", "b"]);
}

#[test]
fn what_the_model_is_not_told_of_takes_no_room() {
    let settings = json!({"skillOverrides": {"a": "name-only", "b": "user-invocable-only"}});
    let home = tight(&[("a", 600), ("b", 600), ("c", 600), ("d", 600)]);
    assert_eq!(dropped(&home.file(".claude/settings.json", settings)), ["d"]);
}

#[test]
fn the_budget_follows_the_model_and_the_settings() {
    for (settings, budget, basis) in [
        (json!({}), 30_000, "assuming the default model"),
        (json!({"model": "claude-sonnet-4-5"}), 8_000, "claude-sonnet-4-5"),
        (json!({"model": "claude-sonnet-4-5[1m]"}), 40_000, "claude-sonnet-4-5[1m]"),
        (json!({"model": "haiku", "skillListingBudgetFraction": 0.02}), 60_000, "haiku"),
        (json!({"env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}}), 6_000, "200000"),
        (json!({"env": {"ANTHROPIC_MODEL": "arn:private/42"}}), 30_000, "assuming that"),
    ] {
        let home = with_skills(Home::new(), ".claude/skills", &[("a", 10)]);
        let context = home.file(".claude/settings.json", &settings).json(&["context"]);
        let client = &context["clients"][0];
        assert_eq!(client["budget"], budget, "{settings}");
        assert!(client["basis"].as_str().unwrap().contains(basis), "{client}");
        assert!(!context.to_string().contains("private"));
    }
}

#[test]
fn a_project_skill_has_the_same_warning_in_both_listings() {
    let projects = ["plain", "fewer", "shorter", "roomy"];
    let mut home = with_plugins(tight(&[("a", 300), ("b", 300)]), &[("kit", 300)])
        .file(
            "fewer/.claude/settings.json",
            json!({"skillOverrides": {"a": "off"}, "enabledPlugins": {"kit@shop": false}}),
        )
        .file("shorter/.claude/settings.json", json!({"skillListingMaxDescChars": 1160}))
        .file(
            "roomy/.claude/settings.json",
            json!({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "9000"}}),
        );
    let mut state = json!({"projects": {}});
    for name in projects {
        let skills = [(&*format!("{name}-1"), 300), (&*format!("{name}-2"), 300)];
        home = with_skills(home, &format!("{name}/.claude/skills"), &skills);
        state["projects"][format!("{{{{HOME}}}}/{name}")] = json!({"hasTrustDialogAccepted": true});
    }
    let home = home.file(".claude.json", state);
    let everywhere = home.json(&["list"]);
    for (project, count) in projects.into_iter().zip([2, 1, 1, 0]) {
        let in_folder = home.json(&["list", "--in", project]);
        let [mut all, mut own] = [&everywhere, &in_folder].map(warned);
        all.retain(|(name, _)| name.starts_with(project));
        own.retain(|(name, _)| name.starts_with(project));
        assert_eq!((own.len(), &own), (count, &all), "{project}");
    }
}

#[test]
fn codex_leaves_out_the_last_by_name_and_a_projects_come_first() {
    let names: Vec<_> = (10..40).map(|number| format!("s{number}")).collect();
    let skills: Vec<_> = names.iter().map(|name| (name.as_str(), 20)).collect();
    let home = with_skills(Home::new(), ".codex/skills", &skills)
        .file(".codex/config.toml", "[skills]\nmax_context_tokens = 200\n")
        .file("app/.agents/skills/zz/SKILL.md", skill(20))
        .file(
            ".codex/skills/s39/agents/openai.yaml",
            "policy:\n  allow_implicit_invocation: false\n",
        );
    let context = home.json(&["context", "--in", "app"]);
    let dropped: Vec<_> = context["clients"][0]["dropped"].as_array().unwrap().iter().collect();
    assert!((5..25).contains(&dropped.len()), "{context:#}");
    assert_eq!(json!(dropped), json!(names[29 - dropped.len()..29]));
}

#[test]
fn why_gives_a_setting_that_makes_the_list_fit_and_health_has_one_row() {
    let home = with_skills(Home::new(), ".claude/skills", &[("a", 1500), ("b", 1400), ("c", 1300)])
        .variable("ANTHROPIC_MODEL", "claude-haiku-4-5");
    assert_eq!(dropped(&home), ["b", "c"]);
    let why = home.json(&["why", "c"]);
    let fix = why["next"][0].as_str().unwrap();
    assert!(fix.contains("~/.claude/settings.json") && fix.contains("a, b, c"), "{fix}");

    let health = home.json(&["health"]);
    let rows = health["rows"].as_array().unwrap().iter();
    let about_it: Vec<_> = rows.filter(|row| row.to_string().contains("heads context")).collect();
    assert_eq!(about_it.len(), 1, "{health:#}");

    let setting = format!("{{{}}}", fix.split('`').nth(1).unwrap());
    assert!(dropped(&home.file(".claude/settings.json", setting)).is_empty());
}

#[test]
fn context_ranks_plugins_with_their_subagents_and_points_out_duplicates() {
    let agent = format!("---\nname: helper\ndescription: {}\n---\nHelp.\n", "y".repeat(900));
    let home = with_plugins(Home::new(), &[("small", 100), ("large", 600), ("staffed", 50)])
        .file("shop/staffed/agents/helper.md", agent)
        .file(".claude/skills/own/SKILL.md", skill(300));
    let client = &home.json(&["context"])["clients"][0];
    let names: Vec<_> = client["items"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(json!(names), json!(["staffed@shop", "large@shop", "own", "small@shop"]));
    assert_eq!((&client["items"][0]["agents"], &client["fix"]), (&json!(1), &Value::Null));
    assert_eq!(client["duplicates"].as_array().map(Vec::len), Some(1));
    assert_eq!(client["duplicates"][0].as_array().map(Vec::len), Some(3));
}

#[test]
fn context_fits_one_screen_unless_all_is_asked_for() {
    let names: Vec<_> = (100..200).map(|number| format!("skill-{number}")).collect();
    let skills: Vec<_> = names.iter().map(|name| (name.as_str(), 400)).collect();
    let home =
        with_skills(with_skills(Home::new(), ".claude/skills", &skills), ".codex/skills", &skills);
    let page = home.run(&["context"]).stdout;
    assert!(page.contains("Claude Code") && page.contains("Codex") && page.contains("Estimates"));
    assert!(page.lines().count() <= 24, "{page}");
    assert!(page.lines().all(|line| line.chars().count() <= 80), "{page}");
    assert!(home.run(&["context", "--all"]).stdout.contains("skill-199"));
}

#[test]
fn instruction_files_are_counted_as_each_client_loads_them() {
    let home = (Home::new().file(".claude/CLAUDE.md", "x".repeat(3000)))
        .file(".codex/AGENTS.md", "user")
        .file("app/.git/HEAD", "")
        .file("app/CLAUDE.md", "@docs/a.md, not `@docs/code.md`, @docs/a.md and @../outside.md")
        .file("app/docs/a.md", "@b.md")
        .file("app/docs/b.md", "@a.md")
        .file("app/docs/code.md", "x")
        .file("outside.md", "x")
        .file("app/.claude/rules/always.md", "x")
        .file("app/.claude/rules/later.md", "---\npaths: [src]\n---\nx")
        .file("app/AGENTS.md", "x")
        .file("app/AGENTS.override.md", "x".repeat(40_000))
        .file("other/AGENTS.md", "x");
    let files =
        |folder, client: usize| {
            let context = home.json(&["context", "--in", folder]);
            let items = context["clients"][client]["items"].as_array().unwrap().iter();
            Vec::from_iter(items.map(|it| {
                format!("{} {} {}", it["kind"], it["path"], it["tokens"]).replace('"', "")
            }))
        };
    let of_claude = [
        "file ~/.claude/CLAUDE.md 1000",
        "file ~/app/CLAUDE.md 21",
        "file ~/app/docs/a.md 2",
        "file ~/app/docs/b.md 2",
        "file ~/app/.claude/rules/always.md 1",
    ];
    assert_eq!(files("app", 0), of_claude);
    assert_eq!(
        files("app", 1),
        ["file ~/app/AGENTS.override.md 8192", "file ~/.codex/AGENTS.md 1"]
    );
    assert_eq!(files("other", 0), [of_claude[0], "file ~/other/AGENTS.md 1"]);
}
