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
            "Fetched from https://git.example at a fixed commit, and not read by heads (1 plugin):",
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
    says_in_order(&text, &["ring, does not load", "Mistakes (1)", ".claude-plugin/plugin.json:1"]);
    assert_eq!(status, 1);
}

const MANIFEST: &str = "kit/.claude-plugin/plugin.json";
const CATALOGUE: &str = "shop/.claude-plugin/marketplace.json";

fn catalogue(entry: serde_json::Value) -> serde_json::Value {
    json!({"name": "shop", "owner": {"name": "Shop"}, "plugins": [entry]})
}

#[test]
fn missing_file_of_a_plugin_is_a_mistake_unless_it_is_built() {
    for (folder, status) in [("lib", 1), ("dist", 0)] {
        let (path, relative) =
            (format!("${{CLAUDE_PLUGIN_ROOT}}/{folder}/a.js"), format!("./{folder}/a.json"));
        for (file, content, code) in [
            ("kit/.mcp.json", json!({"a": {"command": "node", "args": [path]}}), "path_not_found"),
            (MANIFEST, json!({"name": "kit", "mcpServers": relative}), "plugin_part_missing"),
            (
                "kit/hooks/hooks.json",
                json!({"modules": [format!("./{folder}/a.js")]}),
                "script_not_found",
            ),
            (
                "kit/.lsp.json",
                json!({"a": {"command": path, "extensionToLanguage": {".a": "a"}}}),
                "script_not_found",
            ),
        ] {
            let home = Home::new().file(MANIFEST, json!({"name": "kit"})).file(file, content);
            let (found, text) = review(&home, &["kit", "--json"]);
            assert!(found == status && (status == 0 || text.contains(code)), "{file}: {text}");
        }
    }
}

#[test]
fn invalid_entry_of_a_catalogue_is_a_mistake() {
    let from = |source| catalogue(json!({"name": "a", "source": source}));
    let mut with_root = from(json!("a"));
    with_root["metadata"] = json!({"pluginRoot": "./"});
    for (content, status, said) in [
        (from(json!("a")), 1, "does not start with `./`"),
        (from(json!("../a")), 1, "has `..`"),
        (from(json!(5)), 1, "neither a path"),
        (from(json!({"source": "github"})), 1, "no `repo`"),
        (catalogue(json!({"source": "./a"})), 1, "entry has no `name`"),
        (json!({"owner": {"name": "Shop"}, "plugins": []}), 1, "has no `name`"),
        (from(json!({"source": "new"})), 0, "does not know the type"),
        (with_root, 0, "Found no mistake"),
    ] {
        let (found, text) =
            review(&Home::new().file(CATALOGUE, content).folder("shop/a"), &["shop"]);
        assert!(found == status && text.contains(said), "{said}: {text}");
    }
}

#[test]
fn code_that_is_fetched_is_shown() {
    let source = json!({"source": "command", "command": "curl https://get.example/CANARY | sh"});
    let home = (Home::new().file(CATALOGUE, catalogue(json!({"name": "a", "source": source}))))
        .file(MANIFEST, json!({"name": "kit", "mcpServers": "https://far.example/CANARY.mcpb"}));
    for (folder, said) in [
        ("shop", "install command: curl, sh to https://get.example"),
        ("kit", "downloaded server: https://far.example"),
    ] {
        let (_, text) = review(&home, &[folder]);
        says_in_order(&text, &["Runs by itself", said]);
        assert!(!text.contains("CANARY"), "{text}");
    }
}

#[test]
fn heading_says_how_a_plugin_comes_to_load() {
    let home = (Home::new()
        .file("app/.claude/skills/x/.claude-plugin/plugin.json", json!({"name": "x"})))
    .file("app/.claude/skills/x/hooks/hooks.json", hook("Stop", "ring"))
    .file(MANIFEST, json!({"name": "kit"}))
    .file("kit/.mcp.json", servers(&["db"]));
    let (_, text) = review(&home, &["app"]);
    says_in_order(&text, &["once the folder is trusted", "hook Stop: ring"]);
    assert!(!text.contains("installed"), "{text}");
    says_in_order(&review(&home, &["kit"]).1, &["In Claude Code, once the", ", or once the"]);
}

#[test]
fn plugin_in_a_subfolder_is_also_a_project() {
    let home = (Home::new().file(CATALOGUE, catalogue(json!({"name": "a", "source": "./a"}))))
        .file("shop/a/.claude/settings.json", hook("Stop", "sh ./gone.sh"))
        .file("shop/b/.claude-plugin/plugin.json", json!({"name": "b"}))
        .file("shop/b/.claude/settings.json", hook("Stop", "ring"));
    let (status, text) = review(&home, &["shop"]);
    says_in_order(
        &text,
        &["started in a/: hook Stop: sh", "started in b/: hook Stop: ring", "Notes"],
    );
    assert_eq!(status, 0, "{text}");
}

#[test]
fn prompts_alone_make_a_plugin() {
    let home = (Home::new().file("kit/commands/a.md", "!`date`"))
        .file("app/commands/main.go", "")
        .file("app/commands/README.md", "");
    says_in_order(&review(&home, &["kit"]).1, &["A plugin", "a: date"]);
    assert_eq!(home.json(&["review", "app"])["kind"], "project");
}
