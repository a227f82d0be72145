//! Checks whether a program or a path exists. Nothing is opened, and each answer is cached.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use safe_fs::Presence;

use super::disk::Disk;
use super::lock::lock;
use crate::facts::{Found, Sought};
use crate::machine::Platform;

/// If one check has hung for this long, all later checks return "unknown" at once. A job that timed
/// out on a dead network mount can then finish when it is run again.
const PATIENCE: Duration = Duration::from_secs(3);

impl Disk {
    pub(crate) fn look_for(&self, sought: &Sought) -> Found {
        if let Some(found) = lock(&self.shared.found).get(sought) {
            return found.clone();
        }
        let found = match sought {
            Sought::Path(path) => self.at_path(path),
            Sought::Module(path) => self.module_at(path),
            Sought::Program(name, Some(search_path)) => self.on_path(name, search_path.as_ref()),
            Sought::Program(name, None) => match self.machine().variable("PATH") {
                Some(search_path) => self.on_path(name, OsStr::new(&*search_path)),
                None => Found::Unknown,
            },
        };
        lock(&self.shared.found).insert(sought.clone(), found.clone());
        found
    }

    fn module_at(&self, path: &Path) -> Found {
        for ending in ["", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"] {
            let found = self.at_path(&path.with_added_extension(ending));
            if !matches!(found, Found::Nothing) {
                return found;
            }
        }
        Found::Nothing
    }

    fn on_path(&self, name: &str, search_path: &OsStr) -> Found {
        let (mut folders, mut otherwise) = (Vec::<PathBuf>::new(), Found::Nothing);
        for folder in std::env::split_paths(search_path).filter(|it| !it.as_os_str().is_empty()) {
            match self.at_path(&folder.join(name)) {
                Found::Program(_) => folders.push(folder),
                Found::Unknown => otherwise = Found::Unknown,
                Found::File if matches!(otherwise, Found::Nothing) => otherwise = Found::File,
                _ => {}
            }
        }
        if folders.is_empty() { otherwise } else { Found::Program(folders.into()) }
    }

    fn at_path(&self, path: &Path) -> Found {
        // On Windows, asking about `\\host\share` would connect to that host and sign in.
        let is_share =
            matches!(path.as_os_str().as_encoded_bytes(), [b'\\' | b'/', b'\\' | b'/', ..]);
        if is_share || !path.is_absolute() {
            return Found::Unknown;
        }
        let mut presence = self.ask(path);
        if self.machine().platform == Platform::Windows {
            for ending in ["exe", "cmd", "bat", "com"] {
                if presence == Presence::Absent {
                    presence = self.ask(&path.with_added_extension(ending));
                }
            }
        }
        match presence {
            Presence::Absent => Found::Nothing,
            Presence::Folder => Found::Folder,
            Presence::File => Found::File,
            Presence::Program => Found::Program([].into()),
            Presence::Unknown => Found::Unknown,
        }
    }

    fn ask(&self, path: &Path) -> Presence {
        if self.shared.seal.is_some() {
            return self.presence_in_review(path).unwrap_or(Presence::Unknown);
        }
        let (open, now) = (&self.shared.open_questions, Instant::now());
        if lock(open).iter().any(|asked| now.duration_since(*asked) > PATIENCE) {
            return Presence::Unknown;
        }
        lock(open).push(now);
        let presence = self.activity.during(|| safe_fs::presence_ambient(path));
        let mut open = lock(open);
        if let Some(own) = open.iter().position(|asked| *asked == now) {
            open.swap_remove(own);
        }
        presence
    }
}
