//! The search of whole files, and of named files.

use serde_json::json;

use super::{leaky, places, token};
use crate::support::Home;

const PASSWORD: &str = "SummerCANARY17";

fn fill(text: &str) -> String {
    text.replace("TOKEN_HERE", &token()).replace("PASSWORD_HERE", PASSWORD)
}

#[test]
fn each_part_of_a_file_is_searched_and_has_its_line() {
    let cases: &[(&str, &str, &[&str])] = &[
        (
            ".claude/settings.json",
            r#"{"env": {"DB_PASSWORD": "PASSWORD_HERE", "LOG_LEVEL": "debug"},
                "permissions": {"allow": ["Bash(ls:*)",
                  "Bash(PGPASSWORD=PASSWORD_HERE psql:*)", "Bash(mysql -pPASSWORD_HERE:*)"]},
                "hooks": {"Stop": [{"hooks": [{"command": "notify --token PASSWORD_HERE"}]}]},
                "apiKeyHelper": "echo TOKEN_HERE"}"#,
            &[
                "1 env DB_PASSWORD",
                "3 other permissions.allow[1]",
                "3 other permissions.allow[2]",
                "4 other hooks.Stop[0].hooks[0].command",
                "5 other apiKeyHelper",
            ],
        ),
        (
            ".vscode/mcp.json",
            r#"{"inputs": [{"default": "PASSWORD_HERE", "id": "a", "password": true}, {"id": "b", "default": "main"}],
                "servers": {
                // "db": {"args": ["--password",
                //   "PASSWORD_HERE"]},
                /* The old password: PASSWORD_HERE */
                "web": {"url": "https://host.test/#a"}}}"#,
            &["1 other inputs[0].default", "4 db argument 2", "5 comment line 5"],
        ),
        (
            ".mcp.json",
            "{\"mcpServers\": {\"db\": {\"env\": {\"PASSWORD\": \"PASSWORD_HERE\"}}},\n\"mcpServers\": {}}",
            &["1 db env PASSWORD"],
        ),
        (
            ".cursor/mcp.json",
            "{\"mcpServers\": {\"db\": {\"command\": \"a\n\"env\": {\"PASSWORD\":\r\n \"PASSWORD_HERE\"",
            &["3 db env PASSWORD"],
        ),
        (
            ".codex/config.toml",
            "[mcp_servers.\"my.db\".env]\nPASSWORD = 'PASSWORD_HERE'\n# OLD_TOKEN = \"PASSWORD_HERE\"\n\
             [model_providers.a]\nenv_key = \"A_KEY\"\nexperimental_bearer_token = \"PASSWORD_HERE\"\n\
             notes = \"\"\"\nTOKEN_HERE\n\"\"\"\n",
            &[
                "2 my.db env PASSWORD",
                "3 my.db env OLD_TOKEN",
                "6 other model_providers.a.experimental_bearer_token",
                "8 other model_providers.a.notes",
            ],
        ),
        (
            ".claude/agents/team/dba.md",
            "---\nname: dba\nmcpServers:\n- db:\n    args: [--password, PASSWORD_HERE]\n    env:\n      PASSWORD: PASSWORD_HERE\n---\nUse TOKEN_HERE.\n",
            &["5 db argument 2", "7 db env PASSWORD", "9 text line 9"],
        ),
        (
            ".claude/commands/a.md",
            "Hello\npsql postgres://app:PASSWORD_HERE@db\n",
            &["2 text line 2"],
        ),
        (".agents/skills/a/SKILL.md", "---\nname: a\n---\nTOKEN_HERE\n", &["4 text line 4"]),
    ];
    for (file, text, expected) in cases {
        let utf16 =
            fill(&format!("\u{feff}{text}")).encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [fill(text).into_bytes(), utf16] {
            let found =
                Home::new().bytes(&format!("app/{file}"), bytes).json(&["secrets", "--in", "app"]);
            let found: Vec<_> =
                places(&found).iter().map(|it| it.replace(&format!("{file}: "), "")).collect();
            assert_eq!(found, *expected, "{file}");
        }
    }
}

