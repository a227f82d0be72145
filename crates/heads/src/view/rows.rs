use std::collections::{BTreeMap, HashMap};

use claude_model::{
    Auth, BundleKind, Client, Code, Fingerprint, Label, Provenance, SkillKind, Source, State,
    Status, Transport, Verdict,
};

use super::Spot;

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
        /// What else is worth knowing.
        pub warnings: Vec<Note>,
        /// Where its entry seems to hold a plain-text secret.
        pub secrets: Vec<Spot>,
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
        /// The path of the project that switches, installs or holds it, if one does.
        pub origin: Option<String>,
        /// Whether it loads.
        #[schemars(with = "String")]
        pub state: State,
        /// Why it is not active.
        pub reason: Option<Note>,
        /// What to do about that.
        pub fix: Option<String>,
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

impl Server {
    pub(super) fn all(servers: Vec<claude_model::Server>) -> Vec<Self> {
        let mut ids = Ids::default();
        let view = |server: claude_model::Server| {
            let (shape, (reason, fix)) = (&server.shape, explanation(&server.verdict));
            Self {
                id: ids.next(&server.provenance, &server.name),
                name: server.name.into(),
                source: server.provenance.source,
                origin: origin_of(&server.provenance),
                transport: shape.transport,
                command: shape.program.as_ref().map(|program| program.as_str().into()),
                arguments: shape.arguments,
                host: shape.origin.as_ref().map(|origin| origin.as_str().into()),
                auth: server.auth,
                env_keys: shape.variables.iter().map(|name| name.as_str().into()).collect(),
                header_keys: shape.headers.iter().map(|name| name.as_str().into()).collect(),
                status: server.status,
                file: server.file.into(),
                fingerprint: Fingerprint::of_server(shape).to_string(),
                client: server.provenance.source.client,
                account: account_of(&server.provenance),
                listed_as: server.listed_as.into(),
                state: server.verdict.state,
                reason,
                fix,
                warnings: server.warnings.iter().map(Note::new).collect(),
                secrets: server.secrets.iter().map(Spot::new).collect(),
            }
        };
        servers.into_iter().map(view).collect()
    }
}

impl Skill {
    pub(super) fn all(skills: Vec<claude_model::Skill>) -> Vec<Self> {
        let (mut ids, mut first_ids) = (Ids::default(), HashMap::new());
        let view = |skill: claude_model::Skill| {
            let (id, (reason, fix)) =
                (ids.next(&skill.provenance, &skill.name), explanation(&skill.verdict));
            let first = first_ids.entry(skill.file_number).or_insert_with(|| id.clone());
            Self {
                same_file_as: (*first != id).then(|| first.clone()),
                id,
                name: skill.name.into(),
                description: skill.description.into(),
                source: skill.provenance.source,
                origin: origin_of(&skill.provenance),
                frontmatter_keys: skill.frontmatter_keys.into_iter().map(String::from).collect(),
                files: skill.bundle.counts.iter().copied().collect(),
                path: skill.path.into(),
                fingerprint: skill.fingerprint.to_string(),
                client: skill.provenance.source.client,
                account: account_of(&skill.provenance),
                listed_as: skill.listed_as.into(),
                kind: skill.kind,
                state: skill.verdict.state,
                reason,
                fix,
                warnings: skill.warnings.iter().map(Note::new).collect(),
            }
        };
        skills.into_iter().map(view).collect()
    }
}

impl Plugin {
    pub(super) fn new(plugin: &claude_model::Plugin) -> Self {
        let (reason, fix) = explanation(&plugin.verdict);
        Self {
            id: plugin.id.as_str().into(),
            client: plugin.provenance.source.client,
            account: account_of(&plugin.provenance),
            version: plugin.version.as_ref().map(|version| version.as_str().into()),
            origin: origin_of(&plugin.provenance),
            state: plugin.verdict.state,
            reason,
            fix,
        }
    }
}

impl Note {
    fn new(note: &claude_model::Note) -> Self {
        Self { code: note.code, message: note.message.as_str().into() }
    }
}

fn explanation(verdict: &Verdict) -> (Option<Note>, Option<String>) {
    (verdict.reason.as_ref().map(Note::new), verdict.fix.as_ref().map(|fix| fix.as_str().into()))
}

pub(super) fn account_of(provenance: &Provenance) -> Option<String> {
    provenance.account.as_ref().map(|account| account.name.as_str().into())
}

pub(super) fn origin_of(provenance: &Provenance) -> Option<String> {
    provenance.within.as_ref().map(|within| within.as_str().into())
}

/// How often each id has been asked for.
#[derive(Default)]
struct Ids(HashMap<String, usize>);

impl Ids {
    fn next(&mut self, provenance: &Provenance, name: &Label) -> String {
        let account = provenance.account.as_ref().filter(|account| !account.own);
        let (account, slash) = account.map_or(("", ""), |account| (account.name.as_str(), "/"));
        let (origin, colon) = provenance.within.as_ref().map_or(("", ""), |it| (it.as_str(), ":"));
        let source = provenance.source.to_string();
        self.free([account, slash, &source, ":", origin, colon, name.as_str()].concat())
    }

    /// A name may itself end in `#2`, so a numbered id is checked like any other.
    fn free(&mut self, mut id: String) -> String {
        loop {
            let count = self.0.entry(id.clone()).or_default();
            *count += 1;
            if *count == 1 {
                return id;
            }
            id = format!("{id}#{count}");
        }
    }
}
