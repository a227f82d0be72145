//! Files and values that a client refuses, by the recorded tables.

use super::*;
use crate::support::{CANARY, servers, skill};

const SETTINGS: &str = ".claude/settings.json";

/// The reasons for which files were skipped, on one line.
fn skipped(home: &Home) -> String {
    let listing = home.json(&["list"]);
    let reasons = listing["skipped"].as_array().unwrap().iter();
    reasons.map(|it| it["reason"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The code and the message of each row of `health` that is a problem of the files.
fn problems(home: &Home) -> String {
    let health = home.json(&["health"]);
    let all = health.as_object().unwrap().values().filter_map(Value::as_array).flatten();
    let rows = all.filter(|it| it["level"] == "warn" || it["level"] == "fail");
    let rows = rows.filter(|it| it["group"] != "accounts");
    rows.map(Value::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn wrong_value_that_costs_the_settings_file_is_named_without_its_text() {
    for (settings, says) in [
        (
            json!({"attribution": {"commit": false}}),
            "`attribution.commit` on line 1 must be a string",
        ),
        (json!({"fallbackModel": CANARY}), "`fallbackModel` on line 1 must be a list"),
        (json!({"permissions": {"disableBypassPermissionsMode": true}}), r#"must be "disable""#),
        (json!({"autoUpdatesChannel": CANARY}), r#"Claude Code 2.1.358, `autoUpdatesChannel`"#),
        (json!({"cleanupPeriodDays": 0}), "a whole number from 1"),
        (json!({"feedbackSurveyRate": 1.5}), "a number from 0 up to 1"),
        (
            json!({"sandbox": {"network": {"allowLocalPorts": [80, 70000]}}}),
            "each item of `sandbox.",
        ),
        (json!({"spinnerVerbs": {"verbs": []}}), "`spinnerVerbs` on line 1 needs the key `mode`"),
        (json!({"modelOverrides": {CANARY: 1}}), "`modelOverrides.*` on line 1"),
        (json!({"strictKnownMarketplaces": [{"source": "github"}]}), "needs the key `repo`"),
    ] {
        let reason = skipped(&Home::new().file(SETTINGS, settings));
        assert_says(&reason, &["ignores the whole file", says]);
        assert!(!reason.contains(CANARY), "{reason}");
    }
}

#[test]
fn accepted_values_and_unknown_keys_get_no_word() {
    let settings = json!({
        "novel": {"any": 1}, "attribution": {"commit": "", "novel": 1}, "disableAgentView": null,
        "permissions": {"defaultMode": "manual", "allow": []}, "env": {"A": 1}, "theme": "custom:own",
        "statusLine": {"type": "command", "command": "echo", "padding": 0},
        "extraKnownMarketplaces": {"a": {"source": {"source": "github", "repo": "a/b"}}},
    });
    let home = Home::new().file(SETTINGS, settings);
    assert!(home.json(&["list"])["settings"].as_array().unwrap().len() > 5);
    assert_eq!((skipped(&home), problems(&home)), Default::default());
}

#[test]
fn dropped_value_is_a_problem_of_its_setting_alone() {
    let settings =
        json!({"effortLevel": CANARY, "permissions": {"deny": ["Read", 5]}, "model": "a"});
    let home = Home::new().file(SETTINGS, settings);
    let found = problems(&home);
    assert_says(&found, &["value_dropped", "`effortLevel`", "each item of `permissions.deny`"]);
    assert!(skipped(&home).is_empty() && !found.contains(CANARY) && !found.contains("model"));
}

#[test]
fn manifest_is_refused_for_its_field_or_warned_of_a_missing_path() {
    let option = json!({"type": "string", "title": "A", "description": "B", "enum": []});
    for (key, value, state, says) in [
        (
            "agents",
            json!("./agents/"),
            "invalid",
            "`agents` on line 1 must be a string like ./*.md",
        ),
        ("userConfig", json!({"a": option}), "invalid", "`userConfig.*` has the key `enum`"),
        (
            "lspServers",
            json!({"a": {"command": "a"}}),
            "invalid",
            "needs the key `extensionToLanguage`",
        ),
        ("commands", json!("./gone/"), "active", "plugin_part_missing"),
        ("author", json!(5), "active", r#""warnings":[]"#),
    ] {
        let manifest = json!({"name": "kit", key: value});
        let home = Home::new().file(".claude/skills/kit/.claude-plugin/plugin.json", manifest);
        let plugin = &home.json(&["list"])["plugins"][0];
        assert_eq!(plugin["state"], state, "{plugin}");
        assert_says(&plugin.to_string(), &[says]);
    }
}

#[test]
fn subagent_of_codex_is_judged_like_its_configuration() {
    let whole = "name = 'x'\ndescription = 'A'\ndeveloper_instructions = 'B'\n";
    let declared = "[agents.x]\ndescription = 'A'\nconfig_file = 'agents/file.toml'\n";
    for (config, agent, says) in [
        ("", format!("{whole}model = 'a'\nnickname_candidates = ['A']"), ""),
        ("", format!("{whole}color = 'red'"), "the key `color` on line 4"),
        ("", format!("{whole}tools = ['Read']"), "`tools` on line 4 must be a map"),
        ("", format!("{whole}sandbox_mode = 'none'"), "`sandbox_mode`"),
        ("", "developer_instructions = 'B'".into(), "needs the key `name`"),
        (declared, "model = 'a'".into(), ""),
        (declared, "color = 'red'".into(), "`color`"),
    ] {
        let home = Home::new().file(CODEX, config).file(".codex/agents/file.toml", &agent);
        let listing = home.json(&["list"]);
        let [row] = &listing["agents"].as_array().unwrap()[..] else { panic!("{listing:#}") };
        assert_eq!(row["state"], if says.is_empty() { "active" } else { "invalid" }, "{row}");
        assert_says(row["reason"]["message"].as_str().unwrap_or_default(), &[says]);
    }
    let gone = Home::new().file(CODEX, declared);
    assert_says(&printed(&gone, &["why", "x"]), &["`config_file` names does not exist"]);
}

#[test]
fn faulty_subagents_of_opencode_and_gemini_are_problems() {
    let home = Home::new()
        .file(".opencode/agents/red.md", "---\ncolor: red\n---\n")
        .file(".opencode/agents/sound.md", "---\ncolor: '#ff0000'\ntools:\n  bash: false\n---\n")
        .file(GEMINI, "{}")
        .file(".gemini/agents/bare.md", "Review.")
        .file(".gemini/agents/_notes.md", "Notes.");
    let found = problems(&home);
    assert_says(&found, &["red.md", "OpenCode does not start", "bare.md", "no frontmatter"]);
    assert!(!found.contains("sound.md") && !found.contains("_notes"), "{found}");
}

#[test]
fn name_that_is_one_letter_off_is_a_problem() {
    let state = json!({"projects": {"{{HOME}}/app": {}}});
    let mut home = Home::new().file(CLAUDE, state).file("app/.claude/settings.json", "{}");
    let wrong = [
        "app/.claude/command/plan.md",
        ".claude/setting.json",
        ".claude/agent/a.md",
        "app/.codex/hook.json",
    ];
    let right =
        ["app/.claude/settings.json~", "app/.claude/roles/a.md", "app/.claude/docs/command/a.md"];
    for file in wrong.iter().chain(&right) {
        home = home.file(file, "{}");
    }
    let found = problems(&home);
    assert_says(&found, &wrong);
    assert_eq!(found.matches("misspelt_name").count(), wrong.len(), "{found}");
    let why = printed(&home, &["why", "plan", "--in", "app"]);
    assert_says(&why, &["Move it into ~/app/.claude/commands"]);
}

#[test]
fn workflow_is_a_command_and_stays_a_file_of_code() {
    let script = "export const meta = {name: 'sweep', description: 'Sweeps.'}";
    for file in [".claude/workflows/a.js", ".claude/skills/kit/workflows/a.js"] {
        let home = Home::new()
            .file(".claude/skills/kit/.claude-plugin/plugin.json", json!({"name": "kit"}));
        let home = home.file(file, script);
        assert_eq!(home.json(&["list"])["skills"][0]["name"], "sweep");
        home.run(&["snapshot"]);
        let home = home.file(file, format!("{script}\nrun()"));
        assert_says(&printed(&home, &["diff"]), &["workflows/a.js"]);
    }
}

#[test]
fn text_above_the_frontmatter_is_named() {
    let example = "Write this:\n```\n---\nname: a\n---\n```\n".to_owned();
    for (text, is_lost) in [(format!("<!-- a -->\n{}", skill("x")), true), (example, false)] {
        let home = Home::new().file(".claude/skills/x/SKILL.md", text);
        assert_eq!(printed(&home, &["why", "x"]).contains("stands above it"), is_lost);
    }
}

#[test]
fn policy_that_a_program_computes_is_unknown() {
    let managed = json!({"policyHelper": {"path": "/opt/policy"}});
    let home = Home::new().file(CLAUDE, servers(&["x"]));
    let home = home.file("../system/etc/claude-code/managed-settings.json", managed);
    assert_eq!(home.json(&["list"])["servers"][0]["state"], "unknown");
}

#[test]
fn desktop_may_take_the_oldest_node_and_an_address_is_no_command() {
    let nvm = |versions: &[&str]| {
        let home = versions
            .iter()
            .fold(home(), |home, it| home.folder(&format!(".nvm/versions/node/{it}")));
        warnings(&with_server(home, DESKTOP, &json!({"command": "npx"})).json(&["why", "x"]))
    };
    assert_says(&nvm(&["v9.0.0", "v22.1.0"]).1, &["the oldest, v9", "node/v22.1.0/bin"]);
    assert!(nvm(&["v22.0.0", "v22.1.0"]).0.is_empty());
    let home = with_server(home(), CLAUDE, &json!({"command": "https://mcp.test/a"}));
    assert_says(&warnings(&home.json(&["why", "x"])).1, &["`url`", "--transport http"]);
}

#[test]
fn editors_read_their_newer_paths_and_a_borrowed_file_wakes_none() {
    let container =
        json!({"customizations": {"vscode": {"mcp": {"servers": {"box": {"command": "a"}}}}}});
    let clients = |home: &Home| {
        let listing = home.json(&["list", "--in", "app"]);
        let rows = ["servers", "skills"].iter().flat_map(|it| listing[it].as_array().unwrap());
        rows.map(|it| {
            format!("{}:{} ", it["client"].as_str().unwrap(), it["name"].as_str().unwrap())
        })
        .collect::<String>()
    };
    let home = Home::new()
        .file("app/.mcp.json", servers(&["root"]))
        .file(".copilot/mcp-config.json", servers(&["shared"]));
    assert!(clients(&home).contains("root") && !clients(&home).contains("vscode"));
    let home = home
        .file("app/.devcontainer.json", container)
        .file("app/.agents/mcp_config.json", servers(&["lift"]))
        .file(".config/amp/settings.jsonc", json!({"amp.mcpServers": {"jsonc": {"command": "a"}}}))
        .file(".cursor/skills/a/deep/SKILL.md", skill("deep"));
    let expected = [
        "vscode:root",
        "vscode:shared",
        "vscode:box",
        "antigravity:lift",
        "amp:jsonc",
        "cursor:deep",
    ];
    assert_says(&clients(&home), &expected);
    let why = printed(&home, &["why", "root", "--client", "vscode", "--in", "app"]);
    assert!(why.contains("app/.mcp.json") && !why.contains("not to VS Code"), "{why}");
}
