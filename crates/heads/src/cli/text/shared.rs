//! `heads health --share`. Its only input is a view that cannot hold a name.

use heads::ItemKind;
use heads::view::{Platform, SharedHealth, SharedProblem};

use crate::cli::page::{DIM, Mark, PLAIN, Page};
use crate::phrases::{counted, grouped};

pub(crate) fn shared_health(page: &mut Page, health: &SharedHealth) {
    let system = match health.system {
        Platform::Linux => "Linux",
        Platform::MacOs => "macOS",
        Platform::Windows => "Windows",
        _ => "another system",
    };
    let kernel = health.kernel.map(|version| format!(", kernel {version}")).unwrap_or_default();
    page.title(&format!("heads {} on {system}{kernel}", health.heads));
    for rows in grouped(health.problems.iter(), |row| (row.level, row.code)) {
        let Some(first) = rows.first() else { continue };
        page.item(
            first.level.into(),
            &format!("{}: {}", first.code.as_str(), first.code.meaning()),
        );
        for alike in grouped(rows.iter().copied(), |row| (noun(row), place(row))) {
            let mut numbers: Vec<_> = alike.iter().map(|row| format!("#{}", row.subject)).collect();
            numbers.dedup();
            let Some(row) = alike.first() else { continue };
            let subjects = noun(row).map(|noun| format!("{noun} {}", numbers.join(", ")));
            let parts: Vec<_> = subjects.into_iter().chain(place(row)).collect();
            page.wrapped(4, PLAIN, &parts.join(" · "));
        }
    }
    if health.left_out > 0 {
        page.item(Mark::None, &format!("And {}.", counted(health.left_out, "more problem")));
    }
    page.gap();
    match (health.ok, health.complete) {
        (true, true) => page.item(Mark::Good, "No failure and no warning."),
        (true, false) => {
            page.item(Mark::Unknown, "No failure and no warning, in the files that were read.")
        }
        _ => {}
    }
    page.wrapped(
        0,
        DIM,
        "This report has no name, path or host. `heads health` has those, and the fixes.",
    );
}

fn noun(row: &SharedProblem) -> Option<&'static str> {
    row.kind.map(|kind| if kind == ItemKind::Agent { "subagent" } else { kind.as_str() })
}

fn place(row: &SharedProblem) -> Vec<String> {
    let parts = [
        row.client.map(|client| client.title().to_owned()),
        row.account.map(|number| format!("account {number}")),
        row.scope.map(|scope| format!("{scope} scope")),
        row.here.then(|| "this folder".into()),
    ];
    parts.into_iter().flatten().collect()
}
