//! Counting a skill's bundled files. None is opened, and no link is followed.

use claude_model::{Bundle, BundleKind, Code, Label, Note, Word, say};
use safe_fs::{Entry, Kind};

use crate::files::Files;
use crate::locations::Folder;

#[derive(Default)]
pub(crate) struct Bundled {
    pub(crate) counts: Bundle,
    /// Paths from the skill's folder, for the fingerprint.
    pub(crate) names: Vec<Label>,
    is_cut: bool,
}

impl Bundled {
    pub(super) fn count(files: &Files<'_>, skill: &Folder, entries: &[Entry]) -> Self {
        let mut bundled = Self::default();
        // Empty folders cost time too.
        let mut folders_left = Bundle::MOST;
        for &kind in BundleKind::ALL {
            let is_it = |entry: &Entry| entry.kind == Kind::Folder && entry.name == kind.as_str();
            let before = bundled.names.len();
            let mut pending =
                Vec::from_iter(entries.iter().any(is_it).then(|| kind.as_str().to_owned()));
            while let Some(path) = pending.pop() {
                if bundled.names.len() == Bundle::MOST || folders_left == 0 {
                    bundled.is_cut = true;
                    break;
                }
                folders_left -= 1;
                for entry in
                    files.enter(skill, &path).iter().flat_map(|folder| files.entries(folder))
                {
                    let name = format!("{path}/{}", entry.name.to_string_lossy());
                    match entry.kind {
                        Kind::Folder => pending.push(name),
                        _ if bundled.names.len() < Bundle::MOST => {
                            bundled.names.push(Label::new(&name))
                        }
                        _ => bundled.is_cut = true,
                    }
                }
            }
            let count = bundled.names.len() - before;
            bundled.counts.counts.extend((count > 0).then_some((kind, count)));
        }
        bundled.names.sort();
        bundled
    }

    pub(crate) fn warning(&self) -> Option<Note> {
        self.is_cut.then(|| {
            Note::new(
                Code::ManyFiles,
                say!("It bundles 2,000 or more files; counting stopped there."),
            )
        })
    }
}
