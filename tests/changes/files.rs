//! The files of plugins and skills, the scripts that entries name, and files that are not read.

use std::fs;

use serde_json::{Value, json};

use super::changes;
use crate::support::{CANARY, Home, servers, skill, with_plugin};

const KIT: &str = ".claude/plugins/cache/shop/kit/1.0.0";
const STATE: &str = ".claude.json";

fn in_kit(path: &str) -> String {
    format!("{KIT}/{path}")
}

fn hooks(commands: &[&str]) -> Value {
    let hook = |command: &&str| json!({"type": "command", "command": command});
    json!({"hooks": {"Stop": [{"matcher": "Edit", "hooks": Vec::from_iter(commands.iter().map(hook))}]}})
}

fn home() -> Home {
    let state = json!({
        "mcpServers": {"notes": {"command": "python3", "args": ["{{HOME}}/srv/notes.py"]}},
        "projects": {"{{HOME}}/app": {"hasTrustDialogAccepted": true}},
    });
    with_plugin(Home::new(), true)
        .file(STATE, state)
        .file("srv/notes.py", "one")
        .file("app/.claude/settings.json", hooks(&["sh \"$CLAUDE_PROJECT_DIR\"/tools/prepare.sh"]))
        .file("app/tools/prepare.sh", "one")
        .file(&in_kit(".claude-plugin/plugin.json"), json!({"name": "kit", "version": "1.0.0"}))
        .file(&in_kit("hooks/hooks.json"), hooks(&["sh ${CLAUDE_PLUGIN_ROOT}/hooks/start.sh"]))
        .file(&in_kit("hooks/start.sh"), "one")
        .file(&in_kit("lib/helper.py"), "one")
        .file(&in_kit("agents/dba.md"), skill("dba"))
        .file(&in_kit("skills/greet/scripts/wave.sh"), "one")
}

/// With forward slashes on every platform.
fn changes_in(home: &Home) -> Vec<String> {
    changes(&home.json(&["diff"])).iter().map(|line| line.replace('\\', "/")).collect()
}

#[test]
fn imported_instructions_and_a_python_module_are_compared() {
    let mut home = (home().file("app/CLAUDE.md", "@docs/style.md @AGENTS.md @someone"))
        .file("app/.claude/settings.local.json", hooks(&["python3 -m tools.lint"]))
        .file("app/tools/lint.py", "one")
        .file("app/AGENTS.md", "one")
        .file("app/docs/style.md", "one @../package.json @../../outside.md")
        .file("app/package.json", "one")
        .file("outside.md", "one")
        .file(".claude/CLAUDE.md", "@~/notes/tone.md")
        .file("notes/tone.md", "one")
        .with_snapshot();
    for (file, expected) in [
        ("app/docs/style.md", &["file docs/style.md changed: contents"][..]),
        ("app/package.json", &["file package.json changed: contents"]),
        ("app/AGENTS.md", &["file AGENTS.md changed: contents"]),
        ("notes/tone.md", &["file notes/tone.md changed: contents"]),
        ("app/tools/lint.py", &["hook Stop changed: script ~/app/tools/lint.py"]),
        ("outside.md", &[]),
    ] {
        home = home.edit(file, "one", "two");
        assert_eq!(changes_in(&home), expected, "{file}");
        home = home.edit(file, "two", "one");
    }
}

