//! The totals at the top of the first page. Each links to its section.

use claude_model::State;
use maud::{Markup, html};

use super::claude::Shown;
use super::parts::may_not_start;

/// `none` is what a tile says when it counts nothing.
pub(super) fn tiles(shown: &Shown<'_>, none: &str) -> Markup {
    let Shown { servers, skills, plugins, hooks, agents, findings } = shown;
    let stopped = servers.iter().filter(|it| may_not_start(it)).count();
    let dropped =
        skills.iter().filter(|rows| rows.iter().any(|it| super::rows::is_dropped(it))).count();
    let tracked = findings.iter().filter(|it| it.git_tracked == Some(true)).count();
    let warning = |count: usize, words: &str| (count > 0).then(|| format!("{count} {words}"));
    let in_plain_text = (!findings.is_empty()).then(|| "in plain text".to_owned());
    let best_states = skills.iter().filter_map(|rows| rows.iter().map(|it| it.state).min());
    let of_rows = |section: &str, noun: &str, states: Vec<State>, warning: Option<String>| {
        let note = match states.iter().filter(|state| **state == State::Active).count() {
            _ if states.is_empty() => none.to_owned(),
            active if active == states.len() => "all active".to_owned(),
            active => format!("{active} active"),
        };
        tile(section, noun, states.len(), &note, warning)
    };
    html! {
        ul.tiles data-announce {
            (of_rows("servers", "server", servers.iter().map(|it| it.state).collect(), warning(stopped, "may not start")))
            (of_rows("skills", "skill", best_states.collect(), warning(dropped, "over the budget")))
            (of_rows("plugins", "plugin", plugins.iter().map(|it| it.state).collect(), None))
            (of_rows("hooks", "hook", hooks.iter().map(|it| it.state).collect(), None))
            (of_rows("agents", "subagent", agents.iter().map(|it| it.state).collect(), None))
            (tile("secrets", "secret", findings.len(), none, warning(tracked, "tracked by git").or(in_plain_text)))
        }
    }
}

/// A warning takes the place of the note.
fn tile(section: &str, noun: &str, count: usize, note: &str, warning: Option<String>) -> Markup {
    html! {
        li {
            a.card.(section).warns[warning.is_some()] href=[(count > 0).then(|| format!("#{section}"))] {
                b { (count) } " " span { (noun) @if count != 1 { "s" } } " "
                small { (warning.as_deref().unwrap_or(note)) } " "
            }
        }
    }
}
