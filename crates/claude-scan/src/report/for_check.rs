//! Answers the questions of `heads check` that need the servers' entries as they are written, with
//! their secrets.

use std::path::Path;

use claude_model::detect::{is_variable_name, may_be_secret};
use claude_model::{
    Auth, Client, Detail, Diagnosis, FileFormat, Inventory, ItemKind, Label, Location, Missing,
    ProbedServer, Sentence, Skipped, Supply, say,
};

use super::given_values::{GivenValues, means_secret, values_of};
use super::records::Wanted;
use super::request::Request;
use super::scan::Scan;
use super::shape;
use crate::decide::{Row, Server};
use crate::facts::{AccountFolder, Step};
use crate::format::Node;
use crate::machine::Machine;
use crate::secrets::Flagged;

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
    let has_env_file = has_env_file(machine, accounts, request);
    for ProbedServer { name, tool_list, detail, .. } in probed {
        let rows = servers.iter().filter(|row| row.label() == *name);
        let entries: Vec<_> = rows.map(|row| &row.item).collect();
        let given = GivenValues::new(&entries, machine);
        // Without the entry, heads cannot tell what the server was given.
        for tool in tool_list {
            tool.name.take_if(|name| entries.is_empty() || given.are_in_tool(name.as_str()));
        }
        match detail {
            Some(Detail::Diagnosed(diagnosis)) => {
                withhold_mentions(diagnosis, &entries, |name| {
                    entries.is_empty()
                        || given.overlap(name)
                        || (has_env_file && may_be_from_env_file(name, &entries))
                });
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

/// Whether the account is Codex's, and has a `.env`. Codex loads that file, which heads never opens.
fn has_env_file(machine: &Machine, accounts: &[AccountFolder], request: &Request) -> bool {
    let disk = Scan::new(machine, accounts, request, Wanted::Listed).disk;
    let mut asked = accounts.iter().filter(|it| request.account.as_ref() == Some(&it.account.name));
    request.client == Some(Client::Codex) && asked.any(|it| !disk.is_missing(&it.path.join(".env")))
}

/// A module or an option, which is in lower case, has the form of a password. If the entry passes
/// variables on, any other name may be the value of one too.
fn may_be_from_env_file(name: &str, entries: &[&Server]) -> bool {
    !name.contains(char::is_uppercase)
        || entries.iter().any(|server| !server.entry.node.items_of("env_vars").is_empty())
}

/// Removes each name in the diagnosis that may be a value, unless it is known as a variable's name.
/// A name that is one of the entry's arguments is replaced by the argument's number.
fn withhold_mentions(
    diagnosis: &mut Diagnosis,
    entries: &[&Server],
    may_be_value: impl Fn(&str) -> bool,
) {
    let Diagnosis { mentions, argument, .. } = diagnosis;
    mentions.retain(|mention| {
        let name = mention.name.as_str();
        let is_in_shell = mention.supply != Supply::Unset && is_variable_name(name);
        if is_in_shell || entries.iter().any(|entry| names_variable(entry, name)) {
            return true;
        }
        let mut numbers = entries.iter().map(|entry| argument_with(entry, name));
        if let Some(Some(number)) = numbers.next() {
            // If several entries share the server's name, heads cannot tell which one ran, so the
            // number is kept only if they all agree.
            *argument = numbers.all(|other| other == Some(number)).then_some(number);
            return false;
        }
        !may_be_value(name)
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
    reduced(node, server).shape.variables.iter().any(|own| own.as_str() == name)
        || values_of(node).iter().any(|text| references.iter().any(|it| text.contains(it)))
        || arguments.windows(2).any(is_passed_to_container)
}

/// A header is no credential if neither its name nor its value suggests one, as in `X-Client: me`.
fn sends_no_credential(server: &Server) -> bool {
    let node = &server.entry.node;
    let may_sign_in = |(name, value): (&str, &Node)| {
        means_secret(name)
            || value.text().is_some_and(|it| may_be_secret(it) || is_variable_name(it))
    };
    let harmless =
        server.dialect.headers.iter().filter(|key| !node.fields_of(key).any(may_sign_in));
    let rest = harmless.fold(node.clone(), |rest, key| rest.without(key));
    let has_reference = values_of(node).iter().any(|text| text.contains("${"));
    reduced(&rest, server).auth == Auth::NoneOrOauth && !has_reference
}

fn reduced(node: &Node, server: &Server) -> claude_model::Server {
    shape::reduce(node, server.dialect, &Flagged::default(), &mut Vec::new())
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
