//! The small pieces that both pages are made of. maud escapes every value that is put in.

use claude_model::{Connection, Level, State};
use maud::{Markup, html};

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
        html! { span.badge.(class) { i aria-hidden="true" { (sign) } (word) } }
    }
}

pub(super) fn state(state: State, needs_attention: bool) -> Markup {
    let tone = match state {
        State::Active if needs_attention => Tone::Warn,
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
    html! { p.fix { b { "Fix" } " " span { (prose(text)) } } }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_sets_code_and_stays_text() {
        assert_eq!(prose("Run `a <b>`.").into_string(), "Run <code>a &lt;b&gt;</code>.");
        assert_eq!(prose("`a`b` <i>").into_string(), "`a`b` &lt;i&gt;");
    }
}
