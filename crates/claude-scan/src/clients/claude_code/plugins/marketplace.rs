//! From `name@marketplace` to a folder: the marketplace, its catalogue, and the install.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use claude_model::{Code, Label, Quoted, Sentence, State, Verdict, say};
use foldhash::HashMap;

use super::contents::{self, Listing};
use super::{Candidate, Store, store, switch};
use crate::clients::claude_code::JSON;
use crate::clients::claude_code::project::Project;
use crate::clients::claude_code::rules::policy;
use crate::clients::claude_code::settings::{Settings, joined, strongest};
use crate::files::{Document, Files, Loaded};
use crate::format::Node;
use crate::locations::Folder;

const CATALOGUE: &str = ".claude-plugin/marketplace.json";

pub(super) struct Catalogue {
    folder: Folder,
    loaded: Loaded,
    entries: HashMap<Rc<str>, Node>,
}

pub(super) fn candidate(
    files: &Files<'_>,
    store: &Store,
    settings: &Settings<'_>,
    project: Option<&Project<'_>>,
    id: &str,
) -> Candidate {
    let install = store.install(id, project);
    let mut candidate = Candidate {
        id: id.into(),
        verdict: switch(settings, id, false).unwrap_or(Verdict::ACTIVE),
        version: install.and_then(|record| record.text_of("version")).map(Label::new),
        contents: None,
        of_project: false,
        in_project: false,
    };
    let (name, market) = id.rsplit_once('@').unwrap_or((id, ""));
    // These come with Claude Code, and have no files.
    if market == "builtin" || (!candidate.verdict.is_active() && !files.is_thorough()) {
        return candidate;
    }
    let (source, catalogue) = marketplace(files, store, settings, project, market);
    candidate.settle(source.and_then(|source| forbidden(settings, source, market)));
    let entry = catalogue.as_ref().and_then(|catalogue| catalogue.entries.get(name));
    if entry.is_none() {
        candidate.settle(Some(unlisted(
            store,
            settings.cli,
            catalogue.as_deref(),
            source.is_some(),
            id,
            market,
        )));
    }

    // A marketplace that is a folder is used live, whatever was installed from it.
    let is_live =
        source.is_some_and(is_folder) && entry.is_some_and(|it| it.text_of("source").is_some());
    let any_install = || store.records(id).first().filter(|_| files.is_thorough());
    let record = if is_live { None } else { install.or_else(any_install) };
    let folder = match (&catalogue, entry) {
        (Some(catalogue), Some(entry)) if is_live => {
            files.enter(&catalogue.folder, catalogue.path_of(entry))
        }
        _ => record.and_then(|record| store.open(files, record.text_of("installPath")?)),
    };
    if folder.is_none() || (!is_live && install.is_none()) {
        candidate.settle(Some(not_installed(
            files,
            store,
            settings.cli,
            id,
            is_live || install.is_some(),
        )));
    }
    if let Some(folder) = folder.filter(|_| candidate.verdict.is_active() || files.is_thorough()) {
        let document = |loaded: &Loaded, root: &Node| {
            Some(Document { file: loaded.valid()?.file.clone(), root: root.clone() })
        };
        let listing = Listing {
            entry: catalogue
                .as_ref()
                .zip(entry)
                .and_then(|(catalogue, entry)| document(&catalogue.loaded, entry)),
            recorded: record
                .and_then(|record| document(&store.installs, record.get("entryDeclarations")?)),
            bound: catalogue
                .as_ref()
                .filter(|_| is_live)
                .map(|it| it.folder.root.real_path().into()),
            skips_root_skill: false,
        };
        let mut known = store.contents.borrow_mut();
        let slot = known.entry((candidate.id.clone(), folder.path.clone()));
        candidate.contents = Some(
            slot.or_insert_with(|| Rc::new(contents::read(files, &folder, name, &listing))).clone(),
        );
    }
    candidate
}

/// The marketplace's source, if it is known, and its catalogue, if that is there.
fn marketplace<'a>(
    files: &Files<'_>,
    store: &'a Store,
    settings: &'a Settings<'_>,
    project: Option<&Project<'_>>,
    name: &str,
) -> (Option<&'a Node>, Option<Rc<Catalogue>>) {
    let known = store.marketplaces.valid().and_then(|it| it.root.get(name));
    let declared = strongest(settings.believed(), &["extraKnownMarketplaces", name, "source"])
        .filter(|it| is_folder(it.0));
    let (source, path, by_project) = match (known, declared) {
        (Some(known), _) => (known.get("source"), known.text_of("installLocation"), false),
        (None, Some((source, layer))) => {
            (Some(source), source.text_of("path"), layer.is_in_project())
        }
        (None, None) => return (None, None),
    };
    let Some(path) = path else { return (source, None) };
    // A marketplace may be named by its catalogue's file.
    let path = path.strip_suffix(CATALOGUE).unwrap_or(path);
    let mut catalogues = store.catalogues.borrow_mut();
    let catalogue = catalogues.entry(path.into()).or_insert_with(|| {
        let folder = match project.filter(|_| by_project) {
            // What a project's file names is no root of the person's: it must be in the project.
            Some(project) => Path::new(path)
                .is_absolute()
                .then(|| files.narrow(&project.key_site.folder, path))?,
            None => store.open(files, path),
        }?;
        let mut loaded = files.load(&folder, CATALOGUE, JSON);
        // A fetched catalogue was checked when it was added; one in a folder is edited by hand.
        if let Some(document) = loaded
            .valid()
            .filter(|it| source.is_some_and(is_folder) && it.root.at(&["owner", "name"]).is_none())
        {
            files.reject(
                document,
                say!("It has no `owner` with a `name`, which Claude Code requires."),
            );
            loaded = Loaded::Invalid(document.file.location.clone(), None);
        }
        let root = loaded.root();
        let entries = root
            .items_of("plugins")
            .iter()
            .rev()
            .filter_map(|it| Some((it.text_of("name")?.into(), it.clone())));
        loaded.exists().then(|| Rc::new(Catalogue { entries: entries.collect(), folder, loaded }))
    });
    (source, catalogue.clone())
}

