//! Which problems are mistakes in a reviewed folder's own files.

use claude_model::{Client, Code as ItemCode, HealthCode, Item, ItemKind, Level, Location, Scope};
use claude_scan::{Reviewed, Survey};
use foldhash::{HashMap, HashSet};

use super::{Code, Group, Problem};

/// Each mistake once, at the place where it is made. One that may keep nobody from working is
/// `info`. The rows that a listing leaves out are taken out of `reviewed`, except for the servers
/// and hooks of a refused file: another version of the client may run them.
pub(crate) fn mistakes(reviewed: &mut Reviewed) -> Vec<Problem> {
    let mut inventory = std::mem::take(&mut reviewed.inventory);
    let unlisted = inventory.items.extract_if(.., |item| !item.is_listed).collect();
    // A setting has a warning if it is another client's hook, and lacks its script.
    let is_stopped = |item: &&Item| item.warnings.iter().any(|it| it.code.may_stop_server());
    let here = inventory.others.iter().filter(is_stopped).cloned().collect();
    let survey = Survey { inventory, unlisted, folder: None, here };
    let mut problems = super::list(&survey, &[]);
    let Survey { inventory, mut unlisted, .. } = survey;
    reviewed.inventory = inventory;
    unlisted.retain(is_in_refused_file);
    reviewed.inventory.items.append(&mut unlisted);

    problems.retain(|it| it.level.is_problem() && !follows_from_another(it));
    let below: HashSet<_> = reviewed.below.iter().map(Location::as_str).collect();
    for problem in &mut problems {
        if is_only_a_note(problem, &below) {
            problem.level = Level::Info;
        }
        problem.is_here = true;
        problem.subject.title = problem.subject.title.trim_end_matches(", from .").into();
    }
    problems.sort_by_key(|it| {
        (!it.level.is_problem(), place(it).map(|(file, line)| (file.clone(), line)))
    });
    let mut seen = HashSet::default();
    problems.retain(|it| {
        seen.insert((
            it.code,
            it.message.clone(),
            place(it).map(|(file, line)| (file.clone(), line)),
        ))
    });
    problems
}

/// Keeps the mistakes that are not among the `earlier` ones. One that has only moved is not new.
pub(crate) fn keep_new(mistakes: &mut Vec<Problem>, earlier: &[Problem]) {
    let key = |it: &Problem| {
        let without_numbers = |text: &str| text.replace(char::is_numeric, "");
        let subject = if it.group == Group::Entries {
            it.subject.brief.clone()
        } else {
            without_numbers(&it.subject.brief)
        };
        (
            it.code,
            place(it).map(|(file, _)| file.clone()),
            subject,
            without_numbers(it.message.as_str()),
        )
    };
    let mut counts = HashMap::<_, usize>::default();
    earlier.iter().for_each(|it| *counts.entry(key(it)).or_default() += 1);
    mistakes.retain(|it| match counts.get_mut(&key(it)).filter(|count| **count > 0) {
        Some(count) => {
            *count -= 1;
            false
        }
        None => true,
    });
}

fn place(problem: &Problem) -> Option<(&Location, Option<usize>)> {
    problem.at.as_ref().map(|at| (&at.file, at.line))
}

fn is_in_refused_file(item: &Item) -> bool {
    matches!(item.key.kind, ItemKind::Server | ItemKind::Hook)
        && item.verdict.code() == Some(ItemCode::InvalidFile)
}

/// Whether the mistake is in another file or entry, which has a problem of its own.
fn follows_from_another(problem: &Problem) -> bool {
    let is_plugin = problem.subject.items.iter().any(|key| key.kind == ItemKind::Plugin);
    match problem.code {
        Code::Item(ItemCode::InvalidManifest) => !is_plugin,
        Code::Item(ItemCode::InvalidFile) => problem.skipped_file.is_some(),
        Code::Item(ItemCode::ClientCannotStart) | Code::Other(HealthCode::NothingRead) => true,
        _ => false,
    }
}

/// A secret is a mistake wherever it is. `below` are the projects and plugins in subfolders.
fn is_only_a_note(problem: &Problem, below: &HashSet<&str>) -> bool {
    let Some((file, _)) = place(problem).filter(|_| problem.group != Group::Secrets) else {
        return false;
    };
    let file = file.as_str();
    // Such a folder is as often a test's fixture or a template as a place where clients start.
    let is_below = file
        .match_indices('/')
        .any(|(end, _)| file.get(..end).is_some_and(|it| below.contains(it)));
    // A client that borrows another's folder of skills may be stricter than the one they are for.
    let is_borrowed =
        |client: Client| claude_scan::client_of(file).is_some_and(|own| own != client);
    let mut sources = problem.subject.items.iter().map(|key| (key.kind, key.provenance.source));
    is_below
        // heads could not search all of a large file or folder, which no client needs to load.
        || problem.subject.owners.is_empty()
        || sources.any(|(kind, it)| kind == ItemKind::Skill && it.scope != Scope::Plugin && is_borrowed(it.client))
}
