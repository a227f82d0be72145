//! Reads one skill or command. A skill that cannot be read is still returned, marked as unread.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Holds, Location, Provenance, SkillKind};
use safe_fs::{Entry, Limit};
use sha2::{Digest, Sha256};

use super::bundle;
use crate::facts::{Hashes, Layout, Skill, SkillFile, Unread};
use crate::format::embedded::{self, Syntax};
use crate::format::frontmatter::{self, Frontmatter, Health};
use crate::format::workflow;
use crate::read::disk::Disk;
use crate::read::folder::Folder;
use crate::read::lock::lock;

/// Reads skills for one client, account and scope.
#[derive(Clone, Copy)]
pub(crate) struct SkillReader<'a> {
    pub(crate) disk: &'a Disk,
    pub(crate) provenance: &'a Arc<Provenance>,
}

impl SkillReader<'_> {
    /// The folder of skills or commands at `path` in a plugin.
    pub(crate) fn enter(self, plugin: &Folder, path: &str) -> Folder {
        self.disk.looking_for(Holds::Skills).enter(plugin, path)
    }

    /// The skill in `folder` itself, if it has a `SKILL.md`. The folder may be named after a
    /// plugin's version, so if the file is unreadable, the skill could have any name.
    pub(crate) fn skill(self, folder: &Folder) -> Option<Skill> {
        if !self.disk.has(folder, "SKILL.md") {
            return None;
        }
        let entries = self.disk.entries(folder).unwrap_or_default();
        let disk = &self.disk.looking_for(Holds::Skills);
        SkillReader { disk, ..self }.skill_from(folder, &entries, "SKILL.md".as_ref())
    }

    /// The command in the file at `path` below `folder`.
    pub(crate) fn command(self, folder: &Folder, path: &Path, name: &str) -> Option<Skill> {
        let disk = &self.disk.looking_for_skill(name);
        let file = Arc::new(SkillReader { disk, ..self }.read(folder, &[], path)?);
        Some(self.found(
            name.into(),
            self.disk.locate(&folder.join(path)),
            SkillKind::Command,
            file,
        ))
    }

    /// The workflows directly in `folder`, which Claude Code offers as commands.
    pub(crate) fn workflows(self, folder: &Folder) -> Vec<Skill> {
        let names = self.disk.looking_for(Holds::Skills).names(folder).into_iter();
        names.filter(|it| it.ends_with(".js")).filter_map(|it| self.workflow(folder, &it)).collect()
    }

    /// Reads one workflow script as a command. Only its name and description are kept.
    pub(crate) fn workflow(self, folder: &Folder, path: &str) -> Option<Skill> {
        let disk = self.disk.looking_for(Holds::Skills);
        let contents = disk.read(folder, path.as_ref(), Limit::PROGRAM).ok()?;
        let (name, description) = workflow::meta(&String::from_utf8_lossy(contents.bytes()))?;
        let head = format!("---\ndescription: {}\n---\n", serde_json::Value::from(description));
        let mut file = self.file_of(&head);
        file.real = contents.real_path().into();
        let location = disk.locate(&folder.join(path.trim_start_matches("./")));
        Some(self.found(name.into(), location, SkillKind::Command, Arc::new(file)))
    }

    /// A command whose text stands in the file at `location`, a plugin's manifest.
    pub(crate) fn inline_command(self, location: &Location, name: &str, text: &str) -> Skill {
        let file = Arc::new(self.file_of(text));
        self.found(name.into(), location.clone(), SkillKind::Command, file)
    }

    /// Reads the YAML settings file at `path` in the folder of `skill`. `folder` is where the skill
    /// was found.
    pub(crate) fn settings(
        self,
        folder: &Folder,
        skill: &Skill,
        path: &str,
    ) -> Result<Option<Frontmatter>, Unread> {
        let Some(own) = skill.file.real.parent() else { return Ok(None) };
        let disk = self.disk.looking_for_skill(&skill.path_name);
        match disk.read(&disk.enter(folder, own), path.as_ref(), Limit::SKILL_SETTINGS) {
            Ok(contents) => {
                Ok(Some(Frontmatter::for_codex(Some(&String::from_utf8_lossy(contents.bytes())))))
            }
            Err(unread) => unread.map_or(Ok(None), Err),
        }
    }

    /// The skill in `folder`, whose `entries` are known, from the file `name`.
    pub(super) fn skill_from(
        self,
        folder: &Folder,
        entries: &[Entry],
        name: &OsStr,
    ) -> Option<Skill> {
        // In a review, every link has the same bounds, so a skill can be cached by its real path
        // whichever link leads to it.
        let real =
            folder.real_path().filter(|_| self.disk.shared.seal.is_some()).map(|it| it.join(name));
        let known = real
            .as_ref()
            .and_then(|it| lock(&self.disk.shared.skills).get(it.as_os_str()).cloned());
        if let Some(file) = known {
            self.note_reader(&file.real, || folder.join(name));
            self.disk.note_owner(&folder.path, &file.files, self.provenance);
            return Some(self.found(
                folder.name(),
                self.disk.locate(&folder.path),
                SkillKind::Skill,
                file,
            ));
        }
        let mut file = self.read(folder, entries, name.as_ref())?;
        let disk = &self.disk.for_no_client();
        file.bundled = bundle::count(disk, folder, entries);
        file.files = disk.files_of_skill(folder, entries, name, self.provenance);
        file.is_in_plugin_root = entries.iter().any(|entry| entry.name == ".claude-plugin");
        file.has_agents_folder = entries.iter().any(|entry| entry.name == "agents");
        let file = Arc::new(file);
        // Cache the skill only if its skipped bundled files were recorded, since a cache hit does
        // not record them again.
        if disk.notes_skips {
            let key = real.unwrap_or_else(|| folder.join(name));
            lock(&self.disk.shared.skills).insert(key.into(), file.clone());
        }
        Some(self.found(folder.name(), self.disk.locate(&folder.path), SkillKind::Skill, file))
    }

    /// The skill in the subfolder `name`, if it has been read before and no link leads to it.
    pub(super) fn cached(self, folder: &Folder, name: &OsStr) -> Option<Skill> {
        let path = folder.join(name);
        let file = lock(&self.disk.shared.skills).get(path.join("SKILL.md").as_os_str())?.clone();
        if file.real != folder.real_path()?.join(name).join("SKILL.md") {
            return None;
        }
        self.note_reader(&file.real, || path.join("SKILL.md"));
        self.disk.note_owner(&path, &file.files, self.provenance);
        let name = name.to_string_lossy().into();
        Some(self.found(name, self.disk.locate(&path), SkillKind::Skill, file))
    }

    /// A stand-in for a `folder` that could not be read, as the skill `name`. An empty name means
    /// that the folder may hold any skills.
    pub(super) fn unread(self, folder: &Folder, name: &str, kind: SkillKind, why: Unread) -> Skill {
        let file = Arc::new(SkillFile::not_read(why));
        self.found(name.into(), self.disk.locate(&folder.path), kind, file)
    }

    /// A stand-in for a subfolder of a skills folder that has no `SKILL.md`, so that the mistake
    /// can be reported.
    pub(super) fn without_file(self, folder: &Folder) -> Option<Skill> {
        if folder.real_path().is_none()
            || folder.name().starts_with('.')
            || self.disk.has(folder, "SKILL.md")
        {
            return None;
        }
        let (location, file) = (self.disk.locate(&folder.path), Arc::new(SkillFile::of_text("")));
        let skill = self.found(folder.name(), location, SkillKind::Skill, file);
        Some(Skill { layout: Layout::NoFile, ..skill })
    }

    fn read(self, folder: &Folder, entries: &[Entry], path: &Path) -> Option<SkillFile> {
        let contents = match self.disk.read_among(folder, entries, path, Limit::SKILL) {
            Ok(contents) => contents,
            Err(unread) => return unread.map(SkillFile::not_read),
        };
        // No client reads a skill that is saved as UTF-16.
        let (text, _) = encoding_rs::UTF_8.decode_without_bom_handling(contents.bytes());
        let mut file = self.file_of(&text);
        file.real = contents.real_path().into();
        file.size = contents.bytes().len();
        self.note_reader(&file.real, || folder.join(path));
        Some(file)
    }

    fn file_of(self, text: &str) -> SkillFile {
        let mut file = SkillFile::of_text(text);
        file.hashes = self.disk.hashes_files.then(|| hashes(text, &file.frontmatter).into());
        if self.disk.shared.seal.is_some() {
            file.commands = embedded::commands(text, Syntax::ClaudeCode);
        }
        file
    }

    fn note_reader(self, real: &Path, path: impl FnOnce() -> PathBuf) {
        let Provenance { source, within, .. } = &**self.provenance;
        self.disk.note_reader(real, source.client, || (path(), within.clone()));
    }

    fn found(
        self,
        path_name: Arc<str>,
        location: Location,
        kind: SkillKind,
        file: Arc<SkillFile>,
    ) -> Skill {
        let provenance = self.provenance.clone();
        Skill {
            path_name,
            prefix: None,
            location,
            kind,
            layout: Layout::Usual,
            is_only_by_name: false,
            file,
            provenance,
        }
    }
}

fn hashes(text: &str, parsed: &Frontmatter) -> Hashes {
    let (block, body) = frontmatter::split_for_claude(text.trim_start_matches('\u{feff}'));
    let is_partly_parsed = matches!(parsed.health, Health::Broken | Health::TooLarge)
        || parsed.fields.iter().any(|(_, value)| value.has_unread_part());
    let frontmatter = block.filter(|_| is_partly_parsed).map(hash_of_lines);
    Hashes { frontmatter, body: hash_of_lines(body) }
}

/// The kind of line ending makes no difference, and neither does blank space around the text.
fn hash_of_lines(text: &str) -> [u8; 32] {
    let mut hash = Sha256::new();
    for line in text.trim().lines() {
        hash.update(line);
        hash.update("\n");
    }
    hash.finalize().into()
}
