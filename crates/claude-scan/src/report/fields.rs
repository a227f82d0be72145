//! Splits an item into the fields that a snapshot compares, each with a digest of its value.
//!
//! Stored snapshots are compared with these fields, so a field must keep its name and its digest in
//! every release. `tests/released/snapshot.rs` checks this.

use std::collections::BTreeMap;

use claude_model::detect::{WITHHELD, recognisable_secrets};
use claude_model::{
    Description, Details, Digest, Field, KeyName, Label, Origin, Package, Program, Registry,
    Sentence, Server, Transport, ValueForm, say,
};

use super::digest::{DigestKey, canonical};
use super::value_form;
use crate::decide::{self, Dialect, Plugin, meaning};
use crate::facts::{Entry, Hashes, Hook, SkillFile};
use crate::format::{Node, launcher};
use crate::machine::Machine;
use crate::secrets;

/// The keys of a plugin's marketplace entry that are not compared. The first five define separate
/// items. The rest only describe the plugin, and can change whenever the client updates the
/// marketplace.
const NOT_OF_CATALOGUE_ENTRY: [&str; 17] = [
    "mcpServers",
    "hooks",
    "skills",
    "commands",
    "agents",
    "name",
    "displayName",
    "description",
    "version",
    "source",
    "author",
    "category",
    "tags",
    "keywords",
    "homepage",
    "repository",
    "license",
];

/// The fields of one item, as they are gathered.
pub(super) struct Fields<'a> {
    key: DigestKey,
    /// The item's name. It is hashed into each digest, so that a snapshot does not reveal which
    /// items share a value.
    item: &'a str,
    by_name: BTreeMap<Sentence, Vec<Field>>,
    /// Set by [`Self::meaning`], when a server is compared across clients or accounts. Holds the
    /// server as it is listed, the variables that its client's settings set, and the environment.
    meant: Option<(&'a Server, Node, &'a Machine)>,
}

/// What a listing shows of an entry that starts a program or names an address.
#[derive(Clone, Copy, Default)]
struct Shown<'a> {
    program: Option<&'a Program>,
    origin: Option<&'a Origin>,
    package: Option<&'a Package>,
    /// The origin of the URL among a launcher's arguments.
    launcher_origin: Option<&'a Origin>,
    matcher: Option<&'a Label>,
}

impl<'a> Shown<'a> {
    fn of(details: &'a Details) -> Self {
        let (program, origin, package, matcher) = match details {
            Details::Server(it) => (&it.shape.program, &it.shape.origin, &it.package, &None),
            Details::Hook(it) => (&it.program, &it.origin, &it.package, &it.matcher),
            _ => return Self::default(),
        };
        Self {
            program: program.as_ref(),
            origin: origin.as_ref(),
            package: package.as_ref(),
            launcher_origin: match details {
                Details::Server(server) => server.launcher_origin.as_ref(),
                _ => None,
            },
            matcher: matcher.as_ref(),
        }
    }
}

impl<'a> Fields<'a> {
    /// `written` is the item's name as it is in the file, before it was cleaned to make `label`.
    pub(super) fn new(key: DigestKey, label: &'a Label, written: &'a str) -> Self {
        // Digests must match snapshots of format 1, which withheld only recognisable secrets from
        // the name. So hash the name as written if some other secret was withheld from it.
        let is_withheld = label.as_str().contains(WITHHELD);
        let has_other_secret = is_withheld && recognisable_secrets(written).is_empty();
        let item = if has_other_secret { written } else { label.as_str() };
        Self { key, item, by_name: BTreeMap::new(), meant: None }
    }

    pub(super) fn server(&mut self, entry: &Node, dialect: &Dialect, details: &Details) {
        self.keys(entry, dialect, Shown::of(details));
        self.transport(details);
    }

