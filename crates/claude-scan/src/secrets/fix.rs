//! How to take a secret out of a file, in each client's own syntax.

use std::collections::{BTreeMap, BTreeSet};

use claude_model::{Client, KeyName, Label, Place, Sentence, say};

use super::file::{Form, Hit, Search};
use super::file_kind::FileKind;
use crate::format::outline::Syntax;

/// Chooses the variable that each fix suggests, so that no two secrets get the same variable.
#[derive(Default)]
pub(crate) struct Variables {
    /// For each variable's name, the hashes of the values that would use it. `None` is a value that
    /// heads does not know.
    uses: BTreeMap<String, BTreeSet<Option<u64>>>,
    last_numbers: BTreeMap<Sentence, usize>,
}

impl Variables {
    pub(crate) fn new<'a>(searches: impl Iterator<Item = &'a Search>) -> Self {
        let mut uses = BTreeMap::<String, BTreeSet<_>>::new();
        for search in searches.filter(|search| !search.kind.is_copy()) {
            let live = search.hits.iter().filter(|hit| hit.form != Form::InComment);
            let own = live.filter_map(|hit| Some((own_name(hit)?, Some(hit.value))));
            for (name, value) in own.chain(search.variables.iter().map(|it| (it.clone(), None))) {
                uses.entry(name.into()).or_default().insert(value);
            }
        }
        Self { uses, ..Self::default() }
    }

    /// The variable to suggest for `hit`. It is the variable that already holds the secret if no
    /// other value uses that name, or else a new name based on the server's name.
    pub(crate) fn name_for(&mut self, hit: &Hit, server: &Label, kind: FileKind) -> Sentence {
        // The fix for these is to delete them, so they must not use up a name.
        if kind.is_copy() || hit.form == Form::InComment {
            return say!("");
        }
        let own = own_name(hit);
        let is_free = |own: &&KeyName| self.uses.get(own.as_str()).is_some_and(|it| it.len() == 1);
        if let Some(own) = own.as_ref().filter(is_free) {
            return say!("{}", own);
        }
        let words = server.as_str().split(|it: char| !it.is_ascii_alphanumeric());
        let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
        let stem = KeyName::variable(&words.join("_").to_ascii_uppercase());
        let fallback = if hit.server.is_some() { "MCP" } else { "MY" };
        let stem = stem.map_or_else(|| say!("{}", fallback), |stem| say!("{}", stem));
        let first = own.map_or_else(|| say!("{}_TOKEN", stem), |own| say!("{}_{}", stem, own));
        let number = self.last_numbers.entry(first.clone()).or_insert(1);
        let mut name = first.clone();
        while self.uses.contains_key(name.as_str()) {
            *number += 1;
            name = say!("{}_{}", first, *number);
        }
        self.uses.insert(name.as_str().into(), [None].into());
        name
    }
}

/// The name of the variable that holds the secret, if a shell can set it.
fn own_name(hit: &Hit) -> Option<KeyName> {
    let name = hit.place.name.as_ref().filter(|_| hit.place.part == Place::Env)?.as_str();
    if name.contains('.') || name.contains("env_var") { None } else { KeyName::variable(name) }
}

/// How to remove the secret `hit` from its file. `reference` is the text that opens a reference to
/// a variable in this client's servers, such as `${`, or `None` if the client expands no variables.
pub(crate) fn fix(
    client: Client,
    reference: Option<&'static str>,
    kind: FileKind,
    hit: &Hit,
    variable: &Sentence,
) -> Sentence {
    match (kind, hit.form, &hit.server) {
        _ if hit.is_of_unopened_file() => say!(
            "Take the file out of the index with `git rm --cached`, and add it to `.gitignore`. heads \
             goes by its name and has not opened it. If it was committed with a secret, revoke that."
        ),
        (FileKind::Backup, ..) => say!(
            "Delete this backup copy, once `.claude.json` itself holds no secret: Claude Code copies that file again."
        ),
        (FileKind::ShellSnapshot, ..) => say!(
            "Delete this file. Codex saved all of your variables in it, in a session or during `heads check` \
             of an earlier release. `codex features disable shell_snapshot` stops Codex from writing more."
        ),
        (_, Form::InComment, _) => say!("Delete it from the comment."),
        (_, _, None) => outside_server(client, kind, hit, variable),
        (_, _, Some(_)) if hit.place.part == Place::Other && hit.place.name.is_none() => {
            say!("It is in the name of the server or of a field. Rename or remove that.")
        }
        (FileKind::Settings(Syntax::Toml), _, Some(server)) if client == Client::Codex => {
            for_codex(server, hit, variable)
        }
        (FileKind::Markdown, ..) if client == Client::ClaudeCode => say!(
            "Move the server to `.mcp.json`, and keep only its name here. There, put ${{{}}} in place of \
             the secret, and set {} in your environment.",
            variable,
            variable
        ),
        _ => in_server(client, reference, hit, variable),
    }
}

