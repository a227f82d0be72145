//! The problems of servers, skills, plugins, hooks and subagents.
//!
//! What keeps something from working is `warn`. What the user chose is `info`.

use std::collections::BTreeMap;
use std::path::Path;

use claude_model::{
    Code as ItemCode, Details, Item, ItemKind, Level, Note, Quoted, Scope, State, Within, command,
    say,
};
use claude_scan::Survey;
use foldhash::HashSet;

use super::{Code, FileLine, Group, Problem, Subject, owner_of};

/// The prefixes of file names that are documentation or instructions for a client, and so are not
/// misplaced skills or subagents.
const DOCUMENTS: [&str; 12] = [
    "AGENTS",
    "CHANGELOG",
    "CLAUDE",
    "CONTRIBUTING",
    "COPYING",
    "GEMINI",
    "INDEX",
    "LICENSE",
    "NOTES",
    "NOTICE",
    "README",
    "TODO",
];

/// The rows of the folder that was asked about come first, with the state that they have there.
pub(super) fn problems(survey: &Survey) -> Vec<Problem> {
    // Settings and files are not judged by any rule, so only these two warnings make them a
    // problem.
    let is_mistake = |it: &&Item| {
        it.has_warning(ItemCode::ValueDropped) || it.has_warning(ItemCode::MisspeltName)
    };
    let others = survey.inventory.others.iter().filter(is_mistake);
    let everywhere = survey.inventory.items.iter().chain(&survey.unlisted).chain(others);
    let all = survey.here.iter().map(|it| (it, true)).chain(everywhere.map(|it| (it, false)));
    let (mut problems, mut seen) = (Vec::new(), HashSet::default());
    let mut shared = BTreeMap::<_, Vec<&Item>>::new();
    for (item, is_met_here) in all {
        // A pending approval is a warning only in the folder that was asked about, and only for a
        // client that the user has.
        let is_asked =
            is_met_here && survey.inventory.clients.iter().any(|it| it.client == item.client());
        // When started in the home, a second account treats the default account's folder as a
        // project's. Do not report problems for that.
        let is_first_accounts = item.key.provenance.account.as_ref().is_some_and(|it| !it.own)
            && project_of(item).is_some_and(|project| project.as_str() == "~")
            && [".claude", ".codex"]
                .iter()
                .any(|own| Path::new(item.key.file.as_str()).starts_with(Path::new("~").join(own)));
        if is_first_accounts {
            continue;
        }
        let reason = item.verdict.reason.iter().zip(level_of_reason(item, is_asked));
        let warnings = item.warnings.iter().filter(|_| item.is_listed);
        for (note, level) in reason.chain(warnings.map(|it| (it, level_of_warning(item, it)))) {
            if !seen.insert((&item.key, note.code, &note.message)) {
                continue;
            }
            if matches!(note.code, ItemCode::DescriptionDropped | ItemCode::SwitchNotRead) {
                shared.entry((note.code, owner_of(&item.key.provenance))).or_default().push(item);
            } else {
                problems.push(of_note(item, note, level, is_met_here));
            }
        }
    }
    problems
        .extend(shared.into_iter().filter_map(|((code, _), items)| of_many(survey, code, &items)));
    problems
}

/// `None` if the reason is nothing to report.
fn level_of_reason(item: &Item, is_asked: bool) -> Option<Level> {
    if !item.is_listed {
        return level_of_unlisted(item);
    }
    match item.verdict.state {
        State::Invalid | State::Ignored | State::Blocked => Some(Level::Warn),
        State::Pending if is_asked => Some(Level::Warn),
        State::Active | State::OnDemand | State::Unknown => None,
        _ => Some(Level::Info),
    }
}

/// The level for an unlisted item. A file among skills or subagents that the client ignores may be
/// a mistake, or may just be documentation.
fn level_of_unlisted(item: &Item) -> Option<Level> {
    let is_passed_over = matches!(
        (item.key.kind, item.verdict.code()?),
        (ItemKind::Skill, ItemCode::WrongLayout) | (ItemKind::Agent, ItemCode::InvalidEntry)
    );
    let has_frontmatter =
        matches!(&item.details, Details::Skill(skill) if !skill.frontmatter_keys.is_empty());
    let name = item.key.name.as_str().to_ascii_uppercase();
    let is_document = !has_frontmatter && DOCUMENTS.iter().any(|start| name.starts_with(start));
    let is_meant_to_load = has_frontmatter || item.key.file.as_str().ends_with(".md");
    let is_users_own = item.key.provenance.source.scope != Scope::Plugin;
    let level = if is_meant_to_load && is_users_own { Level::Warn } else { Level::Info };
    (is_passed_over && !is_document).then_some(level)
}

