//! Collects the settings for a review. A listing has only the settings in the clients' settings
//! files. A reviewer also needs to know what each setting would run, and needs the settings inside
//! other items: a skill's `allowed-tools` and shell commands, a server's lists of tools, a plugin's
//! language servers, monitors and modules, and the commands in other clients' files of hooks and
//! tasks.

use std::path::Path;
use std::sync::Arc;

use claude_model::{
    Client, Code, Details, Effect, ItemKind, Label, Location, Note, Other, Provenance, Scope,
    Within, say,
};
use foldhash::{HashMap, HashSet};

use crate::clients::files;
use crate::decide::settings::{self, Setting};
use crate::decide::{NamedSkill, Row, Rows, effect};
use crate::facts::{
    ClientAccount, Document, Entry, File, Found, OtherFile, Places, SettingsFile, Sought,
};
use crate::format::Node;
use crate::format::embedded::{self, Embedded, Syntax};
use crate::read::other_files::{Finder, Taken};
use crate::read::{Disk, Folder, ProjectDir, Projects, Workspace, cost, offers};
use crate::report::causes;
use crate::report::records::{Record, Records, Wanted};

/// The keys of a catalogue, a catalogue entry or a manifest that are not listed as settings,
/// because they are only descriptive or define separate items.
const NOT_SETTINGS: [&str; 27] = [
    "agents",
    "author",
    "category",
    "commands",
    "defaultEnabled",
    "description",
    "displayName",
    "homepage",
    "interface",
    "keywords",
    "license",
    "logo",
    "mcpServers",
    "metadata",
    "name",
    "owner",
    "plugins",
    "policy",
    "renames",
    "repository",
    "skills",
    "source",
    "strict",
    "tags",
    "userConfig",
    "version",
    "hooks",
];

/// The files that a client reads in a plugin: the client, the manifest key that can name another
/// file or hold the content inline, and the default path.
const PLUGIN_FILES: [(Client, &str, &str); 3] = [
    (Client::ClaudeCode, "lspServers", ".lsp.json"),
    (Client::ClaudeCode, "monitors", "monitors/monitors.json"),
    (Client::Codex, "apps", ".app.json"),
];

/// Adds rows to the records of one job, with their settings.
pub(super) struct Collector<'a> {
    pub(super) disk: &'a Disk,
    pub(super) at: Option<&'a Workspace>,
    /// The folder of the plugin whose settings are being added.
    pub(super) plugin: Option<Arc<Path>>,
    pub(super) wanted: Wanted,
    pub(super) records: &'a mut Records,
}

/// The item that contains a setting, if any.
#[derive(Clone, Copy, Default)]
struct Holder<'a> {
    /// The name of the skill, subagent or server.
    name: Option<&'a str>,
    skill_folder: Option<&'a Path>,
    /// Whether its commands run only when the user or the model calls them.
    on_call: bool,
}

