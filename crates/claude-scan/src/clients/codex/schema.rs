//! The settings in `config.toml` on which Codex refuses to start, outside the servers' own tables.
//!
//! Codex says so loudly, and gains words every week. So a word that the recorded version lacks is
//! only worth a warning: whoever has it either runs a newer Codex, or has already seen the error.

use claude_model::{Code, Location, Note, Scope, Sentence, say};

use crate::decide::recorded::{CODEX_CONFIG, Cost};
use crate::format::Node;

/// The version whose rules for a server's table these are.
pub(super) const CHECKED: &str = "Codex 0.177.3";

/// The first fault that stops Codex, or else the warnings.
pub(super) fn validate(root: &Node, scope: Scope, file: &Location) -> Result<Vec<Note>, Sentence> {
    let mut warnings = Vec::new();
    for fault in CODEX_CONFIG.faults(root) {
        let is_ignored = scope == Scope::Project
            && fault.keys.first().is_some_and(|key| CODEX_CONFIG.is_ignored_in_projects(key));
        match fault.cost {
            _ if is_ignored => {}
            Cost::Whole => return Err(fault.complaint),
            Cost::WholeForNow | Cost::Value => {
                let message = say!(
                    "{} has a value that heads does not know: {}. Unless your version is newer, correct it.",
                    file,
                    fault.complaint
                );
                warnings.push(Note::new(Code::UnknownValue, message));
            }
        }
    }
    Ok(warnings)
}
