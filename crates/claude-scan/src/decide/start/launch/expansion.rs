//! Which variables a client expands in a word, and which it leaves as they are.

use std::borrow::Cow;
use std::path::Path;

use claude_model::{Client, Code, Note, Scope, say};

use super::{Base, Launch};
use crate::decide::start::client::{Cwd, References, Starter};
use crate::decide::start::need::Place;

/// No path is longer.
const LONGEST_PATH: usize = 4096;

impl Launch<'_> {
    /// The warning for a word that starts with what only a shell would expand.
    pub(super) fn not_expanded(&self, place: &Place, text: &str) -> Option<Note> {
        let Starter { is_literal, references, cwd, .. } = self.starter;
        let (code, what) = match (text.as_bytes(), references) {
            ([b'~'] | [b'~', b'/' | b'\\', ..], _) => {
                let is_kept = if let Place::Cwd = place { cwd == Cwd::Literal } else { is_literal };
                is_kept.then_some((Code::UnexpandedTilde, "`~`"))?
            }
            // Codex may give a plugin variables of its own.
            _ if self.server.entry.provenance.source.scope == Scope::Plugin => return None,
            ([b'$', b'{', ..], References::Neither) => (Code::UnexpandedSyntax, "`${NAME}`"),
            ([b'$', b'A'..=b'Z', ..], References::Neither | References::WithBraces) => {
                (Code::UnexpandedSyntax, "`$NAME`")
            }
            // On Windows a `command` may pass through `cmd`, which expands it.
            ([b'%', b'A'..=b'Z', ..], References::Neither | References::WithBraces)
                if !matches!(place, Place::Command) =>
            {
                (Code::UnexpandedSyntax, "`%NAME%`")
            }
            _ => return None,
        };
        let instead = match (references, code, place) {
            (References::Neither, ..) | (.., Place::Cwd) => "",
            (_, Code::UnexpandedTilde, _) => "`${HOME}` in its place, or ",
            _ => "`${NAME}` in its place, or ",
        };
        let message = say!(
            "{} starts with {}, which {} does not expand. Write {}the absolute path.",
            place.subject(),
            what,
            self.client.title(),
            instead
        );
        Some(Note::new(code, message))
    }

    /// `text` with the references that the client expands filled in. `None` if the result is not
    /// known: a variable has no known value, or syntax is left that another program may expand.
    pub(super) fn expand(&self, text: &str) -> Option<String> {
        let (mut expanded, mut rest) = (String::new(), text);
        if let Some((folder, after)) = self.editors_folder(text) {
            (expanded, rest) = (folder.to_str()?.into(), after);
        }
        while let Some((before, reference)) =
            self.server.dialect.reference.and_then(|it| rest.split_once(it))
        {
            let (name, after) = reference.split_once('}')?;
            expanded.extend([before, &self.variable(name)?]);
            if expanded.len() > LONGEST_PATH {
                return None;
            }
            rest = after;
        }
        expanded.push_str(rest);
        (!expanded.contains(['$', '%', '{', '*'])).then_some(expanded)
    }

    /// If `text` starts with `${userHome}` or `${workspaceFolder}`, which Cursor and VS Code
    /// expand: that folder, and the rest of the text.
    fn editors_folder<'t>(&self, text: &'t str) -> Option<(&Path, &'t str)> {
        let (name, rest) = text.strip_prefix("${")?.split_once('}')?;
        let entry = &self.server.entry;
        match name {
            _ if !matches!(self.client, Client::Cursor | Client::VsCode) => None,
            "userHome" => Some((&self.machine.home, rest)),
            "workspaceFolder" if entry.provenance.source.scope == Scope::Project => {
                let folder = entry.file.real.parent()?;
                let is_usual = folder.ends_with(".cursor") || folder.ends_with(".vscode");
                Some((folder.parent().filter(|_| is_usual)?, rest))
            }
            _ => None,
        }
    }

    fn variable(&self, name: &str) -> Option<Cow<'_, str>> {
        if let Some((_, value)) = self.server.variables.iter().find(|(own, _)| own == name) {
            return Some(value.into());
        }
        if let ("CLAUDE_PROJECT_DIR", Client::ClaudeCode, Base::Working(Some(folder))) =
            (name, self.client, &self.base)
        {
            return Some(folder.to_string_lossy());
        }
        match self.server.settings_env.get(name) {
            Some(value) => value.printed(),
            None => self.machine.variable(name).filter(|_| !self.is_foreign),
        }
    }
}
