use claude_model::{Client, Details, Effect, Item, Source};

use super::ids;
use super::rows::{Note, Runs, account_of, origin_of};

named! {
    /// One key of a settings file that is no server or hook, as one client and account sees it.
    pub struct Setting {
        /// `[<account>/]<source>[:<origin>]:<name>`, with `#2` and so on where rows would share one.
        pub id: String,
        /// Its keys with a dot between them, such as `permissions.allow`.
        pub name: String,
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// The client and the scope, such as `code-user`.
        #[schemars(with = "String")]
        pub source: Source,
        /// The project's path.
        pub origin: Option<String>,
        /// The file that holds it.
        pub file: String,
        /// The line of its last key in that file, from 1. Null if it is in a variable.
        pub line: Option<usize>,
        /// `runs`, `allows`, `connects`, `instructs`, `none` or `unknown`.
        #[schemars(with = "String")]
        pub effect: Effect,
        /// What may be shown of its value, sorted: `true` or `false`, a mode, a host, the names of
        /// variables, or permission rules reduced to tool and program.
        pub shown: Vec<String>,
        /// In a review, what its commands would run, and the scripts and packages that it names.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub runs: Option<Runs>,
        /// That the client drops its value, or in a review, why it may run more than `runs` shows.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub warnings: Vec<Note>,
        /// In a review, true if it runs only when the user or the model calls it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub on_call: bool,
        /// In a review, the name of the skill, subagent or server in which it stands.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub belongs_to: Option<String>,
    }

    /// An instruction file, or a file in a client's folder that belongs to no other row.
    pub struct File {
        /// `[<account>/]<source>[:<origin>]:<name>`, with `#2` and so on where rows would share one.
        pub id: String,
        /// Its path from the project's or the account's folder, with `/` on every system.
        pub name: String,
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// The client and the scope, such as `code-user`.
        #[schemars(with = "String")]
        pub source: Source,
        /// The project's path.
        pub origin: Option<String>,
        /// Its whole path.
        pub file: String,
        /// `runs`, `allows`, `connects`, `instructs`, `none` or `unknown`.
        #[schemars(with = "String")]
        pub effect: Effect,
        /// That its name, or its folder's, is one letter away from one that the client reads.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub warnings: Vec<Note>,
        /// True if it is code that no client is known to run by itself.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub on_call: bool,
    }
}

/// The rows of [`Inventory::others`](claude_model::Inventory::others).
pub(super) fn rows(items: Vec<Item>) -> (Vec<Setting>, Vec<File>) {
    let (ids, mut settings, mut files) = (ids::with_winners(&items), Vec::new(), Vec::new());
    for (Item { key, line, name, details, warnings, .. }, (id, _)) in items.into_iter().zip(ids) {
        let (source, client) = (key.provenance.source, key.provenance.source.client);
        let (account, origin) = (account_of(&key.provenance), origin_of(&key.provenance));
        let (name, file, effect) = (name.into(), key.file.into(), details.effect());
        let warnings = warnings.iter().map(Note::new).collect();
        if let Details::Setting(setting) = details {
            let shown = setting.shown.into_iter().map(String::from).collect();
            settings.push(Setting {
                id,
                name,
                client,
                account,
                source,
                origin,
                file,
                line,
                effect,
                shown,
                runs: setting.runs.map(|runs| Runs::new(*runs)),
                warnings,
                on_call: setting.on_call,
                belongs_to: setting.belongs_to.map(String::from),
            });
        } else {
            let on_call = matches!(details, Details::File(file) if file.on_call);
            files.push(File {
                id,
                name,
                client,
                account,
                source,
                origin,
                file,
                effect,
                warnings,
                on_call,
            });
        }
    }
    (settings, files)
}
