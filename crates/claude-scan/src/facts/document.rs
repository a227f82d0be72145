//! Configuration files, and the servers' entries in them.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{FileFormat, KeyName, Location, Provenance, Skipped};

use super::key_path::{KeyPath, Step};
use crate::format::Node;

/// What came of reading a file.
#[derive(Clone, Default)]
pub(crate) enum Loaded {
    #[default]
    Absent,
    /// heads did not read it, though the client may.
    Unread(Unread),
    /// The client refuses the file. The document is whatever a tolerant parser could recover, if
    /// anything.
    Invalid(Arc<Skipped>, Option<Document>),
    Valid(Document),
}

/// A file or folder that heads did not read, and why.
#[derive(Clone, PartialEq)]
pub(crate) struct Unread(pub(crate) Arc<Skipped>);

#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) file: Arc<File>,
    /// A map, or [`Node::Null`] for an empty file.
    pub(crate) root: Node,
    /// Where `root` is in the file.
    keys: KeyPath,
}

/// What is known of a file apart from its content.
#[derive(Clone)]
pub(crate) struct File {
    pub(crate) location: Location,
    pub(crate) real: PathBuf,
    pub(crate) format: FileFormat,
    pub(crate) size: usize,
    /// Why the client does not accept it.
    pub(crate) fault: Option<Arc<Skipped>>,
    /// Why some value in it is a [`Node::Unread`].
    pub(crate) unread_part: Option<Unread>,
    /// Of a Markdown file, for a snapshot or a diff.
    pub(crate) hashes: Option<Arc<Hashes>>,
    /// The maps of servers that a later one under the same key replaces.
    pub(crate) replaced: Vec<(Arc<str>, Node)>,
}

/// The SHA-256 hashes of the parts of a Markdown file that are not kept. They are not keyed yet, so
/// they must never leave the crate.
pub(crate) struct Hashes {
    /// The hash of the frontmatter, only if the frontmatter could not be parsed in full.
    pub(crate) frontmatter: Option<[u8; 32]>,
    pub(crate) body: [u8; 32],
}

/// One server's entry, with its values. A hook and a subagent have one too.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) name: Arc<str>,
    pub(crate) node: Node,
    pub(crate) file: Arc<File>,
    /// Where it is in the file.
    pub(crate) keys: KeyPath,
    /// The line of its name, or of its first field if it has no name of its own.
    pub(crate) line: Option<usize>,
    pub(crate) provenance: Arc<Provenance>,
    /// If the entry is outside the client's map of servers: how it is misplaced, when that is
    /// known.
    pub(crate) stray: Option<Stray>,
}

#[derive(Clone)]
pub(crate) enum Stray {
    /// The entry is under another key. The key is `None` if it is not a plain name and so cannot be
    /// shown.
    UnderKey(Option<KeyName>),
    /// It is in a second map of servers inside the right one.
    Nested,
    /// It is inside another server's entry.
    InEntry,
    /// Its map is replaced by a later one under the same key.
    Replaced,
    /// It is an item of a list.
    InList,
}

impl File {
    /// A file of text, in which nothing was parsed.
    pub(crate) fn plain(location: Location, real: PathBuf) -> Arc<Self> {
        let (format, replaced) = (FileFormat::Frontmatter, Vec::new());
        Arc::new(Self {
            location,
            real,
            format,
            size: 0,
            fault: None,
            unread_part: None,
            hashes: None,
            replaced,
        })
    }
}

impl Entry {
    /// The servers in this subagent's frontmatter. Each comes with a flag that says whether it has
    /// a list item to itself, as Claude Code requires. An item that is only a name refers to a
    /// server defined elsewhere, and is left out.
    pub(crate) fn inline_servers(&self) -> Vec<(Self, bool)> {
        let Some(list) = self.node.get("mcpServers") else { return Vec::new() };
        let mut servers = Vec::new();
        for item in list.one_or_many() {
            let is_in_place = list.is_list() && item.fields().count() == 1;
            for (name, node) in item.fields() {
                servers.push((self.inner(item, name, node), is_in_place));
            }
        }
        servers
    }

    /// The field `name` of `map`, a map in this entry, as an entry of its own.
    pub(crate) fn inner(&self, map: &Node, name: &str, node: &Node) -> Self {
        let keys = self.keys.down_to(&self.node, node);
        Self {
            name: name.into(),
            node: node.clone(),
            keys,
            line: map.line_at(&[name]),
            ..self.clone()
        }
    }
}

impl Loaded {
    pub(crate) fn exists(&self) -> bool {
        !matches!(self, Self::Absent)
    }

