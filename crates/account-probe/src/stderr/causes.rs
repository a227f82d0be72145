//! The one table from what a server wrote on stderr to a fixed cause.

use std::ops::Range;

use claude_model::{Cause, Diagnosis, KeyName, Mention, Supply};

use super::messages::{self, Message, find_phrase};
use super::names::{Keep, kept_names};

/// The ways to say that something was not given.
#[rustfmt::skip]
const LACKS: &[&str] = &[
    "required", "requires", "missing", "not set", "n't set", "not provided", "not defined",
    "not configured", "not specified", "must be set", "must be provided", "must be defined",
    "must be specified", "must set", "must provide", "must specify", "please set", "please provide",
    "please specify", "please configure", "to be set", "is empty", "cannot be empty", "keyerror: ",
    "no *provided", "no *key found", "no *token found", "no *configured", "variable*not found",
    "not found in env", "key not found", "token not found", "credentials not found",
    "set *environment variable", "set *env var", "needs ", "unbound variable", "received undefined",
    "pass *--", "^set *to your",
];

/// A cause, what to keep, and its phrases as [`find_phrase`] takes them.
type Rule = (Cause, Keep, &'static [&'static str]);

/// Within one report, the first rule that matches any line wins. So a rule for a runtime's own
/// exact words comes before one for a server's free wording, and a bare exception comes last.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    (Cause::DaemonNotRunning, Keep::Nothing, &[
        "cannot connect to the docker daemon", "docker daemon is not running",
        "failed to connect to the docker api", "error during connect*docker",
        "cannot connect to podman", "docker desktop is manually paused",
    ]),
    // A JSON parser words its errors as an old runtime does.
    (Cause::Crashed, Keep::Exception, &["syntaxerror: *not valid json", "syntaxerror: * in json"]),
    (Cause::RuntimeTooOld, Keep::NothingIfVersion, &[
        "require", "or higher", "or later", "or newer", "or above", "at least", "needs ", "must be",
    ]),
    (Cause::RuntimeTooOld, Keep::Nothing, &[
        "requires node ", "requires node.", "requires nodejs", "unsupported node",
        "known not to run on node", "npm err*ebadengine", "err_unknown_builtin_module",
        "cannot find module 'node:", "err_require_esm", "module 'node:*does not provide an export",
        "syntaxerror: unexpected token '?", "syntaxerror: unexpected token '.'",
        "syntaxerror: unexpected token '||='", "syntaxerror: unexpected token 'with'",
        "syntaxerror: invalid regular expression flags", "referenceerror: fetch is not defined",
        "referenceerror: *stream is not defined", "referenceerror: file is not defined",
        "referenceerror: crypto is not defined", "referenceerror: structuredclone",
        "referenceerror: abortcontroller", "requires python", "requires a different python",
        "does not satisfy python", "unsupported operand type(s) for |: 'type'",
        "no module named 'tomllib'", "unsupportedclassversionerror", "glibc_*not found",
    ]),
    (Cause::PackageNotFound, Keep::Nothing, &[
        "npm err*code e404", "npm err*code etarget", "npm err*code enoversions",
        "err_pnpm_fetch_404", "not found in the package registry", "there is no version of",
        "no matching distribution", "pull access denied", "manifest unknown",
    ]),
    (Cause::PackageNotFetched, Keep::Nothing, &[
        "npm err*request to", "npm err*network", "npm err*code e40", "npm err*code enotcached",
        "error: failed to fetch: *http", "failed to download*`", "not found in the cache",
        "error response from daemon: *http",
    ]),
    (Cause::ProgramMissing, Keep::NextWord, &["failed to spawn: ", "spawn *enoent", "spawnsync *enoent"]),
    (Cause::ProgramMissing, Keep::Nothing, &[
        "could not determine executable to run", "executable*is not provided by",
        ": command not found", "sh: *: not found", "^env: *no such file", "bin/env: *no such file",
        "not found on path", "not found in path",
        "not recognized as an internal or external command", "executable file not found",
    ]),
    (Cause::ModuleMissing, Keep::NextWord, &["cannot find module *imported from"]),
    (Cause::FileMissing, Keep::Nothing, &[
        "cannot find module '/", "cannot find module '*:\\", "can't open file",
        "unable to access jarfile",
    ]),
    (Cause::ModuleMissing, Keep::NextWord, &[
        "no module named ", "cannot find module ", "cannot find package ",
        "cannot load such file -- ", "could not find or load main class ",
        "error while loading shared libraries: ",
    ]),
    (Cause::ModuleMissing, Keep::Nothing, &["cannot open shared object file"]),
    (Cause::PortInUse, Keep::Nothing, &[
        "eaddrinuse", "address already in use", "port*already in use", "port is already allocated",
    ]),
    (Cause::UnknownArgument, Keep::AnyName, &[
        "unknown option", "unknown argument", "unknown flag", "unknown command", "no such option",
        "no such command", "unrecognized option", "unrecognized argument", "unexpected argument",
        "unexpected extra argument", "invalid option", "bad option", "too many arguments",
        "flag provided but not defined",
    ]),
    // These errors name constants and parameters that look like variables and options, so they must
    // come before the rules for those.
    (Cause::Crashed, Keep::Exception, &["nameerror: ", "referenceerror: ", "cannot import name"]),
    (Cause::NeedsVariable, Keep::Variables, LACKS),
    (Cause::Crashed, Keep::Exception, &["typeerror: *argument", "attributeerror: "]),
    (Cause::NeedsArgument, Keep::Option, LACKS),
    (Cause::NeedsArgument, Keep::AnyName, &[
        "missing*argument", "argument*required", "required*argument", "provide*argument",
        "not enough*arguments", "expected one argument", "requires an argument", "run with*argument",
    ]),
    (Cause::CredentialRejected, Keep::Nothing, &[
        "unauthorized", "authentication failed", "invalid api key", "invalid token",
        "invalid_auth", "bad credentials", "invalid credentials", "access denied for user",
        "status code 401",
    ]),
    (Cause::ServiceUnreachable, Keep::Nothing, &[
        "econnrefused", "connection refused", "enotfound", "eai_again", "enetunreach", "etimedout",
        "could not connect to", "can't connect to", "failed to connect to", "unable to connect to",
        "name resolution", "name or service not known", "could not translate host name",
        "network is unreachable", "all connection attempts failed",
    ]),
    (Cause::ValueRejected, Keep::Nothing, &["database \"*does not exist", "role \"*does not exist"]),
    (Cause::AccessDenied, Keep::Nothing, &["eacces", "eperm", "permission denied"]),
    (Cause::FileMissing, Keep::Nothing, &[
        "enoent", "no such file", "filenotfounderror", "file not found", "file *is missing",
        "file*does not exist", "director*does not exist", "folder*does not exist",
        "path*does not exist", "/*does not exist", ":\\*does not exist",
        "not a directory", "directories are accessible", "cannot find the path",
        "cannot find the file", "unable to open database file",
    ]),
    (Cause::NeedsSetting, Keep::Nothing, &[
        "field required", "is required", "are required", "missing required", "not provided",
        "no *provided", "please provide", "must be set", "must be provided", "is not set",
        "cannot be empty", "not configured", "credentials not found",
    ]),
    (Cause::ValueRejected, Keep::AnyName, &[
        "invalid value", "invalid choice", "invalid argument", "invalid --", "invalid url",
        "error: invalid", "must be one of", "must be a valid", "must start with", "not a valid",
        "is invalid",
    ]),
    (Cause::Crashed, Keep::Exception, &[
        "typeerror: ", "keyerror: ", "indexerror: ", "rangeerror: ", "syntaxerror: ",
        "zerodivisionerror: ", "assertionerror", "nullpointerexception", "panic: runtime error",
    ]),
];

