//! The instruction files that Claude Code gives the model at a start, as 2.1.358 lists them.

use crate::facts::{AccountFolder, Instructions};
use crate::read::instructions::Measurer;
use crate::read::{Disk, ProjectDir, Workspace};

const IN_PROJECT: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

pub(crate) fn instructions(
    disk: &Disk,
    account: &AccountFolder,
    at: &Workspace,
) -> Vec<Instructions> {
    let (mut measurer, home) = (Measurer::new(disk), &disk.home());
    let managed = disk.root(&disk.machine().system_path(super::account::MANAGED));
    for (folder, rules) in [(managed, ".claude/rules"), (disk.account(account), "rules")] {
        measurer.with_imports(&folder, "CLAUDE.md".as_ref(), home, 0);
        measurer.rules(&disk.for_no_client().enter(&folder, rules), home, 0);
    }
    // In the home, `.claude` is the user's own.
    let own_files = |dir: &ProjectDir| {
        let names = IN_PROJECT.iter().filter(|name| !(dir.is_home && name.starts_with(".claude")));
        Vec::from_iter(names.copied().filter(|name| dir.has(disk, name)))
    };
    // A project that has no file for Claude Code gets those that it has for other clients.
    let has_own = at.dirs.iter().any(|dir| !own_files(dir).is_empty());
    // A project's import from outside the working folder waits for the user's approval.
    let imports = &at.here.folder;
    for dir in at.dirs.iter().rev() {
        for name in if has_own { own_files(dir) } else { vec!["AGENTS.md"] } {
            measurer.with_imports(&dir.folder, name.as_ref(), imports, 0);
        }
        if !dir.is_home {
            measurer.rules(&dir.enter(&disk.for_no_client(), ".claude/rules"), imports, 0);
        }
    }
    measurer.found
}
