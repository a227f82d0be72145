//! A `commands` folder: each `.md` file below it, named by its path.

use std::path::PathBuf;

use foldhash::HashSet;
use safe_fs::{Entry, Kind};

use super::{Found, command};
use crate::files::Files;
use crate::locations::Folder;

/// Each level holds a folder open, and nobody types a command with more colons.
const DEEPEST: usize = 16;

pub(crate) fn commands(files: &Files<'_>, folder: &Folder) -> Vec<Found> {
    let mut found = Vec::new();
    if files.reads_skills() {
        walk(files, folder, &[], &mut HashSet::default(), &mut found);
    }
    found
}

fn walk(
    files: &Files<'_>,
    folder: &Folder,
    names: &[&str],
    seen: &mut HashSet<PathBuf>,
    found: &mut Vec<Found>,
) {
    if !seen.insert(folder.root.real_path().into()) {
        return;
    }
    if names.len() > DEEPEST {
        return files.refuse(&folder.path, safe_fs::Refusal::TooMany);
    }
    let entries = files.entries(folder);
    // A folder with a `SKILL.md` is one command, and its other files belong to that.
    let is_skill =
        |entry: &&Entry| entry.name.eq_ignore_ascii_case("SKILL.md") && !names.is_empty();
    let skill = entries.iter().find(is_skill);
    found.extend(skill.and_then(|it| command(files, folder, it.name.as_ref(), &names.join(":"))));
    for entry in &entries {
        let name = entry.name.to_string_lossy();
        match name.strip_suffix(".md").filter(|_| entry.kind != Kind::Folder) {
            Some(_) if skill.is_some() => {}
            Some(stem) => {
                let slot = [names, &[stem]].concat().join(":");
                found.extend(command(files, folder, entry.name.as_ref(), &slot));
            }
            None if entry.kind == Kind::File => {}
            None => {
                if let Some(inner) = files.enter(folder, &entry.name) {
                    walk(files, &inner, &[names, &[&name]].concat(), seen, found);
                }
            }
        }
    }
}
