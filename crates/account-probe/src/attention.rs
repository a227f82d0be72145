//! What its owner should know about an account, and how to fix it.

use std::cmp::Reverse;
use std::path::Path;

use claude_model::{
    Account, Attention, AttentionCode as Code, Connection, Detail, Label, Probe, ProbeError,
    ProbedServer, Quoted, Runner, Sentence, ServerSource, Transport, say, shell,
};
use safe_fs::{Kind, kind_ambient};

use crate::Target;
use crate::job::TEMPORARY_FOLDER;

pub(crate) fn of_error(Target { account, folder, .. }: &Target, error: ProbeError) -> Attention {
    let said = error.sentence(account.runner);
    let (code, message, fix) = match (error, &account.token_variable) {
        (ProbeError::FolderMissing, _) if folder.ancestors().any(is_in_the_way) => (
            Code::DirMissing,
            say!("{} is not a folder: a file or a broken link is in its way", account.dir),
            say!("move that away, or register the account with another folder"),
        ),
        (ProbeError::FolderMissing, _) => (
            Code::DirMissing,
            say!("the folder {} does not exist", account.dir),
            if cfg!(windows) {
                say!("create that folder")
            } else {
                say!("mkdir -p {}", Quoted(&account.dir))
            },
        ),
        (ProbeError::NotInstalled, _) => {
            let package = by_runner(account, "@anthropic-ai/claude-code", "@openai/codex");
            (Code::NotInstalled, said, say!("npm install -g {}", package))
        }
        (ProbeError::MissingToken, Some(name)) => (
            Code::MissingSecret,
            say!("the variable {}, which holds its token, is not set", name),
            say!("give it the token: {}", shell::set_variable(&say!("{}", name))),
        ),
        (ProbeError::NoScratchFolder | ProbeError::ProjectAboveScratch, _) => (
            Code::ProbeFailed,
            said,
            say!("set {} to a folder of your own, outside any project", TEMPORARY_FOLDER),
        ),
        (
            ProbeError::Timeout
            | ProbeError::ListingLate
            | ProbeError::ConnectorsLate
            | ProbeError::Cancelled,
            _,
        ) => (Code::ProbeFailed, said, wait(account)),
        _ => (Code::ProbeFailed, said, cli(account, "mcp list")),
    };
    Attention { code, server: None, message, fix: Some(fix) }
}

/// Whether something stands at `path` that is no folder, and leads to none.
fn is_in_the_way(path: &Path) -> bool {
    let place = path.parent().zip(path.file_name().and_then(|name| name.to_str()));
    place
        .is_some_and(|(parent, name)| kind_ambient(parent, name).is_ok_and(|it| it != Kind::Folder))
        && kind_ambient(path, ".").is_err()
}

/// Worst first. `own_login` is the machine's own login for the same runner, with its probe.
pub(crate) fn of_probe(
    target: &Target,
    probe: &Probe,
    own_login: Option<(&Account, &Probe)>,
) -> Vec<Attention> {
    let account = &target.account;
    let mut attention = Vec::from_iter(probe.error.map(|error| of_error(target, error)));
    if probe.login_expired {
        attention.push(Attention {
            code: Code::LoginExpired,
            server: None,
            message: say!("its login has expired, so its connectors do not appear"),
            fix: Some(cli(account, "auth login")),
        });
    }
    // Codex does not count a token in a variable as a login.
    if probe.logged_in == Some(false) && account.token_variable.is_none() {
        attention.push(Attention {
            code: Code::NotLoggedIn,
            server: None,
            message: say!("not logged in, so its connectors do not appear"),
            fix: Some(cli(account, by_runner(account, "auth login", "login"))),
        });
    }
    attention.extend(probe.servers.iter().filter_map(|server| of_server(account, server)));
    attention.extend(own_login.and_then(|(own, has)| missing(own, has, probe)));
    attention.sort_by_key(|it| (Reverse(it.code.level()), it.server.is_some(), it.code));
    attention
}

