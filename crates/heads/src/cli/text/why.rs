use heads::view::{Note, Why};
use heads::{Client, Code, State};

use super::{doctor, grouped, listing};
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
    client: Client,
    title: String,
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
    if why.servers.iter().any(|server| !server.secrets.is_empty()) {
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
fn answer(why: &Why, definitions: &[Definition<'_>]) -> String {
    let name = &why.name;
    let state = if why.active { State::Active } else { State::Unknown };
    let rows = || definitions.iter().filter(|row| row.state == state);
    let warnings = || rows().flat_map(|row| row.warnings);
    // A client that has only a project's files may not be installed at all.
    let is_in_use = |row: &&Definition<'_>| why.clients_in_use.contains(&row.client);
    let all = clients(rows().filter(is_in_use));
    let has_fault = |row: &&Definition<'_>| row.warnings.iter().any(|it| it.code.may_stop_server());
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
    } else if why.active && rows().any(|row| needs_attention(row.warnings)) {
        format!("{loads}, but has a warning.")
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
        let (state, titles) = (first.state, clients(alike.iter().copied()));
        let worst = alike.iter().find(|row| needs_attention(row.warnings)).unwrap_or(first);
        let mark = Mark::of(state, worst.warnings);
        if index == 0 {
            page.gap();
            page.item(mark, &format!("{state}: {} in {titles}", first.heading));
            for detail in first.details.iter().filter(|it| !it.is_empty()) {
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

fn clients<'a, 'b: 'a>(rows: impl Iterator<Item = &'a Definition<'b>>) -> String {
    let mut clients: Vec<_> = rows.map(|row| row.title.as_str()).collect();
    clients.sort_unstable();
    clients.dedup();
    match clients.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => clients.concat(),
    }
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
            runs(it) + &pinning(it).map(|pinning| format!(" ({pinning})")).unwrap_or_default(),
            match listing::env_and_headers(it).join(", ") {
                names if names.is_empty() => names,
                names => format!("with {names}"),
            },
        ],
        client: it.client,
        title: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let skills = why.skills.iter().map(|it| Definition {
        identity: [
            &why.skills
                .iter()
                .find(|first| Some(&first.id) == it.same_file_as.as_ref())
                .unwrap_or(it)
                .path,
            "",
            "",
        ],
        heading: format!("{} {} {}{}", it.source.scope, it.kind, it.listed_as, of(&it.origin)),
        details: vec![it.path.clone()],
        client: it.client,
        title: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let plugins = why.plugins.iter().map(|it| Definition {
        identity: [it.client.as_str(), &it.id, it.version.as_deref().unwrap_or_default()],
        heading: format!("plugin {}{}", it.id, of(&it.origin)),
        details: Vec::from_iter(it.version.as_ref().map(|version| format!("version {version}"))),
        client: it.client,
        title: client_title(it.client, it.account.as_deref()),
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
        client: it.client,
        title: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let agents = why.agents.iter().map(|it| Definition {
        identity: ["subagent", &it.path, &it.name],
        heading: format!("{} subagent {}{}", it.source.scope, it.listed_as, of(&it.origin)),
        details: vec![it.path.clone()],
        client: it.client,
        title: client_title(it.client, it.account.as_deref()),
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
