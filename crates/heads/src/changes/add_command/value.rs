//! One value of a server's entry, and how it is written in a command.
//!
//! Programs, hosts, packages and the names of variables and headers are safe to put in a command,
//! because their grammars allow no quotes or other shell characters. A blank such as `<value>` is
//! always quoted, so that the shell does not take its brackets for redirections.

use claude_model::{Field, KeyName, Location, Quoted, Registry, Server, ValueForm, say};

pub(super) enum Value {
    /// All of it is shown.
    Known(String),
    Script(Location),
    Variable(KeyName),
    /// `Bearer`, and then the value of this variable, or else a token that is not shown.
    Bearer(Option<KeyName>),
    /// A blank that the user must fill in from the file. `start` is the known text before it,
    /// `what` describes it, and `variables` are the variables that it refers to.
    Blank {
        start: String,
        what: String,
        variables: Vec<KeyName>,
    },
}

impl Value {
    /// `what` names the value in a blank.
    pub(super) fn of(field: &Field, what: &str) -> Self {
        match (&field.form, &field.shown) {
            (Some(ValueForm::Variable(name)), _) => Self::Variable(name.clone()),
            (Some(ValueForm::Bearer(name)), _) => Self::Bearer(name.clone()),
            (Some(ValueForm::Script(path)), _) => Self::Script(path.clone()),
            (Some(ValueForm::FromSettings(name)), _) => {
                Self::blank(&format!("{what}, with the value that the settings give {name}"))
            }
            (Some(ValueForm::Yes), _) => Self::Known("-y".into()),
            (Some(ValueForm::Mentions(variables)), _) => Self::Blank {
                start: String::new(),
                what: what.into(),
                variables: variables.clone(),
            },
            (None, Some(shown)) if field.is_shown_whole => Self::Known(shown.to_string()),
            (None, _) => Self::blank(what),
        }
    }

    pub(super) fn program(field: Option<&Field>) -> Self {
        match field.map(|field| (field, &field.shown)) {
            Some((field, Some(program))) => Self::of(field, &format!("path to {program}")),
            Some((field, None)) => Self::of(field, "command"),
            None => Self::blank("command"),
        }
    }

    pub(super) fn package(field: &Field, server: &Server, what: &str) -> Self {
        let shown = field.shown.as_ref().map_or("", |shown| shown.as_str());
        let package = server.package.as_ref().or(server.runs.packages.first());
        let separator = match package.map(|package| package.registry) {
            _ if !field.is_shown_whole => return Self::blank(&format!("{what}, with {shown}")),
            Some(Registry::Oci) => ":",
            Some(Registry::Pypi) if !shown.ends_with(" latest") => "==",
            _ => "@",
        };
        Self::Known(shown.replace(' ', separator))
    }

    pub(super) fn url(field: Option<&Field>) -> Self {
        let Some(field) = field else { return Self::blank("url") };
        let origin = field.shown.as_ref().filter(|origin| !origin.as_str().contains('*'));
        match (Self::of(field, "url"), origin) {
            (Self::Blank { variables, .. }, Some(origin)) => {
                Self::Blank { start: format!("{origin}/"), what: "path".into(), variables }
            }
            (value, _) => value,
        }
    }

    fn blank(what: &str) -> Self {
        Self::Blank { start: String::new(), what: what.into(), variables: Vec::new() }
    }

    pub(super) fn variables(&self) -> &[KeyName] {
        match self {
            Self::Variable(name) | Self::Bearer(Some(name)) => std::slice::from_ref(name),
            Self::Blank { variables, .. } => variables,
            _ => &[],
        }
    }

    /// The text for a reader that expands `${NAME}`, which Claude Code and a shell both do.
    pub(super) fn text(&self) -> String {
        let reference = |name: &KeyName| format!("${{{name}}}");
        match self {
            Self::Known(text) => text.clone(),
            Self::Script(path) => format!(
                "<full path of {}>",
                path.as_str().replace(['\'', '"', '$', '`', '\\'], "?")
            ),
            Self::Variable(name) => reference(name),
            Self::Bearer(Some(name)) => format!("Bearer {}", reference(name)),
            Self::Bearer(None) => "Bearer <token>".into(),
            Self::Blank { start, what, variables } if variables.is_empty() => {
                format!("{start}<{what}>")
            }
            Self::Blank { start, what, variables } => {
                let references: Vec<_> = variables.iter().map(reference).collect();
                format!("{start}<{what}, with {}>", references.join(" and "))
            }
        }
    }

    /// The value as one shell word, with `prefix` in front. The word is put in `quote` characters
    /// if it needs quoting.
    pub(super) fn word(&self, prefix: &str, quote: char) -> String {
        match self {
            Self::Known(text) if prefix.is_empty() && !text.contains('[') => text.clone(),
            // On Windows, `~` is not expanded by every shell.
            Self::Script(path) if prefix.is_empty() && !cfg!(windows) => {
                say!("{}", Quoted(path)).into()
            }
            _ => format!("{quote}{prefix}{}{quote}", self.text()),
        }
    }
}
