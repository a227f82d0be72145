//! A review in the terminal. Each line has its words on the left, and its place on the right.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use heads::view::{Change, HealthRow, Plugin, Review};
use heads::{ChangeKind, Client, Code, FolderKind, ItemKind, State};
use indexmap::{IndexMap, IndexSet};
use textwrap::core::display_width;

use super::changes::Changes;
use super::lines::{self, Line, Section, plugin_name};
use crate::cli::page::{DIM, Mark, Page, wrap};
use crate::phrases::{counted, grouped};

/// From this many on, lines of one sort are shown as one.
const FOLDS_FROM: usize = 3;
/// Such a line names no more, unless it is about what runs by itself or where data goes.
const MOST_NAMED: usize = 6;

pub(crate) fn text(page: &mut Page, review: &Review, shows_all: bool) {
    let mut is_cut = false;
    match &review.changes {
        Some(changes) => differences(page, review, changes),
        None => is_cut = contents(page, review, shows_all),
    }
    not_read(page, review);
    mistakes(page, review);
    if is_cut {
        page.wrapped(0, DIM, "`--all` gives each skill, file and setting a line of its own.");
    }
    if review.bundled_not_searched {
        page.wrapped(0, DIM, lines::NOT_SEARCHED);
    }
}

/// True if some names were left out.
fn contents(page: &mut Page, review: &Review, shows_all: bool) -> bool {
    let mut all = lines::all(review);
    let offered = Vec::from_iter(review.plugins.iter().filter(|it| it.origin.is_none()));
    let clients: BTreeSet<_> =
        all.iter().map(|it| it.client).chain(offered.iter().map(|it| it.client)).collect();
    if clients.is_empty() {
        page.title(&format!(
            "In this {}, heads found nothing that a client would load.",
            review.kind
        ));
        return false;
    }
    page.title(&format!("A {}, with files for {}.", review.kind, titles(&clients)));
    if review.kind == FolderKind::Marketplace {
        plugins(page, &offered, &all);
        // A plugin's line has counted these.
        all.retain(|it| shows_all || it.plugin.is_none() || it.section != Section::Instructs);
    }
    let names_plugins = offered
        .iter()
        .any(|it| Some(plugin_name(&it.id)) != offered.first().map(|it| plugin_name(&it.id)))
        || review.kind != FolderKind::Plugin;
    let mut is_cut = false;
    for section in all.chunk_by(|left, right| left.section == right.section) {
        let Some(first) = section.first() else { continue };
        page.title(first.section.title());
        for (heading, mut lines) in by_condition(section) {
            if !heading.is_empty() {
                page.wrapped(0, DIM, &heading);
            }
            lines.sort_by_key(|it| (it.plugin, it.file, it.line));
            for alike in grouped(&lines, |it| sort_of(it, shows_all)) {
                let alike = Vec::from_iter(alike.into_iter().copied());
                let Some(first) = alike.first() else { continue };
                let plugin =
                    first.plugin.filter(|_| names_plugins && first.section == Section::Runs);
                let lead = plugin.map(|name| format!("[{name}] ")).unwrap_or_default();
                if first.folds_into.is_none() {
                    let more = if alike.len() > 1 {
                        format!(" ({} entries)", alike.len())
                    } else {
                        String::new()
                    };
                    row(page, Mark::None, &format!("{lead}{}{more}", first.words()), first.place());
                } else if alike.len() < FOLDS_FROM {
                    alike.iter().for_each(|it| {
                        row(page, Mark::None, &format!("{lead}{}", it.words()), it.place())
                    });
                } else {
                    is_cut |= folded(page, &lead, &alike);
                }
            }
        }
    }
    is_cut
}

/// What the lines that are shown as one have in common.
#[derive(PartialEq, Eq, Hash)]
enum Sort<'a> {
    /// The sort's name, and the file or plugin within which its lines are gathered.
    Foldable(&'static str, Option<&'a str>),
    /// One server is often written down for each client, and sends the same data from each.
    SameWords(String),
    Alone(&'a str, Option<usize>, String),
}

