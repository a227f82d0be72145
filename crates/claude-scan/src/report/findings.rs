//! The plain-text secrets in servers' entries, with what is known of the files that hold them.

use std::sync::Arc;

use claude_model::{Finding, Label, Place, say};

use super::order::order;
use crate::decide::Server;
use crate::facts::File;
use crate::read::{Disk, git};
use crate::secrets;

/// A finding of which git has not been asked yet.
pub(super) struct Found(Finding, Arc<File>);

pub(super) fn in_server(server: &Server) -> Vec<Found> {
    let written =
        if server.parts.is_empty() { std::slice::from_ref(&server.entry) } else { &server.parts };
    let mut found = Vec::new();
    for entry in written {
        let (name, client) = (Label::new(&entry.name), entry.provenance.source.client);
        let mut number = 0;
        for place in secrets::places(&entry.node) {
            number += usize::from(place.part != Place::Env || place.name.is_none());
            let finding = Finding {
                file: entry.file.location.clone(),
                provenance: (*entry.provenance).clone(),
                fix: secrets::fix(client, server.dialect.reference, &name, &place, number),
                server: name.clone(),
                place,
                git_tracked: None,
                readable_by_others: entry.file.readable_by_others,
            };
            found.push(Found(finding, entry.file.clone()));
        }
    }
    found
}

/// Each finding once, worst first.
pub(super) fn merge(disk: &Disk, found: Vec<Found>) -> Vec<Finding> {
    let tracked =
        git::tracked(disk, found.iter().map(|Found(_, file)| file.real.as_path()).collect());
    let mut findings = Vec::new();
    for Found(finding, file) in &found {
        let mut finding =
            Finding { git_tracked: tracked.get(file.real.as_path()).copied(), ..finding.clone() };
        if finding.git_tracked == Some(true) {
            finding.fix = say!("Revoke it: git keeps it in history. {}", finding.fix);
        }
        findings.push(finding);
    }
    findings.sort_by_cached_key(|it| {
        let danger = (it.git_tracked != Some(true), !it.readable_by_others);
        (
            danger,
            it.file.clone(),
            it.server.clone(),
            it.place.clone(),
            order(&it.provenance, "", ""),
        )
    });
    findings.dedup();
    findings
}
