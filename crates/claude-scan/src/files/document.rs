//! Configuration files: read and parsed once, then accepted or not by each client's own rules.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use claude_model::{Client, Location, Position, Sentence, SkipCode, say};
use safe_fs::{Limit, Refusal};

use super::Files;
use crate::format::json::Keep;
use crate::format::{self, Node, Oddity, Parsed};
use crate::locations::Folder;

/// How one client reads one kind of file.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    client: Client,
    language: Language,
    limit: Limit,
    accepts: &'static [Oddity],
}

#[derive(Clone, Copy)]
enum Language {
    Json(Keep),
    Toml,
    Bundle,
}

impl Format {
    /// JSON without comments, in UTF-8.
    pub(crate) const fn json(client: Client) -> Self {
        let accepts = &[Oddity::ByteOrderMark, Oddity::NotUtf8];
        Self { client, language: Language::Json(Keep::All), limit: Limit::CONFIG, accepts }
    }

    /// JSON with comments and trailing commas.
    pub(crate) const fn commented_json(client: Client) -> Self {
        Self::json(client).accepting(&[Oddity::ByteOrderMark, Oddity::NotUtf8, Oddity::Comments])
    }

    pub(crate) const fn toml(client: Client) -> Self {
        Self { language: Language::Toml, accepts: &[Oddity::ByteOrderMark], ..Self::json(client) }
    }

    pub(crate) const fn bundle(client: Client) -> Self {
        Self { language: Language::Bundle, ..Self::json(client) }
    }

    pub(crate) const fn accepting(self, accepts: &'static [Oddity]) -> Self {
        Self { accepts, ..self }
    }

    pub(crate) const fn keeping(self, keep: Keep, limit: Limit) -> Self {
        Self { language: Language::Json(keep), limit, ..self }
    }

    /// Why the client does not read the file, if it does not.
    fn fault(self, parsed: &Parsed) -> Option<(Sentence, Option<Position>)> {
        let Some(root) = &parsed.root else {
            let language = match self.language {
                Language::Json(_) => "JSON",
                Language::Toml => "TOML",
                Language::Bundle => "as a bundle",
            };
            return Some((say!("It is not valid {}.", language), parsed.error));
        };
        if let Some(oddity) = parsed.oddities.iter().find(|it| !self.accepts.contains(it)) {
            let client = self.client.title();
            let reason = say!("It {}, which {} does not accept here.", oddity.describe(), client);
            return Some((reason, parsed.error));
        }
        (!root.is_map() && *root != Node::Null).then(|| (say!("It is not a JSON object."), None))
    }
}

/// What is known of a file apart from its content.
pub(crate) struct File {
    pub(crate) location: Location,
    pub(crate) real: PathBuf,
    pub(crate) size: usize,
    pub(crate) readable_by_others: bool,
}

#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) file: Rc<File>,
    /// A map, or [`Node::Null`] for an empty file.
    pub(crate) root: Node,
}

#[derive(Clone, Default)]
pub(crate) enum Loaded {
    #[default]
    Absent,
    /// heads did not read it, though the client may.
    Unread(Location),
    /// The client does not accept it. What a tolerant reading found is kept, if there was one.
    Invalid(Location, Option<Document>),
    Valid(Document),
}

impl Loaded {
    pub(crate) fn valid(&self) -> Option<&Document> {
        if let Self::Valid(document) = self { Some(document) } else { None }
    }

    pub(crate) fn exists(&self) -> bool {
        !matches!(self, Self::Absent)
    }

    /// The content that counts: nothing, unless the file is valid.
    pub(crate) fn root(&self) -> Node {
        self.valid().map(|document| document.root.clone()).unwrap_or_default()
    }
}

pub(super) type Remembered = (Rc<File>, Parsed);

impl Files<'_> {
    pub(crate) fn load(&self, folder: &Folder, path: impl AsRef<Path>, format: Format) -> Loaded {
        let (file, parsed) = match self.parse_once(folder, path.as_ref(), format) {
            Ok(remembered) => remembered,
            Err(Refusal::Absent) => return Loaded::Absent,
            Err(_) => return Loaded::Unread(self.locate(&folder.join(path))),
        };
        let location = file.location.clone();
        let fault = format.fault(&parsed);
        let document = parsed.root.map(|root| Document { file, root });
        match (fault, document) {
            (None, Some(document)) => Loaded::Valid(document),
            (fault, document) => {
                if let Some((reason, position)) = fault {
                    self.skip(location.clone(), SkipCode::Invalid, reason, position);
                }
                Loaded::Invalid(location, document)
            }
        }
    }

    /// Like [`Self::load`], for a folder that may not exist.
    pub(crate) fn load_in(&self, folder: Option<&Folder>, path: &str, format: Format) -> Loaded {
        folder.map(|folder| self.load(folder, path, format)).unwrap_or_default()
    }

    /// Writes down that the client does not accept a file that is well-formed.
    pub(crate) fn reject(&self, document: &Document, reason: Sentence) {
        self.skip(document.file.location.clone(), SkipCode::Invalid, reason, None);
    }

    fn parse_once(
        &self,
        folder: &Folder,
        path: &Path,
        format: Format,
    ) -> Result<Remembered, Refusal> {
        let whole = folder.join(path);
        if let Some(remembered) = self.documents.borrow().get(whole.as_os_str()) {
            return Ok(remembered.clone());
        }
        let contents = self.read(folder, path, format.limit)?;
        let file = Rc::new(File {
            location: self.locate(&whole),
            real: contents.real_path().into(),
            size: contents.bytes().len(),
            readable_by_others: contents.readable_by_others(),
        });
        let parsed = match format.language {
            Language::Json(keep) => format::json::parse(contents.into_bytes(), keep),
            Language::Toml => format::toml::parse(contents.into_bytes()),
            Language::Bundle => format::bundle::parse(contents.into_bytes()),
        };
        if parsed.overflowed {
            self.refuse(&whole, Refusal::TooMany);
        }
        self.documents.borrow_mut().insert(whole.into(), (file.clone(), parsed.clone()));
        Ok((file, parsed))
    }
}
