use alloc::vec::Vec;

use crate::word::words;
use crate::{Label, Location};

/// Where a server's entry is written. Each part is spelled exactly as on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locator {
    /// The file that was read, with its links resolved.
    pub file: Location,
    /// How to parse it.
    pub format: FileFormat,
    /// The keys and list indexes that lead from the top of the file to the entry.
    pub keys: Vec<Key>,
    /// The folder of the plugin that brings the server.
    pub plugin_root: Option<Location>,
}

/// One step into a file's content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    /// A key of a map.
    Name(Label),
    /// A key that is a project's path.
    Project(Location),
    /// An index in a list, counted from 0.
    Index(usize),
}

words! {
    /// What the file with a server's entry is written in.
    FileFormat {
        /// JSON, with comments and trailing commas where the client accepts them.
        Json = "json",
        /// TOML.
        Toml = "toml",
        /// The YAML frontmatter of a Markdown file.
        Frontmatter = "frontmatter",
        /// The `manifest.json` inside an MCP bundle, which is a ZIP archive.
        Bundle = "bundle",
        /// JSON in an environment variable. The file is `$` and the variable's name.
        Variable = "variable",
    }
}
