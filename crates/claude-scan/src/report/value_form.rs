//! Classifies each value of a server's entry, so that heads can print a command that copies the
//! server without showing the value.

use claude_model::{KeyName, Server, ValueForm};

use crate::decide::meaning;
use crate::format::Node;
use crate::machine::Machine;

/// `text` is a value of the entry's [meaning]. Every name and path comes from `listed`, so the
/// result shows nothing that a listing withholds.
pub(super) fn of(
    text: &str,
    listed: &Server,
    settings_env: &Node,
    machine: &Machine,
) -> Option<ValueForm> {
    let path = machine.locate(meaning::expanded(text, settings_env, machine).as_ref());
    // A `~` that is written in the entry is not expanded, so it names no script.
    if !text.starts_with('~') && listed.runs.scripts.contains(&path) {
        return Some(ValueForm::Script(path));
    }
    let known = || listed.runs.variables.iter().chain(&listed.shape.variables);
    let mut names = Vec::<KeyName>::new();
    for name in meaning::references(text) {
        names.extend(known().find(|it| it.as_str() == name && !names.contains(it)).cloned());
    }
    let only = |text: &str| names.first().filter(|name| text == format!("${{{name}}}")).cloned();
    match text.strip_prefix("Bearer ") {
        _ if let Some(name) =
            names.iter().find(|name| settings_env.get(name.as_str()).is_some()) =>
        {
            Some(ValueForm::FromSettings(name.clone()))
        }
        _ if let Some(name) = only(text) => Some(ValueForm::Variable(name)),
        Some(token) if names.is_empty() || only(token).is_some() => {
            Some(ValueForm::Bearer(only(token)))
        }
        _ if !names.is_empty() => Some(ValueForm::Mentions(names)),
        _ if matches!(text, "-y" | "--yes") && !listed.runs.packages.is_empty() => {
            Some(ValueForm::Yes)
        }
        _ => None,
    }
}