fn of_server(account: &Account, server: &ProbedServer) -> Option<Attention> {
    let name = &server.name;
    let (code, message, fix) = match (server.state, &server.detail) {
        (Connection::NeedsAuth, _) => {
            (Code::McpNeedsAuth, say!("{} needs a sign-in", name), sign_in(account, server))
        }
        (Connection::Failed, None) => {
            (Code::McpFailed, say!("{} failed", name), fix(account, server))
        }
        (Connection::Failed, Some(detail)) => {
            (Code::McpFailed, say!("{} failed: {}", name, detail.sentence()), fix(account, server))
        }
        (_, Some(Detail::StillPending)) => {
            (Code::McpNoAnswer, say!("{} gave no answer before the deadline", name), wait(account))
        }
        _ => return None,
    };
    Some(Attention { code, server: Some(name.clone()), message, fix: Some(fix) })
}

fn sign_in(account: &Account, server: &ProbedServer) -> Sentence {
    match (account.runner, server.source) {
        (Runner::Codex, Some(ServerSource::Connector)) => cli(account, "login"),
        (Runner::Codex, _) => about(account, "mcp login", &server.name),
        _ => say!("use /mcp in: heads accounts exec {} -- claude", Quoted(&account.name)),
    }
}

/// `heads check` has the files as well, and so can say what to change in which.
fn fix(account: &Account, server: &ProbedServer) -> Sentence {
    let (account_name, name) = (Quoted(&account.name), Quoted(&server.name));
    let check = say!("heads check --account {} -- {}", account_name, name);
    let is_connector = server.source == Some(ServerSource::Connector);
    let is_local_plugin =
        server.source == Some(ServerSource::Plugin) && server.transport == Some(Transport::Stdio);
    match (&server.detail, account.runner) {
        (Some(Detail::MissingVariable(Some(name))), _) => {
            say!("set it: {}", shell::set_variable(&say!("{}", name)))
        }
        (Some(Detail::WithheldVariable(name)), _) => say!(
            "{} could sign the account in as somebody else; name another variable in the \
             server's entry, and set that: {}",
            name,
            shell::set_variable(&say!("MCP_{}", name))
        ),
        (_, Runner::Codex) if is_connector => cli(account, "login"),
        (detail, _) if is_connector || *detail == Some(Detail::RememberedFailure) => {
            say!("reconnect it with /mcp in: heads accounts exec {} -- claude", account_name)
        }
        (_, Runner::Claude) if is_local_plugin => say!(
            "Claude Code now skips it in real runs for 15 minutes, even if it failed only because \
             the probe's folder is empty; /mcp reconnects it. Then, for what to change: {}",
            check
        ),
        _ => say!("for what to change, and in which file: {}", check),
    }
}

/// Only whole answers are compared, and connectors belong to a login.
fn missing(own: &Account, has: &Probe, probe: &Probe) -> Option<Attention> {
    let compared = has.servers.iter().filter(|server| {
        server.source != Some(ServerSource::Connector) && server.state != Connection::Disabled
    });
    let lacking = compared.filter(|it| probe.servers.iter().all(|other| other.name != it.name));
    let lacking: Vec<_> = lacking.map(|server| &server.name).collect();
    let names =
        lacking.iter().map(|it| say!("{}", it)).reduce(|all, it| say!("{}, {}", all, it))?;
    let show = say!("heads list --account {}", Quoted(&own.name));
    (probe.error.is_none() && has.error.is_none()).then(|| Attention {
        code: Code::McpMissing,
        server: None,
        message: say!("lacks servers that the account {} has: {}", own.name, names),
        fix: Some(say!("add those that it needs; to see where they are: {}", show)),
    })
}

fn wait(account: &Account) -> Sentence {
    say!("heads accounts show {} --mcp --timeout 120", Quoted(&account.name))
}

/// A server's name must not be taken for an option.
fn about(account: &Account, words: &'static str, server: &Label) -> Sentence {
    let end_of_options = if server.as_str().starts_with('-') { "-- " } else { "" };
    say!("{} {}{}", cli(account, words), end_of_options, Quoted(server))
}

fn cli(account: &Account, words: &'static str) -> Sentence {
    say!("heads accounts exec {} -- {} {}", Quoted(&account.name), account.runner.as_str(), words)
}

fn by_runner(account: &Account, claude: &'static str, codex: &'static str) -> &'static str {
    if account.runner == Runner::Codex { codex } else { claude }
}
