//! The kinds of file, which differ in how strictly they are searched.

use std::borrow::Cow;

use crate::format::decode;
use crate::format::outline::Syntax;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// A JSON file that is meant for servers. Its entries may be at the top level.
    Servers,
    Settings(Syntax),
    /// Any other JSON, TOML or YAML, such as a lock file or a translation in a plugin's folder.
    Data(Syntax),
    /// `.claude.json`, whose chat history is passed over.
    State,
    /// A backup that Claude Code made of `.claude.json`.
    Backup,
    /// A shell script in which Codex saved the environment of one thread.
    ShellSnapshot,
    Bundle,
    /// A skill, a command, a subagent or an instruction file.
    Markdown,
    /// A script, source code or any other text.
    Text,
}

impl FileKind {
    /// Whether a client wrote the file as a copy of something else.
    pub(super) const fn is_copy(self) -> bool {
        matches!(self, Self::Backup | Self::ShellSnapshot)
    }

    /// The start of the file's text that has keys and values, and their syntax.
    pub(super) fn structured_part(self, text: &str) -> (&str, Syntax) {
        match self {
            Self::Markdown => (frontmatter_of(text), Syntax::Yaml),
            Self::Text | Self::ShellSnapshot => ("", Syntax::Json),
            Self::Settings(syntax) | Self::Data(syntax) => (text, syntax),
            Self::Servers | Self::State | Self::Backup | Self::Bundle => (text, Syntax::Json),
        }
    }
}

/// The text of a file in any encoding, including UTF-16 without a byte-order mark, and UTF-32.
pub(super) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _) = decode(bytes);
    if text.contains('\0') { text.replace('\0', "").into() } else { text }
}

/// The text from its start to the end of its frontmatter. The frontmatter may come after blank
/// lines, and may lack its closing `---`.
fn frontmatter_of(text: &str) -> &str {
    let Some(rest) = text.trim_start().strip_prefix("---") else { return "" };
    let after = rest.find("\n---").map_or(0, |end| rest.len() - end);
    text.get(..text.len() - after).unwrap_or_default()
}
