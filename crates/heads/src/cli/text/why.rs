use heads::State;
use heads::view::{Note, Why};

use super::{doctor, listing};
use crate::cli::page::{DIM, Mark, PLAIN, Page};
use crate::phrases::{client_title, hook_runs, pinning, runs};

/// What is said of each kind of row alike.
struct Definition<'a> {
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
    let clients = |state| {
        let mut clients: Vec<_> =
            definitions.iter().filter(|it| it.state == state).map(|it| it.whose.as_str()).collect();
        clients.sort_unstable();
        clients.dedup();
        clients.join(", ")
    };
    let (name, unknown) = (&why.name, clients(State::Unknown));
    page.title(&if why.active {
        format!("{name} loads here, in {}.", clients(State::Active))
    } else if why.certain {
        format!("{name} does not load here.")
    } else if unknown.is_empty() {
        format!("heads cannot tell whether {name} loads here: it could not read everything.")
    } else {
        format!("heads cannot tell whether {name} loads here in {unknown}.")
    });
    for definition in &definitions {
        page.gap();
        page.item(
            Mark::of(definition.state),
            &format!("{}: {} in {}", definition.state, definition.heading, definition.whose),
        );
        definition
            .details
            .iter()
            .filter(|it| !it.is_empty())
            .for_each(|detail| page.wrapped(4, DIM, detail));
        definition.reason.iter().for_each(|reason| page.wrapped(4, PLAIN, &reason.message));
        definition
            .warnings
            .iter()
            .for_each(|warning| page.wrapped(4, PLAIN, &format!("Note: {}", warning.message)));
        if let Some(fix) = definition.fix.filter(|fix| !why.next.iter().any(|step| step == fix)) {
            page.wrapped(4, PLAIN, &format!("Fix: {fix}"));
        }
    }
    doctor::skipped(page, &why.skipped);
    if !why.next.is_empty() {
        page.gap();
    }
    let lead = if definitions.is_empty() { "" } else { "Fix: " };
    why.next.iter().for_each(|step| page.step(&format!("{lead}{step}")));
}

fn definitions(why: &Why) -> Vec<Definition<'_>> {
    let of = |origin: &Option<String>| {
        origin.as_ref().map(|origin| format!(" of {origin}")).unwrap_or_default()
    };
    let servers = why.servers.iter().map(|it| Definition {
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
        heading: format!("{} {} {}{}", it.source.scope, it.kind, it.listed_as, of(&it.origin)),
        details: vec![it.path.clone()],
        whose: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let plugins = why.plugins.iter().map(|it| Definition {
        heading: format!("plugin {}{}", it.id, of(&it.origin)),
        details: Vec::from_iter(it.version.as_ref().map(|version| format!("version {version}"))),
        whose: client_title(it.client, it.account.as_deref()),
        state: it.state,
        reason: it.reason.as_ref(),
        fix: it.fix.as_deref(),
        warnings: &it.warnings,
    });
    let hooks = why.hooks.iter().map(|it| Definition {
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
