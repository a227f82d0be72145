use crate::word::words;
use crate::{ItemKind, KeyName, Label, Location, Provenance, Sentence};

/// A file or folder that was not read, or that its client refuses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    /// Where the client looks for it.
    pub path: Location,
    /// The kind of trouble.
    pub code: SkipCode,
    /// The trouble, in heads' own words. A parser's message quotes its input, and is never kept.
    pub reason: Sentence,
    /// Where a parser gave up.
    pub position: Option<Position>,
    /// What its clients look for in it.
    pub holds: Holds,
}

/// What a file or folder can hold. Its reader says so, since a path does not tell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    /// No item, as with the files that a skill bundles.
    Nothing,
    /// One skill or command, with the name that its path gives it, and its hooks.
    Skill(Label),
    /// Any skills or commands, and their hooks.
    Skills,
    /// Any subagents, and their servers and hooks.
    Subagents,
    /// Items of any kind.
    Anything,
}

impl Holds {
    /// For a path that two readers skipped: whatever either looked for.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only.clone(),
            _ if self == other => self.clone(),
            (Self::Skill(_) | Self::Skills, Self::Skill(_) | Self::Skills) => Self::Skills,
            _ => Self::Anything,
        }
    }
}

/// A place in a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

words! {
    /// Why a file or folder was skipped.
    SkipCode {
        /// A link leads out of its root, or to a kind of file that heads never opens.
        LinkLeaves = "link_leaves",
        /// A link leads nowhere.
        BrokenLink = "broken_link",
        /// It is a pipe, a device or a folder.
        NotRegular = "not_regular",
        /// It is over the size limit.
        TooLarge = "too_large",
        /// It holds too many entries, or is nested too deep.
        TooMany = "too_many",
        /// The operating system refused, or did not answer.
        Unreadable = "unreadable",
        /// It is not in the format that its client reads.
        Invalid = "invalid",
        /// macOS's privacy settings keep heads out of it.
        Protected = "protected",
    }
}

impl SkipCode {
    /// Whether something is wrong. A refused link is heads' own caution, and a protected folder
    /// the user's choice.
    pub const fn is_fault(self) -> bool {
        !matches!(self, Self::LinkLeaves | Self::Protected)
    }
}

impl Skipped {
    /// Whether the client may read what heads did not. Nobody reads a link to nothing, or a file
    /// that is invalid.
    pub const fn may_hide_items(&self) -> bool {
        !matches!(self.code, SkipCode::BrokenLink | SkipCode::Invalid)
    }

    /// Whether items of that kind may be in it. A broken link holds none.
    pub fn may_hold_kind(&self, kind: ItemKind) -> bool {
        let kinds: &[ItemKind] = match self.holds {
            Holds::Nothing => &[],
            Holds::Skill(_) | Holds::Skills => &[ItemKind::Skill, ItemKind::Hook],
            Holds::Subagents => &[ItemKind::Agent, ItemKind::Server, ItemKind::Hook],
            Holds::Anything => ItemKind::ALL,
        };
        self.code != SkipCode::BrokenLink && kinds.contains(&kind)
    }

    /// Whether that item may be in it.
    pub fn may_hold(&self, kind: ItemKind, name: &str) -> bool {
        let is_other_skill = match &self.holds {
            Holds::Skill(own) => {
                kind == ItemKind::Skill && own_name(own.as_str()).ne(own_name(name))
            }
            _ => false,
        };
        self.may_hold_kind(kind) && !is_other_skill
    }
}

/// A skill's name without what clients change: they put a plugin or a folder before it, and replace
/// its punctuation.
fn own_name(name: &str) -> impl Iterator<Item = char> {
    name.rsplit(':').next().unwrap_or(name).chars().filter(|it| it.is_alphanumeric())
}

words! {
    /// The part of an entry, or of a file, in which a secret sits.
    Place {
        /// A variable.
        Env = "env",
        /// A header.
        Header = "header",
        /// An argument.
        Argument = "argument",
        /// The URL.
        Url = "url",
        /// The command line.
        Command = "command",
        /// An OAuth field.
        Oauth = "oauth",
        /// Any other field.
        Other = "other",
        /// A comment.
        Comment = "comment",
        /// Running text, such as a skill's.
        Text = "text",
        /// The whole file, which is a client's credential store and is in git's index.
        CredentialStore = "credential_store",
    }
}

/// Where in an entry a plain-text secret seems to sit. It says nothing of the secret itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FindingPlace {
    /// The part of the entry.
    pub part: Place,
    /// The variable, header or field; an argument's number, from 1; or the part of the URL.
    pub name: Option<Sentence>,
}

impl FindingPlace {
    /// A place under a key, which is `None` where the key itself had to be withheld.
    pub fn named(part: Place, name: Option<KeyName>) -> Self {
        Self { part, name: name.map(|name| crate::say!("{}", name)) }
    }
}

/// A plain-text secret on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The file that holds it.
    pub file: Location,
    /// Its line, from 1.
    pub line: usize,
    /// The client and account whose entry or file it is.
    pub provenance: Provenance,
    /// The entry's name; empty outside a server's entry.
    pub server: Label,
    /// Where in the entry.
    pub place: FindingPlace,
    /// Whether git tracks the file; `None` where the index could not be read.
    pub git_tracked: Option<bool>,
    /// Whether the last commit has a secret in this place; `None` where that could not be read.
    pub committed: Option<bool>,
    /// Whether the file's mode lets other users read it.
    pub readable_by_others: bool,
    /// How to take it out, in the client's own syntax.
    pub fix: Sentence,
    /// The line that accepts it, in a list of accepted findings.
    pub accept_line: Sentence,
}
