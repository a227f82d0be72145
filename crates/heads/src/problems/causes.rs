//! Groups the problems that share a cause, so that each interface can report that cause once.

use claude_model::{Location, Sentence};
use foldhash::HashMap;

use super::{Code, Group, Problem};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Cause {
    /// A skipped file, with all the rows that it keeps from loading.
    File(Location),
    /// The links that one line of configuration covers.
    Links(Sentence),
    /// Problems with the same code, message and fix.
    Alike(Code, Sentence, Option<Sentence>),
}

/// Numbers the causes from 1, in the order in which they first appear.
pub(super) fn number(problems: &mut [Problem]) {
    let mut of_files = HashMap::default();
    for problem in problems.iter().filter(|problem| problem.group == Group::Files) {
        if let Some(file) = &problem.skipped_file {
            let cause = problem.fix.clone().map_or_else(|| Cause::File(file.clone()), Cause::Links);
            of_files.insert(file.clone(), cause);
        }
    }
    let mut numbers = HashMap::default();
    for problem in problems {
        let of_file = problem.skipped_file.as_ref().and_then(|file| of_files.get(file)).cloned();
        let alike = || Cause::Alike(problem.code, problem.message.clone(), problem.fix.clone());
        let next = numbers.len() + 1;
        problem.cause = *numbers.entry(of_file.unwrap_or_else(alike)).or_insert(next);
    }
}
