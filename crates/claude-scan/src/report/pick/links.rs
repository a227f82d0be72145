//! The other paths by which a client reaches a file of a repository: through a link in it, or
//! because the repository is, holds or lies in a user's folder of that client.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::paths::{joined, split_last, splits};
use crate::clients::user_folders;
use crate::read::Disk;
use crate::report::findings::relative;

/// Links may form a circle, which gives a file any number of paths.
const MOST_PATHS: usize = 16;

pub(crate) struct Links {
    checkout: PathBuf,
    /// By the path in the repository at which they end, the links in it.
    own: HashMap<String, Vec<String>>,
    /// By the path in the repository at which it is, the usual name of a client's folder or of a
    /// file in it, such as `.claude`.
    of_clients: HashMap<String, String>,
}

impl Links {
    pub(crate) fn new(disk: &Disk, checkout: &Path) -> Self {
        let mut of_clients = HashMap::default();
        // Without a home, the repository's own path still shows that it is a client's folder.
        let name = checkout.file_name().and_then(|it| it.to_str()).filter(|it| it.starts_with('.'));
        of_clients.extend(
            user_folders::usual_path(checkout).or(name).map(|it| (String::new(), it.into())),
        );
        let accounts = disk.accounts().iter();
        let accounts = accounts.map(|it| (format!(".{}", it.account.runner), it.path.clone()));
        for (usual, folder) in user_folders::on(disk.machine()).into_iter().chain(accounts) {
            for (name, real) in disk.links_of_folder(&folder) {
                let inside = relative(&real, checkout).zip(Some(name.clone()));
                // A client's checkout of a project is that project, and no part of its own folder.
                let around = (relative(checkout, &real).and_then(|it| joined(&name, &it)))
                    .filter(|it| !it.split('/').any(|name| name == "worktrees"));
                if let Some((path, below)) = inside.or(around.map(|it| (String::new(), it))) {
                    of_clients.extend(joined(&usual, &below).map(|usual| (path, usual)));
                }
            }
        }
        Self { checkout: checkout.into(), own: HashMap::default(), of_clients }
    }

    /// Adds the repository's link `name`, which has that `text`.
    pub(crate) fn add(&mut self, name: &str, text: &str) {
        let target = if text.starts_with('/') {
            relative(text.as_ref(), &self.checkout)
        } else {
            joined(split_last(name).0, text)
        };
        if let Some(target) = target {
            self.own.entry(target).or_default().push(name.into());
        }
    }

    /// Every path of the file `name`, which is itself the first.
    pub(super) fn paths_of(&self, name: &str) -> Vec<String> {
        let (mut paths, mut of_clients) = (vec![name.to_owned()], Vec::new());
        for number in 0..MOST_PATHS {
            let Some(path) = paths.get(number).cloned() else { break };
            for (start, rest) in splits(&path).chain([(&*path, "")]) {
                let links = self.own.get(start).into_iter().flatten().take(MOST_PATHS);
                paths.extend(links.filter_map(|link| joined(link, rest)));
                of_clients.extend(self.of_clients.get(start).and_then(|it| joined(it, rest)));
            }
        }
        [paths, of_clients].concat()
    }
}
