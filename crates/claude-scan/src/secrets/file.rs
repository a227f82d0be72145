//! The search of one whole file.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use claude_model::detect::{
    Meaning, SecretKind, Words, holds_secret_in_code, recognisable_secrets, secrets_with_kinds,
    withhold,
};
use claude_model::{FindingPlace, KeyName, Label, Place};

use super::entry;
use super::file_kind::{FileKind, text_of};
use super::servers::entry_at;
use super::setting::{self, Input};
use crate::format::bundle_manifest;
use crate::format::outline::{self, Piece, Role, Step, Syntax};

/// The limit on the secrets of one text whose place is looked for. Each takes a pass over the text.
const MOST_PLACED: usize = 64;

/// What the search of one file found.
pub(crate) struct Search {
    pub(crate) kind: FileKind,
    pub(crate) hits: Vec<Hit>,
    /// The variables that the file refers to already.
    pub(super) variables: BTreeSet<KeyName>,
}

/// One secret in a file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hit {
    pub(crate) line: usize,
    /// The name of the entry that holds it, which is empty if the entry has none.
    pub(crate) server: Option<Label>,
    /// The key of the project's record that holds it, in `.claude.json`.
    pub(crate) project: Option<String>,
    pub(crate) place: FindingPlace,
    pub(super) form: Form,
    /// How many different secrets of each kind the value or the line holds.
    pub(crate) kinds: BTreeMap<SecretKind, usize>,
    /// A hash of those secrets without the text around them, only to tell them from others.
    pub(super) secrets: u64,
    /// The variable to which the value or the line gives a secret.
    pub(super) variable: Option<KeyName>,
    /// In TOML, whether the server's table has a line of its own.
    pub(super) has_header: bool,
    /// A hash of the value or the line, only to tell whether it is the same as another.
    pub(crate) value: u64,
}

/// How a secret is written, as far as that changes the fix.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Plain,
    AfterBearer,
    /// In `${NAME:-secret}`.
    Default,
    /// In `${secret}`.
    InReference,
    InComment,
    InPermissionRule,
    InCommand,
    InHookHeader,
}

pub(crate) fn search(bytes: &[u8], kind: FileKind) -> Search {
    let manifest = if kind == FileKind::Bundle { bundle_manifest(bytes) } else { None };
    let text = text_of(manifest.as_deref().unwrap_or(bytes));
    let mut searcher = Searcher::new(kind);
    let (structured, syntax) = kind.structured_part(&text);
    outline::read(structured, syntax, &mut |piece| searcher.read(&piece));
    if kind == FileKind::ShellSnapshot {
        for (line, name, text) in exported_variables(&text) {
            let path = &[Step::Key("env".into()), Step::Key(name.into())];
            searcher.read(&Piece { role: Role::Value, path, text, line });
        }
    }
    let Search { mut hits, variables, .. } = searcher.found;
    if !matches!(kind, FileKind::State | FileKind::Backup) {
        add_lines(&text, kind, &mut hits);
    }
    if syntax == Syntax::Toml {
        note_headers(&text, &mut hits);
    }
    let mut seen = BTreeSet::new();
    hits.retain(|hit| seen.insert(hit.clone()));
    // The hashes must not decide the order, or the order would tell something about the secrets.
    hits.sort_by_cached_key(|it| {
        (it.line, it.server.clone(), it.project.clone(), it.place.clone())
    });
    Search { kind, hits, variables }
}

/// The line, name and value of each variable that a snapshot of bash, zsh, sh or PowerShell sets.
/// The code of its functions is indented, and so is left out.
fn exported_variables(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    const STARTS: [&str; 4] = ["declare -", "export ", "typeset -", "$env:"];
    text.lines().zip(1..).filter_map(|(line, number)| {
        let (left, value) = line.split_once('=')?;
        let name = left.trim_end().rsplit([' ', ':']).next()?;
        let is_export = STARTS.iter().any(|start| line.starts_with(start));
        is_export.then(|| (number, name, value.trim().trim_matches(['"', '\''])))
    })
}

/// Notes which servers have a line such as `[mcp_servers.x]`, and not only braces or dotted keys.
fn note_headers(text: &str, hits: &mut [Hit]) {
    let header = |line: &str| {
        let (inside, _) = line.trim().strip_prefix("[mcp_servers.")?.split_once(']')?;
        Some(Label::new(inside.trim_matches(['"', '\'', ' '])))
    };
    let servers: BTreeSet<_> = text.lines().filter_map(header).collect();
    for hit in hits {
        hit.has_header = hit.server.as_ref().is_some_and(|server| servers.contains(server));
    }
}