    /// The fields of the entry in its [common form](meaning).
    pub(super) fn meaning(
        &mut self,
        found: &decide::Server,
        details: &'a Details,
        machine: &'a Machine,
    ) {
        let Details::Server(server) = details else { return };
        let entry = &meaning::of(found);
        // The command may be the one inside a shell's line.
        let program = launcher::command_line(entry).0.and_then(Program::new);
        let mut programs = server.runs.programs.iter().chain(&server.shape.program);
        let shown = Shown {
            program: programs.find(|it| Some(*it) == program.as_ref()),
            package: server.package.as_ref().or(server.runs.packages.first()),
            ..Shown::of(details)
        };
        // Leave the item's name out of the digests: they are not stored, and a copy of the server
        // may have another name.
        (self.item, self.meant) = ("", Some((&**server, found.settings_env.clone(), machine)));
        self.keys(entry, &Dialect::COMMON, shown);
        self.transport(details);
    }

    /// Replaces the field `type` with the effective transport. Clients add `"type": "stdio"` to
    /// entries that already meant that, which must not count as a change.
    fn transport(&mut self, details: &Details) {
        if let Details::Server(server) = details
            && server.shape.transport != Transport::Unknown
        {
            self.by_name.remove(&say!("type"));
            self.listed(say!("transport"), Some(server.shape.transport.as_str()));
        }
    }

    pub(super) fn hook(&mut self, hook: &Hook, details: &Details) {
        let shown = Shown::of(details);
        self.keys(&hook.entry.node, &Dialect::COMMON, shown);
        if let Some(matcher) = hook.matcher.as_ref().filter(|it| it.text() != Some("")) {
            self.value(say!("matcher"), matcher, shown.matcher.map(Label::as_str));
        }
    }

    pub(super) fn plugin(&mut self, plugin: &Plugin) {
        self.listed(say!("version"), plugin.version.as_ref().map(Label::as_str));
        if let Some(source) = &plugin.marketplace {
            let origin = source.text_of("url").and_then(Origin::new);
            self.value(say!("marketplace"), source, origin.as_ref().map(Origin::as_str));
        }
        let keys = plugin.catalogue_entry.fields();
        for (key, value) in keys.filter(|(key, _)| !NOT_OF_CATALOGUE_ENTRY.contains(key)) {
            match KeyName::header(key) {
                Some(name) => self.value(say!("marketplace entry {}", name), value, None),
                None => self.withheld("marketplace entry", key, canonical(value).as_deref()),
            }
        }
    }

    pub(super) fn skill(&mut self, file: &SkillFile) {
        if let Some(hashes) = &file.hashes {
            self.markdown(&file.frontmatter.to_node(), hashes, &["hooks"]);
        }
    }

    pub(super) fn agent(&mut self, agent: &Entry) {
        let Some(hashes) = &agent.file.hashes else {
            return self.keys(&agent.node, &Dialect::COMMON, Shown::default());
        };
        self.markdown(&agent.node, hashes, &["hooks", "mcpServers"]);
        // A server that the subagent only refers to by name is not a separate item, so compare it
        // here.
        let servers = agent.node.get("mcpServers").map_or(&[][..], Node::one_or_many);
        for name in servers.iter().filter(|server| server.is_text()) {
            self.value(say!("frontmatter mcpServers"), name, None);
        }
    }

    /// A setting's value, or one rule of its list. The keys go into the digest, since the item's
    /// name may withhold some of them.
    pub(super) fn setting(
        &mut self,
        name: Sentence,
        keys: &[&str],
        value: &Node,
        shown: Option<&str>,
    ) {
        let bytes = canonical(value).map(|value| [keys.join("\0").into_bytes(), value].concat());
        self.add(name, bytes.as_deref(), shown, false);
    }

    /// Adds a field for each key of an entry. The common keys get the same field name, however the
    /// client spells them.
    fn keys(&mut self, entry: &Node, dialect: &Dialect, shown: Shown<'_>) {
        if !entry.is_map() && *entry != Node::Unread {
            return self.command(entry, shown);
        }
        let address = dialect.addresses.iter().find(|key| entry.get(key).is_some());
        for (key, value) in entry.fields() {
            match (key, value) {
                // Older versions of Zed kept the rest of the entry inside `command`.
                ("command", Node::Map(_)) => self.keys(value, dialect, shown),
                ("command", _) => self.command(value, shown),
                ("args", Node::List(arguments)) => self.arguments(arguments, shown),
                _ if address == Some(&key) => {
                    self.value(say!("url"), value, shown.origin.map(Origin::as_str));
                }
                (_, Node::Map(_)) if dialect.variables.first() == Some(&key) => {
                    self.pairs("env", value, KeyName::variable);
                }
                (_, Node::Map(_)) if dialect.headers.first() == Some(&key) => {
                    self.pairs("header", value, KeyName::header);
                }
                _ => match KeyName::header(key) {
                    Some(name) => self.value(say!("{}", name), value, None),
                    None => self.withheld("field", key, canonical(value).as_deref()),
                },
            }
        }
    }

