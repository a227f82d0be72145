//! Adds the warnings that are the same for every client, such as a missing program. The rules in
//! `decide::start` say what each server and hook needs, this module looks for that on disk, and the
//! rules judge the result. What each server and hook would run is also worked out here, because a
//! script is listed only if it exists.

use std::path::Path;

use claude_model::{Client, Code, Note, Scope, State, say};

use super::shape;
use crate::decide::settings::Setting;
use crate::decide::start::runs::{self, Reading, Surroundings};
use crate::decide::start::{self, Findings};
use crate::decide::{NamedSkill, Rows, Server};
use crate::facts::{Entry, Found, Hook, OtherFile, Runs, Sought};
use crate::read::{Disk, Reach, Workspace};
use crate::secrets::Flagged;

pub(super) fn add(disk: &Disk, at: Option<&Workspace>, mut rows: Rows) -> Rows {
    for row in &mut rows.servers {
        let may_start = row.may_ever_load();
        if may_start || row.verdict().state == State::Invalid {
            row.warnings.extend(start::misnamed_fields(&row.item));
        }
        if may_start {
            let folder = at.and_then(|at| at.here.folder.real_path());
            let findings = Findings::of(&row.item, folder, disk.machine());
            let mut warnings = judge(disk, findings, row.item.entry.provenance.source.client);
            // If the entry still has a placeholder, report only that: its other faults are likely
            // to disappear once the placeholder is filled in.
            if let Some(blank) = start::blank_left_in(&row.item) {
                let first = warnings.into_iter().find(|warning| warning.code == Code::Placeholder);
                warnings = vec![first.unwrap_or(blank)];
            }
            row.warnings.extend(warnings);
        }
        let Server { entry, dialect, .. } = &row.item;
        let is_remote = shape::is_remote(&entry.node, dialect);
        let runs = runs::of_server(row, is_remote, surroundings(disk, at, entry));
        row.runs = Some(with_scripts(disk, at, runs, entry, row.plugin_folder.as_deref()));
    }
    for row in &mut rows.hooks {
        let entry = &row.item.entry;
        let has_secret = !Flagged::in_entry(&entry.node).places.is_empty();
        let (runs, findings) = runs::of_hook(row, has_secret, surroundings(disk, at, entry));
        if row.may_ever_load() {
            row.warnings.extend(judge(disk, findings, entry.provenance.source.client));
        }
        let plugin = row.plugin_folder.as_deref();
        row.runs = Some(with_scripts(disk, at, runs, &row.item.entry, plugin));
    }
    // Only `why` mentions links. They are too common to be worth a line in a listing.
    if disk.reach >= Reach::Leads {
        for row in &mut rows.skills {
            row.warnings.extend(link_of(disk, &row.item));
        }
    }
    rows
}

/// What a setting would run and, if `is_checked` is set, warnings about why it cannot run.
/// `folders` are the folders of the plugin and of the skill that contain the setting.
pub(super) fn runs_of_setting(
    disk: &Disk,
    at: Option<&Workspace>,
    found: &Setting<'_>,
    is_checked: bool,
    folders: (Option<&Path>, Option<&Path>),
) -> Option<(Box<Runs>, Vec<Note>)> {
    let (document, key) = found.file.document.as_ref().zip(found.keys.last())?;
    let hook = Hook::of_setting(document.entry(
        key,
        found.with_arguments().clone(),
        &found.file.provenance,
    ));
    let (entry, reading) = (&hook.entry, Reading { is_command: found.is_command(), is_checked });
    let (runs, findings) = runs::of_setting(&hook, reading, folders, surroundings(disk, at, entry));
    let warnings = judge(disk, findings, entry.provenance.source.client);
    Some((with_scripts(disk, at, runs, entry, folders.0), warnings))
}

/// Reads the scripts that the commands in these files name.
pub(super) fn add_scripts(disk: &Disk, at: Option<&Workspace>, files: &mut [OtherFile]) {
    for file in files {
        let Some(document) = &file.commands else { continue };
        let hook =
            Hook::of_setting(document.entry(&file.name, document.root.clone(), &file.provenance));
        let (entry, reading) = (&hook.entry, Reading { is_command: false, is_checked: false });
        let (runs, _) =
            runs::of_setting(&hook, reading, (None, None), surroundings(disk, at, entry));
        file.runs = Some(with_scripts(disk, at, runs, entry, None));
    }
}

/// The folders against which an entry's paths are resolved. In a scan of all projects, an entry of
/// the user or of a plugin is a single item, so its scripts must not depend on which project is
/// being read.
fn surroundings<'a>(disk: &'a Disk, at: Option<&'a Workspace>, entry: &Entry) -> Surroundings<'a> {
    let is_projects = matches!(entry.provenance.source.scope, Scope::Project | Scope::Local);
    let at = at.filter(|at| at.is_asked_about || is_projects);
    Surroundings {
        machine: disk.machine(),
        folder: at.and_then(|at| at.here.folder.real_path()),
        repository: at.and_then(|at| {
            disk.machine().reviewed.as_deref().or(at.git_root.as_ref()?.folder.real_path())
        }),
    }
}

/// Records which of the scripts exist, and reads them if this scan opens scripts.
fn with_scripts(
    disk: &Disk,
    at: Option<&Workspace>,
    mut runs: Runs,
    entry: &Entry,
    plugin: Option<&Path>,
) -> Box<Runs> {
    for script in &mut runs.scripts {
        let found = disk.look_for(&Sought::Path(script.path.clone()));
        script.exists = matches!(found, Found::File | Found::Program(_));
    }
    runs.script_files = disk.read_scripts(&runs.scripts, entry, plugin, at);
    runs.into()
}

fn judge(disk: &Disk, findings: Findings, client: Client) -> Vec<Note> {
    let (mut warnings, mut absent_folder) = (Vec::new(), None);
    for need in &findings.needs {
        // If a folder has been reported as missing, do not also report the files in it.
        let path = need.sought.path();
        if path.zip(absent_folder).is_some_and(|(path, folder)| path.starts_with(folder)) {
            continue;
        }
        if let Some(warning) = need.judge(&disk.look_for(&need.sought), client, disk.machine()) {
            warnings.push(warning);
            absent_folder = absent_folder.or(path);
        }
    }
    if findings.needs.iter().any(|need| need.is_any_node(client)) {
        let disk = disk.for_no_client();
        let folder = disk.in_home(".nvm/versions/node");
        warnings.extend(start::oldest_node(&disk.names(&folder), &disk.locate(&folder.path)));
    }
    warnings.extend(findings.warnings);
    warnings.dedup();
    warnings
}

fn link_of(disk: &Disk, skill: &NamedSkill) -> Option<Note> {
    let real = &skill.found.file.real;
    let location = disk.locate(real);
    if real.as_os_str().is_empty() || location.as_str().starts_with(skill.found.location.as_str()) {
        return None;
    }
    Some(Note::new(Code::Linked, say!("It is reached through a link, and is really {}.", location)))
}
