//! Measuring the instruction files that a client gives the model at every start. Of their text only
//! the length is kept.

use std::path::{Component, Path, PathBuf};

use foldhash::HashSet;
use safe_fs::{Kind, Limit};

use super::disk::{Disk, Reach};
use super::folder::Folder;
use crate::facts::Instructions;
use crate::format::frontmatter::{self, Frontmatter};

/// How many levels of imports Claude Code follows. The same limit is used for nested folders of
/// rules.
const DEEPEST: usize = 5;
/// The limit on files. More than this would not fit in any model's context window.
const MOST: usize = 1000;

pub(crate) struct Measurer {
    disk: Disk,
    seen: HashSet<PathBuf>,
    pub(crate) found: Vec<Instructions>,
    /// The files that were imported, by their paths from the folder that imports must stay in.
    pub(super) imported: Vec<PathBuf>,
}

impl Measurer {
    pub(crate) fn new(disk: &Disk) -> Self {
        // No item's state depends on these files.
        let (seen, found, imported) = Default::default();
        Self { disk: disk.for_no_client(), seen, found, imported }
    }

    /// Adds the first of `names` in `folder` that has any text, cut to `room` bytes. Gives its size.
    pub(crate) fn first_of(&mut self, folder: &Folder, names: &[&str], room: usize) -> usize {
        let mut texts =
            names.iter().filter_map(|name| Some((name, self.read(folder, name.as_ref())?)));
        let Some((name, text)) = texts.find(|(_, text)| !text.trim().is_empty()) else { return 0 };
        let size = text.len().min(room);
        self.add(&folder.join(name), size);
        size
    }

    /// Adds a file of Claude Code, and the files in `imports` that it names with `@`.
    pub(crate) fn with_imports(
        &mut self,
        folder: &Folder,
        path: &Path,
        imports: &Folder,
        depth: usize,
    ) {
        let Some(text) = self.read(folder, path) else { return };
        if depth > 0 {
            self.imported.push(path.into());
        }
        let (block, body) = frontmatter::split_for_claude(&text);
        // A rule with `paths` loads once a matching file is touched.
        if Frontmatter::for_claude(block).get("paths").is_some() {
            return;
        }
        let file = folder.join(path);
        self.add(&file, body.trim().chars().count());
        let Some(quiet) = self.disk.beyond_clients(Reach::Clients).filter(|_| depth < DEEPEST)
        else {
            return;
        };
        // Most words after an `@` are not files, so do not record them as skipped if they cannot be
        // read.
        let noting = std::mem::replace(&mut self.disk, quiet);
        for word in imports_in(body).take(MOST) {
            let named = noting.machine().expand_home(word.as_ref());
            let target = without_dots(&file.parent().unwrap_or(&file).join(named));
            if let Ok(inside) = target.strip_prefix(&imports.path) {
                self.with_imports(imports, inside, imports, depth + 1);
            }
        }
        self.disk = noting;
    }

    /// Adds each Markdown file below `folder`.
    pub(crate) fn rules(&mut self, folder: &Folder, imports: &Folder, depth: usize) {
        if depth > DEEPEST || folder.real_path().is_some_and(|real| !self.seen.insert(real.into()))
        {
            return;
        }
        for entry in self.disk.entries(folder).unwrap_or_default() {
            if Path::new(&entry.name).extension().is_some_and(|ending| ending == "md") {
                self.with_imports(folder, entry.name.as_ref(), imports, 0);
            } else if entry.kind != Kind::File {
                self.rules(&self.disk.enter(folder, &entry.name), imports, depth + 1);
            }
        }
    }

    /// The file's text. `None` if it cannot be read, or has been read before.
    fn read(&mut self, folder: &Folder, path: &Path) -> Option<String> {
        if self.seen.len() >= MOST || folder.real_path().is_none() {
            return None;
        }
        let contents = self.disk.read(folder, path, Limit::CONFIG).ok()?;
        let is_new = self.seen.insert(contents.real_path().into());
        is_new.then(|| String::from_utf8_lossy(contents.bytes()).into_owned())
    }

    fn add(&mut self, path: &Path, characters: usize) {
        if characters > 0 {
            self.found.push(Instructions { location: self.disk.locate(path), characters });
        }
    }
}

/// The words after an `@`, outside code blocks and spans.
fn imports_in(text: &str) -> impl Iterator<Item = &str> {
    let prose = text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2));
    let words = prose.flat_map(str::split_whitespace).filter_map(|word| word.strip_prefix('@'));
    words.filter_map(|word| word.split('#').next()).filter(|word| !word.is_empty())
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
