//! Answers the questions of `heads check` that need the servers' entries as they are written, with
//! their secrets.

use std::borrow::Cow;
use std::path::Path;

use claude_model::{
    Auth, Client, Detail, Diagnosis, FileFormat, Inventory, ItemKind, Label, Location, Missing,
    ProbedServer, Sentence, Skipped, say,
};

use super::records::Wanted;
use super::request::Request;
use super::scan::Scan;
use super::shape;
use crate::decide::{Row, Server};
use crate::facts::{AccountFolder, Step};
use crate::format::Node;
use crate::machine::Machine;
use crate::secrets::Flagged;

/// Shorter values, such as `true` or `main`, match names by accident, so they are ignored.
const SHORTEST_WORD: usize = 5;
/// The minimum length for a value with a digit. It is lower because ordinary names rarely have
/// digits.
const SHORTEST_WITH_DIGIT: usize = 4;
/// The minimum length for the value of a variable that a server only inherits. It is higher because
/// there are many of those, and most are not secret.
const SHORTEST_INHERITED: usize = 8;
/// A shorter name occurs inside many paths by accident, so it is withheld only if a value equals
/// it.
const SHORTEST_PART: usize = 8;

/// Whether the client may start servers that heads' listing lacks, or lists under another name.
#[derive(Clone, Copy, Debug)]
pub struct Gaps {
    /// True if any server may be missing or renamed, in the folder or outside any project.
    pub anywhere: bool,
    /// True if a server in the project's own files may be missing or renamed.
    pub in_project: bool,
}

/// Finds the gaps in the list of servers. There is a gap if a file was skipped, or if a server's
/// name had to be cleaned. `listing` is the inventory for `folder`, and says which skipped files
/// belong to the project.
pub fn gaps_in_servers(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
    listing: &Inventory,
) -> Gaps {
    let (servers, skipped) = servers(machine, accounts, request, folder);
    let mut renamed = servers.iter().filter(|row| row.label().as_str() != &*row.listed_as);
    // Whatever can hold a plugin can bring a server that starts. A skill or subagent cannot.
    let any_plugin = Missing { kind: Some(ItemKind::Plugin), ..Missing::default() };
    let scanned = Inventory { skipped, ..Inventory::default() };
    let is_in_project = |file: &Skipped| {
        file.readers.iter().any(|it| it.project.is_some() && Some(it.client) == request.client)
    };
    Gaps {
        anywhere: renamed.clone().next().is_some()
            || scanned.may_hide(any_plugin).any(Skipped::client_may_read_it),
        // A project's servers need approval, so count even the files that heads thinks are invalid:
        // the client might read them anyway.
        in_project: renamed.any(|row| row.item.is_from_project)
            || listing.may_hide(any_plugin).any(is_in_project),
    }
}

/// The servers of other clients that Claude Code cannot test on their behalf, because it would
/// start them differently. Each result has the server's file, its name and the reason.
pub fn unfit_for_claude_code(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
) -> Vec<(Location, Label, Sentence)> {
    let (servers, _) = servers(machine, accounts, request, folder);
    let has_no_cli = |row: &&Row<Server>| {
        let client = row.item.entry.provenance.source.client;
        !matches!(client, Client::ClaudeCode | Client::ClaudeDesktop | Client::Codex)
    };
    let unfit = |row: &Row<Server>| Some((row.file().clone(), row.label(), unfitness(&row.item)?));
    servers.iter().filter(has_no_cli).filter_map(unfit).collect()
}

fn unfitness(server: &Server) -> Option<Sentence> {
    let entry = &server.entry;
    let is_in_place = entry.file.format == FileFormat::Json
        && matches!(entry.keys.steps(), Some([Step::Key(key), _]) if &**key == "mcpServers")
        && server.parts.len() <= 1;
    let has_form = match entry.node.text_of("type") {
        None | Some("stdio") => entry.node.text_of("command").is_some(),
        Some("http" | "sse") => entry.node.text_of("url").is_some(),
        Some(_) => false,
    };
    let own_field = ["cwd", "envFile"].into_iter().find(|key| entry.node.get(key).is_some());
    if !is_in_place || !has_form {
        Some(say!("Claude Code, which would try it, does not read an entry of that form."))
    } else if let Some(key) = own_field {
        Some(say!("Claude Code, which would try it, ignores `{}`.", key))
    } else if values_of(&entry.node).iter().any(|text| text.contains("${") || text.starts_with('$'))
    {
        Some(say!("Claude Code, which would try it, fills in variables in another way."))
    } else {
        None
    }
}

