use heads::view::Listing;
use heads::{ItemKind, Scope, State};

use super::doctor;
use crate::cli::page::{JOINED, Mark, Page};
use crate::cli::table::{self, Overflow};
use crate::phrases::{counted, grouped, heading_of};
use crate::rows::{self, Entry, KINDS, Row};

pub(super) const SECRET_FOOTNOTE: &str =
    "* Seems to be a secret in plain text. `heads secrets` has the fix for each.";

/// `kind` and `state` are what the listing was narrowed to.
pub(crate) fn listing(
    page: &mut Page,
    listing: &Listing,
    kind: Option<ItemKind>,
    state: Option<State>,
) {
    let entries = rows::of_listing(listing);
    // A plugin can have hundreds of skills, so they share one row unless skills were asked for.
    let is_folded = |it: &Entry<'_>| {
        (it.best.kind, it.best.scope) == (ItemKind::Skill, Some(Scope::Plugin)) && kind.is_none()
    };
    // There can be hundreds of settings and files, so they are only counted unless asked for.
    for section in KINDS.iter().filter(|it| kind.is_some() || !it.kind.is_other()) {
        let own: Vec<_> = entries.iter().filter(|it| it.best.kind == section.kind).collect();
        let Some(first) = own.first() else { continue };
        let mut rows = Vec::new();
        for group in grouped(own.iter().copied(), |it| heading(it, listing)) {
            let Some(first) = group.first() else { continue };
            if is_folded(first) {
                rows.extend(folded(&group, clients(first, listing)));
                continue;
            }
            let mut group: Vec<_> = group.iter().map(|it| row(it, heading(it, listing))).collect();
            // Rows with the same notes go together, and share them.
            group.sort_by(|left, right| left.notes.cmp(&right.notes));
            rows.extend(group);
        }
        page.title(&format!("{} ({})", section.title, own.len()));
        let overflow = if first.best.is_prose { Overflow::Cut } else { Overflow::Wrap };
        page.table(section.columns, &rows, overflow);
    }

    let is_of_rules = matches!(kind, Some(ItemKind::Hook | ItemKind::Agent));
    let without_rules =
        listing.clients_in_use.iter().filter(|it| is_of_rules && !it.has_rules_for_hooks());
    let without_rules: Vec<_> = without_rules.map(|client| client.title()).collect();
    if !without_rules.is_empty() {
        page.gap();
        page.paragraph(&format!(
            "heads has no rules for the hooks and subagents of {}. Any that there are show in `heads list settings` and `heads list files`.",
            without_rules.join(", ")
        ));
    } else if page.height() == 0 && (kind.is_some() || state.is_some()) {
        let state = state.map(|state| format!(" that is {state}")).unwrap_or_default();
        page.paragraph(&format!("Found no {}{state}.", kind.map_or("entry", rows::noun)));
    }
    doctor::skipped(page, &listing.skipped);
    page.gap();
    if listing.connectors > 0 && state.is_none() && kind.is_none_or(|it| it == ItemKind::Server) {
        let connectors = counted(listing.connectors, "claude.ai connector");
        page.paragraph(&format!(
            "{connectors}: files do not describe these. `heads accounts --mcp` asks."
        ));
    }
    if kind.is_none() && listing.settings.len() + listing.files.len() > 0 {
        let settings = counted(listing.settings.len(), "setting");
        let files = counted(listing.files.len(), "file");
        page.paragraph(&format!(
            "Also {settings} and {files}: `heads list settings`, `heads list files`."
        ));
    }
    for message in rows::said_once(&entries) {
        page.item(Mark::Unknown, message);
    }
    if entries.iter().any(|entry| !entry.best.secrets.is_empty()) {
        page.paragraph(SECRET_FOOTNOTE);
    }
    if entries.iter().any(is_folded) {
        page.paragraph("`heads list skills` has a line for each skill of a plugin.");
    }
    for hint in &listing.next {
        page.paragraph(hint);
    }
}

