//! The files that commands may name. Where a client starts a command, and what its variables hold,
//! is not known here. So no command is parsed: a file counts if its path ends like any word of one.

use foldhash::{HashMap, HashSet};

use super::paths::split_last;

/// By a file's name, the ends of the paths that commands have for it.
#[derive(Default)]
pub(super) struct Named(HashMap<String, HashSet<String>>);

impl Named {
    pub(super) fn add(&mut self, command: &str) {
        let command = command.replace("\\ ", " ").replace('\\', "/");
        let unquoted = command.replace(['"', '\''], "");
        let parts_words = |it: char| it.is_whitespace() || ";&|()<>=`{},:".contains(it);
        // A name may have spaces.
        let texts = command.split(['"', '\'']).chain([&*unquoted]);
        for word in texts.flat_map(|text| text.split(parts_words).chain([text])) {
            let is_literal =
                |name: &&str| !matches!(*name, "" | "." | "..") && !name.contains(['$', '%', '~']);
            let mut names = Vec::from_iter(word.rsplit('/').take_while(is_literal));
            names.reverse();
            if let Some(name) = names.last() {
                self.0.entry((*name).into()).or_default().insert(names.join("/"));
            }
        }
    }

    /// A word may start below the repository's top, or above it.
    pub(super) fn has(&self, path: &str) -> bool {
        let is_named = |path: &str| {
            let mut words = self.0.get(split_last(path).1).into_iter().flatten();
            words.any(|word| path.ends_with(word) || word.ends_with(path))
        };
        // Node.js adds an ending, or looks into a folder.
        ["", ".js", "/index.js"].iter().filter_map(|end| path.strip_suffix(end)).any(is_named)
    }
}
