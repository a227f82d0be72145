//! The symbol in front of a row, such as ✓. Every interface gets the mark from this module, so a
//! row has the same mark everywhere.

use crate::word::words;
use crate::{Code, Connection, Level, State};

words! {
    /// How a row is doing, at a glance. The row always says the same in words.
    Mark {
        /// It loads, or works, and nothing about it needs correcting.
        Good = "good",
        /// It needs attention.
        Warn = "warn",
        /// It cannot load or work.
        Bad = "bad",
        /// It is not in use, or the row is only for information.
        Off = "off",
        /// heads cannot tell.
        Unknown = "unknown",
    }
}

impl Mark {
    /// The mark for an item that is in `state` and has warnings with these codes.
    pub fn of_item(state: State, warnings: impl Iterator<Item = Code> + Clone) -> Self {
        let has = |wanted: fn(Code) -> bool| warnings.clone().any(wanted);
        match state {
            // No client can be started in a folder that is gone.
            State::Active if has(|code| code == Code::ProjectGone) => Self::Off,
            State::Active | State::Unknown if has(Code::needs_attention) => Self::Warn,
            State::Active if has(|code| code == Code::SwitchNotRead) => Self::Unknown,
            State::Active => Self::Good,
            State::Pending | State::Ignored => Self::Warn,
            State::Invalid | State::Blocked | State::Rejected => Self::Bad,
            State::Disabled | State::Shadowed | State::OnDemand => Self::Off,
            State::Unknown => Self::Unknown,
        }
    }

    /// The mark for a server that a client has tried to connect to. A server that connects can
    /// still need attention: its warnings may say that it lacks a token, or starts only from this
    /// shell.
    pub fn of_connection(state: Connection, mut warnings: impl Iterator<Item = Code>) -> Self {
        match state {
            Connection::Connected if warnings.any(Code::needs_attention) => Self::Warn,
            Connection::Connected => Self::Good,
            Connection::NeedsAuth => Self::Warn,
            Connection::Failed => Self::Bad,
            Connection::Disabled => Self::Off,
            Connection::Unknown => Self::Unknown,
        }
    }

    /// For a problem of that level.
    pub const fn of_level(level: Level) -> Self {
        match level {
            Level::Ok => Self::Good,
            Level::Info => Self::Off,
            Level::Warn => Self::Warn,
            Level::Fail => Self::Bad,
        }
    }
}
