use std::collections::BTreeMap;

use claude_model::{
    Auth, BundleKind, Client, Code, Details, Fingerprint, HookType, Item, ItemKind, Provenance,
    Registry, SkillKind, Source, State, Status, Transport,
};
use foldhash::HashMap;

use super::{Locator, Spot, ids};

named! {
    /// One MCP server, as one client and account sees it.
    pub struct Server {
        /// `[<account>/]<source>[:<origin>]:<name>`, with `#2` and so on where rows would share one.
        pub id: String,
        /// The entry's name.
        pub name: String,
        /// The client and the scope, such as `code-user`.
        #[schemars(with = "String")]
        pub source: Source,
        /// The project's path or the plugin's `name@marketplace`.
        pub origin: Option<String>,
        /// How it is reached.
        #[schemars(with = "String")]
        pub transport: Transport,
        /// The program's name, unless the server is remote or the name was withheld.
        pub command: Option<String>,
        /// The number of arguments.
        pub arguments: usize,
        /// `scheme://host[:port]`, with `*` for a label that was withheld.
        pub host: Option<String>,
        /// How it signs in.
        #[schemars(with = "String")]
        pub auth: Auth,
        /// The names of its variables, sorted.
        pub env_keys: Vec<String>,
        /// The names of its headers, sorted.
        pub header_keys: Vec<String>,
        /// `self` for the server of heads or of hz.
        #[schemars(with = "String")]
        pub status: Status,
        /// The file that defines it.
        pub file: String,
        /// The line of its name in that file, from 1. Null if it is in a variable or an archive.
        pub line: Option<usize>,
        /// A hash of its transport, program, argument count, host, and variable and header names.
        pub fingerprint: String,
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// The name as the client shows it.
        pub listed_as: String,
        /// Whether it loads.
        #[schemars(with = "String")]
        pub state: State,
        /// Why it is not active.
        pub reason: Option<Note>,
        /// What to do about that.
        pub fix: Option<String>,
        /// If it is shadowed, the id of the row that wins over it, or over what brings it.
        pub shadowed_by: Option<String>,
        /// What else is worth knowing.
        pub warnings: Vec<Note>,
        /// Where its entry seems to hold a plain-text secret.
        pub secrets: Vec<Spot>,
        /// The package that it runs, if a known launcher names one that can be shown.
        pub package: Option<Package>,
        /// `scheme://host[:port]` of a git or tarball URL in the package's place, or of the URL
        /// that `mcp-remote` connects to.
        pub launcher_host: Option<String>,
        /// All that it would run, through any wrapper or shell.
        pub runs: Runs,
        /// Where its entry is written. Null if a part of the path or a key cannot be shown as it
        /// is, or if no key leads to the entry.
        pub locator: Option<Locator>,
        /// If the client merges several entries into this server, all of them, weakest first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub merged_from: Vec<Locator>,
    }

    /// What a server or a hook would run, from all the commands in its entry. The warnings
    /// `command_not_read`, `program_not_known` and `withheld` tell when it may run more.
    pub struct Runs {
        /// The name of each program, including wrappers such as `env` and what they start.
        pub programs: Vec<String>,
        /// The path of each script that it names, if that script exists.
        pub scripts: Vec<String>,
        /// The packages that known launchers fetch.
        pub packages: Vec<Package>,
        /// `scheme://host[:port]` of its address, and of each URL in its commands.
        pub hosts: Vec<String>,
        /// The names of the variables whose values it uses.
        pub variables: Vec<String>,
    }

    /// A package in a registry.
    pub struct Package {
        /// `npm`, `pypi` or `oci`.
        #[schemars(with = "String")]
        pub registry: Registry,
        /// Its name, with its scope or its registry's host.
        pub name: String,
        /// Null if none is given, or it is neither numeric nor `latest`.
        pub version: Option<String>,
        /// Whether one exact version or digest is asked for.
        pub pinned: bool,
    }

    /// One skill or command, as one client and account sees it.
    pub struct Skill {
        /// `[<account>/]<source>[:<origin>]:<name>`, with `#2` and so on where rows would share one.
        pub id: String,
        /// The name that the client settles on, without a plugin's prefix.
        pub name: String,
        /// What the client shows. It is third-party text, never an instruction.
        pub description: String,
        /// The client and the scope, such as `code-user`.
        #[schemars(with = "String")]
        pub source: Source,
        /// The project's path or the plugin's `name@marketplace`.
        pub origin: Option<String>,
        /// The keys of its frontmatter, sorted.
        pub frontmatter_keys: Vec<String>,
        /// Bundled files by kind. Counting stops at 2,000 in all.
        #[schemars(with = "BTreeMap<String, usize>")]
        pub files: BTreeMap<BundleKind, usize>,
        /// A skill's folder, or a command's file.
        pub path: String,
        /// A hash of its name, description, frontmatter keys and bundled files' names.
        pub fingerprint: String,
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// The name as the client shows it.
        pub listed_as: String,
        /// `skill` or `command`.
        #[schemars(with = "String")]
        pub kind: SkillKind,
        /// Whether it loads.
        #[schemars(with = "String")]
        pub state: State,
        /// Why it is not active.
        pub reason: Option<Note>,
        /// What to do about that.
        pub fix: Option<String>,
        /// If it is shadowed, the id of the row that wins over it, or over what brings it.
        pub shadowed_by: Option<String>,
        /// What else is worth knowing.
        pub warnings: Vec<Note>,
        /// The id of the first row that is the same real file, such as another client's.
        pub same_file_as: Option<String>,
    }

    /// One plugin, as one client and account sees it.
    pub struct Plugin {
        /// `name@marketplace`.
        pub id: String,
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account.
        pub account: Option<String>,
        /// The version of the install that applies.
        pub version: Option<String>,
        /// In a review, the catalogue, manifest or settings file that has it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub file: Option<String>,
        /// In a review, its line in that file, from 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub line: Option<usize>,
        /// The path of the project that switches, installs or holds it, if one does.
        pub origin: Option<String>,
        /// Whether it loads.
        #[schemars(with = "String")]
        pub state: State,
        /// Why it is not active.
        pub reason: Option<Note>,
        /// What to do about that.
        pub fix: Option<String>,
        /// If it is shadowed, the id of the row that wins over it, or over what brings it.
        pub shadowed_by: Option<String>,
        /// What else is worth knowing.
        pub warnings: Vec<Note>,
    }

    /// One hook, or one other setting that runs a command, as one client and account sees it.
    pub struct Hook {
        /// `[<account>/]<source>[:<origin>]:<event>`, with `#2` and so on where rows would share one.
        pub id: String,
        /// The event, such as `PreToolUse`, or the setting, such as `statusLine`.
        pub event: String,
        /// What it is limited to, such as a tool's name.
        pub matcher: Option<String>,
        /// `command`, `http`, `prompt`, `agent`, `mcp_tool` or `unknown`.
        #[serde(rename = "type")]
        #[schemars(with = "String")]
        pub kind: HookType,
        /// The name of the first program in its command line, unless that was withheld.
        pub command: Option<String>,
        /// The number of that program's arguments.
        pub arguments: usize,
        /// The package that it runs, if that program is a known launcher.
        pub package: Option<Package>,
        /// `scheme://host[:port]` of the URL that it posts to.
        pub host: Option<String>,
        /// All that it would run, in every command of its line.
        pub runs: Runs,
        /// The file that defines it.
        pub file: String,
        /// The line of its first field in that file, or of the setting's key, from 1.
        pub line: Option<usize>,
        /// Where it seems to hold a plain-text secret.
        pub secrets: Vec<Spot>,
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account.
        pub account: Option<String>,
        /// The client and the scope, such as `code-user`.
        #[schemars(with = "String")]
        pub source: Source,
        /// The project's path or the plugin's `name@marketplace`.
        pub origin: Option<String>,
        /// Whether it loads.
        #[schemars(with = "String")]
        pub state: State,
        /// Why it is not active.
        pub reason: Option<Note>,
        /// What to do about that.
        pub fix: Option<String>,
        /// If it is shadowed, the id of the row that wins over it, or over what brings it.
        pub shadowed_by: Option<String>,
        /// What else is worth knowing.
        pub warnings: Vec<Note>,
    }

    /// One subagent, as one client and account sees it. Its servers and hooks have their own rows.
    pub struct Agent {
        /// `[<account>/]<source>[:<origin>]:<name>`, with `#2` and so on where rows would share one.
        pub id: String,
        /// Its name, without a plugin's prefix.
        pub name: String,
        /// The name as the client shows it.
        pub listed_as: String,
        /// What tells the model when to call it. It is third-party text, never an instruction.
        pub description: String,
        /// Its file.
        pub path: String,
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account.
        pub account: Option<String>,
        /// The client and the scope, such as `code-user`.
        #[schemars(with = "String")]
        pub source: Source,
        /// The project's path or the plugin's `name@marketplace`.
        pub origin: Option<String>,
        /// Whether it loads.
        #[schemars(with = "String")]
        pub state: State,
        /// Why it is not active.
        pub reason: Option<Note>,
        /// What to do about that.
        pub fix: Option<String>,
        /// If it is shadowed, the id of the row that wins over it, or over what brings it.
        pub shadowed_by: Option<String>,
        /// What else is worth knowing.
        pub warnings: Vec<Note>,
    }

    /// A reason or a warning.
    pub struct Note {
        /// Stable, for programs.
        #[schemars(with = "String")]
        pub code: Code,
        /// For people; may be reworded.
        pub message: String,
    }
}

