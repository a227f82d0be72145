use std::collections::HashSet;

use heads::view::{Finding, Secrets};

use super::doctor;
use crate::cli::page::{DIM, Mark, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::counted;

pub(crate) fn secrets(page: &mut Page, secrets: &Secrets) {
    let findings = distinct(&secrets.findings);
    if !findings.is_empty() {
        page.table(
            &["WHERE", "SERVER", "PLACE"],
            &findings.iter().copied().map(row).collect::<Vec<_>>(),
            Overflow::Wrap,
        );
    }
    if let Some(first) = findings.first() {
        page.gap();
        page.paragraph(
            "To accept a false alarm, name it in .heads-accepted at the top of the repository, or in \
             ~/.config/heads/accepted. --json has each finding's line, such as:",
        );
        page.line(&format!("  {}", first.accept_line));
    }
    doctor::skipped(page, &secrets.skipped);
    page.gap();
    let read = counted(secrets.files_read, "file");
    let files = findings.iter().map(|finding| &finding.file).collect::<HashSet<_>>().len();
    let (mark, mut result) = match (findings.len(), secrets.skipped.len()) {
        (0, 0) if secrets.files_read == 0 => (Mark::Off, "Found no file to search".into()),
        (0, 0) => (Mark::Good, format!("Read {read}, and found no plain-text secret")),
        (0, skipped) => (
            Mark::Warn,
            format!(
                "Read {read} without a finding, but {skipped} could not be searched or followed up"
            ),
        ),
        (found, _) => {
            let found = counted(found, "plain-text secret");
            (
                Mark::Bad,
                format!("Read {read}, and found what seems to be {found} in {files} of them"),
            )
        }
    };
    if !secrets.accepted.is_empty() {
        result += &format!(
            ", apart from {}",
            counted(distinct(&secrets.accepted).len(), "accepted finding")
        );
    }
    page.item(mark, &format!("{result}."));
    page.wrapped(2, DIM, &secrets.covered);
}

/// A file that several accounts or clients read is still one file to fix.
fn distinct(findings: &[Finding]) -> Vec<&Finding> {
    let mut seen = HashSet::new();
    findings
        .iter()
        .filter(|it| seen.insert((&it.file, it.line, &it.origin, &it.server, it.place, &it.name)))
        .collect()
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
        cells: vec![
            format!("line {}", finding.line),
            finding.server.clone(),
            finding.spot().to_string(),
        ],
        notes: vec![finding.fix.clone()],
    }
}
