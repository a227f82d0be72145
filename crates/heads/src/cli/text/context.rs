use heads::Client;
use heads::view::{ClientContext, Context, ContextItem};

use super::doctor;
use crate::cli::page::{DIM, Mark, PLAIN, Page};
use crate::cli::table::{Overflow, Row};
use crate::phrases::{client_title, counted};

const BAR_WIDTH: usize = 20;

/// The rows for one client alone, and for each of several, so that the page fits one screen.
const ROWS: [usize; 2] = [12, 3];

pub(crate) fn context(page: &mut Page, context: &Context, shows_all: bool) {
    if context.clients.is_empty() {
        let folder = &context.folder;
        page.title(&format!(
            "No skill or subagent of Claude Code or Codex is known to load in {folder}."
        ));
    }
    let [alone, each] = ROWS;
    let most = if context.clients.len() == 1 { alone } else { each };
    for one in &context.clients {
        client(page, one, (!shows_all).then_some(most));
    }
    doctor::skipped(page, &context.skipped);
    if !context.clients.is_empty() {
        page.gap();
        page.wrapped(
            0,
            DIM,
            &format!(
                "Estimates for a start in {}. Servers' tools are not counted.",
                context.folder
            ),
        );
    }
}

fn client(page: &mut Page, context: &ClientContext, most: Option<usize>) {
    let ClientContext { needed, budget, unit, basis, items, dropped, .. } = context;
    let percent = needed.saturating_mul(100) / budget.max(&1);
    let filled = (percent.saturating_mul(BAR_WIDTH) / 100).min(BAR_WIDTH);
    let bar = "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled);
    let title = client_title(context.client, context.account.as_deref());
    page.title(&format!("{title}  {bar}  {percent}% of the budget for skills"));
    page.wrapped(2, DIM, &format!("{needed} of {budget} {unit}, {basis}"));

    let (shown, rest) = items.split_at(most.unwrap_or(usize::MAX).min(items.len()));
    let mut rows: Vec<_> = shown.iter().map(row).collect();
    if !rest.is_empty() {
        let tokens: usize = rest.iter().map(|item| item.tokens).sum();
        let cells = vec![format!("{} more", rest.len()), tokens.to_string(), "see --all".into()];
        rows.push(Row::new(Mark::None, cells));
    }
    page.table(&["NAME", "TOKENS", "WHAT"], &rows, Overflow::Cut);
    duplicates(page, &context.duplicates, most.is_none());
    if let Some(fix) = &context.fix {
        let loss =
            if context.client == Client::Codex { "is not told" } else { "sees only the name" };
        let count = counted(dropped.len(), "skill");
        page.item(Mark::Warn, &format!("The model {loss} of {count}. {fix}"));
        if most.is_none() {
            page.wrapped(2, PLAIN, &format!("Dropped: {}", dropped.join(", ")));
        }
    }
}

fn row(item: &ContextItem) -> Row {
    let noun = if item.kind == heads::ItemKind::File {
        "instructions"
    } else {
        crate::rows::noun(item.kind)
    };
    let mut what = vec![noun.to_owned()];
    if item.path.is_none() {
        for (count, noun) in [(item.skills, "skill"), (item.agents, "subagent")] {
            what.extend((count > 0).then(|| counted(count, noun)));
        }
    }
    match item.dropped {
        0 => {}
        _ if item.path.is_some() => what.push("dropped".into()),
        count => what.push(format!("{count} dropped")),
    }
    let mark = if item.dropped > 0 { Mark::Warn } else { Mark::None };
    Row::new(mark, vec![item.name.clone(), item.tokens.to_string(), what.join(", ")])
}

fn duplicates(page: &mut Page, sets: &[Vec<String>], shows_all: bool) {
    const LEAD: &str = "Same name or description";
    if shows_all {
        for set in sets {
            page.wrapped(2, PLAIN, &format!("{LEAD}: {}", set.join(", ")));
        }
    } else if let Some([first, second, ..]) = sets.first().map(Vec::as_slice) {
        let others = sets.iter().map(Vec::len).sum::<usize>() - 2;
        let more = if others > 0 { format!(", and {others} more") } else { String::new() };
        page.wrapped(2, PLAIN, &format!("{LEAD}: {first}, {second}{more}"));
    }
}