/// Corrects a CLI's answer using the servers' entries. A name that came from a server, such as a
/// tool's name, is withheld if it may contain one of the entry's values. "Token rejected" becomes
/// "no credential" if the entry sends no token.
pub fn compare_with_entries(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
    probed: &mut [ProbedServer],
) {
    if probed.iter().all(|server| server.tool_list.is_empty() && server.detail.is_none()) {
        return;
    }
    let (servers, _) = servers(machine, accounts, request, folder);
    for ProbedServer { name, tool_list, detail, .. } in probed {
        let rows = servers.iter().filter(|row| row.label() == *name);
        let entries: Vec<_> = rows.map(|row| &row.item).collect();
        let values: Vec<_> = entries.iter().flat_map(|entry| values(entry, machine)).collect();
        // Without the entry, heads cannot tell what the server was given.
        let holds_value = |name: &str| {
            let name = comparable(name);
            entries.is_empty() || values.iter().any(|value| name.contains(value))
        };
        for tool in tool_list {
            tool.name.take_if(|name| holds_value(name.as_str()));
        }
        match detail {
            Some(Detail::Diagnosed(diagnosis)) => {
                withhold_mentions(diagnosis, &entries, machine, holds_value);
            }
            Some(detail @ Detail::TokenRejected)
                if !entries.is_empty() && entries.iter().all(|it| sends_no_credential(it)) =>
            {
                *detail = Detail::NoCredential;
            }
            _ => {}
        }
    }
}

/// Removes each name in the diagnosis that equals a value given to the server, contains one, or is
/// a part of one. A name that is one of the entry's arguments is replaced by the argument's number.
fn withhold_mentions(
    diagnosis: &mut Diagnosis,
    entries: &[&Server],
    machine: &Machine,
    holds_value: impl Fn(&str) -> bool,
) {
    let mut texts: Vec<_> = machine.variables.values().map(|it| it.to_string_lossy()).collect();
    for entry in entries {
        texts
            .extend(values_of(&entry.entry.node).into_iter().chain(values_of(&entry.settings_env)));
        texts.extend(entry.variables.iter().map(|(_, value)| value.into()));
    }
    let texts =
        texts.iter().flat_map(|text| parts(text).into_iter().chain(text.split_whitespace()));
    let texts: Vec<_> = texts.map(comparable).collect();
    let Diagnosis { mentions, argument, .. } = diagnosis;
    mentions.retain(|mention| {
        let name = mention.name.as_str();
        if entries.iter().any(|entry| names_variable(entry, name)) {
            return true;
        }
        let mut numbers = entries.iter().map(|entry| argument_with(entry, name));
        if let Some(Some(number)) = numbers.next() {
            // If several entries share the server's name, heads cannot tell which one ran, so the
            // number is kept only if they all agree.
            *argument = numbers.all(|other| other == Some(number)).then_some(number);
            return false;
        }
        let plain = comparable(name);
        let is_in = |text: &String| {
            *text == plain || (plain.len() >= SHORTEST_PART && text.contains(&plain))
        };
        !holds_value(name) && !texts.iter().any(is_in)
    });
}

/// The number of the argument that is `name`, or that gives the option `name` its value.
fn argument_with(server: &Server, name: &str) -> Option<usize> {
    let mut arguments = server.entry.node.items_of("args").iter();
    let is_it = |text: &str| text.split([' ', '=']).any(|word| word == name);
    Some(arguments.position(|argument| argument.text().is_some_and(is_it))? + 1)
}

/// Whether the entry itself uses `name` as the name of a variable. If so, `name` is not a secret
/// value.
fn names_variable(server: &Server, name: &str) -> bool {
    let node = &server.entry.node;
    let references = [format!("${{{name}}}"), format!("${{{name}:-")];
    let arguments: Vec<_> = node.texts_of("args").collect();
    let is_passed_to_container = |pair: &[&str]| matches!(pair, ["-e" | "--env", given] if given.split('=').next() == Some(name));
    reduced(server).shape.variables.iter().any(|own| own.as_str() == name)
        || values_of(node).iter().any(|text| references.iter().any(|it| text.contains(it)))
        || arguments.windows(2).any(is_passed_to_container)
}

fn sends_no_credential(server: &Server) -> bool {
    let has_reference = values_of(&server.entry.node).iter().any(|text| text.contains("${"));
    reduced(server).auth == Auth::NoneOrOauth && !has_reference
}

fn reduced(server: &Server) -> claude_model::Server {
    shape::reduce(&server.entry.node, server.dialect, &Flagged::default(), &mut Vec::new())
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

/// The letters and digits of `text`, in lower case. Other characters are ignored because servers
/// and clients replace them to make a valid name.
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
