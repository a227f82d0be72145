//! What Codex asks of one server's table, once its layers are merged.

use std::path::Path;

use claude_model::{Code, KeyName, Location, Note, Sentence, say};

use crate::clients::codex::schema::CHECKED;
use crate::decide::Dialect;
use crate::decide::schema::{self, Schema, Type};
use crate::format::Node;
use crate::format::spelling::letters;
use crate::machine::Machine;

/// A plugin's entries may use Claude's `headers`.
pub(super) const DIALECT: Dialect = Dialect {
    variable_names: &["env_vars", "bearer_token_env_var"],
    headers: &["http_headers", "env_http_headers", "headers"],
    ..Dialect::COMMON
};

const COMMON: &Schema = &[
    ("enabled", Type::Flag),
    ("required", Type::Flag),
    ("startup_timeout_sec", Type::Number),
    ("startup_timeout_ms", Type::Whole),
    ("supports_parallel_tool_calls", Type::Flag),
    (
        "default_tools_approval_mode",
        Type::Words { known: &["auto", "prompt", "writes", "approve"], refused: &["always"] },
    ),
    ("tools", Type::Map),
    ("tool_timeout_sec", Type::Number),
    ("enabled_tools", Type::Texts),
    ("disabled_tools", Type::Texts),
    ("scopes", Type::Texts),
];

const LOCAL: &Schema = &[
    ("command", Type::Text),
    ("args", Type::Texts),
    ("env", Type::TextMap),
    ("env_vars", Type::ListOf(&Type::Either(&Type::Text, &Type::Fields(FORWARDED)))),
    ("cwd", Type::Text),
];

const REMOTE: &Schema = &[
    ("url", Type::Text),
    ("http_headers", Type::TextMap),
    ("env_http_headers", Type::TextMap),
    ("bearer_token_env_var", Type::Text),
    ("http_headers_helper", Type::Text),
    ("http_headers_helper_env_vars", Type::Texts),
    ("auth", Type::Words { known: &["oauth", "chatgpt", "ema_auth"], refused: &["bearer"] }),
    ("oauth", Type::Fields(OAUTH)),
    ("oauth_resource", Type::Text),
];

const OAUTH: &Schema =
    &[("client_id", Type::Text), ("client_secret", Type::Text), ("callback_port", Type::Whole)];
const FORWARDED: &Schema = &[("source", Type::OneOf(&["local", "remote"]))];

pub(super) fn validate(entry: &Node) -> Result<(), Sentence> {
    let has = |key| entry.get(key).is_some();
    schema::require(has("command") || has("url"), "it needs a `command` or a `url`")?;
    schema::require(
        !has("bearer_token"),
        "`bearer_token` is not accepted; use `bearer_token_env_var`",
    )?;
    let (own, other, kind) =
        if has("command") { (LOCAL, REMOTE, "command") } else { (REMOTE, LOCAL, "url") };
    if let Some((key, _)) = other.iter().find(|(key, _)| has(key)) {
        return Err(say!("`{}` does not go with `{}`", key, kind));
    }
    schema::check(entry, own)?;
    schema::check(entry, COMMON)?;
    for variable in entry.items_of("env_vars") {
        schema::require(
            variable.is_text() || variable.text_of("name").is_some(),
            "each of `env_vars` must be a name",
        )?;
    }
    let is_absolute =
        entry.text_of("http_headers_helper").is_some_and(|helper| Path::new(helper).is_absolute());
    schema::require(
        is_absolute || !has("http_headers_helper_env_vars"),
        "`http_headers_helper_env_vars` needs a `http_headers_helper` with an absolute path",
    )
}

pub(super) fn warnings(entry: &Node, file: &Location, machine: &Machine) -> Vec<Note> {
    let mut warnings = Vec::new();
    for fields in [COMMON, LOCAL, REMOTE] {
        warnings.extend(schema::warnings(entry, fields, file, CHECKED));
    }
    if entry.flag_of("disabled") == Some(true) {
        let message = say!("`disabled` switches nothing off in Codex. Write `enabled = false`.");
        warnings.push(Note::new(Code::IgnoredField, message));
    }
    warnings.extend(entry.fields().filter_map(|(key, _)| misspelt(key)));
    if let Some(name) = entry.text_of("bearer_token_env_var")
        && machine.variable(name).is_none()
        && let Some(name) = KeyName::referenced(name)
    {
        let message = say!("{} is not set, so Codex will not connect to it.", name);
        warnings.push(Note::new(Code::UnsetVariable, message));
    }
    let mut fields = entry.fields_of("env").chain(entry.fields_of("http_headers"));
    if fields.any(|(_, value)| value.text().is_some_and(|text| text.contains("${"))) {
        let message = say!(
            "Codex does not expand `${{NAME}}`. Use `env_vars`, `env_http_headers` or `bearer_token_env_var`."
        );
        warnings.push(Note::new(Code::UnexpandedSyntax, message));
    }
    warnings
}

/// The warning for one of Codex's long keys that is cut short or in another case.
fn misspelt(key: &str) -> Option<Note> {
    /// A shorter start may be that of any key.
    const FEWEST_LETTERS: usize = 11;
    let mut known = COMMON.iter().chain(REMOTE).map(|(known, _)| *known);
    if key.len() < FEWEST_LETTERS || key == "bearer_token" || known.clone().any(|it| it == key) {
        return None;
    }
    // The spellings of headers are the same for every client, and are judged with theirs.
    let start = letters(key);
    let meant = known.find(|it| !it.starts_with("http") && letters(it).starts_with(&start))?;
    let message = say!("Codex ignores `{}`. Rename it to `{}`.", KeyName::header(key)?, meant);
    (start.len() >= FEWEST_LETTERS).then(|| Note::new(Code::MisnamedField, message))
}
