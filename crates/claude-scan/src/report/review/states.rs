//! Adjusts the items' states for a review. A review assumes that no client is installed and nothing
//! has been approved, so a state says only what the folder's files provide and what the user would
//! still have to approve.

use std::path::PathBuf;

use claude_model::{Client, Code, Item, Note, Origin, Sentence, State, Verdict, say};
use foldhash::HashSet;

use crate::decide::Rows;
use crate::facts::{Flaw, Offer, Supply};
use crate::format::{Node, git_url};

/// Points the plugin's own row at its entry in the catalogue, and sets its verdict if the plugin's
/// files could not be read.
pub(super) fn of_offer(rows: &mut Rows, offer: &Offer) {
    let source = offer.entry.as_ref().and_then(|entry| entry.root.get("source"));
    for row in &mut rows.plugins {
        row.item.location = offer.location.clone();
        row.plugin_folder = None;
        if let Some(Flaw::UnknownSource) = offer.flaw {
            let message = say!(
                "heads does not know the type of its `source`. Check it with `claude plugin validate`."
            );
            row.warnings.push(Note::new(Code::RulesNotEstablished, message));
        }
        let verdict = match &offer.supply {
            _ if let Some(Flaw::Invalid(reason)) = &offer.flaw => {
                let fix = say!("Correct the entry in {}, or remove it.", offer.location);
                Verdict::new(State::Invalid, Code::InvalidEntry, reason.clone()).fix(fix)
            }
            Supply::Folder(_) => continue,
            Supply::Missing => {
                let reason =
                    say!("Its `source` is missing, or names a folder that does not exist.");
                let fix = say!("Correct `source` in {}, or remove the entry.", offer.location);
                Verdict::new(State::Invalid, Code::InvalidEntry, reason).fix(fix)
            }
            Supply::Unread(unread) => unread.clone().into(),
            Supply::Elsewhere => fetched(source.map_or_else(|| say!("elsewhere"), place_of)),
        };
        // A new commit or repository is a change of the plugin.
        row.item.marketplace = source.cloned();
        row.replace_verdict(verdict);
    }
}

fn place_of(source: &Node) -> Sentence {
    let of_git = |url| Origin::new(&format!("https://{}", git_url::host_and_path(url).0));
    let url = source.text().or(source.text_of("url"));
    let place =
        match (source.text_of("source"), url.and_then(|it| Origin::new(it).or_else(|| of_git(it))))
        {
            (Some("github"), _) => say!("https://github.com"),
            (Some("command"), _) => say!("wherever its command gets it"),
            (Some("npm"), _) => say!("npm"),
            (_, Some(origin)) if origin.as_str().contains('.') => say!("{}", origin),
            _ => say!("elsewhere"),
        };
    if source.get("sha").is_some() { say!("{} at a fixed commit", place) } else { place }
}

fn fetched(place: Sentence) -> Verdict {
    let reason = say!("Fetched from {}, and not read by heads.", place);
    Verdict::new(State::Unknown, Code::FetchedFromElsewhere, reason)
}

/// Adjusts the states of the folder's project rows. If the folder is also a plugin, `of_plugins`
/// are the files that define that plugin's servers.
pub(super) fn of_project(rows: &mut Rows, client: Client, of_plugins: &HashSet<PathBuf>) {
    // Those files are written for the plugin, so do not report a fault if a project could not use
    // them.
    rows.servers.retain_mut(|row| {
        let is_shared = of_plugins.contains(&row.item.entry.file.real);
        row.warnings.retain(|warning| !is_shared || !warning.code.may_stop_server());
        !is_shared || row.may_load_if_approved()
    });
    // These plugins have no local files. Trusting the folder would only let the client fetch them.
    for row in
        rows.plugins.iter_mut().filter(|it| it.plugin_folder.is_none() && it.may_load_if_approved())
    {
        row.replace_verdict(fetched(say!("its marketplace")));
    }
    // The rules for Codex and Gemini CLI were run as if the folder were trusted, in order to find
    // faulty entries. Now apply the need for trust.
    let reason = say!("{} uses it only once the folder is trusted.", client.title());
    let needs_trust = Err(Verdict::new(State::Pending, Code::NeedsTrust, reason));
    match client {
        Client::Codex => {
            rows.apply_to_servers(&needs_trust);
            rows.agents.iter_mut().for_each(|row| row.apply(needs_trust.clone()));
        }
        Client::Gemini => rows.apply(&needs_trust),
        _ => {}
    }
}

/// Removes the problems that arise only because the simulated computer has no plugins, options or
/// variables. Also removes advice on how to enable an item.
pub(super) fn without_the_computer(item: &mut Item) {
    item.warnings.retain(|warning| warning.code != Code::UnsetVariable);
    let verdict = &mut item.verdict;
    match verdict.code() {
        Some(Code::MarketplaceMissing | Code::PluginNotInstalled) => {
            *verdict = fetched(say!("its marketplace"));
        }
        Some(Code::NotConfigured) => {
            let reason = say!("It loads once the user has given it an address or an option.");
            (verdict.state, verdict.reason) =
                (State::Pending, Some(Note::new(Code::NotConfigured, reason)));
        }
        Some(Code::DependencyMissing) => verdict.state = State::Pending,
        _ => {}
    }
    if matches!(verdict.state, State::Pending | State::OnDemand | State::Unknown) {
        verdict.fix = None;
    }
}