/// Who has the entry, and where.
fn heading(entry: &Entry<'_>, listing: &Listing) -> String {
    let first = entry.rows.first().unwrap_or(&entry.best);
    let mut file = first.file.unwrap_or_default();
    if first.is_prose {
        // A skill or subagent is a file of its own, so the folder is what several have in common.
        file = file.rsplit_once(['/', '\\']).map_or(file, |(folder, _)| folder);
    }
    if first.kind == ItemKind::File {
        let folder = file.get(..file.len().saturating_sub(first.name.len() + 1));
        file = first.origin.or(folder).unwrap_or(file);
    }
    let place = match (first.scope, first.origin) {
        (None, None) => return clients(entry, listing),
        (None, Some(project)) => project.into(),
        (Some(Scope::Plugin), Some(plugin)) => format!("plugin {plugin}"),
        (Some(Scope::Local), Some(project)) if first.kind == ItemKind::Server => {
            format!("local to {project} · {file}")
        }
        (Some(Scope::Extension), _) => "extensions".into(),
        (Some(scope), _) => format!("{scope} · {file}"),
    };
    format!("{} · {place}", clients(entry, listing))
}

fn clients(Entry { best, rows }: &Entry<'_>, listing: &Listing) -> String {
    // A client that has only a project's files may not be installed at all.
    let is_in_use = |row: &Row<'_>| listing.clients_in_use.contains(&row.client);
    let titles = rows.iter().filter(|row| is_in_use(row) || !is_in_use(best)).map(|row| {
        let is_in_doubt = row.state == State::Unknown && best.state != row.state;
        row.client_title() + if is_in_doubt { "?" } else { "" }
    });
    titles.collect::<Vec<_>>().join(", ")
}

fn row(Entry { best, rows }: &Entry<'_>, group: String) -> table::Row {
    let mut notes = Vec::new();
    if let Some(reason) = best.own_reason() {
        notes.push(reason.message.clone());
        notes.extend(best.fix.map(|fix| format!("Fix: {fix}")));
    }
    notes.extend(best.own_warnings().map(|it| format!("{}: {}", heading_of(it), it.message)));
    for other in rows.iter().filter(|row| row.state != best.state) {
        let (state, client) = (other.state, other.client_title());
        notes.extend(other.own_reason().map(|it| format!("{state} in {client}: {}", it.message)));
    }
    // `+2 args` stays on one line.
    let about = if best.is_prose {
        best.about.clone()
    } else {
        best.about.replace(" arg", &format!("{JOINED}arg"))
    };
    // A server stands under its plugin, so it needs no prefix.
    let name = if best.is_prose { best.listed_as } else { best.name };
    let cells = vec![name.into(), best.state_or_effect().into(), about, best.qualifier.1.clone()];
    table::Row { group, mark: best.mark().into(), cells, notes }
}

/// One row for a plugin's skills. It has their best state, and counts those that differ.
fn folded(entries: &[&Entry<'_>], clients: String) -> Option<table::Row> {
    let skills = || entries.iter().map(|entry| &entry.best);
    let best = skills().min_by_key(|skill| skill.state.distance())?;
    let mut parts = vec![counted(entries.len(), "skill")];
    for alike in grouped(skills().filter(|skill| skill.state != best.state), |skill| skill.state) {
        parts.push(format!("{} {}", alike.len(), alike.first()?.state));
    }
    let warned =
        skills().filter(|it| it.warnings.iter().any(|it| it.code.needs_attention())).count();
    if warned > 0 {
        parts.push(format!("{warned} with a warning"));
    }
    let is_fine = |skill: &Row<'_>| matches!(skill.mark().into(), Mark::Good | Mark::Off);
    let mark = match best.mark().into() {
        Mark::Good if !skills().all(is_fine) => Mark::Warn,
        mark => mark,
    };
    let cells = vec![best.origin?.into(), best.state.to_string(), parts.join(", ")];
    Some(table::Row { group: format!("{clients} · plugins"), ..table::Row::new(mark, cells) })
}
