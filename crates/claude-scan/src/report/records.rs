//! Turns the rules' rows, which may hold secrets, into records, which cannot. Only text from which
//! secrets have been removed gets past this module.

use std::sync::Arc;

use claude_model::{
    Code, Context, Description, Details, Effect, Field, FileFormat, Fingerprint, Item, ItemKey,
    ItemKind, Label, Location, Note, Other, Provenance, Sentence, State, Verdict, say,
};
use foldhash::{HashMap, HashMapExt};

use super::context;
use super::digest::DigestKey;
use super::fields::Fields;
use super::order::order;
use super::owned::Owned;
use super::{causes, hook, locator, repeats, runs, setting, shape};
use crate::clients::files;
use crate::decide::settings::{self, Setting};
use crate::decide::{NamedSkill, Plugin, Row, Rows, Server, effect};
use crate::facts::{Entry, Hook, OtherFile, OwnedFiles, Runs, SkillFile};
use crate::machine::Machine;
use crate::read::{Disk, Reach, Workspace};
use crate::secrets::Flagged;

/// Which results a scan must produce.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Listed,
    /// The secrets in one project's own files. Nothing of the user's is opened.
    ProjectFindings,
    /// Everything that the list of problems needs: every row, listed or not, and the secrets.
    Survey,
    /// A survey in which scripts and bundled files are searched too.
    Secrets,
    /// A survey in which the items of the kind `file` are not opened.
    Overview,
    /// Every row, and what the listed ones cost at start-up.
    Explanation,
    /// What the listed rows cost at start-up.
    Context,
    /// What is listed, with the digests of its fields.
    WithFields(DigestKey),
    /// Like `WithFields`, but each server's entry is first converted to the form that is common to
    /// all clients.
    WithMeanings(DigestKey),
}

impl Wanted {
    pub(super) fn has_findings(self) -> bool {
        matches!(self, Self::ProjectFindings | Self::Survey | Self::Secrets | Self::Overview)
    }

    /// Whether settings and files become items.
    pub(super) fn has_others(self) -> bool {
        !matches!(self, Self::Explanation | Self::Context)
    }

    pub(super) fn opens_files(self) -> bool {
        self == Self::Survey || self.opens_scripts()
    }

    pub(super) fn opens_scripts(self) -> bool {
        matches!(self, Self::ProjectFindings | Self::Secrets) || self.key().is_some()
    }

    /// The key for the digests of fields, if those are wanted.
    pub(super) fn key(self) -> Option<DigestKey> {
        match self {
            Self::WithFields(key) | Self::WithMeanings(key) => Some(key),
            _ => None,
        }
    }

    pub(super) fn reach(self) -> Reach {
        match self {
            Self::Explanation => Reach::Leads,
            Self::Survey | Self::Secrets | Self::Overview => Reach::Mistakes,
            _ => Reach::Clients,
        }
    }

    /// The fields that `add` produces for `item`, or none if this scan does not need fields.
    /// `written` is the item's name as it is in the file.
    fn fields<'a>(
        self,
        item: &'a ItemKey,
        written: &'a str,
        add: impl FnOnce(&mut Fields<'a>),
    ) -> Vec<Field> {
        let Some(key) = self.key() else { return Vec::new() };
        let mut fields = Fields::new(key, &item.name, written);
        add(&mut fields);
        fields.finish()
    }

    /// An item's `files` and the scripts that it `runs`, or `None` if this scan does not need
    /// fields. `written` is the item's name as it is in the file.
    fn owned(self, written: &str, files: &OwnedFiles, runs: Option<&Runs>) -> Option<Owned> {
        let key = self.key()?;
        let scripts = runs.map(|runs| runs.script_files.clone()).unwrap_or_default();
        Some(Owned { key, written: written.into(), own_file: None, files: files.clone(), scripts })
    }
}

/// What one job found.
#[derive(Clone, Default)]
pub(super) struct Records {
    /// The project in which the items have these states, if any.
    pub(super) folder: Option<Location>,
    pub(super) folder_exists: bool,
    pub(super) items: Vec<Record>,
    /// In a scan for secrets, each server's entry as it is written.
    pub(super) entries: Vec<Entry>,
    pub(super) contexts: Vec<Context>,
    /// The settings files. Their keys are listed as items, so the files themselves are not.
    pub(super) settings_files: Vec<Location>,
    /// A cache of the secrets in the file that the most recently added setting came from.
    pub(super) last_flagged: Option<(Location, Arc<Flagged>)>,
}

/// An item, with the data that the merge needs. The jobs compute that data, since they run in
/// parallel and the merge does not.
#[derive(Clone)]
pub(super) struct Record {
    pub(super) item: Item,
    /// Its place in a listing.
    pub(super) order: (ItemKind, String),
    pub(super) skill_file: Option<Arc<SkillFile>>,
    pub(super) owned: Option<Owned>,
}

