//! A plugin's own variables: its folders, and `${user_config.key}` from `pluginConfigs`.

use std::sync::Arc;

use claude_model::{Code, KeyName, Label, State, Verdict, say};

use crate::clients::claude_code::facts::{Contents, ServerOrigin};
use crate::clients::claude_code::rules::variables::{expanded_texts, references};
use crate::clients::claude_code::settings::Settings;
use crate::decide::{Check, Lookup};
use crate::facts::Entry;
use crate::format::Node;

/// What tells this plugin's endpoints from another's that are written the same.
pub(crate) fn variables(
    settings: &Settings<'_>,
    id: &str,
    contents: &Contents,
) -> Arc<[(String, String)]> {
    let mut variables = vec![
        ("CLAUDE_PLUGIN_ROOT".into(), contents.path.to_string_lossy().into_owned()),
        ("CLAUDE_PLUGIN_DATA".into(), format!("data/{id}")),
    ];
    for (key, option) in contents.declared.fields_of("userConfig") {
        let set = value(settings, &["pluginConfigs", id, "options", key]).ok().flatten();
        if let Some(text) = set.or(option.get("default")).and_then(Node::text) {
            variables.push((format!("user_config.{key}"), text.into()));
        }
    }
    variables.into()
}

/// A server needs the options that it uses, and a bundle all of its required ones.
pub(super) fn check(
    settings: &Settings<'_>,
    id: &str,
    contents: &Contents,
    entry: &Entry,
    origin: &ServerOrigin,
) -> Check {
    let used = expanded_texts(&entry.node).flat_map(|(text, _)| references(text));
    let mut keys: Vec<_> = used.filter_map(|inside| inside.strip_prefix("user_config.")).collect();
    let mut declared = contents.declared.get("userConfig").unwrap_or(&Node::Null);
    if let ServerOrigin::Bundle(options) = origin {
        declared = options;
        keys.extend(options.fields().map(|(key, _)| key));
    }
    for key in keys {
        let option = declared.get(key);
        let is_needed = option.is_none_or(|option| {
            option.flag_of("required") == Some(true) && option.get("default").is_none()
        });
        let of_bundle = ["pluginConfigs", id, "mcpServers", &entry.name, key];
        if is_needed
            && value(settings, &["pluginConfigs", id, "options", key])?.is_none()
            && (!matches!(origin, ServerOrigin::Bundle(_))
                || value(settings, &of_bundle)?.is_none())
        {
            contents.manifest.was_read()?;
            return Err(missing(id, key, option));
        }
    }
    Ok(())
}

fn missing(id: &str, key: &str, option: Option<&Node>) -> Verdict {
    let name = match KeyName::header(key) {
        Some(name) if option.is_some() => say!("the option {}", name),
        _ => say!("an option"),
    };
    let (state, reason) = if option.and_then(|option| option.flag_of("sensitive")) == Some(true) {
        let reason =
            say!("It needs {}, which is kept in a credential store that heads never opens.", name);
        (State::Unknown, reason)
    } else {
        (State::Invalid, say!("It needs {}, which is not set.", name))
    };
    let fix = say!("Type `/plugin` in Claude Code, and configure {}.", Label::new(id));
    Verdict::new(state, Code::NotConfigured, reason).fix(fix)
}

/// Claude Code does not take a plugin's options from a project's settings.
fn value<'a>(settings: &Settings<'a>, path: &[&str]) -> Lookup<&'a Node> {
    let found = settings.all.only(|layer| !layer.is_in_project()).strongest(path)?;
    Ok(found.map(|(value, _)| value))
}