/// The rules for a text in which no report has a cause. They go by its form.
#[rustfmt::skip]
const LAST_RESORTS: &[Rule] = &[
    (Cause::NeedsArgument, Keep::Nothing, &["usage: "]),
    (Cause::Crashed, Keep::Exception, &["traceback (most recent", "panicked at", "panic: "]),
    (Cause::Crashed, Keep::Exception, &["    at *:*:", "\tat *(", "node.js v", "segmentation fault"]),
    (Cause::ServesHttp, Keep::Nothing, &[
        "listening on port", "listening on http", "running on http", "running on port",
    ]),
];

/// The causes that can explain a server which is still running but has not answered.
const OF_SILENCE: [Cause; 4] = [
    Cause::DaemonNotRunning,
    Cause::PackageNotFetched,
    Cause::ServiceUnreachable,
    Cause::ServesHttp,
];

/// The most names that are kept. A longer list is probably a table of all settings, and not of the
/// missing ones.
const MAX_NAMES: usize = 8;

/// The cause that `lines` show, if they fit a rule.
pub(super) fn find(lines: &[&str], has_exited: bool) -> Option<Diagnosis> {
    let messages = messages::read(lines, has_exited);
    let all = 0..messages.len();
    let (cause, names) = if has_exited {
        let last_resorts = LAST_RESORTS.iter().filter(|(cause, ..)| *cause != Cause::ServesHttp);
        of_last_error(&messages).or_else(|| first_match(last_resorts, &messages, all))?
    } else {
        let rules = RULES.iter().chain(LAST_RESORTS);
        first_match(rules.filter(|(cause, ..)| OF_SILENCE.contains(cause)), &messages, all)?
    };
    let mut mentions = Vec::new();
    for mention in names.into_iter().map(|name| Mention { name, supply: Supply::Unset }) {
        if mentions.len() < MAX_NAMES && !mentions.contains(&mention) {
            mentions.push(mention);
        }
    }
    Some(Diagnosis { cause, mentions, argument: None })
}

/// The cause in the last error that has one. A server may report each missing variable on its own,
/// and then sum up without a name, so those reports are read together.
fn of_last_error(messages: &[Message]) -> Option<(Cause, Vec<KeyName>)> {
    let reports = messages::reports(messages).into_iter();
    let mut found = reports.filter_map(|report| first_match(RULES.iter(), messages, report));
    let (mut cause, mut names) = found.next()?;
    let is_vague = names.is_empty() && matches!(cause, Cause::NeedsSetting | Cause::ValueRejected);
    if is_vague || cause == Cause::NeedsVariable {
        for (_, earlier) in found.take_while(|(cause, _)| *cause == Cause::NeedsVariable) {
            (cause, names) = (Cause::NeedsVariable, [earlier, names].concat());
        }
    }
    Some((cause, names))
}

/// The cause and the names of the first rule that fits a message at one of these places.
fn first_match<'r>(
    mut rules: impl Iterator<Item = &'r Rule>,
    messages: &[Message],
    places: Range<usize>,
) -> Option<(Cause, Vec<KeyName>)> {
    rules.find_map(|(cause, keep, phrases)| {
        let mut matches = places.clone().filter_map(|place| {
            let line = &messages.get(place)?.lower;
            let end = phrases.iter().find_map(|phrase| find_phrase(phrase, line))?;
            kept_names(*keep, messages, place, end)
        });
        let mut names = matches.next()?;
        if *cause == Cause::NeedsVariable {
            names.extend(matches.flatten());
        }
        Some((*cause, names))
    })
}
