//! The small pieces that the pages are made of. maud escapes every value that is put in.

use claude_model::{Connection, Level, Mark};
use maud::{Markup, html};

use crate::Error;
use crate::phrases::{self, counted};
use crate::view::Note;

/// About as many characters as fit on one line of a phone.
const SHORT_NAME: usize = 36;

/// A mark's sign beside a word, so that colour only repeats what is said.
pub(super) fn badge(mark: Mark, word: &str) -> Markup {
    let (class, sign) = match mark {
        Mark::Good => ("good", "✓"),
        Mark::Warn => ("warn", "!"),
        Mark::Bad => ("bad", "✕"),
        Mark::Off => ("off", "–"),
        _ => ("off", "?"),
    };
    html! { span.badge.(class) { i aria-hidden="true" { (sign) } span { (word) } } }
}

/// For news that is neither good nor bad.
pub(super) fn info_badge(word: &str) -> Markup {
    html! { span.badge.info { i aria-hidden="true" { "i" } span { (word) } } }
}

pub(super) fn connection(state: Connection, warnings: &[Note]) -> Markup {
    let mark = Mark::of_connection(state, warnings.iter().map(|warning| warning.code));
    badge(mark, &phrases::connection(state))
}

pub(super) fn level(level: Level) -> Markup {
    badge(Mark::of_level(level), level.as_str())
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

/// A fix whose command one click selects, to be copied.
pub(super) fn fix_with_command(text: &str, command: Option<&str>) -> Markup {
    let parts = command.and_then(|command| Some((command, text.split_once(command)?)));
    let Some((command, (before, after))) = parts else { return fix(text) };
    html! {
        p.fix { b { "Fix" } " " span {
            (prose(before.trim_end_matches('`'))) code.command { (command) } (prose(after.trim_start_matches('`')))
        } }
    }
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
