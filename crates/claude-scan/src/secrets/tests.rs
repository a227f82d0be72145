use claude_model::FindingPlace;

use super::*;
use crate::format::json::{self, Keep};

fn found(entry: &str) -> Vec<String> {
    let entry = json::parse(entry.as_bytes(), Keep::All).root.unwrap();
    let show = |it: &FindingPlace| {
        format!("{} {}", it.part, it.name.as_ref().map_or("-", |name| name.as_str()))
    };
    Flagged::in_entry(&entry).places.iter().map(show).collect()
}

fn in_variable(name: &str, value: &str) -> bool {
    !found(&serde_json::json!({"env": {name: value}}).to_string()).is_empty()
}

#[test]
fn each_place_is_named() {
    let entry = r#"{
        "command": "API_KEY=hunter22 npx demo",
        "args": ["-y", "--password", "hunter22", "--port", "80", "--header", "Authorization: Bearer hunter22"],
        "env": {"DB": "postgres://app:hunter22@db/app", "LOG_LEVEL": "debug"},
        "headers": {"Authorization": "Bearer hunter22", "Accept": "application/json"},
        "url": "https://app:hunter22@host.test/8f3a9c0b7d1e4f5a6b2c/mcp?token=hunter22",
        "oauth": {"clientId": "8f3a9c0b7d1e4f5a6b2c", "clientSecret": "hunter22"},
        "apiKey": "hunter22"
    }"#;
    let expected = [
        "env DB",
        "header Authorization",
        "argument 3",
        "argument 7",
        "url user",
        "url path",
        "url query",
        "command -",
        "oauth clientSecret",
        "other apiKey",
    ];
    assert_eq!(found(entry), expected);
}

