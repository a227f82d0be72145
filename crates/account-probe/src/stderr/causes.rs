//! The one table from what a server wrote on stderr to a fixed cause.

use claude_model::{Cause, Diagnosis, KeyName, Mention, Supply};

/// The words that a rule keeps from the line that it matches. Each must fit its [`KeyName`] grammar.
#[derive(Clone, Copy)]
enum Keep {
    Nothing,
    /// Variables, from this line or its neighbours. Without one, the rule does not apply.
    Variables,
    /// The first option. Without one, the rule does not apply.
    Option,
    /// The first option or variable, if there is one.
    AnyName,
    /// The module or program that follows the phrase.
    NextWord,
    /// The class of the exception, if it has one.
    Exception,
}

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
];

/// A cause, what to keep, and its phrases in lower case. `*` stands for any text.
///
/// The first rule that matches any line wins. So a rule for a runtime's own exact words comes
/// before one for a server's free wording, and a bare exception comes last.
#[rustfmt::skip]
const RULES: &[(Cause, Keep, &[&str])] = &[
    (Cause::DaemonNotRunning, Keep::Nothing, &[
        "cannot connect to the docker daemon", "docker daemon is not running",
        "failed to connect to the docker api", "error during connect*docker",
        "cannot connect to podman", "docker desktop is manually paused",
    ]),
    (Cause::RuntimeTooOld, Keep::Nothing, &[
        "requires node", "node*or higher", "node*or later", "node*or newer", "unsupported node",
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
        "error: failed to fetch: *http", "failed to download", "not found in the cache",
        "no solution found when resolving", "error response from daemon: *http",
    ]),
    (Cause::ProgramMissing, Keep::NextWord, &["failed to spawn: "]),
    (Cause::ProgramMissing, Keep::Nothing, &[
        "could not determine executable to run", "executable*is not provided by",
        ": command not found", "sh: *: not found", "env: *no such file",
        "not recognized as an internal or external command", "executable file not found",
    ]),
    (Cause::FileMissing, Keep::Nothing, &[
        "cannot find module '/", "cannot find module '*:\\", "can't open file",
        "unable to access jarfile",
    ]),
    (Cause::ModuleMissing, Keep::NextWord, &[
        "no module named ", "cannot find module ", "cannot find package ",
        "cannot load such file -- ", "could not find or load main class ",
        "error while loading shared libraries: ",
    ]),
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
    ]),
    (Cause::ServiceUnreachable, Keep::Nothing, &[
        "econnrefused", "connection refused", "enotfound", "eai_again", "enetunreach", "etimedout",
        "could not connect to", "can't connect to", "failed to connect to", "unable to connect to",
        "name resolution", "name or service not known", "could not translate host name",
        "network is unreachable", "all connection attempts failed",
    ]),
    (Cause::AccessDenied, Keep::Nothing, &["eacces", "eperm", "permission denied"]),
    (Cause::FileMissing, Keep::Nothing, &[
        "enoent", "no such file", "does not exist", "filenotfounderror", "file not found",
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
    (Cause::NeedsArgument, Keep::Nothing, &["usage: "]),
    // npm only warns of this, so it counts only if nothing above explains the failure.
    (Cause::RuntimeTooOld, Keep::Nothing, &["ebadengine"]),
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

/// Phrases with which a server says that it continues without something. Such a line does not
/// explain a failure.
#[rustfmt::skip]
const ASIDES: &[&str] = &[
    "warn", "optional", "falling back", "using default", "defaulting to", "running in *mode",
    "continuing", "will be disabled", "will not be available", "will be unavailable",
];

/// How many nearby lines are searched for variables. Their names may be listed below a heading, or
/// above a validator's message.
const NEIGHBOURS: usize = 5;
/// The most names that are kept. A longer list is probably a table of all settings, and not of the
/// missing ones.
const MAX_NAMES: usize = 8;

/// The cause that `lines` show, if they fit a rule.
pub(super) fn find(lines: &[&str], has_exited: bool) -> Option<Diagnosis> {
    let lines = messages(lines);
    let rules = RULES.iter().filter(|(cause, ..)| match cause {
        Cause::ServesHttp => !has_exited,
        _ => has_exited || OF_SILENCE.contains(cause),
    });
    for (cause, keep, phrases) in rules {
        for (place, line) in lines.iter().enumerate() {
            let Some(end) = phrases.iter().find_map(|phrase| end_of(phrase, &line.lower)) else {
                continue;
            };
            if let Some(names) = kept_names(*keep, &lines, place, end) {
                let mention = |name| Mention { name, supply: Supply::Unset };
                let mentions = names.into_iter().take(MAX_NAMES).map(mention).collect();
                return Some(Diagnosis { cause: *cause, mentions, argument: None });
            }
        }
    }
    None
}

struct Message<'a> {
    text: &'a str,
    lower: String,
}

/// The lines that may state a cause. Left out are warnings, the source code that a stack trace
/// quotes, and the body of a usage text, which describes every option and variable.
fn messages<'a>(lines: &[&'a str]) -> Vec<Message<'a>> {
    let mut messages = Vec::new();
    let (mut previous, mut is_in_usage) = ("", false);
    for (place, text) in lines.iter().enumerate() {
        let lower = text.to_ascii_lowercase();
        let is_indented = text.starts_with([' ', '\t']);
        let is_underlined = lines.get(place + 1).is_some_and(|next| is_underline(next));
        let is_source = is_underlined || (is_indented && previous.trim().starts_with("File \""));
        let is_aside = ASIDES.iter().any(|phrase| end_of(phrase, &lower).is_some())
            && !lower.contains("error")
            && !lower.contains("ebadengine");
        is_in_usage |= previous.to_ascii_lowercase().contains("usage:") || previous == "Options:";
        let is_help = is_in_usage && (is_indented || text.ends_with(':'));
        if !(is_source || is_aside || is_help) {
            messages.push(Message { text, lower });
        }
        previous = text;
    }
    messages
}

