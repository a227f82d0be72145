//! `config.toml` files: which apply in a folder, and which of them are trusted.

use std::rc::Rc;

use claude_model::{
    Code, Label, Location, Provenance, Quoted, Scope, Sentence, State, Verdict, say,
};

use super::{Account, TOML};
use crate::entry::schema::{self, Type};
use crate::entry::{self, Definition};
use crate::files::{Files, Loaded};
use crate::format::Node;
use crate::locations::Folder;
use crate::workspace::{Site, View, Workspace};

pub(super) struct Layer {
    pub(super) provenance: Provenance,
    pub(super) location: Location,
    pub(super) root: Node,
    pub(super) servers: Vec<Definition>,
    /// Servers under keys that Codex does not read.
    pub(super) misplaced: Vec<Definition>,
    /// Whether Codex refuses to start on this file.
    pub(super) is_broken: bool,
    /// Why the file does not count: an untrusted project's, or a profile's.
    pub(super) dormant: Option<Verdict>,
    /// Whether a listing of everything shows this file's rows with the project at hand.
    claimed: bool,
}

impl Layer {
    pub(super) fn read(
        files: &Files<'_>,
        folder: Option<&Folder>,
        name: &str,
        provenance: Provenance,
    ) -> Option<Self> {
        let loaded = files.load_in(folder, name, TOML);
        let location = files.locate(&folder.filter(|_| loaded.exists())?.join(name));
        let mut is_broken = matches!(loaded, Loaded::Invalid(..));
        let (mut servers, mut misplaced) = (Vec::new(), Vec::new());
        if let Some((document, _)) = entry::usable(files, &loaded) {
            let root = &document.root;
            servers = entry::servers_at(files, document, root, &["mcp_servers"]);
            is_broken |= root.get("mcp_servers").is_some_and(|it| !it.is_map());
            if let Err(complaint) = validate(root, provenance.source.scope) {
                files.reject(document, say!("Codex refuses it: {}.", complaint));
                is_broken = true;
            }
            let in_profiles =
                root.fields_of("profiles").filter_map(|(_, profile)| profile.get("mcp_servers"));
            let maps =
                [root.get("mcpServers"), root.get("mcp-servers"), root.at(&["mcp", "servers"])];
            let maps = maps.into_iter().flatten().chain(in_profiles);
            misplaced = maps.flat_map(|map| Definition::all(map, &document.file)).collect();
        }
        Some(Self {
            provenance,
            location,
            root: loaded.root(),
            servers,
            misplaced,
            is_broken,
            dormant: None,
            claimed: false,
        })
    }

    pub(super) fn is_wanted(&self, view: View<'_>) -> bool {
        view.wants_account_rows() || self.claimed
    }
}

/// The faults outside `mcp_servers` that are known to stop Codex. Its full schema is larger.
fn validate(root: &Node, scope: Scope) -> Result<(), Sentence> {
    root.fields_of("plugins")
        .try_for_each(|(_, plugin)| schema::check(plugin, &[("enabled", Type::Flag)]))?;
    let sandboxes = Type::OneOf(&["read-only", "workspace-write", "danger-full-access"]);
    schema::check(root, &[("model", Type::Text), ("sandbox_mode", sandboxes)])?;
    if !root.get("approval_policy").is_some_and(Node::is_map) {
        schema::check(
            root,
            &[(
                "approval_policy",
                Type::OneOf(&["untrusted", "on-failure", "on-request", "never"]),
            )],
        )?;
    }
    if scope == Scope::Project {
        return Ok(());
    }
    schema::require(root.get("profile").is_none(), "a top-level `profile` is no longer accepted")?;
    let mut levels =
        root.fields_of("projects").filter_map(|(_, project)| project.get("trust_level"));
    let known = levels.all(|level| matches!(level.text(), Some("trusted" | "untrusted")));
    schema::require(known, "`trust_level` must be \"trusted\" or \"untrusted\"")
}

/// The `<name>.config.toml` files beside an account's configuration.
pub(super) fn profiles(
    files: &Files<'_>,
    folder: Option<&Folder>,
    provenance: &Provenance,
    cli: &Sentence,
) -> Vec<Layer> {
    let names = folder
        .into_iter()
        .flat_map(|folder| files.entries(folder))
        .filter_map(|it| it.name.into_string().ok());
    let read = |name: String| {
        let profile = Label::new(name.strip_suffix(".config.toml")?);
        let reason =
            say!("It is in the profile {}, which Codex reads only when asked to.", profile);
        let fix = say!("Run `{} --profile {}`.", cli, Quoted(&profile));
        let dormant = Some(Verdict::new(State::OnDemand, Code::InProfile, reason).fix(fix));
        Some(Layer {
            dormant,
            root: Node::Null,
            ..Layer::read(files, folder, &name, provenance.clone())?
        })
    };
    names.filter_map(read).collect()
}

