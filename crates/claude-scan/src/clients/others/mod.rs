//! The other clients: one reader, driven by [`table::TABLE`].

mod read;
mod rules;
mod table;

use std::path::PathBuf;
use std::rc::Rc;

use claude_model::{Client, Label, Scope, Within};

use crate::files::Files;
use crate::report::{Report, SkillRow, Whose};
use crate::skills;
use crate::workspace::{Claims, Site, View};
use read::{Layer, Personal};
use table::{Row, TABLE};

/// Skills folders that belong to a client of the table, or are shared with one.
pub(crate) fn personal_skill_folders() -> impl Iterator<Item = &'static str> {
    TABLE.iter().flat_map(|row| row.skills).copied()
}

pub(crate) fn project_skill_folders() -> impl Iterator<Item = &'static str> {
    TABLE.iter().flat_map(|row| row.project_skills).copied()
}

/// The names in a folder that show a project of one of these clients.
pub(crate) fn project_marks() -> impl Iterator<Item = &'static str> {
    let files = TABLE.iter().flat_map(|row| row.project_files).map(|file| &file.path);
    TABLE
        .iter()
        .flat_map(|row| row.project_marks)
        .chain(files)
        .filter_map(|it| it.split('/').next())
}

/// How a reference to a variable starts in that client's files, if it expands any.
pub(crate) fn reference(client: Client) -> Option<&'static str> {
    TABLE.iter().find(|row| row.client == client)?.reference
}

/// One client of the table, with the person's and the administrator's files.
pub(crate) struct Other {
    row: &'static Row,
    whose: Whose,
    personal: Personal,
    /// Whether it was asked for, or something but a project shows that it is in use.
    in_use: bool,
    claims: Claims,
}

impl Other {
    /// The client `only`, or else all of them.
    pub(crate) fn read_all(
        files: &Files<'_>,
        only: Option<Client>,
        projects: &[PathBuf],
    ) -> Vec<Self> {
        let applications = files.application_folders();
        let read = |row: &'static Row| {
            let whose = Whose { client: row.client, account: None };
            let personal = Personal::read(files, row, &whose, &applications);
            let claims = Claims::among(projects.iter().filter(|_| row.looks_in_parents).cloned());
            Self { row, whose, in_use: only.is_some() || personal.exists, personal, claims }
        };
        TABLE.iter().filter(|row| only.is_none_or(|only| only == row.client)).map(read).collect()
    }

    pub(crate) fn report(&self, files: &Files<'_>, view: View<'_>, report: &mut Report<'_>) {
        let last = view
            .workspace()
            .and_then(|it| it.git_root.as_ref())
            .filter(|_| self.row.looks_in_parents);
        let sites = view.workspace().map_or(&[][..], |workspace| workspace.up_to(last));
        let is_marked = |site: &Rc<Site>| {
            !site.is_home && self.row.project_marks.iter().any(|mark| site.has(mark))
        };
        let is_proven = self.in_use || sites.iter().any(is_marked);
        let of_project: Vec<_> = sites
            .iter()
            .rev()
            .flat_map(|site| read::project(files, self, view, site, is_proven))
            .collect();
        // A file that others use too, such as a dev container's, proves the client by its servers.
        if !is_proven && of_project.iter().all(|layer| layer.servers.is_empty()) {
            return;
        }
        if view.wants_account_rows() {
            report.inventory.looked_in.extend(self.personal.folders.iter().cloned());
        }
        let layers: Vec<&Layer> =
            self.personal.below.iter().chain(&of_project).chain(&self.personal.above).collect();
        let is_wanted = |layer: &Layer| view.wants_account_rows() || layer.claimed;
        let context =
            rules::Context { row: self.row, personal: &self.personal, layers: &layers, view };

        if layers.iter().any(|layer| is_wanted(layer)) {
            for layer in layers.iter().filter(|layer| is_wanted(layer)) {
                layer.servers.iter().for_each(|it| report.exposures(it, &layer.provenance));
            }
            for row in rules::servers(&context, is_wanted) {
                report.merged_server(row, &self.row.dialect);
            }
        }
        for row in rules::skills(&context, self.skills(files, view, sites)) {
            let file = row.found.file.clone();
            report.skill(row, file.for_claude());
        }
    }

    /// Weakest first.
    fn skills(&self, files: &Files<'_>, view: View<'_>, sites: &[Rc<Site>]) -> Vec<SkillRow> {
        let mut folders = Vec::new();
        if let Some(home) = files.home().filter(|_| view.wants_account_rows()) {
            let extensions = self.row.extensions.and_then(|path| files.enter(home, path));
            for extension in extensions.iter().flat_map(|folder| files.subfolders(folder)) {
                let name =
                    Label::new(&extension.path.file_name().unwrap_or_default().to_string_lossy());
                let provenance = self.whose.at(Scope::Plugin, Some(Within::Plugin(name)));
                folders.extend(
                    skills::open(files, &extension, "skills").map(|folder| (folder, provenance)),
                );
            }
            let personal =
                self.row.skills.iter().filter_map(|path| skills::open(files, home, path));
            folders.extend(personal.map(|folder| (folder, self.whose.at(Scope::User, None))));
        }
        for site in sites.iter().rev().filter(|site| !site.is_home) {
            for path in self.row.project_skills {
                let folder = skills::open_in_project(files, site, path)
                    .filter(|_| self.claims.wants(view, site.path(), path));
                folders.extend(folder.map(|folder| {
                    (folder, self.whose.at(Scope::Project, Some(site.within(files))))
                }));
            }
        }
        let mut rows = Vec::new();
        for (folder, provenance) in folders {
            for found in &skills::shelf(files, &folder).skills {
                let name =
                    found.file.for_claude().name.clone().unwrap_or_else(|| found.slot.clone());
                rows.push(SkillRow { name, ..SkillRow::new(found, provenance.clone()) });
            }
        }
        // One real file is one skill, however many links lead to it. The plainest way is kept.
        let mut seen = foldhash::HashSet::default();
        rows.retain(|row| seen.insert(row.found.file.real.clone()));
        rows
    }
}