#[test]
fn each_edit_of_a_file_is_exactly_one_change() {
    let mut home = home().with_snapshot();
    let (manifest, events) = (in_kit(".claude-plugin/plugin.json"), in_kit("hooks/hooks.json"));
    let known = ".claude/plugins/known_marketplaces.json";
    let catalogue = ".claude/plugins/marketplaces/shop/.claude-plugin/marketplace.json";
    for (file, old, new, expected) in [
        ("srv/notes.py", "one", "two", "server notes changed: script ~/srv/notes.py"),
        ("app/tools/prepare.sh", "one", "two", "hook Stop changed: script ~/app/tools/prepare.sh"),
        (&in_kit("hooks/start.sh"), "one", "two", "hook Stop changed: script hooks/start.sh"),
        (&in_kit("lib/helper.py"), "one", "two", "plugin kit@shop changed: file lib/helper.py"),
        (
            &in_kit("skills/greet/scripts/wave.sh"),
            "one",
            "two",
            "skill greet changed: file scripts/wave.sh",
        ),
        (&in_kit("skills/greet/SKILL.md"), "Body", "Other", "skill greet changed: body"),
        (&in_kit("agents/dba.md"), "Body", "Other", "agent dba changed: body"),
        (&in_kit(".mcp.json"), "kit-mcp", "other-mcp", "server db changed: command"),
        (&events, "Edit", "Bash", "hook Stop changed: matcher"),
        (
            &events,
            "{\"hooks\":{",
            "{\"modules\":[\"./a.js\"],\"hooks\":{",
            "plugin kit@shop changed: key modules in hooks/hooks.json",
        ),
        (
            &manifest,
            "{",
            "{\"daemons\":1,",
            "plugin kit@shop changed: key daemons in .claude-plugin/plugin.json",
        ),
        (known, "demo/shop", "other/shop", "plugin kit@shop changed: marketplace"),
        (
            catalogue,
            "\"name\"",
            "\"lspServers\":{\"c\":{}},\"name\"",
            "plugin kit@shop changed: marketplace entry lspServers",
        ),
    ] {
        home = home.edit(file, old, new);
        assert_eq!(changes_in(&home), [expected]);
        assert_eq!(home.json(&["diff"])["changes"][0]["runs_something_new"], true, "{expected}");
        home = home.with_snapshot();
    }
    fs::remove_file(home.path.join(in_kit("hooks/start.sh"))).unwrap();
    assert_eq!(changes_in(&home), ["hook Stop changed: script hooks/start.sh"]);
    let home = home.with_snapshot().file(&in_kit(".mcp.json"), "{}");
    assert_eq!(changes_in(&home), ["server db removed"]);
}

#[test]
fn script_is_still_compared_when_its_hook_is_removed() {
    let home = home().with_snapshot().file(&in_kit("hooks/hooks.json"), "{}");
    assert_eq!(changes_in(&home), ["hook Stop removed"]);
    let home = home.file(&in_kit("hooks/start.sh"), "two");
    assert_eq!(
        changes_in(&home),
        ["plugin kit@shop changed: file hooks/start.sh", "hook Stop removed"]
    );
}

#[test]
fn plugins_of_every_client_are_compared_and_searched() {
    let server = json!({"name": "kit", "server": {"mcp_config": {"command": "demo"}}});
    let named = json!({"name": "kit", "version": "1.0.0"});
    for (folder, manifest, content, item) in [
        (
            ".codex/plugins/cache/shop/kit/1.0.0",
            ".codex-plugin/plugin.json",
            &named,
            "plugin kit@shop",
        ),
        (".gemini/extensions/kit", "gemini-extension.json", &named, "plugin kit"),
        (".agents/plugins/kit", "plugin.json", &named, "plugin kit"),
        (".config/Claude/Claude Extensions/kit", "manifest.json", &server, "server kit"),
    ] {
        let home = Home::new()
            .file(".codex/config.toml", "[plugins.\"kit@shop\"]\nenabled = true\n")
            .file(".cline/data/settings/cline_mcp_settings.json", servers(&[]))
            .file(&format!("{folder}/{manifest}"), content)
            .with_snapshot()
            .file(&format!("{folder}/lib/main.sh"), with_token());
        assert_eq!(changes_in(&home), [format!("{item} changed: file lib/main.sh")], "{folder}");
        assert_eq!(files_with_secrets(&home), [format!("~/{folder}/lib/main.sh")]);
    }
}

