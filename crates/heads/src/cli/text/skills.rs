//! The skills of a listing: one row for a file, however many clients see it, or one for a plugin.

use heads::view::{Listing, Skill};
use heads::{Scope, State};

use super::grouped;
use super::listing::{is_unknown_rule, notes};
use crate::cli::page::Mark;
use crate::cli::table::Row;
use crate::phrases::{client_title, counted, needs_attention};

/// How the heading ends above the rows that each stand for a plugin.
pub(super) const FOLDED: &str = " · plugins";

/// One real file.
struct File<'a> {
    /// The row that is nearest to loading.
    best: &'a Skill,
    rows: Vec<&'a Skill>,
    /// Who sees it.
    clients: String,
}

pub(super) fn rows(listing: &Listing, folds_plugins: bool) -> Vec<Row> {
    let files = listing.skills_by_file().into_iter();
    let mut files: Vec<_> = files.filter_map(|rows| File::new(rows, listing)).collect();
    files.sort_by_cached_key(|file| {
        let first = file.rows.first().copied().unwrap_or(file.best);
        (first.client, &first.account, first.source.scope, file.clients.clone(), &first.origin)
    });
    let mut rows = Vec::new();
    for group in grouped(&files, |file| (&file.clients, file.place())) {
        match group.first().and_then(|file| file.plugin()) {
            Some(plugin) if folds_plugins => rows.extend(folded(plugin, &group)),
            _ => rows.extend(group.into_iter().map(File::row)),
        }
    }
    rows
}

impl<'a> File<'a> {
    fn new(rows: Vec<&'a Skill>, listing: &Listing) -> Option<Self> {
        let best = *rows.iter().min_by_key(|row| (row.state, !needs_attention(&row.warnings)))?;
        // A client that has only a project's files may not be installed at all.
        let is_in_use = |row: &Skill| listing.clients_in_use.contains(&row.client);
        let mut clients = Vec::new();
        for row in rows.iter().filter(|row| is_in_use(row) || !is_in_use(best)) {
            let doubt =
                if row.state == State::Unknown && best.state != row.state { "?" } else { "" };
            clients.push(client_title(row.client, row.account.as_deref()) + doubt);
        }
        Some(Self { best, rows, clients: clients.join(", ") })
    }

    fn plugin(&self) -> Option<&'a str> {
        let first = self.rows.first()?;
        first.origin.as_deref().filter(|_| first.source.scope == Scope::Plugin)
    }

    fn place(&self) -> String {
        let first = self.rows.first().unwrap_or(&self.best);
        let folder = first.path.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder);
        match self.plugin() {
            Some(plugin) => format!("plugin {plugin}"),
            None => format!("{} · {folder}", first.source.scope),
        }
    }

    fn row(&self) -> Row {
        let best = self.best;
        let mut notes = notes(best.reason.as_ref(), best.fix.as_deref(), &best.warnings);
        for other in self.rows.iter().filter(|row| row.state != best.state) {
            if let Some(reason) = other.reason.as_ref().filter(|reason| !is_unknown_rule(reason)) {
                let client = client_title(other.client, other.account.as_deref());
                notes.push(format!("{} in {client}: {}", other.state, reason.message));
            }
        }
        Row {
            group: format!("{} · {}", self.clients, self.place()),
            mark: Mark::of(best.state, &best.warnings),
            cells: vec![best.listed_as.clone(), best.state.to_string(), best.description.clone()],
            notes,
        }
    }
}

/// One row for a plugin's skills. It has their best state, and counts those that differ.
fn folded(plugin: &str, files: &[&File<'_>]) -> Option<Row> {
    let skills = || files.iter().map(|file| file.best);
    let state = skills().map(|skill| skill.state).min()?;
    let mut mark = Mark::of(state, &[]);
    let mut parts = vec![counted(files.len(), "skill")];
    for alike in grouped(skills().filter(|skill| skill.state != state), |skill| skill.state) {
        let other = alike.first()?.state;
        parts.push(format!("{} {other}", alike.len()));
        if mark == Mark::Good && Mark::of(other, &[]) != Mark::Off {
            mark = Mark::Warn;
        }
    }
    let warned = skills().filter(|skill| needs_attention(&skill.warnings)).count();
    if warned > 0 {
        parts.push(format!("{warned} with a warning"));
        if mark == Mark::Good {
            mark = Mark::Warn;
        }
    }
    let cells = vec![plugin.into(), state.to_string(), parts.join(", ")];
    Some(Row { group: format!("{}{FOLDED}", files.first()?.clients), ..Row::new(mark, cells) })
}
