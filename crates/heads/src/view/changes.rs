use claude_model::{ChangeKind, Client, Effect, ItemKind, Source, State};

use super::Skipped;

named! {
    /// A snapshot that was just saved.
    pub struct Snapshot {
        /// The version of this document's format.
        pub schema_version: u32,
        /// The name that it was given, or `auto-` and a number.
        pub name: String,
        /// When it was taken: RFC 3339, in UTC.
        pub taken_at: String,
        /// Its file.
        pub path: String,
        /// The number of items in it.
        pub items: usize,
        /// Whether it took the place of an earlier one of that name.
        pub replaced: bool,
        /// The old snapshots without a name that were removed to make room.
        pub removed: Vec<String>,
        /// What was left alone, and so is not covered.
        pub skipped: Vec<Skipped>,
    }

    /// What changed since a snapshot, or how two accounts or clients differ.
    pub struct Diff {
        /// The version of this document's format.
        pub schema_version: u32,
        /// False if something differs, or if a file that was not read may hide a difference.
        pub ok: bool,
        /// The name of the snapshot that is compared with the present, if one is.
        pub snapshot: Option<String>,
        /// When that was taken: RFC 3339, in UTC.
        pub taken_at: Option<String>,
        /// Else the two accounts or clients, A and B.
        pub between: Vec<String>,
        /// Since a snapshot, what runs or is allowed comes first. Else by kind and name.
        pub changes: Vec<Change>,
        /// The number of items that could not be compared, in whole or in part.
        pub not_compared: usize,
        /// What was left alone.
        pub skipped: Vec<Skipped>,
        /// What was covered, and what to do next.
        pub next: Vec<String>,
    }

    /// One item that was added, removed or changed. It is described as it is now, or in B, unless
    /// it was removed.
    pub struct Change {
        /// What the item is.
        #[schemars(with = "String")]
        pub kind: ItemKind,
        /// Its name. A hook's name is its event.
        pub name: String,
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// The file that defines it, or the folder of a skill or a plugin.
        pub file: String,
        /// `removed` if only the snapshot or A has it, and `added` if only the other side does.
        #[schemars(with = "String")]
        pub change: ChangeKind,
        /// The fields that differ. Of an added or removed item, those that a listing shows.
        pub fields: Vec<ChangedField>,
        /// The client and the scope, such as `code-user`.
        #[schemars(with = "String")]
        pub source: Source,
        /// The project's path or the plugin's `name@marketplace`.
        pub origin: Option<String>,
        /// Whether it loads. It is `unknown` for every setting and file.
        #[schemars(with = "String")]
        pub state: State,
        /// Since a snapshot: whether it may load, and is new, newly loads, or runs something else.
        pub runs_something_new: bool,
        /// The other clients and accounts that see the same change in the same real file.
        pub also_in: Vec<AlsoIn>,
        /// For a server that one side lacks, the command that adds it there. It has a `<…>` for each
        /// value that heads does not show.
        pub add_command: Option<String>,
        /// What that command leaves to be done, or why there is none.
        pub add_note: Option<String>,
        /// What the item does. A server, hook or plugin `runs`, and a skill or subagent `instructs`.
        #[schemars(with = "String")]
        pub effect: Effect,
        /// The line of a server, hook or setting in `file`, from 1. A snapshot keeps none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub line: Option<usize>,
        /// In a review: whether it allows more, sends requests or variables elsewhere, or does
        /// what heads does not know.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub grants_more: bool,
        /// In a review, the `id` of the item's row. A removed item has none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<String>,
    }

    /// One part of an item that differs.
    pub struct ChangedField {
        /// Such as `package`, `argument 2`, `env API_TOKEN`, `body` or `state`.
        pub name: String,
        /// What became of it.
        #[schemars(with = "String")]
        pub change: ChangeKind,
        /// What a listing showed of it, if that differs.
        pub old: Option<String>,
        /// What a listing shows of it, if that differs.
        pub new: Option<String>,
        /// Whether it is a document, an image, or a file of a dependency. These fields come last,
        /// and the terminal and the page may give only their number.
        pub minor: bool,
    }

    /// Another client or account that sees a change.
    pub struct AlsoIn {
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// Where it finds the item.
        pub file: String,
        /// In a review, the `id` of its row.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<String>,
    }
}

impl Change {
    /// Whether it changes what is allowed without asking, or where requests go. A removal counts
    /// too, since what is gone may be a rule that denied something.
    pub fn changes_access(&self) -> bool {
        matches!(self.effect, Effect::Allows | Effect::Connects)
    }
}
