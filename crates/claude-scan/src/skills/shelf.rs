//! A folder of skills, one level deep: `<name>/SKILL.md`.

use std::ffi::OsString;
use std::rc::Rc;

use claude_model::{Code, Label, SkillKind, State, Verdict, say};
use safe_fs::{Entry, Kind};

use super::{Found, command, skill};
use crate::files::{Files, Purpose};
use crate::locations::Folder;

/// How far below a skills folder `why` looks for a skill that is too deep.
const DEEPEST_STRAY: usize = 3;

#[derive(Default)]
pub(crate) struct Shelf {
    pub(crate) skills: Vec<Found>,
    /// The folders that hold a plugin's manifest.
    pub(crate) plugins: Vec<OsString>,
}

pub(crate) fn shelf(files: &Files<'_>, folder: &Folder) -> Rc<Shelf> {
    if let Some(shelf) = files.skills.shelves.borrow().get(folder.path.as_os_str()) {
        return shelf.clone();
    }
    let mut shelf = Shelf::default();
    let looks_for_strays = files.purpose == Purpose::Why;
    for entry in files.entries(folder) {
        let Some(inner) =
            (entry.kind != Kind::File).then(|| files.enter(folder, &entry.name)).flatten()
        else {
            shelf.skills.extend(looks_for_strays.then(|| loose(files, folder, &entry)).flatten());
            continue;
        };
        let entries = files.entries(&inner);
        if entries.iter().any(|entry| entry.name == ".claude-plugin") {
            shelf.plugins.push(entry.name);
        } else if looks_for_strays && !inner.has("SKILL.md") {
            strays(files, folder, &inner, 1, &mut shelf.skills);
        }
        shelf.skills.extend(skill(files, &inner, &entries, "SKILL.md".as_ref()));
    }
    let shelf = Rc::new(shelf);
    files.skills.shelves.borrow_mut().insert(folder.path.clone().into(), shelf.clone());
    shelf
}

fn loose(files: &Files<'_>, shelf: &Folder, entry: &Entry) -> Option<Found> {
    let stem = entry.name.to_str()?.strip_suffix(".md")?;
    let found =
        Found { kind: SkillKind::Skill, ..command(files, shelf, entry.name.as_ref(), stem)? };
    Some(wrong_layout(files, shelf, found, "is a loose file"))
}

fn strays(
    files: &Files<'_>,
    shelf: &Folder,
    folder: &Folder,
    depth: usize,
    found: &mut Vec<Found>,
) {
    let entries = files.entries(folder);
    let is_meant = |entry: &&Entry| {
        let name = entry.name.to_string_lossy().to_lowercase();
        let own = folder.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.strip_suffix(".md").is_some_and(|stem| {
            ["skill", "skills", "skill.md", &own].contains(&stem)
                || (stem == "readme" && entries.len() == 1)
        })
    };
    if let Some(entry) = entries.iter().find(is_meant) {
        let fault = if depth == 1 { "has a file of another name" } else { "is nested too deep" };
        found.extend(
            skill(files, folder, &entries, &entry.name)
                .map(|it| wrong_layout(files, shelf, it, fault)),
        );
    } else if depth < DEEPEST_STRAY {
        let folders = entries.iter().filter(|entry| entry.kind == Kind::Folder);
        for inner in folders.filter_map(|entry| files.enter(folder, &entry.name)) {
            strays(files, shelf, &inner, depth + 1, found);
        }
    }
}

fn wrong_layout(files: &Files<'_>, shelf: &Folder, found: Found, fault: &'static str) -> Found {
    let reason = say!("A skill is read only from `<name>/SKILL.md`, and this one {}.", fault);
    let name = found.file.for_claude().name.clone().filter(|_| &*found.slot == "SKILL");
    let name = Label::new(name.as_ref().unwrap_or(&found.slot));
    let fix = say!("Move it to {}/{}/SKILL.md.", files.locate(&shelf.path), name);
    found.misplaced(Verdict::new(State::Ignored, Code::WrongLayout, reason).fix(fix))
}
