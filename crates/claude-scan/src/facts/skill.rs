//! Skills and commands, as they were found.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

use claude_model::{
    Bundle, FileFormat, Label, Location, Provenance, SkillKind, SkipCode, Skipped, say, withhold,
};

use super::document::{Document, File, Hashes, Unread};
use super::owned::OwnedFiles;
use crate::format::Node;
use crate::format::embedded::Embedded;
use crate::format::frontmatter::{self, Frontmatter, Health};

#[derive(Clone)]
pub(crate) struct Skill {
    /// The name that its path gives it: a skill's folder, or a command's `folder:file`. It is
    /// empty for an unread folder, which may hold skills of any name.
    pub(crate) path_name: Arc<str>,
    /// The name of the plugin that it is in, where the client puts that before its own.
    pub(crate) prefix: Option<Arc<str>>,
    /// A skill's folder, or a command's file.
    pub(crate) location: Location,
    pub(crate) kind: SkillKind,
    pub(crate) layout: Layout,
    /// Whether its `agents/openai.yaml` keeps it out of the list that Codex gives the model.
    pub(crate) is_only_by_name: bool,
    pub(crate) file: Arc<SkillFile>,
    pub(crate) provenance: Arc<Provenance>,
}

/// How a skill is laid out on disk. A variant's `Location` is the folder in which the skill would
/// have to be for the client to find it.
#[derive(Clone, PartialEq)]
pub(crate) enum Layout {
    Usual,
    /// Its `SKILL.md` is a link.
    LinkedFile,
    /// It is a link that leaves its plugin.
    LeavesPlugin,
    /// It is in a project below the working folder.
    BelowWorkingFolder,
    /// It is a Markdown file directly in the skills folder.
    LooseFile(Location),
    /// Its file is not called `SKILL.md`.
    OtherFileName(Location),
    TooDeep(Location),
    /// Its folder holds no file that could be its `SKILL.md`.
    NoFile,
    /// A plugin lists its file, where a folder belongs.
    ListedAsFile,
    /// It is in a folder in which this client does not look.
    WrongFolder(Location),
    /// It is the client's copy of a skill of an online account.
    Synced,
    /// Its `agents/openai.yaml` names products, and Codex is not among them.
    ForOtherProduct,
    /// Its `agents/openai.yaml` was not read.
    SettingsUnread(Unread),
}

impl Layout {
    /// Whether the client does not even see the skill. Only `why` and a survey look for those.
    pub(crate) const fn is_passed_over(&self) -> bool {
        matches!(
            self,
            Self::LooseFile(_)
                | Self::OtherFileName(_)
                | Self::TooDeep(_)
                | Self::NoFile
                | Self::ListedAsFile
                | Self::WrongFolder(_)
        )
    }
}

/// The little that is kept of a skill's file, and of its folder.
pub(crate) struct SkillFile {
    /// Empty where there is no file, or it was not read.
    pub(crate) real: PathBuf,
    pub(crate) size: usize,
    /// A hash of the whole text, by which copies are recognised.
    pub(crate) text_hash: u64,
    pub(crate) unread: Option<Unread>,
    pub(crate) bundled: Bundled,
    pub(crate) files: OwnedFiles,
    /// Whether the skill's folder also has a `.claude-plugin`.
    pub(crate) is_in_plugin_root: bool,
    /// Whether it has an `agents`, which may hold settings for Codex.
    pub(crate) has_agents_folder: bool,
    /// The frontmatter as Claude Code parses it. It is also used for clients whose own parsing is
    /// not known.
    pub(crate) frontmatter: Frontmatter,
    /// The first line of the body, which Claude Code shows if there is no description. The rest of
    /// the body is not kept.
    pub(crate) first_line: Option<Arc<str>>,
    pub(crate) has_body: bool,
    /// Whether it has no frontmatter on its first line, but what looks like one a little below.
    pub(crate) has_late_frontmatter: bool,
    /// The commands in its text that Claude Code runs as the skill is called. Only for a review.
    pub(crate) commands: Vec<Embedded>,
    /// Only for a snapshot or a diff.
    pub(crate) hashes: Option<Arc<Hashes>>,
    /// The frontmatter's text, as all other clients cut it out.
    pub(crate) block: Option<Box<str>>,
    has_byte_order_mark: bool,
    parsed_block: OnceLock<Frontmatter>,
}

/// The files that a skill bundles.
#[derive(Default)]
pub(crate) struct Bundled {
    pub(crate) counts: Bundle,
    /// Paths from the skill's folder, sorted, for the fingerprint.
    pub(crate) names: Vec<Label>,
    /// Whether counting stopped at the limit.
    pub(crate) is_cut: bool,
}

impl Skill {
    /// `name` as the client shows it for this skill.
    pub(crate) fn prefixed(&self, name: &Arc<str>) -> Arc<str> {
        match &self.prefix {
            Some(prefix) => [prefix, ":", name].concat().into(),
            None => name.clone(),
        }
    }

