use std::cmp::Reverse;
use std::collections::BTreeMap;

use claude_model::{Client, ItemKey, ItemKind, Label, Level, Scope};
use claude_scan::Survey;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Bounded, ProblemCode, SCHEMA_VERSION};
use crate::name_free::counts;
use crate::problems::{Group, Problem};

counts! {
    /// The problems of `health` with no name, path or host, for a public bug report.
    pub struct SharedHealth {
        /// The version of this document's format.
        pub schema_version: u32,
        /// False if any problem is `warn` or `fail`.
        pub ok: bool,
        /// False if a file was skipped or none was read, so that `ok` says less than it seems to.
        pub complete: bool,
        /// The version of heads.
        pub heads: Version,
        /// `linux`, `macos`, `windows` or `other`.
        #[schemars(with = "String")]
        pub system: Platform,
        /// The version of the system's kernel. It is null on Windows.
        pub kernel: Option<Version>,
        /// The first 500 problems. The subject with the worst problem comes first.
        #[schemars(with = "Vec<SharedProblem>")]
        pub problems: Bounded<SharedProblem>,
        /// The number of further problems.
        pub left_out: usize,
    }
}

counts! {
    /// One row of `health`, without its words.
    pub struct SharedProblem {
        /// How much it matters.
        #[schemars(with = "String")]
        pub level: Level,
        /// What is wrong.
        #[schemars(with = "String")]
        pub code: ProblemCode,
        /// The same number for the problems of one item, file or account, from 1.
        pub subject: usize,
        /// What the subject is. It is null for an account, and for a problem of many items.
        #[schemars(with = "Option<String>")]
        pub kind: Option<ItemKind>,
        /// The client, if only one has the problem.
        #[schemars(with = "Option<String>")]
        pub client: Option<Client>,
        /// The same number for the problems of one account, from 1, if only one has the problem.
        pub account: Option<usize>,
        /// The scope of the item.
        #[schemars(with = "Option<String>")]
        pub scope: Option<Scope>,
        /// Whether it is in the own files of the folder that was asked about.
        pub here: bool,
    }
}

counts! {
    /// The numbers of a version.
    pub struct Version {
        /// The first number.
        pub major: u32,
        /// The second number.
        pub minor: u32,
        /// The third number.
        pub patch: u32,
    }
}

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Platform {
    /// Linux.
    Linux,
    /// macOS.
    MacOs,
    /// Windows.
    Windows,
    /// Any other.
    Other,
}

/// All that is told of a problem but its numbers, in the order by which problems are sorted.
type Facts =
    (Reverse<Level>, Group, ProblemCode, Option<Client>, Option<ItemKind>, Option<Scope>, bool);

/// The problems of one subject, and the account that alone has them.
type Subject<'a> = (Vec<Facts>, Option<&'a Label>);

impl SharedHealth {
    pub(crate) fn new(survey: &Survey, problems: &[Problem]) -> Self {
        let mut rows = Vec::new();
        let mut accounts = HashMap::default();
        for ((facts, account), subject) in subjects(problems).into_iter().zip(1..) {
            let next = accounts.len() + 1;
            let account = account.map(|name| *accounts.entry(name).or_insert(next));
            for (Reverse(level), _, code, client, kind, scope, here) in facts {
                rows.push(SharedProblem {
                    level,
                    code,
                    subject,
                    kind,
                    client,
                    account,
                    scope,
                    here,
                });
            }
        }
        let kept = Bounded::of(rows);
        Self {
            schema_version: SCHEMA_VERSION,
            ok: !problems.iter().any(|problem| problem.level.is_problem()),
            complete: survey.inventory.is_complete(),
            heads: Version::of(env!("CARGO_PKG_VERSION")),
            system: match std::env::consts::OS {
                "linux" => Platform::Linux,
                "macos" => Platform::MacOs,
                "windows" => Platform::Windows,
                _ => Platform::Other,
            },
            kernel: safe_fs::kernel_release().as_deref().map(Version::of),
            left_out: problems.len() - kept.iter().count(),
            problems: kept,
        }
    }
}

/// The subjects in an order that no name has a part in. They are sorted by their problems, and
/// those that are alike by all the problems of their accounts.
fn subjects(problems: &[Problem]) -> Vec<Subject<'_>> {
    let mut by_subject = HashMap::<_, Subject<'_>>::default();
    for problem in problems {
        let item = if let [only] = &problem.subject.items[..] { Some(only) } else { None };
        let account = problem.subject.only_account();
        let name = item.is_none().then_some(&problem.subject.name);
        let subject = by_subject.entry((item, name, account)).or_insert((Vec::new(), account));
        subject.0.push(facts(problem, item));
    }
    let mut subjects: Vec<_> = by_subject.into_values().collect();
    subjects.iter_mut().for_each(|(facts, _)| facts.sort());
    subjects.sort();
    let mut of_accounts = BTreeMap::<_, Vec<_>>::new();
    for (facts, account) in &subjects {
        of_accounts.entry(*account).or_default().push(facts.clone());
    }
    // Two accounts that are alike in everything may come in either order.
    let mut accounts: Vec<_> = of_accounts.into_iter().collect();
    accounts.sort_by(|left, right| (left.0.is_some(), &left.1).cmp(&(right.0.is_some(), &right.1)));
    let rank = |account| accounts.iter().position(|(own, _)| *own == account);
    subjects.sort_by_cached_key(|(facts, account)| (facts.clone(), rank(*account)));
    subjects
}

fn facts(problem: &Problem, item: Option<&ItemKey>) -> Facts {
    let is_file = matches!(problem.group, Group::Files | Group::Secrets) && problem.at.is_some();
    let kind = match item {
        Some(item) => Some(item.kind),
        None if problem.group == Group::Tools => Some(ItemKind::Server),
        None => is_file.then_some(ItemKind::File),
    };
    let (client, scope) =
        (problem.subject.only_client(), item.map(|it| it.provenance.source.scope));
    (Reverse(problem.level), problem.group, problem.code, client, kind, scope, problem.is_here)
}

impl Version {
    /// The rest of the text is dropped. A kernel's release may name the company that built it.
    fn of(text: &str) -> Self {
        let start = text.split(|it: char| !it.is_ascii_digit() && it != '.').next();
        let mut numbers = start.unwrap_or_default().split('.').map(|it| it.parse().unwrap_or(0));
        let mut next = || numbers.next().unwrap_or(0);
        Self { major: next(), minor: next(), patch: next() }
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}
