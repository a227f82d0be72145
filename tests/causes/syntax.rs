//! A syntax error gets its line and its cause, and none of the file's text.

use super::*;
use crate::support::CANARY;

#[track_caller]
fn check(files: &[&str], cases: &[(&str, u64, &str)]) {
    let mut wrong = Vec::new();
    for (text, line, cause) in cases {
        for file in files {
            let result = Home::new().file(file, text.replace("SECRET", CANARY)).json(&["doctor"]);
            let skipped = &result["skipped"][0];
            let reason = skipped["reason"].as_str().unwrap_or_default();
            if skipped["line"] != *line || !reason.contains(cause) || reason.contains(CANARY) {
                wrong.push(format!("{text:?} in {file}: {skipped}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn json_error_names_its_cause() {
    let cases = [
        ("{\"a\": \"SECRET\"\n \"b\": 1}", 2, "comma is missing"),
        ("{\"mcpServers\": {\"é\": [\"SECRET\"\n\"b\"]}}", 2, "comma is missing"),
        ("{\"mcpServers\": {\n\"a\": \"SECRET\"}", 2, "every brace"),
        ("{\"a\": [\"SECRET\"\n}", 2, "closing bracket"),
        ("{\"a\": \"SECRET\"}\n}", 2, "too many"),
        ("{\"mcpServers\": {\n\"a\": \"C:\\Users\\SECRET\"}}", 2, "backslash"),
        ("{\"a\":\n\"C:\\users\\SECRET\"}", 2, "backslash"),
        ("{\n“a”: \"SECRET\"}", 2, "curly"),
        ("{\"a\":\n“SECRET”}", 2, "curly"),
        ("{\"a\":\n\"SECRET”, \"b\": 1}", 2, "curly"),
        ("{\n'a': 'SECRET'}", 2, "single quotes"),
        ("{\n\u{a0}\"a\": \"SECRET\"}", 2, "invisible"),
        ("{\"a\":\n\u{200b}\"SECRET\"}", 2, "invisible"),
        ("{\"a\": \"SECRET\"，\"b\": 1}", 1, "full-width"),
        ("```json\n{\"a\": \"SECRET\"}\n```\n", 1, "fence"),
        ("{\"a\": \"SECRET\"}\n```\n", 2, "fence"),
        ("{}\n{\"a\": \"SECRET\"}", 2, "second object"),
        ("{},\n{\"a\": \"SECRET\"}", 1, "second object"),
        ("{\"a\": 1,\n{\"b\": \"SECRET\"}}", 2, "outer braces of what was pasted"),
        ("\"mcpServers\": {\"a\": \"SECRET\"}", 1, "outer braces are missing"),
        ("{\nSECRET: 1}", 2, "not in double quotes"),
        ("[mcp_servers.SECRET]\n", 1, "TOML"),
        ("Add this:\n```json\n{\"a\": \"SECRET\"}\n```", 1, "fence"),
        ("now paste {\"a\": \"SECRET\"}", 1, "starts with text"),
        ("{\\rtf1 SECRET}", 1, "rich text"),
        ("{\n<<<<<<< SECRET\n}", 2, "merge conflict"),
        ("{\"SECRET\":\nFalse}", 2, "lower case"),
        ("{\"SECRET\": 1;}", 1, "semicolon"),
    ];
    check(&[CLAUDE, DESKTOP, CURSOR], &cases);
}

#[test]
fn toml_error_names_its_cause() {
    let cases = [
        ("[a]\nb = “SECRET”\n", 2, "curly"),
        ("[a]\nb = [“SECRET”, “c d”]\n", 2, "curly"),
        ("[a]\nb =\u{a0}\"SECRET\"\n", 2, "invisible"),
        ("[a]\nb = \"C:\\Users\\SECRET\"\n", 2, "backslash"),
        ("[a]\nb = \"C:\\SECRET\"\n", 2, "backslash"),
        ("[a.SECRET]\n[a.SECRET]\n", 2, "duplicate table"),
        ("SECRET = 1\nSECRET = 2\n", 2, "duplicate key"),
        ("[a]\nb = [\"SECRET\" \"c\"]\n", 2, "comma is missing"),
        ("[a]\nb = SECRET\n", 2, "not in quotes"),
        ("[SECRET]\nb = npx\n", 2, "not in quotes"),
        ("[SECRET]\nb = tsx\n", 2, "not in quotes"),
        ("[SECRET]\nb = True\n", 2, "lower case"),
        ("[a]\nb = \"SECRET\",\n", 2, "comma too many"),
        ("[a]\n// SECRET\n", 2, "starts with `#`"),
        ("[a.my SECRET]\n", 1, "table's name"),
        ("[a.@my/SECRET]\n", 1, "table's name"),
        ("[a]\nb = \"SECRET\n", 2, "not closed"),
        ("[a]\nb = [\"SECRET\"\n[c]\n", 3, "list above"),
        ("[a]\nb = [\"]\", \"SECRET\",\nc = 1\n", 3, "list above"),
        ("[a]\nb = [\n  \"SECRET\"\n  \"c=d\"\n]\n", 4, "comma is missing"),
        ("[a]\nb = [\"-y\", \"SECRET]\n", 2, "not closed"),
        ("[a]\nb = [\"C:\\SECRET\\\"]\n", 2, "backslash"),
        ("[a]\nb = [\"SECRET\"]]\n", 2, "bracket too many"),
        ("[a]\nb = [\"SECRET\"", 2, "closing bracket"),
        ("[a]\nb = { \"c\": \"SECRET\" }\n", 2, "without a colon"),
        ("```toml\nb = \"SECRET\"\n```\n", 1, "fence"),
        ("{\n  \"mcpServers\": \"SECRET\"\n}\n", 1, "JSON"),
        ("a = 1\n\"mcpServers\": {\"SECRET\": {}}\n", 2, "JSON"),
    ];
    check(&[CODEX], &cases);
}

#[test]
fn frontmatter_error_names_its_line() {
    for value in ["Use when: asked", "\"a\" then"] {
        let text = format!("---\nname: x\ndescription: {value}\n---\n");
        let home = Home::new().file(".claude/skills/x/SKILL.md", text);
        assert_says(&printed(&home, &["why", "x"]), &["not valid YAML at line 3"]);
    }
}
