//! What is known at one point of a hook's line, for the rules in `needs`.

use claude_model::{Code, Note, Sentence};

use crate::decide::start::{Findings, words};
use crate::facts::Hook;
use crate::format::launcher::has;
use crate::format::shell::Condition;

pub(super) struct Needs<'a> {
    pub(super) hook: &'a Hook,
    /// Whether warnings may name the command's words. False if the entry holds a secret, because a
    /// shell may take a part of the secret for a program.
    pub(super) may_name: bool,
    pub(super) findings: Findings,
    /// The words that the line has had so far, as they are written and as paths.
    pub(super) mentioned: Vec<String>,
    /// Whether the line has done something that makes later checks unreliable, such as installing a
    /// package.
    pub(super) is_unsure: bool,
    /// Whether it may have ended at an `exit`.
    pub(super) may_have_ended: bool,
}

/// How the command that is being read is started.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    pub(super) condition: Condition,
    /// Whether a shell has expanded its words.
    pub(super) is_by_shell: bool,
    /// Whether a wrapper or an assignment decides how its program is found, as `uv run` does.
    pub(super) has_own_search: bool,
}

impl<'a> Needs<'a> {
    pub(super) fn new(hook: &'a Hook, may_name: bool) -> Self {
        Self {
            hook,
            may_name,
            findings: Findings::default(),
            mentioned: Vec::new(),
            is_unsure: hook.entry.node.text_of("shell") == Some("powershell"),
            may_have_ended: false,
        }
    }

    pub(super) fn warn(&mut self, code: Code, message: Sentence) {
        self.findings.warnings.push(Note::new(code, message));
    }
}

/// Whether the command inside `wrapper` is looked for in another way than on the client's `PATH`.
pub(super) fn has_own_search(wrapper: &str, arguments: &[String]) -> bool {
    let name = words::program_name(wrapper);
    let reads_profile = |it: &String| {
        it == "--login" || (it.starts_with('-') && it.len() <= 4 && it.contains(['l', 'i']))
    };
    has("uv sudo doas cmd zsh", name)
        || (has("sh bash env", name) && arguments.iter().any(reads_profile))
        || sets_search_path(arguments)
}

pub(super) fn sets_search_path(words: &[String]) -> bool {
    words.iter().any(|word| word.starts_with("PATH="))
}
