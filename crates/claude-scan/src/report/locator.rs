//! Where a server's entry is written, for a program that reads the entry itself.
//!
//! A path or key that was cleaned, shortened or withheld would lead nowhere, or to another entry.
//! So a locator is returned only if every part of it can be shown exactly as it is written.

use std::path::Path;

use claude_model::{FileFormat, Key, KeyName, Label, Location, Locator};

use crate::decide::{Row, Server};
use crate::facts::{Entry, Step};
use crate::machine::Machine;

/// The locator of the server's own entry and, for a merged server, the locators of all its parts,
/// from lowest to highest precedence. An incomplete set would mislead, so if any part has no
/// locator, none is returned.
pub(super) fn of_server(row: &Row<Server>, machine: &Machine) -> (Option<Locator>, Vec<Locator>) {
    let server = &row.item;
    let plugin_root = row.plugin_folder.as_deref().and_then(|folder| exact_path(folder, machine));
    let parts = if server.parts.len() > 1 { &server.parts[..] } else { &[] };
    let parts: Option<Vec<_>> = parts.iter().map(|part| of_entry(part, machine)).collect();
    match (of_entry(&server.entry, machine), parts) {
        (Some(own), Some(parts)) => (Some(Locator { plugin_root, ..own }), parts),
        _ => (None, Vec::new()),
    }
}

fn of_entry(entry: &Entry, machine: &Machine) -> Option<Locator> {
    let format = entry.file.format;
    let file = if format == FileFormat::Variable {
        entry.file.location.clone()
    } else {
        exact_path(&entry.file.real, machine)?
    };
    let (mut keys, mut above) = (Vec::new(), "");
    for step in entry.keys.steps()? {
        let name = match step {
            Step::Key(name) => &**name,
            Step::Index(index) => {
                keys.push(Key::Index(*index));
                continue;
            }
        };
        // A misspelt key for the servers is shown only if it could be the name of a field.
        if keys.is_empty() && entry.stray.is_some() {
            KeyName::header(name)?;
        }
        keys.push(exact_key(name, keys.len() == 1 && above == "projects")?);
        above = name;
    }
    Some(Locator { file, format, keys, plugin_root: None })
}

fn exact_path(path: &Path, machine: &Machine) -> Option<Location> {
    let location = machine.locate(path);
    (machine.path_of(&location) == path).then_some(location)
}

fn exact_key(name: &str, is_project: bool) -> Option<Key> {
    if is_project {
        let path = Location::new(name, &[""]);
        (path.as_str() == name).then_some(Key::Project(path))
    } else {
        let label = Label::new(name);
        (label.as_str() == name).then_some(Key::Name(label))
    }
}
