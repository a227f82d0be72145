use heads::view::Why;
use heads::{Code, ItemKind, State};

use super::{doctor, listing};
use crate::cli::page::{BOLD, DIM, Mark, PLAIN, Page};
use crate::phrases::{counted, grouped, heading_of};
use crate::rows::{self, Row};

/// Of the definitions in other projects, no more get a block.
const MOST_ELSEWHERE: usize = 2;

pub(crate) fn why(page: &mut Page, why: &Why) {
    let definitions = rows::of_why(why);
    page.title(&answer(why, &definitions));
    if let Some(lacking) = lacking(why, &definitions) {
        page.wrapped(0, BOLD, &lacking);
    }
    // Whoever asks for a package wants to see everyone who runs it.
    let is_package = why.servers.iter().flat_map(|it| &it.package).any(|it| it.name == why.name);
    let mut elsewhere = 0;
    for rows in grouped(&definitions, |row| identity(row, why)) {
        let is_elsewhere = !is_package
            && rows.iter().all(|row| row.reason.is_some_and(|it| it.code == Code::OtherProject));
        elsewhere += usize::from(is_elsewhere);
        if !is_elsewhere || elsewhere <= MOST_ELSEWHERE {
            block(page, &rows, &why.next);
        }
    }
    if elsewhere > MOST_ELSEWHERE {
        let more = counted(elsewhere - MOST_ELSEWHERE, "more definition");
        page.gap();
        page.wrapped(0, DIM, &format!("Other projects have {more}, which `--json` lists."));
    }
    if definitions.iter().any(|row| !row.secrets.is_empty()) {
        page.gap();
        page.wrapped(0, DIM, listing::SECRET_FOOTNOTE);
    }
    doctor::skipped(page, &why.skipped);
    if !why.next.is_empty() {
        page.gap();
    }
    let lead = if definitions.is_empty() { "" } else { "Fix: " };
    why.next.iter().for_each(|step| page.wrapped(0, BOLD, &format!("{lead}{step}")));
}

