//! How to take a secret out of a file, in each client's own syntax.

use claude_model::{Client, FindingPlace, KeyName, Label, Place, Sentence, say};

/// `reference` opens a reference to a variable in that client's files, if it expands any.
/// `number` counts the entry's secrets that need a new variable, so that no two get the same one.
pub(crate) fn fix(
    client: Client,
    reference: Option<&'static str>,
    server: &Label,
    place: &FindingPlace,
    number: usize,
) -> Sentence {
    let variable = variable(server, place, number);
    let replace = |opening: &'static str| {
        say!(
            "Put {}{}}} in place of the secret, and set {} in your environment.",
            opening,
            variable,
            variable
        )
    };
    match client {
        Client::ClaudeCode if place.part == Place::Oauth => {
            say!(
                "Remove it, and add the server again with `claude mcp add --client-secret`, which stores it apart."
            )
        }
        Client::Codex => for_codex(place, &variable),
        Client::ClaudeDesktop => say!(
            "Claude Desktop expands no variables. Use the server's extension, whose secrets go to \
             the keychain, or start it through a script that fetches the secret."
        ),
        _ => reference.map_or_else(
            || {
                say!(
                    "Start the server through a script that fetches the secret, and remove it here."
                )
            },
            replace,
        ),
    }
}

fn for_codex(place: &FindingPlace, variable: &Sentence) -> Sentence {
    let by_name = |line: Sentence| {
        say!("Replace it with `{}`, and set {} in your environment.", line, variable)
    };
    let bearer = || by_name(say!("bearer_token_env_var = \"{}\"", variable));
    match (place.part, &place.name) {
        (Place::Env, Some(name)) if name.as_str() == "bearer_token_env_var" => bearer(),
        (Place::Env, _) => by_name(say!("env_vars = [\"{}\"]", variable)),
        (Place::Header, Some(name)) if !name.as_str().eq_ignore_ascii_case("authorization") => {
            by_name(say!("env_http_headers = {{ \"{}\" = \"{}\" }}", name, variable))
        }
        (Place::Header, _) => bearer(),
        (Place::Url | Place::Other, _) => say!(
            "Codex expands no variables here. If the server is remote and takes the token as a header, use `bearer_token_env_var = \"{}\"`; if it is local, use `env_vars`.",
            variable
        ),
        (Place::Oauth, _) if cfg!(windows) => say!(
            "Codex expands no variables. Keep this file out of git, and out of shared folders."
        ),
        (Place::Oauth, _) => say!(
            "Codex expands no variables. Keep this file out of git, and run `chmod 600` on it."
        ),
        _ => say!(
            "Codex expands no variables in a command. Have the server read {} from its environment, \
             and pass that with `env_vars = [\"{}\"]`.",
            variable,
            variable
        ),
    }
}

/// The variable's own name, or one made from the server's.
fn variable(server: &Label, place: &FindingPlace, number: usize) -> Sentence {
    let own = place
        .name
        .as_ref()
        .filter(|it| place.part == Place::Env && !it.as_str().contains("env_var"));
    own.cloned().unwrap_or_else(|| {
        let words = server
            .as_str()
            .split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty());
        let stem = KeyName::variable(&words.collect::<Vec<_>>().join("_").to_ascii_uppercase());
        let stem = stem.map_or_else(|| say!("MCP"), |stem| say!("{}", stem));
        if number > 1 { say!("{}_TOKEN_{}", stem, number) } else { say!("{}_TOKEN", stem) }
    })
}