#[test]
fn literal_secrets_are_findings() {
    for (name, value) in [
        ("PGPASSWORD", "tiger"),
        ("DB_PASS", "correct horse battery"),
        ("TOKEN", "${TOKEN:-hunter22}"),
        ("ANYTHING", "ghp_madeupmadeupmadeup1"),
        ("ANYTHING", "8f3a9c0b7d1e4f5a6b2c"),
        ("ANYTHING", "Bearer hunter22"),
        ("EXA_KEY", "123e4567-e89b-12d3-a456-426614174000"),
        ("HEADERS", r#"{"Authorization":"Bearer hunter22"}"#),
        ("CONFIG", r#"{"apiKey": "hunter22"}"#),
        ("CONNECTION", "Server=db;User Id=sa;Password=hunter22;"),
        ("DSN", "app:hunter22@tcp(db)/app"),
        ("hunter22", "API_KEY"),
        ("DB", "postgres://app:s3cr#tPw9@db/app"),
        ("DB", "postgres://app:s3;c/r?t@db/app"),
        ("DB", "scott/Hunter22x@host:1521/svc"),
        ("RUN", "curl -u admin:Hunter22x"),
        ("AWS_SECRET_ACCESS_KEY", "/XkH1zxFUbEctT2NLLzPkkGoaXmI63JozGw82KwD"),
        ("COSMOS_PRIMARY_KEY", "XkH1zxFUbEctT2NLLzPkkGoaXmI63JozGw82KwD=="),
        ("VAULT_SECRET_ID", "123e4567-e89b-12d3-a456-426614174000"),
        ("TELEGRAM_API_HASH", "8f3a9c0b7d1e4f5a6b2c"),
        ("PASSWORD_DB", "Hunter22x"),
        ("TOKEN", "${A:-${B:-hunter22}}"),
        ("DB_PASSWORD", "xK9$QRT2!mz"),
        ("DB_PASSWORD", "WINTER_2024"),
        ("DBPASS", "Maple7river"),
        ("API_SECRETS", "Maple7river"),
        ("NO_REPLY_PASSWORD", "Maple7river"),
        ("DB_PASSWORD_PROD", "mapleriver"),
        ("DB_PASSWORD", "/Maple7river"),
        ("DB_PASSWORD", "{Maple7river}"),
        ("DB_PASSWORD", "Irreplaceable7"),
        ("DB_PASSWORD", "Yourtown77"),
        ("DB_PASSWORD", "MAPLE_RIVER_77"),
        ("ANYTHING", "Maple7river!"),
        ("CONNECTION", "Server=db; Password = mapleriver"),
        ("RUN", "$env:DB_PASSWORD = 'mapleriver'; demo"),
        ("CONFIG", r#""{\"password\":\"mapleriver\"}""#),
        ("WALLET_SEED_PHRASE", "one two three four five six"),
    ] {
        assert!(in_variable(name, value), "{name}={value}");
    }
}

#[test]
fn references_placeholders_paths_and_settings_are_not() {
    let values = [
        "",
        "${TOKEN}",
        "${TOKEN:-}",
        "${A:-${B}}",
        "Bearer ${TOKEN}",
        "$TOKEN",
        "%TOKEN%",
        "${env:TOKEN}",
        "${input:api-key}",
        "{env:TOKEN}",
        "{file:~/key}",
        "${user_config.key}",
        "$(pass show key)",
        "op://vault/item/field",
        "<your token>",
        "YOUR_API_KEY",
        "your-token-here",
        "sk-xxxxxxxxxxxx",
        "xxx",
        "changeme",
        "...",
        "TODO",
        "my-api-key",
        "/run/secrets/key",
        "~/key.json",
        r"C:\keys\key",
        "8080",
        "true",
        "GITHUB_TOKEN",
        "Bearer ",
        "postgres://user:password@localhost/db",
    ];
    for value in values {
        assert!(!in_variable("API_TOKEN", value), "{value}");
    }
    for (name, value) in [
        ("LOG_LEVEL", "debug"),
        ("BYPASS", "localhost"),
        ("API_KEY", "process.env.API_KEY"),
        ("API_KEY", "yourtoken1"),
        ("API_KEY_HEADER", "X-API-Key"),
        ("TOKEN_LIFETIME", "30minutes"),
        ("GIT_REVISION", "26579fef93bf519bd5c9c3b6b2add272f0652615"),
        ("BASE_TOKEN", "0x26579fef93bf519bd5c9c3b6b2add272f0652615"),
        ("CACHE", "shop.a1b2c3d4e5f6g7.cache.test:6379"),
        ("START", "20250312T150405Z"),
        ("AUTH_SERVER", "localhost:8080"),
        ("AUTH_HEADER", "Authorization"),
        ("SSH_KEY", "id_ed25519"),
        ("TOKEN_ENDPOINT", "oauth2/v2.0/token"),
        ("JIRA_PROJECT_KEYS", "PROJ,DEVOPS"),
        ("API_KEY", "env:OPENAI_API_KEY"),
        ("API_KEY", "arn:aws:secretsmanager:eu-west-1:123456789012:secret:key"),
        ("API_KEY", "unused"),
        ("GITHUB_TOKEN", "github-token"),
        ("RUN", "docker run --user node:node"),
        ("URL", "http://localhost:3000/@owner/x"),
        ("DB", "postgres://${USER}:${PASSWORD}@db/app"),
        ("MAX_TOKENS", "1000000"),
        ("AUTH", "oauth"),
        ("AUTH_MODE", "service-account"),
        ("TOKEN_URL", "https://login.test/oauth2/token"),
        ("CLIENT_ID", "8f3a9c0b7d1e4f5a6b2c"),
        ("JIRA_PROJECT_KEY", "PLATFORM2024"),
        ("MODEL", "model-3-5-large-20241022"),
        ("API_KEY_ENV_VAR", "MY_KEY"),
        ("BASE", "https://d1a2b3c4d5e6f7.cdn.test/v1"),
    ] {
        assert!(!in_variable(name, value), "{name}={value}");
    }
}

#[test]
fn pinned_packages_and_switches_are_not() {
    let hash = "26579fef93bf519bd5c9c3b6b2add272f0652615";
    let arguments = [
        "-e",
        "API_TOKEN",
        "--no-auth",
        "npm:package@latest",
        "registry.test:5000/image@latest",
        "@scope/server-v2@1.2.3",
        "--token",
        "--verbose",
        &format!("git+https://git.test/a/b@{hash}"),
        &format!("image@sha256:{hash}"),
        &format!("github:owner/repo#{hash}"),
        "--project-ref",
        "qwrtzpsdfghjklxcvbnm",
        "/tmp/a8f3k2lq9xzp7m/data",
    ];
    assert_eq!(found(&serde_json::json!({"args": arguments}).to_string()), [""; 0]);
}

#[test]
fn findings_in_one_place_keep_the_order_of_the_file_whatever_their_secrets() {
    for number in 10..30 {
        let server = |it| format!(r#"{{"args": ["{it}_PASSWORD=Maple{number}river{it}"]}}"#);
        let file = format!(r#"{{"mcpServers": [{}]}}"#, ["B", "C", "A"].map(server).join(", "));
        let hits = search(file.as_bytes(), FileKind::Servers).hits;
        let variables = hits.iter().filter_map(|hit| Some(hit.variable.as_ref()?.as_str()));
        assert_eq!(Vec::from_iter(variables), ["B_PASSWORD", "C_PASSWORD", "A_PASSWORD"]);
    }
}
