//! Settings files, and how their layers combine.

use claude_model::{Code, Location, Sentence, State, Verdict, say};

use super::project::Project;
use super::{Account, JSON};
use crate::entry::schema::{self, Type};
use crate::files::{Files, Format, Loaded};
use crate::format::{Node, Oddity};
use crate::locations::Folder;

pub(super) const FORMAT: Format =
    JSON.accepting(&[Oddity::ByteOrderMark, Oddity::NotUtf8, Oddity::Utf16]);

/// A wrong type in one of these voids the whole file. Claude Code's full schema is larger.
const VOIDING: &schema::Schema = &[
    ("alwaysThinkingEnabled", Type::Flag),
    ("apiKeyHelper", Type::Text),
    ("cleanupPeriodDays", Type::Number),
    ("disableAllHooks", Type::Flag),
    ("enableAllProjectMcpServers", Type::Flag),
    ("enabledPlugins", Type::Map),
    ("env", Type::Map),
    ("includeCoAuthoredBy", Type::Flag),
    ("model", Type::Text),
    ("outputStyle", Type::Text),
    ("permissions", Type::Map),
    ("skillOverrides", Type::Map),
    ("statusLine", Type::Map),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tier {
    User,
    Project,
    Local,
    Managed,
}

pub(super) struct Layer {
    pub(super) tier: Tier,
    pub(super) location: Location,
    /// What counts: nothing, for a file that is void.
    pub(super) root: Node,
    pub(super) loaded: Loaded,
}

impl Layer {
    pub(super) fn read(
        files: &Files<'_>,
        folder: Option<&Folder>,
        name: &str,
        tier: Tier,
    ) -> Option<Self> {
        let loaded = files.load_in(folder, name, FORMAT);
        let (location, root) = match &loaded {
            Loaded::Absent => return None,
            Loaded::Unread(location) | Loaded::Invalid(location, _) => {
                (location.clone(), Node::Null)
            }
            Loaded::Valid(document) => match validate(&document.root) {
                // An administrator's file loses only the field.
                Err(complaint) if tier != Tier::Managed => {
                    files.reject(
                        document,
                        say!("Claude Code ignores the whole file: {}.", complaint),
                    );
                    (document.file.location.clone(), Node::Null)
                }
                _ => (document.file.location.clone(), document.root.clone()),
            },
        };
        Some(Self { tier, location, root, loaded })
    }

    pub(super) fn is_broken(&self) -> bool {
        matches!(self.loaded, Loaded::Invalid(..))
    }

    pub(super) fn is_in_project(&self) -> bool {
        matches!(self.tier, Tier::Project | Tier::Local)
    }
}

fn validate(root: &Node) -> Result<(), Sentence> {
    schema::check(root, VOIDING)?;
    let modes =
        &["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"];
    root.get("permissions")
        .map_or(Ok(()), |it| schema::check(it, &[("defaultMode", Type::OneOf(modes))]))?;
    let switches =
        root.fields_of("enabledPlugins").all(|(_, it)| it.flag().is_some() || it.is_list());
    schema::require(switches, "each value in `enabledPlugins` must be true or false")?;
    let known = |value: &Node| {
        matches!(value.text(), Some("on" | "off" | "name-only" | "user-invocable-only"))
    };
    schema::require(
        root.fields_of("skillOverrides").all(|(_, value)| known(value)),
        "each value in `skillOverrides` must be \"on\", \"off\", \"name-only\" or \"user-invocable-only\"",
    )
}

/// `managed-settings.json`, then the drop-in files by name.
pub(super) fn read_managed(files: &Files<'_>, managed: Option<&Folder>) -> Vec<Layer> {
    let mut layers =
        Vec::from_iter(Layer::read(files, managed, "managed-settings.json", Tier::Managed));
    if let Some(folder) = managed.and_then(|managed| files.enter(managed, "managed-settings.d")) {
        let names =
            files.entries(&folder).into_iter().filter_map(|entry| entry.name.into_string().ok());
        let names = names.filter(|name| name.ends_with(".json") && !name.starts_with('.'));
        layers.extend(
            names.filter_map(|name| Layer::read(files, Some(&folder), &name, Tier::Managed)),
        );
    }
    layers
}

/// The layers that apply in one folder, weakest first.
pub(super) struct Settings<'a> {
    layers: Vec<&'a Layer>,
    pub(super) trusted: bool,
    /// How a suggested command starts this account's Claude Code.
    pub(super) cli: &'a Sentence,
    /// A file that heads did not read, though Claude Code may.
    pub(super) unread: Option<&'a Location>,
}

