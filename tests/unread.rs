//! What heads could not read or search is named, within its budget, and is never taken for empty.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::cases;
use crate::support::{CANARY, Home, names, repository, row, servers, skill, with_plugin};

fn with_token() -> Value {
    json!({"mcpServers": {"db": {"command": "demo", "env": {"API_TOKEN": CANARY}}}})
}

fn skipped(document: &Value) -> Vec<String> {
    let line =
        |it: &Value| format!("{} {}", it["path"].as_str().unwrap(), it["code"].as_str().unwrap());
    document["skipped"].as_array().unwrap().iter().map(line).collect()
}

/// The JSON of heads, started by a shell after `ulimit` with those arguments.
fn limited(home: &Home, limit: &str, arguments: &[&str]) -> Value {
    let heads = home.command(env!("CARGO_BIN_EXE_heads").as_ref());
    let mut shell = Command::new("/bin/sh");
    shell.env_clear().env("HOME", &home.path).current_dir(&home.path);
    shell.args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh"]);
    let output = shell
        .arg(heads.get_program())
        .args(heads.get_args())
        .arg("--json")
        .args(arguments)
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no JSON: {output:?}"))
}

/// The JSON of heads, for a user who has only those permissions on the file or folder at `path`.
fn with_mode(home: &Home, path: impl AsRef<Path>, mode: u32, arguments: &[&str]) -> Value {
    let (scratch, path) = (home.path.parent().unwrap(), home.path.join(path));
    let program = scratch.join("heads");
    if !program.exists() {
        let mut copy = Command::new("cp");
        assert!(copy.arg(env!("CARGO_BIN_EXE_heads")).arg(&program).status().unwrap().success());
    }
    let before = path.metadata().unwrap().permissions();
    fs::set_permissions(scratch, Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
    let mut command = home.command(&program);
    // Root may read anything.
    if scratch.metadata().unwrap().uid() == 0 {
        command.uid(65534);
    }
    let output = command.arg("--json").args(arguments).output().unwrap();
    fs::set_permissions(&path, before).unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no JSON: {output:?}"))
}

/// The state of each row, by its kind and id. Skills in two folders of a project can share an id.
fn states(listing: &Value) -> BTreeMap<String, &Value> {
    let mut states = BTreeMap::new();
    for kind in ["servers", "skills", "plugins", "hooks", "agents"] {
        for row in listing[kind].as_array().unwrap() {
            let place = if kind == "skills" { &row["path"] } else { &row["origin"] };
            states.insert(format!("{kind} {} {place}", row["id"]), &row["state"]);
        }
    }
    states
}

/// Every file and folder below `folder`, without links.
fn all_below(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().map(Result::unwrap) {
        if !entry.path().is_symlink() {
            paths.push(entry.path());
            paths.extend(all_below(&entry.path()));
        }
    }
    paths
}

/// In each of these recorded cases, one file decides the state of a row from another.
const CASES: [&str; 18] = [
    "claude-code/agent-servers",
    "claude-code/approve-settings-worktree",
    "claude-code/plugin-dirs-in-project",
    "claude-code/plugin-seed-dir",
    "claude-code/plugin-user-config-forms",
    "claude-code/source-local-worktree",
    "codex/etc-config",
    "codex/etc-managed",
    "codex/merge-by-key",
    "codex/plugin-order",
    "codex/project-worktree",
    "codex/requirements-features-on",
    "codex/skill-other-product",
    "copilot/clash-all",
    "copilot/plugin",
    "opencode/content-variable",
    "opencode/project-switches",
    "opencode/skills-clash",
];

#[test]
fn row_keeps_its_state_or_is_unknown_whichever_file_or_folder_is_unread() {
    let mut failures = Vec::new();
    for name in CASES {
        let case = cases::read(&repository(&format!("tests/cases/{name}.json")));
        let (home, folder) = cases::build(&case);
        let client = name.split_once('/').unwrap().0;
        let list = ["list", "--client", client, "--in", folder];
        let whole = home.json(&list);
        let (whole, mut unknown) = (states(&whole), 0);
        for path in [all_below(&home.path), all_below(&home.system)].concat() {
            // heads does not start in a folder that it cannot open.
            if home.path.join(folder).starts_with(&path) {
                continue;
            }
            // A folder may also be listed but not entered, or the other way round.
            for &mode in if path.is_dir() { &[0o000, 0o444, 0o111][..] } else { &[0o000] } {
                for (row, state) in states(&with_mode(&home, &path, mode, &list)) {
                    let Some(&before) = whole.get(&row).filter(|it| **it != state) else {
                        continue;
                    };
                    if state == "unknown" {
                        unknown += 1;
                    } else {
                        failures.push(format!(
                            "{name}: {row}: {before} is {state} with {path:?} at {mode:o}"
                        ));
                    }
                }
            }
        }
        assert!(unknown > 0, "no row of {name} depends on an unread file");
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn entry_that_an_unread_extension_may_complete_is_unknown() {
    const MANIFEST: &str = ".gemini/extensions/e/gemini-extension.json";
    let manifest = json!({"name": "e", "version": "1", "mcpServers": {"db": {"command": "demo"}}});
    let home = Home::new()
        .file(MANIFEST, manifest)
        .file(".gemini/settings.json", json!({"mcpServers": {"db": {"env": {"MODE": "quiet"}}}}));
    assert!(home.json(&["list"])["servers"].to_string().contains("\"active\""));
    let listing = with_mode(&home, MANIFEST, 0o000, &["list"]);
    assert_eq!(row(&listing["servers"], "db")["state"], "unknown");
}

#[test]
fn unread_subagent_leaves_servers_alone_if_the_setting_names_another() {
    let record =
        json!({"hasTrustDialogAccepted": true, "mcpServers": servers(&["db"])["mcpServers"]});
    let home = Home::new()
        .folder("app")
        .file(".claude.json", json!({"projects": {"{{HOME}}/app": record}}))
        .file(".claude/settings.json", json!({"agent": "main"}))
        .file(".claude/agents/main.md", skill("main"))
        .file(".claude/agents/other.md", skill("other"));
    for list in [&["list"][..], &["list", "--in", "app"]] {
        let state =
            |unread| row(&with_mode(&home, unread, 0o000, list)["servers"], "db")["state"].clone();
        assert_eq!(state(".claude/agents/other.md"), "active");
        assert_eq!(state(".claude/agents/main.md"), "unknown");
    }
}

#[test]
fn server_is_unknown_if_an_earlier_extension_may_have_its_name() {
    const FIRST: &str = ".gemini/extensions/a/gemini-extension.json";
    let manifest =
        |name| json!({"name": name, "version": "1", "mcpServers": {"db": {"command": "demo"}}});
    let home = Home::new()
        .file(FIRST, manifest("a"))
        .file(".gemini/extensions/b/gemini-extension.json", manifest("b"));
    assert_eq!(names(&home.json(&["list"])["servers"]), ["db", "db"]);
    assert_eq!(
        row(&with_mode(&home, FIRST, 0o000, &["list"])["servers"], "db")["state"],
        "unknown"
    );
}

#[test]
fn folders_that_cannot_be_searched_are_skipped() {
    let home = Home::new().file("app/locked/.mcp.json", with_token());
    assert_eq!(home.json(&["secrets", "--in", "app"])["findings"][0]["server"], "db");
    let found = with_mode(&home, "app/locked", 0o000, &["secrets", "--in", "app"]);
    assert_eq!(skipped(&found), ["~/app/locked unreadable"]);

    let deep = format!("app/{}", "d/".repeat(33));
    let home = Home::new().file(&format!("{deep}.mcp.json"), with_token());
    let found = home.json(&["secrets", "--in", "app"]);
    assert_eq!(skipped(&found), [format!("~/{} too_many", deep.trim_end_matches('/'))]);
    assert!(!home.run(&["secrets", "--in", "app"]).stdout.contains('✓'));
}

#[test]
fn home_that_cannot_be_listed_is_skipped() {
    let home = Home::new().file(".claude.json", servers(&["db"]));
    let listing = with_mode(&home, "", 0o111, &["list"]);
    assert_eq!(names(&listing["servers"]), ["db"]);
    assert_eq!(skipped(&listing), ["~ unreadable"]);
}

#[test]
fn deep_json_and_an_oversized_git_index_are_skipped() {
    let nested = format!("{}{}", "[".repeat(40), "]".repeat(40));
    let text = format!(r#"{{"mcpServers": {{"db": {{"command": "demo", "x": {nested}}}}}}}"#);
    let listing = Home::new().file(".claude.json", text).json(&["list"]);
    assert_eq!(skipped(&listing), ["~/.claude.json too_many"]);
    assert_eq!(row(&listing["servers"], "db")["state"], "unknown");

    let home = Home::new().file("app/.mcp.json", with_token()).folder("app/.git");
    fs::File::create(home.path.join("app/.git/index")).unwrap().set_len(65 << 20).unwrap();
    let found = home.json(&["secrets", "--in", "app"]);
    assert_eq!(skipped(&found), ["~/app/.git/index too_large"]);
    assert_eq!(found["findings"][0]["git_tracked"], Value::Null);
}

#[test]
fn why_cannot_tell_what_depends_on_an_unread_file() {
    let linked_skill = Home::new()
        .file("dotfiles/x/SKILL.md", skill("x"))
        .link(".claude/skills/x", "{{HOME}}/dotfiles/x");
    let linked_settings = Home::new()
        .file(".claude.json", servers(&["x"]))
        .file("../store/settings.json", "{}")
        .link(".claude/settings.json", "{{HOME}}/../store/settings.json");
    let linked_config = Home::new()
        .file("../store/config.toml", "[mcp_servers.x]\ncommand = \"demo\"\n")
        .link(".codex/config.toml", "{{HOME}}/../store/config.toml");
    for home in [linked_skill, linked_settings, linked_config] {
        let (text, answer) = (home.run(&["why", "x"]).stdout, home.json(&["why", "x"]));
        assert!(text.starts_with("heads cannot tell") && !text.contains("does not load"), "{text}");
        assert_eq!((&answer["active"], &answer["certain"]), (&json!(false), &json!(false)));
    }
    // Nobody reads a link to nothing.
    let home = Home::new().link(".claude/skills/x", "{{HOME}}/gone");
    assert_eq!(home.json(&["why", "x"])["certain"], true);
}

#[test]
fn few_file_handles_are_enough_or_are_named_as_the_cause() {
    let (mut home, mut projects) = (Home::new(), serde_json::Map::new());
    for number in 0..300 {
        let folder = format!("group-{number}/app");
        projects.insert(format!("{{{{HOME}}}}/{folder}"), json!({}));
        home = home
            .file(&format!("{folder}/.claude/skills/own/SKILL.md"), skill("own"))
            .file(&format!(".claude/skills/s{number}/SKILL.md"), skill("s"));
    }
    let home = home.file(".claude.json", json!({"projects": projects}));
    let listing = limited(&home, "-n 256", &["list"]);
    assert_eq!((listing["skills"].as_array().unwrap().len(), skipped(&listing)), (600, vec![]));
    let listing = limited(&home, "-n 8", &["list"]);
    assert!(
        listing["skipped"].to_string().contains("too many files are open"),
        "{}",
        listing["skipped"]
    );
}

/// Linux counts each private mapping against this limit, threads' stacks included.
#[cfg(target_os = "linux")]
#[test]
fn file_of_tiny_values_is_skipped_within_300_mib() {
    let objects = format!("[{}{{}}]", r#"{"a":1},"#.repeat(40_000));
    let json = format!(r#"{{"mcpServers": {{}}, "x": [{}]}}"#, vec![objects; 50].join(","));
    let tables: String = (0..1_000_000).map(|number| format!("[t{number}]\n")).collect();
    let home = Home::new()
        .file(".claude.json", servers(&["db"]))
        .bytes(".cursor/mcp.json", json)
        .bytes(".codex/config.toml", tables);
    let listing = limited(&home, &format!("-d {}", 300 * 1024), &["list"]);
    assert_eq!(names(&listing["servers"]), ["db"]);
    assert_eq!(
        skipped(&listing),
        ["~/.codex/config.toml too_large", "~/.cursor/mcp.json too_many"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn file_of_countless_hooks_or_servers_is_skipped_within_300_mib() {
    let group = json!({"hooks": vec![json!({}); 49_000]});
    let record = |number| {
        let entries: serde_json::Map<_, _> =
            (0..9000).map(|it| (format!("s{it}"), json!(0))).collect();
        (format!("/p{number}"), json!({"mcpServers": entries}))
    };
    let home = Home::new()
        .file(".claude/settings.json", json!({"hooks": {"Stop": vec![group; 9]}}))
        .file(".claude.json", json!({"projects": (0..40).map(record).collect::<Value>()}));
    let listing = limited(&home, &format!("-d {}", 300 * 1024), &["list"]);
    assert_eq!(skipped(&listing), ["~/.claude.json too_many", "~/.claude/settings.json too_many"]);
}

#[test]
fn file_of_countless_secrets_has_its_first_findings_listed() {
    let env: Value = (0..20_001).map(|number| (format!("T{number}_TOKEN"), CANARY)).collect();
    let file = json!({"mcpServers": {"db": {"command": "demo", "env": env}}});
    let found = Home::new().file(".cursor/mcp.json", format!("{file:#}")).json(&["secrets"]);
    assert_eq!(found["findings"].as_array().unwrap().len(), 20_000);
    assert_eq!(skipped(&found), ["~/.cursor/mcp.json too_many"]);
}

#[test]
fn why_cannot_tell_what_an_unread_folder_of_commands_or_skills_holds() {
    for (folder, name) in [(".claude/commands/git", "git:push"), (".agents/skills/pack", "x")] {
        let home = Home::new()
            .file(".codex/config.toml", "")
            .folder("dotfiles/linked")
            .link(folder, "{{HOME}}/dotfiles/linked");
        let answer = home.json(&["why", name]);
        assert_eq!(answer["certain"], false, "{folder}");
        assert_eq!(skipped(&answer), [format!("~/{folder} link_leaves")]);
    }
}

#[test]
fn unread_skill_may_have_a_name_that_nothing_else_has() {
    let home = Home::new()
        .file("dotfiles/folder/SKILL.md", skill("named"))
        .link(".claude/skills/folder", "{{HOME}}/dotfiles/folder")
        .file(".claude/skills/off/SKILL.md", skill("off"))
        .file(".claude/settings.json", json!({"skillOverrides": {"off": "off"}}));
    let certain = |name| home.json(&["why", name])["certain"].clone();
    assert_eq!(["folder", "named", "off"].map(certain), [false, false, true]);
}

#[test]
fn unread_folder_is_one_skill_only_if_no_client_looks_deeper() {
    let home = Home::new()
        .file("dotfiles/group/deep/SKILL.md", skill("deep"))
        .link(".claude/skills/group", "{{HOME}}/dotfiles/group")
        .file(".claude/skills/deep.md", skill("deep"));
    assert_eq!(home.json(&["why", "deep"])["certain"], true);
    let home = home.file(".config/opencode/opencode.json", "{}");
    assert_eq!(home.json(&["why", "deep"])["certain"], false);
    let dotfiles = home.path.join("dotfiles");
    let followed = home.json(&["why", "deep", "--allow-links-into", dotfiles.to_str().unwrap()]);
    assert_eq!(followed["active"], true);
}

#[test]
fn subagent_with_unparsed_frontmatter_is_skipped() {
    let agent = |note: String| {
        let servers = "mcpServers: [{db: {command: demo}}]";
        format!("---\nname: review\ndescription: d\n{servers}\nnote: {note}\n---\nText\n")
    };
    let home = Home::new().file(".claude/agents/review.md", agent("a".into()));
    assert_eq!(names(&home.json(&["list"])["servers"]), ["db"]);
    let home = home.file(".claude/agents/review.md", agent("a".repeat(17_000)));
    let answer = home.json(&["why", "db"]);
    assert_eq!(answer["certain"], false);
    assert_eq!(skipped(&answer), ["~/.claude/agents/review.md too_large"]);
}

#[test]
fn unread_part_of_a_plugin_is_named_for_what_it_may_hold() {
    const PLUGIN: &str = ".claude/plugins/cache/shop/kit/1.0.0";
    let with_unread = |part: &str| {
        let home = with_plugin(Home::new(), true).file("../store/file", "");
        fs::remove_dir_all(home.path.join(PLUGIN)).unwrap();
        home.link(&format!("{PLUGIN}/{part}"), "{{HOME}}/../store/file")
    };
    for (part, name) in [("SKILL.md", "kit-help"), ("skills/next.js/SKILL.md", "kit:next-js")] {
        let answer = with_unread(part).json(&["why", name]);
        assert_eq!(answer["certain"], false, "{part}");
        assert_eq!(skipped(&answer), [format!("~/{PLUGIN}/{part} link_leaves")]);
    }
    let has_all_servers =
        |part| with_unread(part).json(&["status"])["grid"]["columns"][0]["complete"].clone();
    assert_eq!([has_all_servers("SKILL.md"), has_all_servers(".mcp.json")], [true, false]);
}

#[test]
fn deep_skill_is_found_or_its_folder_is_skipped() {
    for top in [".config/opencode/skills", ".copilot/skills"] {
        let listing = |depth| {
            let path = format!("{top}/{}x/SKILL.md", "d/".repeat(depth));
            Home::new().file(&path, skill("x")).json(&["list"])
        };
        assert_eq!(row(&listing(15)["skills"], "x")["state"], "active");
        assert_eq!(skipped(&listing(16)), [format!("~/{top}/{}x too_many", "d/".repeat(16))]);
    }
}

#[test]
fn no_file_is_said_to_exist_in_a_folder_that_cannot_be_entered() {
    let home = Home::new().file(".claude.json", servers(&["db"])).folder(".claude");
    let listing = with_mode(&home, ".claude", 0o000, &["list"]);
    assert_eq!(row(&listing["servers"], "db")["state"], "unknown");
}

#[test]
fn rows_that_an_unread_record_may_switch_off_are_unknown() {
    const RECORD: &str = ".gemini/extensions/e/.gemini-extension-install.json";
    let home = Home::new()
        .file(".gemini/extensions/e/gemini-extension.json", json!({"name": "e", "version": "1"}))
        .file(RECORD, json!({"type": "git"}));
    assert_eq!(home.json(&["list"])["plugins"][0]["state"], "active");
    assert_eq!(with_mode(&home, RECORD, 0o000, &["list"])["plugins"][0]["state"], "unknown");

    let home = Home::new()
        .file(".copilot/skills/k/SKILL.md", skill("k"))
        .file(".copilot/config.json", json!({"trustedFolders": ["{{HOME}}/app"]}))
        .file("app/.github/copilot/settings.json", json!({"disabledSkills": ["k"]}));
    let listing = with_mode(&home, ".copilot/config.json", 0o000, &["list", "--in", "app"]);
    assert_eq!(row(&listing["skills"], "k")["state"], "unknown");
}

#[test]
fn sides_that_cannot_be_read_are_not_the_same() {
    let too_large = " ".repeat((16 << 20) + 1);
    let home =
        Home::new().file(".gemini/settings.json", &too_large[..]).file(".cursor/mcp.json", "{}");
    assert_eq!(home.run(&["diff", "gemini", "cursor"]).status, 1);
}

#[test]
fn many_folders_of_one_kind_need_few_file_handles() {
    let (mut home, mut named) = (Home::new(), Vec::new());
    for number in 0..300 {
        named.push(format!("{{{{HOME}}}}/named/{number}"));
        let manifest = format!(".claude/plugins/synced/a/p{number}/.claude-plugin/plugin.json");
        home = home
            .file(&manifest, json!({"name": format!("p{number}")}))
            .file(&format!(".codex/agents/{number}/a.toml"), format!("name = 'a{number}'"))
            .file(&format!("named/{number}/s/SKILL.md"), skill("s"));
    }
    let home = home.file(".copilot/settings.json", json!({"skillDirectories": named}));
    let listing = limited(&home, "-n 256", &["list"]);
    for kind in ["plugins", "agents", "skills"] {
        assert_eq!(listing[kind].as_array().unwrap().len(), 300, "{kind}");
    }
}
