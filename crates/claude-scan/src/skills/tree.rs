//! A tree of skills as Codex walks it: `SKILL.md` at any level down to six, hidden folders aside.

use std::path::PathBuf;
use std::rc::Rc;

use claude_model::{Code, State, Verdict, say};
use foldhash::HashSet;
use safe_fs::{Entry, Kind, Limit, Refusal};

use super::{Found, skill};
use crate::files::{Files, Purpose};
use crate::locations::Folder;

const DEEPEST: usize = 6;

/// The name of the plugin that a skill is in.
type Prefix = Option<Rc<str>>;
type PrefixOf = dyn Fn(&Files<'_>, &Folder) -> Prefix;

/// `prefix_of` is asked about each folder that may be a plugin.
pub(crate) fn tree(
    files: &Files<'_>,
    folder: &Folder,
    prefix_of: &PrefixOf,
) -> Vec<(Found, Prefix)> {
    let mut walk = Walk { files, prefix_of, seen: HashSet::default(), found: Vec::new() };
    if files.reads_skills() {
        walk.folder(folder, 0, None);
    }
    if walk.seen.len() > Limit::ENTRIES {
        files.refuse(&folder.path, Refusal::TooMany);
    }
    walk.found
}

struct Walk<'a> {
    files: &'a Files<'a>,
    prefix_of: &'a PrefixOf,
    seen: HashSet<PathBuf>,
    found: Vec<(Found, Prefix)>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Folder, depth: usize, prefix: Prefix) {
        if self.seen.len() > Limit::ENTRIES || !self.seen.insert(folder.root.real_path().into()) {
            return;
        }
        let (files, entries) = (self.files, self.files.entries(folder));
        let has_manifest =
            entries.iter().any(|it| it.name == ".codex-plugin" || it.name == ".claude-plugin");
        let prefix = has_manifest.then(|| (self.prefix_of)(files, folder)).flatten().or(prefix);
        for entry in &entries {
            let is_near =
                files.purpose == Purpose::Why && entry.name.eq_ignore_ascii_case("SKILL.md");
            if entry.name == "SKILL.md" || is_near {
                let found = skill(files, folder, &entries, &entry.name);
                self.found.extend(found.map(|found| (judged(found, entry), prefix.clone())));
            } else if depth < DEEPEST
                && entry.kind != Kind::File
                && !entry.name.as_encoded_bytes().starts_with(b".")
                && let Some(inner) = files.enter(folder, &entry.name)
            {
                self.folder(&inner, depth + 1, prefix.clone());
            }
        }
    }
}

fn judged(found: Found, file: &Entry) -> Found {
    let (fault, fix) = match file.kind {
        _ if file.name != "SKILL.md" => ("spelled otherwise", say!("Rename the file to SKILL.md.")),
        Kind::Link => ("a link", say!("Link the skill's folder, not its file.")),
        _ => return found,
    };
    let reason = say!("Codex does not read a SKILL.md that is {}.", fault);
    found.misplaced(Verdict::new(State::Ignored, Code::WrongLayout, reason).fix(fix))
}
