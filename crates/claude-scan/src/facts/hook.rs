//! Hooks, as Claude Code and Codex both write them: `{Event: [{matcher, hooks: [hook]}]}`.

use std::sync::Arc;

use claude_model::{HookType, Provenance, Word};

use super::document::{Document, Entry};
use crate::format::Node;

/// One hook, or one setting that runs a command.
#[derive(Clone)]
pub(crate) struct Hook {
    /// Named after its event, or the setting's key. Its node is the hook as it is written.
    pub(crate) entry: Entry,
    pub(crate) matcher: Option<Node>,
    pub(crate) form: HookForm,
    /// The variables that the client's settings give it. The client's rules fill this in.
    pub(crate) settings_env: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HookForm {
    /// The hook is at position `index` in a matcher group, which is at position `group` in its
    /// event's list.
    InGroup { group: usize, index: usize },
    /// The hook is not nested properly: the event's list or the group's `hooks` list is missing.
    OutsideGroup,
    /// It is a setting such as `statusLine`.
    Setting,
}

/// A hook, with the key of its event and its group's matcher.
pub(crate) type WrittenHook<'a> = (&'a str, Option<&'a Node>, &'a Node, HookForm);

/// Whatever stands in a hook's place in `events`, well-formed or not.
pub(crate) fn written_hooks(events: &Node) -> Vec<WrittenHook<'_>> {
    if *events == Node::Unread {
        return vec![("hooks", None, events, HookForm::OutsideGroup)];
    }
    let mut found = Vec::new();
    // Codex keeps what the user has reviewed under `state`.
    for (event, groups) in events.fields().filter(|it| it.0 != "state" && *it.1 != Node::Null) {
        for (group, node) in groups.one_or_many().iter().enumerate() {
            let hooks = node.get("hooks");
            let is_nested = groups.is_list() && hooks.is_some_and(Node::is_list);
            for (index, hook) in hooks.unwrap_or(node).one_or_many().iter().enumerate() {
                let form = if is_nested {
                    HookForm::InGroup { group, index }
                } else {
                    HookForm::OutsideGroup
                };
                found.push((event, node.get("matcher"), hook, form));
            }
        }
    }
    found
}

impl Document {
    /// The hooks of `events`, a map in this file.
    pub(crate) fn hooks(&self, events: Option<&Node>, provenance: &Arc<Provenance>) -> Vec<Hook> {
        let mut hooks = Vec::new();
        for (event, matcher, node, form) in events.map(written_hooks).unwrap_or_default() {
            let line = node.first_line().or_else(|| events?.line_at(&[event]));
            let entry = self.entry_on(line, event, node.clone(), provenance);
            hooks.push(Hook { entry, matcher: matcher.cloned(), form, settings_env: Node::Null });
        }
        hooks
    }

    /// The hooks under `hooks`, and those of `settings` that this file sets.
    pub(crate) fn hooks_and_settings(
        &self,
        settings: &[&str],
        provenance: &Arc<Provenance>,
    ) -> Vec<Hook> {
        let mut hooks = self.hooks(self.root.get("hooks"), provenance);
        for key in settings {
            if let Some(node) = self.root.get(key) {
                let entry = self.entry_on(self.root.line_at(&[key]), key, node.clone(), provenance);
                hooks.push(Hook {
                    entry,
                    matcher: None,
                    form: HookForm::Setting,
                    settings_env: Node::Null,
                });
            }
        }
        hooks
    }
}

impl Hook {
    pub(crate) fn of_setting(entry: Entry) -> Self {
        Self { entry, matcher: None, form: HookForm::Setting, settings_env: Node::Null }
    }

    pub(crate) fn kind(&self) -> HookType {
        match self.entry.node.text_of("type") {
            Some(word) => HookType::from_word(word).unwrap_or(HookType::Unknown),
            None if self.form == HookForm::Setting => HookType::Command,
            None => HookType::Unknown,
        }
    }

    pub(crate) fn runs_command(&self) -> bool {
        matches!(self.kind(), HookType::Command | HookType::Unknown)
    }

    pub(crate) fn written(&self) -> WrittenHook<'_> {
        (&self.entry.name, self.matcher.as_ref(), &self.entry.node, self.form)
    }
}