impl Collector<'_> {
    /// Adds `rows` and their settings. `line_of_offer` is the line to report for a plugin that no
    /// setting enables or disables.
    pub(super) fn rows(&mut self, mut rows: Rows, owner: &ClientAccount, line_of_offer: usize) {
        // A folder can approve its own servers, and a reviewer needs to see that.
        let mut left_out = files::places_of(owner.client).left_out_keys.to_vec();
        left_out.retain(|key| *key != "enabledMcpjsonServers");
        for found in settings::of(&rows, &left_out) {
            self.setting(&found, Holder::default());
        }
        let switches = switches_of_plugins(&rows);
        self.records.settings_files.extend(rows.settings_files.drain(..).map(|it| it.location));
        for row in rows.servers.iter().filter(|row| row.may_ever_load()) {
            self.permissions_in(&row.item.entry, &[]);
        }
        // A subagent's `tools` can only remove tools, and a plugin's subagent cannot set its own
        // permission mode, so neither is listed.
        for row in rows.agents.iter().filter(|it| it.may_ever_load() && it.plugin_folder.is_none())
        {
            self.permissions_in(&row.item, &["tools"]);
        }
        for row in rows.skills.iter().filter(|row| row.may_ever_load()) {
            self.skill(row);
        }
        for row in &rows.plugins {
            if let Some(folder) = row.plugin_folder.as_deref().filter(|_| row.may_ever_load()) {
                let at = Projects::default().open(self.disk, folder);
                self.plugin(owner, &row.listed_as, Some(&at.here), None);
            }
        }
        let before = self.records.items.len();
        self.records.add(rows, self.wanted, self.disk, self.at);
        let added = self.records.items.get_mut(before..).unwrap_or_default();
        self.disk.spend(added.len() * cost::ROW);
        for Record { item, .. } in
            added.iter_mut().filter(|it| it.item.key.kind == ItemKind::Plugin)
        {
            let switch = switches.get(&item.name);
            item.key.file = switch.map_or(&item.key.file, |(file, _)| file).clone();
            item.line = Some(switch.map_or(line_of_offer, |(_, line)| *line));
        }
    }

    pub(super) fn catalogue(&mut self, owner: &ClientAccount, catalogue: &Document) {
        let provenance = owner.at(Scope::Project, self.at.and_then(|at| at.here.within()));
        self.document(catalogue.clone(), &provenance, &NOT_SETTINGS, |_| true);
    }

    /// Adds a plugin's settings and files, other than its servers, skills, hooks and subagents.
    pub(super) fn plugin(
        &mut self,
        owner: &ClientAccount,
        id: &str,
        dir: Option<&ProjectDir>,
        entry: Option<&Document>,
    ) {
        let (disk, client) = (self.disk, owner.client);
        let provenance = &owner.at(Scope::Plugin, Some(Within::Plugin(Label::new(id))));
        self.plugin = dir.map(|dir| dir.path().into());
        let manifest =
            dir.map(|dir| offers::manifest(disk, &dir.folder, client)).unwrap_or_default();
        let declarers = || manifest.document().into_iter().chain(entry);
        let mut left_out = NOT_SETTINGS.to_vec();
        left_out.retain(|key| *key != "hooks" || client.has_rules_for_hooks());
        for declarer in declarers() {
            // A key that only names a file is shown by what is in that file.
            let names_file = |it: &Setting<'_>| {
                let mut keys = PLUGIN_FILES.iter().map(|(_, key, _)| key).chain(&["hooks"]);
                it.value.is_text() && keys.any(|key| it.keys.last() == Some(key))
            };
            self.document(declarer.clone(), provenance, &left_out, |it| !names_file(it));
            let is_of_command =
                |it: &Setting<'_>| matches!(it.keys[..], ["commands", _, "allowedTools"]);
            self.document(declarer.clone(), provenance, &[], is_of_command);
            self.remote_bundles(declarer, provenance);
        }
        // Claude Code runs a `source` of the type `command` to get the plugin.
        if let Some((entry, source)) = entry.and_then(|it| Some((it, it.root.get("source")?))) {
            let document = Document::new(entry.file.clone(), Node::under("source", source.clone()));
            self.document(document, provenance, &[], |it| it.is_command());
        }
        let Some(dir) = dir else { return };
        // The file at the usual path, and those that `key` names.
        let load = |key: &str, usual: &str| {
            let values =
                declarers().flat_map(|it| [it.root.get(key), it.root.at(&["experimental", key])]);
            let named = values.flatten().flat_map(Node::one_or_many).filter_map(Node::text);
            let mut paths = Vec::from_iter(named.map(|path| path.trim_start_matches("./")));
            // Only Claude Code reads the usual file beside those that are named.
            if paths.is_empty() || client == Client::ClaudeCode {
                paths.push(usual);
            }
            paths.sort_unstable();
            paths.dedup();
            let load = |path| offers::load_any(disk, &dir.folder, path, client).document().cloned();
            Vec::from_iter(paths.into_iter().filter_map(load))
        };
        for (_, key, usual) in PLUGIN_FILES.iter().filter(|(own, ..)| *own == client) {
            for document in load(key, usual) {
                let root = document.root.get(key).unwrap_or(&document.root).clone();
                let root = Node::under(key, root);
                self.document(Document::new(document.file, root), provenance, &[], |_| true);
            }
        }
        if client != Client::Codex {
            let left_out =
                ["description", "version", if client == Client::ClaudeCode { "hooks" } else { "" }];
            for document in load("hooks", "hooks/hooks.json") {
                self.document(document, provenance, &left_out, |_| true);
            }
        }
        let folders: &[&str] = match client {
            Client::ClaudeCode => {
                for document in load("settings", "settings.json") {
                    self.document(document, provenance, &[], |_| true);
                }
                &["bin", "workflows", "output-styles"]
            }
            Client::Codex => &[],
            _ => &["commands", "agents", "rules", "policies"],
        };
        let (quiet, taken) = (disk.for_no_client(), Taken::default());
        let found = Finder::new(&quiet, &Places::NONE, &taken, provenance).in_project(dir, folders);
        self.files(&dir.folder, found);
        // Authors sometimes put `hooks.json` at the top of a plugin, where no client is known to
        // read it. List it with an unknown effect.
        let stray = disk.locate(&dir.folder.join("hooks.json"));
        let is_named = declarers().any(|it| it.root.get("hooks").is_some());
        if !is_named && dir.has(disk, "hooks.json") {
            let (name, provenance) = ("hooks.json".into(), provenance.clone());
            let file = OtherFile::new(name, stray, provenance);
            self.records.add_files(vec![file], self.wanted, self.disk.machine());
            if let Some(Record { item, .. }) = self.records.items.last_mut() {
                item.details = Details::File(Other::new(Effect::Unknown, Vec::new()));
            }
        }
        self.plugin = None;
    }

    /// The addresses under `mcpServers`, from which the client downloads a server and runs it.
    fn remote_bundles(&mut self, declarer: &Document, provenance: &Arc<Provenance>) {
        let (table, keys) = (&declarer.root, vec!["mcpServers"]);
        let file = &SettingsFile::new(&declarer.file.location, Some(declarer.clone()), provenance);
        let line = table.line_at(&keys);
        let values = table.at(&keys).into_iter().flat_map(Node::one_or_many);
        for value in values.filter(|it| it.text().is_some_and(|text| text.contains("://"))) {
            let (keys, effect) = (keys.clone(), Effect::Runs);
            let found = Setting { dropped: None, file, keys, value, table, line, effect };
            self.add(&found, Holder::default());
        }
    }

    /// The files in `folder` that belong to no item, with the commands in them.
    pub(super) fn files(&mut self, folder: &Folder, mut found: Vec<OtherFile>) {
        for OtherFile { name, provenance, location, read, commands, .. } in &mut found {
            let client = provenance.source.client;
            let disk = &self.disk.read_by_client(client);
            let is_in = |folder| name.split('/').any(|it| it.trim_end_matches('s') == folder);
            let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
            if effect::holds_settings(name) {
                let document = offers::load_any(disk, folder, name, client).document().cloned();
                let is_whole = document.as_ref().is_some_and(|it| it.file.unread_part.is_none());
                let file = SettingsFile::new(location, document.map(with_map_at_top), provenance);
                let holder =
                    Holder { on_call: !effect::starts_by_itself(name), ..Holder::default() };
                let all = settings::in_file(&file, &["version"]);
                for found in all.iter().filter(|it| runs_or_allows(it)) {
                    self.setting(found, holder);
                }
                // If its settings stand for all of the file, only they are compared. They show
                // whether a hook came or went, which a hash of the file does not.
                if is_whole && all.iter().all(runs_or_allows) {
                    (*read, *commands) = Default::default();
                }
            } else if client == Client::OpenCode && is_in("agent") && name.ends_with(".md") {
                let text = File::plain(location.clone(), folder.join(&*name));
                let document = Document::new(text, offers::frontmatter_in(disk, folder, name));
                let entry = document.entry(&stem, document.root.clone(), provenance);
                self.permissions_in(&entry, &[]);
            } else if is_in("command") && matches!(client, Client::Gemini | Client::OpenCode) {
                let syntax =
                    if client == Client::Gemini { Syntax::Gemini } else { Syntax::OpenCode };
                let commands = offers::commands_in(disk, folder, name, syntax);
                let text = File::plain(location.clone(), folder.join(&*name));
                let file =
                    SettingsFile::new(location, Some(Document::new(text, Node::Null)), provenance);
                self.commands(&file, &commands, Holder { name: Some(&stem), ..Holder::default() });
            }
        }
        self.disk.spend(found.len() * cost::ENTRY);
        self.records.add_files(found, self.wanted, self.disk.machine());
    }

    fn skill(&mut self, row: &Row<NamedSkill>) {
        let found = &row.item.found;
        let client = found.provenance.source.client;
        if !matches!(client, Client::ClaudeCode | Client::Copilot) || found.file.unread.is_some() {
            return;
        }
        let document = found.frontmatter_document();
        let table = document.root.clone();
        let file = SettingsFile::new(&found.own_file(), Some(document), &found.provenance);
        let skill_folder = found.file.real.parent();
        let holder = Holder { name: Some(&row.item.name), skill_folder, on_call: true };
        self.plugin = row.plugin_folder.clone();
        if let Some(value) = table.at(&["allowed-tools"]).map(rules_in) {
            let (keys, effect) = (vec!["allowed-tools"], Effect::Allows);
            let line = table.line_at(&keys);
            self.setting(
                &Setting {
                    dropped: None,
                    file: &file,
                    keys,
                    value: &value,
                    table: &table,
                    line,
                    effect,
                },
                holder,
            );
        }
        if client == Client::ClaudeCode {
            self.commands(&file, &found.file.commands, holder);
        }
        self.plugin = None;
    }

    /// The shell commands in a prompt.
    fn commands(&mut self, file: &SettingsFile, commands: &[Embedded], holder: Holder<'_>) {
        for Embedded { line, command } in commands {
            let (keys, line, effect) = (vec!["shellCommand"], Some(*line), Effect::Runs);
            let found = Setting {
                dropped: None,
                file,
                keys,
                value: command,
                table: &Node::Null,
                line,
                effect,
            };
            self.setting(&found, Holder { on_call: true, ..holder });
        }
    }

    /// The keys of a server or a subagent that decide what is allowed.
    fn permissions_in(&mut self, entry: &Entry, left_out: &[&str]) {
        let document = Document::new(entry.file.clone(), entry.node.clone());
        let file = SettingsFile::new(&entry.file.location, Some(document), &entry.provenance);
        let left_out = [left_out, &["env", "environment", "headers", "http_headers"]].concat();
        for found in
            settings::in_file(&file, &left_out).iter().filter(|it| it.effect == Effect::Allows)
        {
            self.setting(found, Holder { name: Some(&entry.name), ..Holder::default() });
        }
    }

    fn document(
        &mut self,
        document: Document,
        provenance: &Arc<Provenance>,
        left_out: &[&str],
        is_wanted: impl Fn(&Setting<'_>) -> bool,
    ) {
        let file = SettingsFile::new(&document.file.location.clone(), Some(document), provenance);
        for found in settings::in_file(&file, left_out).iter().filter(|it| is_wanted(it)) {
            self.setting(found, Holder::default());
        }
    }

    /// Each hook, task or monitor in a list becomes a setting of its own, with its own line.
    fn setting(&mut self, found: &Setting<'_>, holder: Holder<'_>) {
        let items = found.value.items();
        if found.effect == Effect::Runs && items.iter().any(Node::is_map) {
            let automatic = tasks_run_on_opening(items);
            for (index, value) in items.iter().enumerate() {
                let line = value.first_line().or(found.line);
                let on_call = holder.on_call && !automatic.contains(&index);
                self.add(&Setting { value, line, ..found.clone() }, Holder { on_call, ..holder });
            }
            return;
        }
        self.add(found, holder);
        // A command of OpenCode may stand in its configuration.
        if let (["command", name, "template"], Some(text)) = (&found.keys[..], found.value.text()) {
            let mut commands = embedded::commands(text, Syntax::OpenCode);
            commands.iter_mut().for_each(|it| it.line = found.line.unwrap_or(1));
            self.commands(found.file, &commands, Holder { name: Some(name), ..holder });
        }
    }

    fn add(&mut self, found: &Setting<'_>, holder: Holder<'_>) {
        let (disk, machine) = (self.disk, self.disk.machine());
        if found.file.document.is_none() || !disk.spend(cost::ROW) {
            return;
        }
        // Only hooks, monitors and language servers without a `cwd` are checked. For other
        // commands, heads does not know in which folder they start.
        let is_checked = matches!(found.keys.first(), Some(&("hooks" | "monitors" | "lspServers")))
            && found.with_arguments().get("cwd").is_none();
        let folders = (self.plugin.as_deref(), holder.skill_folder);
        let would_run = (found.effect == Effect::Runs)
            .then(|| causes::runs_of_setting(disk, self.at, found, is_checked, folders));
        let (would_run, warnings) = would_run.flatten().unzip();
        let mut warnings = warnings.unwrap_or_default();
        // The usual warning for a missing script speaks of a hook.
        let is_missing =
            |it: &mut Note| it.code == Code::ScriptNotFound && found.keys.first() != Some(&"hooks");
        if warnings.extract_if(.., is_missing).count() > 0 || self.lacks_module(found) {
            let message =
                say!("A file that it runs does not exist. Correct the path, or add the file.");
            warnings.push(Note::new(Code::ScriptNotFound, message));
        }
        let item = self.records.add_setting(found, would_run.as_deref(), self.wanted, machine);
        item.warnings.extend(warnings);
        if let Some(name) = holder.name {
            item.key.name = Label::new(&format!("{name} {}", item.name));
        }
        if let Details::Setting(other) = &mut item.details {
            other.belongs_to = holder.name.map(Label::new);
            other.on_call = holder.on_call && found.effect == Effect::Runs;
        }
    }

    /// Whether `found` is a plugin's `modules`, and names a file that is neither beside the
    /// setting's own file nor at the top of the plugin.
    fn lacks_module(&self, found: &Setting<'_>) -> bool {
        let Some(plugin) = self.plugin.as_deref().filter(|_| found.keys == ["modules"]) else {
            return false;
        };
        let beside = found.file.document.as_ref().and_then(|it| it.file.real.parent());
        let is_absent = |path| matches!(self.disk.look_for(&Sought::Module(path)), Found::Nothing);
        let paths = found.value.one_or_many().iter().filter_map(Node::text);
        paths.filter(|path| path.starts_with('.')).any(|path| {
            beside.into_iter().chain([plugin]).all(|folder| is_absent(folder.join(path)))
        })
    }
}

