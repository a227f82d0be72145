//! A folder that is a plugin or a marketplace.

use serde_json::json;

use super::{hook, review, says_in_order};
use crate::support::{Home, servers, skill};

#[test]
fn plugin_shows_every_way_in_which_it_runs_code() {
    let mut hooks = hook("Stop", "${CLAUDE_PLUGIN_ROOT}/ring");
    hooks["hooks"]["Stop"][0]["hooks"][0]["command"] = json!("sh ${CLAUDE_PLUGIN_ROOT}/ring.sh");
    hooks["modules"] = json!(["./register.js"]);
    let language = json!({"go": {"command": "gopls", "args": ["serve"], "extensionToLanguage": {".go": "go"}}});
    let manifest = json!({"name": "kit", "dependencies": ["base"], "newThing": true});
    let home = (Home::new().file("kit/.claude-plugin/plugin.json", manifest))
        .file(
            "kit/.mcp.json",
            json!({"db": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/db.js"]}}),
        )
        .file("kit/.lsp.json", language)
        .file(
            "kit/monitors/monitors.json",
            json!([{"name": "log", "command": "tail -f log", "description": "d"}]),
        )
        .file("kit/hooks/hooks.json", hooks)
        .file("kit/hooks/register.js", "")
        .file("kit/db.js", "")
        .file("kit/ring.sh", "")
        .file("kit/bin/ls", "")
        .file("kit/workflows/sweep.js", "");
    let (status, text) = review(&home, &["kit"]);
    for part in [
        "A plugin, with files for Claude Code.",
        "once the plugin is installed",
        "language server go: gopls .lsp.json:1",
        "server db: node db.js",
        "hook Stop: sh ring.sh",
        "module that runs inside Claude Code: hooks/register.js",
        "monitor: tail",
        "program on the PATH ls",
        "workflow sweep.js",
        "setting newThing",
    ] {
        assert!(text.contains(part), "no {part:?} in: {text}");
    }
    assert_eq!(status, 0, "{text}");
    assert!(
        home.run(&["status", "--in", "kit"])
            .stdout
            .contains("`heads review ~/kit` shows what this plugin")
    );
}

#[test]
fn marketplace_has_a_line_for_each_plugin() {
    let plugins = json!([
        {"name": "kit", "source": "./plugins/kit"},
        {"name": "bare", "source": "./plugins/bare", "strict": false, "lspServers": {"c": {"command": "clangd", "extensionToLanguage": {".c": "c"}}}},
        {"name": "far", "source": {"source": "url", "url": "https://git.example/far.git", "sha": "0".repeat(40)}},
        {"name": "gone", "source": "./plugins/gone"},
    ]);
    let catalogue = json!({"name": "shop", "owner": {"name": "Shop"}, "plugins": plugins});
    let home = (Home::new().file("shop/.claude-plugin/marketplace.json", catalogue))
        .file("shop/plugins/kit/hooks/hooks.json", hook("Stop", "ring"))
        .file("shop/plugins/kit/skills/tidy/SKILL.md", skill("tidy"))
        .file("shop/plugins/kit/.cursor-plugin/plugin.json", json!({"name": "kit"}))
        .file("shop/plugins/kit/mcp.json", servers(&["db"]))
        .folder("shop/plugins/bare");
    let (status, text) = review(&home, &["shop"]);
    says_in_order(
        &text,
        &[
            "Plugins: 3 here, 1 fetched from elsewhere",
            "bare: 1 language server",
            "kit: 1 hook, 1 server, 1 skill",
            "fetched from https://git.example at a fixed commit",
            "? far",
            "[kit] hook Stop: ring plugins/kit/hooks/hooks.json:1",
            "[bare] language server c: clangd",
            "In Cursor, once the plugin is installed: [kit] server db",
            "Mistakes (1)",
            "plugin gone@shop",
        ],
    );
    assert_eq!((status, &home.json(&["review", "shop"])["kind"]), (1, &json!("marketplace")));
    assert!(home.run(&["status", "--in", "shop"]).stdout.contains("what this marketplace"));
}

#[test]
fn refused_plugin_is_one_mistake() {
    let home = (Home::new().file("kit/.claude-plugin/plugin.json", json!({"name": "two words"})))
        .file("kit/skills/a/SKILL.md", skill("a"))
        .file("kit/hooks/hooks.json", hook("Stop", "ring"));
    let (status, text) = review(&home, &["kit"]);
    says_in_order(
        &text,
        &["ring, but it does not load", "Mistakes (1)", ".claude-plugin/plugin.json:1"],
    );
    assert_eq!(status, 1);
}
