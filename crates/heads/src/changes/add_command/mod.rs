//! Builds the `claude mcp add` or `codex mcp add` command that copies a server. It uses only what a
//! listing shows, and leaves a blank such as `<value>` for anything else.

mod claude;
mod codex;
mod value;

use claude_model::{Item, Location, Runner, Server, State, Transport, Within};
use claude_scan::AccountFolder;

use value::Value;

/// The first words of the fields that a command can set.
const IN_COMMAND: [&str; 7] =
    ["transport", "command", "argument", "package", "url", "env", "header"];

/// A server's entry, as far as it is known.
struct Entry<'a> {
    /// A name that both CLIs take, or a blank.
    name: String,
    project: Option<&'a Location>,
    transport: Transport,
    /// The program and its arguments.
    command: Vec<Value>,
    variables: Vec<(&'a str, Value)>,
    url: Value,
    headers: Vec<(&'a str, Value)>,
}

/// A command that is being written, and what it leaves for the user to do.
#[derive(Default)]
struct Line {
    words: Vec<String>,
    notes: Vec<String>,
}

/// The command that gives `account` the server, and a note on what it leaves to be done. If there
/// is no command, the note says why.
pub(super) fn new(
    item: &Item,
    server: &Server,
    account: &AccountFolder,
) -> (Option<String>, Option<String>) {
    let (entry, runner) = (Entry::new(item, server), account.account.runner);
    let mut line = match (runner, entry.transport) {
        (_, Transport::Unknown) => return (None, None),
        (Runner::Claude, Transport::Stdio | Transport::Http | Transport::Sse) => {
            claude::line(&entry, account)
        }
        (Runner::Codex, Transport::Stdio | Transport::Http) => codex::line(&entry, account),
        (_, transport) => {
            return (None, Some(format!("`{runner} mcp add` takes no {transport} server.")));
        }
    };
    let command = line.words.join(" ");
    if entry.name != item.name.as_str() {
        line.notes.push("It is renamed, since a name takes only a-z A-Z 0-9 - _.".into());
    }
    let plugin_root = server.locator.as_ref().and_then(|locator| locator.plugin_root.as_ref());
    if let Some(folder) = plugin_root.filter(|_| command.contains('<')) {
        line.notes.push(format!(
            "Where the file has `${{CLAUDE_PLUGIN_ROOT}}`, write the full path of {folder}."
        ));
    }
    if matches!(item.verdict.state, State::Disabled | State::Rejected) {
        line.notes.push(
            "It is switched off where it is now, and the command adds it switched on.".into(),
        );
    }
    line.notes.extend(left_out(item));
    let command = match cfg!(windows) {
        // cmd has only double quotes, and in those the other shells would expand a reference.
        true if command.contains("${") => {
            line.notes.push("Run it in PowerShell or Git Bash.".into());
            command
        }
        true => command.replace('\'', "\""),
        false => command,
    };
    let text = |text: String| Some(text).filter(|text| !text.is_empty());
    (text(command), text(line.notes.join(" ")))
}

/// `name` in the letters, digits, `-` and `_` that both CLIs take, if anything is left of it.
pub(super) fn accepted_name(name: &str) -> Option<String> {
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
    Some(name.trim_start_matches('-').into()).filter(|name: &String| !name.is_empty())
}

impl<'a> Entry<'a> {
    fn new(item: &'a Item, server: &Server) -> Self {
        let field = |name: &str| item.fields.iter().find(|field| field.name.as_str() == name);
        let pairs = |start: &str| {
            let fields = item.fields.iter().filter(|it| !it.name.as_str().ends_with("withheld)"));
            let pair = |field: &'a claude_model::Field| {
                Some((field.name.as_str().strip_prefix(start)?, Value::of(field, "value")))
            };
            fields.filter_map(pair).collect()
        };
        // The argument that names the package has no number of its own.
        let mut package = field("package");
        let arguments = (1_usize..).map_while(|number| {
            let name = format!("argument {number}");
            match field(&name) {
                Some(argument) => Some(Value::of(argument, &name)),
                None => Some(Value::package(package.take()?, server, &name)),
            }
        });
        Self {
            name: accepted_name(item.name.as_str()).unwrap_or_else(|| "'<name>'".into()),
            project: match &item.key.provenance.within {
                Some(Within::Project(folder)) => Some(folder),
                _ => None,
            },
            transport: server.shape.transport,
            command: [Value::program(field("command"))].into_iter().chain(arguments).collect(),
            variables: pairs("env "),
            url: Value::url(field("url")),
            headers: pairs("header "),
        }
    }
}

impl Line {
    fn push(&mut self, word: impl Into<String>) {
        self.words.push(word.into());
    }
}

/// A note that lists the entry's keys which the command cannot set. Fields that stand for files,
/// such as scripts, are not keys and are ignored.
fn left_out(item: &Item) -> Option<String> {
    let is_left_out = |name: &&str| {
        let first = name.split(' ').next().unwrap_or_default();
        super::files::parts(name).is_none()
            && (name.ends_with("withheld)") || !IN_COMMAND.contains(&first))
    };
    let names: Vec<_> = item.fields.iter().map(|it| it.name.as_str()).filter(is_left_out).collect();
    (!names.is_empty()).then(|| format!("The command leaves out: {}.", names.join(", ")))
}