/// For each plugin that the settings enable or disable, the file and the line of that setting.
fn switches_of_plugins(rows: &Rows) -> HashMap<Label, (Location, usize)> {
    let mut found = HashMap::default();
    for Document { file, root, .. } in rows.settings_files.iter().flat_map(|it| &it.document) {
        for table in ["enabledPlugins", "plugins"] {
            for (id, _) in root.fields_of(table) {
                let line = root.line_at(&[table, id]).unwrap_or(1);
                found.insert(Label::new(id), (file.location.clone(), line));
            }
        }
    }
    found
}

/// The places in the list of the tasks that VS Code runs when it opens the folder, and of the tasks
/// that those depend on.
fn tasks_run_on_opening(tasks: &[Node]) -> HashSet<usize> {
    let (mut pending, mut by_label) = (Vec::new(), HashMap::<_, Vec<_>>::default());
    for (index, task) in tasks.iter().enumerate() {
        if task.at(&["runOptions", "runOn"]).and_then(Node::text) == Some("folderOpen") {
            pending.push((index, task));
        } else if let Some(label) = task.text_of("label") {
            by_label.entry(label).or_default().push((index, task));
        }
    }
    let mut found = HashSet::default();
    while let Some((index, task)) = pending.pop() {
        found.insert(index);
        let needed = task.get("dependsOn").into_iter().flat_map(Node::one_or_many);
        pending.extend(needed.filter_map(|label| by_label.remove(label.text()?)).flatten());
    }
    found
}

fn runs_or_allows(found: &Setting<'_>) -> bool {
    found.effect == Effect::Allows || found.is_command() || effect::holds_command("", found.value)
}

/// Zed's tasks are a list at the top of their file.
fn with_map_at_top(document: Document) -> Document {
    if document.root.is_map() {
        return document;
    }
    Document::new(document.file, Node::under("tasks", document.root))
}

/// `allowed-tools` is a list, or one text with commas or spaces between its rules.
fn rules_in(value: &Node) -> Node {
    if value.has_unread_part() {
        return Node::Unread;
    }
    let mut rules = Vec::new();
    for text in value.one_or_many().iter().filter_map(Node::text) {
        let mut open = 0_usize;
        let pieces = text.split(|it: char| {
            match it {
                '(' => open += 1,
                ')' => open = open.saturating_sub(1),
                _ => {}
            }
            open == 0 && (it == ',' || it.is_whitespace())
        });
        rules.extend(pieces.filter(|it| !it.is_empty()).map(|rule| Node::Text(rule.into())));
    }
    Node::List(rules.into())
}