impl<'a> Settings<'a> {
    pub(super) fn of(account: &'a Account, project: Option<&'a Project<'_>>) -> Self {
        let in_project = project.into_iter().flat_map(|project| &project.settings);
        let layers: Vec<_> = account
            .user_settings
            .iter()
            .chain(in_project)
            .chain(&account.managed_settings)
            .collect();
        let mut files = layers.iter().map(|layer| &layer.loaded).chain([&account.state.loaded]);
        let unread = files
            .find_map(|loaded| if let Loaded::Unread(file) = loaded { Some(file) } else { None });
        Self {
            layers,
            trusted: project.is_some_and(|project| project.trusted),
            cli: &account.cli,
            unread,
        }
    }

    pub(super) fn all(&self) -> impl DoubleEndedIterator<Item = &'a Layer> {
        self.layers.iter().copied()
    }

    pub(super) fn managed(&self) -> impl DoubleEndedIterator<Item = &'a Layer> {
        self.all().filter(|layer| layer.tier == Tier::Managed)
    }

    /// Without the project's own layers, unless it is trusted.
    pub(super) fn believed(&self) -> impl DoubleEndedIterator<Item = &'a Layer> {
        self.all().filter(|layer| self.trusted || !layer.is_in_project())
    }

    /// The verdict on something that a file which Claude Code ignores would switch on, or might.
    pub(super) fn spoiled(&self, state: State, says_so: impl Fn(&Node) -> bool) -> Option<Verdict> {
        let layer = self.all().find(|layer| match &layer.loaded {
            Loaded::Valid(document) | Loaded::Invalid(_, Some(document)) => {
                layer.root == Node::Null && says_so(&document.root)
            }
            loaded => matches!(loaded, Loaded::Invalid(..)),
        })?;
        let reason = say!(
            "Claude Code ignores all of {}, which is broken, and nothing else switches it on.",
            layer.location
        );
        let fix = say!("Mend {}. `heads doctor` says what is wrong with it.", layer.location);
        Some(Verdict::new(state, Code::InvalidFile, reason).fix(fix))
    }

    /// The file in which managed settings leave `kind` to plugins alone.
    pub(super) fn plugins_only(&self, kind: &str) -> Option<&'a Location> {
        let (value, layer) = strongest(self.managed(), &["strictPluginOnlyCustomization"])?;
        let applies =
            value.flag() == Some(true) || value.items().iter().any(|it| it.text() == Some(kind));
        applies.then_some(&layer.location)
    }
}

/// The value at `path` in the strongest layer that has one.
pub(super) fn strongest<'a>(
    layers: impl DoubleEndedIterator<Item = &'a Layer>,
    path: &[&str],
) -> Option<(&'a Node, &'a Layer)> {
    layers.rev().find_map(|layer| Some((layer.root.at(path)?, layer)))
}

/// The items of the list at `key`, from all layers joined.
pub(super) fn joined<'a>(
    layers: impl Iterator<Item = &'a Layer>,
    key: &'static str,
) -> impl Iterator<Item = (&'a Node, &'a Layer)> {
    layers.flat_map(move |layer| layer.root.items_of(key).iter().map(move |item| (item, layer)))
}
