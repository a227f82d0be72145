//! Adds to a client's rows the warnings that are the same for every client. The rules say what
//! each server needs, the disk says whether it is there, and the rules judge the answer.

use claude_model::{Code, Note, State, say};

use crate::decide::start::{self, Findings};
use crate::decide::{NamedSkill, Row, Rows, Server};
use crate::read::{Disk, Reach, Workspace};

pub(super) fn add(disk: &Disk, at: Option<&Workspace>, mut rows: Rows) -> Rows {
    for row in &mut rows.servers {
        let may_start = row.may_load_if_approved();
        if may_start || row.verdict().state == State::Invalid {
            row.warnings.extend(start::misnamed_fields(&row.item));
        }
        if may_start {
            add_to_server(disk, at, row);
        }
    }
    // Only `why` tells of links, which are too common to be worth a line in a listing.
    if disk.reach >= Reach::Leads {
        for row in &mut rows.skills {
            row.warnings.extend(link_of(disk, &row.item));
        }
    }
    rows
}

fn add_to_server(disk: &Disk, at: Option<&Workspace>, row: &mut Row<Server>) {
    let folder = at.and_then(|at| at.here.folder.real_path());
    let client = row.item.entry.provenance.source.client;
    let Findings { warnings, needs } = Findings::of(&row.item, folder, disk.machine());
    let mut absent_folder = None;
    for need in &needs {
        // Of a folder that is absent, the files need not be named too.
        let path = need.sought.path();
        if path.zip(absent_folder).is_some_and(|(path, folder)| path.starts_with(folder)) {
            continue;
        }
        if let Some(warning) = need.judge(&disk.look_for(&need.sought), client, disk.machine()) {
            row.warnings.push(warning);
            absent_folder = absent_folder.or(path);
        }
    }
    row.warnings.extend(warnings);
}

fn link_of(disk: &Disk, skill: &NamedSkill) -> Option<Note> {
    let real = &skill.found.file.real;
    let location = disk.locate(real);
    if real.as_os_str().is_empty() || location.as_str().starts_with(skill.found.location.as_str()) {
        return None;
    }
    Some(Note::new(Code::Linked, say!("It is reached through a link, and is really {}.", location)))
}
