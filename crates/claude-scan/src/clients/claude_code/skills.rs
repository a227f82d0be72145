//! Gathers skills and commands, strongest first, and runs the rules over them.

use std::collections::BTreeSet;
use std::rc::Rc;

use claude_model::{Code, Label, Provenance, Scope, SkillKind, State, Verdict, Within, say};
use foldhash::HashMap;

use super::Context;
use super::plugins::Resolved;
use super::rules::{skill_names, skill_switches};
use crate::files::{Files, Purpose};
use crate::locations::Folder;
use crate::report::{SkillRow, Whose};
use crate::skills::{self, Found};
use crate::workspace::{Site, View, Workspace};

const SKILLS: &str = ".claude/skills";
const COMMANDS: &str = ".claude/commands";

/// Where people put skills that Claude Code does not find, in the home or in a project.
const WRONG_FOLDERS: [&str; 4] = [".agents/skills", ".codex/skills", ".claude/skill", "skills"];

/// The administrator's and the person's skills and commands.
pub(super) struct AccountSkills {
    rows: Vec<SkillRow>,
    /// The rows that have each name, as a folder's or in frontmatter.
    by_name: HashMap<Rc<str>, Vec<usize>>,
}

impl AccountSkills {
    pub(super) fn read(
        files: &Files<'_>,
        whose: &Whose,
        user: Option<&Folder>,
        managed: Option<&Folder>,
    ) -> Self {
        let managed = managed.and_then(|folder| files.enter(folder, ".claude"));
        let mut rows = Vec::new();
        for (scope, base) in [(Scope::Managed, managed.as_ref()), (Scope::User, user)] {
            let open = |path| base.and_then(|base| skills::open(files, base, path));
            rows.extend(to_rows(
                &found_in(files, open("skills"), SkillKind::Skill),
                &whose.at(scope, None),
            ));
            rows.extend(to_rows(
                &found_in(files, open("commands"), SkillKind::Command),
                &whose.at(scope, None),
            ));
        }
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for (index, row) in rows.iter().enumerate() {
            names(row).for_each(|name| by_name.entry(name).or_default().push(index));
        }
        Self { rows, by_name }
    }

    /// The rows that can bear on `others`. Judging each project against these alone keeps a scan
    /// linear in the number of projects.
    fn rivals_of(&self, others: &[SkillRow]) -> Vec<SkillRow> {
        let found = others.iter().flat_map(names).filter_map(|name| self.by_name.get(&name));
        let rivals = found
            .flatten()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter_map(|index| self.rows.get(*index));
        rivals.map(|row| SkillRow { wanted: false, ..row.clone() }).collect()
    }
}

fn names(row: &SkillRow) -> impl Iterator<Item = Rc<str>> + use<> {
    [Some(row.found.slot.clone()), skill_names::wanted_name(row)].into_iter().flatten()
}

pub(super) fn decide(context: &Context<'_>, plugins: &[Resolved]) -> Vec<SkillRow> {
    let of_project = context.view.workspace().map(|it| in_project(context, it)).unwrap_or_default();
    let mut rows = match context.view.wants_account_rows() {
        true => context.account.skills.rows.clone(),
        false => context.account.skills.rivals_of(&of_project),
    };
    rows.extend(of_project);
    rows.extend(plugins.iter().flat_map(|plugin| plugin.skills.iter().cloned()));
    // A skill beats a command, even one of a stronger scope.
    rows.sort_by_key(|row| row.found.kind);

    rows.iter_mut().for_each(|row| skill_switches::admit(row, context.settings));
    skill_names::shadow(&mut rows);
    skill_names::rename(&mut rows);
    rows.iter_mut().for_each(|row| skill_switches::switch(row, context.settings));
    rows
}

