//! Where the user adds an item so that a client has it in every project.

use claude_model::{Account, Client, ItemKind, Runner, Sentence, say};

use super::table::TABLE;
use super::{cline, copilot, gemini, opencode};
use crate::facts::Places;

/// What one client is given in these folders, other clients get too.
const SHARED_SKILLS: [&str; 3] = [".agents/skills", ".claude/skills", ".codex/skills"];

/// The path of the user's file or folder in which `client` takes an item of that kind, or `None` if
/// heads knows of no such place. Without one of the client's own accounts, it is the default account's.
///
/// For a client without accounts it is the usual place, even where a variable moves the folder.
pub(crate) fn where_to_add(
    client: Client,
    kind: ItemKind,
    account: Option<&Account>,
) -> Option<Sentence> {
    let account = account.filter(|account| account.runner.client() == client);
    let (places, servers) = match client {
        Client::ClaudeCode => return in_account(Runner::Claude, kind, account),
        Client::Codex => return in_account(Runner::Codex, kind, account),
        Client::ClaudeDesktop => {
            (None, Some(say!("{}/Claude/claude_desktop_config.json", applications())))
        }
        Client::Gemini => (Some(&gemini::PLACES), Some(say!("~/.gemini/settings.json"))),
        Client::OpenCode => {
            (Some(&opencode::PLACES), Some(say!("~/.config/opencode/opencode.json")))
        }
        Client::Copilot => (Some(&copilot::PLACES), Some(say!("~/.copilot/mcp-config.json"))),
        Client::Cline => {
            (Some(&cline::PLACES), Some(say!("~/.cline/data/settings/cline_mcp_settings.json")))
        }
        _ => {
            let paths = TABLE.iter().find(|paths| paths.client == client)?;
            (Some(&paths.places), paths.usual_user_file(applications()))
        }
    };
    match kind {
        ItemKind::Server => servers,
        ItemKind::Skill => skills_folder(places?),
        _ => None,
    }
}

fn in_account(runner: Runner, kind: ItemKind, account: Option<&Account>) -> Option<Sentence> {
    let name = match (kind, runner) {
        // The default account keeps this one file beside its folder.
        (ItemKind::Server, Runner::Claude) if account.is_none_or(|it| it.own) => {
            return Some(say!("~/.claude.json"));
        }
        (ItemKind::Server, Runner::Claude) => ".claude.json",
        (ItemKind::Server, Runner::Codex) => "config.toml",
        (ItemKind::Hook, Runner::Claude) => "settings.json",
        (ItemKind::Hook, Runner::Codex) => "hooks.json",
        (ItemKind::Skill, _) => "skills",
        (ItemKind::Agent, _) => "agents",
        _ => return None,
    };
    Some(match account {
        Some(account) => say!("{}/{}", account.dir, name),
        None => say!("~/.{}/{}", runner.as_str(), name),
    })
}

/// The client's own folder if it has one. OpenCode also reads `skill`, which is the older spelling.
fn skills_folder(places: &Places) -> Option<Sentence> {
    let is_own = |path: &&&str| path.ends_with("/skills") && !SHARED_SKILLS.contains(path);
    Some(say!("~/{}", places.skills.iter().find(is_own).or(places.skills.last())?))
}

/// The folder in which applications keep their data on this system.
fn applications() -> &'static str {
    match std::env::consts::OS {
        "macos" => "~/Library/Application Support",
        "windows" => "~/AppData/Roaming",
        _ => "~/.config",
    }
}
