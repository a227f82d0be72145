//! Withholds a secret wherever an item repeats it. A password that looks like an ordinary name is
//! detected only by its position, such as after `--password`, so it would otherwise be shown where
//! it is repeated, such as in the item's description.

use claude_model::detect::WITHHELD;
use claude_model::{Description, Details, Item, Label, say};

use crate::facts::SettingsFile;
use crate::format::Node;
use crate::secrets::Flagged;

/// The secrets in a skill's or a subagent's frontmatter, apart from `description`.
/// [`Description::new`] withholds the secrets in the description itself.
pub(super) fn beside_description(frontmatter: &Node) -> Flagged {
    Flagged::in_entry(&frontmatter.without("description"))
}

/// The secrets in the settings of a file.
pub(super) fn in_settings(file: &SettingsFile) -> Flagged {
    let Some(document) = &file.document else { return Flagged::default() };
    // A state file is mostly history, so search only the keys that are known to be settings.
    let is_setting = |key: &str| file.known_keys.is_none_or(|known| known.contains(&key));
    let settings = document.root.fields().filter(|(key, _)| is_setting(key));
    Flagged::in_entry(&Node::of_fields(settings.map(|(key, value)| (key.into(), value.clone()))))
}

pub(super) fn withhold(item: &mut Item, flagged: &Flagged) {
    if flagged.places.is_empty() {
        return;
    }
    let in_description =
        |text: &mut Description| *text = Description::new(&flagged.withhold(text.as_str()));
    let is_clean = |text: &str| flagged.withhold(text) == text;
    match &mut item.details {
        Details::Skill(skill) => in_description(&mut skill.description),
        Details::Agent(agent) => in_description(&mut agent.description),
        Details::Hook(hook) => {
            hook.matcher =
                hook.matcher.as_ref().map(|it| Label::new(&flagged.withhold(it.as_str())));
        }
        Details::Server(server) => {
            server.shape.variables.retain(|name| is_clean(name.as_str()));
            server.shape.headers.retain(|name| is_clean(name.as_str()));
        }
        Details::Setting(setting) => {
            for shown in setting.shown.iter_mut().filter(|shown| !is_clean(shown.as_str())) {
                *shown = say!("{}", WITHHELD);
            }
        }
        _ => {}
    }
    for field in &mut item.fields {
        field.shown.iter_mut().for_each(in_description);
        if !is_clean(field.name.as_str()) {
            field.name = say!("{}", Label::new(&flagged.withhold(field.name.as_str())));
        }
    }
}
