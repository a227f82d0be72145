//! The keys under which the state file keeps one folder.

use std::path::Path;

use super::state::spellings_of;
use crate::clients::claude_code::facts::StateFile;
use crate::machine::Platform;
use crate::read::{Disk, ProjectDir, Workspace};

pub(super) struct Keys<'a> {
    /// The key that Claude Code looks up when it is started as the workspace was named.
    pub(super) used: String,
    /// On Windows, the recorded keys that some way of starting uses: a terminal gives `C:/app`,
    /// VS Code `c:/app`, and a mapped drive its letter. Sorted.
    pub(super) working: Vec<&'a str>,
    /// The recorded keys that people expect to work here, apart from `used`.
    pub(super) others: Vec<&'a str>,
}

pub(super) fn of<'a>(
    disk: &Disk,
    state: &'a StateFile,
    at: &Workspace,
    dir: &ProjectDir,
) -> Keys<'a> {
    let used = dir.path().to_string_lossy().into_owned();
    let mut keys = Keys { used, working: Vec::new(), others: Vec::new() };
    if dir.folder.real_path().is_none() {
        return keys;
    }
    if disk.machine().platform == Platform::Windows {
        keys.used = windows_key(dir.path());
        for spelling in at.paths_of(disk, dir).into_iter().map(windows_key) {
            for key in spellings_of(state, &spelling) {
                if key.eq_ignore_ascii_case(&spelling) {
                    keys.working.push(key);
                }
            }
            if keys.working.contains(&spelling.as_str()) {
                keys.used = spelling;
            }
        }
        keys.working.sort_unstable();
        keys.working.dedup();
    }
    let mut expected = keys.working.clone();
    for folder in [at.here.path(), &at.asked_as, Path::new(&keys.used)] {
        expected.extend(spellings_of(state, &folder.to_string_lossy()).iter().map(|key| &**key));
    }
    for key in expected {
        if key != keys.used && !keys.others.contains(&key) {
            keys.others.push(key);
        }
    }
    keys
}

/// With forward slashes, and a network share as `//server/share`.
fn windows_key(path: &Path) -> String {
    path.to_string_lossy().replace(r"\\?\UNC\", r"\\").replace('\\', "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn share_is_spelled_without_the_prefix_that_windows_resolves_it_to() {
        assert_eq!(windows_key(Path::new(r"\\?\UNC\files\team\app")), "//files/team/app");
    }
}