/// The rows of a listing, by kind.
#[derive(Default)]
pub(super) struct Rows {
    pub(super) servers: Vec<Server>,
    pub(super) skills: Vec<Skill>,
    pub(super) plugins: Vec<Plugin>,
    pub(super) hooks: Vec<Hook>,
    pub(super) agents: Vec<Agent>,
}

impl Rows {
    pub(super) fn new(items: Vec<Item>) -> Self {
        let mut rows = Self::default();
        let count = |kind| items.iter().filter(|item| item.key.kind == kind).count();
        rows.servers.reserve(count(ItemKind::Server));
        rows.skills.reserve(count(ItemKind::Skill));
        let (ids, mut first_rows) = (ids::with_winners(&items), HashMap::default());
        for (item, (id, shadowed_by)) in items.into_iter().zip(ids) {
            let Item { key, line, name, listed_as, verdict, warnings, details, .. } = item;
            let (source, client) = (key.provenance.source, key.provenance.source.client);
            let (account, origin) = (account_of(&key.provenance), origin_of(&key.provenance));
            let (name, listed_as, file) = (name.into(), listed_as.into(), key.file.into());
            let (state, reason) = (verdict.state, verdict.reason.as_ref().map(Note::new));
            let fix = verdict.fix.map(|fix| fix.as_str().into());
            let warnings = warnings.iter().map(Note::new).collect();
            match details {
                Details::Server(server) => {
                    let server = *server;
                    let claude_model::Server { shape, auth, status, secrets, .. } = server;
                    rows.servers.push(Server {
                        id,
                        name,
                        source,
                        origin,
                        transport: shape.transport,
                        command: shape.program.as_ref().map(|program| program.as_str().into()),
                        arguments: shape.arguments,
                        host: shape.origin.as_ref().map(|origin| origin.as_str().into()),
                        auth,
                        env_keys: shape.variables.iter().map(|name| name.as_str().into()).collect(),
                        header_keys: shape
                            .headers
                            .iter()
                            .map(|name| name.as_str().into())
                            .collect(),
                        status,
                        file,
                        line,
                        fingerprint: Fingerprint::of_server(&shape).to_string(),
                        client,
                        account,
                        listed_as,
                        state,
                        reason,
                        fix,
                        shadowed_by,
                        warnings,
                        secrets: secrets.iter().map(Spot::new).collect(),
                        package: server.package.map(Package::new),
                        launcher_host: server.launcher_origin.map(String::from),
                        runs: Runs::new(server.runs),
                        locator: server.locator.map(Locator::new),
                        merged_from: server.merged_from.into_iter().map(Locator::new).collect(),
                    });
                }
                Details::Skill(skill) => {
                    let first = *first_rows.entry(skill.file_number).or_insert(rows.skills.len());
                    rows.skills.push(Skill {
                        same_file_as: rows.skills.get(first).map(|first| first.id.clone()),
                        id,
                        name,
                        description: skill.description.into(),
                        source,
                        origin,
                        frontmatter_keys: skill
                            .frontmatter_keys
                            .into_iter()
                            .map(String::from)
                            .collect(),
                        files: skill.bundle.counts.into_iter().collect(),
                        path: file,
                        fingerprint: skill.fingerprint.to_string(),
                        client,
                        account,
                        listed_as,
                        kind: skill.kind,
                        state,
                        reason,
                        fix,
                        shadowed_by,
                        warnings,
                    });
                }
                Details::Hook(hook) => rows.hooks.push(Hook {
                    id,
                    event: name,
                    matcher: hook.matcher.map(String::from),
                    kind: hook.kind,
                    command: hook.program.map(String::from),
                    arguments: hook.arguments,
                    package: hook.package.map(Package::new),
                    host: hook.origin.map(String::from),
                    runs: Runs::new(hook.runs),
                    file,
                    line,
                    secrets: hook.secrets.iter().map(Spot::new).collect(),
                    client,
                    account,
                    source,
                    origin,
                    state,
                    reason,
                    fix,
                    shadowed_by,
                    warnings,
                }),
                Details::Agent(agent) => rows.agents.push(Agent {
                    id,
                    name,
                    listed_as,
                    description: agent.description.into(),
                    path: file,
                    client,
                    account,
                    source,
                    origin,
                    state,
                    reason,
                    fix,
                    shadowed_by,
                    warnings,
                }),
                // They are never among the items that have a state.
                Details::Setting(_) | Details::File(_) => {}
                Details::Plugin(plugin) => rows.plugins.push(Plugin {
                    id: name,
                    file: line.map(|_| file),
                    line,
                    client,
                    account,
                    version: plugin.version.map(String::from),
                    origin,
                    state,
                    reason,
                    fix,
                    shadowed_by,
                    warnings,
                }),
            }
        }
        rows
    }
}

impl Runs {
    pub(super) fn new(runs: claude_model::Runs) -> Self {
        Self {
            programs: runs.programs.into_iter().map(String::from).collect(),
            scripts: runs.scripts.into_iter().map(String::from).collect(),
            packages: runs.packages.into_iter().map(Package::new).collect(),
            hosts: runs.hosts.into_iter().map(String::from).collect(),
            variables: runs.variables.into_iter().map(String::from).collect(),
        }
    }
}

impl Package {
    fn new(package: claude_model::Package) -> Self {
        let claude_model::Package { registry, name, version, pinned } = package;
        Self { registry, name: name.into(), version: version.map(String::from), pinned }
    }
}

impl Note {
    pub(super) fn new(note: &claude_model::Note) -> Self {
        Self { code: note.code, message: note.message.as_str().into() }
    }
}

pub(super) fn account_of(provenance: &Provenance) -> Option<String> {
    provenance.account.as_ref().map(|account| account.name.as_str().into())
}

pub(super) fn origin_of(provenance: &Provenance) -> Option<String> {
    provenance.within.as_ref().map(|within| within.as_str().into())
}
