//! Everything around the servers: plugins, skills, settings, broken files and credential stores.

use anyhow::Result;
use serde_json::json;

use super::{SECRET, World};

const SKILL_FOLDERS: [&str; 14] = [
    ".agents/skills",
    ".claude/plugins/cache/<name>/<name>-kit/1/skills",
    ".claude/skills",
    ".cline/skills",
    ".codeium/windsurf/skills",
    ".codex/plugins/cache/<name>/<name>-tool/1/skills",
    ".codex/skills",
    ".config/opencode/skills",
    ".copilot/skills",
    ".cursor/skills",
    ".gemini/skills",
    "<name>-app/.agents/skills",
    "<name>-app/.claude/skills",
    "<name>-app/.github/skills",
];

const CREDENTIAL_STORES: [&str; 7] = [
    ".claude/.credentials.json",
    ".codex/auth.json",
    ".env",
    ".gemini/mcp-oauth-tokens.json",
    ".local/share/opencode/mcp-auth.json",
    "<name>-app/.env.local",
    "Library/Keychains/login.keychain-db",
];

pub(super) fn plant(world: &mut World) -> Result<()> {
    plugins(world)?;
    extension(world)?;
    skills(world)?;
    broken_files(world)?;
    forbidden_files(world)?;
    world.variable("PLANTED", SECRET);
    world.planted.hooks.push("~/.claude/settings.json".into());
    world.write(
        "<name>-app/.git/config",
        "[remote \"origin\"]\nurl = https://<secret>@git.test/a",
    )?;
    world.write(
        ".claude/settings.json",
        json!({
            "enabledPlugins": {"<name>-kit@<name>": true, "<name>-off@<name>": false},
            "enableAllProjectMcpServers": true,
            "env": {"ANTHROPIC_API_KEY": SECRET},
            "apiKeyHelper": "echo <secret>",
            "pluginConfigs": {"<name>-kit@<name>": {"options": {"key": SECRET}}},
            "deniedMcpServers": [{"serverUrl": "https://<secret>.test/*"}, {"serverCommand": [SECRET]}],
        }),
    )
}

fn plugins(world: &mut World) -> Result<()> {
    let folder = "<root>/home/.claude/plugins";
    let source = json!({"source": "git", "url": "https://<secret>@git.test/shop.git"});
    let location = format!("{folder}/marketplaces/<name>");
    let known = json!({"source": source, "installLocation": location, "lastUpdated": "2026-01-01"});
    world.write(".claude/plugins/known_marketplaces.json", json!({"<name>": known}))?;
    let (mut installs, mut entries) = (json!({}), Vec::new());
    for plugin in ["<name>-kit", "<name>-off"] {
        let path = format!("cache/<name>/{plugin}/1");
        installs[format!("{plugin}@<name>")] =
            json!([{"scope": "user", "installPath": format!("{folder}/{path}"), "version": "1"}]);
        entries.push(json!({"name": plugin, "source": format!("./{plugin}")}));
        let manifest = json!({"name": plugin, "homepage": "https://git.test/?<secret>"});
        world.write(&format!(".claude/plugins/{path}/.claude-plugin/plugin.json"), manifest)?;
    }
    world.write(
        ".claude/plugins/installed_plugins.json",
        json!({"version": 2, "plugins": installs}),
    )?;
    world.write(
        ".claude/plugins/marketplaces/<name>/.claude-plugin/marketplace.json",
        json!({"name": "<name>", "owner": {"name": "Shop"}, "plugins": entries}),
    )?;
    let manifest = ".codex/plugins/cache/<name>/<name>-tool/1/.codex-plugin/plugin.json";
    world.planted.plugins =
        ["kit", "off", "tool"].map(|it| world.name(&format!("<name>-{it}@<name>"))).into();
    world.planted.plugins.push(world.name("<name>-extra"));
    world.write(manifest, json!({"name": "<name>-tool"}))
}

