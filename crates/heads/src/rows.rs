//! The one kind of row that the terminal and the pages render, whatever the item is.
//!
//! A new kind of item needs an entry in [`KINDS`] and a constructor here, and no change in a head.

use std::collections::BTreeSet;

use heads::view::{Agent, File, Hook, Listing, Note, Plugin, Server, Setting, Skill, Spot, Why};
use heads::{Auth, Client, Code, Effect, ItemKind, Mark, Place, Scope, State};

use crate::phrases::{client_title, hook_runs, pinning, runs};

/// How the heads speak of one kind of item.
pub(crate) struct Kind {
    pub(crate) kind: ItemKind,
    /// The word of `heads list`, and the id of the page's section.
    pub(crate) word: &'static str,
    pub(crate) noun: &'static str,
    pub(crate) title: &'static str,
    /// The headings above the name, the state, [`Row::about`] and [`Row::qualifier`].
    pub(crate) columns: &'static [&'static str],
}

/// In the order in which they are shown: what runs comes first.
pub(crate) const KINDS: &[Kind] = &[
    Kind::new(
        ItemKind::Server,
        ["servers", "server", "MCP servers"],
        &["NAME", "STATE", "RUNS", "ENV / HEADERS"],
    ),
    Kind::new(ItemKind::Hook, ["hooks", "hook", "Hooks"], &["EVENT", "STATE", "RUNS", "MATCHER"]),
    Kind::new(ItemKind::Skill, ["skills", "skill", "Skills"], &["NAME", "STATE", "DESCRIPTION"]),
    Kind::new(
        ItemKind::Agent,
        ["agents", "subagent", "Subagents"],
        &["NAME", "STATE", "DESCRIPTION"],
    ),
    Kind::new(ItemKind::Plugin, ["plugins", "plugin", "Plugins"], &["NAME", "STATE", "VERSION"]),
    Kind::new(ItemKind::Setting, ["settings", "setting", "Settings"], &["KEY", "EFFECT", "VALUE"]),
    Kind::new(ItemKind::File, ["files", "file", "Files"], &["NAME", "EFFECT"]),
];

impl Kind {
    const fn new(
        kind: ItemKind,
        [word, noun, title]: [&'static str; 3],
        columns: &'static [&'static str],
    ) -> Self {
        Self { kind, word, noun, title, columns }
    }
}

/// What people call an item of that kind.
pub(crate) fn noun(kind: ItemKind) -> &'static str {
    KINDS.iter().find(|it| it.kind == kind).map_or(kind.as_str(), |it| it.noun)
}

