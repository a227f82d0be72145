//! The two questions of `heads check` that only the servers' entries, as written, can answer.

use std::borrow::Cow;
use std::path::Path;

use claude_model::{Inventory, ItemKind, Missing, ProbedServer, Skipped};

use super::records::Wanted;
use super::request::Request;
use super::scan::Scan;
use crate::decide::{Row, Server};
use crate::facts::AccountFolder;
use crate::format::Node;
use crate::machine::Machine;

/// Shorter values, such as `true` or `main`, match names by accident, so they are ignored.
const SHORTEST_WORD: usize = 5;
/// The same for a value with a digit, which an ordinary name rarely has.
const SHORTEST_WITH_DIGIT: usize = 4;
/// The same for the variables that a server only inherits. There are many, and most are no secret.
const SHORTEST_INHERITED: usize = 8;

/// Whether a listing has every server that the request's client may start in `folder` or outside
/// any project, under its exact name. It has not if a file was skipped, or a name had to be cleaned.
pub fn names_every_server(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
) -> bool {
    let (servers, skipped) = servers(machine, accounts, request, folder);
    // Whatever can hold a plugin can bring a server that starts. A skill or subagent cannot.
    let any_plugin = Missing { kind: Some(ItemKind::Plugin), ..Missing::default() };
    let scanned = Inventory { skipped, ..Inventory::default() };
    servers.iter().all(|row| row.label().as_str() == &*row.listed_as)
        && !scanned.may_hide(any_plugin).any(Skipped::client_may_read_it)
}

/// Withholds the name of each tool that holds a value which its server was given.
pub fn withhold_values_in_tools(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
    probed: &mut [ProbedServer],
) {
    let (servers, _) = servers(machine, accounts, request, folder);
    for ProbedServer { name, tool_list, .. } in probed {
        let rows: Vec<_> = servers.iter().filter(|row| row.label() == *name).collect();
        let values: Vec<_> = rows.iter().flat_map(|row| values(&row.item, machine)).collect();
        for tool in tool_list {
            tool.name.take_if(|name| {
                let name = comparable(name.as_str());
                // Without the entry, heads cannot tell what the server was given.
                rows.is_empty() || values.iter().any(|value| name.contains(value))
            });
        }
    }
}

fn servers(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
) -> (Vec<Row<Server>>, Vec<Skipped>) {
    let request = &Request { folder: Some(folder.into()), ..request.clone() };
    let scan = Scan::new(machine, accounts, request, Wanted::Listed);
    (scan.servers_in_and_outside(folder), scan.disk.skipped())
}

/// The values that a tool's name must not hold, each [`comparable`].
fn values(server: &Server, machine: &Machine) -> Vec<String> {
    let mut texts = written_values(server);
    // Every word that names a variable counts, however the client spells a reference to it.
    let names = texts.iter().flat_map(|text| text.split(|it: char| !is_in_variable_name(it)));
    let mut referenced = Vec::new();
    for name in names {
        referenced.extend(machine.variable(name));
        referenced.extend(server.settings_env.get(name).and_then(Node::printed));
        let own = server.variables.iter().filter(|(own, _)| own == name);
        referenced.extend(own.map(|(_, value)| Cow::from(value)));
    }
    texts.extend(referenced);
    let is_long_enough = |value: &String| {
        value.len() >= if has_digit(value) { SHORTEST_WITH_DIGIT } else { SHORTEST_WORD }
    };
    let own = texts.iter().flat_map(|text| parts(text)).map(comparable).filter(is_long_enough);

    let inherited = machine.variables.values().map(|value| value.to_string_lossy());
    let inherited = inherited.chain(values_of(&server.settings_env));
    let inherited = inherited.map(|value| comparable(&value));
    own.chain(inherited.filter(|value| value.len() >= SHORTEST_INHERITED && has_digit(value)))
        .collect()
}

/// The values of the entry's variables and headers, the variables that it names, its arguments
/// and its address.
fn written_values(server: &Server) -> Vec<Cow<'_, str>> {
    let (entry, dialect) = (&server.entry.node, server.dialect);
    let keys = [dialect.variables, dialect.headers, dialect.variable_names, dialect.addresses];
    let fields = keys.into_iter().flatten().filter_map(|key| entry.get(key));
    let mut texts: Vec<_> = fields.flat_map(values_of).collect();
    // A plain word such as `playwright` is a package or a subcommand, and tools are often named
    // after it. After an option such as `--password` or `-p` it is a value.
    let mut follows_option = false;
    for argument in entry.items_of("args").iter().filter_map(Node::printed) {
        let is_plain = argument.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        let is_option = argument.starts_with('-') && argument != "-y";
        if !is_plain || (follows_option && !is_option) {
            texts.push(argument);
        }
        follows_option = is_option;
    }
    texts
}

/// Every text and number in `node`, at any depth.
fn values_of(node: &Node) -> Vec<Cow<'_, str>> {
    let inner = node.items().iter().chain(node.fields().map(|(_, value)| value));
    node.printed().into_iter().chain(inner.flat_map(values_of)).collect()
}

/// A value, and the parts of it that a server may take out: the token of `Bearer TOKEN`, the value
/// of `key=value`, the password of `user:password@host`, and any piece with a digit.
fn parts(value: &str) -> Vec<&str> {
    let mut parts = vec![value];
    parts.extend(value.rsplit_once(' ').map(|(_, last)| last));
    for word in value.split([' ', '&', ';']) {
        parts.extend(word.split_once('=').map(|(_, assigned)| assigned));
        let login = word.rsplit_once('@').and_then(|(login, _)| login.rsplit_once(':'));
        parts.extend(login.map(|(_, password)| password));
    }
    let pieces = value.split(|it: char| it.is_whitespace() || "/:=@?&,;\"'{}".contains(it));
    parts.extend(pieces.filter(|piece| has_digit(piece)));
    parts
}

/// The letters and digits, in lower case. Servers and clients change the rest to make a valid name.
fn comparable(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The dot is for a plugin's `user_config.key`.
fn is_in_variable_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.')
}
