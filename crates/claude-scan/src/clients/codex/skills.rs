//! Codex's skills: where they are, what their frontmatter must have, and what switches them off.

use std::path::Path;
use std::rc::Rc;

use claude_model::{Code, Provenance, Scope, State, Verdict, say};
use foldhash::HashMap;

use super::plugins::{self, Resolved};
use super::{Account, layers};
use crate::files::Files;
use crate::format::Node;
use crate::format::frontmatter::{Field, Health};
use crate::locations::Folder;
use crate::report::{SkillRow, Whose};
use crate::skills::{self, Found};
use crate::workspace::{Site, View};

const LONGEST_NAME: usize = 64;

pub(super) fn of_account(
    files: &Files<'_>,
    whose: &Whose,
    folder: Option<&Folder>,
    system: Option<&Folder>,
) -> Vec<SkillRow> {
    let places = [
        (folder, "skills", Scope::User),
        (files.home(), ".agents/skills", Scope::User),
        (system, "skills", Scope::Managed),
    ];
    let in_place = |(base, path, scope): (Option<&Folder>, _, _)| {
        rows(files, base.and_then(|base| skills::open(files, base, path)), &whose.at(scope, None))
    };
    places.into_iter().flat_map(in_place).collect()
}

pub(super) fn decide(
    files: &Files<'_>,
    account: &Account,
    view: View<'_>,
    sites: &[Rc<Site>],
    plugins: &[Resolved],
) -> Vec<SkillRow> {
    let mut all = match view {
        View::Own(_) => Vec::new(),
        _ if account.in_use => account.skills.clone(),
        _ => of_account(files, &account.whose, None, None),
    };
    // A project's skills load whether or not it is trusted.
    for site in sites {
        let has_own = layers::project_folder(files, account, site).is_some();
        for (path, counts) in [(".codex/skills", has_own), (".agents/skills", !site.is_home)] {
            let folder = counts.then(|| skills::open_in_project(files, site, path)).flatten();
            if folder.is_some() && account.claims.wants(view, site.path(), path) {
                all.extend(rows(
                    files,
                    folder,
                    &account.whose.at(Scope::Project, Some(site.within(files))),
                ));
            }
        }
    }
    all.extend(plugins.iter().flat_map(|plugin| plugin.skills.iter().cloned()));

    let user = account.below.iter().find(|layer| layer.provenance.source.scope == Scope::User);
    let rules =
        user.and_then(|layer| layer.root.at(&["skills", "config"])).map_or(&[][..], Node::items);
    let mut first = HashMap::default();
    for row in all.iter_mut().filter(|row| row.verdict.is_active()) {
        let other =
            first.entry(row.found.file.real.clone()).or_insert_with(|| row.found.path.clone());
        if *other != row.found.path {
            let reason = say!("It is the same file as {}, which is listed.", *other);
            row.verdict = Verdict::new(State::Shadowed, Code::SameFile, reason)
                .fix(say!("Remove one of the two ways to it."));
        }
        let rule = rules.iter().rfind(|rule| is_about(files, account, rule, row));
        row.settle(
            user.filter(|_| rule.is_some_and(|rule| rule.flag_of("enabled") == Some(false))).map(
                |layer| {
                    let reason =
                        say!("A `[[skills.config]]` rule in {} switches it off.", layer.location);
                    Verdict::new(State::Disabled, Code::SwitchedOff, reason)
                        .fix(say!("Remove that rule."))
                },
            ),
        );
    }
    all
}

/// A rule names a skill, or the path of its `SKILL.md`. The path of its folder does nothing.
fn is_about(files: &Files<'_>, account: &Account, rule: &Node, row: &SkillRow) -> bool {
    let is_file = |path: &str| {
        let path = account.path.join(files.machine.expand_home(Path::new(path)));
        let real = || Some(crate::existing_folder(path.parent()?)?.join(path.file_name()?));
        path == row.found.file.real || real().is_some_and(|real| real == row.found.file.real)
    };
    rule.text_of("name") == Some(&row.prefixed(&row.name))
        || rule.text_of("path").is_some_and(is_file)
}

/// A skill inside a folder that has a plugin's manifest is named after that plugin.
fn rows(files: &Files<'_>, folder: Option<Folder>, provenance: &Provenance) -> Vec<SkillRow> {
    let found = folder.iter().flat_map(|folder| skills::tree(files, folder, &plugins::prefix_of));
    found.map(|(found, prefix)| SkillRow { prefix, ..checked(&found, provenance) }).collect()
}

/// A row that is named and judged as far as the skill's own file shows.
pub(super) fn checked(found: &Found, provenance: &Provenance) -> SkillRow {
    let mut row = SkillRow::new(found, provenance.clone());
    let frontmatter = &found.file.for_codex().frontmatter;
    if let Some(name) = frontmatter.text("name") {
        row.name = name.split_whitespace().collect::<Vec<_>>().join(" ").into();
    }
    let is_repeated =
        |key: &&str| frontmatter.fields.iter().filter(|(name, _)| name == key).count() > 1;
    let fault = match frontmatter.health {
        Health::TooLarge => {
            let reason = say!(
                "Codex needs a description, and the frontmatter is too large for heads to parse."
            );
            row.settle(Some(
                Verdict::new(State::Unknown, Code::FrontmatterTooLarge, reason)
                    .fix(say!("Shorten the frontmatter.")),
            ));
            None
        }
        Health::Missing => {
            Some("frontmatter at the very start of the file, without a byte-order mark")
        }
        Health::Broken => Some("frontmatter that is valid YAML"),
        _ if ["name", "description"].iter().any(is_repeated) => {
            Some("one `name` and one `description` at most")
        }
        _ if frontmatter.text("description").is_none()
            && frontmatter.get("description") != Some(&Field::Alias) =>
        {
            Some("a `description` that is text")
        }
        _ if matches!(frontmatter.get("name"), Some(Field::List(_))) => {
            Some("a `name` that is text")
        }
        _ if frontmatter
            .get("metadata")
            .is_some_and(|it| matches!(it, Field::Text(_) | Field::List(_))) =>
        {
            Some("`metadata` that is a map")
        }
        _ => (row.name.chars().count() > LONGEST_NAME).then_some("a name of at most 64 characters"),
    };
    row.settle(fault.map(|needed| {
        Verdict::new(
            State::Invalid,
            Code::BrokenFrontmatter,
            say!("Codex loads a skill only with {}.", needed),
        )
        .fix(say!("Correct {}/SKILL.md.", found.path))
    }));
    row
}
