//! Configuration files: read and parsed once, then accepted or not by each client's own format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{
    Client, FileFormat, Holds, Location, Position, Sentence, SkipCode, Skipped, say,
};
use safe_fs::Limit;

use super::disk::{Disk, ParsedFile};
use super::folder::Folder;
use super::lock::lock;
use super::refusal;
use super::seal::cost;
use crate::facts::{Document, File, Loaded, Unread};
use crate::format::json::Keep;
use crate::format::{Language, Node, Oddity, Parsed};

/// How one client reads one kind of file.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    client: Client,
    language: Language,
    limit: Limit,
    accepts: &'static [Oddity],
    holds: &'static Holds,
    /// Says why the client refuses a well-formed file.
    schema: fn(&Node) -> Result<(), Sentence>,
}

impl Format {
    /// JSON without comments, in UTF-8.
    pub(crate) const fn json(client: Client) -> Self {
        Self {
            client,
            language: Language::Json(Keep::All),
            limit: Limit::CONFIG,
            accepts: &[Oddity::ByteOrderMark, Oddity::NotUtf8],
            holds: &Holds::Configuration,
            schema: |_| Ok(()),
        }
    }

    /// JSON with comments and trailing commas.
    pub(crate) const fn commented_json(client: Client) -> Self {
        use Oddity::{ByteOrderMark, Comments, NotUtf8, TrailingComma};
        Self::json(client).accepting(&[ByteOrderMark, NotUtf8, Comments, TrailingComma])
    }

    /// What JavaScript's `JSON.parse` takes: no comments, and no byte-order mark.
    pub(crate) const fn strict_json(client: Client) -> Self {
        Self::json(client).accepting(&[Oddity::NotUtf8])
    }

    pub(crate) const fn toml(client: Client) -> Self {
        let toml = Self { language: Language::Toml, limit: Limit::TOML, ..Self::json(client) };
        toml.accepting(&[Oddity::ByteOrderMark])
    }

    pub(crate) const fn bundle(client: Client) -> Self {
        Self { language: Language::Bundle, ..Self::json(client) }
    }

    pub(crate) const fn accepting(self, accepts: &'static [Oddity]) -> Self {
        Self { accepts, ..self }
    }

    /// Sets what the file can hold, if that is not the default of servers, hooks and the settings
    /// that enable plugins.
    pub(crate) const fn holding(self, holds: &'static Holds) -> Self {
        Self { holds, ..self }
    }

    pub(crate) const fn keeping(self, keep: Keep) -> Self {
        Self { language: Language::Json(keep), ..self }
    }

    /// Raises the size limit, for a file that also holds history, most of which is discarded.
    pub(crate) const fn with_history(self) -> Self {
        Self { limit: Limit::STATE, ..self }
    }

    pub(crate) const fn checked_by(self, schema: fn(&Node) -> Result<(), Sentence>) -> Self {
        Self { schema, ..self }
    }

    /// Why the client does not read the file, if it does not.
    fn check(self, parsed: &Parsed) -> Result<(), (Sentence, Option<Position>)> {
        let position = parsed.error.map(|error| error.position);
        let Some(root) = &parsed.root else {
            let mut reason = say!("It is not valid {}.", self.language.describe());
            if let Some(cause) = parsed.error.and_then(|error| error.cause) {
                reason = say!("{} {}", reason, cause);
            }
            return Err((reason, position));
        };
        if let Some(oddity) = parsed.oddities.iter().find(|it| !self.accepts.contains(it)) {
            let client = self.client.title();
            let reason = say!(
                "It {}, which {} does not accept here. {}",
                oddity.describe(),
                client,
                oddity.fix()
            );
            return Err((reason, position));
        }
        if !root.is_map() && *root != Node::Null {
            return Err((say!("It is not a JSON object."), None));
        }
        (self.schema)(root).map_err(|reason| (reason, None))
    }
}

impl Disk {
    pub(crate) fn load(&self, folder: &Folder, path: impl AsRef<Path>, format: Format) -> Loaded {
        let disk = &self.for_file(format);
        let found = match disk.parse_once(folder, path.as_ref(), format) {
            Ok(found) => found,
            Err(unread) => return unread.map_or(Loaded::Absent, Loaded::Unread),
        };
        // A file is parsed once, but a manifest can name it thousands of times. Past the limit
        // the whole review is refused, so nobody is told that the file is absent.
        if !self.spend(found.parsed.values * cost::VALUE) {
            return Loaded::Absent;
        }
        self.note_reader(&found.real, format.client, || (folder.join(&path), None));
        disk.accept(&found, self.locate(&folder.join(path)), format)
    }

