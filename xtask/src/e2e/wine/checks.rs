//! What must hold under Wine. The checks share one home, and each adds files to it.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Wine;
use crate::e2e::sealed;

type Check = (&'static str, fn(&Wine) -> Result<()>);

pub(super) const ALL: &[Check] = &[
    ("the listing has the files of Windows", listing),
    ("`why` gives the reason", why),
    ("`secrets` finds a token and does not print it", secrets),
    ("the registry is edited, and an account's command runs", registry),
    ("a probe of the real Codex lists its servers", probe),
    ("`claude.cmd` gets its settings as a file", batch_file),
    ("one folder is one project, however it is spelled", spellings),
    ("heads and the real Codex agree on which keys trust a project", trust),
    ("a key with a drive's letter is found where the drive leads elsewhere", mapped_drive),
    ("variables have no case, and fixes need no Unix shell", variables_and_fixes),
];

fn listing(wine: &Wine) -> Result<()> {
    let key = format!("{}/My App", wine.home.replace('\\', "/"));
    let db = json!({"command": r"C:\Program Files\nodejs\npx.cmd", "env": {"API_KEY": "zq7CANARY01x9Kp"}});
    let project =
        json!({"hasTrustDialogAccepted": true, "mcpServers": {"notes": {"command": "notes"}}});
    wine.write(".claude.json", json!({"mcpServers": {"db": db}, "projects": {key: project}}))?;
    wine.write("My App/.mcp.json", servers("cart"))?;
    wine.write(".claude/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies.\n---\n")?;
    wine.write("AppData/Roaming/Claude/claude_desktop_config.json", servers("files"))?;

    let listing = wine.json("", &["list"], 0)?;
    ensure!(listing["skipped"] == json!([]), "files were skipped: {}", listing["skipped"]);
    for (name, expected) in [
        ("db", json!({"state": "active", "command": "npx.cmd", "file": r"~\.claude.json"})),
        ("notes", json!({"state": "active", "source": "code-local", "origin": r"~\My App"})),
        ("cart", json!({"state": "pending", "source": "code-project"})),
        ("files", json!({"state": "active", "source": "desktop"})),
    ] {
        has_row(&listing["servers"], name, &expected)?;
    }
    has_row(&listing["skills"], "tidy", &json!({"state": "active", "description": "Tidies."}))?;
    let text = wine.heads("", &["list"], 0)?;
    ensure!(text.contains("npx.cmd"), "the table lacks a server: {text}");
    Ok(())
}

fn why(wine: &Wine) -> Result<()> {
    has_row(
        &wine.json("My App", &["why", "notes"], 0)?["servers"],
        "notes",
        &json!({"state": "active"}),
    )?;
    let elsewhere = wine.json("", &["why", "notes"], 1)?;
    has_row(&elsewhere["servers"], "notes", &json!({"reason": {"code": "other_project"}}))
}

fn secrets(wine: &Wine) -> Result<()> {
    let findings = &wine.json("", &["secrets"], 1)?["findings"];
    has_row(findings, "API_KEY", &json!({"server": "db", "file": r"~\.claude.json"}))
}

fn registry(wine: &Wine) -> Result<()> {
    const COMMENT: &str = "# My accounts";
    wine.write(".config/heads/config.toml", format!("{COMMENT}\nversion = 1\n"))?;
    wine.write("Work Codex/config.toml", "")?;
    for (name, folder) in [("old", "Old Codex"), ("work", "Work Codex")] {
        wine.heads("", &["accounts", "add", name, "--runner=codex", "--dir", folder], 0)?;
    }
    wine.heads("", &["accounts", "remove", "old"], 0)?;
    let accounts = wine.json("", &["accounts"], 0)?;
    has_row(&accounts["accounts"], "work", &json!({"runner": "codex", "dir": r"~\Work Codex"}))?;
    let stored = fs::read_to_string(wine.home_on_linux.join(".config/heads/config.toml"))?;
    ensure!(stored.starts_with(COMMENT) && !stored.contains("old"), "the file holds: {stored}");

    let told =
        wine.heads("", &["accounts", "exec", "work", "--", "cmd", "/c", "set", "CODEX_HOME"], 0)?;
    ensure!(told.trim() == format!(r"CODEX_HOME={}\Work Codex", wine.home), "it was told {told}");
    Ok(())
}

/// Codex's app server exits under Wine 8, which gives the wrong error for unlocking a file twice.
/// So this checks what Codex lists, and not whether a server connects.
fn probe(wine: &Wine) -> Result<()> {
    let configuration = r#"[mcp_servers]
local = { command = 'C:\My Tools\server.exe', args = ["CANARY"], env = { KEY = "CANARY" } }
remote = { url = "http://127.0.0.1:18732/CANARY", http_headers = { Authorization = "CANARY" } }
off = { command = "server", enabled = false }
"#;
    wine.write("Work Codex/config.toml", configuration)?;
    let mcp = &wine.json("", &["accounts", "show", "work", "--mcp", "--timeout=120"], 0)?["mcp"];
    for (name, expected) in [
        ("local", json!({"transport": "stdio", "target": "server.exe"})),
        ("remote", json!({"transport": "http", "target": "http://127.0.0.1:18732"})),
        ("off", json!({"state": "disabled"})),
    ] {
        has_row(&mcp["servers"], name, &expected)?;
    }
    let processes = sealed::other_processes()?;
    let is_left = |line: &String| line.contains("codex.exe");
    ensure!(!processes.iter().any(is_left), "processes were left: {processes:#?}");
    Ok(())
}

/// Claude Code does not run under Wine, so a batch file records what it would be given.
fn batch_file(wine: &Wine) -> Result<()> {
    let script = r#"@echo off
:next
if "%~1"=="" exit 1
if "%~1"=="--settings" type %2 > %USERPROFILE%\given
shift
goto next
"#;
    wine.write("../../windows/claude.cmd", script)?;
    wine.heads("", &["accounts", "show", "claude", "--mcp"], 0)?;
    let given = fs::read_to_string(wine.home_on_linux.join("given"))?;
    ensure!(given.contains(r#""disableAllHooks":true"#), "it was given {given}");
    Ok(())
}

fn spellings(wine: &Wine) -> Result<()> {
    let terminal = format!("{}/My App", wine.home.replace('\\', "/"));
    let editor = terminal.replacen('C', "c", 1);
    let projects = json!({&terminal: servers("terminal"), &editor: servers("editor")});
    wine.write(".claude.json", json!({"projects": projects}))?;
    trust_for_codex(wine, &terminal.replace('/', r"\").to_lowercase())?;

    let listing = wine.json("", &["list"], 0)?;
    ensure!(listing["projects"] == json!([r"~\My App"]), "the projects: {}", listing["projects"]);
    for name in ["terminal", "editor"] {
        has_row(&listing["servers"], name, &json!({"state": "active", "fix": null}))?;
    }
    has_row(&listing["servers"], "cart", &json!({"state": "pending"}))?;
    for (folder, loads, other) in
        [(&terminal, "terminal", "editor"), (&editor, "editor", "terminal")]
    {
        let servers = &wine.json("", &["list", "--in", folder], 0)?["servers"];
        has_row(servers, loads, &json!({"state": "active"}))?;
        has_row(servers, other, &json!({"state": "unknown"}))?;
    }
    Ok(())
}

fn trust(wine: &Wine) -> Result<()> {
    wine.write("My App/.codex/config.toml", "[mcp_servers.shop]\ncommand = 'shop'\n")?;
    let folder = format!(r"{}\My App", wine.home);
    for (key, is_trusted) in [
        (folder.to_lowercase(), true),
        (folder.to_uppercase(), true),
        (folder.clone(), true),
        (folder.replace('\\', "/"), false),
        (format!(r"{folder}\"), false),
        (wine.home.to_lowercase(), false),
    ] {
        trust_for_codex(wine, &key)?;
        let listed = wine.run("My App", &["codex", "mcp", "list", "--json"])?;
        let listed: Value = serde_json::from_slice(&listed.stdout).context("Codex gave no list")?;
        ensure!((listed[0]["name"] == "shop") == is_trusted, "with {key}, Codex lists {listed}");
        let expected = json!({"state": if is_trusted { "active" } else { "pending" }});
        let servers = &wine.json("My App", &["list", "--in", "."], 0)?["servers"];
        has_row(servers, "shop", &expected).with_context(|| format!("with {key}"))?;
    }
    Ok(())
}

/// Windows resolves a mapped drive to its share. Wine resolves drive M to drive N, which is nearer.
fn mapped_drive(wine: &Wine) -> Result<()> {
    wine.write("share/team/app/.codex/config.toml", "[mcp_servers.shared]\ncommand = 'x'\n")?;
    wine.map_drive("m:", "share")?;
    wine.map_drive("n:", "share/team")?;
    wine.write(".claude.json", json!({"projects": {"M:/team/app": servers("mapped")}}))?;
    trust_for_codex(wine, r"m:\team\app")?;
    let servers = &wine.json("", &["list", "--in", r"M:\team\app"], 0)?["servers"];
    for name in ["mapped", "shared"] {
        has_row(servers, name, &json!({"state": "active", "origin": r"N:\app"}))?;
    }
    Ok(())
}

fn variables_and_fixes(wine: &Wine) -> Result<()> {
    let entry = |variable: &str| json!({"command": "x", "args": [format!("${{{variable}}}")]});
    let servers = json!({"set": entry("systemROOT"), "unset": entry("E2E_UNSET")});
    wine.write(".claude.json", json!({"mcpServers": servers}))?;
    let servers = &wine.json("My App", &["list", "--in", "."], 0)?["servers"];
    let warns = |name: &str| {
        let mut rows = servers.as_array().into_iter().flatten();
        rows.any(|row| {
            row["name"] == name && row["warnings"].to_string().contains("unset_variable")
        })
    };
    ensure!(warns("unset") && !warns("set"), "the variables were misjudged: {servers:#}");
    let fix = r"Run `claude` in ~\My App, and approve it when asked.";
    has_row(servers, "cart", &json!({"fix": fix}))
}

fn trust_for_codex(wine: &Wine, key: &str) -> Result<()> {
    wine.write(".codex/config.toml", format!("[projects.'{key}']\ntrust_level = 'trusted'\n"))
}

fn servers(name: &str) -> Value {
    json!({"mcpServers": {name: {"command": name}}})
}

/// Checks that exactly one of `rows` is called `name`, and that it has the expected fields.
fn has_row(rows: &Value, name: &str, expected: &Value) -> Result<()> {
    let all = rows.as_array().context("there are no rows")?;
    let named: Vec<_> = all.iter().filter(|row| row["name"] == name).collect();
    ensure!(named.len() == 1, "{} rows are called {name}: {rows:#}", named.len());
    ensure!(contains(named[0], expected), "{:#} lacks {expected}", named[0]);
    Ok(())
}

fn contains(value: &Value, expected: &Value) -> bool {
    match expected.as_object() {
        Some(fields) => fields.iter().all(|(key, field)| contains(&value[key], field)),
        None => value == expected,
    }
}