#[test]
fn password_is_found_however_the_file_was_typed_or_saved() {
    const SETTINGS: &str = ".claude/settings.json";
    const AGENT: &str = ".claude/agents/a.md";
    for (file, text) in [
        (SETTINGS, r#"{"env": {"DB_PASSWORD" "PASSWORD_HERE"}}"#),
        (SETTINGS, r#"{"env": {"DB_PASSWORD: "PASSWORD_HERE"}}"#),
        (SETTINGS, r#"{"env": {DB_PASSWORD": "PASSWORD_HERE"}}"#),
        (SETTINGS, r#"{"permissions": {"allow": ["Bash(PGPASSWORD='mapleriver' psql:*)"]}}"#),
        (SETTINGS, r#"{"permissions": {"allow": ["Bash(db --password mapleriver:*)"]}}"#),
        (SETTINGS, r#"{"apiKeyHelper": "echo r8Tq2CANARY27Lm9Xv4Kd7Wz1Bn6"}"#),
        (
            AGENT,
            "---\nmcpServers:\n- db:\n    args: [\n      --password,\n      PASSWORD_HERE\n    ]\n---\n",
        ),
        (AGENT, "\n---\nmcpServers:\n- db:\n    env:\n      PASSWORD: PASSWORD_HERE\n"),
        (".codex/config.toml", r#"notify = ["send", "--password", "PASSWORD_HERE"]"#),
        (".codex/config.toml", "[model_providers.a]\nenv_key = 'PASSWORD_HERE'"),
        (".codex/config.toml", "# The password is PASSWORD_HERE"),
        (".codex/rules/default.rules", r#"prefix_rule(pattern=["db", "TOKEN_HERE"])"#),
        (".mcp.json.bak", r#"{"mcpServers": {"db": {"env": {"PASSWORD": "PASSWORD_HERE"}}}}"#),
    ] {
        let without_mark = fill(text).encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [fill(text).into_bytes(), without_mark] {
            let home = Home::new().bytes(&format!("app/{file}"), bytes);
            assert_eq!(places(&home.json(&["secrets", "--in", "app"])).len(), 1, "{text}");
        }
    }
}

#[test]
fn ordinary_settings_are_no_findings() {
    let settings = json!({
        "permissions": {"allow": [
            "Bash(gh auth token:*)", "Bash(npm run token:refresh)", "Bash(mkdir -p build2)", "Bash(docker run -w App2dir)",
            "Bash(git show 9fceb02d0ae598e95dc970b74767f19372d61af8)", "Read(./.env)",
            "Bash(mkdir -p MyProject2024)", "Bash(gh auth login --with-token stdin)",
            "WebFetch(domain:api.example.com)", "Bash(curl -H \"Authorization: Bearer $TOKEN\":*)",
        ]},
        "colours": {"token": "#ff0000"}, "files.associations": {"*.secret": "plaintext"},
        "apiKeyHelper": "op read op://vault/item/key",
        "enabledPlugins": {"secret@shop": true},
        "forceLoginOrgUUID": "72f988bf-86f1-41af-91ab-2d7cd011db47",
        "env": {"MAX_THINKING_TOKENS": "100000", "ANTHROPIC_MODEL": "claude-sonnet-4-5-20250929"},
    });
    let run = Home::new().file(".claude/settings.json", settings).run(&["secrets"]);
    assert!(run.stdout.contains("Read 1 file, and found no"), "{}", run.stdout);
}

#[test]
fn backup_is_named_and_history_and_saved_values_are_not_searched() {
    let state = json!({"projects": {"/gone": {"history": [{"display": token()}]}}});
    let extension = json!({"name": "a", "server": {"mcp_config": {"command": "node"}}});
    let home = Home::new()
        .file(".claude.json", state)
        .file(".claude/history.jsonl", token())
        .file(".claude/backups/.claude.json.backup.1", leaky())
        .file(".config/Claude/Claude Extensions/a/manifest.json", extension)
        .file(".config/Claude/Claude Extensions Settings/a.json", json!({"key": token()}));
    let found = home.json(&["secrets"]);
    assert_eq!(places(&found), ["1 ~/.claude/backups/.claude.json.backup.1: db env API_KEY"]);
    assert!(found["findings"][0]["fix"].as_str().unwrap().starts_with("Delete this backup"));
    assert!(home.run(&["secrets"]).stdout.contains("Did not search chat history"));
    assert_eq!(places(&home.json(&["secrets", "--client", "codex"])), [""; 0]);
}

#[test]
fn named_files_are_searched_and_one_that_cannot_be_read_fails() {
    let home = Home::new()
        .file("dot/codex/main.toml", fill("[mcp_servers.db]\nenv.PASSWORD = 'PASSWORD_HERE'"))
        .file("dot/profile", fill("set -e\nexport DB_PASSWORD=PASSWORD_HERE\n"))
        .file("dot/clean.json", "{}")
        .file("dot/.env", "");
    let found = home.json(&["secrets", "dot/codex/main.toml", "dot/profile"]);
    assert_eq!(
        places(&found),
        ["2 ~/dot/codex/main.toml: db env PASSWORD", "2 ~/dot/profile: text line 2"]
    );
    assert_eq!(found["findings"][0]["client"], "codex");
    assert_eq!(home.run(&["secrets", "dot/clean.json"]).status, 0);
    for (file, cause) in [
        ("dot/absent", "no such file"),
        ("absent/a", "no such file"),
        ("dot/codex", "folder"),
        ("dot/.env", "credential store"),
    ] {
        let run = home.run(&["secrets", "dot/clean.json", file]);
        assert!(
            run.status == 2 && run.stdout.contains(cause) && !run.stdout.contains('✓'),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn data_and_tests_are_judged_less_strictly_than_settings() {
    for (file, text, count) in [
        ("settings.json", r#"{"db": {"password": "mapleriver"}}"#, 1),
        ("settings.json", r#"{"containerEnv": {"POSTGRES_PASSWORD": "postgres"}}"#, 0),
        ("settings.json", r#"{"containerEnv": {"POSTGRES_PASSWORD": "mapleriver"}}"#, 1),
        ("settings.json", r#"{"env": {"DB": "postgres://postgres:postgres@localhost/app"}}"#, 0),
        ("settings.json", r#"{"env": {"DB": "postgres://postgres:postgres@db.corp.test"}}"#, 1),
        ("settings.json", r#"{"env": {"DB": "a://shop:shop@db/?token=PASSWORD_HERE"}}"#, 1),
        ("french.json", r#"{"login": {"password": "Motdepasse"}}"#, 0),
        ("work.json", r#"{"env": {"DB_PASSWORD": "mapleriver"}}"#, 1),
        ("deploy.yaml", "db:\n  password: PASSWORD_HERE\n  authSecret: shop-login\n", 1),
        ("api.json", r#"{"servers": [{"url": "https://a.test/8f3a9c0b7d1e4f5a6b2c"}]}"#, 0),
        ("mcp.json", r#"{"fields": {"ref": {"examples": ["8f3a9c0b7d1e4f5a6b2c"]}}}"#, 0),
        ("run.py", "login(token=args.token2)\npassword = 'PASSWORD_HERE'\n", 1),
        ("tests/run.py", "password = 'PASSWORD_HERE'\n", 0),
        ("tests/run.py", "token = 'TOKEN_HERE'\n", 1),
        ("skills/tests/run.py", "password = 'PASSWORD_HERE'\n", 1),
    ] {
        let found = Home::new().file(file, fill(text)).json(&["secrets", file]);
        assert_eq!((places(&found).len(), &found["files_read"]), (count, &json!(1)), "{file}");
    }
}

#[test]
fn file_with_servers_is_found_under_any_name_and_other_data_is_not_searched() {
    let home = Home::new()
        .file("app/config/CI.JSON", leaky())
        .file("app/.github/bot.toml", fill("[mcp_servers.db]\nenv.PASSWORD = 'PASSWORD_HERE'"))
        .file("app/data/users.json", json!({"token": token()}))
        .file("app/node_modules/a/servers.json", leaky());
    let found = home.json(&["secrets", "--in", "app"]);
    assert_eq!(super::files(&found), ["~/app/.github/bot.toml", "~/app/config/CI.JSON"]);
    assert_eq!(found["files_read"], 2);
}

#[test]
fn file_over_the_limit_fails_every_search() {
    let home = Home::new().bytes(".claude/settings.json", vec![b' '; (16 << 20) + 1]);
    assert_eq!(home.run(&["secrets"]).status, 2);
    let home = Home::new().bytes("app/.mcp.json", vec![b' '; (16 << 20) + 1]);
    assert_eq!(home.run(&["secrets", "--in", "app"]).status, 2);
}

#[test]
fn backups_use_up_no_variable() {
    let state = json!({"mcpServers": {"docs": {"command": "a", "args": ["--token", token()]}}});
    let home = Home::new()
        .file(".claude.json", state.clone())
        .file(".claude/backups/.claude.json.backup.1", state);
    let said = home.run(&["secrets", "--json"]).stdout;
    assert!(said.contains("${DOCS_TOKEN}") && said.contains("backup.1"), "{said}");
}
