//! One skill's file: the little that is kept of it, and what each client reads in that.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use claude_model::{Code, Description, Label, Note, SkillKind, looks_like_token, say};
use safe_fs::{Entry, Limit};

use super::Found;
use super::bundle::Bundled;
use crate::files::Files;
use crate::format::frontmatter::{self, Field, Frontmatter, Health};
use crate::locations::Folder;

pub(crate) struct SkillFile {
    /// Empty for a command that has no file of its own.
    pub(crate) real: PathBuf,
    pub(crate) size: usize,
    pub(crate) bundle: Bundled,
    /// The frontmatter as Claude Code delimits it, and as Codex does.
    blocks: [Option<Rc<str>>; 2],
    /// Of the body, nothing else is kept.
    first_line: Option<String>,
    readings: [OnceCell<Reading>; 2],
}

/// What one client makes of a skill's file.
pub(crate) struct Reading {
    pub(crate) frontmatter: Frontmatter,
    /// The name that the frontmatter asks for.
    pub(crate) name: Option<Rc<str>>,
    pub(crate) description: Description,
    pub(crate) warnings: Vec<Note>,
}

/// The skill in `folder`, whose `entries` are known, from the file `name`.
pub(crate) fn skill(
    files: &Files<'_>,
    folder: &Folder,
    entries: &[Entry],
    name: &OsStr,
) -> Option<Found> {
    let file = read(files, folder, name.as_ref(), || Bundled::count(files, folder, entries))?;
    let slot = folder.path.file_name().unwrap_or_default().to_string_lossy().into();
    Some(Found {
        slot,
        path: files.locate(&folder.path),
        kind: SkillKind::Skill,
        file,
        misplaced: None,
    })
}

/// The command in the file at `path` below `folder`.
pub(crate) fn command(
    files: &Files<'_>,
    folder: &Folder,
    path: &Path,
    slot: &str,
) -> Option<Found> {
    let file = read(files, folder, path, Bundled::default)?;
    let path = files.locate(&folder.join(path));
    Some(Found { slot: slot.into(), path, kind: SkillKind::Command, file, misplaced: None })
}

fn read(
    files: &Files<'_>,
    folder: &Folder,
    path: &Path,
    bundle: impl FnOnce() -> Bundled,
) -> Option<Rc<SkillFile>> {
    if !files.reads_skills() {
        return None;
    }
    let whole = folder.join(path);
    if let Some(file) = files.skills.files.borrow().get(whole.as_os_str()) {
        return Some(file.clone());
    }
    let contents = files.read(folder, path, Limit::SKILL).ok()?;
    let bytes = contents.bytes();
    let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
    let file = SkillFile {
        size: bytes.len(),
        ..SkillFile::new(&text, contents.real_path().into(), bundle())
    };
    let file = Rc::new(file);
    files.skills.files.borrow_mut().insert(whole.into(), file.clone());
    Some(file)
}

impl SkillFile {
    /// A command whose text stands in a plugin's manifest.
    pub(crate) fn inline(text: &str) -> Self {
        Self::new(text, PathBuf::new(), Bundled::default())
    }

    fn new(text: &str, real: PathBuf, bundle: Bundled) -> Self {
        let (block, body) = frontmatter::split_for_claude(text.trim_start_matches('\u{feff}'));
        let (for_claude, for_codex) =
            (block.map(Rc::<str>::from), frontmatter::block_for_codex(text));
        let for_codex =
            if for_codex == block { for_claude.clone() } else { for_codex.map(Rc::from) };
        let blocks = [for_claude, for_codex];
        Self {
            real,
            size: text.len(),
            bundle,
            blocks,
            first_line: first_line(body),
            readings: Default::default(),
        }
    }

    /// Claude Code's reading, which serves for the clients whose own is not known.
    pub(crate) fn for_claude(&self) -> &Reading {
        let ([block, _], [reading, _]) = (&self.blocks, &self.readings);
        reading.get_or_init(|| {
            let fallback = self.first_line.as_deref().unwrap_or("Skill");
            Reading::new(Frontmatter::for_claude(block.as_deref()), fallback)
        })
    }

    pub(crate) fn for_codex(&self) -> &Reading {
        let ([_, block], [_, reading]) = (&self.blocks, &self.readings);
        reading.get_or_init(|| Reading::new(Frontmatter::for_codex(block.as_deref()), ""))
    }
}

/// What Claude Code shows for want of a description.
fn first_line(body: &str) -> Option<String> {
    let line = body.split('\n').map(str::trim).find(|line| !line.is_empty())?;
    let title = line.trim_start_matches('#');
    let line = if title.starts_with(char::is_whitespace) { title.trim_start() } else { line };
    Some(match line.chars().nth(100) {
        Some(_) => line.chars().take(97).chain("...".chars()).collect(),
        None => line.into(),
    })
}

impl Reading {
    fn new(frontmatter: Frontmatter, fallback: &str) -> Self {
        let is_alias = |key| frontmatter.get(key) == Some(&Field::Alias);
        let mut warnings = Vec::from_iter(match frontmatter.health {
            Health::Repaired => Some(Note::new(
                Code::LenientFrontmatter,
                say!(
                    "Its frontmatter is not valid YAML. This client mends it, but strict parsers reject it: put the value in quotes."
                ),
            )),
            Health::Broken => Some(Note::new(
                Code::BrokenFrontmatter,
                say!(
                    "Its frontmatter is not valid YAML, so its name, description and other fields are lost."
                ),
            )),
            // In UTF-16 a NUL stands between the dashes.
            Health::Missing if fallback.replace('\0', "").contains("---") => Some(Note::new(
                Code::BrokenFrontmatter,
                say!(
                    "Its frontmatter is lost: it must start on the first line, end with `---`, and be saved as UTF-8."
                ),
            )),
            Health::TooLarge => Some(Note::new(
                Code::FrontmatterTooLarge,
                say!("Its frontmatter is over 16 KiB or 128 opening brackets, and was not parsed."),
            )),
            Health::Valid | Health::Missing => None,
        });
        if is_alias("name") || is_alias("description") {
            let message =
                say!("Its name or description is a YAML alias, which heads does not expand.");
            warnings.push(Note::new(Code::AliasNotExpanded, message));
        }
        // Where the client has a description that heads lacks, the body is not what it shows.
        let is_described = frontmatter.health == Health::TooLarge || is_alias("description");
        let description =
            frontmatter.text("description").unwrap_or(if is_described { "" } else { fallback });
        let name = match frontmatter.get("name") {
            Some(Field::List(items)) => Some(items.join(",").into()),
            _ => frontmatter.text("name").map(Rc::from),
        };
        Self { name, description: Description::new(description), warnings, frontmatter }
    }

    pub(crate) fn keys(&self) -> Vec<Label> {
        let keys = self.frontmatter.fields.iter().map(|(key, _)| key);
        let mut keys: Vec<_> = keys
            .filter(|key| !key.contains('=') && !looks_like_token(key))
            .map(|key| Label::new(key))
            .collect();
        keys.sort();
        keys.dedup();
        keys
    }
}
