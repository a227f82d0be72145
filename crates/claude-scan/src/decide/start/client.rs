//! How each client starts a local server. The command-line clients were observed; Claude Desktop's
//! ways are from its documentation and from public reports. Of the others nothing is assumed.

use claude_model::Client;

#[derive(Clone, Copy)]
pub(super) struct Starter {
    /// Whether it is known to pass `command` and `args` on as they are: not split, and with a `~`.
    pub(super) is_literal: bool,
    pub(super) references: References,
    pub(super) cwd: Cwd,
    /// Whether it is an app that has neither a working folder nor the shell's `PATH`.
    pub(super) is_desktop_app: bool,
}

/// Which of `${NAME}` and `$NAME` it expands in `command` and `args`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum References {
    Neither,
    WithBraces,
    BothOrUnknown,
}

/// What it does with an entry's `cwd`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cwd {
    Ignored,
    Literal,
    /// It expands a `~` there, or may.
    Expanded,
}

impl Starter {
    pub(super) fn of(client: Client) -> Self {
        let observed =
            |references, cwd| Self { is_literal: true, references, cwd, is_desktop_app: false };
        match client {
            Client::ClaudeCode => observed(References::WithBraces, Cwd::Ignored),
            Client::ClaudeDesktop => {
                Self { is_desktop_app: true, ..observed(References::Neither, Cwd::Ignored) }
            }
            Client::Codex | Client::OpenCode => observed(References::Neither, Cwd::Literal),
            Client::Gemini => observed(References::BothOrUnknown, Cwd::Literal),
            Client::Copilot => observed(References::BothOrUnknown, Cwd::Expanded),
            _ => Self { is_literal: false, ..observed(References::BothOrUnknown, Cwd::Expanded) },
        }
    }
}
