//! The other paths by which a client reaches a staged file: through a staged link, or because the
//! repository is, holds or lies in an account's folder.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use safe_fs::Limit;

use super::paths::{joined, split_last, splits};
use crate::facts::AccountFolder;
use crate::read::Disk;
use crate::read::git::Repository;
use crate::report::findings::relative;

/// Links may form a circle, which gives a file any number of paths.
const MOST_PATHS: usize = 16;

pub(super) struct Links {
    checkout: PathBuf,
    /// By the path in the index at which they end, the staged links.
    staged: HashMap<String, Vec<String>>,
    /// By the path in the index at which it is, the usual name of a client's folder or of a file
    /// in it, such as `.claude`.
    of_clients: HashMap<String, String>,
}

impl Links {
    pub(super) fn new(disk: &Disk, repository: &Repository, accounts: &[AccountFolder]) -> Self {
        let checkout = repository.checkout.clone();
        let mut links =
            Self { checkout, staged: HashMap::default(), of_clients: HashMap::default() };
        for (name, staged) in repository.index.iter().filter(|(_, staged)| staged.is_link) {
            let text = repository.object(staged.id, Limit::TOML).unwrap_or_default();
            let text = String::from_utf8_lossy(&text);
            let target = if text.starts_with('/') {
                links.inside_checkout(Path::new(&*text))
            } else {
                joined(split_last(name).0, &text)
            };
            if let Some(target) = target {
                links.staged.entry(target).or_default().push(name.clone());
            }
        }
        // The repository may be any client's folder, such as `~/.cursor`.
        let own_name = links.checkout.file_name().unwrap_or_default().to_string_lossy();
        if own_name.starts_with('.') {
            links.of_clients.insert(String::new(), own_name.into_owned());
        }
        for account in accounts {
            let usual = format!(".{}", account.account.runner);
            for (name, real) in disk.links_of_folder(&account.path) {
                let inside = links.inside_checkout(&real).zip(Some(name.clone()));
                let around = relative(&links.checkout, &real).and_then(|it| joined(&name, &it));
                if let Some((staged, below)) = inside.or(around.map(|it| (String::new(), it))) {
                    links.of_clients.extend(joined(&usual, &below).map(|path| (staged, path)));
                }
            }
        }
        links
    }

    /// Every path of the staged file `name`, which is itself the first.
    pub(super) fn paths_of(&self, name: &str) -> Vec<String> {
        let (mut paths, mut of_clients) = (vec![name.to_owned()], Vec::new());
        for number in 0..MOST_PATHS {
            let Some(path) = paths.get(number).cloned() else { break };
            for (start, rest) in splits(&path).chain([(&*path, "")]) {
                let links = self.staged.get(start).into_iter().flatten().take(MOST_PATHS);
                paths.extend(links.filter_map(|link| joined(link, rest)));
                of_clients.extend(self.of_clients.get(start).and_then(|it| joined(it, rest)));
            }
        }
        [paths, of_clients].concat()
    }

    /// The path in the index for the absolute `path`, if that is in the checkout.
    pub(super) fn inside_checkout(&self, path: &Path) -> Option<String> {
        relative(path, &self.checkout)
    }
}