/// The files that apply in one folder.
pub(super) struct Layers<'a> {
    account: &'a Account,
    /// From the project's root down to the working folder.
    project: Vec<Layer>,
}

impl<'a> Layers<'a> {
    pub(super) fn read(
        files: &Files<'_>,
        account: &'a Account,
        view: View<'_>,
        sites: &[Rc<Site>],
    ) -> Self {
        let main_checkout =
            view.workspace().and_then(|it| it.main_checkout.as_ref().or(it.git_root.as_ref()));
        let read = |site: &Rc<Site>| {
            let folder = project_folder(files, account, site)?;
            let provenance = account.whose.at(Scope::Project, Some(site.within(files)));
            let layer = Layer::read(files, Some(&folder), "config.toml", provenance)?;
            Some(Layer {
                dormant: untrusted(files, account, [Some(site), sites.last(), main_checkout]),
                claimed: account.claims.wants(view, site.path(), "config.toml"),
                ..layer
            })
        };
        Self { account, project: sites.iter().rev().filter_map(read).collect() }
    }

    /// Weakest first.
    pub(super) fn all(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.account.below.iter().chain(&self.project).chain(&self.account.above)
    }

    pub(super) fn in_force(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.all().filter(|layer| layer.dormant.is_none())
    }

    /// The value at `path` in the strongest layer that has one.
    pub(super) fn strongest(&self, path: &[&str]) -> Option<(&Node, &Layer)> {
        self.in_force().rev().find_map(|layer| Some((layer.root.at(path)?, layer)))
    }
}

/// The working folder and its parents up to the project's root; without a root, it alone.
pub(super) fn sites<'a>(account: &Account, workspace: &'a Workspace) -> &'a [Rc<Site>] {
    let markers = account
        .below
        .iter()
        .chain(&account.above)
        .rev()
        .find_map(|it| it.root.get("project_root_markers"));
    workspace.up_to(match markers {
        Some(markers) => {
            let is_root = |site: &&Rc<Site>| {
                markers.items().iter().filter_map(Node::text).any(|it| site.folder.has(it))
            };
            workspace.sites.iter().find(is_root)
        }
        None => workspace.git_root.as_ref(),
    })
}

/// A site's `.codex`, unless that is the account's own folder.
pub(super) fn project_folder(files: &Files<'_>, account: &Account, site: &Site) -> Option<Folder> {
    let own = account.folder.as_ref().map(|folder| folder.root.real_path());
    let is_own_path = site.is_home && account.is_own();
    (!is_own_path)
        .then(|| site.enter(files, ".codex"))?
        .filter(|folder| Some(folder.root.real_path()) != own)
}

/// The first of the folder, the project's root and the main checkout that has an entry decides.
fn untrusted(
    files: &Files<'_>,
    account: &Account,
    folders: [Option<&Rc<Site>>; 3],
) -> Option<Verdict> {
    let level = |site: &Site| {
        let key = site.path().to_string_lossy();
        let mut layers = account.below.iter().chain(&account.above).rev();
        layers.find_map(|layer| layer.root.at(&["projects", &key, "trust_level"])?.text())
    };
    let decided = folders.iter().flatten().find_map(|site| Some((*site, level(site)?)));
    let (site, fault) = match decided {
        Some((_, "trusted")) => return None,
        Some((site, _)) => (site, "is marked untrusted"),
        None => (folders.into_iter().flatten().nth(1)?, "has no trust entry"),
    };
    let (folder, config) =
        (files.locate(site.path()), files.locate(&account.path.join("config.toml")));
    let reason = say!(
        "Codex reads a project's config.toml only when it is trusted, and {} {}.",
        folder,
        fault
    );
    let fix = say!(
        "Run `cd {} && {}` and trust the folder, or set `trust_level = \"trusted\"` for its full path under `[projects]` in {}.",
        Quoted(&folder),
        account.cli,
        config
    );
    Some(Verdict::new(State::Pending, Code::NeedsTrust, reason).fix(fix))
}
