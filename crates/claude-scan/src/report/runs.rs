//! Reducing what a server or a hook would run to what may be shown of it.

use claude_model::{Code, KeyName, Note, Origin, Package, Program, Runs, say};
use indexmap::IndexSet;

use crate::facts;
use crate::machine::Machine;
use crate::secrets::Flagged;

/// `address` is that of a remote server or an HTTP hook. What is left out is named in `warnings`.
pub(crate) fn reduce(
    runs: &facts::Runs,
    address: Option<&Origin>,
    flagged: &Flagged,
    machine: &Machine,
    warnings: &mut Vec<Note>,
) -> Runs {
    let programs: Vec<_> = runs.programs.iter().map(|word| program(word, flagged)).collect();
    let is_withheld = programs.contains(&None);
    if is_withheld && !warnings.iter().any(|warning| warning.code == Code::Withheld) {
        let message = say!("A program's name is withheld: it may hold a secret.");
        warnings.push(Note::new(Code::Withheld, message));
    }
    if runs.has_unread_part {
        let message = say!(
            "heads cannot read its command line, which has a syntax error, or is too long or too deeply nested. It may run anything, so read it in the file."
        );
        warnings.push(Note::new(Code::CommandNotRead, message));
    } else if runs.has_unknown_program {
        let message = say!(
            "It starts a program that heads cannot name, because the name comes from a variable or a command, or follows an option that heads does not know."
        );
        warnings.push(Note::new(Code::ProgramNotKnown, message));
    }

    let mut packages = Vec::new();
    for (registry, word) in runs.packages.iter().filter(|it| !flagged.is_repeated_in(&it.1)) {
        if let Some(package) = Package::new(*registry, word).filter(|it| !packages.contains(it)) {
            packages.push(package);
        }
    }
    let scripts = runs.scripts.iter().filter(|it| it.exists).map(|it| machine.locate(&it.path));
    let hosts = address.into_iter().chain(&runs.hosts).cloned();
    let variables = runs.variables.iter().filter(|name| !flagged.may_have_in_secret(name));
    Runs {
        programs: without_repeats(programs.into_iter().flatten()),
        scripts: without_repeats(scripts.filter(|it| !flagged.is_repeated_in(it.as_str()))),
        packages,
        hosts: without_repeats(hosts.filter(|it| !flagged.is_repeated_in(it.as_str()))),
        variables: without_repeats(variables.filter_map(|name| KeyName::referenced(name))),
    }
}

pub(super) fn program(word: &str, flagged: &Flagged) -> Option<Program> {
    Program::new(word).filter(|program| !flagged.may_have_in_secret(program.as_str()))
}

fn without_repeats<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<IndexSet<_>>().into_iter().collect()
}
