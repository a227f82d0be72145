//! The rows of hooks and subagents, as far as their files show.

use claude_model::{Code, ItemKind, Label, State, Verdict, Winner, say};

use super::layers::Layers;
use super::row::{Check, Row};
use crate::facts::{Entry, Hook};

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
    /// A setting holds one command, so the strongest file's replaces the others.
    pub(crate) fn check_is_strongest(&self, layers: &Layers<'_>) -> Check {
        let Some((_, layer)) = layers.strongest(&[&self.entry.name])? else { return Ok(()) };
        if layer.location == self.entry.file.location {
            return Ok(());
        }
        let reason = say!("{} sets it too, and wins.", layer.location);
        let fix = say!("Remove it from one of the two files.");
        let winner = Winner::Other {
            kind: ItemKind::Hook,
            provenance: layer.provenance.clone(),
            file: layer.location.clone(),
            name: Label::new(&self.entry.name),
        };
        Err(Verdict::new(State::Shadowed, Code::SameName, reason).fix(fix).won_by(winner))
    }
}