impl Records {
    pub(super) fn add(&mut self, rows: Rows, wanted: Wanted, disk: &Disk, at: Option<&Workspace>) {
        let machine = disk.machine();
        if matches!(wanted, Wanted::Explanation | Wanted::Context) {
            self.contexts.extend(context::reduce(&rows));
        }
        let (keeps_all, first_new) = (wanted.reach() > Reach::Clients, self.items.len());
        if let Some(first) = rows.settings_files.first().filter(|_| wanted.has_others()) {
            let left_out = files::places_of(first.provenance.source.client).left_out_keys;
            for found in settings::of(&rows, left_out) {
                // A listing shows `runs` only for a setting that runs code. A file that another
                // setting names, such as an instruction file, is needed only by a scan that opens
                // scripts.
                let is_wanted =
                    found.may_name_script() && (found.effect == Effect::Runs || disk.opens_scripts);
                let runs = is_wanted
                    .then(|| causes::runs_of_setting(disk, at, &found, false, (None, None)));
                let mut runs = runs.flatten().map(|(runs, _)| runs);
                // For any other key, heads only guesses that the value is a command. The value may
                // be a secret, so keep only the scripts that it names.
                let is_command =
                    found.keys.first() == Some(&"hooks") || found.keys.last() == Some(&"command");
                if let Some(runs) = runs.as_deref_mut().filter(|_| !is_command) {
                    let Runs { scripts, script_files, .. } = std::mem::take(runs);
                    *runs = Runs { scripts, script_files, ..Runs::default() };
                }
                self.add_setting(&found, runs.as_deref(), wanted, machine);
            }
            self.settings_files.extend(rows.settings_files.iter().map(|it| it.location.clone()));
        }
        for row in rows.servers {
            let Server { entry, parts, .. } = &row.item;
            // The fix for a secret must be in the syntax of the client whose file it is.
            if wanted.has_findings()
                && !files::is_borrowed(entry.provenance.source.client, entry.file.location.as_str())
            {
                self.entries.extend_from_slice(if parts.is_empty() {
                    std::slice::from_ref(entry)
                } else {
                    parts
                });
            }
            if row.is_listed || keeps_all {
                let owned =
                    wanted.owned(&row.item.entry.name, &row.item.files, row.runs.as_deref());
                self.push(server(row, wanted, machine), None).owned = owned;
            }
        }
        for row in rows.skills {
            if (row.is_listed || keeps_all) && !row.item.found.is_unread_folder() {
                let file = row.item.found.file.clone();
                let owned = wanted.owned(&row.item.found.path_name, &file.files, None);
                // A workflow's code is compared as a file of its project, account or plugin.
                let is_workflow = row.item.found.location.as_str().ends_with(".js");
                let own_file = (!is_workflow).then(|| file.real.as_path().into());
                let owned = owned.map(|it| Owned { own_file, ..it });
                self.push(skill(row, wanted), Some(file)).owned = owned;
            }
        }
        for row in rows.plugins {
            let owned = wanted.owned(&row.listed_as, &row.item.files, None);
            self.push(plugin(row, wanted), None).owned = owned;
        }
        for row in rows.hooks.into_iter().filter(|row| row.is_listed || keeps_all) {
            let owned = wanted.owned(
                hook::event(&row.item).as_str(),
                &OwnedFiles::default(),
                row.runs.as_deref(),
            );
            self.push(hook(row, wanted, machine), None).owned = owned;
        }
        for row in rows.agents.into_iter().filter(|row| row.is_listed || keeps_all) {
            self.push(agent(row, wanted), None);
        }
        number_namesakes(self.items.get_mut(first_new..).unwrap_or_default());
    }

    pub(super) fn add_files(&mut self, files: Vec<OtherFile>, wanted: Wanted, machine: &Machine) {
        let first_new = self.items.len();
        for found in files {
            self.push(file(&found, machine), None).owned =
                wanted.owned(&found.name, &found.read, found.runs.as_deref());
        }
        number_namesakes(self.items.get_mut(first_new..).unwrap_or_default());
    }

    /// `runs` is what the setting would run, if it is code.
    pub(super) fn add_setting(
        &mut self,
        found: &Setting<'_>,
        runs: Option<&Runs>,
        wanted: Wanted,
        machine: &Machine,
    ) -> &mut Item {
        // The settings of one file come one after the other.
        let location = &found.file.location;
        let flagged = match self.last_flagged.take().filter(|(last, _)| last == location) {
            Some((_, flagged)) => flagged,
            None => Arc::new(repeats::in_settings(found.file)),
        };
        let item = setting(found, runs, &flagged, wanted, machine);
        self.last_flagged = Some((location.clone(), flagged));
        let owned = wanted.owned(item.key.name.as_str(), &OwnedFiles::default(), runs);
        let record = self.push(item, None);
        record.owned = owned;
        &mut record.item
    }

