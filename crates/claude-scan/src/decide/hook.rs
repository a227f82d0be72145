//! Builds the rows of hooks and subagents, with the checks that all clients share.

use claude_model::{Code, ItemKind, Label, State, Verdict, Winner, say};

use super::layers::Layers;
use super::row::{Check, Row};
use super::schema;
use crate::facts::{Entry, Hook, HookForm};
use crate::format::spelling;

impl Row<Hook> {
    pub(crate) fn hook(hook: &Hook) -> Self {
        Self::of_entry(hook.clone(), &hook.entry)
    }
}

impl Row<Entry> {
    /// The entry's node is the subagent's frontmatter, or all of its TOML file.
    pub(crate) fn agent(agent: &Entry) -> Self {
        let mut row = Self::of_entry(agent.clone(), agent);
        // What was not read is listed as skipped, and may be a folder.
        row.is_listed &= !agent.file.real.as_os_str().is_empty();
        row
    }
}

impl Hook {
    /// Fails if the hook's event is not among the client's `events`. The verdict suggests the event
    /// that was probably meant.
    pub(crate) fn check_event(&self, events: impl Iterator<Item = &'static str> + Clone) -> Check {
        let Entry { name, node, file, provenance, .. } = &self.entry;
        if self.form == HookForm::Setting
            || node.has_unread_part()
            || events.clone().any(|event| event == &**name)
        {
            return Ok(());
        }
        let complaint = say!("{} has no event of this name", provenance.source.client.title());
        let Some(meant) = spelling::nearest(name, events) else {
            return Err(schema::invalid_entry(&complaint, &file.location));
        };
        let complaint = say!("{}, and `{}` was probably meant", complaint, meant);
        let fix = say!("In {}, rename the event to `{}`.", file.location, meant);
        Err(schema::invalid_entry(&complaint, &file.location).fix(fix))
    }

    /// Fails if a file with higher precedence sets the same setting. A setting holds only one
    /// command, so that file's command replaces this one.
    pub(crate) fn check_is_strongest(&self, layers: &Layers<'_>) -> Check {
        let Some((_, layer)) = layers.strongest(&[&self.entry.name])? else { return Ok(()) };
        if layer.location == self.entry.file.location {
            return Ok(());
        }
        let reason = say!("{} sets it too, and wins.", layer.location);
        let fix = say!(
            "To use this one, remove `{}` from {}.",
            Label::new(&self.entry.name),
            layer.location
        );
        let winner = Winner::Other {
            kind: ItemKind::Hook,
            provenance: layer.provenance.clone(),
            file: layer.location.clone(),
            name: Label::new(&self.entry.name),
        };
        Err(Verdict::new(State::Shadowed, Code::SameName, reason).fix(fix).won_by(winner))
    }
}
