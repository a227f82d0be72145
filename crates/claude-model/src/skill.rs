use alloc::vec::Vec;

use crate::word::words;
use crate::{Description, Fingerprint, Label};

/// What an [`Item`](crate::Item) says of a skill or a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skill {
    /// The name in its frontmatter, where the client uses another.
    pub declared_name: Option<Label>,
    /// The description that the client shows.
    pub description: Description,
    /// Equal for the rows of one scan that are the same real file.
    pub file_number: usize,
    /// Which of the two it is.
    pub kind: SkillKind,
    /// The keys of its frontmatter, sorted.
    pub frontmatter_keys: Vec<Label>,
    /// Its bundled files.
    pub bundle: Bundle,
    /// A hash of its name, description, keys and bundled files' names.
    pub fingerprint: Fingerprint,
}

words! {
    /// The form that a skill takes.
    SkillKind {
        /// A folder with a `SKILL.md`.
        Skill = "skill",
        /// A Markdown file in a `commands` folder.
        Command = "command",
    }
}

words! {
    /// The folders of a skill whose files are counted.
    BundleKind {
        /// `scripts/`.
        Scripts = "scripts",
        /// `references/`.
        References = "references",
        /// `resources/`.
        Resources = "resources",
        /// `assets/`.
        Assets = "assets",
        /// `templates/`.
        Templates = "templates",
    }
}

/// How many files a skill bundles. A listing never reads them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bundle {
    /// The kinds that have any, with their number.
    pub counts: Vec<(BundleKind, usize)>,
}

impl Bundle {
    /// Counting stops here, so that a skill with a `node_modules` stays quick.
    pub const MOST: usize = 2_000;
}