    /// A command line, or a list of the program and its arguments.
    fn command(&mut self, command: &Node, shown: Shown<'_>) {
        let (first, arguments) = command.one_or_many().split_first().unwrap_or((command, &[]));
        self.value(say!("command"), first, shown.program.map(Program::as_str));
        self.arguments(arguments, shown);
    }

    /// Adds fields for the frontmatter and the body. The keys in `of_other_items` are left out
    /// because they define separate items, and an edit there should be reported only once.
    fn markdown(&mut self, frontmatter: &Node, hashes: &Hashes, of_other_items: &[&str]) {
        if let Some(hash) = &hashes.frontmatter {
            self.add(say!("frontmatter"), Some(hash), None, false);
        }
        for (key, value) in frontmatter.fields().filter(|(key, _)| !of_other_items.contains(key)) {
            // YAML's `>` and `|` end a text with a line break.
            let trimmed = value.text().map(|text| Node::Text(text.trim_end().into()));
            let value = trimmed.as_ref().unwrap_or(value);
            match KeyName::header(key) {
                _ if key == "description" => self.value(say!("description"), value, value.text()),
                Some(name) => self.value(say!("frontmatter {}", name), value, None),
                None => self.withheld("frontmatter", key, canonical(value).as_deref()),
            }
        }
        self.add(say!("body"), Some(&hashes.body), None, false);
    }

    /// Marks the field of that name as [another item's](Field::is_of_another_item).
    pub(super) fn leave_to_another_item(&mut self, name: &Sentence) {
        for field in self.by_name.get_mut(name).into_iter().flatten() {
            field.is_of_another_item = true;
        }
    }

    /// Adds a field whose whole value is safe to show. Does nothing if `text` is `None`.
    fn listed(&mut self, name: Sentence, text: Option<&str>) {
        if let Some(text) = text {
            self.add(name, Some(text.as_bytes()), Some(text), true);
        }
    }

    /// Returns the fields sorted by name, with `argument 2` before `argument 10`. Fields that share
    /// a name, as fields with withheld names do, are merged into one.
    pub(super) fn finish(self) -> Vec<Field> {
        let mut fields = Vec::with_capacity(self.by_name.len());
        for mut namesakes in self.by_name.into_values() {
            if namesakes.len() > 1 {
                let mut digests: Vec<_> = namesakes.iter().filter_map(|it| it.digest).collect();
                digests.sort();
                let parts: Vec<_> = digests.iter().map(|Digest(bytes)| &bytes[..]).collect();
                let digest = Some(self.key.digest(&parts));
                let unwithheld_digests =
                    namesakes.iter().flat_map(|it| &it.unwithheld_digests).copied().collect();
                let last = namesakes.pop();
                fields.extend(last.map(|last| Field { digest, unwithheld_digests, ..last }));
            } else {
                fields.append(&mut namesakes);
            }
        }
        fields.sort_by_cached_key(|field| {
            let name = field.name.as_str();
            (name.trim_end_matches(|it: char| it.is_ascii_digit()).to_owned(), name.len())
        });
        fields
    }

