//! `cargo xtask demo`: heads on a made-up home, for someone who has no client set up.

use std::process::Command;

use anyhow::Result;
use serde_json::json;

use crate::bench::write;

/// Runs `heads` with `arguments` in the made-up project `~/code/shop`.
pub(crate) fn run(arguments: &[&str]) -> Result<()> {
    let heads = crate::workspace::build(&[])?;
    let scratch = tempfile::tempdir()?;
    let home = scratch.path().canonicalize()?.join("home");
    let project = home.join("code/shop");
    let skill = |about: &str| format!("---\ndescription: {about}\n---\n");
    let state = json!({
        "mcpServers": {
            "github": {"type": "http", "url": "https://mcp.github.example/v1", "headers": {"Authorization": "Bearer zq7MadeUp01x9Kp"}},
            "postgres": {"command": "uvx", "args": ["postgres-mcp"], "env": {"DATABASE_URL": "${DATABASE_URL:-}"}},
        },
        "projects": {project.display().to_string(): {"hasTrustDialogAccepted": true}},
    });
    let shared = json!({"mcpServers": {"tickets": {"command": "npx", "args": ["-y", "tickets-mcp", "--api-key", "zq7MadeUp02x9Kp"]}}});
    let misplaced = json!({"mcpServers": {"search": {"command": "search-mcp"}}});
    let files = [
        (".claude.json", state.to_string()),
        (".claude/settings.json", misplaced.to_string()),
        (
            ".claude/skills/release-notes/SKILL.md",
            skill("Drafts release notes from merged changes."),
        ),
        (".codex/config.toml", "[mcp_servers.docs]\nurl = \"https://docs.example/mcp\"\n".into()),
        ("code/shop/.mcp.json", shared.to_string()),
        (
            "code/shop/.claude/skills/migrate/SKILL.md",
            skill("Writes and checks a database migration."),
        ),
    ];
    files.iter().try_for_each(|(name, content)| write(&home.join(name), content))?;

    let mut command = Command::new(heads);
    command.env_clear().env("HOME", &home).env("USERPROFILE", &home).current_dir(project);
    command.envs(
        std::env::vars_os()
            .filter(|(name, _)| ["TERM", "NO_COLOR", "COLUMNS"].iter().any(|it| name == it)),
    );
    // `why` and `secrets` exit with 1 when they have something to show, which is the point here.
    let status = command.arg("--system-root").arg(scratch.path()).args(arguments).status()?;
    anyhow::ensure!(matches!(status.code(), Some(0 | 1)), "heads failed ({status})");
    Ok(())
}