    pub(crate) fn valid(&self) -> Option<&Document> {
        if let Self::Valid(document) = self { Some(document) } else { None }
    }

    /// The content, whether or not the client accepts it.
    pub(crate) fn document(&self) -> Option<&Document> {
        match self {
            Self::Valid(document) | Self::Invalid(_, Some(document)) => Some(document),
            _ => None,
        }
    }

    /// Why the client does not accept it.
    pub(crate) fn fault(&self) -> Option<&Skipped> {
        if let Self::Invalid(fault, _) = self { Some(fault) } else { None }
    }

    /// Fails if heads did not read it.
    pub(crate) fn was_read(&self) -> Result<(), Unread> {
        if let Self::Unread(unread) = self { Err(unread.clone()) } else { Ok(()) }
    }

    /// The value at `path`, as the client has it: none, unless the file is valid.
    pub(crate) fn at(&self, path: &[&str]) -> Result<Option<&Node>, Unread> {
        self.was_read()?;
        let Some(Document { root, file, .. }) = self.valid() else { return Ok(None) };
        match (root.at(path), &file.unread_part) {
            (Some(Node::Unread), Some(unread)) => Err(unread.clone()),
            (value, _) => Ok(value),
        }
    }

    /// The fields of the map at `path` in a valid file. Rules must not use this, because it treats
    /// an unread file as empty.
    pub(crate) fn fields_at(&self, path: &[&str]) -> impl Iterator<Item = (&str, &Node)> + use<'_> {
        self.at(path).ok().flatten().into_iter().flat_map(Node::fields)
    }
}

impl Document {
    /// A whole file.
    pub(crate) fn new(file: Arc<File>, root: Node) -> Self {
        Self { file, root, keys: KeyPath::top() }
    }

    /// A value in this file, as a document of its own.
    pub(crate) fn part(&self, root: &Node) -> Self {
        let keys = self.keys.down_to(&self.root, root);
        Self { file: self.file.clone(), root: root.clone(), keys }
    }

    /// Like [`Self::part`], for each item if `value` is a list, and else for `value` itself. It
    /// searches the file once, however long the list is.
    pub(crate) fn parts<'v>(&self, value: &'v Node) -> impl Iterator<Item = Self> + use<'v> {
        let Self { file, keys, .. } = self.part(value);
        value.one_or_many().iter().enumerate().map(move |(index, item)| Self {
            file: file.clone(),
            root: item.clone(),
            keys: keys.join(value.is_list().then_some(Step::Index(index))),
        })
    }

    /// The [`Self::parts`] of the value at `path`, if there is one.
    pub(crate) fn parts_under(&self, path: &[&str]) -> impl Iterator<Item = Self> + use<'_> {
        self.root.at(path).into_iter().flat_map(|value| self.parts(value))
    }

    /// Like [`Self::part`], without a search, for the value at `step` below `key`.
    pub(crate) fn part_at(&self, key: &str, step: Step, root: &Node) -> Self {
        let keys = self.keys.join([Step::Key(key.into()), step]);
        Self { file: self.file.clone(), root: root.clone(), keys }
    }

    /// The entries of `map`, a map of servers in this file.
    pub(crate) fn entries(&self, map: &Node, provenance: &Arc<Provenance>) -> Vec<Entry> {
        self.entries_where(map, provenance, |_| true)
    }

    pub(crate) fn entries_where(
        &self,
        map: &Node,
        provenance: &Arc<Provenance>,
        is_wanted: fn(&Node) -> bool,
    ) -> Vec<Entry> {
        let (mut entries, mut of_map) = (Vec::new(), None);
        for (name, node) in map.fields().filter(|(_, node)| is_wanted(node)) {
            let entry = self.entry_on(map.line_at(&[name]), name, node.clone(), provenance);
            let of_map = of_map.get_or_insert_with(|| self.keys.down_to(&self.root, map));
            entries.push(Entry { keys: of_map.join([Step::Key(entry.name.clone())]), ..entry });
        }
        entries
    }

    /// This document as one entry, with the value `node`.
    pub(crate) fn entry(&self, name: &str, node: Node, provenance: &Arc<Provenance>) -> Entry {
        self.entry_on(self.root.first_line(), name, node, provenance)
    }

    /// Like [`Self::entry`], for an entry that starts further down, on `line`.
    pub(crate) fn entry_on(
        &self,
        line: Option<usize>,
        name: &str,
        node: Node,
        provenance: &Arc<Provenance>,
    ) -> Entry {
        Entry {
            name: name.into(),
            line,
            node,
            file: self.file.clone(),
            keys: self.keys.clone(),
            provenance: provenance.clone(),
            stray: None,
        }
    }
}
