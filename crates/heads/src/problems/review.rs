//! Which problems are mistakes in a reviewed folder's own files.

use claude_model::{
    Client, Code as ItemCode, Finding, HealthCode, Item, ItemKind, Level, Location, Scope, say,
};
use claude_scan::{Reviewed, Survey};
use foldhash::{HashMap, HashSet};

use super::{Code, Group, Problem};

/// The mistakes in the reviewed folder, each reported once, where it is made. A mistake that may
/// not affect anyone gets the level `info`. This also removes the unlisted rows from `reviewed`,
/// except for the servers and hooks of a refused file, which another version of the client may run.
pub(crate) fn mistakes(reviewed: &mut Reviewed) -> Vec<Problem> {
    let mut inventory = std::mem::take(&mut reviewed.inventory);
    let unlisted = inventory.items.extract_if(.., |item| !item.is_listed).collect();
    // The hooks of other clients are listed as settings, and get a warning if their script is
    // missing.
    let is_stopped = |item: &&Item| item.warnings.iter().any(|it| it.code.may_stop_server());
    let here = inventory.others.iter().filter(is_stopped).cloned().collect();
    let survey = Survey { inventory, unlisted, folder: None, here };
    let mut problems = super::list(&survey, &[]);
    let Survey { inventory, mut unlisted, .. } = survey;
    reviewed.inventory = inventory;
    unlisted.retain(is_in_refused_file);
    reviewed.inventory.items.append(&mut unlisted);

    // That warning is given to a catalogue's entry with an unknown type of source.
    let is_doubt = |it: &Problem| {
        it.code == Code::Item(ItemCode::RulesNotEstablished)
            && it.subject.items.iter().any(|key| key.kind == ItemKind::Plugin)
    };
    problems.retain(|it| (it.level.is_problem() || is_doubt(it)) && !follows_from_another(it));
    let below: HashSet<_> = reviewed.below.iter().map(Location::as_str).collect();
    for problem in &mut problems {
        if is_only_a_note(problem, &below) {
            problem.level = Level::Info;
        }
        // The usual fix is for a user who has the plugin installed, and the client running.
        if let (Code::Item(code), Some(at), Some(_)) = (problem.code, &problem.at, &problem.fix)
            && code.may_stop_server()
        {
            problem.fix = Some(say!("Correct it in {}.", at.file));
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

/// Makes a new mistake of each secret that `reviewed` accepts and its `base` does not. Otherwise a
/// pull request could approve its own secret.
pub(crate) fn reopen_newly_accepted(reviewed: &mut Reviewed, base: &mut Reviewed) {
    let key = |it: &Finding| (it.file.clone(), it.accept_line.clone());
    let agreed: HashSet<_> = base.inventory.accepted.iter().map(key).collect();
    let mut reopened = HashSet::default();
    for it in reviewed.inventory.accepted.extract_if(.., |it| !agreed.contains(&key(it))) {
        reopened.insert(key(&it));
        let fix = say!(
            "This change accepts it in .heads-accepted, and the base does not. If it is a real secret: {}",
            it.fix
        );
        reviewed.inventory.findings.push(Finding { fix, ..it });
    }
    base.inventory.findings.retain(|it| !reopened.contains(&key(it)));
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

/// Whether the problem should only be `info`. That is never so for a secret. `below` are the
/// projects and plugins in subfolders.
fn is_only_a_note(problem: &Problem, below: &HashSet<&str>) -> bool {
    let Some((file, _)) = place(problem).filter(|_| problem.group != Group::Secrets) else {
        return false;
    };
    let file = file.as_str();
    // A project in a subfolder is often just a test fixture or a template.
    let is_below = file
        .match_indices('/')
        .filter_map(|(end, _)| file.get(..end))
        .chain([file])
        .any(|it| below.contains(it));
    // A client that reads another client's skills folder may be stricter than the client that the
    // skills were written for.
    let is_borrowed =
        |client: Client| claude_scan::client_of(file).is_some_and(|own| own != client);
    let mut sources = problem.subject.items.iter().map(|key| (key.kind, key.provenance.source));
    is_below
        // A problem that no client has: heads could not search all of a large file or folder.
        || problem.subject.owners.is_empty()
        || sources.any(|(kind, it)| kind == ItemKind::Skill && it.scope != Scope::Plugin && is_borrowed(it.client))
}