#[test]
fn what_clients_write_as_they_run_is_no_change() {
    let mut home = home().with_snapshot();
    for path in [".in_use/123", ".orphaned_at", ".git/HEAD", "lib/__pycache__/helper.pyc"] {
        home = home.file(&in_kit(path), "new");
    }
    let catalogue = ".claude/plugins/marketplaces/shop/.claude-plugin/marketplace.json";
    let home = home.edit(catalogue, "\"name\"", "\"version\":\"2.0.0\",\"name\"");
    let run = home.edit(&in_kit("hooks/hooks.json"), ":", ": ").run(&["diff"]);
    assert!(run.status == 0 && run.stdout.starts_with("✓ No change"), "{}", run.stdout);
}

#[test]
fn new_version_with_the_same_files_is_only_its_version() {
    let home = home().with_snapshot().edit(&in_kit(".claude-plugin/plugin.json"), "1.0.0", "1.1.0");
    fs::rename(home.path.join(KIT), home.path.join(KIT.replace("1.0.0", "1.1.0"))).unwrap();
    let home = home.edit(".claude/plugins/installed_plugins.json", "1.0.0", "1.1.0");
    assert_eq!(changes_in(&home), ["plugin kit@shop changed: version"]);
}

#[test]
#[cfg(unix)]
fn executable_bit_and_links_count() {
    use std::os::unix::fs::PermissionsExt;
    let make_executable = |home: &Home, path| {
        let mode = fs::Permissions::from_mode(0o755);
        fs::set_permissions(home.path.join(in_kit(path)), mode).unwrap();
    };
    let home = home().file(&in_kit("lib/twin.py"), "one");
    let home = home.link(&in_kit("lib/now.py"), "helper.py").with_snapshot();
    make_executable(&home, "skills/greet/scripts/wave.sh");
    assert_eq!(changes_in(&home), ["skill greet changed: executable scripts/wave.sh"]);

    let home = home.with_snapshot().file(&in_kit("bin/git"), "one");
    make_executable(&home, "bin/git");
    assert_eq!(changes_in(&home), ["plugin kit@shop changed: file bin/git"]);

    let home = home.with_snapshot();
    fs::remove_file(home.path.join(in_kit("lib/now.py"))).unwrap();
    let home = home.link(&in_kit("lib/now.py"), "twin.py");
    assert_eq!(changes_in(&home), ["plugin kit@shop changed: link lib/now.py"]);
}

#[test]
#[cfg(unix)]
fn refused_link_may_hide_a_change_and_is_one_when_it_points_elsewhere() {
    const LINK: &str = "app/.claude/settings.local.json";
    let home = home().file("../store/a.json", "{}").file("../store/b.json", "{}");
    let home = home.link(LINK, "{{HOME}}/../store/a.json").with_snapshot();
    let run = home.run(&["diff"]);
    assert!(run.status == 1 && run.stdout.contains("may hide a change"), "{}", run.stdout);
    assert_eq!(changes_in(&home), [""; 0]);
    assert_eq!(home.run(&["diff", "--client", "codex"]).status, 0);

    fs::remove_file(home.path.join(LINK)).unwrap();
    let home = home.link(LINK, "{{HOME}}/../store/b.json");
    assert_eq!(changes_in(&home), ["file settings.local.json changed: link"]);
}

#[test]
fn project_or_plugin_cannot_have_a_file_outside_it_read() {
    let naming = hooks(&["sh {{HOME}}/private/diary.sh", "sh ${CLAUDE_PLUGIN_ROOT}/../other.sh"]);
    for file in ["app/.claude/settings.json", &in_kit("hooks/hooks.json")] {
        let home = home().file(file, &naming).file("private/diary.sh", "one");
        let home = home.file(&in_kit("../other.sh"), "one").with_snapshot();
        let home =
            home.file("private/diary.sh", with_token()).file(&in_kit("../other.sh"), with_token());
        let diff = home.json(&["diff"]);
        assert_eq!((changes(&diff), &diff["ok"]), (vec![], &json!(false)));
        assert!(diff["skipped"].to_string().contains("diary.sh"), "{diff}");
        assert_eq!(files_with_secrets(&home), [""; 0]);

        let allowed = home.json(&["secrets", "--allow-links-into", &home.fill("{{HOME}}/private")]);
        assert!(allowed["findings"].to_string().contains("diary.sh"), "{allowed}");
    }
}

