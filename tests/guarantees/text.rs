//! Third-party text is cleaned and cut.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::generate::client_file;
use super::{list, seeded};
use crate::support::Home;

/// From Unicode's own tables, and not from the list that heads keeps. A path cannot hold a NUL.
const HIDDEN: &str = r"[\p{Cc}--\x00]|[\p{Zl}\p{Zp}\p{Bidi_Control}]|[\p{Default_Ignorable_Code_Point}&&\p{Assigned}]|\x1b";
const VISIBLE: &str = r#"[a-z<>&"' é日😀]{0,12}|\[31m|\]8;;"#;

/// Text that starts with a plain word, and the hidden characters in it.
fn text(pieces: usize) -> impl Strategy<Value = (String, Vec<char>)> {
    prop::collection::vec((HIDDEN, VISIBLE), 1..pieces).prop_map(|pieces| {
        let text: String =
            pieces.iter().map(|(hidden, visible)| format!("{hidden}{visible}")).collect();
        (format!("plain{text}"), pieces.iter().flat_map(|(hidden, _)| hidden.chars()).collect())
    })
}

fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(fields) => fields.values().map(strings).collect(),
        _ => String::new(),
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn hidden_characters_reach_no_field_and_long_text_is_cut(
        file in client_file(), (short, in_short) in text(4), (long, in_long) in text(160),
    ) {
        let escaped: String = long.chars().map(|it| format!(r"\U{:08x}", u32::from(it))).collect();
        // Only Linux takes any character in a file's name.
        let folder = if cfg!(target_os = "linux") { &short } else { "plain" };
        let entry = json!({"command": short, "env": {&short: short}, "type": short});
        let description = &escaped[..escaped.len().min(10_000)];
        let home = Home::new()
            .file(file.path, file.holding(&json!({&long: entry})))
            .file(&format!(".claude/skills/{folder}/SKILL.md"), format!("---\ndescription: \"{description}\"\n---\n"))
            .file(&format!(".claude/commands/{folder}.md"), &long)
            .folder(&format!(".claude/skills/{folder}-broken/SKILL.md"));

        let listing = list(&home);
        let (name, description) = (&listing.servers[0].name, &listing.skills[0].description);
        prop_assert!(name.starts_with("plain") && description.starts_with("plain"));
        prop_assert!(name.chars().count() <= 120);
        prop_assert!(listing.skills.iter().all(|it| it.description.chars().count() <= 400));
        let shown = strings(&json!(listing));
        prop_assert_eq!(in_short.iter().chain(&in_long).find(|it| shown.contains(**it)), None);
    }
}

#[cfg(unix)]
proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn name_in_a_suggested_command_is_one_word_to_the_shell(name in r#"[a-c '"$`\\;&|*~#(){}<>!=-]{1,12}"#) {
        use claude_model::{Label, Quoted, say};
        let (name, home) = (Label::new(&name), Home::new().file("a", ""));
        let line = say!("printf '[%s]' {}", Quoted(&name));
        let mut shell = std::process::Command::new("/bin/sh");
        shell.env_clear().env("PATH", &home.path).env("HOME", &home.path).current_dir(&home.path);
        let printed = shell.args(["-c", line.as_str()]).output().unwrap().stdout;
        prop_assert_eq!(String::from_utf8(printed).unwrap(), format!("[{name}]"));
    }
}
