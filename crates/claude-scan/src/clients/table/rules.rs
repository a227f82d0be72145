//! The states that the table's [`Rules`](super::paths::Rules) establish.

use std::path::Path;

use claude_model::{Code, Scope, Sentence, State, Verdict, say};
use foldhash::{HashMap, HashSet};

use super::facts::{Account, AccountFiles, Project};
use super::paths::{Clash, Lists};
use crate::decide::schema::{self, Type};
use crate::decide::shadowing::{first_skill_wins, first_wins, same_name};
use crate::decide::{Check, Dialect, Layers, NamedSkill, Row, Rows, Server, verdicts};
use crate::facts::{Entry, Items, Topic};
use crate::format::Node;

pub(super) fn narrow(account: &Account, project: &Project) -> Account {
    let topics_in =
        |items: &Items| items.topics(|entry| vec![Topic::of(&*entry.name)], |()| Vec::new());
    let mut topics = topics_in(&project.items).concat();
    // The administrator's strongest files are judged with every project, so their names count too.
    topics.extend(account.files.above.servers.iter().map(|entry| Topic::of(&*entry.name)));
    if let Some(lists) = &account.files.paths.rules.lists {
        let layers = Layers::new(&project.layers);
        let names = |list| layers.joined(list).0.into_iter().filter_map(|(name, _)| name.text());
        topics.extend(names(lists.excluded).map(Topic::of));
        topics.extend(names(lists.disabled_skills).map(Topic::of_skill_name));
    }
    let items = account.items.related_to(topics, || topics_in(&account.items));
    Account { files: account.files.clone(), items, misplaced: Vec::new() }
}

pub(super) fn decide(account: &Account, project: Option<&Project>) -> Rows {
    let (files, paths) = (&*account.files, account.files.paths);
    let in_project = project.map_or(&[][..], |project| &project.layers);
    let layers = Layers::new(files.below.iter().chain(in_project).chain(&files.above.layers));
    let settings = Settings { files, project, layers };
    let mut servers = settings.servers(&account.items);
    for (entry, key) in account.misplaced.iter().chain(project.iter().flat_map(|it| &it.misplaced))
    {
        let verdict = verdicts::wrong_key(paths.client, key, &entry.file.location);
        servers.push(Row::misplaced(entry, &paths.dialect, verdict));
    }
    Rows { servers, skills: settings.skills(&account.items), ..Rows::default() }
}

struct Settings<'a> {
    files: &'a AccountFiles,
    project: Option<&'a Project>,
    layers: Layers<'a>,
}