#[test]
fn credential_store_that_an_entry_names_is_not_read() {
    let home =
        home().file(".claude/settings.json", hooks(&[". ~/keys/.env"])).file("keys/.env", "A=1");
    assert!(home.json(&["list"])["hooks"].to_string().contains(".env"));
    let home = home.with_snapshot().file("keys/.env", with_token());
    assert_eq!(home.run(&["diff"]).status, 0);
    assert_eq!(files_with_secrets(&home), [""; 0]);
}

#[test]
fn code_comes_first_and_only_documents_are_cut() {
    let mut home = home().with_snapshot();
    for number in 0..12 {
        home = home.file(&in_kit(&format!("a{number}.md")), "new");
    }
    assert_eq!(home.json(&["diff"])["changes"][0]["runs_something_new"], false);
    for number in 0..12 {
        home = home.file(&in_kit(&format!("z{number}.js")), "new");
    }
    let text = home.run(&["diff"]).stdout;
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    assert!((0..12).all(|number| words.contains(&format!("z{number}.js"))), "{text}");
    assert!(words.contains("and 12 more in documents") && !words.contains(".md"), "{text}");
}

#[test]
fn plugin_over_the_limit_is_not_compared_but_its_own_files_are() {
    let home = home().folder(&in_kit("node_modules"));
    for number in 0..20_000 {
        fs::File::create(home.path.join(in_kit(&format!("node_modules/{number}.js")))).unwrap();
    }
    let home = home.with_snapshot();
    let diff = home.json(&["diff"]);
    assert_eq!((changes(&diff), &diff["not_compared"]), (vec![], &json!(1)));
    assert_eq!((&diff["ok"], &diff["skipped"][0]["code"]), (&json!(false), &json!("too_many")));
    // This pushes a dependency over the limit, which has not been removed.
    let home = home.file(&in_kit("lib/deep/down/new.py"), "one");
    assert_eq!(changes_in(&home), ["plugin kit@shop changed: file lib/deep/down/new.py"]);
}

#[test]
fn named_snapshot_is_kept_while_a_file_that_it_read_is_broken() {
    for file in [STATE, "app/.claude/settings.json", &in_kit(".mcp.json")] {
        let home = home();
        home.heads(&["snapshot", "good"]).assert().success();
        let whole = fs::read(home.path.join(file)).unwrap();
        let home = home.file(file, "{\"mcpSer");
        let run = home.run(&["snapshot", "good"]);
        let message = run.stderr.replace('\\', "/");
        assert!(run.status == 2 && message.contains(file), "{message}");
        home.heads(&["snapshot", "other"]).assert().success();
        home.heads(&["snapshot", "other"]).assert().success();

        let home = home.bytes(file, whole);
        home.heads(&["diff", "--since", "good"]).assert().success();
        home.file(".cursor/mcp.json", "{").heads(&["snapshot", "good"]).assert().success();
    }
}

#[test]
fn scripts_and_bundled_files_are_searched_but_not_binaries_or_dependencies() {
    let searched = [
        in_kit("hooks/start.sh"),
        in_kit("lib/helper.py"),
        in_kit("skills/greet/scripts/wave.sh"),
        "app/tools/prepare.sh".into(),
        "srv/notes.py".into(),
    ];
    let mut home = home()
        .file(&in_kit("node_modules/a/index.js"), with_token())
        .file(
            &in_kit("bin/server"),
            format!("\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0{}", with_token()),
        )
        .file(&in_kit("bin/large"), "\0".repeat(17 << 20))
        .file(&in_kit(".env.example"), "A=");
    for file in &searched {
        home = home.file(file, with_token());
    }
    assert_eq!(files_with_secrets(&home), searched.map(|file| format!("~/{file}")));
    assert_eq!(home.json(&["secrets"])["skipped"], json!([]));
    // `health` may not open them, so it gives no tick for secrets.
    let health = home.json(&["health"]);
    let rows = health["rows"].as_array().unwrap().iter().filter(|row| row["group"] == "secrets");
    let [row] = Vec::from_iter(rows)[..] else { panic!("{health:#}") };
    assert!(row["level"] == "info" && row["message"].to_string().contains("`heads secrets`"));
}