fn level_of_warning(item: &Item, warning: &Note) -> Level {
    let is_off = matches!(item.verdict.state, State::Disabled | State::Rejected | State::Shadowed)
        || item.has_warning(ItemCode::ProjectGone);
    if warning.code.needs_attention() && !is_off { Level::Warn } else { Level::Info }
}

fn of_note(item: &Item, note: &Note, level: Level, is_met_here: bool) -> Problem {
    let subject = subject(item);
    let mut problem = Problem {
        at: Some(FileLine { file: item.key.file.clone(), line: item.line }),
        is_here: is_met_here && subject.project.is_some(),
        ..Problem::new(Group::Entries, Code::Item(note.code), level, subject, note.message.clone())
    };
    if item.verdict.reason.as_ref() == Some(note) {
        problem.fix.clone_from(&item.verdict.fix);
        problem.skipped_file.clone_from(&item.verdict.skipped_file);
    } else if level.is_problem() && note.code.may_stop_server() {
        problem.fix = item.correction();
    }
    problem
}

/// Combines a warning that hundreds of one client's rows may share into a single problem.
fn of_many(survey: &Survey, code: ItemCode, items: &[&Item]) -> Option<Problem> {
    let first = items.first()?;
    let keys: HashSet<_> = items.iter().map(|item| &item.key).collect();
    let (name, level, message, fix) = if code == ItemCode::DescriptionDropped {
        let (count, client) = (keys.len(), first.client().title());
        let skills = if count == 1 { "skill is" } else { "skills are" };
        let message = say!(
            "{} {} over the budget of {}, so the model does not see their descriptions.",
            count,
            skills,
            client
        );
        let mut command = command!("heads context");
        if let Some(Within::Project(project)) = &first.key.provenance.within
            && Some(project) != survey.folder.as_ref()
        {
            command = command!("{} --in {}", command, Quoted(project));
        }
        if let Some(account) = first.key.provenance.account.as_ref().filter(|it| !it.own) {
            command = command!("{} --account {}", command, Quoted(&account.name));
        }
        ("skill budget", Level::Warn, message, Some(say!("`{}` says what to change.", command)))
    } else {
        let warning = first.warnings.iter().find(|warning| warning.code == code)?;
        (first.client().title(), Level::Info, warning.message.clone(), None)
    };
    let subject = Subject {
        owners: vec![owner_of(&first.key.provenance)],
        project: project_of(first),
        items: keys.into_iter().cloned().collect(),
        ..Subject::named(name)
    };
    Some(Problem { fix, ..Problem::new(Group::Entries, Code::Item(code), level, subject, message) })
}

fn subject(item: &Item) -> Subject {
    let provenance = &item.key.provenance;
    let noun = match &item.details {
        Details::Skill(skill) => skill.kind.as_str(),
        _ => item.key.kind.as_str(),
    };
    let brief = format!("{} {}", if noun == "agent" { "subagent" } else { noun }, item.name);
    let mut title = format!("{brief} in {}", item.client().title());
    let mut source = provenance.source.to_string();
    if let Some(account) = provenance.account.as_ref().filter(|account| !account.own) {
        title += &format!(" ({})", account.name);
        source = format!("{}/{source}", account.name);
    }
    if let Some(within) = &provenance.within {
        title += &format!(", from {}", within.as_str());
        source += &format!(":{}", within.as_str());
    }
    Subject {
        name: format!("{noun} {} ({source})", item.listed_as),
        title,
        brief,
        owners: vec![owner_of(provenance)],
        project: project_of(item),
        items: vec![item.key.clone()],
        called: Some(item.name.clone()),
    }
}

fn project_of(item: &Item) -> Option<claude_model::Location> {
    match &item.key.provenance.within {
        Some(Within::Project(project)) => Some(project.clone()),
        _ => None,
    }
}
