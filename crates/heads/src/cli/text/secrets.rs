use std::collections::HashSet;

use heads::view::{Finding, Secrets};

use super::doctor;
use crate::cli::page::{Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::counted;

pub(crate) fn secrets(page: &mut Page, secrets: &Secrets) {
    // A file that several accounts or clients read is still one file to fix.
    let mut seen = HashSet::new();
    let findings: Vec<_> = secrets
        .findings
        .iter()
        .filter(|it| seen.insert((&it.file, &it.origin, &it.server, it.place, &it.name)))
        .collect();
    if !findings.is_empty() {
        page.table(
            &["SERVER", "PLACE"],
            &findings.iter().copied().map(row).collect::<Vec<_>>(),
            Overflow::Wrap,
        );
    }
    doctor::skipped(page, &secrets.skipped);
    page.gap();
    let read = counted(secrets.files_read, "file");
    let files = findings.iter().map(|finding| &finding.file).collect::<HashSet<_>>().len();
    match (findings.len(), secrets.skipped.len()) {
        (0, 0) => page.item(Mark::Good, &format!("Read {read}, and found no plain-text secret.")),
        (0, skipped) => page.item(
            Mark::Warn,
            &format!("Read {read} without a finding, but {skipped} could not be searched."),
        ),
        (found, _) => {
            let found = counted(found, "plain-text secret");
            page.item(
                Mark::Bad,
                &format!("Read {read}, and found what seems to be {found} in {files} of them."),
            );
        }
    }
}

fn row(finding: &Finding) -> Row {
    let (mark, tracked) = match finding.git_tracked {
        Some(true) => (Mark::Bad, " · tracked by git"),
        Some(false) => (Mark::Warn, ""),
        None => (Mark::Warn, " · git's index could not be read"),
    };
    let readable = if finding.readable_by_others { " · readable by other users" } else { "" };
    Row {
        group: format!("{}{tracked}{readable}", finding.file),
        mark,
        cells: vec![finding.server.clone(), finding.spot().to_string()],
        notes: vec![finding.fix.clone()],
    }
}