    /// A skill's `SKILL.md`, or a command's file.
    pub(crate) fn own_file(&self) -> Location {
        match self.kind {
            SkillKind::Skill => Location::new(&format!("{}/SKILL.md", self.location), &[""]),
            _ => self.location.clone(),
        }
    }

    /// The frontmatter as Claude Code reads it: [`Node::Null`] if there is none, and an empty map
    /// if it is broken.
    pub(crate) fn frontmatter_document(&self) -> Document {
        let SkillFile { frontmatter, unread, .. } = &*self.file;
        let location = self.own_file();
        let root = match frontmatter.health {
            _ if unread.is_some() => Node::Unread,
            Health::TooLarge => Node::Unread,
            Health::Missing => Node::Null,
            _ => frontmatter.to_node(),
        };
        let not_parsed = || {
            let reason = say!(
                "Its frontmatter has a YAML alias, or is over 16 KiB or 128 opening brackets."
            );
            Unread(Arc::new(Skipped::new(location.clone(), SkipCode::TooLarge, reason)))
        };
        let file = File {
            replaced: Vec::new(),
            unread_part: unread.clone().or_else(|| root.has_unread_part().then(not_parsed)),
            location,
            real: self.file.real.clone(),
            format: FileFormat::Frontmatter,
            size: self.file.size,
            fault: None,
            hashes: self.file.hashes.clone(),
        };
        Document::new(Arc::new(file), root)
    }

    /// Whether both were read, have the same text, and bundle files of the same names.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        let (own, other) = (&self.file, &other.file);
        own.unread.is_none()
            && other.unread.is_none()
            && own.text_hash == other.text_hash
            && own.bundled.names == other.bundled.names
    }

    /// Whether it stands for a folder that was not read.
    pub(crate) fn is_unread_folder(&self) -> bool {
        self.path_name.is_empty() && self.file.unread.is_some()
    }
}

impl SkillFile {
    /// A file with that text, and nothing beside it.
    pub(crate) fn of_text(text: &str) -> Self {
        let unmarked = text.trim_start_matches('\u{feff}');
        let (block, body) = frontmatter::split_for_claude(unmarked);
        let frontmatter = Frontmatter::for_claude(block);
        Self {
            real: PathBuf::new(),
            size: text.len(),
            text_hash: foldhash::quality::FixedState::default().hash_one(text),
            unread: None,
            bundled: Bundled::default(),
            files: OwnedFiles::default(),
            is_in_plugin_root: false,
            has_agents_folder: false,
            first_line: if frontmatter.text("description").is_none() {
                first_line(body)
            } else {
                None
            },
            commands: Vec::new(),
            has_late_frontmatter: block.is_none() && has_late_frontmatter(body),
            has_body: !body.trim_start().is_empty(),
            frontmatter,
            hashes: None,
            block: frontmatter::block(unmarked).map(Box::from),
            has_byte_order_mark: unmarked.len() < text.len(),
            parsed_block: OnceLock::new(),
        }
    }

    pub(crate) fn not_read(unread: Unread) -> Self {
        Self { unread: Some(unread), ..Self::of_text("") }
    }

    pub(crate) fn codex_frontmatter(&self) -> &Frontmatter {
        static MISSING: LazyLock<Frontmatter> = LazyLock::new(|| Frontmatter::for_codex(None));
        if self.has_byte_order_mark { &MISSING } else { self.parsed_block() }
    }

    /// [`Self::block`], parsed with Codex's repairs. If no repair was needed, this is how every
    /// client reads it.
    pub(crate) fn parsed_block(&self) -> &Frontmatter {
        self.parsed_block.get_or_init(|| Frontmatter::for_codex(self.block.as_deref()))
    }
}

/// Whether frontmatter starts a few lines too late. Frontmatter in a fenced code block is only an
/// example, and does not count.
fn has_late_frontmatter(text: &str) -> bool {
    const FURTHEST_LINE: usize = 30;
    let lines = || text.lines().take(FURTHEST_LINE).take_while(|line| !line.starts_with("```"));
    let is_field = |line: &str| line.starts_with("name:") || line.starts_with("description:");
    lines().zip(lines().skip(1)).skip(1).any(|(line, next)| line.trim() == "---" && is_field(next))
}

fn first_line(body: &str) -> Option<Arc<str>> {
    let line = body.split('\n').map(str::trim).find(|line| !line.is_empty())?;
    let title = line.trim_start_matches('#');
    let line = if title.starts_with(char::is_whitespace) { title.trim_start() } else { line };
    // Withhold secrets before shortening the line, because half of a token could not be recognised.
    let line = withhold(line);
    if line.chars().nth(100).is_none() {
        return Some(line.into());
    }
    Some(line.chars().take(97).chain("...".chars()).collect::<String>().into())
}
