//! What `heads why` says of a name that was searched for, and is not among the rows.

use maud::{Markup, html};

use super::claude::{self, Shown, nothing_matches, show_everything};
use super::filter::{Filter, query_in};
use super::layout::Links;
use super::parts::{self, prose};
use super::rows;
use crate::rows::{Entry, of_why};
use crate::view::{Listing, Why};
use crate::{Heads, Owner};

const ROWS_IN_SIGHT: usize = 4;
const MOST_SUGGESTIONS: usize = 8;

/// `why` is a scan of its own. So it is asked only where the rows leave the search unanswered:
/// none fits, or none of a project's has that very name.
pub(super) fn explain(
    heads: &Heads,
    owner: &Owner,
    links: &Links,
    filter: &Filter,
    shown: &Shown<'_>,
    everything: &Listing,
) -> Option<Markup> {
    let (search, names) = (filter.search.trim(), shown.names());
    let is_named = |name: &&str| name.eq_ignore_ascii_case(search);
    let is_answered =
        if filter.project.is_empty() { !names.is_empty() } else { names.iter().any(is_named) };
    if search.is_empty() || is_answered {
        return None;
    }
    // `why` takes a whole name, and a search may be a part of one.
    let only_search = Filter { search: search.into(), ..Filter::default() };
    let anywhere = claude::entries(everything, |row| only_search.row(row, false));
    let elsewhere = Vec::from_iter(&claude::names(&anywhere) - &names);
    let name = match elsewhere[..] {
        [only] if names.is_empty() => only,
        _ => elsewhere.iter().copied().find(is_named).unwrap_or(search),
    };
    let query = query_in(&filter.project, &filter.client, &filter.account).ok()?;
    let why = heads.why(owner, name, &query).ok()?;
    let rows = definitions(&why);
    if !names.is_empty() && (why.active || rows.is_empty()) {
        return None;
    }
    if !rows.is_empty() {
        return Some(answer(&why, rows, filter, links));
    }
    if elsewhere.is_empty() {
        let steps = html! { @for step in &why.next { p { (prose(step)) } } };
        return Some(nothing_matches(why.skipped.is_empty(), steps, links));
    }
    let suggestions = html! {
        p { "The filters hide these. Choose one to see why." }
        p.names {
            @for name in elsewhere.iter().take(MOST_SUGGESTIONS) {
                a href=(Filter { search: (*name).into(), ..filter.clone() }.link(links)) { (name) } " "
            }
            @if elsewhere.len() > MOST_SUGGESTIONS { "and " (elsewhere.len() - MOST_SUGGESTIONS) " more" }
        }
    };
    Some(parts::empty("Found elsewhere on this computer", suggestions))
}

fn definitions(why: &Why) -> Vec<Markup> {
    let entries = of_why(why).into_iter().filter_map(|row| Entry::new(vec![row]));
    entries.map(|entry| rows::entry(&entry, None, None)).collect()
}

/// Each row has its own reason and fix, so `next` would only repeat one.
fn answer(why: &Why, rows: Vec<Markup>, filter: &Filter, links: &Links) -> Markup {
    let place = match filter.project.as_str() {
        "" => "outside a project".to_owned(),
        project => format!("in {project}"),
    };
    html! {
        section #why aria-labelledby="why-title" {
            h2 #why-title data-announce {
                @if why.active {
                    (why.name) " loads " (place) ", but the filters hide it"
                } @else if why.certain {
                    (why.name) " does not load " (place)
                } @else {
                    "heads cannot tell whether " (why.name) " loads " (place)
                }
            }
            (parts::short_list(rows, ROWS_IN_SIGHT, "definition"))
            div.hint.last { (show_everything(links)) }
        }
    }
}