/// One item, as one client and account sees it.
#[derive(Clone)]
pub(crate) struct Row<'a> {
    pub(crate) kind: ItemKind,
    pub(crate) noun: &'static str,
    pub(crate) id: &'a str,
    pub(crate) name: &'a str,
    pub(crate) listed_as: &'a str,
    pub(crate) client: Client,
    pub(crate) account: Option<&'a str>,
    /// A plugin has no scope and no file.
    pub(crate) scope: Option<Scope>,
    pub(crate) origin: Option<&'a str>,
    pub(crate) file: Option<&'a str>,
    pub(crate) state: State,
    /// A setting or a file has this in place of a state.
    pub(crate) effect: Option<Effect>,
    pub(crate) reason: Option<&'a Note>,
    pub(crate) fix: Option<&'a str>,
    pub(crate) warnings: &'a [Note],
    pub(crate) secrets: &'a [Spot],
    /// What it runs, its version, or its description.
    pub(crate) about: String,
    /// Whether `about` is a third party's prose, which may be cut.
    pub(crate) is_prose: bool,
    /// A server's variables and headers, or a hook's matcher, with the word that leads into them.
    pub(crate) qualifier: (&'static str, String),
    /// The rest of what is known, each with its heading.
    pub(crate) facts: Vec<(&'static str, Vec<String>)>,
}

/// The parts that every view of an item has under the same names.
macro_rules! row {
    ($view:ident, $kind:ident, $noun:expr, $name:expr, $listed_as:expr) => {
        Row {
            kind: ItemKind::$kind,
            noun: $noun,
            id: &$view.id,
            name: $name,
            listed_as: $listed_as,
            client: $view.client,
            account: $view.account.as_deref(),
            scope: None,
            origin: $view.origin.as_deref(),
            file: None,
            state: $view.state,
            effect: None,
            reason: $view.reason.as_ref(),
            fix: $view.fix.as_deref(),
            warnings: &$view.warnings,
            secrets: &[],
            about: String::new(),
            is_prose: false,
            qualifier: ("", String::new()),
            facts: Vec::new(),
        }
    };
}

/// The same for a setting or a file.
macro_rules! other_row {
    ($view:ident, $kind:ident) => {
        Row {
            kind: ItemKind::$kind,
            noun: ItemKind::$kind.as_str(),
            id: &$view.id,
            name: &$view.name,
            listed_as: &$view.name,
            client: $view.client,
            account: $view.account.as_deref(),
            scope: Some($view.source.scope),
            origin: $view.origin.as_deref(),
            file: Some(&$view.file),
            state: State::Unknown,
            effect: Some($view.effect),
            reason: None,
            fix: None,
            warnings: &$view.warnings,
            secrets: &[],
            about: String::new(),
            is_prose: false,
            qualifier: ("", String::new()),
            facts: Vec::new(),
        }
    };
}

impl<'a> Row<'a> {
    pub(crate) fn server(it: &'a Server) -> Self {
        Self {
            scope: Some(it.source.scope),
            file: Some(&it.file),
            secrets: &it.secrets,
            about: runs(it),
            qualifier: ("with", env_and_headers(it).join(", ")),
            facts: vec![
                ("Transport", vec![it.transport.to_string()]),
                ("Runs", Vec::from_iter(pinning(it))),
                ("Scripts", it.runs.scripts.clone()),
                ("Signs in by", vec![it.auth.to_string()]),
                ("Variables", it.env_keys.clone()),
                ("Headers", it.header_keys.clone()),
                ("Uses the values of", it.runs.variables.clone()),
                ("Fingerprint", vec![it.fingerprint.clone()]),
            ],
            ..row!(it, Server, "server", &it.name, &it.listed_as)
        }
    }

    fn hook(it: &'a Hook) -> Self {
        Self {
            scope: Some(it.source.scope),
            file: Some(&it.file),
            secrets: &it.secrets,
            about: hook_runs(it) + if it.secrets.is_empty() { "" } else { "*" },
            qualifier: ("for", it.matcher.clone().unwrap_or_default()),
            facts: vec![
                ("Type", vec![it.kind.to_string()]),
                ("Scripts", it.runs.scripts.clone()),
                ("Uses the values of", it.runs.variables.clone()),
            ],
            ..row!(it, Hook, "hook", &it.event, &it.event)
        }
    }

    fn skill(it: &'a Skill) -> Self {
        let bundled = it.files.iter().map(|(kind, count)| format!("{kind}: {count}"));
        Self {
            scope: Some(it.source.scope),
            file: Some(&it.path),
            about: it.description.clone(),
            is_prose: true,
            facts: vec![
                ("Kind", vec![it.kind.to_string()]),
                ("Frontmatter", it.frontmatter_keys.clone()),
                ("Bundled files", bundled.collect()),
                ("Fingerprint", vec![it.fingerprint.clone()]),
            ],
            ..row!(it, Skill, it.kind.as_str(), &it.name, &it.listed_as)
        }
    }

    fn agent(it: &'a Agent) -> Self {
        Self {
            scope: Some(it.source.scope),
            file: Some(&it.path),
            about: it.description.clone(),
            is_prose: true,
            ..row!(it, Agent, "subagent", &it.name, &it.listed_as)
        }
    }

    fn plugin(it: &'a Plugin) -> Self {
        let about = it.version.clone().unwrap_or_default();
        Self { about, ..row!(it, Plugin, "plugin", &it.id, &it.id) }
    }

    fn setting(it: &'a Setting) -> Self {
        let facts = vec![("Line", Vec::from_iter(it.line.map(|line| line.to_string())))];
        Self { about: it.shown.join(", "), facts, ..other_row!(it, Setting) }
    }

    fn file(it: &'a File) -> Self {
        other_row!(it, File)
    }

    pub(crate) fn mark(&self) -> Mark {
        match self.effect {
            Some(_) if self.warnings.iter().any(|it| it.code.needs_attention()) => Mark::Warn,
            Some(Effect::Unknown) => Mark::Unknown,
            Some(_) => Mark::Off,
            None => Mark::of_item(self.state, self.warnings.iter().map(|warning| warning.code)),
        }
    }

    /// Its state, or the effect of a setting or a file.
    pub(crate) fn state_or_effect(&self) -> &'static str {
        self.effect.map_or(self.state.as_str(), Effect::as_str)
    }

    /// `Claude Code`, or `Claude Code (work)`.
    pub(crate) fn client_title(&self) -> String {
        client_title(self.client, self.account)
    }

    pub(crate) fn has_warning(&self, code: Code) -> bool {
        self.warnings.iter().any(|warning| warning.code == code)
    }

    /// Whether the client may load it, and the files show why it would then not start.
    pub(crate) fn may_not_start(&self) -> bool {
        matches!(self.state, State::Active | State::Unknown)
            && self.warnings.iter().any(|warning| warning.code.may_stop_server())
    }

    /// Its reason, unless that is only that the client's rules are not known. Every row of some
    /// clients has that reason, so it is said once, below the rows.
    pub(crate) fn own_reason(&self) -> Option<&'a Note> {
        self.reason.filter(|reason| reason.code != Code::RulesNotEstablished)
    }

    /// Its warnings, without the one that [`said_once`] has.
    pub(crate) fn own_warnings(&self) -> impl Iterator<Item = &'a Note> + use<'a> {
        self.warnings.iter().filter(|warning| warning.code != Code::SwitchNotRead)
    }
}

