//! Settings files: which of them Claude Code accepts, and which count in a folder.

use claude_model::{Code, Scope, Sentence, State, Verdict, say, shell};

use super::facts::{AccountFiles, Project};
use super::hook_entry;
use crate::decide::recorded::CLAUDE_SETTINGS;
use crate::decide::{Check, Layer, Layers, Lookup, verdicts};
use crate::facts::{Loaded, Unread};
use crate::format::Node;

/// The settings that apply in one folder.
pub(super) struct Settings<'a> {
    pub(super) account: &'a AccountFiles,
    pub(super) project: Option<&'a Project>,
    pub(super) all: Layers<'a>,
    /// Without the project's own files, unless it is trusted or may be.
    pub(super) trusted: Layers<'a>,
    pub(super) managed: Layers<'a>,
}

impl<'a> Settings<'a> {
    pub(super) fn new(account: &'a AccountFiles, project: Option<&'a Project>) -> Self {
        let in_project = project.map_or(&[][..], |project| &project.settings);
        let all = account.user_settings.iter().chain(in_project).chain(&account.managed_settings);
        let all = Layers::new(all);
        let may_be_trusted = is_trusted(project).unwrap_or(true);
        Self {
            trusted: all.only(|layer| may_be_trusted || !layer.is_in_project()),
            managed: all.only(|layer| layer.scope() == Scope::Managed),
            all,
            account,
            project,
        }
    }

    pub(super) fn is_trusted(&self) -> Result<bool, Unread> {
        is_trusted(self.project)
    }

    /// For something of the project's. All that waits for trust gets the same verdict.
    pub(super) fn check_trust(&self) -> Check {
        let Some(project) = self.project else { return Ok(()) };
        if self.is_trusted()? {
            return Ok(());
        }
        let (folder, cli) = (&project.key, &self.account.cli);
        let reason = say!(
            "Until {} is trusted, Claude Code leaves out the project's hooks (except under `claude -p`), its plugins, what its subagents define, and the approvals in its own settings.",
            folder
        );
        let fix = say!("Run {}, and trust the folder.", shell::in_folder(folder, cli));
        Err(Verdict::new(State::Pending, Code::NeedsTrust, reason).fix(fix))
    }

    /// Whether `enabledPlugins` has a plugin on, and in which file. Only `true` is on.
    pub(super) fn plugin_switch(&self, id: &str) -> Lookup<(bool, &'a Layer)> {
        let found = self.all.strongest(&["enabledPlugins", id])?;
        Ok(found.map(|(value, layer)| (value.flag() == Some(true), layer)))
    }

    /// A variable that changes what Claude Code loads, from `env` in a file. A project cannot set it.
    pub(super) fn own_variable(&self, name: &str) -> Lookup<(&'a Node, &'a Layer)> {
        self.all.only(|layer| !layer.is_in_project()).strongest(&["env", name])
    }

    /// The file in which managed settings leave `kind` to plugins alone.
    pub(super) fn plugins_only(&self, kind: &str) -> Lookup<&'a Layer> {
        let Some((value, layer)) = self.managed.strongest(&["strictPluginOnlyCustomization"])?
        else {
            return Ok(None);
        };
        let applies =
            value.flag() == Some(true) || value.items().iter().any(|it| it.text() == Some(kind));
        Ok(applies.then_some(layer))
    }

    /// The verdict on something that is off only because Claude Code ignores a broken file: one
    /// that `switches_on` that thing, or that cannot be parsed and so might.
    pub(super) fn lost_with_file(
        &self,
        state: State,
        switches_on: impl Fn(&Node) -> bool,
    ) -> Option<Verdict> {
        for layer in self.all.iter() {
            if let Loaded::Invalid(fault, document) = &layer.loaded
                && document.as_ref().is_none_or(|document| switches_on(&document.root))
            {
                let reason = say!(
                    "Claude Code ignores all of {}, which is broken, and nothing else switches it on.",
                    layer.location
                );
                let fix = verdicts::correct(fault);
                return Some(Verdict::new(state, Code::InvalidFile, reason).fix(fix));
            }
        }
        None
    }
}

fn is_trusted(project: Option<&Project>) -> Result<bool, Unread> {
    let Some(project) = project else { return Ok(false) };
    Ok(project.record.at(&["hasTrustDialogAccepted"])?.and_then(Node::flag) == Some(true))
}

/// Why Claude Code ignores a settings file. An administrator's file loses only the faulty field.
pub(super) fn check(root: &Node) -> Result<(), Sentence> {
    validate(root).map_err(|complaint| say!("Claude Code ignores the whole file: {}.", complaint))
}

/// The one fault in a field for which Claude Code refuses an administrator's file.
pub(super) fn check_managed(root: &Node) -> Result<(), Sentence> {
    hook_entry::validate_guards(root).map_err(|it| say!("Claude Code refuses it: {}.", it))
}

fn validate(root: &Node) -> Result<(), Sentence> {
    CLAUDE_SETTINGS.check(root)?;
    hook_entry::validate_guards(root)?;
    hook_entry::validate_places(root)
}

/// How Claude Code reads a switch that is written as text.
pub(super) fn switch(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}