    /// The argument that names the package is called `package`, and the others keep their numbers.
    fn arguments(&mut self, arguments: &[Node], shown: Shown<'_>) {
        let Shown { mut package, launcher_origin: mut origin, .. } = shown;
        for (index, argument) in arguments.iter().enumerate() {
            let word = argument.text().unwrap_or_default();
            let Some(package) = package.take_if(|package| names_package(word, package)) else {
                let url = word.strip_prefix("git+").unwrap_or(word);
                let origin = origin.take_if(|origin| Origin::new(url).as_ref() == Some(*origin));
                let name = say!("argument {}", index + 1);
                self.value(name.clone(), argument, origin.map(Origin::as_str));
                self.note_unwithheld(&name, "package", canonical(argument).as_deref());
                continue;
            };
            let name = package.name.as_str();
            let shown = match &package.version {
                Some(version) => format!("{name} {version}"),
                None => name.into(),
            };
            let separators: &[&str] = match package.registry {
                Registry::Oci => &[":"],
                _ => &["@", "=="],
            };
            let is_whole = separators.iter().any(|it| word == shown.replace(' ', it));
            self.add(say!("package"), canonical(argument).as_deref(), Some(&shown), is_whole);
        }
    }

    fn pairs(&mut self, what: &'static str, map: &Node, reduce: fn(&str) -> Option<KeyName>) {
        for (key, value) in map.fields() {
            match reduce(key).filter(|_| !secrets::is_swapped(key, value)) {
                Some(name) => self.value(say!("{} {}", what, name), value, None),
                None => self.withheld(what, key, canonical(value).as_deref()),
            }
        }
    }

    pub(super) fn value(&mut self, name: Sentence, value: &Node, shown: Option<&str>) {
        let is_whole = shown.is_some() && shown == value.text();
        let Some(((server, settings_env, machine), text)) = self.meant.clone().zip(value.text())
        else {
            return self.add(name, canonical(value).as_deref(), shown, is_whole);
        };
        let form = value_form::of(text, server, &settings_env, machine);
        let shown = match form {
            Some(ValueForm::Variable(_) | ValueForm::Bearer(Some(_))) => Some(text),
            _ => shown,
        };
        self.add(
            name.clone(),
            Some(meaning::expanded(text, &settings_env, machine).as_bytes()),
            shown,
            is_whole,
        );
        if let Some(field) = self.by_name.get_mut(&name).and_then(|all| all.last_mut()) {
            field.form = form;
        }
    }

    /// Adds a field whose name may itself be a secret. The name is hashed into the digest instead
    /// of being shown.
    pub(super) fn withheld(&mut self, what: &'static str, name: &str, value: Option<&[u8]>) {
        let both = value.map(|value| self.key.digest(&[name.as_bytes(), value]).0);
        let full_name = if what == "field" { name.into() } else { format!("{what} {name}") };
        let field = say!("{} (name withheld)", what);
        self.add(field.clone(), both.as_ref().map(|it| &it[..]), None, false);
        self.note_unwithheld(&field, &full_name, value);
    }

    /// Notes the digest that the value just added to `field` would have under `full_name`.
    fn note_unwithheld(&mut self, field: &Sentence, full_name: &str, value: Option<&[u8]>) {
        let digest = self.digest(full_name, value).filter(|_| self.meant.is_none());
        if let Some(field) = self.by_name.get_mut(field).and_then(|all| all.last_mut()) {
            field.unwithheld_digests.extend(digest);
        }
    }

    /// Adds a field. `shown` must be text that a listing already shows, so that no secret gets in.
    pub(super) fn add(
        &mut self,
        name: Sentence,
        value: Option<&[u8]>,
        shown: Option<&str>,
        is_whole: bool,
    ) {
        let digest = self.digest(name.as_str(), value);
        let shown = shown.map(Description::new);
        let field = Field {
            name: name.clone(),
            digest,
            unwithheld_digests: Vec::new(),
            shown,
            is_shown_whole: is_whole,
            is_of_another_item: false,
            form: None,
        };
        self.by_name.entry(name).or_default().push(field);
    }

    fn digest(&self, field: &str, value: Option<&[u8]>) -> Option<Digest> {
        // Header names are case-insensitive. So when servers are compared across clients, the
        // field's name is left out of the digest and is compared separately.
        let field = if self.meant.is_some() { "" } else { field };
        Some(self.key.digest(&[self.item.as_bytes(), field.as_bytes(), value?]))
    }
}

/// Whether `word` is the package, or an option with the package after its `=`.
fn names_package(word: &str, package: &Package) -> bool {
    let value = word.split_once('=').filter(|_| word.starts_with('-')).map_or(word, |it| it.1);
    Package::new(package.registry, value).as_ref() == Some(package)
}
