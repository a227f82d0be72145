//! Odd, broken and huge files: each is reported, and the other files are still listed.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, names, row, servers, skill};

const STATE: &str = ".claude.json";
const SKILL: &str = ".claude/skills/x/SKILL.md";

/// The code of the one skipped file, once it is shown that a neighbour was still listed.
#[track_caller]
fn only_skipped(home: Home) -> Value {
    let home = home.file(".config/Claude/claude_desktop_config.json", servers(&["neighbour"]));
    let listing = home.json(&["list"]);
    row(&listing["servers"], "neighbour");
    assert_eq!(listing["skipped"].as_array().unwrap().len(), 1, "{}", listing["skipped"]);
    assert!(!listing.to_string().contains(CANARY));
    let skipped = listing["skipped"][0].clone();
    home.heads(&["list"]).assert().success();
    home.heads(&["doctor"]).assert().code(i32::from(skipped["code"] != "link_leaves"));
    skipped
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let json = format!("{:#}\n", servers(&["größe"]));
    let toml = "[mcp_servers.\"größe\"]\ncommand = \"demo\"\n".to_owned();
    for (path, clean) in [(STATE, json), (".codex/config.toml", toml), (SKILL, skill("größe"))] {
        let list = |content: &str| Home::new().file(path, content).json(&["list"]);
        let expected = list(&clean);
        assert!(expected.to_string().contains("größe"));
        for saved in [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', " \n"),
            clean.trim_end().into(),
            clean.clone() + "\n\n",
        ] {
            assert_eq!(list(&saved), expected, "{saved:?}");
        }
    }
}

#[test]
fn what_javascript_reads_is_ordinary() {
    let state = b"{\"note\": \"caf\xe9 \\ud83d\", \"n\": 1e999, \"mcpServers\": {\"old\": {}},
        \"mcpServers\": {\"s\\ud83d\": {\"command\": \"a\"}, \"t\": {\"command\": \"a\"}, \"t\": {\"command\": \"last\"}}}";
    let listing = Home::new().bytes(STATE, state).json(&["list"]);
    assert_eq!(names(&listing["servers"]), ["s\u{fffd}", "t"]);
    assert_eq!(
        (&row(&listing["servers"], "t")["command"], &listing["skipped"]),
        (&json!("last"), &json!([]))
    );
}

#[test]
fn file_that_the_client_refuses_says_why() {
    let clean = servers(&["s"]).to_string();
    for (content, cause) in [
        (utf16(&clean), "UTF-16"),
        (format!("// note\n{clean}").into_bytes(), "comment"),
        (b"[]".to_vec(), "not a JSON object"),
        (json!({"mcpServers": CANARY}).to_string().into_bytes(), "`mcpServers`"),
    ] {
        let skipped = only_skipped(Home::new().bytes(STATE, content));
        assert_eq!(skipped["code"], "invalid");
        assert!(skipped["reason"].as_str().unwrap().contains(cause), "{skipped}");
    }
    let settings =
        only_skipped(Home::new().file(".claude/settings.json", json!({"model": [CANARY]})));
    assert!(settings["reason"].as_str().unwrap().contains("`model` on line 1 must be a string"));
}

#[test]
fn broken_toml_keeps_only_its_position() {
    let skipped = only_skipped(
        Home::new().file(".codex/config.toml", format!("a = 1\n[mcp_servers.s]\nurl = {CANARY}\n")),
    );
    assert_eq!((&skipped["line"], &skipped["column"]), (&json!(3), &json!(7)));
}

#[test]
fn bad_entry_is_invalid_beside_a_good_one() {
    let entries = json!({"good": {"command": "a"}, "text": CANARY, "args": {"command": "a", "args": CANARY}, "untyped": {"url": "https://a.test"}});
    let listing = Home::new().file(STATE, json!({"mcpServers": entries})).json(&["list"]);
    assert_eq!(row(&listing["servers"], "good")["state"], "active");
    for (name, cause) in [
        ("text", "must be a map"),
        ("args", "`args` must be a list"),
        ("untyped", "\"type\": \"http\""),
    ] {
        let server = row(&listing["servers"], name);
        assert_eq!(server["state"], "invalid");
        assert!(server["reason"]["message"].as_str().unwrap().contains(cause), "{server}");
    }
    assert!(!listing.to_string().contains(CANARY));
}

#[test]
fn oversized_files_and_folders_in_place_of_files_are_skipped() {
    for (path, limit) in [(STATE, 256 << 20), (".claude/settings.json", 16 << 20), (SKILL, 1 << 20)]
    {
        let home = Home::new().file(path, "");
        std::fs::File::options()
            .write(true)
            .open(home.path.join(path))
            .unwrap()
            .set_len(limit + 1)
            .unwrap();
        assert_eq!(only_skipped(home)["code"], "too_large");
        assert_eq!(only_skipped(Home::new().folder(path))["code"], "not_regular");
    }
}

#[test]
fn too_many_projects_cost_the_projects_alone() {
    let mut state = servers(&["mine"]);
    state["projects"] = (0..=50_000).map(|index| (format!("/gone/{index}"), json!({}))).collect();
    let listing = Home::new().file(STATE, state).json(&["list"]);
    assert_eq!(
        (names(&listing["servers"]), &listing["skipped"][0]["code"]),
        (vec!["mine"], &json!("too_many"))
    );
}

