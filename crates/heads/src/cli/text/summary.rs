use std::collections::BTreeSet;

use heads::view::Summary;

use crate::cli::page::{Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::counted;

pub(crate) fn summary(page: &mut Page, summary: &Summary) {
    let Summary { servers, skills, .. } = summary;
    let row = |name: String, servers: usize, skills: usize| {
        Row::new(Mark::None, vec![name, format!("{servers:>7}"), format!("{skills:>6}")])
    };
    let sources: BTreeSet<_> =
        servers.iter().chain(skills.iter()).map(|(source, _)| source).collect();
    let mut rows: Vec<_> = sources
        .into_iter()
        .map(|it| row(it.to_string(), servers.get(it), skills.get(it)))
        .collect();
    rows.push(row("total".into(), servers.total(), skills.total()));
    page.table(&["SOURCE", "SERVERS", "SKILLS"], &rows, Overflow::Wrap);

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
