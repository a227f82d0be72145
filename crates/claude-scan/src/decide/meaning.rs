//! Converts a server's entry, in any client's dialect, to one common form: its "meaning". Entries
//! of different clients are compared in this form.
//!
//! The form is Claude Code's: `command`, `args`, `env`, `url` and `headers`, with `${NAME}` for a
//! variable. A `${` that the entry's own client does not expand is written as [`LITERAL`]. So a
//! reference that was copied into Codex, where it is plain text, differs from a reference that
//! works.

use claude_model::{Client, KeyName};

use super::server::Server;
use crate::format::Node;
use crate::format::launcher::command_line;
use crate::format::shell::{self, Parser, Step};
use crate::machine::Machine;

/// Stands for a `${` that is only text.
const LITERAL: &str = "$\0{";

/// The variables that Codex gives a server without being asked.
const ALWAYS_PASSED: [&str; 7] = ["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TMPDIR", "USER"];

/// These keys are left out of the common form, because the item's state already says whether it is
/// enabled.
const SWITCHES: [&str; 2] = ["enabled", "disabled"];

type Pairs = Vec<(String, String)>;

/// The entry in the common form.
pub(crate) fn of(server: &Server) -> Node {
    let (entry, dialect) = (&server.entry.node, server.dialect);
    if !entry.is_map() {
        return entry.clone();
    }
    let text = |value: &Node| value.printed().map(|text| with_common_references(&text, server));
    let line = line_for_shell(entry);
    let (mut fields, mut variables, mut headers) = (Vec::new(), Pairs::new(), Pairs::new());
    for (key, value) in entry.fields().filter(|(key, _)| !SWITCHES.contains(key)) {
        let pairs = |read: &dyn Fn(&Node) -> Option<String>| -> Option<Pairs> {
            let pairs = value.fields().map(|(name, value)| Some((name.into(), read(value)?)));
            value.is_map().then(|| pairs.collect()).flatten()
        };
        // A value that does not have the shape that the dialect expects is kept under its own key.
        let is_translated = match key {
            _ if dialect.variables.first() == Some(&key) => add(&mut variables, pairs(&text)),
            _ if dialect.headers.first() == Some(&key) => add(&mut headers, pairs(&text)),
            _ if dialect.variable_names.is_empty() => false,
            "env_http_headers" => add(&mut headers, pairs(&|name| reference(name.text()?))),
            "env_vars" => add(&mut variables, passed_on(value)),
            "bearer_token_env_var" => {
                let token = value.text().and_then(reference);
                add(
                    &mut headers,
                    token.map(|it| vec![("Authorization".into(), format!("Bearer {it}"))]),
                )
            }
            _ => false,
        };
        let translate = |value: &Node| match value {
            // Variables in a shell's command line are expanded by the shell, whichever client
            // starts it.
            Node::Text(own) if Some(&**own) == line => {
                Node::Text(own.replace("${", LITERAL).into())
            }
            Node::Text(_) => {
                Node::Text(left_to_server(text(value).unwrap_or_default(), server).into())
            }
            other => other.clone(),
        };
        match value {
            _ if is_translated => {}
            _ if dialect.address(entry).is_some_and(|it| std::ptr::eq(it, value)) => {
                fields.push(("url", without_empty_path(translate(value))));
            }
            Node::List(items) => {
                fields.push((key, Node::List(items.iter().map(translate).collect())))
            }
            _ => fields.push((key, translate(value))),
        }
    }
    let only_command = line.and_then(|line| only_command_of_shell(line, server));
    if only_command.is_none() && passes_environment(server) {
        let inherited = inherited_names(entry, line).into_iter();
        let inherited = inherited.filter(|name| variables.iter().all(|(own, _)| own != name));
        let inherited =
            Vec::from_iter(inherited.filter_map(|name| Some((reference(&name)?, name))));
        variables.extend(inherited.into_iter().map(|(value, name)| (name, value)));
    }
    if let Some((assignments, words)) = only_command {
        variables.extend(assignments);
        fields.retain(|(key, _)| !matches!(*key, "command" | "args"));
        fields.push((
            "command",
            Node::List(words.into_iter().map(|it| Node::Text(it.into())).collect()),
        ));
    }
    for (key, pairs) in [("env", variables), ("headers", headers)] {
        let pairs: Vec<_> = pairs.iter().map(|(name, value)| (&**name, &**value)).collect();
        fields.extend((!pairs.is_empty()).then(|| (key, Node::map_of(&pairs))));
    }
    Node::of_fields(fields.into_iter().map(|(key, value)| (key.into(), value)))
}

/// `text` as the server would get it now. `settings_env` has the variables that its client's settings
/// set. A reference to a variable that is not set stays as it is.
pub(crate) fn expanded(text: &str, settings_env: &Node, machine: &Machine) -> String {
    let mut pieces = text.split("${");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let value = piece.split_once('}').and_then(|(inside, after)| {
            let (name, default) = inside.split_once(":-").unzip();
            let name = name.unwrap_or(inside);
            let value =
                settings_env.get(name).and_then(Node::printed).or_else(|| machine.variable(name));
            let value = value.or(default.map(Into::into))?;
            Some(value.into_owned() + after)
        });
        expanded.push_str(&value.unwrap_or_else(|| format!("${{{piece}")));
    }
    expanded
}

/// The names of the variables that `text` refers to.
pub(crate) fn references(text: &str) -> impl Iterator<Item = &str> {
    text.split("${").skip(1).map(shell::leading_name)
}

fn add(all: &mut Pairs, more: Option<Pairs>) -> bool {
    more.map(|more| all.extend(more)).is_some()
}

