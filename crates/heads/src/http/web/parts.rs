//! The small pieces that the pages are made of. maud escapes every value that is put in.

use claude_model::{Connection, Level, State};
use maud::{Markup, html};

use crate::Error;
use crate::phrases::{counted, needs_attention};
use crate::view::{Note, Server};

/// About as many characters as fit on one line of a phone.
const SHORT_NAME: usize = 36;

/// How a state is drawn. Each tone has a sign and stands beside a word, so colour only repeats it.
#[derive(Clone, Copy)]
pub(super) enum Tone {
    Good,
    Warn,
    Bad,
    Off,
    Info,
    Unknown,
}

impl Tone {
    pub(super) fn badge(self, word: &str) -> Markup {
        let (class, sign) = match self {
            Self::Good => ("good", "✓"),
            Self::Warn => ("warn", "!"),
            Self::Bad => ("bad", "✕"),
            Self::Off => ("off", "–"),
            Self::Info => ("info", "i"),
            Self::Unknown => ("off", "?"),
        };
        html! { span.badge.(class) { i aria-hidden="true" { (sign) } span { (word) } } }
    }
}

/// Whether the client may load the server, and the files show why it would then not start.
pub(super) fn may_not_start(server: &Server) -> bool {
    matches!(server.state, State::Active | State::Unknown)
        && server.warnings.iter().any(|warning| warning.code.may_stop_server())
}

pub(super) fn server_state(server: &Server) -> Markup {
    if may_not_start(server) {
        return Tone::Warn.badge("may not start");
    }
    state(server.state, &server.warnings)
}

pub(super) fn state(state: State, warnings: &[Note]) -> Markup {
    let tone = match state {
        State::Active if needs_attention(warnings) => Tone::Warn,
        State::Active => Tone::Good,
        State::Pending | State::Ignored => Tone::Warn,
        State::Invalid | State::Blocked | State::Rejected => Tone::Bad,
        State::Disabled | State::Shadowed | State::OnDemand => Tone::Off,
        _ => Tone::Unknown,
    };
    tone.badge(state.as_str())
}

pub(super) fn connection(connection: Connection) -> Markup {
    let tone = match connection {
        Connection::Connected => Tone::Good,
        Connection::NeedsAuth => Tone::Warn,
        Connection::Failed => Tone::Bad,
        Connection::Disabled => Tone::Off,
        _ => Tone::Unknown,
    };
    tone.badge(&connection.as_str().replace('_', " "))
}

pub(super) fn level(level: Level) -> Markup {
    let tone = match level {
        Level::Ok => Tone::Good,
        Level::Warn => Tone::Warn,
        Level::Fail => Tone::Bad,
        _ => Tone::Info,
    };
    tone.badge(level.as_str())
}

/// A name or a path. One that is too long for a line breaks between its parts.
pub(super) fn name(text: &str) -> Markup {
    html! {
        span.name {
            @if text.len() <= SHORT_NAME {
                (text)
            } @else {
                @for part in text.split_inclusive(['/', '\\', ':', '@', '_']) { (part) wbr; }
            }
        }
    }
}

/// The script puts the reader's own time zone in place of UTC.
pub(super) fn time(rfc_3339: &str) -> Markup {
    html! { time datetime=(rfc_3339) { (rfc_3339.replace('T', " ").replace('Z', " UTC")) } }
}

/// A sentence, with what it has between backticks set as code.
pub(super) fn prose(text: &str) -> Markup {
    // A name may hold a backtick. With an odd number of them, the pairs cannot be told.
    if text.matches('`').count() % 2 == 1 {
        return html! { (text) };
    }
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

pub(super) fn fix(text: &str) -> Markup {
    labelled("Fix", text)
}

pub(super) fn labelled(label: &str, text: &str) -> Markup {
    html! { p.fix { b { (label) } " " span { (prose(text)) } } }
}

pub(super) fn list(rows: impl Iterator<Item = Markup>) -> Markup {
    html! { ul.card.rows { @for row in rows { (row) } } }
}

/// A list whose rows after the first `in_sight` open on demand.
pub(super) fn short_list(rows: Vec<Markup>, in_sight: usize, noun: &str) -> Markup {
    let (first, rest) = rows.split_at(in_sight.min(rows.len()));
    let more = if first.is_empty() { noun.to_owned() } else { format!("more {noun}") };
    html! {
        ul.card.rows {
            @for row in first { (row) }
            @if !rest.is_empty() {
                li { details.more {
                    summary { "Show " (counted(rest.len(), &more)) }
                    ul.rows { @for row in rest { (row) } }
                } }
            }
        }
    }
}

/// One line of a row's details. It is left out where there is nothing to say.
pub(super) fn fact(term: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> Markup {
    let mut values = values.into_iter().peekable();
    html! {
        @if values.peek().is_some() {
            dt { (term) }
            dd { @for value in values { code { (value.as_ref()) } " " } }
        }
    }
}

/// A titled part of a page, with the number of its rows.
pub(super) fn section(id: &str, title: &str, count: usize, body: Markup) -> Markup {
    html! {
        @if count > 0 {
            section id=(id) aria-labelledby={ (id) "-title" } {
                h2 id={ (id) "-title" } { (title) " " span.count { (count) } }
                (body)
            }
        }
    }
}

/// What stands in place of a page's rows where it has none.
pub(super) fn empty(title: &str, body: Markup) -> Markup {
    html! { div.card.empty { h2 { (title) } (body) } }
}

/// What stands in place of a page's rows when heads could not do what was asked.
pub(super) fn failed(title: &str, error: &Error, next: Markup) -> Markup {
    empty(title, html! { p { (prose(&error.to_string())) } (next) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_sets_code_and_stays_text() {
        assert_eq!(prose("Run `a <b>`.").into_string(), "Run <code>a &lt;b&gt;</code>.");
        assert_eq!(prose("`a`b` <i>").into_string(), "`a`b` &lt;i&gt;");
    }
}