#[test]
fn bundled_files_are_counted_up_to_the_limit() {
    let add = |home: Home, index| home.file(&format!(".claude/skills/x/assets/{index}"), "");
    let listing = (0..2_001).fold(Home::new().file(SKILL, skill("x")), add).json(&["list"]);
    let found = row(&listing["skills"], "x");
    assert_eq!(
        (&found["files"], &found["warnings"][0]["code"]),
        (&json!({"assets": 2000}), &json!("many_files"))
    );
}

#[test]
fn hostile_frontmatter_costs_its_fields_and_says_so() {
    let bomb: String = (1..12)
        .map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9)))
        .collect();
    for (frontmatter, name, code) in [
        (format!("name: named\na0: &a0 x\n{bomb}description: *a11"), "named", "alias_not_expanded"),
        (format!("name: named\nm: {}", "[".repeat(100_000)), "x", "frontmatter_too_large"),
        ("name: named\ndescription: \"a\" b".into(), "x", "broken_frontmatter"),
    ] {
        let listing =
            Home::new().file(SKILL, format!("---\n{frontmatter}\n---\nBody.\n")).json(&["list"]);
        assert_eq!(row(&listing["skills"], name)["warnings"][0]["code"], code);
    }
}

#[cfg(unix)]
mod links {
    use super::*;

    #[test]
    fn pipe_and_dangling_links_are_faults() {
        let home = Home::new();
        assert!(
            std::process::Command::new("mkfifo")
                .arg(home.path.join(STATE))
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(only_skipped(home)["code"], "not_regular");
        for path in [STATE, ".claude", ".claude/skills", ".claude/skills/x", SKILL] {
            let skipped = only_skipped(Home::new().link(path, "nothing"));
            assert_eq!(
                (&skipped["code"], &skipped["path"]),
                (&json!("broken_link"), &json!(format!("~/{path}")))
            );
        }
    }

    #[test]
    fn skill_from_dotfiles_is_read_only_once_allowed() {
        let home = || {
            Home::new().file("dot/x/SKILL.md", skill("x")).link(".claude/skills/x", "../../dot/x")
        };
        let skipped = only_skipped(home());
        assert_eq!(skipped["code"], "link_leaves");
        assert!(skipped["fix"].as_str().unwrap().contains("--allow-links-into"));
        assert_eq!(names(&home().json(&["list", "--allow-links-into", "dot"])["skills"]), ["x"]);
        let configured =
            home().file(".config/heads/config.toml", "version = 1\nallow_links_into = ['~/dot']\n");
        assert_eq!(names(&configured.json(&["list"])["skills"]), ["x"]);
    }

    #[test]
    fn skill_may_be_linked_from_another_skills_folder() {
        let home = Home::new()
            .file(".agents/skills/x/SKILL.md", skill("x"))
            .link(".claude/skills/x", "../../.agents/skills/x")
            .file("app/.agents/skills/y/SKILL.md", skill("y"))
            .link("app/.claude/skills/y", "../../.agents/skills/y");
        assert_eq!(names(&home.json(&["list", "--in", "app"])["skills"]), ["x", "y"]);
    }

    #[test]
    fn allowed_link_still_cannot_make_a_skill_of_another_file() {
        let home = Home::new().file("notes.txt", CANARY).link(SKILL, "{{HOME}}/notes.txt");
        let listing = home.json(&["list", "--allow-links-into", "."]);
        assert_eq!(
            (&listing["skills"], &listing["skipped"][0]["code"]),
            (&json!([]), &json!("link_leaves"))
        );
    }

    #[test]
    fn project_file_may_not_lead_to_the_persons_files() {
        let home = Home::new()
            .file("private.json", servers(&["private"]))
            .link("app/.mcp.json", "../private.json");
        let listing = home.json(&["list", "--in", "app"]);
        assert_eq!(
            (&listing["servers"], &listing["skipped"][0]["path"]),
            (&json!([]), &json!("~/app/.mcp.json"))
        );
    }

    #[test]
    fn project_that_cannot_be_searched_is_a_fault() {
        use std::fs;
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        use std::os::unix::process::CommandExt;

        let home = Home::new().file(STATE, json!({"projects": {"{{HOME}}/app": {}}})).folder("app");
        let set_mode = |path: &str, mode| {
            fs::set_permissions(home.path.join(path), PermissionsExt::from_mode(mode)).unwrap()
        };
        // Root may search any folder, so then heads runs as nobody, from a place that nobody can reach.
        let (built, program) = (env!("CARGO_BIN_EXE_heads"), home.path.join("../heads"));
        fs::hard_link(built, &program).or_else(|_| fs::copy(built, &program).map(drop)).unwrap();
        let mut command = home.command(&program);
        if home.path.metadata().unwrap().uid() == 0 {
            command.uid(65534);
        }
        [("..", 0o755), (".", 0o755), (STATE, 0o644), ("app", 0o600)]
            .into_iter()
            .for_each(|(path, mode)| set_mode(path, mode));
        let doctor: Value =
            serde_json::from_slice(&command.args(["doctor", "--json"]).output().unwrap().stdout)
                .unwrap();
        let skipped = doctor["skipped"].as_array().unwrap().iter().find(|it| it["path"] == "~/app");
        assert_eq!(
            (&doctor["ok"], &skipped.unwrap()["code"]),
            (&json!(false), &json!("unreadable"))
        );
    }

    #[test]
    fn unread_settings_leave_the_state_unknown() {
        let home = Home::new()
            .file("../outside.json", json!({"enableAllProjectMcpServers": true}))
            .link(".claude/settings.json", "../../outside.json")
            .file("app/.mcp.json", servers(&["s"]));
        assert_eq!(home.json(&["list", "--in", "app"])["servers"][0]["state"], "unknown");
    }
}