/// `None` for a name that may be a secret which was typed in its place.
fn reference(name: &str) -> Option<String> {
    KeyName::referenced(name).map(|name| format!("${{{name}}}"))
}

/// The variables that Codex's `env_vars` passes on under their own names.
fn passed_on(list: &Node) -> Option<Pairs> {
    let names = list.items().iter().map(|item| item.text().or(item.text_of("name")));
    let pairs = names.map(|name| Some((name?.into(), reference(name?)?)));
    list.is_list().then(|| pairs.collect()).flatten()
}

fn with_common_references(text: &str, server: &Server) -> String {
    // Drop an empty default, as in `${NAME:-}`. It only stops the client from complaining.
    let mut text = text.replace(":-}", "}");
    for (name, value) in server.variables.iter() {
        text = text.replace(&format!("${{{name}}}"), value);
    }
    match (server.dialect.reference, server.entry.provenance.source.client) {
        (Some("${"), Client::Gemini | Client::Copilot) => with_braces(&text),
        (Some("${"), _) => text,
        (Some(opening), _) => {
            let pieces: Vec<_> = text.split(opening).map(|it| it.replace("${", LITERAL)).collect();
            pieces.join("${")
        }
        (None, _) => text.replace("${", LITERAL),
    }
}

/// `$NAME` becomes `${NAME}`.
fn with_braces(text: &str) -> String {
    let mut pieces = text.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |all, piece| {
        let name = shell::leading_name(piece);
        match reference(name).zip(piece.strip_prefix(name)) {
            Some((reference, rest)) => all + &reference + rest,
            None => all + "$" + piece,
        }
    })
}

/// Marks references to the entry's own variables as literal. With `mcp-remote`, for example, an
/// argument refers to a variable in the entry's `env`. The client does not have that variable, so
/// the server expands the reference itself.
fn left_to_server(mut text: String, server: &Server) -> String {
    let own = server.dialect.variables.iter().flat_map(|key| server.entry.node.fields_of(key));
    for (name, value) in own {
        let reference = format!("${{{name}}}");
        if value.text().is_some_and(|value| with_common_references(value, server) != reference) {
            text = text.replace(&reference, &format!("{LITERAL}{name}}}"));
        }
    }
    text
}

fn without_empty_path(url: Node) -> Node {
    let origin = url.text().and_then(|text| text.strip_suffix('/'));
    let origin = origin.filter(|origin| origin.matches('/').count() == 2);
    origin.map(|origin| Node::Text(origin.into())).unwrap_or(url)
}

/// Whether the client passes the shell's environment to its servers. Codex passes only the
/// variables that it is told to, and Claude Desktop does not have the shell's environment.
fn passes_environment(server: &Server) -> bool {
    !matches!(server.entry.provenance.source.client, Client::Codex | Client::ClaudeDesktop)
}

/// The variables that the command takes from its environment: those in a shell's line, and those
/// that `docker run -e NAME` passes on.
fn inherited_names(entry: &Node, line: Option<&str>) -> Vec<String> {
    let (program, arguments) = command_line(entry);
    let mut names = line.map(|line| Parser::default().read(line).variables).unwrap_or_default();
    names.retain(|name| line.is_some_and(|line| !line.contains(&format!("{name}="))));
    if matches!(program.and_then(|it| it.rsplit('/').next()), Some("docker" | "podman")) {
        let pairs = arguments.iter().zip(arguments.iter().skip(1));
        let passed = pairs.filter(|(option, _)| matches!(option.text(), Some("-e" | "--env")));
        names.extend(passed.filter_map(|(_, name)| name.text().map(String::from)));
    }
    names.retain(|name| !ALWAYS_PASSED.contains(&&**name));
    names
}

fn line_for_shell(entry: &Node) -> Option<&str> {
    let (program, [option, line]) = command_line(entry) else { return None };
    let is_shell = matches!(program?.rsplit('/').next(), Some("sh" | "bash" | "zsh"));
    line.text().filter(|_| is_shell && option.text() == Some("-c"))
}

/// If a shell's command line is a single command: its assignments and its words. People use such a
/// line to put a variable into an argument, or to rename a variable, when the client expands no
/// variables.
fn only_command_of_shell(line: &str, server: &Server) -> Option<(Pairs, Vec<String>)> {
    let (entry, line) = (&server.entry.node, Parser::default().read(line));
    let [Step::Command(command)] = &line.steps[..] else { return None };
    let has_redirection = line.texts.len() > command.assignments.len() + command.words.len();
    let passed = entry.get("env_vars").and_then(passed_on).unwrap_or_default();
    let is_given = |name: &String| {
        server.entry.provenance.source.client != Client::Codex
            || ALWAYS_PASSED.contains(&&**name)
            || passed.iter().any(|(own, _)| own == name)
    };
    let is_plain = !line.has_unread_part
        && !has_redirection
        && line.variables.iter().all(is_given)
        && !line.texts.iter().any(|text| text.contains("$("));
    // What stands in single quotes is not expanded.
    let meant = |text: &str| {
        let escaped = text.replace("${", LITERAL);
        let names = line.variables.iter().map(String::as_str).chain(["HOME"]);
        names.fold(escaped, |text, name| {
            text.replace(&format!("{LITERAL}{name}"), &format!("${{{name}"))
        })
    };
    let assignments = command.assignments.iter().filter_map(|it| it.split_once('='));
    let assignments = assignments.map(|(name, value)| (name.into(), meant(value))).collect();
    let words =
        command.words.iter().skip_while(|word| *word == "exec").map(|it| meant(it)).collect();
    is_plain.then_some((assignments, words))
}