    fn push(&mut self, item: Item, skill_file: Option<Arc<SkillFile>>) -> &mut Record {
        let order = order(&item.key.provenance, item.name.as_str(), item.key.file.as_str());
        self.items.push_mut(Record { order: (item.key.kind, order), item, skill_file, owned: None })
    }
}

/// Numbers the items whose keys are otherwise equal, so that every key is unique.
pub(super) fn number_namesakes(records: &mut [Record]) {
    let mut counts = HashMap::with_capacity(records.len());
    for record in records {
        let ItemKey { kind, provenance, file, name, number } = &mut record.item.key;
        let count = counts.entry((&*kind, &*provenance, &*file, &*name)).or_insert(0);
        *number = *count;
        *count += 1;
    }
}

fn server(mut row: Row<Server>, wanted: Wanted, machine: &Machine) -> Item {
    let entry = &row.item.entry;
    let (flagged, runs) = (Flagged::in_entry(&entry.node), row.runs.take().unwrap_or_default());
    let mut server = shape::reduce(&entry.node, row.item.dialect, &flagged, &mut row.warnings);
    let address = server.shape.origin.as_ref();
    server.runs = runs::reduce(&runs, address, &flagged, machine, &mut row.warnings);
    (server.locator, server.merged_from) = locator::of_server(&row, machine);
    let details = Details::Server(server.into());
    let name = Label::new(&entry.name);
    let key = key(&details, &entry.provenance, &entry.file.location, name.clone());
    let fields = wanted.fields(&key, &entry.name, |fields| match wanted {
        Wanted::WithMeanings(_) => fields.meaning(&row.item, &details, machine),
        _ => fields.server(&entry.node, row.item.dialect, &details),
    });
    let mut item = Item { fields, line: line(entry), ..item(row, key, name, details) };
    repeats::withhold(&mut item, &flagged);
    item
}

fn skill(row: Row<NamedSkill>, wanted: Wanted) -> Item {
    let NamedSkill { found, name: full_name, frontmatter, description } = &row.item;
    let (name, description) = (Label::new(full_name), Description::new(description));
    let keys = shape::frontmatter_keys(frontmatter);
    let details = Details::Skill(claude_model::Skill {
        declared_name: frontmatter.name().filter(|it| it != full_name).map(|it| Label::new(&it)),
        fingerprint: Fingerprint::of_skill(&name, &description, &keys, &found.file.bundled.names),
        description,
        file_number: 0,
        kind: found.kind,
        frontmatter_keys: keys,
        bundle: found.file.bundled.counts.clone(),
    });
    let key = key(&details, &found.provenance, &found.location, Label::new(&found.path_name));
    let fields = wanted.fields(&key, &found.path_name, |fields| fields.skill(&found.file));
    let flagged = repeats::beside_description(&frontmatter.to_node());
    let mut item = Item { fields, ..item(row, key, name, details) };
    repeats::withhold(&mut item, &flagged);
    item
}

fn plugin(row: Row<Plugin>, wanted: Wanted) -> Item {
    let details = Details::Plugin(claude_model::Plugin { version: row.item.version.clone() });
    let name = Label::new(&row.listed_as);
    let key = key(&details, &row.item.provenance, &row.item.location, name.clone());
    let fields = wanted.fields(&key, &row.listed_as, |fields| fields.plugin(&row.item));
    Item { fields, ..item(row, key, name, details) }
}

fn hook(mut row: Row<Hook>, wanted: Wanted, machine: &Machine) -> Item {
    let runs = row.runs.take().unwrap_or_default();
    let details = Details::Hook(hook::reduce(&row.item, &runs, machine, &mut row.warnings).into());
    let (entry, event) = (&row.item.entry, hook::event(&row.item));
    let key = key(&details, &entry.provenance, &entry.file.location, event.clone());
    row.listed_as = event.as_str().into();
    let fields = wanted.fields(&key, event.as_str(), |fields| fields.hook(&row.item, &details));
    let flagged = Flagged::in_entry(&entry.node);
    let mut item = Item { fields, line: line(entry), ..item(row, key, event, details) };
    repeats::withhold(&mut item, &flagged);
    item
}

fn agent(row: Row<Entry>, wanted: Wanted) -> Item {
    let entry = &row.item;
    let description = Description::new(entry.node.text_of("description").unwrap_or_default());
    let details = Details::Agent(claude_model::Agent { description });
    let name = Label::new(&entry.name);
    let key = key(&details, &entry.provenance, &entry.file.location, name.clone());
    let fields = wanted.fields(&key, &entry.name, |fields| fields.agent(entry));
    let flagged = repeats::beside_description(&entry.node);
    let mut item = Item { fields, ..item(row, key, name, details) };
    repeats::withhold(&mut item, &flagged);
    item
}

