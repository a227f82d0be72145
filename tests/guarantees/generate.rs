//! What the properties choose from: clients' files, entries, tokens and JSON.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

/// One client's file of servers.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClientFile {
    pub(super) path: &'static str,
    key: &'static str,
}

const CLIENT_FILES: [(&str, &str); 11] = [
    (".claude.json", "mcpServers"),
    (".config/Claude/claude_desktop_config.json", "mcpServers"),
    (".codex/config.toml", "mcp_servers"),
    (".cursor/mcp.json", "mcpServers"),
    (".config/Code/User/mcp.json", "servers"),
    (".codeium/windsurf/mcp_config.json", "mcpServers"),
    (".gemini/settings.json", "mcpServers"),
    (".config/zed/settings.json", "context_servers"),
    (".config/opencode/opencode.json", "mcp"),
    (".copilot/mcp-config.json", "mcpServers"),
    (".cline/data/settings/cline_mcp_settings.json", "mcpServers"),
];

impl ClientFile {
    pub(super) fn all() -> Vec<Self> {
        CLIENT_FILES.map(|(path, key)| Self { path, key }).into()
    }

    /// The file's text, for a map from names to entries.
    pub(super) fn holding(self, servers: &Value) -> String {
        match self.path.ends_with(".toml") {
            true => format!("# Servers\n{} = {}\n", self.key, inline_toml(servers)),
            false => format!("{:#}\n", json!({self.key: servers})),
        }
    }
}

fn inline_toml(value: &Value) -> String {
    let joined = |items: Vec<String>| items.join(", ");
    let pair = |(key, value)| format!("{} = {}", inline_toml(&json!(key)), inline_toml(value));
    match value {
        Value::Null => "1979-05-27".into(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(inline_toml).collect())),
        Value::Object(fields) => format!("{{{}}}", joined(fields.iter().map(pair).collect())),
        // TOML spells these as JSON does, but for one more character that it escapes.
        plain => plain.to_string().replace('\u{7f}', r"\u007f"),
    }
}

pub(super) fn client_file() -> impl Strategy<Value = ClientFile> {
    select(ClientFile::all())
}

/// An entry as JSON text, with `<secret>` in one of the places where people have put one.
pub(super) fn shape() -> impl Strategy<Value = String> {
    let shapes: Vec<Value> = serde_json::from_str(include_str!("../secret-shapes.json")).unwrap();
    let with_places = |shape: &Value| {
        let secrets = shape["secrets"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        secrets.fold(shape["entry"].to_string(), |entry, secret| entry.replace(secret, "<secret>"))
    };
    select(shapes.iter().map(with_places).collect::<Vec<_>>())
}

/// The entry of a [`shape`].
pub(super) fn entry(shape: &str, secret: &str) -> Value {
    let escaped = json!(secret).to_string();
    serde_json::from_str(&shape.replace("<secret>", &escaped[1..escaped.len() - 1])).unwrap()
}

/// A token in one of the forms that services issue. A shorter one can pass for a word.
pub(super) fn token() -> impl Strategy<Value = String> {
    // Drawn evenly: a pattern's own generator favours the ends of a range.
    let drawn = |alphabet: &'static str, length| {
        let characters = select(alphabet.chars().collect::<Vec<_>>());
        prop::collection::vec(characters, length).prop_map(String::from_iter).no_shrink()
    };
    const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    let prefix = select(&["ghp_", "sk-ant-api03-", "xoxb-", "AIza", "ntn_", "key-"][..]);
    prop_oneof![
        drawn(&BASE64[..62], 32..48),
        drawn(BASE64, 32..64),
        drawn(&BASE64[26..62], 32..48),
        drawn("0123456789abcdef", 32..65),
        (prefix, drawn(&BASE64[..62], 32..48)).prop_map(|(prefix, rest)| format!("{prefix}{rest}")),
    ]
}

/// Any JSON, mostly under the keys and with the words that clients give a meaning.
pub(super) fn any_json() -> impl Strategy<Value = Value> {
    let key =
        "command|args|env|environment|url|type|headers|oauth|enabled|disabled|path|cwd|.{0,6}";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        r"stdio|http|sse|ws|local|(https://|\$\{|:-|\}|[@/:= -]|.){0,8}".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 5, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            3 => prop::collection::btree_map(key, inner, 0..5).prop_map(Value::from_iter),
        ]
    })
}
