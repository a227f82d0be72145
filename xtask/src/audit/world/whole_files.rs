//! Secrets outside servers' entries, in text that is shown, and in git's index.

use std::process::Command;

use anyhow::{Result, ensure};

use super::World;

/// Each line with a `<secret>` must be a finding. `<issuer>` makes one recognisable.
const FILES: [(&str, &str); 12] = [
    ("CLAUDE.md", "Use <issuer><secret>.\n"),
    (".claude/rules/<name>.md", "Use <issuer><secret>.\n"),
    (
        ".gemini/settings.json",
        r#"{"<name>": {"apiKey": "<secret>"},
            "<issuer><secret>": true,
            "proxy": "https://jo:<secret>@proxy.test/<secret>",
            "tools": {"allowed": ["run_shell_command(PASSWORD=<secret> deploy)"]}}"#,
    ),
    (
        ".claude/settings.json",
        r#"{"env": {"DB_PASSWORD": "<secret>"},
            "permissions": {"allow": ["Bash(curl -H \"Authorization: Bearer <secret>\")"]},
            "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify --token <secret>"}]}]}}"#,
    ),
    (
        ".mcp.json",
        r#"{"mcpServers": {"<name>-twice": {"command": "a", "env": {"KEY": "<secret>"}}},
            "mcpServers": {"<name>-<issuer><secret>": {"command": "a"}}}"#,
    ),
    (
        ".vscode/mcp.json",
        r#"{"inputs": [{"id": "key", "password": true, "default": "<secret>"}],
            // "<name>-old": {"env": {"KEY": "<secret>"}}
            /* password: <secret> */ "servers": {}}"#,
    ),
    (".cursor/mcp.json", r#"{"mcpServers": {"<name>-cut": {"env": {"KEY": <secret>"#),
    (
        ".codex/config.toml",
        "[mcp_servers.a]\ncommand = 'a'\nenv_vars = ['<secret>']\n# token = '<secret>'\n",
    ),
    (
        ".claude/agents/<name>.md",
        "---\nname: <name>\ndescription: Uses <issuer><secret>.\nmcpServers:\n  - db:\n      env:\n        KEY: <secret>\n---\n",
    ),
    (".claude/commands/<name>.md", "Call it with <issuer><secret>.\nBearer <issuer><secret>\n"),
    (
        ".claude/skills/<name>/SKILL.md",
        "---\ndescription: Reads postgres://app:<secret>@db.\n---\n<issuer><secret>\n",
    ),
    (".claude/backups/.claude.json.backup.1", r#"{"mcpServers": {"a": {"args": ["<secret>"]}}}"#),
];

/// One folder is a home, a project and a repository, so that each search meets the same files.
pub(super) fn plant(world: &mut World) -> Result<()> {
    for (path, text) in FILES {
        let text = text.replace("<issuer>", &format!("{}_", "ghp"));
        world.write(&format!("/whole/{path}"), &text)?;
        for (line, number) in text.lines().zip(1..) {
            if line.contains("<secret>") {
                world.planted.lines.push(world.name(&format!("~/{path}:{number}")));
            }
        }
    }
    for arguments in
        [&["init", "--template="][..], &["add", "."], &["commit", "-m", "planted"], &["gc"]]
    {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.env("HOME", world.path("/tmp")).env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let output = git.args(arguments).current_dir(world.path("/whole")).output()?;
        ensure!(output.status.success(), "git failed: {}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(())
}
