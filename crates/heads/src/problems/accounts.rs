//! What an account needs, and after a probe which of its servers do not connect.

use claude_model::{
    Account, AttentionCode, Checkup, Connection, Detail, HealthCode, Item, ItemKind, Label, Level,
    Probe, ProbeError, ProbedServer, Quoted, Runner, Sentence, Via, Within, command, say,
};

use super::advice::{Asking, Tried, exec};
use super::{Code, FileLine, Group, Problem, Subject};

/// The problems of one account. `listed` is used to find a failing server's entry, so that the fix
/// can name its file.
pub(crate) fn of_account(checkup: &Checkup, listed: &[Item]) -> Vec<Problem> {
    let Checkup { account, obstacles, probe, lacks } = checkup;
    let name = Quoted(&account.name);
    let asking = &Asking {
        runner: account.runner,
        account: Some(account),
        cli: exec(account),
        folder: None,
        for_longer: command!("heads accounts show {} --mcp --timeout 120", name),
        check_all: command!("heads check --account {}", name),
    };
    let probe = probe.as_ref().filter(|_| obstacles.is_empty());
    let errors = obstacles.iter().copied().chain(probe.and_then(|probe| probe.error));
    let mut problems: Vec<_> = errors.map(|error| of_error(account, error, asking)).collect();
    let Some(probe) = probe else { return problems };
    problems.extend(of_login(account, probe));
    if let Some((own, servers)) = lacks {
        let names =
            servers.iter().map(|it| say!("{}", it)).reduce(|all, it| say!("{}, {}", all, it));
        let message = say!(
            "lacks servers that the account {} has: {}",
            own,
            names.unwrap_or_else(|| say!(""))
        );
        let compare = command!("heads diff {} {}", Quoted(own), name);
        let fix = say!("for the commands that add them: {}", compare);
        problems.push(new(account, AttentionCode::McpMissing, message, Some(fix)));
    }
    if probe.via == Some(Via::List) && probe.error.is_none() {
        let message =
            say!("this {} gives only its listing, which says less", account.runner.as_str());
        let code = Code::Other(HealthCode::ListingOnly);
        problems.push(Problem::new(Group::Accounts, code, Level::Info, subject(account), message));
    }
    problems.extend(probe.servers.iter().filter_map(|it| of_server(account, it, listed, asking)));
    problems
}

/// The entry that gives the account that server outside any project.
pub(crate) fn entry_of<'a>(
    listed: &'a [Item],
    account: &Account,
    server: &Label,
) -> Option<&'a Item> {
    let entries = listed.iter().filter(|it| is_own_server(it, account) && it.listed_as == *server);
    entries.min_by_key(|it| it.verdict.state.distance())
}

/// Whether the files give the account this server outside any project.
pub(crate) fn is_own_server(item: &Item, account: &Account) -> bool {
    item.key.kind == ItemKind::Server
        && item.key.provenance.account.as_deref() == Some(account)
        && !matches!(item.key.provenance.within, Some(Within::Project(_)))
}

/// What is wrong, in the account's own terms.
pub(crate) fn describe(account: &Account, error: ProbeError) -> Sentence {
    match (error, &account.token_variable) {
        (ProbeError::FolderObstructed, _) => {
            say!("{} is not a folder: a file or a broken link is in its way", account.dir)
        }
        (ProbeError::FolderMissing, _) => say!("the folder {} does not exist", account.dir),
        (ProbeError::MissingToken, Some(name)) => {
            say!("the variable {}, which holds its token, is not set", name)
        }
        _ => error.sentence(account.runner),
    }
}

fn of_error(account: &Account, error: ProbeError, asking: &Asking<'_>) -> Problem {
    let code = match error {
        ProbeError::FolderMissing | ProbeError::FolderObstructed => AttentionCode::DirMissing,
        ProbeError::NotInstalled => AttentionCode::NotInstalled,
        ProbeError::MissingToken => AttentionCode::MissingSecret,
        _ => AttentionCode::ProbeFailed,
    };
    new(account, code, describe(account, error), Some(asking.for_cli(error)))
}

fn of_login(account: &Account, probe: &Probe) -> Option<Problem> {
    let (code, message) = if probe.login_expired {
        (
            AttentionCode::LoginExpired,
            say!("its login has expired, so its connectors do not appear"),
        )
    } else if probe.logged_in == Some(false) && account.token_variable.is_none() {
        // Codex does not count a token in a variable as a login.
        (AttentionCode::NotLoggedIn, say!("not logged in, so its connectors do not appear"))
    } else {
        return None;
    };
    let words = if account.runner == Runner::Codex { "login" } else { "auth login" };
    Some(new(account, code, message, Some(command!("{} {}", exec(account), words))))
}

fn of_server(
    account: &Account,
    server: &ProbedServer,
    listed: &[Item],
    asking: &Asking<'_>,
) -> Option<Problem> {
    let ProbedServer { name, state, detail, .. } = server;
    let (code, message) = match (state, detail) {
        (Connection::NeedsAuth, _) => {
            (AttentionCode::McpNeedsAuth, say!("{} needs a sign-in", name))
        }
        (Connection::Failed, None) => (AttentionCode::McpFailed, say!("{} failed", name)),
        (Connection::Failed, Some(detail)) => {
            (AttentionCode::McpFailed, say!("{} failed: {}", name, detail.sentence()))
        }
        (_, Some(detail @ Detail::Diagnosed(_))) => {
            (AttentionCode::McpNoAnswer, say!("{} gave no answer: {}", name, detail.sentence()))
        }
        (_, Some(Detail::StillPending)) => {
            (AttentionCode::McpNoAnswer, say!("{} gave no answer before the deadline", name))
        }
        _ => return None,
    };
    let row = entry_of(listed, account, name);
    let fix = Tried { asking, name, row, said: Some(server) }.fix(*state, detail.as_ref());
    let subject = Subject {
        owners: subject(account).owners,
        called: Some(name.clone()),
        ..Subject::named(format!("account {} mcp {name}", account.name))
    };
    let at = row.map(|row| FileLine { file: row.key.file.clone(), line: row.line });
    Some(Problem { group: Group::Tools, subject, at, ..new(account, code, message, fix) })
}

fn new(
    account: &Account,
    code: AttentionCode,
    message: Sentence,
    fix: Option<Sentence>,
) -> Problem {
    let subject = subject(account);
    Problem {
        fix,
        ..Problem::new(Group::Accounts, Code::Account(code), code.level(), subject, message)
    }
}

fn subject(account: &Account) -> Subject {
    let owners = vec![(account.runner.client(), Some(account.name.clone()))];
    Subject { owners, ..Subject::named(format!("account {}", account.name)) }
}
