//! Plugins that come from no marketplace: folders that a variable names, and those among skills.

use std::rc::Rc;

use claude_model::{Code, Label, Quoted, State, Verdict, say};
use foldhash::HashMap;

use super::contents::{self, Listing};
use super::{Candidate, manifest, marketplace, switch};
use crate::clients::claude_code::project::Project;
use crate::clients::claude_code::rules::policy;
use crate::clients::claude_code::settings::Settings;
use crate::files::Files;
use crate::format::Node;
use crate::locations::Folder;
use crate::skills;

const BY_VARIABLE: &str = "inline";
const AMONG_SKILLS: &str = "skills-dir";

pub(super) fn owns(id: &str) -> bool {
    matches!(id.rsplit_once('@'), Some((_, BY_VARIABLE | AMONG_SKILLS)))
}

pub(super) fn named_by_variable(files: &Files<'_>) -> Vec<Candidate> {
    let list = files.machine.folder_from("CLAUDE_CODE_PLUGIN_DIRS").unwrap_or_default();
    let paths = std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty());
    let folders = paths.filter_map(|path| files.root(&files.machine.expand_home(&path)));
    folders.map(|folder| read(files, &folder, BY_VARIABLE, |_, _| None)).collect()
}

pub(super) fn in_account(
    files: &Files<'_>,
    settings: &Settings<'_>,
    account: Option<&Folder>,
) -> Vec<Candidate> {
    among_skills(
        files,
        settings,
        account.and_then(|account| skills::open(files, account, "skills")),
        None,
    )
}

/// Only the working folder's own skills folder counts, not its parents'.
pub(super) fn in_project(
    files: &Files<'_>,
    settings: &Settings<'_>,
    project: &Project<'_>,
) -> Vec<Candidate> {
    let here = &project.workspace.here;
    let folder =
        (!here.is_home).then(|| skills::open_in_project(files, here, ".claude/skills")).flatten();
    let untrusted = (!project.trusted && folder.is_some()).then(|| {
        let reason = say!(
            "A plugin in a project's skills folder loads only once {} is trusted.",
            project.location
        );
        let fix = say!(
            "Run `cd {} && {}`, and trust the folder.",
            Quoted(&project.location),
            settings.cli
        );
        Verdict::new(State::Pending, Code::NeedsTrust, reason).fix(fix)
    });
    let candidates = among_skills(files, settings, folder, untrusted).into_iter();
    candidates
        .map(|candidate| Candidate { of_project: true, in_project: true, ..candidate })
        .collect()
}

fn among_skills(
    files: &Files<'_>,
    settings: &Settings<'_>,
    shelf: Option<Folder>,
    untrusted: Option<Verdict>,
) -> Vec<Candidate> {
    let Some(shelf) = shelf else { return Vec::new() };
    let judge = |id: &str, manifest: &Node| {
        let source = Node::map_of(&[("source", AMONG_SKILLS)]);
        (settings.plugins_only("skills").map(policy::only_plugins))
            .or_else(|| marketplace::forbidden(settings, &source, AMONG_SKILLS))
            .or_else(|| switch(settings, id, manifest.flag_of("defaultEnabled") != Some(false)))
            .or_else(|| untrusted.clone())
    };
    let names = skills::shelf(files, &shelf);
    let folders = names.plugins.iter().filter_map(|name| files.enter(&shelf, name));
    folders
        .filter(|it| it.has(manifest::PATH))
        .map(|folder| read(files, &folder, AMONG_SKILLS, judge))
        .collect()
}

fn read(
    files: &Files<'_>,
    folder: &Folder,
    origin: &str,
    judge: impl Fn(&str, &Node) -> Option<Verdict>,
) -> Candidate {
    let manifest = manifest::load(files, folder).root();
    let own_name = folder.path.file_name().unwrap_or_default().to_string_lossy();
    let name = manifest.text_of("name").unwrap_or(&own_name);
    let id = format!("{name}@{origin}");
    let verdict = judge(&id, &manifest).unwrap_or(Verdict::ACTIVE);
    let listing = Listing { skips_root_skill: origin == AMONG_SKILLS, ..Listing::default() };
    let is_read = matches!(verdict.state, State::Active | State::Pending) || files.is_thorough();
    Candidate {
        id: id.into(),
        verdict,
        version: manifest.text_of("version").map(Label::new),
        contents: is_read.then(|| Rc::new(contents::read(files, folder, name, &listing))),
        of_project: false,
        in_project: false,
    }
}

/// Of two plugins with one name the first loads, unless both come from marketplaces.
pub(super) fn shadow(candidates: &mut [Candidate]) {
    let mut first = HashMap::<String, Rc<str>>::default();
    for candidate in candidates.iter_mut().filter(|it| it.verdict.is_active()) {
        match first.get(candidate.name()) {
            Some(winner) if owns(winner) || owns(&candidate.id) => {
                let reason = say!("Another plugin of this name, {}, wins.", Label::new(winner));
                let fix = say!("Rename or remove one of the two plugins.");
                candidate.verdict = Verdict::new(State::Shadowed, Code::SameName, reason).fix(fix);
            }
            Some(_) => {}
            None => drop(first.insert(candidate.name().into(), candidate.id.clone())),
        }
    }
}
