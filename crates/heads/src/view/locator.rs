use claude_model::FileFormat;

named! {
    /// Where a server's entry is written, for a program that reads the entry itself.
    pub struct Locator {
        /// The file, with its links resolved. A leading `~` is the home.
        pub file: String,
        /// `json`, `toml`, `frontmatter`, `bundle` or `variable`.
        #[schemars(with = "String")]
        pub format: FileFormat,
        /// The way from the top of the file to the entry, each key spelled as it is there.
        pub keys: Vec<Key>,
        /// For a plugin's server, the folder that `${CLAUDE_PLUGIN_ROOT}` stands for. A leading `~`
        /// is the home.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub plugin_root: Option<String>,
    }
}

/// One step into a file's content.
#[derive(
    Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Key {
    /// A key of a map.
    Name(String),
    /// A place in a list, from 0.
    Index(usize),
}

impl Locator {
    pub(super) fn new(locator: claude_model::Locator) -> Self {
        let key = |key| match key {
            claude_model::Key::Name(name) => Key::Name(name.into()),
            claude_model::Key::Project(path) => Key::Name(path.into()),
            claude_model::Key::Index(index) => Key::Index(index),
        };
        let keys = locator.keys.into_iter().map(key).collect();
        let plugin_root = locator.plugin_root.map(String::from);
        Self { file: locator.file.into(), format: locator.format, keys, plugin_root }
    }
}
