//! The single list of problems. Every command and page that says whether something is OK only
//! filters and prints this list, so they all agree.
//!
//! Each source of problems has its own module here. [`causes`] then groups the problems that share
//! a cause.

pub(crate) mod accounts;
pub(crate) mod advice;
mod causes;
pub(crate) mod clients;
mod code;
mod entries;
mod files;
pub(crate) mod review;
mod secrets;

use std::cmp::Reverse;

use claude_model::{Checkup, Client, ItemKey, Label, Level, Location, Provenance, Sentence};
use claude_scan::Survey;

pub use code::ProblemCode;
pub(crate) use code::ProblemCode as Code;
pub(crate) use secrets::distinct_findings;

/// Something that is wrong, or worth knowing, about one subject.
#[derive(Clone)]
pub(crate) struct Problem {
    pub(crate) code: Code,
    pub(crate) level: Level,
    pub(crate) group: Group,
    pub(crate) subject: Subject,
    pub(crate) at: Option<FileLine>,
    pub(crate) message: Sentence,
    /// What to do. Its command is [`Sentence::command`].
    pub(crate) fix: Option<Sentence>,
    /// Whether it is in the own files of the folder that was asked about.
    pub(crate) is_here: bool,
    /// The skipped file that it is about, or that causes it.
    skipped_file: Option<Location>,
    /// The same number for all problems that have one cause.
    pub(crate) cause: usize,
}

/// Where problems come from, in the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    Files,
    Entries,
    Secrets,
    Accounts,
    /// What an account's CLI said of its servers.
    Tools,
}

/// What a problem is about.
#[derive(Clone, Default)]
pub(crate) struct Subject {
    /// For programs, such as `server db (code-user)`.
    pub(crate) name: String,
    /// For people, such as `server db in Claude Code`.
    pub(crate) title: String,
    /// Where there is little room, such as `server db`.
    pub(crate) brief: String,
    /// The clients and accounts that have the problem.
    pub(crate) owners: Vec<Owner>,
    /// The project, if the problem occurs only in that project.
    pub(crate) project: Option<Location>,
    /// The rows of the listing that it is about.
    pub(crate) items: Vec<ItemKey>,
    /// The name by which `why` or `check` finds it.
    pub(crate) called: Option<Label>,
}

/// A client, with the account's name if it has accounts.
pub(crate) type Owner = (Client, Option<Label>);

#[derive(Clone)]
pub(crate) struct FileLine {
    pub(crate) file: Location,
    /// From 1.
    pub(crate) line: Option<usize>,
}

/// Every problem, sorted by group. Within a group, the problems of the current folder come first,
/// and then the most serious.
pub(crate) fn list(survey: &Survey, checkups: &[Checkup]) -> Vec<Problem> {
    let mut problems = files::problems(survey);
    problems.extend(entries::problems(survey));
    problems.extend(secrets::problems(survey));
    problems
        .extend(checkups.iter().flat_map(|it| accounts::of_account(it, &survey.inventory.items)));
    problems.sort_by_key(|it| (it.group, !it.is_here, Reverse(it.level)));
    causes::number(&mut problems);
    problems
}

impl Problem {
    fn new(group: Group, code: Code, level: Level, subject: Subject, message: Sentence) -> Self {
        Self {
            code,
            level,
            group,
            subject,
            at: None,
            message,
            fix: None,
            is_here: false,
            skipped_file: None,
            cause: 0,
        }
    }

    /// Whether that account has it in every folder.
    pub(crate) fn is_of_account(&self, name: &Label) -> bool {
        self.subject.project.is_none()
            && self.subject.owners.iter().any(|(_, account)| account.as_ref() == Some(name))
    }
}

impl Subject {
    /// The client, if no other has the problem.
    pub(crate) fn only_client(&self) -> Option<Client> {
        let (first, _) = self.owners.first()?;
        self.owners.iter().all(|(client, _)| client == first).then_some(*first)
    }

    /// The account, if no other account or client has the problem.
    pub(crate) fn only_account(&self) -> Option<&Label> {
        let first = self.owners.first()?;
        first.1.as_ref().filter(|_| self.owners.iter().all(|other| other == first))
    }

    /// A subject that has one name for all purposes.
    fn named(name: impl ToString) -> Self {
        let name = name.to_string();
        Self { title: name.clone(), brief: name.clone(), name, ..Self::default() }
    }
}

impl Group {
    pub(crate) const fn as_str(self) -> &'static str {
        match self {
            Self::Files => "files",
            Self::Entries => "entries",
            Self::Secrets => "secrets",
            Self::Accounts => "accounts",
            Self::Tools => "tools",
        }
    }
}

fn owner_of(provenance: &Provenance) -> Owner {
    (provenance.source.client, provenance.account.as_ref().map(|account| account.name.clone()))
}

/// Whether `file` is in the folder that was asked about, or belongs to a `project` that contains
/// that folder. The home never counts as such a folder, since nearly every file is inside it.
fn is_here(survey: &Survey, file: &Location, project: Option<&Location>) -> bool {
    let is_not_home = |folder: &&Location| folder.as_str() != "~";
    let is_within =
        |path: &Location, folder: &Location| Location::is_within(path.as_str(), folder.as_str());
    let Some(folder) = survey.folder.as_ref().filter(is_not_home) else { return false };
    is_within(file, folder) || project.filter(is_not_home).is_some_and(|it| is_within(folder, it))
}
