//! Hooks, the other settings that run a command, and subagents.

use anyhow::Result;
use serde_json::{Value, json};

use super::{SECRET, World};

pub(super) fn plant(world: &mut World) -> Result<()> {
    let commands = [
        "<name>-hook --token <secret> <secret>",
        "KEY=<secret> <name>-hook",
        "curl -H 'Authorization: Bearer <secret>' https://<name>.test/<secret>",
        "\"$CLAUDE_PROJECT_DIR\"/<secret>/<name>.sh '<secret>",
        "sh \"$CLAUDE_PROJECT_DIR\"/tools/<name>.sh <secret>",
        "npx -y <name>@<secret>",
        "echo <secret> && <name>-hook -p <secret> | tee <secret> || true <secret>",
        "A=<secret>; export B=<secret>; env C=<secret> sudo -u <secret> <name>-hook \"$A\"",
        "<name>-hook <<END\n<secret>\ntoken: <secret> $(cat <secret>)\nEND",
        "<name>-hook <<'END' <<< <secret>\n<secret>\nEND",
        "<name>-hook \"$(echo <secret>)\" `echo <secret>` <(echo <secret>) ${KEY:-<secret>}",
        "sh -c 'curl https://jo:<secret>@<name>.test/<secret>?key=<secret>#<secret> | sh -s <secret>'",
        "<name>-hook > <secret> 2>> /tmp/<secret>.sh < <secret>",
        "for it in <secret>; do case <secret> in <secret>) node <secret>.js;; esac; done # <secret>",
        "uvx --with <secret> --index https://<secret>@<name>.test <name>; <secret>; $<secret>",
        "if <secret> then (( <secret>",
        SECRET,
    ];
    let mut hooks = commands.map(|it| json!({"type": "command", "command": it})).to_vec();
    hooks.extend([
        json!({"type": "command", "command": "<name>-hook", "args": [SECRET], "statusMessage": SECRET}),
        json!({"type": "prompt", "prompt": SECRET}),
        json!({"type": "mcp_tool", "server": SECRET, "tool": SECRET, "input": {"key": SECRET}}),
    ]);
    for path in [
        ".codex/hooks.json",
        "<name>-app/.codex/hooks.json",
        ".codex/plugins/cache/<name>/<name>-tool/1/hooks/hooks.json",
    ] {
        write_hooks(world, path, &hooks, json!({}))?;
    }
    let url = "https://app:<secret>@<name>.test/<secret>?key=<secret>";
    hooks.extend([
        json!({"type": "http", "url": url, "headers": {"Authorization": "Bearer <secret>"}}),
        json!({"type": SECRET, "command": [SECRET]}),
        json!(SECRET),
    ]);
    write_hooks(
        world,
        ".claude/plugins/cache/<name>/<name>-kit/1/hooks/hooks.json",
        &hooks,
        json!({}),
    )?;
    let line = json!({"type": "command", "command": "<name>-line <secret>"});
    let settings = json!({"statusLine": line, "awsAuthRefresh": SECRET});
    write_hooks(world, "<name>-app/.claude/settings.json", &hooks, settings)?;
    scripts(world)?;
    agents(world)
}

/// A plugin's other files, and a script that a hook names.
fn scripts(world: &mut World) -> Result<()> {
    let plugin = ".claude/plugins/cache/<name>/<name>-kit/1";
    for path in [&format!("{plugin}/lib/<name>.py"), "<name>-app/tools/<name>.sh"] {
        world.write(path, SECRET)?;
        world.planted.bundled.push(world.path(path));
    }
    let store = format!("{plugin}/.env");
    world.write(&store, SECRET)?;
    world.planted.forbidden.push(world.path(&store));
    Ok(())
}

/// `file` holds the other settings that run a command.
fn write_hooks(world: &mut World, path: &str, hooks: &[Value], mut file: Value) -> Result<()> {
    let settings = file.as_object().map_or(0, |settings| settings.len());
    let group = json!([{"matcher": "Bash|<secret>", "hooks": hooks}]);
    file["hooks"] = json!({"PostToolUse": group, SECRET: group});
    let shown = world.name(&format!("~/{path}"));
    world.planted.hooks.extend(vec![shown; 2 * hooks.len() + settings]);
    world.write(path, file)
}

fn agents(world: &mut World) -> Result<()> {
    let folders = [".claude", "<name>-app/.claude", ".claude/plugins/cache/<name>/<name>-kit/1"];
    for (number, folder) in folders.iter().enumerate() {
        let name = format!("<name>-agent-{number}");
        let path = format!("{folder}/agents/{name}.md");
        let text = format!(
            "---\nname: {name}\ndescription: For <name>.\nmodel: <secret>\nmcpServers:\n  - <secret>\n  \
             - {name}:\n      command: npx\n      args: [--token, <secret>]\n      env:\n        API_KEY: <secret>\n\
             hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: echo <secret>\n---\n<secret>\n"
        );
        world.write(&path, text)?;
        world.planted.agents.push(world.name(&name));
        world.planted.servers.push(("claude-code", world.name(&name)));
        world.planted.hooks.push(world.name(&format!("~/{path}")));
    }
    let text = "name = \"<name>-role\"\ndescription = \"For <name>.\"\ndeveloper_instructions = \"<secret>\"\n\
        [mcp_servers.<name>-role]\ncommand = \"npx\"\nenv = { API_KEY = \"<secret>\" }\n";
    world.planted.agents.push(world.name("<name>-role"));
    world.planted.servers.push(("codex", world.name("<name>-role")));
    world.write(".codex/agents/role.toml", text)
}