fn outside_server(client: Client, kind: FileKind, hit: &Hit, variable: &Sentence) -> Sentence {
    match (hit.form, hit.place.part, &hit.place.name) {
        (Form::InPermissionRule, ..) => {
            say!(
                "Delete this rule. When you next allow the command, have it take the secret from a variable."
            )
        }
        (Form::InCommand, ..) => say!(
            "Put ${} in place of the secret, outside any single quotes, and set {} in your environment.",
            variable,
            variable
        ),
        (Form::InHookHeader, ..) if client == Client::ClaudeCode => say!(
            "Put ${} in place of the secret, add \"{}\" to the hook's `allowedEnvVars` list, and set it \
             in your environment.",
            variable,
            variable
        ),
        (_, _, Some(name)) if name.as_str().ends_with(".experimental_bearer_token") => {
            say!(
                "Put `env_key = \"{}\"` in its place, and set {} in your environment.",
                variable,
                variable
            )
        }
        (_, _, Some(name)) if name.as_str().ends_with(".env_key") => {
            say!(
                "Put \"{}\" in place of the secret, and set {} in your environment.",
                variable,
                variable
            )
        }
        (_, Place::Env, Some(name)) => {
            say!(
                "Remove it, and set {} in the environment in which you start {}.",
                name,
                client.title()
            )
        }
        (_, Place::Text, _) if kind == FileKind::Markdown => {
            say!("Take it out of the text, and name a variable that holds it instead.")
        }
        _ => say!("Remove it, and keep it in a variable or a password manager instead."),
    }
}

fn in_server(
    client: Client,
    reference: Option<&'static str>,
    hit: &Hit,
    variable: &Sentence,
) -> Sentence {
    let Some(opening) = reference else {
        return match client {
            Client::ClaudeDesktop => say!(
                "Claude Desktop expands no variables. Use the server's extension, whose secrets go to \
                 the keychain, or start it through a script that fetches the secret."
            ),
            _ => say!(
                "Start the server through a script that fetches the secret, and remove it here."
            ),
        };
    };
    let reference = say!("{}{}}}", opening, variable);
    let step = match (hit.place.part, hit.form) {
        (Place::Oauth, _) if client == Client::ClaudeCode => {
            return say!(
                "Remove it, and add the server again with `claude mcp add --client-secret`, which stores it apart."
            );
        }
        (Place::Other, _) if client == Client::ClaudeCode => {
            return say!(
                "Remove it. Claude Code passes a secret on from `env`, `headers`, `args` or `url` only."
            );
        }
        (_, Form::Default | Form::InReference) => {
            say!("Put {} in place of the whole reference that holds the secret", reference)
        }
        (Place::Env | Place::Header, _) if hit.place.name.is_none() => {
            say!("Write it as a name with a value, put {} in place of the secret", reference)
        }
        _ => say!("Put {} in place of the secret", reference),
    };
    say!("{}, and set {} in your environment.", step, variable)
}

/// The fix for a server of Codex. It says exactly where to put the new key, because Codex does not
/// start if the key lands in the server's `env` table or appears twice.
fn for_codex(server: &Label, hit: &Hit, variable: &Sentence) -> Sentence {
    let is_bare =
        server.as_str().bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    let place = match (hit.has_header, is_bare) {
        (true, true) => say!("directly below `[mcp_servers.{}]`", server),
        (true, false) => say!("directly below `[mcp_servers.\"{}\"]`", server),
        (false, _) => say!("written in the same way as its `command` or `url`"),
    };
    let put = |key: &'static str, value: Sentence, if_there: &'static str| {
        say!(
            "Put `{} = {}` in the server's own table, {}; if it has `{}` already, {}.",
            key,
            value,
            place,
            key,
            if_there
        )
    };
    let forward = put("env_vars", say!("[\"{}\"]", variable), "add the name to that");
    let set = say!("Set {} in your environment", variable);
    let name = hit.place.name.as_ref();
    let is = |wanted: &str| name.is_some_and(|name| name.as_str().eq_ignore_ascii_case(wanted));
    match (hit.place.part, name) {
        _ if is("bearer_token_env_var") || is("env_vars") || is("env_http_headers") => say!(
            "This takes the name of a variable. Put \"{}\" in place of the secret. {}.",
            variable,
            set
        ),
        _ if is("bearer_token") || (is("authorization") && hit.form == Form::AfterBearer) => {
            let line = put("bearer_token_env_var", say!("\"{}\"", variable), "change that");
            say!("Remove it. {} {}, to the token alone.", line, set)
        }
        (Place::Header, Some(name)) => {
            let line = put(
                "env_http_headers",
                say!("{{ \"{}\" = \"{}\" }}", name, variable),
                "add the header to that",
            );
            say!("Remove it. {} {}, to the header's whole value.", line, set)
        }
        (Place::Env, Some(name)) if name == variable => say!("Remove it. {} {}.", forward, set),
        (Place::Env, Some(name)) => say!(
            "Remove it. {} {}. {} is in use elsewhere, and Codex cannot rename a variable, so start the \
             server through a script that sets {} from it.",
            forward,
            set,
            name,
            name
        ),
        (Place::Env | Place::Argument, _) | (Place::Command, None) => say!(
            "Codex expands no variables here. Remove it, and have the server or a script around it read {}. {} {}.",
            variable,
            forward,
            set
        ),
        (Place::Url, _) => say!(
            "Codex expands no variables in a URL. If the server takes the token as a header, remove it here. {} {}.",
            put("bearer_token_env_var", say!("\"{}\"", variable), "change that"),
            set
        ),
        _ if cfg!(windows) => say!(
            "Codex expands no variables here. Keep this file out of git, and out of shared folders."
        ),
        _ => say!(
            "Codex expands no variables here. Keep this file out of git, and run `chmod 600` on it."
        ),
    }
}