fn in_project(context: &Context<'_>, workspace: &Workspace) -> Vec<SkillRow> {
    let Context { files, account, view, .. } = *context;
    let mut rows = Vec::new();
    for (path, kind) in [(SKILLS, SkillKind::Skill), (COMMANDS, SkillKind::Command)] {
        for site in sites(workspace, path) {
            let folder = skills::open_in_project(files, site, path);
            if folder.is_some() {
                let wanted = account.claims.wants(view, site.path(), path);
                let provenance = account.whose.at(Scope::Project, Some(site.within(files)));
                rows.extend(
                    to_rows(&found_in(files, folder, kind), &provenance)
                        .map(|row| SkillRow { wanted, ..row }),
                );
            }
        }
    }
    if matches!(view, View::In(_)) && files.reads_skills() {
        rows.extend(nested(context, workspace));
    }
    if matches!(view, View::In(_)) && files.purpose == Purpose::Why {
        rows.extend(in_wrong_folders(context, workspace));
    }
    rows
}

/// Up to the git root, and never the home. A worktree without the folder uses its main checkout's.
fn sites<'a>(workspace: &'a Workspace, path: &'static str) -> impl Iterator<Item = &'a Rc<Site>> {
    let chain = workspace.up_to(workspace.git_root.as_ref().or(workspace.sites.last()));
    let lacks_own =
        move |_: &&Rc<Site>| workspace.git_root.as_ref().is_some_and(|root| !root.has(path));
    chain
        .iter()
        .take_while(|site| !site.is_home)
        .chain(workspace.main_checkout.iter().filter(lacks_own))
}

fn nested(context: &Context<'_>, workspace: &Workspace) -> Vec<SkillRow> {
    let files = context.files;
    let mut rows = Vec::new();
    for path in workspace.nested(files, &[".claude"]) {
        let inner = Workspace::open(files, &path, Some(workspace));
        let folder = inner.and_then(|inner| skills::open_in_project(files, &inner.here, SKILLS));
        let location = files.locate(&path);
        let reason = say!(
            "It is below the working folder, and loads once a file in {} is touched.",
            location
        );
        let verdict = Verdict::new(State::OnDemand, Code::NestedSkill, reason)
            .fix(say!("Start Claude Code in {} to have it at once.", location));
        let found: Vec<_> = found_in(files, folder, SkillKind::Skill)
            .into_iter()
            .map(|it| it.misplaced(verdict.clone()))
            .collect();
        rows.extend(to_rows(
            &found,
            &context.account.whose.at(Scope::Project, Some(Within::Project(location))),
        ));
    }
    rows
}

fn in_wrong_folders(context: &Context<'_>, workspace: &Workspace) -> Vec<SkillRow> {
    let Context { files, account, .. } = *context;
    let in_home = files
        .home()
        .map(|home| (home, account.path.join("skills"), account.whose.at(Scope::User, None)));
    let in_project = sites(workspace, SKILLS).map(|site| {
        (
            &site.folder,
            site.folder.join(SKILLS),
            account.whose.at(Scope::Project, Some(site.within(files))),
        )
    });
    let mut rows = Vec::new();
    for (base, right, provenance) in in_home.into_iter().chain(in_project) {
        for folder in WRONG_FOLDERS.iter().filter_map(|path| skills::open(files, base, path)) {
            let reason =
                say!("Claude Code does not look for skills in {}.", files.locate(&folder.path));
            for found in &skills::shelf(files, &folder).skills {
                // Installers keep a skill in such a folder, and link it into the right one.
                if crate::existing_folder(&right.join(&*found.slot)).is_none() {
                    let fix = say!(
                        "Move or link it to {}/{}.",
                        files.locate(&right),
                        Label::new(&found.slot)
                    );
                    let verdict =
                        Verdict::new(State::Ignored, Code::WrongFolder, reason.clone()).fix(fix);
                    rows.push(SkillRow { verdict, ..SkillRow::new(found, provenance.clone()) });
                }
            }
        }
    }
    rows
}

fn found_in(files: &Files<'_>, folder: Option<Folder>, kind: SkillKind) -> Vec<Found> {
    match (folder, kind) {
        (None, _) => Vec::new(),
        (Some(folder), SkillKind::Command) => skills::commands(files, &folder),
        (Some(folder), _) => skills::shelf(files, &folder).skills.clone(),
    }
}

fn to_rows(found: &[Found], provenance: &Provenance) -> impl Iterator<Item = SkillRow> {
    found.iter().map(|found| SkillRow::new(found, provenance.clone()))
}
