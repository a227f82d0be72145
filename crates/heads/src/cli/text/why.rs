use std::collections::BTreeMap;

use heads::view::{Note, Why};
use heads::{Code, State};

use super::{doctor, listing};
use crate::cli::page::{BOLD, DIM, Mark, PLAIN, Page};
use crate::phrases::{
    client_title, counted, heading_of, hook_runs, needs_attention, pinning, runs,
};

/// Of the definitions in other projects, no more get a block.
const MOST_ELSEWHERE: usize = 2;

/// What is said of each kind of row alike.
struct Definition<'a> {
    /// The same for the rows that several clients or accounts have for one entry or file.
    identity: [&'a str; 3],
    heading: String,
    details: Vec<String>,
    whose: String,
    state: State,
    reason: Option<&'a Note>,
    fix: Option<&'a str>,
    warnings: &'a [Note],
}

pub(crate) fn why(page: &mut Page, why: &Why) {
    let definitions = definitions(why);
    page.title(&answer(why, &definitions));
    // Whoever asks for a package wants to see everyone who runs it.
    let is_package = why.servers.iter().flat_map(|it| &it.package).any(|it| it.name == why.name);
    let mut elsewhere = 0;
    for rows in grouped(&definitions, |row| row.identity) {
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
    doctor::skipped(page, &why.skipped);
    if !why.next.is_empty() {
        page.gap();
    }
    let lead = if definitions.is_empty() { "" } else { "Fix: " };
    why.next.iter().for_each(|step| page.wrapped(0, BOLD, &format!("{lead}{step}")));
}

/// The first line.
fn answer(why: &Why, definitions: &[Definition<'_>]) -> String {
    let name = &why.name;
    let state = if why.active { State::Active } else { State::Unknown };
    let rows = || definitions.iter().filter(|row| row.state == state);
    let warnings = || rows().flat_map(|row| row.warnings);
    let all = clients(rows());
    let may_stop =
        clients(rows().filter(|row| row.warnings.iter().any(|it| it.code.may_stop_server())));
    let only_in = if may_stop == all { String::new() } else { format!(" in {may_stop}") };
    if why.active && !may_stop.is_empty() {
        format!("{name} loads here, in {all}, but may not start or work{only_in}.")
    } else if why.active && warnings().any(|it| it.code == Code::DescriptionDropped) {
        format!("{name} loads here, in {all}, but is over the budget for skills.")
    } else if why.active && rows().any(|row| needs_attention(row.warnings)) {
        format!("{name} loads here, in {all}, but has a warning.")
    } else if why.active {
        format!("{name} loads here, in {all}.")
    } else if why.certain {
        format!("{name} does not load here.")
    } else if all.is_empty() {
        format!("heads cannot tell whether {name} loads here: it could not read everything.")
    } else if may_stop.is_empty() {
        format!("heads cannot tell whether {name} loads here in {all}.")
    } else {
        format!(
            "{name} may not start or work{only_in}, and heads cannot tell whether it loads here in {all}."
        )
    }
}

/// One definition. Clients that agree about it share their lines, and nothing is said twice.
fn block(page: &mut Page, rows: &[&Definition<'_>], next: &[String]) {
    // Each of some clients has its own words for "the files do not show".
    let is_unsettled = |row: &Definition<'_>| row.reason.is_some_and(listing::is_unknown_rule);
    let verdicts = grouped(rows.iter().copied(), |row| {
        (row.state, row.reason.filter(|_| !is_unsettled(row)).map(|reason| &reason.message))
    });
    let mut said = Vec::new();
    for (index, alike) in verdicts.iter().enumerate() {
        let Some(first) = alike.first() else { continue };
        let (state, whose) = (first.state, clients(alike.iter().copied()));
        let worst = alike.iter().find(|row| needs_attention(row.warnings)).unwrap_or(first);
        let mark = Mark::of(state, worst.warnings);
        if index == 0 {
            page.gap();
            page.item(mark, &format!("{state}: {} in {whose}", first.heading));
            for detail in first.details.iter().filter(|it| !it.is_empty()) {
                page.wrapped(4, DIM, detail);
            }
        } else {
            page.item(mark, &format!("{state} in {whose}"));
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

/// The rows that have the same key, in the order of each group's first.
fn grouped<'a, T, K: Ord>(
    rows: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let mut groups = BTreeMap::<K, (usize, Vec<&T>)>::new();
    for (index, row) in rows.into_iter().enumerate() {
        groups.entry(key(row)).or_insert((index, Vec::new())).1.push(row);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|(first, _)| *first);
    groups.into_iter().map(|(_, rows)| rows).collect()
}

fn clients<'a, 'b: 'a>(rows: impl Iterator<Item = &'a Definition<'b>>) -> String {
    let mut clients: Vec<_> = rows.map(|row| row.whose.as_str()).collect();
    clients.sort_unstable();
    clients.dedup();
    clients.join(", ")
}

fn definitions(why: &Why) -> Vec<Definition<'_>> {
    let of = |origin: &Option<String>| {
        origin.as_ref().map(|origin| format!(" of {origin}")).unwrap_or_default()
    };
    let servers = why.servers.iter().map(|it| Definition {
        identity: [&it.file, &it.name, it.origin.as_deref().unwrap_or_default()],
        heading: format!("{} server {}{}", it.source.scope, it.listed_as, of(&it.origin)),
        details: vec![
            it.file.clone(),
            [runs(it)].into_iter().chain(listing::given(it)).collect::<Vec<_>>().join(", "),
            pinning(it).unwrap_or_default(),
        ],
        whose: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let skills = why.skills.iter().map(|it| Definition {
        identity: [it.same_file_as.as_ref().unwrap_or(&it.id), "", ""],
        heading: format!("{} {} {}{}", it.source.scope, it.kind, it.listed_as, of(&it.origin)),
        details: vec![it.path.clone()],
        whose: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let plugins = why.plugins.iter().map(|it| Definition {
        identity: [it.client.as_str(), &it.id, it.version.as_deref().unwrap_or_default()],
        heading: format!("plugin {}{}", it.id, of(&it.origin)),
        details: Vec::from_iter(it.version.as_ref().map(|version| format!("version {version}"))),
        whose: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let hooks = why.hooks.iter().map(|it| Definition {
        identity: ["hook", &it.id, ""],
        heading: format!("{} hook {}{}", it.source.scope, it.event, of(&it.origin)),
        details: vec![
            it.file.clone(),
            hook_runs(it),
            it.matcher.as_ref().map(|matcher| format!("for {matcher}")).unwrap_or_default(),
        ],
        whose: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let agents = why.agents.iter().map(|it| Definition {
        identity: ["subagent", &it.path, &it.name],
        heading: format!("{} subagent {}{}", it.source.scope, it.listed_as, of(&it.origin)),
        details: vec![it.path.clone()],
        whose: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let mut definitions: Vec<_> =
        servers.chain(skills).chain(plugins).chain(hooks).chain(agents).collect();
    definitions.sort_by_key(|definition| definition.state != State::Active);
    definitions
}