fn is_underline(line: &str) -> bool {
    line.contains('^') && line.chars().all(|it| "^~ \t".contains(it))
}

/// Where `phrase` ends in `line`. A phrase that starts with a letter must start a word.
fn end_of(phrase: &str, line: &str) -> Option<usize> {
    let mut parts = phrase.split('*');
    let first = parts.next()?;
    let is_inside_word = |at: usize| {
        first.starts_with(char::is_alphabetic)
            && line.get(..at).is_some_and(|before| before.ends_with(char::is_alphanumeric))
    };
    let start = line.match_indices(first).map(|(at, _)| at).find(|at| !is_inside_word(*at))?;
    parts.try_fold(start + first.len(), |at, part| {
        Some(at + line.get(at..)?.find(part)? + part.len())
    })
}

/// The names for a phrase that ends at `end` in the line at `place`. `None` if the rule needs a
/// name, and there is none.
fn kept_names(keep: Keep, lines: &[Message<'_>], place: usize, end: usize) -> Option<Vec<KeyName>> {
    let line = lines.get(place)?.text;
    let option = || words(line).find_map(KeyName::option);
    Some(match keep {
        Keep::Nothing => Vec::new(),
        Keep::Variables => {
            let mut names = variables([line]);
            let texts = lines.iter().map(|line| line.text);
            if names.is_empty() && option().is_none() {
                names = variables(texts.clone().skip(place + 1).take(NEIGHBOURS));
            }
            if names.is_empty() && option().is_none() {
                names = variables(texts.take(place).rev().take(NEIGHBOURS).filter(is_bare_word));
            }
            Some(names).filter(|names| !names.is_empty())?
        }
        Keep::Option => vec![option()?],
        Keep::AnyName => Vec::from_iter(option().or_else(|| variables([line]).into_iter().next())),
        Keep::NextWord => Vec::from_iter(words(line.get(end..)?).next().and_then(KeyName::module)),
        Keep::Exception => {
            // In a chain of exceptions, the last one ended the server.
            let mut starts = lines.iter().rev().filter_map(|line| words(line.text).next());
            Vec::from_iter(starts.find_map(|word| KeyName::exception(word.rsplit('.').next()?)))
        }
    })
}

/// The variables in `lines`, up to the first "or": one of several alternatives is enough.
fn variables<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<KeyName> {
    let mut names = Vec::new();
    for word in lines.into_iter().filter(|line| !line.trim().starts_with("at ")).flat_map(words) {
        if word.eq_ignore_ascii_case("or") && !names.is_empty() {
            break;
        }
        let word = word.trim_start_matches("process.env.");
        names.extend(KeyName::in_capitals(word).filter(|it| !is_code(word) && !names.contains(it)));
    }
    names
}

/// Whether a word in capitals is an error's code or a placeholder, and so no variable.
fn is_code(word: &str) -> bool {
    ["ERR_", "MISSING_", "INVALID_", "YOUR_"].iter().any(|start| word.starts_with(start))
        || ["_ERROR", "_FOUND", "_FAILED", "_MISSING"].iter().any(|end| word.ends_with(end))
}

fn is_bare_word(line: &&str) -> bool {
    words(line).count() == 1
}

/// The words of a line, without the quotes and marks around them. What follows `=` is a value, and
/// is left out. A word is never taken out of a longer one, which may be a password or a path.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split(|it: char| it.is_whitespace() || it == ',');
    let names = pieces.map(|piece| piece.split('=').next().unwrap_or_default());
    let words = names.map(|name| name.trim_matches(|it| "'\"`‘’()[]{}<>$.:;".contains(it)));
    words.filter(|word| !word.is_empty())
}