fn sort_of<'a>(line: &Line<'a>, shows_all: bool) -> Sort<'a> {
    match line.folds_into {
        _ if shows_all => Sort::Alone(line.file, line.line, line.words()),
        Some(sort) if line.noun == "setting" || line.noun == "sets" => {
            Sort::Foldable(sort, Some(line.file))
        }
        // What a plugin allows itself or runs is never mixed with another's.
        Some(sort) if line.section == Section::Runs || !line.details.is_empty() => {
            Sort::Foldable(sort, line.plugin)
        }
        Some(sort) => Sort::Foldable(sort, None),
        None if line.section == Section::Data => Sort::SameWords(line.words()),
        None => Sort::Alone(line.file, line.line, line.words()),
    }
}

/// The lines under their headings. Only what runs by itself has one: the clients, and what each asks
/// first. A line that several clients have alike is there once.
fn by_condition<'a>(section: &'a [Line<'a>]) -> IndexMap<String, Vec<&'a Line<'a>>> {
    let mut alike = IndexMap::<_, (&Line<'_>, IndexMap<&str, BTreeSet<Client>>)>::new();
    for line in section {
        let (_, conditions) =
            alike.entry((line.file, line.line, line.words())).or_insert((line, IndexMap::new()));
        if line.section == Section::Runs {
            conditions.entry(&line.condition).or_default().insert(line.client);
        }
    }
    alike.sort_by_cached_key(|_, (line, _)| (line.plugin.is_some(), line.client));
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (line, conditions) in alike.into_values() {
        let mut by_clients = IndexMap::<_, Vec<_>>::new();
        for (condition, clients) in &conditions {
            by_clients.entry(titles(clients)).or_default().push(*condition);
        }
        let parts =
            by_clients.iter().map(|(clients, all)| format!("{clients}, {}", all.join(", or ")));
        let heading = Some(Vec::from_iter(parts).join("; in ")).filter(|it| !it.is_empty());
        groups
            .entry(heading.map(|it| format!("In {it}:")).unwrap_or_default())
            .or_default()
            .push(line);
    }
    groups
}

/// One line for several of one sort, at the place of the first. True if names were left out.
fn folded(page: &mut Page, lead: &str, lines: &[&Line<'_>]) -> bool {
    let Some(first) = lines.first() else { return false };
    let sort = first.folds_into.unwrap_or_default();
    let name = |it: &&Line<'_>| match it.kind {
        ItemKind::Setting if it.noun == "setting" => {
            Vec::from_iter(it.name.split('.').take(2)).join(".")
        }
        _ => it.name.split(" (").next().unwrap_or_default().into(),
    };
    let mut names = Vec::from_iter(lines.iter().map(name).collect::<IndexSet<_>>());
    // A skill is often copied for each client.
    let count = if first.kind == ItemKind::Skill { names.len() } else { lines.len() };
    let is_cut =
        names.len() > MOST_NAMED && !matches!(first.section, Section::Runs | Section::Data);
    if is_cut {
        names.truncate(MOST_NAMED - 1);
        names.push("…".into());
    }
    let details = lines.iter().filter(|it| it.noun != "setting").flat_map(|it| &it.details);
    // A command's phrase lists its programs, of which the commands of one prompt share many.
    let is_rule = first.section == Section::Allowed;
    let details: IndexSet<_> =
        details.flat_map(|it| it.splitn(if is_rule { 1 } else { usize::MAX }, ", ")).collect();
    let words = match Vec::from_iter(details).join(", ") {
        details if details.is_empty() => format!("{lead}{count} {sort}: {}", names.join(", ")),
        details => format!("{lead}{count} {sort} ({}): {details}", names.join(", ")),
    };
    row(page, Mark::None, &words, first.place());
    is_cut
}

/// A line for each plugin of a marketplace: first those that were read, then those that were not.
fn plugins(page: &mut Page, plugins: &[&Plugin], lines: &[Line<'_>]) {
    let mut contents = HashMap::<_, IndexMap<_, HashMap<Client, usize>>>::default();
    for line in lines {
        let noun = match (line.section, line.kind) {
            (Section::Runs, ItemKind::Setting) if line.noun.starts_with("module") => "module",
            (Section::Runs, _) if line.noun != "setting" && !line.noun.is_empty() => line.noun,
            (Section::Instructs, ItemKind::Skill | ItemKind::Agent) => line.noun,
            _ if matches!(line.noun, "workflow" | "app") => line.noun,
            _ => continue,
        };
        *contents
            .entry(line.plugin)
            .or_default()
            .entry(noun)
            .or_default()
            .entry(line.client)
            .or_default() += 1;
    }
    let elsewhere = |it: &Plugin| {
        it.reason.clone().filter(|it| it.code == Code::FetchedFromElsewhere).map(|it| it.message)
    };
    let by_name = grouped(plugins.iter().copied(), |it| (elsewhere(it), plugin_name(&it.id)));
    let mut firsts =
        Vec::from_iter(by_name.iter().filter_map(|namesakes| namesakes.first().copied()));
    firsts.sort_by_cached_key(|it| elsewhere(it));
    let fetched = firsts.iter().filter(|it| elsewhere(it).is_some()).count();
    page.title(&format!(
        "Plugins: {} here, {fetched} fetched from elsewhere",
        firsts.len() - fetched
    ));
    for group in firsts.chunk_by(|left, right| elsewhere(left) == elsewhere(right)) {
        if let Some(reason) = group.first().and_then(|it| elsewhere(it)) {
            let (reason, count) = (reason.trim_end_matches('.'), counted(group.len(), "plugin"));
            page.wrapped(0, DIM, &format!("{reason} ({count}):"));
        }
        for plugin in group {
            let name = plugin_name(&plugin.id);
            // Several clients may load one plugin.
            let most =
                |by_client: &HashMap<_, usize>| by_client.values().copied().max().unwrap_or(0);
            let counts = contents.get(&Some(name)).into_iter().flatten();
            let counts =
                Vec::from_iter(counts.map(|(noun, by_client)| counted(most(by_client), noun)))
                    .join(", ");
            let mark = match plugin.state {
                State::Unknown => Mark::Unknown,
                State::Invalid => Mark::Bad,
                _ => Mark::None,
            };
            let words = if counts.is_empty() { name.into() } else { format!("{name}: {counts}") };
            row(
                page,
                mark,
                &words,
                lines::place(false, plugin.file.as_deref().unwrap_or("."), plugin.line),
            );
        }
    }
}

fn differences(page: &mut Page, review: &Review, changes: &[Change]) {
    let is_whole = review.skipped.is_empty()
        && review.unknown_folders.is_empty()
        && review.not_compared == Some(0);
    page.title(&match changes.len() {
        0 if is_whole => "Nothing that a client loads differs from the base.".into(),
        0 => "Nothing that heads could compare differs from the base.".into(),
        count => format!("{} from the base.", counted(count, "change")),
    });
    let described = Changes::new(review);
    for group in changes.chunk_by(|left, right| weight(left) == weight(right)) {
        let Some((mark, title)) = group.first().map(weight) else { continue };
        page.title(title);
        for change in group {
            let (file, line) =
                lines::place(change.kind == ItemKind::Skill, &change.file, change.line);
            let file =
                if change.change == ChangeKind::Removed { format!("base: {file}") } else { file };
            row(page, mark, &described.words(change), (file, line));
        }
    }
    if let Some(words) = lines::not_compared(review) {
        page.gap();
        page.item(Mark::Warn, &words);
    }
    if !review.may_hide_a_change.is_empty() {
        let paths = review.may_hide_a_change.join(", ");
        page.gap();
        page.item(
            Mark::Warn,
            &format!(
                "The review fails, because what heads did not read may hide a change: {paths}"
            ),
        );
    }
}

const fn weight(change: &Change) -> (Mark, &'static str) {
    match (change.runs_something_new, change.grants_more) {
        (true, _) => (Mark::Warn, "Something new can run"),
        (_, true) => (Mark::Warn, "More is allowed, goes elsewhere or is not known to heads"),
        _ => (Mark::None, "Other changes"),
    }
}

/// What was skipped and is not among the mistakes.
fn not_read(page: &mut Page, review: &Review) {
    let of_files: HashSet<_> =
        review.problems.iter().filter(|it| it.group == "files").flat_map(|it| &it.file).collect();
    let skipped = Vec::from_iter(review.skipped.iter().filter(|it| !of_files.contains(&it.path)));
    if !skipped.is_empty() || !review.unknown_folders.is_empty() {
        page.title("Not read");
    }
    for it in skipped {
        row(page, Mark::Unknown, &it.reason, lines::place(false, &it.path, it.line));
    }
    if !review.unknown_folders.is_empty() {
        let folders = review.unknown_folders.join(", ");
        page.item(Mark::Unknown, &format!("These look like a client's, but no client that heads knows reads them here: {folders}"));
    }
}

fn mistakes(page: &mut Page, review: &Review) {
    let (mistakes, notes): (Vec<_>, Vec<_>) =
        review.problems.iter().partition(|it| it.level.is_problem());
    let adjective = if review.changes.is_some() { "New mistakes" } else { "Mistakes" };
    problems(page, "Notes, which do not fail the review", &notes);
    problems(page, &format!("{adjective} ({})", mistakes.len()), &mistakes);
    page.gap();
    if review.accepted_secrets > 0 {
        let count = counted(review.accepted_secrets, "finding");
        page.paragraph(&format!(
            "The folder's .heads-accepted accepts {count} of `heads secrets`."
        ));
    }
    if mistakes.is_empty() {
        let new = if review.changes.is_some() { "new " } else { "" };
        page.paragraph(&format!(
            "Found no {new}mistake. heads does not judge what a script or a prompt does."
        ));
    }
}

fn problems(page: &mut Page, title: &str, rows: &[&HealthRow]) {
    if !rows.is_empty() {
        page.title(title);
    }
    for same_fix in rows.chunk_by(|left, right| left.fix == right.fix) {
        for it in same_fix {
            let (file, line) = lines::place_of_problem(it);
            page.item(it.level.into(), &format!("{file}:{line}: {}", lines::problem(it)));
        }
        if let Some(fix) = same_fix.first().and_then(|it| it.fix.as_ref()) {
            page.wrapped(4, DIM, fix);
        }
    }
}

/// The place goes at the right edge: on the last line of the words, or else below them.
fn row(page: &mut Page, mark: Mark, words: &str, (file, line): (String, usize)) {
    let (width, place) = (page.width(), format!("{file}:{line}"));
    let mut lines = wrap(words, width - 4).into_iter();
    let mut last = (format!("{} ", mark.styled()), 2, lines.next().unwrap_or_default());
    for next in lines {
        page.line(&format!("{}{}", last.0, last.2));
        last = ("    ".into(), 4, next);
    }
    let (lead, indent, text) = last;
    let room = width.saturating_sub(display_width(&place));
    match room.checked_sub(indent + display_width(&text)).filter(|gap| *gap >= 2) {
        Some(gap) => page.line(&format!("{lead}{text}{:gap$}{DIM}{place}{DIM:#}", "")),
        None => {
            page.line(&format!("{lead}{text}"));
            page.line(&format!("{:room$}{DIM}{place}{DIM:#}", ""));
        }
    }
}

/// `Claude Code, Codex and Cursor`.
fn titles(clients: &BTreeSet<Client>) -> String {
    let titles = Vec::from_iter(clients.iter().map(|client| client.title()));
    match titles.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => titles.concat(),
    }
}
