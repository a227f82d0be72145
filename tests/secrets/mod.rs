//! `heads secrets`.

mod accepted;
mod files;
mod fixes;
mod picked;
mod staged;

use serde_json::{Value, json};

use crate::support::{CANARY, Home, row, with_plugin};

fn leaky() -> Value {
    json!({"mcpServers": {"db": {"command": "demo", "env": {"API_KEY": CANARY}}}})
}

/// Has a real issuer's prefix, so it is put together here and no scanner finds it in the source.
fn token() -> String {
    format!("{}_r8Tq2CANARY27Lm9Xv4Kd7Wz1Bn6Hy3Fs0Pj", "ghp")
}

/// Each finding as its line, its file, its server and its place.
fn places(found: &Value) -> Vec<String> {
    assert!(!found.to_string().contains("CANARY"), "{found}");
    let place = |it: &Value| {
        let (file, _) = it["accept_line"].as_str().unwrap().split_once(": ").unwrap();
        let name = it["name"].as_str().map_or_else(|| format!("line {}", it["line"]), String::from);
        let place =
            format!("{} {} {name}", it["server"].as_str().unwrap(), it["place"].as_str().unwrap());
        format!("{} {file}: {}", it["line"], place.trim_start())
    };
    found["findings"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn passwords_are_flagged_and_identifiers_are_not() {
    let text = include_str!("../secret-findings.json").replace("{{TOKEN}}", &token());
    let cases: Vec<Value> = serde_json::from_str(&text).unwrap();
    let entries: Value = cases
        .iter()
        .zip(0..)
        .map(|(it, number)| (format!("s{number}"), it["entry"].clone()))
        .collect();
    let home = Home::new().file(".claude.json", json!({"mcpServers": entries}));
    let (listing, found) = (home.json(&["list"]), home.json(&["secrets"]));
    let mut wrong = Vec::new();
    for (case, number) in cases.iter().zip(0..) {
        let name = format!("s{number}");
        let is_flagged =
            found["findings"].as_array().unwrap().iter().any(|it| it["server"] == name);
        assert_eq!(is_flagged, row(&listing["servers"], &name)["secrets"] != json!([]), "{case}");
        if case["secret"] != is_flagged {
            wrong.push(case["about"].as_str().unwrap());
        }
    }
    assert_eq!(wrong, [""; 0]);
}

fn files(found: &Value) -> Vec<&str> {
    found["findings"].as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap()).collect()
}

#[test]
fn every_known_shape_is_listed_and_flagged_and_none_comes_out() {
    let shapes: Vec<Value> = serde_json::from_str(include_str!("../secret-shapes.json")).unwrap();
    let entries: Value = shapes
        .iter()
        .enumerate()
        .map(|(index, it)| (format!("s{index}"), it["entry"].clone()))
        .collect();
    let home = Home::new().file(".claude.json", json!({"mcpServers": entries}));
    let listing = home.json(&["list"]);
    let is_missed =
        |index: &usize| row(&listing["servers"], &format!("s{index}"))["secrets"] == json!([]);
    let missed: Vec<_> =
        (0..shapes.len()).filter(is_missed).map(|index| &shapes[index]["about"]).collect();
    assert_eq!(missed, [&Value::Null; 0]);
    for arguments in [&["list"][..], &["list", "--json"], &["secrets"], &["secrets", "--json"]] {
        let text = home.run(arguments).stdout;
        assert!(text.contains("s81") && !text.to_lowercase().contains("canary"), "{text}");
    }
}

#[test]
fn entries_that_do_not_load_count_too() {
    let home = with_plugin(Home::new(), false)
        .file(".claude/plugins/cache/shop/kit/1.0.0/.mcp.json", leaky())
        .file(".claude/mcp.json", leaky())
        .file(".claude.json", format!("// refused\n{}", leaky()))
        .file(
            ".codex/config.toml",
            format!("[mcp_servers.db]\nenabled = false\nbearer_token = '{CANARY}'\n"),
        );
    assert_eq!(
        files(&home.json(&["secrets"])),
        [
            "~/.claude.json",
            "~/.claude/mcp.json",
            "~/.claude/plugins/cache/shop/kit/1.0.0/.mcp.json",
            "~/.codex/config.toml"
        ]
    );
}

#[test]
fn merged_codex_entry_is_blamed_on_the_file_that_holds_the_secret() {
    let home = Home::new()
        .file(".codex/config.toml", "[mcp_servers.db]\nurl = 'https://a.test'\n[projects.'{{HOME}}/app']\ntrust_level = 'trusted'\n")
        .file("app/.codex/config.toml", format!("[mcp_servers.db.http_headers]\nAuthorization = 'Bearer {CANARY}'\n"));
    let found = home.json(&["secrets"]);
    assert_eq!(files(&found), ["~/app/.codex/config.toml"]);
    assert!(
        found["findings"][0]["fix"]
            .as_str()
            .unwrap()
            .contains("bearer_token_env_var = \"DB_TOKEN\"")
    );
}

#[cfg(unix)]
#[test]
fn worst_comes_first() {
    use std::os::unix::fs::PermissionsExt;
    let mut state = leaky();
    state["projects"] = json!({"{{HOME}}/open": {}, "{{HOME}}/tracked": {}});
    let home = Home::new()
        .file(".claude.json", state)
        .file("open/.mcp.json", leaky())
        .file("open/.git/HEAD", "")
        .file("tracked/.mcp.json", leaky())
        .bytes("tracked/.git/index", include_bytes!("../git-indexes/version-2"));
    for (file, mode) in
        [(".claude.json", 0o600), ("open/.mcp.json", 0o644), ("tracked/.mcp.json", 0o600)]
    {
        std::fs::set_permissions(home.path.join(file), PermissionsExt::from_mode(mode)).unwrap();
    }
    assert_eq!(
        files(&home.json(&["secrets"])),
        ["~/tracked/.mcp.json", "~/open/.mcp.json", "~/.claude.json"]
    );
}

/// Each index was written by git 2.47, and tracks `.mcp.json` and `sub/.mcp.json`.
#[test]
fn tracking_is_read_from_each_kind_of_index() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/git-indexes");
    let shared = folder
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .find(|it| it.starts_with("shared"))
        .unwrap();
    let tracked = |index: Vec<u8>| {
        let home = Home::new()
            .file("app/.git", "gitdir: ../store\n")
            .bytes("store/index", index)
            .bytes(&format!("store/{shared}"), std::fs::read(folder.join(&shared)).unwrap());
        let home = ["app/.mcp.json", "app/sub/.mcp.json", "app/new/.mcp.json"]
            .iter()
            .fold(home, |home, file| home.file(file, leaky()));
        let found = home.json(&["secrets", "--in", "app"]);
        found["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| (it["file"].as_str().unwrap(), it["git_tracked"].clone()))
            .collect::<Value>()
    };
    for kind in ["version-2", "version-4", "sha256", "split"] {
        let expected = json!({"~/app/.mcp.json": true, "~/app/sub/.mcp.json": true, "~/app/new/.mcp.json": false});
        assert_eq!(tracked(std::fs::read(folder.join(kind)).unwrap()), expected, "{kind}");
    }
    assert_eq!(tracked(b"DIRC broken".to_vec())["~/app/.mcp.json"], Value::Null);
}

#[test]
fn in_a_folder_only_that_projects_files_are_read() {
    let mut state = leaky();
    state["projects"] = json!({"{{HOME}}/code/app": leaky()});
    let home = Home::new()
        .file(".claude.json", state)
        .file("code/.mcp.json", leaky())
        .file("code/app/.git/HEAD", "");
    let clean = home.run(&["secrets", "--in", "code/app"]);
    assert_eq!(
        (clean.status, clean.stdout.lines().next().unwrap()),
        (0, "- Found no file to search.")
    );

    let home = home.file("code/app/.cursor/mcp.json", leaky()).folder("code/app/src");
    assert_eq!(
        files(&home.json(&["secrets", "--in", "code/app/src"])),
        ["~/code/app/.cursor/mcp.json"]
    );
    home.heads(&["secrets", "--in", "code/app"]).assert().code(1);
}

#[test]
fn file_that_could_not_be_searched_is_no_clean_bill() {
    let run = Home::new().file(".claude.json", "{").run(&["secrets"]);
    assert!(
        run.stdout.contains("1 could not be searched") && !run.stdout.contains("found no"),
        "{}",
        run.stdout
    );
}

#[test]
fn server_under_a_wrong_key_is_ignored_and_still_searched() {
    let entry = leaky()["mcpServers"]["db"].clone();
    let beside = json!({"mcpServers": {}, "db": entry});
    for (file, content) in [
        (".config/Code/User/mcp.json", leaky()),
        (".config/zed/settings.json", leaky()),
        (".cursor/mcp.json", json!({"servers": {"db": entry}})),
        (".config/Claude/claude_desktop_config.json", beside.clone()),
        (".claude.json", beside.clone()),
        (".mcp.json", beside),
    ] {
        let home = Home::new().file(file, content);
        assert_eq!(
            row(&home.json(&["list"])["servers"], "db")["reason"]["code"],
            "wrong_key",
            "{file}"
        );
        assert_eq!(files(&home.json(&["secrets"])), [format!("~/{file}")]);
    }
}

#[test]
fn hook_searches_dev_containers_and_a_plugins_own_repository() {
    let container =
        json!({"customizations": {"vscode": {"mcp": {"servers": leaky()["mcpServers"]}}}});
    for (file, content) in [
        (".devcontainer/devcontainer.json", container),
        ("kit/.claude-plugin/plugin.json", leaky()),
    ] {
        let found =
            Home::new().file(&format!("app/{file}"), content).json(&["secrets", "--in", "app"]);
        assert_eq!(files(&found), [format!("~/app/{file}")]);
    }
}

#[test]
fn two_secrets_of_one_server_get_two_variables() {
    let entry = json!({"command": "demo", "args": ["--token", CANARY, "--password", "hunter22"]});
    let found =
        Home::new().file(".claude.json", json!({"mcpServers": {"数据": entry}})).json(&["secrets"]);
    for (index, variable) in ["${MCP_TOKEN}", "${MCP_TOKEN_2}"].into_iter().enumerate() {
        assert!(found["findings"][index]["fix"].as_str().unwrap().contains(variable), "{found}");
    }
}

#[test]
fn environment_that_codex_saved_is_found_until_the_file_is_deleted() {
    let snapshot = format!(
        "# Snapshot file\nlogin () \n{{\n    local token=$1\n}}\n\
         declare -x PATH=\"/usr/bin:/bin\"\ndeclare -x PWD=\"/home/user/app2\"\n\
         declare -x TEAM_TOKEN=\"{CANARY}\"\nexport PGPASSWORD='CANARY'\nexport OTHER={}\n",
        token()
    );
    let path = ".codex/shell_snapshots/0198c0de.1.sh";
    let home = Home::new().file(".codex/config.toml", "").file(path, snapshot);
    let found = home.json(&["secrets"]);
    let expected = [(8, "TEAM_TOKEN"), (9, "PGPASSWORD"), (10, "OTHER")];
    assert_eq!(places(&found), expected.map(|(line, name)| format!("{line} ~/{path}: env {name}")));
    assert!(found["findings"][0]["fix"].as_str().unwrap().starts_with("Delete this file."));

    std::fs::remove_file(home.path.join(path)).unwrap();
    assert_eq!(home.run(&["secrets"]).status, 0);
}