    /// The handle with which to read a file of this format. The format says what the file can hold,
    /// unless the caller is already looking for something specific.
    fn for_file(&self, format: Format) -> Self {
        self.looking_for(
            if self.holds == Holds::Anything { format.holds } else { &self.holds }.clone(),
        )
    }

    /// The configuration that `variable` holds as its value.
    pub(crate) fn load_variable(&self, variable: &'static str, format: Format) -> Loaded {
        let machine = self.machine();
        let applies = machine.variables_move_folders && !self.shared.only_projects;
        let Some(text) = machine.variable(variable).filter(|it| applies && !it.is_empty()) else {
            return Loaded::Absent;
        };
        self.search_variable(variable, &text, format.client);
        let found = ParsedFile {
            real: PathBuf::new(),
            size: text.len(),
            parsed: format.language.parse(text.as_bytes()),
        };
        self.for_file(format).accept(&found, self.locate(format!("${variable}").as_ref()), format)
    }

    /// The file at `path`, which the user has named in a variable.
    pub(crate) fn load_named(&self, path: &Path, format: Format) -> Loaded {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => self.load(&self.named(parent), name, format),
            _ => Loaded::Absent,
        }
    }

    /// The file that `variable` names, or else `default` in `folder`.
    pub(crate) fn load_movable(
        &self,
        variable: &str,
        (folder, default): (&Folder, &str),
        format: Format,
    ) -> Loaded {
        match self.machine().folder_from(variable) {
            Some(path) => self.load_named(&path, format),
            None => self.load(folder, default, format),
        }
    }

    fn accept(&self, found: &ParsedFile, location: Location, format: Format) -> Loaded {
        let parsed = &found.parsed;
        let unread_part = parsed.excess.map(|excess| {
            let (code, reason) = refusal::describe_excess(excess);
            Unread(self.skip(location.clone(), code, reason))
        });
        if let (Some(Node::Unread), Some(unread)) = (&parsed.root, &unread_part) {
            return Loaded::Unread(unread.clone());
        }
        let fault = format.check(parsed).err().map(|(reason, position)| {
            let skipped = Skipped::new(location.clone(), SkipCode::Invalid, reason);
            self.note(Skipped { position, ..skipped }.into())
        });
        let file = File {
            hashes: None,
            location,
            real: found.real.clone(),
            format: match format.language {
                _ if found.real.as_os_str().is_empty() => FileFormat::Variable,
                Language::Json(_) => FileFormat::Json,
                Language::Toml => FileFormat::Toml,
                Language::Bundle => FileFormat::Bundle,
            },
            size: found.size,
            fault: fault.clone(),
            unread_part,
            replaced: parsed.replaced.clone(),
        };
        let document = parsed.root.clone().map(|root| Document::new(Arc::new(file), root));
        match fault {
            Some(fault) => Loaded::Invalid(fault, document),
            None => document.map_or(Loaded::Absent, Loaded::Valid),
        }
    }

    /// Records that the client refuses all or a part of a file whose syntax is valid.
    pub(crate) fn reject(&self, document: &Document, reason: Sentence) -> Arc<Skipped> {
        let disk = self.looking_for(Holds::Configuration);
        disk.skip(document.file.location.clone(), SkipCode::Invalid, reason)
    }

    fn parse_once(
        &self,
        folder: &Folder,
        path: &Path,
        format: Format,
    ) -> Result<Arc<ParsedFile>, Option<Unread>> {
        let cache = &self.shared.documents;
        let cached = |real: &Path| lock(cache).get(&(real.into(), format.language)).cloned();
        if let Some(found) = folder.real_path().and_then(|real| cached(&real.join(path))) {
            return Ok(found);
        }
        let contents = self.read(folder, path, format.limit)?;
        let real = contents.real_path();
        if let Some(found) = cached(real) {
            return Ok(found);
        }
        let found = Arc::new(ParsedFile {
            real: real.into(),
            size: contents.bytes().len(),
            parsed: format.language.parse(contents.bytes()),
        });
        lock(cache).insert((real.into(), format.language), found.clone());
        Ok(found)
    }
}