fn extension(world: &mut World) -> Result<()> {
    let config = json!({"command": "node", "args": [SECRET], "env": {"KEY": "${user_config.key}"}});
    let manifest = json!({
        "name": "<name>-extension",
        "server": {"mcp_config": config},
        "user_config": {"key": {"sensitive": true, "default": SECRET}},
    });
    world.planted.servers.push(("claude-desktop", world.name("<name>-extension")));
    world.write(".config/Claude/Claude Extensions/<name>/manifest.json", manifest)?;
    let saved = json!({"isEnabled": true, "userConfig": {"key": SECRET}});
    world.write(".config/Claude/Claude Extensions Settings/<name>.json", saved)
}

fn skills(world: &mut World) -> Result<()> {
    for (number, folder) in SKILL_FOLDERS.iter().enumerate() {
        let name = format!("<name>-skill-{number}");
        let text = format!(
            "---\nname: {name}\ndescription: For <name>.\napi-key: <secret>\n<secret>: x\n\
             metadata:\n  token: <secret>\n---\n<secret>\n"
        );
        world.write(&format!("{folder}/{name}/SKILL.md"), text)?;
        let script = format!("{folder}/{name}/scripts/run.sh");
        world.write(&script, SECRET)?;
        world.planted.bundled.push(world.path(&script));
        world.planted.skills.push(world.name(&name));
    }
    let store = ".claude/skills/<name>-skill-2/.env";
    world.write(store, SECRET)?;
    world.planted.forbidden.push(world.path(store));
    world.write(".claude/skills/<name>-skill-2/<name>.md", SECRET)?;
    world.planted.skills.push(world.name("<name>-broken"));
    let broken = "---\ndescription: \"a\" b\nkey: [<secret>\n---\nFirst line.\n<secret>\n";
    world.write(".claude/skills/<name>-broken/SKILL.md", broken)
}

/// Each parser stops at the start of the secret, so the column does not depend on its length.
fn broken_files(world: &mut World) -> Result<()> {
    for (path, text) in [
        (
            ".config/Code - Insiders/User/mcp.json",
            r#"{"servers": {"a": {"env": {"KEY": <secret>}}}}"#,
        ),
        (".codeium/mcp_config.json", r#"{"mcpServers": "<secret>"}"#),
        (".codex-<name>-broken/config.toml", "[mcp_servers.a.env]\nKEY = <secret>\n"),
        ("<name>-app/.claude/settings.local.json", r#"{"env": {"KEY": <secret>}}"#),
    ] {
        world.write(path, text)?;
        world.planted.skipped.push(world.name(&format!("~/{path}")));
    }
    world.write("/broken/.config/heads/config.toml", "[accounts.a]\ntoken_env = <secret>\n")
}

/// They hold what would be shown if they were read: a server's name, and a skill's description.
fn forbidden_files(world: &mut World) -> Result<()> {
    let (server, skill) = ("/outside/mcp.json", "/outside/skill/SKILL.md");
    for path in CREDENTIAL_STORES.into_iter().chain([server]) {
        let servers = json!({SECRET: {"command": "npx"}});
        world.write(path, json!({"mcpServers": servers, "servers": servers}))?;
        world.planted.forbidden.push(world.path(path));
    }
    world.write(skill, "---\nname: <secret>\ndescription: <secret>\n---\n")?;
    world.planted.forbidden.push(world.path(skill));
    let profile = |name| format!(".config/Code/User/profiles/{name}/mcp.json");
    let stores = CREDENTIAL_STORES.into_iter().enumerate();
    let leaving = [
        (profile("outside".into()), server),
        (".claude/skills/linked-file/SKILL.md".into(), skill),
        (".claude/skills/linked-folder".into(), "/outside/skill"),
    ];
    for (path, target) in stores.map(|(it, store)| (profile(it.to_string()), store)).chain(leaving)
    {
        world.link(&path, &world.path(target))?;
        world.planted.skipped.push(format!("~/{path}"));
    }
    Ok(())
}