fn setting(
    found: &Setting<'_>,
    runs: Option<&Runs>,
    flagged: &Flagged,
    wanted: Wanted,
    machine: &Machine,
) -> Item {
    let (name, rules) = (setting::name(found, machine), setting::rules(found));
    let mut shown = match &rules {
        Some(rules) => rules.iter().map(|(shown, _)| shown.clone()).collect(),
        None => setting::words(found),
    };
    shown.sort();
    shown.dedup();
    let (mut other, mut warnings) = (Other::new(found.effect, shown.clone()), Vec::new());
    other.runs = runs.map(|runs| {
        let flagged = Flagged::in_entry(found.with_arguments());
        runs::reduce(runs, None, &flagged, machine, &mut warnings).into()
    });
    if let Some(runs) = &other.runs {
        shown.extend(runs.programs.iter().map(|program| say!("{}", program)));
        shown.extend(runs.hosts.iter().map(|host| say!("{}", host)));
    }
    let details = Details::Setting(other);
    let key = key(&details, &found.file.provenance, &found.file.location, name);
    let fields = wanted.fields(&key, key.name.as_str(), |fields| match &rules {
        Some(rules) => {
            for (shown, rule) in rules {
                fields.setting(say!("rule {}", shown), &found.keys, rule, None);
            }
        }
        None => {
            let text = Vec::from_iter(shown.iter().map(Sentence::as_str)).join(", ");
            let text = Some(text.as_str()).filter(|text| !text.is_empty());
            fields.setting(say!("value"), &found.keys, found.value, text);
        }
    });
    let is_in_variable =
        found.file.document.iter().any(|it| it.file.format == FileFormat::Variable);
    warnings.extend(found.dropped.clone());
    let line = found.line.filter(|_| !is_in_variable);
    let mut item = Item { fields, line, warnings, ..unjudged(key, details) };
    if !shown.is_empty() {
        repeats::withhold(&mut item, flagged);
    }
    item
}

fn file(found: &OtherFile, machine: &Machine) -> Item {
    let effect = if found.is_imported { Effect::Instructs } else { effect::of_file(&found.name) };
    let mut other = Other::new(effect, Vec::new());
    other.on_call = other.effect == Effect::Runs && !effect::starts_by_itself(&found.name);
    if let Some((runs, document)) = found.runs.as_ref().zip(found.commands.as_ref()) {
        let flagged = Flagged::in_entry(&document.root);
        other.runs = Some(runs::reduce(runs, None, &flagged, machine, &mut Vec::new()).into());
    }
    let details = Details::File(other);
    let name = Label::new(Location::new(&found.name, &[""]).as_str());
    let key = key(&details, &found.provenance, &found.location, name);
    let warning = found.meant.map(|meant| {
        let what = if meant.contains('.') { "Its name" } else { "The name of a folder above it" };
        let message = say!(
            "{} is one letter away from `{}`, so {} does not read it. Rename that to `{}`.",
            what,
            meant,
            found.provenance.source.client.title(),
            meant
        );
        Note::new(Code::MisspeltName, message)
    });
    Item { warnings: Vec::from_iter(warning), ..unjudged(key, details) }
}

/// An item in the state `unknown`, for a setting or a file. heads has no rules for whether those
/// load.
fn unjudged(key: ItemKey, details: Details) -> Item {
    let reason = say!("heads has no rules for whether the client uses it.");
    Item {
        name: key.name.clone(),
        listed_as: key.name.clone(),
        key,
        line: None,
        verdict: Verdict::new(State::Unknown, Code::RulesNotEstablished, reason),
        is_listed: true,
        warnings: Vec::new(),
        details,
        fields: Vec::new(),
        other_states: Vec::new(),
    }
}

/// The entry's line in the item's file. `None` if the entry is in an environment variable or inside
/// an archive, where a line number would not refer to that file.
fn line(entry: &Entry) -> Option<usize> {
    let is_text_file =
        entry.file.format != FileFormat::Bundle && !entry.file.real.as_os_str().is_empty();
    entry.line.filter(|_| is_text_file)
}

fn key(details: &Details, provenance: &Arc<Provenance>, file: &Location, name: Label) -> ItemKey {
    ItemKey {
        kind: details.kind(),
        provenance: provenance.clone(),
        file: file.clone(),
        name,
        number: 0,
    }
}

fn item<T>(row: Row<T>, key: ItemKey, name: Label, details: Details) -> Item {
    let (listed_as, verdict) = (Label::new(&row.listed_as), row.verdict());
    Item {
        key,
        line: None,
        name,
        listed_as,
        verdict,
        is_listed: row.is_listed,
        warnings: row.warnings,
        details,
        fields: Vec::new(),
        other_states: Vec::new(),
    }
}