impl Catalogue {
    fn path_of(&self, entry: &Node) -> PathBuf {
        let (source, root) = (entry.text_of("source").unwrap_or_default(), self.loaded.root());
        let base = root
            .at(&["metadata", "pluginRoot"])
            .and_then(Node::text)
            .filter(|_| !source.starts_with('.'));
        Path::new(base.unwrap_or(".")).join(source)
    }
}

fn is_folder(source: &Node) -> bool {
    matches!(source.text_of("source"), Some("directory" | "file"))
}

/// What the administrator's lists of marketplaces say of `source`.
pub(super) fn forbidden(settings: &Settings<'_>, source: &Node, name: &str) -> Option<Verdict> {
    let verdict = |code, key: &'static str, file| {
        policy::blocked(
            code,
            say!("`{}` in {} rules out plugins from {}.", key, file, Label::new(name)),
        )
    };
    if let Some((_, layer)) =
        joined(settings.managed(), "blockedMarketplaces").find(|it| covers(it.0, source))
    {
        return Some(verdict(Code::DeniedByPolicy, "blockedMarketplaces", &layer.location));
    }
    let (_, layer) = strongest(settings.managed(), &["strictKnownMarketplaces"])?;
    let allowed =
        joined(settings.managed(), "strictKnownMarketplaces").any(|it| covers(it.0, source));
    (!allowed)
        .then(|| verdict(Code::NotAllowedByPolicy, "strictKnownMarketplaces", &layer.location))
}

fn covers(rule: &Node, source: &Node) -> bool {
    let fits = |key, text: Option<&str>| {
        let pattern = rule.text_of(key).and_then(|pattern| regex_lite::Regex::new(pattern).ok());
        pattern.zip(text).is_some_and(|(pattern, text)| pattern.is_match(text))
    };
    match rule.text_of("source") {
        Some("hostPattern") => fits("hostPattern", host(source)),
        Some("pathPattern") => {
            fits("pathPattern", source.text_of("path").filter(|_| is_folder(source)))
        }
        _ => ["source", "repo", "url", "path", "ref", "package"]
            .iter()
            .all(|key| rule.get(key) == source.get(key)),
    }
}

fn host(source: &Node) -> Option<&str> {
    if source.text_of("source") == Some("github") {
        return Some("github.com");
    }
    let url = source.text_of("url")?;
    let authority = url.split_once("://").map_or(url, |it| it.1).split('/').next()?;
    authority.rsplit('@').next()?.split(':').next()
}

fn unlisted(
    store: &Store,
    cli: &Sentence,
    catalogue: Option<&Catalogue>,
    is_known: bool,
    id: &str,
    market: &str,
) -> Verdict {
    let (id, market) = (Label::new(id), Label::new(market));
    if let Loaded::Unread(file) =
        catalogue.map_or(&store.marketplaces, |catalogue| &catalogue.loaded)
    {
        let reason =
            say!("Whether the plugin {} loads depends on {}, which was not read.", id, file);
        return Verdict::new(State::Unknown, Code::FileUnread, reason)
            .fix(say!("`heads doctor` says why."));
    }
    let update = say!("Run `{} plugin marketplace update {}`.", cli, Quoted(&market));
    let (fault, fix) = match catalogue {
        Some(it) if it.loaded.valid().is_none() => {
            ("has a broken catalogue", say!("Mend it. `heads doctor` says what is wrong with it."))
        }
        Some(_) => ("does not list it", update),
        None if is_known => ("has no catalogue on this computer", update),
        None => (
            "is not known here",
            say!("Add the marketplace with `{} plugin marketplace add`.", cli),
        ),
    };
    let reason = say!("The plugin {} does not load: its marketplace {} {}.", id, market, fault);
    Verdict::new(State::Invalid, Code::MarketplaceMissing, reason).fix(fix)
}

fn not_installed(
    files: &Files<'_>,
    store: &Store,
    cli: &Sentence,
    id: &str,
    is_recorded: bool,
) -> Verdict {
    let label = Label::new(id);
    let others: Vec<_> =
        store.records(id).iter().filter_map(store::project_of).map(|it| files.locate(it)).collect();
    let fault: Sentence = match others.is_empty() {
        _ if is_recorded => say!("has a folder that is gone or was not read"),
        true => say!("is not installed"),
        false => say!("is installed only for {}", others),
    };
    let fix = say!("Run `{} plugin install {}`.", cli, Quoted(&label));
    Verdict::new(State::Invalid, Code::PluginNotInstalled, say!("The plugin {} {}.", label, fault))
        .fix(fix)
}
