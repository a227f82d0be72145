//! Shadowing: when several rows have the same name or file, the row with the highest precedence
//! wins.

use std::hash::Hash;

use claude_model::{Code, ItemKind, Label, Scope, Sentence, State, Verdict, Winner, say};
use foldhash::{HashMap, HashMapExt};

use super::row::{Check, Row};
use super::server::Server;
use super::skill::NamedSkill;
use crate::facts::{Entry, Skill};

/// The item of a row that can shadow another.
pub(crate) trait CanWin {
    fn as_winner(&self) -> Winner;
}

impl CanWin for Server {
    fn as_winner(&self) -> Winner {
        winner(ItemKind::Server, &self.entry)
    }
}

/// A row whose item is a bare entry is a subagent's.
impl CanWin for Entry {
    fn as_winner(&self) -> Winner {
        winner(ItemKind::Agent, self)
    }
}

impl CanWin for NamedSkill {
    fn as_winner(&self) -> Winner {
        Winner::Other {
            kind: ItemKind::Skill,
            provenance: self.found.provenance.clone(),
            file: self.found.location.clone(),
            name: Label::new(&self.name),
        }
    }
}

pub(crate) fn winner(kind: ItemKind, entry: &Entry) -> Winner {
    Winner::Other {
        kind,
        provenance: entry.provenance.clone(),
        file: entry.file.location.clone(),
        name: Label::new(&entry.name),
    }
}

/// Shadows each row that has the same claim as an earlier row. `rows` are ordered from highest to
/// lowest precedence. `claim` returns what a row competes for, such as its name, or `None` if the
/// row does not compete. `lose` gets the winner and a later row, and returns the later row's
/// verdict. If the winner's state is `unknown`, the later row's state is `unknown` too.
pub(crate) fn first_wins<T: CanWin, K: Eq + Hash>(
    rows: &mut [Row<T>],
    claim: impl Fn(&Row<T>) -> Option<K>,
    lose: impl Fn(&Row<T>, &Row<T>) -> Option<Verdict>,
) {
    if rows.len() < 2 {
        return;
    }
    let mut winners = HashMap::<K, &Row<T>>::with_capacity(rows.len());
    for row in rows {
        let Some(claimed) = claim(row) else { continue };
        let Some(winner) = winners.get(&claimed) else {
            winners.insert(claimed, row);
            continue;
        };
        if let Some(verdict) = lose(winner, row) {
            let (of_winner, verdict) = (winner.verdict(), verdict.won_by(winner.item.as_winner()));
            row.overrule(Err(if of_winner.state == State::Unknown { of_winner } else { verdict }));
        }
    }
}

/// Among the servers for which `takes_part` is true, the first with each name wins.
pub(crate) fn first_server_wins(
    rows: &mut [Row<Server>],
    takes_part: impl Fn(&Row<Server>) -> bool,
) {
    first_wins(
        rows,
        |row| takes_part(row).then(|| row.listed_as.clone()),
        |winner, other| {
            let reason = say!("The entry of the same name in {} wins.", winner.file());
            Some(same_server_name(reason, &winner.item.entry, &other.item.entry))
        },
    );
}

/// Of the skills that load under one `name`, the first wins.
pub(crate) fn first_skill_wins<K: Eq + Hash>(
    rows: &mut [Row<NamedSkill>],
    name: impl Fn(&NamedSkill) -> K,
) {
    first_wins(
        rows,
        |row| (row.may_load() && !row.item.found.is_unread_folder()).then(|| name(&row.item)),
        |winner, other| {
            let reason = say!("{} has the same name, and wins.", winner.item.found.location);
            Some(same_skill_name(reason, &winner.item.found, &other.item.found))
        },
    );
    doubt_after_unread_folders(rows);
}

/// Of the subagents that load under one name, the first wins.
pub(crate) fn first_agent_wins(rows: &mut [Row<Entry>]) {
    first_wins(
        rows,
        |row| row.may_load().then(|| row.listed_as.clone()),
        |winner, other| {
            let (winner, other) = (&winner.item.file.location, &other.item.file.location);
            let fix = say!("Change the `name` in {}, or remove {}.", other, winner);
            Some(same_name(say!("{} has the same name, and wins.", winner), fix))
        },
    );
}

/// Marks the skills after an unreadable folder as `unknown`, because that folder may hold a skill
/// of any name that shadows them. Skills with a different prefix are not affected.
pub(crate) fn doubt_after_unread_folders(rows: &mut [Row<NamedSkill>]) {
    let mut unread = HashMap::default();
    for row in rows.iter_mut().filter(|row| row.may_load()) {
        let prefix = row.item.found.prefix.clone();
        if let Some(check) = unread.get(&prefix) {
            row.apply(Check::clone(check));
        } else if row.item.found.is_unread_folder() {
            unread.insert(prefix, row.check());
        }
    }
}

/// If several paths lead to the same real file, the first loads and the others are shadowed.
/// `counts` says which skills this applies to.
pub(crate) fn first_way_wins(rows: &mut [Row<NamedSkill>], counts: impl Fn(&NamedSkill) -> bool) {
    first_wins(
        rows,
        |row| {
            let real = row.item.found.file.real.as_os_str();
            (row.may_load() && counts(&row.item) && !real.is_empty()).then(|| real.to_owned())
        },
        |winner, _| {
            let first = &winner.item.found.location;
            let reason = say!("It is the same file as {}, which is listed.", first);
            let fix = say!("Nothing to do: it loads from {}.", first);
            Some(Verdict::new(State::Shadowed, Code::SameFile, reason).fix(fix))
        },
    );
}

/// The verdict on a row that loses its name.
pub(crate) fn same_name(reason: Sentence, fix: Sentence) -> Verdict {
    Verdict::new(State::Shadowed, Code::SameName, reason).fix(fix)
}

/// The verdict on the server `loser`, which loses its name to `winner`.
pub(crate) fn same_server_name(reason: Sentence, winner: &Entry, loser: &Entry) -> Verdict {
    let (kept, lost) = (&winner.file.location, &loser.file.location);
    // A plugin's entry refers to the plugin's own folder, so the same text may run another program.
    let is_in_plugin = [winner, loser].iter().any(|it| it.provenance.source.scope == Scope::Plugin);
    let fix = if winner.node == loser.node && !is_in_plugin && !winner.node.has_unread_part() {
        say!("Nothing to do while the entries in {} and {} stay the same.", lost, kept)
    } else {
        say!("Rename the entry in {}, or remove the one in {}.", lost, kept)
    };
    same_name(reason, fix)
}

/// The verdict on the skill `loser`, which `winner` shadows. If the two are identical, the fix does
/// not suggest removing either: people keep a copy in each client's folder, so another client may
/// need it.
pub(crate) fn same_skill_name(reason: Sentence, winner: &Skill, loser: &Skill) -> Verdict {
    let (kept, lost) = (&winner.location, &loser.location);
    if loser.is_copy_of(winner) {
        let reason = say!("{} has the same name and the same text, and loads in its place.", kept);
        return same_name(reason, say!("Nothing to do while {} and {} stay the same.", lost, kept));
    }
    same_name(
        reason,
        say!("Rename {} and any `name` in its frontmatter, or remove {}.", lost, kept),
    )
}