/// The variable whose value goes on after `before`, as in `PGPASSWORD=` or `AUTH="Bearer `. It tells
/// a finding from its neighbours.
fn variable_at_end(before: &str) -> Option<KeyName> {
    let shown = withhold(before);
    let (name, value) = shown.rsplit_once('=')?;
    let value = value.trim_start();
    let is_in_quotes = value.starts_with(['"', '\'']) && value.matches(['"', '\'']).count() == 1;
    if value.contains(char::is_whitespace) && !is_in_quotes {
        return None;
    }
    let mut words = name.trim_end().rsplit(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    KeyName::referenced(words.next()?)
}

fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Searches the raw text, and adds a hit for each line that holds a secret but has no hit yet.
fn add_lines(text: &str, kind: FileKind, hits: &mut Vec<Hit>) {
    let mut lines = BTreeSet::new();
    let (mut line, mut counted) = (1, 0);
    for secret in recognisable_secrets(text) {
        line += text.get(counted..secret.start).map_or(0, |it| it.matches('\n').count());
        counted = secret.start;
        lines.insert(line);
    }
    if kind == FileKind::Text {
        let holds = |it: &(&str, usize)| holds_secret_in_code(it.0);
        lines.extend(text.lines().zip(1..).filter(holds).map(|it| it.1));
    }
    for hit in hits.iter() {
        lines.remove(&hit.line);
    }
    if !lines.is_empty() {
        let found = text.lines().zip(1..).filter(|(_, line)| lines.contains(line));
        hits.extend(found.map(|(text, line)| Hit::unnamed(line, Place::Text, text)));
    }
}

impl Search {
    /// A credential store or chat history is a finding by its purpose, so it need not be opened.
    pub(crate) fn of_unopened_file(part: Place) -> Self {
        let hits = vec![Hit::unnamed(1, part, "")];
        Self { kind: FileKind::Text, hits, variables: BTreeSet::new() }
    }
}

impl Hit {
    pub(super) fn unnamed(line: usize, part: Place, text: &str) -> Self {
        let place = FindingPlace { part, name: None };
        let form = if part == Place::Comment { Form::InComment } else { Form::Plain };
        let (secrets, mut kinds) = (secrets_with_kinds(text), BTreeMap::new());
        for (kind, _) in &secrets {
            *kinds.entry(*kind).or_default() += 1;
        }
        let values = Vec::from_iter(secrets.iter().map(|(_, secret)| secret.as_str()));
        let first_in_text = || values.iter().take(MOST_PLACED).filter_map(|it| text.find(it)).min();
        let start = text.find("-----BEGIN").or_else(first_in_text);
        // All private keys have the same first line.
        let line_of_key = kinds.contains_key(&SecretKind::PrivateKey).then_some(line);
        Self {
            line,
            server: None,
            project: None,
            place,
            form,
            kinds,
            secrets: hash((&values, line_of_key)),
            variable: start.and_then(|start| variable_at_end(text.get(..start)?)),
            has_header: false,
            value: hash(text),
        }
    }

    pub(crate) const fn is_of_unopened_file(&self) -> bool {
        matches!(self.place.part, Place::CredentialStore | Place::History)
    }
}

struct Searcher {
    found: Search,
    arguments: Words,
    other_words: Words,
    input: Input,
    /// In a list of servers, the `name` of the one that is being read.
    listed_name: String,
}

impl Searcher {
    fn new(kind: FileKind) -> Self {
        Self {
            found: Search { kind, hits: Vec::new(), variables: BTreeSet::new() },
            arguments: Words::default(),
            other_words: Words::in_prose(),
            input: Input::default(),
            listed_name: String::new(),
        }
    }

    fn read(&mut self, piece: &Piece<'_>) {
        let Piece { role, path, text, line } = *piece;
        let is_state = matches!(self.found.kind, FileKind::State | FileKind::Backup);
        if matches!(self.found.kind, FileKind::Data(syntax) if !counts_in_data(piece, syntax)) {
            return;
        }
        if role == Role::Comment {
            let is_new = self
                .found
                .hits
                .last()
                .is_none_or(|hit| hit.line != line || hit.form != Form::InComment);
            if is_new && Words::in_script().value(Meaning::Neutral, text) {
                self.found.hits.push(Hit::unnamed(line, Place::Comment, text));
            }
            return;
        }
        if is_state && is_history(path) {
            return;
        }
        let entry = entry_at(path, self.found.kind);
        if role == Role::Key {
            // A key in an entry is judged with its value. The entry's name is not.
            let is_name = entry.is_some_and(|(_, below)| below.is_empty());
            if is_name && !recognisable_secrets(text).is_empty() {
                self.add(
                    piece,
                    entry.map(|it| it.0),
                    FindingPlace { part: Place::Other, name: None },
                );
            }
            return;
        }
        self.note_variables(path, text);
        if let Some((name, below)) = entry {
            if name.is_empty() && matches!(below, [Step::Key(key)] if key == "name") {
                self.listed_name = Label::new(text).into();
            }
            for place in entry::places_of_value(below, text, &mut self.arguments) {
                self.add(piece, Some(name), place);
            }
        } else if is_state && !is_setting_in_state(path) {
            if !recognisable_secrets(text).is_empty() {
                self.add(piece, None, setting::field(path));
            }
        } else if let Some((line, place)) = self.input.read(path, text, line) {
            self.add(&Piece { line, ..*piece }, None, place);
        } else if let Some(place) = setting::place_of_value(path, text, &mut self.other_words) {
            self.add(piece, None, place);
        }
    }

    fn add(&mut self, piece: &Piece<'_>, server: Option<&str>, place: FindingPlace) {
        let has_key =
            |names: &[&str]| piece.path.iter().filter_map(Step::key).any(|it| names.contains(&it));
        let is_one_reference = piece.text.starts_with("${") && piece.text.ends_with('}');
        let form = match server {
            _ if piece.role == Role::CommentedValue => Form::InComment,
            None if has_key(&["permissions", "allowedTools", "allowed-tools"]) => {
                Form::InPermissionRule
            }
            None if has_key(&["command", "apiKeyHelper"]) => Form::InCommand,
            None if has_key(&["hooks"]) && place.part == Place::Header => Form::InHookHeader,
            _ if piece.text.contains(":-") && piece.text.contains("${") => Form::Default,
            _ if is_one_reference => Form::InReference,
            _ if piece.text.starts_with("Bearer ") => Form::AfterBearer,
            _ => Form::Plain,
        };
        let project = match piece.path {
            [Step::Key(first), Step::Key(project), ..] if first == "projects" => {
                Some(project.to_string())
            }
            _ => None,
        };
        let server =
            server.map(|name| Label::new(if name.is_empty() { &self.listed_name } else { name }));
        let in_text = Hit::unnamed(piece.line, place.part, piece.text);
        self.found.hits.push(Hit { server, project, place, form, ..in_text });
    }

    /// Notes `${NAME}`, `{env:NAME}` and the names in Codex's fields for variables.
    fn note_variables(&mut self, path: &[Step<'_>], text: &str) {
        let mut keys = path.iter().filter_map(Step::key);
        if keys.any(|key| matches!(key, "env_vars" | "bearer_token_env_var" | "env_http_headers")) {
            self.found.variables.extend(KeyName::referenced(text));
        }
        for after in text.split('{').skip(1) {
            let name = after.trim_start_matches("env:").split([':', '}']).next();
            self.found.variables.extend(name.and_then(KeyName::referenced));
        }
    }
}

/// Whether a value in a data file may be reported. It must look like a secret under the stricter
/// rules for source code too. The exception is a top-level `env` map in JSON, which shows that the
/// file holds settings.
fn counts_in_data(piece: &Piece<'_>, syntax: Syntax) -> bool {
    let key = piece.path.iter().rev().find_map(Step::key).unwrap_or_default();
    (syntax == Syntax::Json && matches!(piece.path, [Step::Key(map), _] if map == "env"))
        || !recognisable_secrets(piece.text).is_empty()
        || holds_secret_in_code(&format!("{key}: '{}'", piece.text))
}

/// Whether `path` leads into the user's prompt history, in a project's record or at the top of the
/// file.
fn is_history(path: &[Step<'_>]) -> bool {
    let field = if path.first().and_then(Step::key) == Some("projects") { 2 } else { 0 };
    path.get(field).and_then(Step::key).is_some_and(|it| it == "history" || it.ends_with("Prompt"))
}

/// Whether `path` leads to a setting in a state file. The rest of that file is caches and counters,
/// where only a secret with a recognisable format is reported.
fn is_setting_in_state(path: &[Step<'_>]) -> bool {
    path.iter().take(3).filter_map(Step::key).any(|key| matches!(key, "env" | "allowedTools"))
}
