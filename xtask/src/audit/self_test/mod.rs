//! `audit --self-test`: each check must find the faults that are made for it.
//!
//! No fault depends on the text of the product's code. A check that reads the sources gets a copy
//! with something added, and one that runs the program gets a wrapper that misbehaves. Each check
//! runs once, with all of its faults, and must give each fault's own finding.

mod sources;
pub(crate) mod wrapper;

use anyhow::{Result, ensure};

use super::{Check, Report, Status, Subject, print};
use crate::workspace;

struct Fault {
    check: &'static str,
    about: &'static str,
    /// Parts of one finding. Together they fit no other fault, and no tree that passes the audit.
    finding: &'static [&'static str],
    kind: Kind,
}

enum Kind {
    Source(sources::Edit),
    /// The wrapper does this when it gets exactly these arguments.
    Program(&'static str, wrapper::Action),
}

pub(super) fn run(checks: &[Check]) -> Result<Status> {
    let wrapped = Subject::workspace()?.with_wrapper(wrapper::command()?);
    let mut status = Status::Clean;
    for (name, check) in checks {
        let all = sources::FAULTS.iter().chain(wrapper::FAULTS);
        let faults: Vec<_> = all.filter(|fault| fault.check == *name).collect();
        ensure!(!faults.is_empty(), "nothing shows that the check {name} can fail");
        let report = if faults.iter().any(|fault| matches!(fault.kind, Kind::Source(_))) {
            // The build folder stays between runs, so that dependencies are checked only once.
            let folder = workspace::target()?.join("audit-self-test");
            check(&sources::edited_copy(&folder, &faults)?)?
        } else {
            check(&wrapped)?
        };
        for fault in faults {
            status = status.max(print(name, &Ok(fault.look_for(&report.findings))));
        }
    }
    Ok(status)
}

impl Fault {
    /// A clean report if the fault was found. Otherwise it has what was found instead.
    fn look_for(&self, findings: &[String]) -> Report {
        let mut report = Report { covered: format!("finds: {}", self.about), findings: Vec::new() };
        if !findings.iter().any(|found| self.finding.iter().all(|part| found.contains(part))) {
            report.findings.push(format!("no finding says: {}", self.finding.join(" … ")));
            report.findings.extend_from_slice(findings);
        }
        report
    }
}