impl Settings<'_> {
    fn servers(&self, of_account: &Items) -> Vec<Row<Server>> {
        let (rules, dialect) = (&self.files.paths.rules, &self.files.paths.dialect);
        let of_project = self.project.iter().flat_map(|project| &project.items.servers);
        let entries = of_account.servers.iter().chain(of_project).chain(&self.files.above.servers);
        let mut rows: Vec<_> = entries.map(|entry| Row::server(entry, dialect)).collect();
        if rules.clash == Clash::MergedByKey {
            merge_by_key(&mut rows);
        }
        if rules.clash != Clash::NotEstablished {
            rows.reverse();
            first_wins(
                &mut rows,
                |row| row.may_load().then(|| row.listed_as.clone()),
                |winner, _| {
                    Some(same_name(say!(
                        "The entry of the same name in {} is stronger.",
                        winner.file()
                    )))
                },
            );
            rows.reverse();
        }
        for row in &mut rows {
            row.apply(self.check_switch(&row.item.entry));
            row.apply(schema::check_entry(&row.item.entry, |entry| validate(entry, dialect)));
            if let Some(lists) = &rules.lists {
                row.apply(self.check_lists(lists, &row.listed_as));
                row.apply(self.check_enablement(&row.listed_as));
                row.apply(self.check_trust());
            }
            if rules.clash != Clash::NotEstablished {
                row.apply(self.layers.were_read().map_err(Verdict::from));
            }
            // Only where a clash has a known outcome is it known what a project's file does.
            if !rules.servers_settled
                || (row.scope() == Scope::Project && rules.clash == Clash::NotEstablished)
            {
                row.apply(Err(self.not_established("server")));
            }
        }
        rows
    }

    fn skills(&self, of_account: &Items) -> Vec<Row<NamedSkill>> {
        let rules = &self.files.paths.rules;
        let of_project = self.project.iter().flat_map(|project| &project.items.skills);
        let (mut rows, mut seen) = (Vec::new(), HashSet::default());
        for skill in of_account.skills.iter().chain(of_project) {
            // One real file is one skill, however many links lead to it.
            if skill.file.unread.is_some() || seen.insert(skill.file.real.as_os_str()) {
                let mut row = Row::skill(skill);
                if let Some(name) = skill.file.frontmatter.name() {
                    row.rename(name);
                }
                rows.push(row);
            }
        }
        if !rules.skills_settled {
            for row in &mut rows {
                row.apply(Err(self.not_established("skill")));
            }
            return rows;
        }
        rows.reverse();
        first_skill_wins(&mut rows, |skill| skill.name.clone());
        if let Some(lists) = &rules.lists {
            for row in &mut rows {
                row.apply(self.check_disabled_skills(lists, &row.listed_as));
            }
        }
        rows
    }

    fn not_established(&self, what: &'static str) -> Verdict {
        let client = self.files.paths.client.title();
        let reason = say!("The files do not show whether {} loads this {}.", client, what);
        let fix = say!("Look at the list of {}s in {}.", what, client);
        Verdict::new(State::Unknown, Code::RulesNotEstablished, reason).fix(fix)
    }

    fn check_switch(&self, entry: &Entry) -> Check {
        match self.files.paths.rules.off_switch {
            Some((key, off)) if entry.node.flag_of(key) == Some(off) => {
                Err(switched_off(say!("`{}` in {} switches it off.", key, entry.file.location)))
            }
            _ => Ok(()),
        }
    }

    fn check_disabled_skills(&self, lists: &Lists, name: &str) -> Check {
        match self.layers.find(lists.disabled_skills, |item| item.text() == Some(name))? {
            Some(layer) => {
                Err(switched_off(say!("A list of disabled skills in {} names it.", layer.location)))
            }
            None => Ok(()),
        }
    }

    fn check_lists(&self, lists: &Lists, name: &str) -> Check {
        let is_name = |item: &Node| item.text() == Some(name);
        let blocked = |code, reason| {
            Err(Verdict::new(State::Blocked, code, reason).fix(say!("Change that list.")))
        };
        if let Some(layer) = self.layers.find(lists.excluded, is_name)? {
            let reason = say!("The list of excluded servers in {} names it.", layer.location);
            return blocked(Code::DeniedByPolicy, reason);
        }
        if let Some((allowed, layer)) = self.layers.strongest(lists.allowed)?
            && !allowed.items().is_empty()
            && !allowed.items().iter().any(is_name)
        {
            let reason = say!("It is not on the list of allowed servers in {}.", layer.location);
            return blocked(Code::NotAllowedByPolicy, reason);
        }
        Ok(())
    }

    fn check_enablement(&self, name: &str) -> Check {
        let file = &self.files.enablement;
        let entry = file.at(&[name])?.or(file.at(&[&name.to_lowercase()])?);
        match (entry.and_then(|entry| entry.flag_of("enabled")), file.valid()) {
            (Some(false), Some(document)) => {
                Err(switched_off(say!("{} switches it off.", document.file.location)))
            }
            _ => Ok(()),
        }
    }

    /// No server connects in a folder that is not trusted. The rule for the nearest folder decides.
    fn check_trust(&self) -> Check {
        let Some(project) = self.project else { return Ok(()) };
        self.files.trust.was_read()?;
        let Some(rules) = self.files.trust.valid() else { return Ok(()) };
        let mut nearest = None;
        for (folder, level) in rules.root.fields() {
            let Some(level) = level.text() else { continue };
            let folder = Path::new(folder);
            let folder =
                if level == "TRUST_PARENT" { folder.parent().unwrap_or(folder) } else { folder };
            if project.path.starts_with(folder) {
                nearest = nearest.max(Some((folder.components().count(), level != "DO_NOT_TRUST")));
            }
        }
        let file = &rules.file.location;
        let (state, reason) = match nearest {
            Some((_, true)) => return Ok(()),
            Some(_) => (State::Pending, say!("{} marks this folder as not trusted.", file)),
            None => (State::Unknown, say!("{} does not say whether this folder is trusted.", file)),
        };
        let fix = say!("Start {} in the folder, and trust it.", self.files.paths.client.title());
        Err(Verdict::new(state, Code::NeedsTrust, reason).fix(fix))
    }
}

/// Lays each entry over the weaker one of its name. `rows` are weakest first.
fn merge_by_key(rows: &mut [Row<Server>]) {
    let mut merged = HashMap::<_, Node>::default();
    for row in rows.iter_mut().filter(|row| row.may_load()) {
        if let Some(weaker) = merged.get(&row.listed_as) {
            row.item.parts = vec![row.item.entry.clone()];
            row.item.entry.node = weaker.merged(&row.item.entry.node);
        }
        merged.insert(row.listed_as.clone(), row.item.entry.node.clone());
    }
}

/// Only what no client could start is called invalid: their schemas were not tried.
fn validate(entry: &Node, dialect: &Dialect) -> Result<(), Sentence> {
    let is_given = |value: &Node| {
        value.text().is_some_and(|text| !text.is_empty())
            || !value.items().is_empty()
            || value.get("path").is_some()
    };
    let says_what_to_run =
        entry.get("command").is_some_and(is_given) || dialect.address(entry).is_some_and(is_given);
    // An extension's server in Zed has only `settings`.
    let is_extension =
        entry.get("settings").is_some() || entry.text_of("source") == Some("extension");
    schema::require(says_what_to_run || is_extension, "it has neither a command nor an address")?;
    schema::check(entry, &[("args", Type::List)])
}

fn switched_off(reason: Sentence) -> Verdict {
    verdicts::switched_off(reason, say!("Switch it on in that file."))
}
