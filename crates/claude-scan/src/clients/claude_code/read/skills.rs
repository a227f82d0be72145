//! The folders from which Claude Code takes skills and commands, strongest first.

use std::path::Path;
use std::sync::Arc;

use claude_model::{Provenance, Scope};

use crate::decide::misspelt;
use crate::facts::{ClientAccount, Layout, Skill};
use crate::read::skills::{self, SkillReader, SkillsDir};
use crate::read::{Disk, Folder, ProjectDir, Reach, Workspace};

pub(super) const SKILLS: &str = ".claude/skills";
const COMMANDS: &str = ".claude/commands";
const WORKFLOWS: &str = ".claude/workflows";

/// Where people put skills that Claude Code does not find, in the home or in a project.
const WRONG_FOLDERS: [&str; 3] = [".agents/skills", ".codex/skills", "skills"];

/// The skills and commands of the user's or the administrator's folder.
pub(super) fn in_folder(disk: &Disk, folder: &Folder, provenance: &Arc<Provenance>) -> SkillsDir {
    let reader = SkillReader { disk, provenance };
    let own = skills::open(disk, folder, "skills");
    let mut found = skills::one_level(reader, &own);
    let synced = disk.enter(&own, "synced");
    if let Some(real) = synced.real_path() {
        found.skills.retain(|it| it.layout == Layout::Usual || !it.file.real.starts_with(real));
        found.skills.extend(of_online_accounts(reader, &synced));
    }
    found.skills.extend(skills::commands(reader, &skills::open(disk, folder, "commands")));
    found.skills.extend(reader.workflows(&skills::open(disk, folder, "workflows")));
    found.skills.extend(in_misspelt_folders(disk, folder, provenance));
    found
}

/// What `why` finds in a folder of `own`, such as `command`, whose name is one letter off.
fn in_misspelt_folders(disk: &Disk, own: &Folder, provenance: &Arc<Provenance>) -> Vec<Skill> {
    let mut found = Vec::new();
    let Some(disk) = &disk.beyond_clients(Reach::Leads) else { return found };
    let reader = SkillReader { disk, provenance };
    for name in disk.names(own) {
        let Some(meant) = misspelt::meant(".claude", &name) else { continue };
        let inside = match meant {
            "skills" => skills::one_level(reader, &skills::open(disk, own, &name)).skills,
            "commands" => skills::commands(reader, &skills::open(disk, own, &name)),
            _ => continue,
        };
        let layout = Layout::WrongFolder(disk.locate(&own.join(meant)));
        found.extend(inside.into_iter().map(|it| Skill { layout: layout.clone(), ..it }));
    }
    found
}

/// Claude Code keeps the skills of a claude.ai account in `synced/<account>/<name>`.
fn of_online_accounts(reader: SkillReader<'_>, synced: &Folder) -> Vec<Skill> {
    let mut found = Vec::new();
    for folder in reader.disk.subfolders(synced) {
        match reader.skill(&folder) {
            Some(skill) => found.push(skill),
            None => found.extend(skills::one_level(reader, &folder).skills),
        }
    }
    found.into_iter().map(|skill| Skill { layout: Layout::Synced, ..skill }).collect()
}

/// Plugins count only in the working folder's own skills folder, not in its parents'.
pub(super) fn in_project(disk: &Disk, owner: &ClientAccount, at: &Workspace) -> SkillsDir {
    let mut found = SkillsDir::default();
    let of_dir = |disk: &Disk, dir: &ProjectDir| {
        let provenance = &owner.at(Scope::Project, dir.within());
        let folder = skills::open_in_project(disk, dir, SKILLS);
        skills::one_level(SkillReader { disk, provenance }, &folder)
    };
    for dir in dirs(disk, at, SKILLS).filter(|dir| dir.may_have(disk, SKILLS)) {
        let SkillsDir { skills, plugins } = of_dir(disk, dir);
        found.skills.extend(skills);
        if Arc::ptr_eq(dir, &at.here) {
            found.plugins = plugins;
        }
    }
    for dir in dirs(disk, at, COMMANDS).filter(|dir| dir.may_have(disk, COMMANDS)) {
        let provenance = &owner.at(Scope::Project, dir.within());
        let folder = skills::open_in_project(disk, dir, COMMANDS);
        found.skills.extend(skills::commands(SkillReader { disk, provenance }, &folder));
    }
    for dir in dirs(disk, at, WORKFLOWS).filter(|dir| dir.may_have(disk, WORKFLOWS)) {
        let provenance = &owner.at(Scope::Project, dir.within());
        let folder = skills::open_in_project(disk, dir, WORKFLOWS);
        found.skills.extend(SkillReader { disk, provenance }.workflows(&folder));
    }
    // These skills do not load at the start, so an unread one hides nothing that does.
    let later = &disk.for_no_client();
    for path in &at.below {
        for mut skill in of_dir(later, &at.open_below(later, path)).skills {
            if skill.layout == Layout::Usual {
                skill.layout = Layout::BelowWorkingFolder;
            }
            found.skills.push(skill);
        }
    }
    if disk.reach >= Reach::Leads {
        for dir in dirs(disk, at, SKILLS) {
            let (right, provenance) =
                (dir.folder.join(SKILLS), owner.at(Scope::Project, dir.within()));
            found.skills.extend(in_wrong_folders(disk, &dir.folder, &right, &provenance));
            found.skills.extend(in_misspelt_folders(
                disk,
                &dir.enter(disk, ".claude"),
                &provenance,
            ));
        }
    }
    found
}

/// The skills below `base` that belong in the folder `right`.
pub(super) fn in_wrong_folders(
    disk: &Disk,
    base: &Folder,
    right: &Path,
    provenance: &Arc<Provenance>,
) -> Vec<Skill> {
    let mut found = Vec::new();
    let Some(disk) = &disk.beyond_clients(Reach::Leads) else { return found };
    for path in WRONG_FOLDERS {
        let folder = skills::open(disk, base, path);
        for skill in skills::one_level(SkillReader { disk, provenance }, &folder).skills {
            // Installers keep a skill in such a folder, and link it into the right one.
            if disk.real_folder(&right.join(&*skill.path_name)).is_none() {
                found.push(Skill { layout: Layout::WrongFolder(disk.locate(right)), ..skill });
            }
        }
    }
    found
}

/// Up to the git root, and never the home. A worktree without `path` uses its main checkout's.
pub(super) fn dirs<'a>(
    disk: &Disk,
    at: &'a Workspace,
    path: &'static str,
) -> impl Iterator<Item = &'a Arc<ProjectDir>> + use<'a> {
    let lacks_own = || at.git_root.as_ref().is_some_and(|root| !root.has(disk, path));
    let main_checkout = at.main_checkout.as_ref().filter(|_| lacks_own());
    let parents = at.up_to(at.git_root.as_ref().or(at.dirs.last()));
    parents.iter().take_while(|dir| !dir.is_home).chain(main_checkout)
}