fn with_token() -> String {
    format!("GITHUB_TOKEN={}_{CANARY}aB3dE5fG7hJ9kL1mN3pQ5 gh api user\n", "ghp")
}

fn files_with_secrets(home: &Home) -> Vec<String> {
    let secrets = home.json(&["secrets"]);
    let findings = secrets["findings"].as_array().unwrap().iter();
    let mut files =
        Vec::from_iter(findings.map(|it| it["file"].as_str().unwrap().replace('\\', "/")));
    files.sort();
    files
}

/// The changes after `edited` gets other contents, in a home with the project `app`.
fn after_editing(files: &[(&str, String)], edited: &str) -> Vec<String> {
    let state = json!({"projects": {"{{HOME}}/app/sub": {}, "{{HOME}}/app": {}}});
    let home = Home::new().file(".claude.json", state).file("app/.git/HEAD", "").folder("app/sub");
    let home =
        files.iter().fold(home, |home, (path, text)| home.file(path, text)).file(edited, "one");
    home.heads(&["snapshot"]).assert().success();
    changes(&home.file(edited, "two").json(&["diff"]))
}

#[test]
fn script_that_any_setting_or_file_of_hooks_names_is_compared() {
    let hooks = json!({"hooks": {"stop": [{"command": "./tools/a.sh"}]}}).to_string();
    for (path, text, script) in [
        ("app/.cursor/hooks.json", hooks.clone(), "app/tools/a.sh"),
        ("app/.gemini/settings.json", hooks, "app/tools/a.sh"),
        (".claude/settings.json", json!({"zork": {"command": "bash ~/x/a"}}).to_string(), "x/a"),
        (".claude/settings.json", json!({"zork": {"command": "~/bin/a"}}).to_string(), "bin/a"),
        (".codex/config.toml", "model_instructions_file = '{{HOME}}/x/a.md'".into(), "x/a.md"),
    ] {
        let found = after_editing(&[(path, text)], script);
        assert!(matches!(&found[..], [one] if one.contains("script")), "{path}: {found:?}");
    }
}

#[test]
fn file_is_one_change_wherever_the_client_keeps_it() {
    let settings = ("app/.claude/settings.json", "{}".to_owned());
    for path in
        [".claude/NOTES.md", ".claude/line.sh", "app/.claude/rules/vendor/a.md", "app/.codex/a"]
    {
        assert_eq!(after_editing(std::slice::from_ref(&settings), path).len(), 1, "{path}");
    }
}

#[test]
fn key_beside_a_groups_hooks_is_a_setting() {
    let settings = |value: u8| json!({"hooks": {"Stop": [{"zork": value, "hooks": [{"type": "command", "command": "a"}]}]}});
    let home = Home::new().file(".claude/settings.json", settings(1));
    home.heads(&["snapshot"]).assert().success();
    let diff = home.file(".claude/settings.json", settings(2)).json(&["diff"]);
    assert_eq!(changes(&diff), ["setting hooks.Stop.zork changed: value"]);
}

#[test]
fn snapshot_covers_the_folder_in_which_it_was_taken() {
    let home = Home::new().file("clone/.mcp.json", crate::support::servers(&["a"]));
    home.heads(&["snapshot"]).current_dir(home.path.join("clone")).assert().success();
    home.heads(&["diff"]).assert().success();
    let home = home.file("clone/.mcp.json", crate::support::servers(&["a", "b"]));
    assert_eq!(changes(&home.json(&["diff"])), ["server b added"]);
}