/// The rows that several clients or accounts have for one real file.
pub(crate) struct Entry<'a> {
    /// The one that is nearest to loading, which stands for all.
    pub(crate) best: Row<'a>,
    /// In the listing's order, and with `best` among them.
    pub(crate) rows: Vec<Row<'a>>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(rows: Vec<Row<'a>>) -> Option<Self> {
        let best = rows.iter().min_by_key(|row| (row.state.distance(), row.mark() != Mark::Warn));
        Some(Self { best: best?.clone(), rows })
    }
}

/// Everything in a listing: by kind, then by who has it and where.
pub(crate) fn of_listing(listing: &Listing) -> Vec<Entry<'_>> {
    let Listing { servers, hooks, agents, plugins, .. } = listing;
    let single = others(servers, hooks, agents, plugins)
        .chain(listing.settings.iter().map(Row::setting))
        .chain(listing.files.iter().map(Row::file))
        .map(|row| vec![row]);
    let skills = listing.skills_by_file().into_iter();
    let all = single.chain(skills.map(|rows| rows.into_iter().map(Row::skill).collect()));
    let mut entries: Vec<_> = all.filter_map(Entry::new).collect();
    entries.sort_by_key(|entry| {
        let first = entry.rows.first().unwrap_or(&entry.best);
        (first.kind, first.client, first.account, first.scope, first.origin)
    });
    entries
}

/// Every row of an answer of `why`, those that load first.
pub(crate) fn of_why(why: &Why) -> Vec<Row<'_>> {
    let mut rows: Vec<_> = others(&why.servers, &why.hooks, &why.agents, &why.plugins).collect();
    rows.extend(why.skills.iter().map(Row::skill));
    rows.sort_by_key(|row| (row.state != State::Active, row.kind));
    rows
}

fn others<'a>(
    servers: &'a [Server],
    hooks: &'a [Hook],
    agents: &'a [Agent],
    plugins: &'a [Plugin],
) -> impl Iterator<Item = Row<'a>> {
    (servers.iter().map(Row::server))
        .chain(hooks.iter().map(Row::hook))
        .chain(agents.iter().map(Row::agent))
        .chain(plugins.iter().map(Row::plugin))
}

/// What every row of some clients would say, to be said once below them.
pub(crate) fn said_once<'a>(entries: &[Entry<'a>]) -> BTreeSet<&'a str> {
    let mut messages = BTreeSet::new();
    for row in entries.iter().flat_map(|entry| &entry.rows) {
        let warnings = row.warnings.iter().filter(|warning| warning.code == Code::SwitchNotRead);
        messages.extend(warnings.map(|warning| warning.message.as_str()));
        if row.reason != row.own_reason() {
            messages.insert(
                "Where a state is unknown, the files do not show whether that client loads it.",
            );
        }
    }
    messages
}

/// The names of variables and headers, and the places of secrets, which get a star.
fn env_and_headers(server: &Server) -> Vec<String> {
    let is_key = |place| matches!(place, Place::Env | Place::Header);
    let is_secret = |name: &String| {
        server.secrets.iter().any(|it| is_key(it.place) && it.name.as_ref() == Some(name))
    };
    let keys: Vec<_> = server.header_keys.iter().chain(&server.env_keys).collect();
    let starred = |name: &&String| format!("{name}{}", if is_secret(name) { "*" } else { "" });
    let mut names: Vec<_> = keys.iter().map(starred).collect();
    let is_among_keys = |it: &Spot| is_key(it.place) && it.name.iter().any(|it| keys.contains(&it));
    for spot in server.secrets.iter().filter(|it| !is_among_keys(it)) {
        names.push(match spot.place {
            Place::Argument => format!("arg {}*", spot.name.as_deref().unwrap_or_default()),
            Place::Url => "URL*".into(),
            _ => format!("{spot}*"),
        });
    }
    names.dedup();
    match server.auth {
        Auth::Keychain => names.push("keychain".into()),
        Auth::Url if !names.iter().any(|it| it == "URL*") => names.push("URL query or user".into()),
        _ => {}
    }
    names
}
