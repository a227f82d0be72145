//! A tree of skills as Codex walks it: `SKILL.md` at any level down to six, hidden folders aside.

use std::path::PathBuf;

use claude_model::{Code, State, Verdict, say};
use foldhash::HashSet;
use safe_fs::{Kind, Limit, Refusal};

use super::{Found, skill};
use crate::files::{Files, Purpose};
use crate::locations::Folder;

const DEEPEST: usize = 6;

pub(crate) fn tree(files: &Files<'_>, folder: &Folder) -> Vec<Found> {
    let (mut seen, mut found) = (HashSet::default(), Vec::new());
    if files.reads_skills() {
        walk(files, folder, 0, &mut seen, &mut found);
    }
    if seen.len() > Limit::ENTRIES {
        files.refuse(&folder.path, Refusal::TooMany);
    }
    found
}

fn walk(
    files: &Files<'_>,
    folder: &Folder,
    depth: usize,
    seen: &mut HashSet<PathBuf>,
    found: &mut Vec<Found>,
) {
    if seen.len() > Limit::ENTRIES || !seen.insert(folder.root.real_path().into()) {
        return;
    }
    let entries = files.entries(folder);
    for entry in &entries {
        let is_exact = entry.name == "SKILL.md";
        if is_exact
            || (files.purpose == Purpose::Why && entry.name.eq_ignore_ascii_case("SKILL.md"))
        {
            let skill = skill(files, folder, &entries, &entry.name);
            let fault = match entry.kind {
                _ if !is_exact => Some(("spelled otherwise", "Rename the file to SKILL.md.")),
                Kind::Link => Some(("a link", "Link the skill's folder, not its file.")),
                _ => None,
            };
            found.extend(skill.map(|skill| match fault {
                Some((fault, fix)) => {
                    let reason = say!("Codex does not read a SKILL.md that is {}.", fault);
                    skill.misplaced(
                        Verdict::new(State::Ignored, Code::WrongLayout, reason)
                            .fix(say!("{}", fix)),
                    )
                }
                None => skill,
            }));
        } else if depth < DEEPEST
            && entry.kind != Kind::File
            && !entry.name.as_encoded_bytes().starts_with(b".")
            && let Some(inner) = files.enter(folder, &entry.name)
        {
            walk(files, &inner, depth + 1, seen, found);
        }
    }
}
