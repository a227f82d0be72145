//! No secret reaches a result.

use claude_model::{KeyName, Origin, Program};
use proptest::prelude::*;
use serde_json::json;

use super::generate::{client_file, entry, shape, token};
use super::{every_view, list, seeded};
use crate::support::Home;

/// Made of a plain word and punctuation, so that only its place can keep it from being shown.
const PASSWORD: &str =
    r#"hunter([ -/:-@\[-`{-~\t\né]{1,2}(hunter|1|hunter\.exe|hunter\.com)){0,3}"#;

/// Certain to look generated, so that the verdict on two of them is the same.
const CLEAR_TOKEN: &str = "([g-s][2-9][G-S]){6,12}";

fn has_piece(text: &str, secret: &str) -> bool {
    let (text, secret) = (text.to_lowercase(), secret.to_lowercase());
    (0..=secret.len() - 8).any(|start| text.contains(&secret[start..start + 8]))
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn token_in_any_place_of_any_client_never_comes_out(
        file in client_file(), shape in shape(), token in token(),
    ) {
        let home = Home::new().file(file.path, file.holding(&json!({"db": entry(&shape, &token)})));
        prop_assert_eq!(list(&home).servers.len(), 1);
        prop_assert!(!has_piece(&every_view(&home, "db"), &token));
    }

    #[test]
    fn password_as_a_value_never_comes_out(file in client_file(), password in PASSWORD) {
        let servers = json!({
            "db": {"command": "npx", "args": ["--key", password, password], "env": {"KEY": password}},
            "web": {"url": format!("https://host.test/{password}"), "headers": {"X-Key": password}},
        });
        let home = Home::new().file(file.path, file.holding(&servers));
        prop_assert_eq!(list(&home).servers.len(), 2);
        prop_assert!(!every_view(&home, "db").contains("hunter"));
    }

    #[test]
    fn parser_never_quotes_a_broken_file(
        file in client_file(), token in token(), cut in any::<prop::sample::Index>(),
    ) {
        let text = file.holding(&json!({"db": {"command": "npx", "env": {"KEY": token}}}));
        let rest = &text[text.find(&token).unwrap() + token.len()..text.rfind('}').unwrap()];
        let broken = &text[..text.rfind('}').unwrap() - cut.index(rest.len() + 1)];
        let home = Home::new().file(file.path, broken);
        prop_assert_eq!(list(&home).skipped.len(), 1);
        prop_assert!(!has_piece(&every_view(&home, "db"), &token));
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn recognisable_secret_in_a_name_a_description_or_a_path_is_withheld(
        random in CLEAR_TOKEN, is_url in any::<bool>(), lead in 0..420_usize,
    ) {
        let token = format!("{}_{random}", "ghp");
        let secret = if is_url { format!("postgres://app:{random}@db") } else { token.clone() };
        let text = format!("Start {} {secret} end", "a".repeat(lead));
        let home = Home::new()
            .file(".claude.json", json!({"mcpServers": {format!("db {secret}"): {"command": "npx"}}}))
            .file(".claude/skills/db/SKILL.md", format!("---\ndescription: {text}\n---\n"))
            .file(&format!(".claude/commands/db-{token}.md"), &text);
        let listing = list(&home);
        prop_assert!(listing.servers[0].name.contains("[withheld]"));
        prop_assert_eq!(listing.skills.iter().filter(|it| it.description.starts_with("Start")).count(), 2);
        prop_assert!(!has_piece(&every_view(&home, "db"), &random));
    }

    #[test]
    fn password_in_place_of_a_variables_name_never_comes_out(password in "[Hh]unter[0-9]{0,4}") {
        let servers = format!(
            "[mcp_servers.db]\ncommand = 'npx'\nenv_vars = ['{password}', 'DB_HOST']\n\
             [mcp_servers.web]\nurl = 'https://host.test'\nbearer_token_env_var = '{password}'\n"
        );
        let home = Home::new().file(".codex/config.toml", servers);
        prop_assert_eq!(&list(&home).servers[0].env_keys, &["DB_HOST"]);
        prop_assert!(!every_view(&home, "web").contains("unter"));
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn other_secrets_change_no_output(
        file in client_file(), shape in shape(), first in CLEAR_TOKEN, second in CLEAR_TOKEN,
    ) {
        let holding = |secret| file.holding(&json!({"db": entry(&shape, secret)}));
        let home = Home::new().file(file.path, holding(&first));
        prop_assert_eq!(list(&home).servers.len(), 1);
        let before = every_view(&home, "db");
        prop_assert_eq!(before, every_view(&home.file(file.path, holding(&second)), "db"));
    }
}

proptest! {
    #![proptest_config(seeded(2048))]

    #[test]
    fn command_line_is_reduced_to_its_program(
        program in "|/usr/bin/|/opt/|\\./|C:\\\\tools\\\\", lead in " --key[ =]| -p| KEY=| https://host/",
        password in PASSWORD,
    ) {
        let reduced = |line: String| Program::new(&line).map(|it| it.to_string());
        prop_assert_eq!(reduced(format!("{program}tool")), Some("tool".into()));
        let line = format!("{program}tool{lead}{password}");
        prop_assert!(reduced(line).is_none_or(|it| it == "tool"));
        prop_assert_eq!(reduced(format!("KEY={password} {program}tool")), None);
    }

    #[test]
    fn url_is_reduced_to_its_origin(
        user in prop::option::of(("app|jo\\.doe", PASSWORD)), mark in "[/?#]", tail in PASSWORD,
    ) {
        let user = user.map(|(name, password)| format!("{name}:{password}@")).unwrap_or_default();
        let origin = Origin::new(&format!("https://{user}mcp.example.com{mark}{tail}"));
        prop_assert!(origin.is_some() || !user.is_empty());
        prop_assert!(origin.is_none_or(|it| it.as_str() == "https://mcp.example.com"));
    }

    #[test]
    fn key_with_its_value_or_a_token_is_no_name(
        key in "[A-Z]{3}_KEY", mark in "=|: | ", password in PASSWORD, token in token(),
    ) {
        prop_assert!(KeyName::variable(&key).is_some());
        for word in [format!("{key}{mark}{password}"), token] {
            prop_assert_eq!((KeyName::variable(&word), KeyName::header(&word)), (None, None));
        }
    }
}
