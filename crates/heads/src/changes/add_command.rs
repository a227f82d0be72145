//! The `claude mcp add` or `codex mcp add` line for a server, made of what a listing shows.

use claude_model::{Field, Item, Quoted, Registry, Runner, Server, Transport, Within, say};
use claude_scan::AccountFolder;

/// The fields of other clients' entries that say where a variable or a header comes from.
const NAMING_VARIABLES: [&str; 3] = ["env_vars", "bearer_token_env_var", "env_http_headers"];

/// The command that gives `account` the server, and a note on what it leaves to be done.
pub(super) fn new(
    item: &Item,
    server: &Server,
    account: &AccountFolder,
) -> (Option<String>, Option<String>) {
    let (runner, shape) = (account.account.runner, &server.shape);
    let mut line = Line { item, words: Vec::new(), notes: Vec::new() };
    let project = match &item.key.provenance.within {
        Some(Within::Project(folder)) => Some(folder),
        _ => None,
    };
    if let (Runner::Claude, Some(folder)) = (runner, project) {
        if cfg!(windows) {
            line.notes.push(format!("Run it in {folder}."));
        } else {
            line.words.push(say!("cd {} &&", Quoted(folder)).into());
        }
    }
    line.words.push(format!("{} mcp add", account.cli()));
    match (runner, project) {
        (Runner::Claude, Some(_)) => line.push("--scope local"),
        (Runner::Claude, None) => line.push("--scope user"),
        (_, Some(_)) => line.notes.push("Codex adds it for every folder.".into()),
        (_, None) => {}
    }
    line.name();

    match (runner, shape.transport) {
        (_, Transport::Stdio) => line.local(server),
        (Runner::Claude, Transport::Http | Transport::Sse) => {
            line.push(&format!("--transport {}", shape.transport));
            line.url();
            for header in &shape.headers {
                line.push(&format!("--header '{header}: <value>'"));
            }
            if line.field("bearer_token_env_var").is_some() {
                line.push("--header 'Authorization: Bearer <token>'");
            }
        }
        (Runner::Codex, Transport::Http) => line.remote_for_codex(server),
        (_, Transport::Unknown) => return (None, None),
        (_, transport) => {
            return (None, Some(format!("`{runner} mcp add` takes no {transport} server.")));
        }
    }
    line.note_other_fields();
    let note = (!line.notes.is_empty()).then(|| line.notes.join(" "));
    let command = line.words.join(" ");
    // cmd has only double quotes.
    (Some(if cfg!(windows) { command.replace('\'', "\"") } else { command }), note)
}

/// `name` in the letters, digits, `-` and `_` that both CLIs take, if anything is left of it.
pub(super) fn accepted_name(name: &str) -> Option<String> {
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
    Some(name.trim_start_matches('-').into()).filter(|name: &String| !name.is_empty())
}

/// Programs, hosts, packages and the names of variables and headers fit grammars without quotes or
/// other signs of the shell. Each placeholder is in quotes, so that its brackets redirect nothing.
struct Line<'a> {
    item: &'a Item,
    words: Vec<String>,
    notes: Vec<String>,
}

impl Line<'_> {
    fn push(&mut self, word: &str) {
        self.words.push(word.into());
    }

    fn field(&self, name: &str) -> Option<&Field> {
        self.item.fields.iter().find(|field| field.name.as_str() == name)
    }

    /// What is shown of a field, and whether that is all of it.
    fn shown(&self, name: &str) -> Option<(String, bool)> {
        let field = self.field(name)?;
        Some((field.shown.as_ref()?.as_str().into(), field.is_shown_whole))
    }

    fn name(&mut self) {
        let name = accepted_name(self.item.name.as_str());
        if name.as_deref() != Some(self.item.name.as_str()) {
            self.notes.push("It is renamed, since a name takes only a-z A-Z 0-9 - _.".into());
        }
        self.push(name.as_deref().unwrap_or("'<name>'"));
    }

    fn local(&mut self, server: &Server) {
        for variable in &server.shape.variables {
            self.push(&format!("--env '{variable}=<value>'"));
        }
        self.push("--");
        self.push(&match self.shown("command") {
            Some((program, true)) => program,
            Some((program, false)) => format!("'<path to {program}>'"),
            None => "'<command>'".into(),
        });
        let registry = server.package.as_ref().map(|package| package.registry);
        for number in 1..=server.shape.arguments {
            let name = format!("argument {number}");
            self.push(&match self.shown("package").filter(|_| self.field(&name).is_none()) {
                Some((package, true)) => match registry {
                    Some(Registry::Oci) => package.replace(' ', ":"),
                    Some(Registry::Pypi) if !package.ends_with(" latest") => {
                        package.replace(' ', "==")
                    }
                    _ => package.replace(' ', "@"),
                },
                Some((package, false)) => format!("'<{name}, with {package}>'"),
                None => format!("'<{name}>'"),
            });
        }
    }

    fn url(&mut self) {
        self.push(&match self.shown("url") {
            Some((origin, true)) => format!("'{origin}'"),
            Some((origin, false)) if !origin.contains('*') => format!("'{origin}/<path>'"),
            _ => "'<url>'".into(),
        });
    }

    /// Codex's command has no option for a header.
    fn remote_for_codex(&mut self, server: &Server) {
        self.push("--url");
        self.url();
        let (tokens, others): (Vec<_>, Vec<_>) = (server.shape.headers.iter())
            .map(|header| header.as_str())
            .partition(|header| header.eq_ignore_ascii_case("Authorization"));
        if !tokens.is_empty() || self.field("bearer_token_env_var").is_some() {
            self.push("--bearer-token-env-var '<variable with the token>'");
        }
        if !others.is_empty() {
            let others = others.join(", ");
            self.notes.push(format!("Then set {others} under `http_headers` in config.toml."));
        }
    }

    fn note_other_fields(&mut self) {
        let is_in_line = |name: &str| {
            let first = name.split(' ').next().unwrap_or_default();
            let usual = ["transport", "command", "argument", "package", "url", "env", "header"];
            !name.ends_with("withheld)")
                && (usual.contains(&first) || NAMING_VARIABLES.contains(&name))
        };
        let names = self.item.fields.iter().map(|field| field.name.as_str());
        let others: Vec<_> = names.filter(|name| !is_in_line(name)).collect();
        if !others.is_empty() {
            self.notes.push(format!("The command leaves out: {}.", others.join(", ")));
        }
    }
}
