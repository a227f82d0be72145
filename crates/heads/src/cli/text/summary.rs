use std::collections::BTreeSet;

use heads::view::Summary;

use crate::cli::page::{DIM, Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::counted;

pub(crate) fn summary(page: &mut Page, summary: &Summary) {
    let Summary { servers, distinct_skills_by_source: skills, distinct_skills, .. } = summary;
    let row = |client: &str, scope: &str, servers: usize, skills: usize| {
        let cells = [client.into(), scope.into(), format!("{servers:>7}"), format!("{skills:>6}")];
        Row::new(Mark::None, cells.into())
    };
    let sources: BTreeSet<_> =
        servers.iter().chain(skills.iter()).map(|(source, _)| source).collect();
    let mut rows: Vec<_> = sources
        .into_iter()
        .map(|it| row(it.client.title(), it.scope.as_str(), servers.get(it), skills.get(it)))
        .collect();
    rows.push(row("Total", "", servers.total(), *distinct_skills));
    page.table(&["CLIENT", "SCOPE", "SERVERS", "SKILLS"], &rows, Overflow::Wrap);
    if skills.total() > *distinct_skills {
        page.wrapped(2, DIM, "A skill that several clients share counts once in the total.");
    }

    page.gap();
    let states: Vec<_> =
        summary.states.iter().map(|(state, count)| format!("{count} {state}")).collect();
    if !states.is_empty() {
        page.paragraph(&format!("Servers: {}.", states.join(", ")));
    }
    page.paragraph(&format!(
        "{}, {}, {}, {} skipped.",
        counted(summary.plugins, "plugin"),
        counted(summary.connectors, "connector"),
        counted(summary.secrets, "plain-text secret"),
        counted(summary.skipped, "file"),
    ));
}
