//! What each client reads, and how it decides.
//!
//! Each client's module has three parts. `facts` are plain values, `read` builds them from files,
//! and `rules` turns them into rows without any access to the disk.

mod claude_code;
mod claude_desktop;
mod client;
mod cline;
mod codex;
mod copilot;
pub(crate) mod files;
mod gemini;
mod measured;
mod opencode;
mod other_plugins;
mod places_to_add;
mod table;
pub(crate) mod user_folders;

use claude_model::Runner;

pub(crate) use client::{Client, Overview};
pub(crate) use places_to_add::where_to_add;

use crate::facts::AccountFolder;
use crate::read::SkillFolders;

/// Is given each client in turn.
pub(crate) trait Visitor {
    fn visit(&mut self, id: claude_model::Client, account: Option<&AccountFolder>, it: impl Client);
}

/// Every client, and those with accounts once for each.
pub(crate) fn visit_all(accounts: &[AccountFolder], visitor: &mut impl Visitor) {
    for account in accounts {
        let (id, own) = (account.account.runner.client(), account.clone());
        match account.account.runner {
            Runner::Codex => visitor.visit(id, Some(account), codex::Codex(own)),
            _ => visitor.visit(id, Some(account), claude_code::ClaudeCode(own)),
        }
    }
    visitor.visit(claude_model::Client::ClaudeDesktop, None, claude_desktop::ClaudeDesktop);
    visitor.visit(claude_model::Client::Gemini, None, gemini::Gemini);
    visitor.visit(claude_model::Client::OpenCode, None, opencode::OpenCode);
    visitor.visit(claude_model::Client::Copilot, None, copilot::Copilot);
    visitor.visit(claude_model::Client::Cline, None, cline::Cline);
    for paths in table::TABLE {
        visitor.visit(paths.client, None, table::TableClient(paths));
    }
}

/// The skills folders of all clients. `.agents/skills`, where most links end, comes first.
pub(crate) fn skill_folders(accounts: &[AccountFolder]) -> SkillFolders {
    let (mut in_home, mut in_project) = (Vec::<&str>::new(), Vec::<&str>::new());
    for (_, places) in files::places() {
        in_home.extend(places.skills);
        in_project.extend(places.project_skills);
    }
    for folders in [&mut in_home, &mut in_project] {
        folders.sort_unstable();
        folders.dedup();
    }
    SkillFolders { in_home, in_project, accounts: accounts.to_vec() }
}

/// Like [`project_marks`], with the names of instructions and of every other file of a client.
pub(crate) fn marks_of_any_file() -> Vec<&'static str> {
    let copies = files::WITH_COPIES.iter().map(|(_, pattern)| &pattern.0);
    let own = files::places().flat_map(|(_, it)| it.in_project.iter().chain(it.instructions));
    let first_names = copies.chain(own).filter_map(|path| path.split('/').next());
    first_names.chain(project_marks()).collect()
}

/// The names that show a folder to have some client's project files.
pub(crate) fn project_marks() -> Vec<&'static str> {
    let mut marks = Vec::new();
    for paths in table::TABLE {
        let files = paths.project_files.iter().map(|file| &file.path);
        marks.extend(files.filter_map(|path| path.split('/').next()));
    }
    let paths = files::places().flat_map(|(_, places)| places.project_marks);
    marks.extend(paths.filter_map(|path| path.split('/').next()));
    marks.sort_unstable();
    marks.dedup();
    marks
}