/// The first line.
fn answer(why: &Why, definitions: &[Row<'_>]) -> String {
    let name = &why.name;
    let state = if why.active { State::Active } else { State::Unknown };
    let rows = || definitions.iter().filter(|row| row.state == state);
    let warnings = || rows().flat_map(|row| row.warnings);
    // A client that has only a project's files may not be installed at all.
    let is_in_use = |row: &&Row<'_>| why.clients_in_use.contains(&row.client);
    let all = clients(rows().filter(is_in_use));
    let has_fault = |row: &&Row<'_>| row.may_not_start();
    let may_stop = rows().any(|row| has_fault(&row));
    let stopped = clients(rows().filter(is_in_use).filter(has_fault));
    let within =
        |clients: &str| if clients.is_empty() { String::new() } else { format!(" in {clients}") };
    let only_in = if stopped == all { String::new() } else { within(&stopped) };
    let comma = if all.is_empty() { "" } else { "," };
    let (loads, in_all) = (format!("{name} loads here{comma}{}", within(&all)), within(&all));
    if why.active && all.is_empty() && !why.clients_in_use.is_empty() {
        let but = if may_stop { ", where it may not start or work" } else { "" };
        format!("{name} is known to load here only in a client with no file in your home{but}.")
    } else if why.active && may_stop {
        format!("{loads}, but may not start or work{only_in}.")
    } else if why.active && warnings().any(|it| it.code == Code::DescriptionDropped) {
        format!("{loads}, but is over the budget for skills.")
    } else if why.active && rows().any(|row| row.mark() == heads::Mark::Warn) {
        format!("{loads}, but has a warning.")
    } else if why.active && rows().all(|row| row.mark() == heads::Mark::Unknown) {
        format!("{loads}, unless it is switched off where heads cannot see.")
    } else if why.active {
        format!("{loads}.")
    } else if why.certain {
        format!("{name} does not load here.")
    } else if rows().next().is_none() {
        format!("heads cannot tell whether {name} loads here: it could not read everything.")
    } else if may_stop {
        format!(
            "{name} may not start or work{only_in}, and heads cannot tell whether it loads here{in_all}."
        )
    } else {
        format!("heads cannot tell whether {name} loads here{in_all}.")
    }
}

/// For a name that loads in some clients, those that have it and do not load it here.
fn lacking(why: &Why, definitions: &[Row<'_>]) -> Option<String> {
    let may_load = |row: &&Row<'_>| matches!(row.state, State::Active | State::Unknown);
    let served: Vec<_> = definitions.iter().filter(may_load).map(|row| row.client).collect();
    let is_lacking =
        |row: &&Row<'_>| why.clients_in_use.contains(&row.client) && !served.contains(&row.client);
    let lacking = clients(definitions.iter().filter(is_lacking));
    (why.active && !lacking.is_empty()).then(|| format!("It does not load here in {lacking}."))
}

/// One definition. Clients that agree about it share their lines, and nothing is said twice.
fn block(page: &mut Page, rows: &[&Row<'_>], next: &[String]) {
    // Each of some clients has its own words for "the files do not show".
    let is_unsettled = |row: &Row<'_>| row.reason != row.own_reason();
    let verdicts = grouped(rows.iter().copied(), |row| {
        (row.state, row.own_reason().map(|reason| &reason.message))
    });
    let mut said = Vec::new();
    for (index, alike) in verdicts.iter().enumerate() {
        let Some(first) = alike.first() else { continue };
        let (state, titles) = (first.state, clients(alike.iter().copied()));
        let worst = alike.iter().find(|row| row.mark() == heads::Mark::Warn).unwrap_or(first);
        let mark = Mark::from(worst.mark());
        if index == 0 {
            page.gap();
            page.item(mark, &format!("{state}: {} in {titles}", heading(first)));
            for detail in &details(first) {
                page.wrapped(4, DIM, detail);
            }
        } else {
            page.item(mark, &format!("{state} in {titles}"));
        }
        let is_explained = index > 0 && is_unsettled(first);
        let mut lines = Vec::new();
        lines.extend(first.reason.filter(|_| !is_explained).map(|it| it.message.clone()));
        for warning in alike.iter().flat_map(|row| row.warnings) {
            lines.push(format!("{}: {}", heading_of(warning), warning.message));
        }
        let fix = first.fix.filter(|fix| !is_explained && !next.iter().any(|step| step == fix));
        lines.extend(fix.map(|fix| format!("Fix: {fix}")));
        for line in lines {
            if !said.contains(&line) {
                page.wrapped(4, PLAIN, &line);
                said.push(line);
            }
        }
    }
}

fn clients<'a, 'b: 'a>(rows: impl Iterator<Item = &'a Row<'b>>) -> String {
    let mut clients: Vec<_> = rows.map(Row::client_title).collect();
    clients.sort_unstable();
    clients.dedup();
    match clients.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => clients.concat(),
    }
}

/// The same for the rows that several clients or accounts have for one entry or file.
fn identity<'a>(row: &Row<'a>, why: &'a Why) -> (ItemKind, [Option<&'a str>; 3]) {
    let parts = match row.kind {
        ItemKind::Skill => {
            let skill = |id: &str| why.skills.iter().find(|skill| skill.id == id);
            let first = skill(row.id).and_then(|own| skill(own.same_file_as.as_deref()?));
            [first.map(|first| first.path.as_str()).or(row.file), None, None]
        }
        // One file can have several hooks for an event.
        ItemKind::Hook => [Some(row.id), None, None],
        _ => [row.file.or(Some(row.client.as_str())), Some(row.name), row.origin],
    };
    (row.kind, parts)
}

/// `project server db of ~/app`.
fn heading(row: &Row<'_>) -> String {
    let scope = row.scope.map(|scope| format!("{scope} ")).unwrap_or_default();
    let origin = row.origin.map(|origin| format!(" of {origin}")).unwrap_or_default();
    format!("{scope}{} {}{origin}", row.noun, row.listed_as)
}

/// Its file, what it runs, and with what.
fn details(row: &Row<'_>) -> Vec<String> {
    let mut details = Vec::from_iter(row.file.map(String::from));
    if !row.is_prose && !row.about.is_empty() {
        let lead = if row.kind == ItemKind::Plugin { "version " } else { "" };
        let runs = row.facts.iter().filter(|(heading, _)| *heading == "Runs");
        let pinning: String = runs.flat_map(|(_, it)| it).map(|it| format!(" ({it})")).collect();
        details.push(format!("{lead}{}{pinning}", row.about));
    }
    let (lead, qualifier) = &row.qualifier;
    details.extend((!qualifier.is_empty()).then(|| format!("{lead} {qualifier}")));
    details
}
